//! Pointers that only loads and stores may use.

use crate::engine::Context;
use crate::facts::pointers::Chain;
use crate::grammar::{Op, OpSet, Sort, StorageClass};
use crate::module::{Def, Inst};
use crate::report::{Checked, Level};

pub fn raw_chain<'m>(cx: &mut Context<'m>, inst: Inst<'m>) -> Checked {
    if cx.function.is_none() || inst.is_non_semantic() {
        return Ok(());
    }
    inst.try_each_value(|arg| {
        let (pointer, cite) = (arg.def(), rule!("raw-access-chain").at_level(Level::Warn));
        ensure!(
            pointer.op() != Op::RawAccessChainNV,
            cite,
            arg,
            "{arg} is the raw access chain {pointer}, which only OpLoad and OpStore may use"
        );
        Ok(())
    })
}

pub fn row_major<'m>(cx: &mut Context<'m>, inst: Inst<'m>) -> Checked {
    if cx.function.is_none() || inst.is_non_semantic() {
        return Ok(());
    }
    inst.try_each_value(|arg| {
        if !is_physical(arg.def()) || !cx.facts.pointers.of(arg.def()).is_row_major {
            return Ok(());
        }
        let cite = rule!("row-major-pointer" @ 4709);
        fault!(cite, arg, "{arg} points into a RowMajor matrix, so only OpLoad and OpStore may use it")
            .help("pass on a pointer to the enclosing struct instead")
            .emit()
    })
}

fn is_physical(pointer: Def) -> bool {
    pointer.ty().storage() == Some(StorageClass::PhysicalStorageBuffer)
}

/// A PhysicalStorageBuffer pointer to or into a matrix comes from its struct, and goes nowhere else.
pub fn matrix<'m>(cx: &mut Context<'m>, inst: Inst<'m>) -> Checked {
    let is_to_matrices = |pointer: Def| pointer.ty().element().innermost().op() == Op::TypeMatrix;
    let (result, chain) = (inst.result(), Chain::of(inst));
    // A copy is reported as a use of its operand.
    if result.sort() == Sort::Value && is_physical(result) && chain.is_none() && inst.op != Op::CopyObject {
        let pointee = result.ty().element();
        ensure!(
            !is_to_matrices(result),
            "matrix-pointer",
            inst,
            "{result} points to {pointee}, so it must come from an access chain into its struct"
        );
    }
    let allowed =
        if matches!(inst.op, Op::Load | Op::Store) { Some(inst.arg(0)) } else { chain.map(|chain| chain.base) };
    inst.try_each_value(|arg| {
        let pointer = arg.def();
        let is_chain = is_physical(pointer) && pointer.op().is(OpSet::CHAINS);
        let is_free = inst.is_non_semantic() || allowed.is_some_and(|allowed| allowed.place == arg.place);
        if !is_chain || is_free || !(is_to_matrices(pointer) || cx.facts.pointers.of(pointer).is_in_matrix) {
            return Ok(());
        }
        fault!("matrix-pointer", arg, "{arg} points to or into a matrix, so it only serves to load and store")
            .help("pass on a pointer to the enclosing struct instead")
            .cause(arg.id())
            .emit()
    })
}
