//! The full checks of one instruction.
//!
//! The opcodes that the screen most often defers each get their own copy of them. Since the tables are constants
//! there, the compiler folds the interpreters into straight code.

use super::operands::{self, Seen};
use super::{Context, extended, images, memory, steps, sync, types};
use crate::grammar::{Category, Entry, Op, OpSet, OperandKind};
use crate::module::{Checked, Flags, Inst, Item, Offset, Traits};

/// An error ends the checks of its instruction only.
#[inline]
pub fn check<'m>(cx: &mut Context<'m>, op: Op, words: &'m [u32], offset: Offset) {
    macro_rules! fold {
        ($($common:ident)*) => {
            match op {
                $(Op::$common if !cx.has_bad_result => common::<{ Op::$common.0 }>(cx, words, offset),)*
                _ => interpret(cx, words, offset),
            }
        };
    }
    fold!(Capability Extension Phi
        SampledImage ImageSampleImplicitLod ImageFetch ImageRead ImageWrite ImageQuerySize)
}

#[inline(never)]
fn common<'m, const OP: u16>(cx: &mut Context<'m>, words: &'m [u32], offset: Offset) {
    let inst = Inst::new(cx.module, words, offset, Op(OP));
    if !try_skimming::<true>(cx, inst, const { Op(OP).entry().unwrap() }) {
        interpret(cx, words, offset);
    }
}

#[inline(never)]
fn interpret<'m>(cx: &mut Context<'m>, words: &'m [u32], offset: Offset) {
    let inst = Inst::new(cx.module, words, offset, Op(words[0] as u16));
    let Some(entry) = inst.op.entry() else {
        let _ = operands::unknown_opcode(inst);
        return;
    };
    if !try_skimming::<false>(cx, inst, entry) {
        let _ = in_full(cx, inst.aside(), entry);
    }
}

/// Checks an instruction whose operands are plainly right, and returns whether they are.
#[cfg_attr(not(debug_assertions), inline(always))]
fn try_skimming<'m, const FOLDED: bool>(cx: &mut Context<'m>, inst: Inst<'m>, entry: &'static Entry) -> bool {
    let Some(skimmed) = operands::skim::<FOLDED>(cx, inst, entry) else { return false };
    let _ = rows::<FOLDED>(cx, inst, entry, skimmed.seen);
    skimmed.note_global_use(cx, inst.offset);
    true
}

#[inline(never)]
fn in_full<'m>(cx: &mut Context<'m>, inst: Inst<'m>, entry: &'static Entry) -> Checked {
    let seen = operands::judge(cx, inst, entry)?;
    rows::<false>(cx, inst, entry, seen)
}

/// All that follows the generic checks.
#[cfg_attr(not(debug_assertions), inline(always))]
fn rows<'m, const FOLDED: bool>(cx: &mut Context<'m>, inst: Inst<'m>, entry: &'static Entry, seen: Seen) -> Checked {
    if entry.stepped {
        let own = inst.with_arguments_at(1 + usize::from(entry.leading));
        if FOLDED { steps::run_folded(cx, own, entry) } else { steps::run(cx, own, entry) }?;
    }
    if seen.has_nested {
        nested(cx, inst.aside())?;
    } else if let Some(embedded) = seen.embedded {
        steps::run(cx, inst.embedded().aside(), embedded)?;
    }
    if inst.op == Op::Name || entry.is(OpSet::ANNOTATIONS) {
        return Ok(());
    }
    if seen.flags.intersects(Flags::NON_SEMANTIC) | seen.traits.intersects(cx.watched) {
        watched_operands(cx, inst.aside(), seen.flags, seen.traits)?;
    }
    if seen.traits.intersects(memory::WATCHED) { memory::watched_operands(cx, inst, seen.traits) } else { Ok(()) }
}

/// The traits of the operands that [`watched_operands`] looks at in this module.
pub fn watched(storage_only: Traits) -> Traits {
    types::watched(storage_only) | images::WATCHED
}

#[inline(never)]
fn watched_operands<'m>(cx: &mut Context<'m>, inst: Inst<'m>, flags: Flags, traits: Traits) -> Checked {
    if flags.intersects(Flags::NON_SEMANTIC) {
        extended::non_semantic_operands(inst)?;
    }
    if traits.intersects(types::watched(cx.storage_only)) {
        types::watched_operands(cx, inst, traits)?;
    }
    if traits.intersects(images::WATCHED) { images::watched_operands(cx, inst) } else { Ok(()) }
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
