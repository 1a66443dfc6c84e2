//! The generic checks of every instruction: that it fits the grammar, and that each id is defined, of the right
//! sort, and available where it is used.
//!
//! [`judge`] holds the rules. [`skim`] passes nearly every valid instruction at a fraction of the cost and leaves the
//! rest to it; a debug build checks that the two agree.

mod judge;
mod skim;

use crate::grammar::{Entry, Operand, OperandKind, Sort};
use crate::module::{Def, Flags, Traits};
pub use judge::{judge, unknown_opcode};
pub use skim::{parameter_words, skim};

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
