//! `matrix-pointer`: a PhysicalStorageBuffer pointer to or into a matrix comes from its struct, and goes nowhere else.

use super::each_value;
use crate::check::Context;
use crate::check::memory::chain_base;
use crate::check::usage::holdings;
use crate::grammar::{Op, OpSet, Sort, StorageClass};
use crate::module::{Checked, Inst};

pub fn check(cx: &mut Context) {
    cx.scratch.usage.marks.reset(cx.module.defs().len() + 1);
    for inst in cx.module.insts() {
        let _ = source(cx, inst);
    }
    let is_marked = &cx.scratch.usage.marks.0;
    for inst in cx.insts().filter(|inst| !inst.is(OpSet::ANNOTATIONS) && inst.op != Op::Name && !inst.is_non_semantic())
    {
        let allowed = match inst.op {
            Op::Load | Op::Store => Some(inst.arg(0)),
            _ => chain_base(inst),
        };
        each_value(inst, |arg| {
            if is_marked[arg.def().index()] && allowed.is_none_or(|allowed| allowed.place != arg.place) {
                let _ = fault!(
                    "matrix-pointer",
                    arg,
                    "{arg} points to or into a matrix, so it only serves to load and store"
                )
                .help("pass on a pointer to the enclosing struct instead")
                .cause(arg.id())
                .emit();
            }
        });
    }
}

/// Marks an access chain that ends at or in a matrix, and reports any other source of a pointer to one.
fn source(cx: &mut Context, inst: Inst) -> Checked {
    let (def, pointer) = (inst.result(), inst.result().ty());
    if def.sort() != Sort::Value || pointer.storage() != Some(StorageClass::PhysicalStorageBuffer) {
        return Ok(());
    }
    let (pointee, is_matrices) = (pointer.element(), holdings::of(cx, pointer.element()).is_matrices);
    // A copy is reported as a use of its operand.
    if inst.op == Op::CopyObject {
        return Ok(());
    }
    let Some(base) = chain_base(inst) else {
        ensure!(
            !is_matrices,
            "matrix-pointer",
            inst,
            "{def} points to {pointee}, so it must come from an access chain into its struct"
        );
        return Ok(());
    };
    let is_marked = &mut cx.scratch.usage.marks.0;
    let has_element = matches!(inst.op, Op::PtrAccessChain | Op::InBoundsPtrAccessChain);
    let (mut ty, mut is_inside) = (base.ty().element(), is_matrices || is_marked[base.def().index()]);
    for index in base.plus(1 + usize::from(has_element)).rest() {
        is_inside |= ty.op() == Op::TypeMatrix;
        ty = index.integer().and_then(|member| ty.member(member as usize)).unwrap_or_else(|| ty.element());
    }
    is_marked[def.index()] = is_inside;
    Ok(())
}
