//! `decoration-subject`: a decoration suits the type, the storage and the operation of its target.

use super::values::earlier;
use crate::engine::Context;
use crate::facts::types::{Holds, TOP_LEVEL};
use crate::grammar::{Capability, Decoration as D, ExtSet, GlslOp, OpSet, OpenClOp, StorageClass, Version};
use crate::module::{Decorated, Inst, Scalars, Traits, Type};
use crate::report::Checked;
use crate::rules::images::shape::is_subpass_input;

fn only_for(decoration: Decorated, fits: bool, allowed: &str) -> Checked {
    if fits {
        return Ok(());
    }
    decoration.report(fault!("decoration-subject", decoration, "{decoration} is only for {allowed}"))
}

pub fn relaxed_precision(cx: &Context, decoration: Decorated) -> Checked {
    let (target, other) = (decoration.target(), Traits::OPAQUE | Traits::UNTYPED_POINTER);
    let ty = decoration.member_type().unwrap_or(target.ty());
    let ty = ty.pointee().unwrap_or(ty);
    let compares = ty.lane().is_bool() && target.inst().embedded().arg(0).ty().width() == 32;
    let fits = ty.contains(other) || cx.facts.types.holds(ty, Holds::NUMBER32) || compares;
    only_for(decoration, fits, "32-bit numbers, what is made of them, and operations on them")
}

pub fn no_contraction(_: &Context, decoration: Decorated) -> Checked {
    only_for(decoration, decoration.target().inst().embedded().is(OpSet::CONTRACTIBLE), "arithmetic instructions")
}

pub fn fast_math(cx: &Context, decoration: Decorated) -> Checked {
    let inst = decoration.target().inst().embedded();
    let has_floats = |ty: Type| ty.is_made_of(Scalars::FLOAT) || ty.is_aggregate();
    if !has_floats(inst.ty()) && !inst.args(0).any(|arg| has_floats(arg.ty())) {
        return only_for(decoration, false, "instructions that take or give floats");
    }
    let is_listed = inst.is(OpSet::FAST_MATH) || cx.version >= Version::V1_6 && inst.is(OpSet::LATER_FAST_MATH);
    let allowed = "float arithmetic, and from SPIR-V 1.6 for negation, comparisons and OpExtInst";
    only_for(decoration, is_listed || cx.has(Capability::FloatControls2), allowed)
}

pub fn invariant(_: &Context, decoration: Decorated) -> Checked {
    only_for(
        decoration,
        decoration.member().is_none() || decoration.target().has(D::Block),
        "variables and members of blocks",
    )
}

pub fn semantic(_: &Context, decoration: Decorated) -> Checked {
    // `decoration-repeated` reports the very same name.
    let is_alike = |other: Decorated| {
        let (a, b) = (decoration.parameter(0).last_text().bytes(), other.parameter(0).last_text().bytes());
        a.clone().ne(b.clone()) && a.map(|it| it.to_ascii_lowercase()).eq(b.map(|it| it.to_ascii_lowercase()))
    };
    only_for(
        decoration,
        !earlier(decoration, rule!("decoration-subject")).any(is_alike),
        "a name that its target does not have yet, in any letter case",
    )
}

/// NoSignedWrap and NoUnsignedWrap.
pub fn no_wrap(_: &Context, decoration: Decorated) -> Checked {
    let is_abs = match decoration.target().inst().extended() {
        Some((ExtSet::Glsl, number)) => GlslOp(number) == GlslOp::SAbs,
        Some((ExtSet::OpenCl, number)) => OpenClOp(number) == OpenClOp::s_abs,
        _ => return Ok(()),
    };
    only_for(decoration, is_abs && decoration.kind() == D::NoSignedWrap, "extended instructions that say so")
}

/// The decorations of a variable and of the members of its struct, against where and what it is.
pub fn variable<'m>(cx: &mut Context<'m>, inst: Inst<'m>) -> Checked {
    use StorageClass as S;
    let variable = inst.result();
    let (Some(class), data) = (variable.ty().storage(), variable.data_type().unarrayed()) else { return Ok(()) };
    let is_varying = matches!(class, S::Input | S::Output);
    let is_writable = match class {
        S::Uniform => !data.has(D::Block),
        S::UniformConstant => !is_subpass_input(data),
        _ => class == S::StorageBuffer,
    };
    // A pointer's decorations speak of what it points to.
    let is_memory = is_writable || data.is_pointer() || cx.has(Capability::Kernel);
    // The decorations, whether they fit here, and whether the variable is judged along with its members.
    let demands = [
        (&TOP_LEVEL[..], is_varying, false),
        (&[D::Coherent], is_memory, false),
        (&[D::NonReadable], is_memory, true),
        (&[D::Volatile], is_memory || class == S::Input, true),
        (&[D::NonWritable], is_memory || matches!(class, S::Private | S::Function | S::Uniform), true),
    ];
    for (kinds, fits, is_for_variable_too) in demands {
        let is_present = |&&kind: &&D| data.any_member_has(kind) || is_for_variable_too && variable.has(kind);
        if !fits && let Some(kind) = kinds.iter().find(is_present) {
            return fault!(
                "decoration-subject",
                variable,
                "{variable} is {data} in {class} storage, so neither it nor a member can be {kind}"
            )
            .wanting(kind)
            .cause(data.id())
            .emit();
        }
    }
    Ok(())
}
