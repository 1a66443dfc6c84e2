//! The little that most look-ups need to know of an opcode, in a table that the opcode indexes directly.

use crate::grammar::Op;

#[derive(Clone, Copy)]
pub struct Brief {
    /// Counts words from the opcode; 0 if it has no result.
    pub result: u8,
    pub first_argument: u8,
}

const UNKNOWN: Brief = Brief { result: 0, first_argument: 1 };

static BRIEFS: [Brief; Op::LIMIT + 1] = by_opcode!(Brief::new);

impl Brief {
    #[inline(always)]
    pub fn of(op: Op) -> &'static Self {
        &BRIEFS[usize::from(op.0).min(Op::LIMIT)]
    }

    const fn new(op: Op) -> Self {
        let Some(entry) = op.entry() else { return UNKNOWN };
        let is_extended = matches!(op, Op::ExtInst | Op::ExtInstWithForwardRefsKHR);
        Self { result: entry.leading, first_argument: if is_extended { 5 } else { 1 + entry.leading } }
    }
}
