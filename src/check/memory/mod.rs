//! Variables, pointers, and the instructions that access memory through them.

pub mod access;
pub mod chains;
mod contents;
pub mod cooperative;
pub mod logical;
mod masks;
mod origins;
mod pointer_vectors;
mod storage;
pub mod tensors;
mod variable_pointers;
pub mod variables;
pub mod writes;

use alloc::vec::Vec;

use super::Context;
use crate::grammar::{AddressingModel, Capability, Op, OpSet};
use crate::module::{Checked, Inst, Module, Traits};
pub use contents::unarrayed;
pub use origins::{Origin, Passed, chain_base};
pub use storage::Storage;

#[derive(Default)]
pub struct Scratch {
    /// By type. Empty until a check needs it.
    contents: Vec<contents::Contents>,
    flows: variable_pointers::Flows,
    /// Whether the rules for logical pointers apply.
    is_logical: bool,
}

pub fn begin(cx: &mut Context) {
    let (module, scratch) = (cx.module, &mut cx.scratch.memory);
    scratch.contents.clear();
    scratch.is_logical = has_logical_pointers(cx.module) && !module.relaxes_logical_pointers();
}

pub fn finish(cx: &mut Context) {
    storage::execution_models(cx);
    if cx.has(Capability::UntypedPointersKHR) && cx.has(Capability::Shader) {
        variables::untyped_workgroup_blocks(cx);
    }
    if cx.scratch.memory.is_logical && cx.computed_traits.intersects(Traits::POINTER) && logical::results(cx) {
        variable_pointers::check(cx);
    }
}

/// Whether pointers into any storage class but PhysicalStorageBuffer are logical.
pub fn has_logical_pointers(module: &Module) -> bool {
    matches!(module.addressing(), AddressingModel::Logical | AddressingModel::PhysicalStorageBuffer64)
}

/// For an instruction with an operand that is or holds a pointer.
pub fn watched_operands<'m>(cx: &mut Context<'m>, inst: Inst<'m>, traits: Traits) -> Checked {
    if matches!(inst.op, Op::Load | Op::Store | Op::AccessChain | Op::EntryPoint) {
        return Ok(());
    }
    if matches!(inst.op, Op::CopyObject | Op::ImageTexelPointer) {
        origins::Origin::of(inst.arg(0).def()).give_to(inst.result());
    }
    if cx.scratch.memory.is_logical && !inst.is(OpSet::POINTER_TAKERS) {
        logical::operands(cx, inst)?;
    }
    if let Some(pointer) = writes::written_by(inst) {
        writes::check(cx, pointer)?;
    }
    let may_escape = traits.intersects(Traits::DEVICE_POINTER) || cx.has(Capability::RawAccessChainsNV);
    if may_escape { origins::escapes(cx, inst) } else { Ok(()) }
}
