//! Types and constants, and the instructions that compute with values: composites, conversions and arithmetic.

pub mod aggregates;
pub mod composites;
pub mod constants;
pub mod conversions;
pub mod cooperative;
mod holdings;
pub mod logical;
mod narrow;
pub mod pointers;
pub mod products;
pub mod rows;
pub mod scalars;
mod unique;

use alloc::vec::Vec;

use super::Context;
use crate::grammar::{Capability, Op};
use crate::module::{Checked, Inst, Traits};
pub use narrow::storage_only;

#[derive(Default)]
pub struct Scratch {
    /// By type index. Empty until a check needs it.
    holdings: Vec<holdings::Holdings>,
    declarations: Vec<unique::Declaration>,
    shapes: logical::Shapes,
    /// Whether the sizes of the workgroups have been checked for a cooperative matrix.
    has_workgroup_matrix: bool,
}

pub fn begin(cx: &mut Context) {
    let (module, scratch) = (cx.module, &mut cx.scratch.types);
    scratch.has_workgroup_matrix = false;
    scratch.shapes.reset();
    scratch.holdings.clear();
    unique::check(module, &mut scratch.declarations);
}

pub fn finish(cx: &mut Context) {
    if cx.has(Capability::LongCompositesINTEL) {
        aggregates::continuations(cx.module);
    }
    if cx.has(Capability::CooperativeMatrixConversionsEXT) {
        cooperative::transposed_targets(cx.module);
    }
}

/// An instruction with a value operand of one of these traits goes to [`watched_operands`].
#[inline]
pub fn watched(storage_only: Traits) -> Traits {
    storage_only | narrow::ENCODED | Traits::COOPERATIVE_MATRIX | Traits::VECTOR_ID
}

pub fn watched_operands<'m>(cx: &mut Context<'m>, inst: Inst<'m>, traits: Traits) -> Checked {
    if traits.intersects(Traits::COOPERATIVE_MATRIX) {
        cooperative::elementwise(inst.embedded())?;
    }
    if traits.intersects(Traits::VECTOR_ID)
        && matches!(inst.op, Op::IAdd | Op::ISub | Op::IMul | Op::SDiv | Op::SNegate)
    {
        cooperative::vector_kinds(inst)?;
    }
    if traits.intersects(cx.storage_only) {
        narrow::storage_only_operands(cx, inst)?;
    }
    if traits.intersects(narrow::ENCODED) {
        narrow::encoded_operands(inst, traits)?;
    }
    Ok(())
}
