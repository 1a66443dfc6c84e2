//! The full checks of one instruction.

use super::operands;
use super::{Context, extended, images, memory, steps, sync, types};
use crate::grammar::{Category, Op, OpSet, OperandKind};
use crate::module::{Checked, Flags, Inst, Item, Traits};

/// An error ends the checks of its instruction only.
pub fn check<'m>(cx: &mut Context<'m>, inst: Inst<'m>) -> Checked {
    let Some(entry) = inst.op.entry() else { return operands::unknown_opcode(inst) };
    let seen = operands::check(cx, inst, entry)?;
    if entry.stepped {
        steps::run(cx, inst.with_arguments_at(1 + usize::from(entry.leading)), entry)?;
    }
    if seen.has_nested {
        nested(cx, inst)?;
    } else if let Some(embedded) = seen.embedded {
        steps::run(cx, inst.embedded(), embedded)?;
    }
    if inst.op == Op::Name || entry.is(OpSet::ANNOTATIONS) {
        return Ok(());
    }
    if seen.flags.intersects(Flags::NON_SEMANTIC) {
        extended::non_semantic_operands(inst)?;
    }
    if seen.traits.intersects(types::watched(cx.storage_only)) {
        types::watched_operands(cx, inst, seen.traits)?;
    }
    if seen.traits.intersects(images::WATCHED) {
        images::watched_operands(cx, inst)?;
    }
    if seen.traits.intersects(Traits::POINTERS) { memory::watched_operands(cx, inst, seen.traits) } else { Ok(()) }
}

/// The traits of the operands that rules look at wherever they are used, other than pointers.
pub fn watched(storage_only: Traits) -> Traits {
    types::watched(storage_only) | images::WATCHED
}

/// Runs the rows of the enumerants and embedded instructions that `inst` names, and checks scopes and semantics.
#[inline(never)]
fn nested<'m>(cx: &mut Context<'m>, inst: Inst<'m>) -> Checked {
    inst.try_each_item(&mut |item| match item {
        Item::Operand(operand, place) => match operand.kind {
            OperandKind::IdScope => sync::scope(cx, inst.at(place), operand),
            OperandKind::IdMemorySemantics => sync::semantics(cx, inst.at(place), operand),
            _ => Ok(()),
        },
        Item::Entry { entry, .. } if !entry.stepped => Ok(()),
        Item::Entry { entry, operand, .. } if operand.category == Category::Opcode => {
            steps::run(cx, inst.embedded(), entry)
        }
        Item::Entry { entry, next, .. } => steps::run(cx, inst.with_arguments_at(next), entry),
    })
}
