//! What the screen leaves to be done.

use alloc::vec::Vec;

use crate::check::GlobalUse;
use crate::grammar::Capability;
use crate::module::{BlockIndex, FunctionIndex, Id, Offset};

/// An instruction for the full checks.
#[derive(Clone, Copy)]
pub struct Deferred {
    pub offset: Offset,
    pub block: BlockIndex,
}

/// A block uses a value of another one, which must turn out to dominate it.
#[derive(Clone, Copy)]
pub struct Loan {
    pub home: BlockIndex,
    pub user: BlockIndex,
}

/// Each list is in module order.
#[derive(Default)]
pub struct Agenda {
    pub deferred: Vec<Deferred>,
    pub loans: Vec<Loan>,
    /// Those in the instructions that are cleared.
    pub global_uses: Vec<GlobalUse>,
    /// The functions that branch or have deferred instructions.
    pub functions: Vec<FunctionIndex>,
    /// The capabilities that may depend on an extension.
    pub(super) capabilities: Vec<Capability>,
    /// Ids that are named before their definitions, each with one more than the index of a member, or with 0.
    pub(super) mentions: Vec<(Id, u32)>,
    /// By block: the last block that is known to be free to use its values.
    pub(super) horizons: Vec<BlockIndex>,
}

impl Agenda {
    pub(super) fn clear(&mut self) {
        self.deferred.clear();
        self.loans.clear();
        self.global_uses.clear();
        self.functions.clear();
        self.capabilities.clear();
        self.mentions.clear();
        self.horizons.clear();
        self.horizons.push(BlockIndex(u32::MAX));
    }
}
