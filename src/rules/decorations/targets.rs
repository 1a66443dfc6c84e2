//! Demands on a decoration's target that depend on its type.

use crate::engine::Context;
use crate::grammar::{BuiltIn, Capability, Decoration, Dim, Op, StorageClass, Version};
use crate::module::{Decorated, Type};
use crate::report::{Checked, Cite, Level};
use crate::rules::images::shape::STORAGE;

const LENIENT_TARGET: Cite = rule!("decoration-target").at_level(Level::Warn);

#[inline]
pub fn block(cx: &Context, decoration: Decorated) -> Checked {
    if decoration.target().as_type().struct_depth() > 1 { nested_block(cx, decoration) } else { Ok(()) }
}

#[inline(never)]
fn nested_block(cx: &Context, decoration: Decorated) -> Checked {
    let outer = decoration.target();
    let Some(inner) = outer.as_type().members().find_map(|member| cx.facts.types.of(member).block).map(|id| cx.def(id))
    else {
        return Ok(());
    };
    fault!("nested-block", outer, "{outer} is a {decoration}, so it cannot hold {inner}, which is a block too")
        .see(inner, "the inner block is declared here")
        .help(format_args!("use a copy of {inner} that is not decorated Block or BufferBlock"))
        .cause(inner.id())
        .emit()
}

pub fn matrix_member(_: &Context, decoration: Decorated) -> Checked {
    match decoration.member_type().filter(|&ty| ty.innermost().op() != Op::TypeMatrix) {
        Some(ty) => decoration.report(
            fault!(
                LENIENT_TARGET,
                decoration,
                "{decoration} is only for matrices, but {} is {ty}",
                decoration.bearer()
            )
            .wanting(decoration.bearer())
            .cause(decoration.target().id()),
        ),
        None => Ok(()),
    }
}

pub fn array_stride(_: &Context, decoration: Decorated) -> Checked {
    let (ty, element) = (decoration.target().as_type(), decoration.target().as_type().element());
    if !element.innermost().is_block() {
        return Ok(());
    }
    let (what, level) = match ty.is_array() {
        true => ("an array of blocks", if element.is_struct() { Level::Error } else { Level::Warn }),
        false => ("a pointer to a block", Level::Allow),
    };
    let cite = rule!("decoration-target").at_level(level);
    decoration.report(fault!(cite, decoration, "{} is {what}, so it cannot have an {decoration}", ty.def()))
}

pub fn built_in(cx: &Context, decoration: Decorated) -> Checked {
    let (built_in, target) = (BuiltIn(decoration.value()), decoration.target());
    let (fits, allowed) = match built_in {
        BuiltIn::SamplerHeapEXT | BuiltIn::ResourceHeapEXT => (target.is_variable(), "a variable"),
        _ if decoration.member().is_some() || built_in.entry().is_none() => return Ok(()),
        BuiltIn::WorkgroupSize if cx.has(Capability::Shader) => (target.is_constant(), "a constant"),
        _ => (target.is_variable(), "a variable or a struct member"),
    };
    if fits {
        Ok(())
    } else {
        decoration.misplaced(format_args!("{allowed} as {built_in}"), rule!("decoration-target"))
    }
}

pub fn input_attachment(_: &Context, decoration: Decorated) -> Checked {
    let is_attachment = |ty: Type| {
        ty.op() == Op::TypeImage && matches!(Dim(ty.inst().arg(1).word()), Dim::SubpassData | Dim::TileImageDataEXT)
    };
    let held = decoration.target().data_type().innermost();
    match !held.is_known() || is_attachment(held) {
        true => Ok(()),
        false => decoration.misplaced("a variable that holds SubpassData images", LENIENT_TARGET),
    }
}

fn is_storage_image(ty: Type) -> bool {
    ty.op() == Op::TypeImage && ty.inst().arg(5).word() == STORAGE
}

/// NonWritable and NonReadable.
pub fn access_qualifier(cx: &Context, decoration: Decorated) -> Checked {
    let (target, forbids_writes) = (decoration.target(), decoration.kind() == Decoration::NonWritable);
    let Some(storage) = target.ty().storage() else { return Ok(()) };
    let held = Some(target.data_type().innermost()).filter(|ty| ty.is_known());
    let may_be_private = forbids_writes && (cx.version >= Version::V1_4 || cx.options.before_hlsl_legalization);
    let fits = match storage {
        _ if target.op() == Op::RawAccessChainNV => true,
        _ if target.op() == Op::BufferPointerEXT => !forbids_writes || storage != StorageClass::Uniform,
        StorageClass::Uniform => held.is_none_or(Type::is_block),
        StorageClass::StorageBuffer => held.is_none_or(|ty| ty.has(Decoration::Block)),
        StorageClass::UniformConstant => held.is_none_or(|ty| is_storage_image(ty) || ty.op() == Op::TypeTensorARM),
        StorageClass::TileAttachmentQCOM => true,
        StorageClass::Private | StorageClass::Function => may_be_private && target.is_variable(),
        _ => false,
    };
    let allowed = match target.op() {
        _ if fits => return Ok(()),
        Op::BufferPointerEXT => "a storage buffer of a heap",
        _ if may_be_private => "a buffer block, a storage image, a tensor, or a Private or Function variable",
        _ => "a buffer block, a storage image or a tensor",
    };
    decoration.misplaced(allowed, rule!("decoration-storage"))
}

pub fn coherent(_: &Context, decoration: Decorated) -> Checked {
    let pointer = decoration.target().ty();
    let Some(held) = pointer.pointee().map(|ty| ty.innermost()) else { return Ok(()) };
    let fits = match pointer.storage() {
        Some(StorageClass::StorageBuffer | StorageClass::PhysicalStorageBuffer) => true,
        Some(StorageClass::Uniform) => !held.has(Decoration::Block),
        _ => is_storage_image(held) || held.is_pointer() || held.op() == Op::TypeTensorARM,
    };
    // glslang makes each volatile built-in Coherent too.
    let level = if decoration.target().has(Decoration::BuiltIn) { Level::Allow } else { Level::Warn };
    let cite = rule!("decoration-storage").at_level(level);
    if fits { Ok(()) } else { decoration.misplaced("a storage buffer or a storage image", cite) }
}

/// UTFEncodedKHR.
pub fn text(_: &Context, decoration: Decorated) -> Checked {
    let ty = decoration.target().as_type();
    let is_text = ty.element().is_int() && ty.element().width() == 8;
    ensure!(
        is_text,
        "decoration-target",
        decoration,
        "{decoration} is only for arrays of 8-bit integers, not for {ty}"
    );
    Ok(())
}

/// StridesizeALTERA and WordsizeALTERA.
pub fn banked_array(_: &Context, decoration: Decorated) -> Checked {
    let ty = decoration.member_type().or(decoration.target().ty().pointee());
    let Some(ty) = ty.filter(|ty| !ty.is_array()) else { return Ok(()) };
    fault!(LENIENT_TARGET, decoration, "{decoration} is only for arrays, not for {ty}").emit()
}

/// ViewportRelativeNV.
pub fn layer(_: &Context, decoration: Decorated) -> Checked {
    let is_layer = |other: Decorated| other.kind() == Decoration::BuiltIn && BuiltIn(other.value()) == BuiltIn::Layer;
    let has_layer = decoration.target().data_type().innermost().any_member_has(Decoration::BuiltIn);
    if has_layer || decoration.sibling(Decoration::BuiltIn).is_some_and(is_layer) {
        return Ok(());
    }
    decoration.misplaced("the built-in Layer", rule!("interface-decoration" @ 4672).at_most_warn())
}
