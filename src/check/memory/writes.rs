//! Memory that must not be written, whichever instruction does it.

use super::contents::{contents, unarrayed};
use super::origins::{Origin, Passed, root};
use super::storage::{Storage, in_force};
use crate::check::Context;
use crate::grammar::{Decoration, ExtSet, GlslOp, Op, StorageClass};
use crate::module::{Arg, Checked, Def, Inst, Traits};
use crate::report::Cite;

/// The pointer that an instruction other than OpStore writes through.
pub fn written_by(inst: Inst<'_>) -> Option<Arg<'_>> {
    match inst.op {
        Op::AtomicLoad => None,
        Op::CopyMemory
        | Op::CopyMemorySized
        | Op::PredicatedStoreINTEL
        | Op::CooperativeMatrixStoreKHR
        | Op::CooperativeMatrixStoreNV
        | Op::CooperativeMatrixStoreTensorNV
        | Op::CooperativeVectorStoreNV
        | Op::CooperativeVectorOuterProductAccumulateNV
        | Op::CooperativeVectorReduceSumAccumulateNV => Some(inst.arg(0)),
        Op::ExtInst => {
            let (set, number) = inst.extended()?;
            (set == ExtSet::Glsl && matches!(GlslOp(number), GlslOp::Modf | GlslOp::Frexp)).then(|| inst.arg(1))
        }
        _ => inst.is_atomic().then(|| inst.arg(0)),
    }
}

fn is_uniform_block(root: Def) -> bool {
    root.is_variable() && unarrayed(root.data_type()).has(Decoration::Block)
}

/// A fault is an error in an OpStore and a warning elsewhere.
#[inline(never)]
pub fn check(cx: &mut Context, pointer: Arg) -> Checked {
    let (inst, def) = (pointer.inst, pointer.def());
    let Some(class) = def.ty().storage() else { return Ok(()) };
    let graded = |cite: Cite| cite.error_if(inst.op == Op::Store);
    let root = root(def);
    for limit in in_force(Storage::of(class).writers, cx.module) {
        let cite = graded(limit.cite);
        if limit.allowed.is_empty() {
            fault!(cite, pointer, "{inst} writes to {root}, but {class} storage is read-only")
                .cause(root.id())
                .emit()?;
        } else {
            cx.limit_models(inst, format_args!("{inst} to {class} storage"), limit.allowed, cite)?;
        }
    }
    if cx.is_vulkan() {
        if class == StorageClass::Uniform && is_uniform_block(root) {
            let cite = graded(rule!("read-only-storage" @ 6925));
            fault!(cite, pointer, "{inst} writes to {root}, but a uniform block is read-only")
                .help("make it a storage buffer")
                .cause(root.id())
                .emit()?;
        }
        let object = if inst.op == Op::Store { inst.arg(1).ty() } else { def.ty().element() };
        if object.contains(Traits::OPAQUE) && !cx.options.before_hlsl_legalization && contents(cx, object).descriptor {
            let cite = graded(rule!("read-only-storage" @ 6924));
            fault!(cite, pointer, "{inst} writes {object}, but Vulkan does not let a shader store descriptors")
                .help("use the descriptor's own variable; output of an HLSL compiler needs legalization first")
                .emit()?;
        }
    }
    non_writable(pointer, def)
}

/// OpImageWrite and OpTensorWriteARM, which write to what a loaded descriptor stands for.
pub fn through_descriptor<'m>(_: &mut Context<'m>, inst: Inst<'m>) -> Checked {
    let load = inst.arg(0).def().inst();
    if load.op == Op::Load { non_writable(inst.arg(0), load.arg(0).def()) } else { Ok(()) }
}

fn non_writable(target: Arg, pointer: Def) -> Checked {
    let (inst, is_member, root) = (target.inst, Origin::of(pointer).has(Passed::NonWritableMember), root(pointer));
    if is_member || root.has(Decoration::NonWritable) {
        let part = if is_member { "a member of " } else { "" };
        fault!("non-writable-written", target, "{inst} writes to {part}{root}, which is decorated NonWritable")
            .cause(root.id())
            .emit()?;
    }
    ensure!(
        !root.has(Decoration::Constant),
        "non-writable-written",
        target,
        "{inst} writes to {root}, which is decorated Constant"
    );
    Ok(())
}
