//! Memory that must not be written, whichever instruction does it.

use super::storage::Storage;
use crate::engine::Context;
use crate::facts::pointers::loaded_from;
use crate::facts::types::Holds;
use crate::grammar::{Decoration, Op, StorageClass};
use crate::module::{Arg, Def, Inst, Traits};
use crate::report::{Checked, Cite};

/// An instruction other than OpStore that writes through its first operand.
pub fn first_operand<'m>(cx: &mut Context<'m>, inst: Inst<'m>) -> Checked {
    check(cx, inst, 0)
}

pub fn second_operand<'m>(cx: &mut Context<'m>, inst: Inst<'m>) -> Checked {
    check(cx, inst, 1)
}

pub fn is_uniform_block(root: Def) -> bool {
    root.is_variable() && root.data_type().unarrayed().has(Decoration::Block)
}

/// A write through the argument with this index. A fault is an error in an OpStore and a warning elsewhere.
#[inline(always)]
pub fn check(cx: &Context, inst: Inst, index: usize) -> Checked {
    let (pointer, def) = (inst.arg(index), inst.arg(index).def());
    let Some(class) = def.ty().storage() else { return Ok(()) };
    let graded = |cite: Cite| cite.error_if(inst.op == Op::Store);
    let root = def.root();
    for limit in Storage::of(class).writers.in_force(cx) {
        let cite = graded(limit.cite);
        if limit.demand.is_empty() {
            fault!(cite, pointer, "{inst} writes to {root}, but {class} storage is read-only")
                .cause(root.id())
                .emit()?;
        } else {
            cx.limit_models(inst.whole(), text!("{inst} to {class} storage"), limit.demand, cite)?;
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
        if object.contains(Traits::OPAQUE)
            && !cx.options.before_hlsl_legalization
            && cx.facts.types.holds(object, Holds::DESCRIPTOR)
        {
            let cite = graded(rule!("read-only-storage" @ 6924));
            fault!(cite, pointer, "{inst} writes {object}, but Vulkan does not let a shader store descriptors")
                .help("use the descriptor's own variable; output of an HLSL compiler needs legalization first")
                .emit()?;
        }
    }
    if cx.may_use(Decoration::NonWritable) || cx.may_use(Decoration::Constant) {
        non_writable(cx, inst.arg(index), def)
    } else {
        Ok(())
    }
}

/// OpImageWrite and OpTensorWriteARM, which write to what a loaded descriptor stands for.
pub fn through_descriptor<'m>(cx: &mut Context<'m>, inst: Inst<'m>) -> Checked {
    loaded_from(inst.arg(0).def()).map_or(Ok(()), |pointer| non_writable(cx, inst.arg(0), pointer))
}

fn non_writable(cx: &Context, target: Arg, pointer: Def) -> Checked {
    let (inst, root) = (target.inst, pointer.root());
    if let Some(decoration) = cx.facts.pointers.decoration(pointer, Decoration::NonWritable) {
        fault!(
            "non-writable-written",
            target,
            "{inst} writes to {}, which is decorated NonWritable",
            decoration.bearer_in(root)
        )
        .cause(root.id())
        .wanting(decoration.bearer())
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
