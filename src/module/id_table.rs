//! The record of each id.

use alloc::vec::Vec;

use super::ids::Id;
use super::record::Record;
use crate::grammar::Sort;

#[derive(Default)]
pub struct IdTable {
    /// By id, and as long as any module has needed it. The first record is always undefined.
    pub records: Vec<Record>,
    undefined: Record,
    /// As long as `records`. It starts with the `count` ids that are defined, in module order.
    order: Vec<Id>,
    count: usize,
    /// This module may define only the ids from 1 to this.
    last: usize,
    /// Whether a result id was refused, and whether one was for its size.
    pub has_refused: bool,
    pub has_overflowed: bool,
}

impl IdTable {
    pub fn reset(&mut self, bound: usize) {
        self.order[..self.count].iter().for_each(|id| self.records[id.0 as usize] = Record::default());
        (self.last, self.count, self.has_refused, self.has_overflowed) = (bound.saturating_sub(1), 0, false, false);
        if self.last >= self.records.len() {
            self.grow();
        }
    }

    #[cold]
    fn grow(&mut self) {
        self.records.reserve_exact(self.last + 1 - self.records.len());
        self.records.resize(self.last + 1, Record::default());
        self.order.reserve_exact(self.last + 1 - self.order.len());
        self.order.resize(self.last + 1, Id(0));
    }

    /// In module order.
    #[inline]
    pub fn defined(&self) -> &[Id] {
        &self.order[..self.count]
    }

    /// The [index](super::Def::index) of the next definition.
    #[inline]
    pub fn next_index(&self) -> u32 {
        self.count as u32 + 1
    }

    #[inline]
    pub fn get(&self, id: Id) -> &Record {
        self.records.get(id.0 as usize).unwrap_or(&self.undefined)
    }

    /// The record of a type, or else the unknown type.
    #[inline]
    pub fn declared_type(&self, id: Id) -> &Record {
        match self.records.get(id.0 as usize) {
            Some(record @ Record { sort: Sort::Type, .. }) => record,
            _ => {
                core::hint::cold_path();
                &self.undefined
            }
        }
    }

    /// The record of an id that may be defined and is not yet.
    #[inline]
    pub fn vacant(&mut self, id: Id) -> Option<&mut Record> {
        if (id.0 as usize).wrapping_sub(1) >= self.last {
            core::hint::cold_path();
            return None;
        }
        match self.records.get_mut(id.0 as usize) {
            Some(held @ Record { sort: Sort::None, .. }) => Some(held),
            _ => {
                core::hint::cold_path();
                None
            }
        }
    }

    /// Returns whether the record is the first of its id; only that one is kept.
    #[inline]
    pub fn define(&mut self, record: Record) -> bool {
        let (id, count) = (record.id, self.count);
        let Some(held) = self.vacant(id) else { return self.refuse(id) };
        *held = record;
        if let Some(next) = self.order.get_mut(count) {
            (*next, self.count) = (id, count + 1);
        }
        true
    }

    /// Notes a result id that cannot be defined, and returns false.
    #[inline]
    pub fn refuse(&mut self, id: Id) -> bool {
        core::hint::cold_path();
        self.has_refused = true;
        self.has_overflowed |= id.0 as usize > self.last;
        false
    }
}
