//! One fixed record for each id.

use alloc::vec::Vec;
use core::cell::Cell;

use super::{BlockIndex, Flags, Id, Offset, Scalars, Traits};
use crate::grammar::{Op, Sort};

/// What the index knows of an id. Values and types share the fields from `part` on, which keeps the record small.
#[derive(Clone)]
pub(super) struct Record {
    pub id: Id,
    pub offset: Offset,
    /// The type of a value or the return type of a function, if that is an earlier type; otherwise 0.
    pub ty: Id,
    pub block: BlockIndex,
    /// Its index among the types, the functions, the global variables or the extended sets.
    pub link: u32,
    /// Its place in the decoration table, or 0.
    pub decorated: u32,
    /// Those of a type, or of a value's type.
    pub traits: Traits,
    pub op: Op,
    pub sort: Sort,
    pub flags: Cell<Flags>,
    /// Of a type: the id of its element. Of a value: the word of its first operand.
    pub part: u32,
    /// Of a type: how many parts it has. Of a value: its place among the definitions.
    pub count: u32,
    /// Of a type: the width of its scalar, a pointer's storage class, the id of an array's innermost element, or the
    /// place in the module of the first member or parameter. Of a value: its [memo](super::Def::memo).
    pub detail: Cell<u32>,
    /// How deep structs nest in a type, up to 65,535.
    pub depth: u16,
    /// The kind of the scalar that a type is or is made of.
    pub scalar: Scalars,
}

impl Record {
    #[inline(always)]
    pub fn new(id: Id, offset: Offset, op: Op, sort: Sort) -> Self {
        Self {
            id,
            offset,
            ty: Id(0),
            block: BlockIndex::MODULE,
            link: 0,
            decorated: 0,
            traits: Traits(0),
            op,
            sort,
            flags: Cell::new(Flags(0)),
            part: 0,
            count: 0,
            detail: Cell::new(0),
            depth: 0,
            scalar: Scalars(0),
        }
    }

    /// That of an undefined id, which also serves as the unknown type.
    #[inline(always)]
    pub fn undefined() -> Self {
        Self { flags: Cell::new(Flags::BROKEN), ..Self::new(Id(0), Offset::NONE, Op::Nop, Sort::None) }
    }

    #[inline(always)]
    pub fn is_defined(&self) -> bool {
        self.offset != Offset::NONE
    }

    /// The low `width` bits of a scalar constant.
    #[inline(always)]
    pub fn bits(&self, words: &[u32], width: u32) -> Option<u64> {
        let (low, high) = (u64::from(self.part), || words.get(self.offset.0 as usize + 4).copied().unwrap_or(0));
        match self.op {
            Op::ConstantNull => Some(0),
            Op::Constant | Op::SpecConstant if width > 32 => Some(low | u64::from(high()) << 32),
            Op::Constant | Op::SpecConstant => Some(low & ((1 << width) - 1)),
            _ => None,
        }
    }
}

#[derive(Default)]
pub(super) struct IdTable {
    /// By id, and as long as any module has needed it. The first and the last record are always undefined.
    pub records: Vec<Record>,
    /// The ids that are defined, in module order.
    pub order: Vec<Id>,
    /// This module may define only ids below it.
    bound: usize,
    /// Whether a result id was refused, and whether one was for its size.
    pub has_refused: bool,
    pub has_overflowed: bool,
}

impl IdTable {
    pub fn reset(&mut self, bound: usize) {
        let records = &mut self.records[..];
        self.order.drain(..).for_each(|id| records[id.0 as usize] = Record::undefined());
        (self.bound, self.has_refused, self.has_overflowed) = (bound.max(1), false, false);
        if self.bound >= self.records.len() {
            self.records.reserve_exact(self.bound + 1 - self.records.len());
            self.records.resize(self.bound + 1, Record::undefined());
        }
    }

    #[inline(always)]
    pub fn get(&self, id: Id) -> &Record {
        &self.records[(id.0 as usize).min(self.bound)]
    }

    /// The record of an id that may be defined and is not yet.
    #[inline(always)]
    pub fn vacant(&mut self, id: Id) -> Option<&mut Record> {
        let is_in_bounds = (id.0 as usize).wrapping_sub(1) < self.bound - 1;
        self.records.get_mut(id.0 as usize).filter(|held| is_in_bounds && !held.is_defined())
    }

    /// Returns whether the record is the first of its id; only that one is kept.
    #[inline(always)]
    pub fn define(&mut self, record: Record) -> bool {
        let id = record.id;
        let Some(held) = self.vacant(id) else {
            self.has_refused = true;
            self.has_overflowed |= id.0 as usize >= self.bound;
            return false;
        };
        *held = record;
        self.order.push(id);
        true
    }
}
