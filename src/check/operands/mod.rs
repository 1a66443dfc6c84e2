//! The generic checks of every instruction: that it fits the grammar, and that each id is defined, of the right
//! sort, and available where it is used.
//!
//! [`judge`] holds the rules. [`skim`] passes nearly every valid instruction at a fraction of the cost and leaves the
//! rest to it; a debug build checks that the two agree.

mod judge;
mod skim;

use super::{Context, GlobalUse};
use crate::grammar::{Entry, Operand, OperandKind, Sort};
use crate::module::{Def, Flags, Inst, Reported, Traits};
use judge::judge;
pub use judge::unknown_opcode;
use skim::{Skimmed, skim};

/// What the operands of an instruction add up to.
#[derive(Clone, Copy, Default)]
pub struct Seen {
    pub flags: Flags,
    pub traits: Traits,
    /// The instruction that an OpExtInst or an OpSpecConstantOp names, if that has rows.
    pub embedded: Option<&'static Entry>,
    /// Whether it has a scope or semantics operand, or names any other entry that has rows.
    pub has_nested: bool,
}

impl Seen {
    #[inline(always)]
    fn add(&mut self, operand: &Operand, def: Def) {
        self.flags = self.flags | def.flags();
        if !matches!(operand.sort, Sort::Type | Sort::Label) {
            self.traits = self.traits | def.traits();
        }
        self.has_nested |= matches!(operand.kind, OperandKind::IdScope | OperandKind::IdMemorySemantics);
    }
}

/// Fails if the rows of the instruction cannot run.
#[inline]
pub fn check<'m>(cx: &mut Context<'m>, inst: Inst<'m>, entry: &'static Entry) -> Result<Seen, Reported> {
    let Some(skimmed) = skim(cx, inst, entry) else { return judge(cx, inst, entry) };
    debug_assert!(agrees_with_judge(skimmed, cx, inst, entry), "{inst} at word {} was skimmed wrongly", inst.offset.0);
    if let (Some(function), Some(variable)) = (cx.function, skimmed.global) {
        cx.global_uses.push(GlobalUse { function, variable, offset: inst.offset });
    }
    Ok(skimmed.seen)
}

fn agrees_with_judge<'m>(skimmed: Skimmed, cx: &mut Context<'m>, inst: Inst<'m>, entry: &'static Entry) -> bool {
    let (findings, uses) = (cx.finding_count(), cx.global_uses.len());
    let Ok(judged) = judge(cx, inst, entry) else { return false };
    let has_same_uses = cx.global_uses.drain(uses..).map(|used| used.variable).eq(skimmed.global);
    let summary = |seen: Seen| (seen.flags, seen.traits, seen.has_nested, seen.embedded.map(|entry| entry.serial));
    has_same_uses && summary(judged) == summary(skimmed.seen) && cx.finding_count() == findings
}
