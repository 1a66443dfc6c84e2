//! How the screen looks ids up, and the marks on values that make that quick.

use super::agenda::Loan;
use super::{Screen, demand};
use crate::grammar::Sort;
use crate::module::{Id, Record, Traits};

/// Marks a value that any instruction may name without more ado, given the right type.
pub const OPERAND: Traits = Traits(1 << 28);
/// Marks a pointer whose [origin](crate::check::memory::Origin) is known.
pub const ROOTED: Traits = Traits(1 << 29);
/// Marks a pointer that no rule forbids to load from.
pub const LOADABLE: Traits = Traits(1 << 30);
/// Marks a pointer that no rule forbids to store to.
pub const STORABLE: Traits = Traits(1 << 31);

impl Screen<'_> {
    #[inline(always)]
    pub(super) fn operand_mark(&self, traits: Traits) -> Traits {
        core::hint::select_unpredictable(traits.intersects(self.unusual), Traits(0), OPERAND)
    }

    #[inline(always)]
    pub(super) fn mark(&mut self, id: Id, marks: Traits) {
        if let Some(record @ Record { sort: Sort::Value, .. }) = self.tables.ids.records.get_mut(id.0 as usize) {
            record.traits = record.traits | marks;
        }
    }

    #[inline(always)]
    pub(super) fn record(&self, id: u32) -> Option<&Record> {
        let record = self.tables.ids.records.get(id as usize);
        demand(record.is_some())?;
        record
    }

    /// A type that is already declared.
    #[inline(always)]
    pub(super) fn ty(&self, id: u32) -> Option<&Record> {
        let record = self.record(id)?;
        demand(record.sort == Sort::Type).map(|()| record)
    }

    /// The same, if its values are [`OPERAND`]s and hold no pointers.
    #[inline(always)]
    pub(super) fn usual_type(&self, id: u32) -> Option<&Record> {
        let record = self.ty(id)?;
        demand(!record.traits.intersects(self.unusual | Traits::POINTERS)).map(|()| record)
    }

    /// A value with a mark, which the current block may use.
    #[inline(always)]
    pub(super) fn marked(&self, id: u32, mark: Traits) -> Option<&Record> {
        let record = self.record(id)?;
        demand(record.traits.intersects(mark))?;
        if *self.agenda.horizons.get(record.block.0 as usize)? < self.tables.scope {
            core::hint::cold_path();
            self.wanted.set(Some(record.block));
            return None;
        }
        Some(record)
    }

    /// Lets the current block use the block that an operand has wanted. Returns whether there was one.
    #[inline(always)]
    pub(super) fn lend(&mut self) -> bool {
        let Some(home) = self.wanted.take() else { return false };
        self.agenda.horizons[home.0 as usize] = self.tables.scope;
        self.agenda.loans.push(Loan { home, user: self.tables.scope });
        true
    }
}
