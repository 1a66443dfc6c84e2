//! One fixed record for each id.

use alloc::vec::Vec;
use core::cell::Cell;

use super::{BlockIndex, Flags, Form, Id, Offset, Scalars, Traits};
use crate::grammar::{ExtSet, Op, Sort};

/// What the index knows of an id. Values and types share the fields from `part` on, which keeps the record small.
///
/// That of an undefined id is all zeros, but for `decorated` while the screen runs. It also serves as the unknown type.
#[derive(Clone, Default)]
pub struct Record {
    pub id: Id,
    pub offset: Offset,
    /// The type of a value or the return type of a function, if that is an earlier type; otherwise 0.
    pub ty: Id,
    pub block: BlockIndex,
    /// Its index among the types, the functions, the global or the local variables, or the extended sets. Of a constant:
    /// the word of its second operand.
    pub link: u32,
    /// Its place in the decoration table, or 0.
    pub decorated: u32,
    /// Those of a type, or of a value's type. The screen keeps its marks on a value in the four highest bits.
    pub traits: Traits,
    pub op: Op,
    pub sort: Sort,
    pub flags: Cell<Flags>,
    /// Of a type: the id of its element. Of a variable or a number: the word of its first operand.
    pub part: u32,
    /// Of a type: the width of its scalar, a pointer's storage class, the id of an array's innermost element, or the
    /// place in the module of the first member or parameter. Of a value: its [memo](super::Def::memo).
    pub detail: Cell<u32>,
    /// Of a type: how many parts it has. Of a value: its place among the definitions.
    pub count: u32,
    /// That of a type, or of a value's type.
    pub form: Form,
    /// How deep structs nest in a type, up to 65,535.
    pub depth: u16,
}

impl Record {
    #[inline(always)]
    pub fn new(id: Id, offset: Offset, op: Op, sort: Sort) -> Self {
        Self { id, offset, op, sort, ..Self::default() }
    }

    #[inline(always)]
    pub fn is_defined(&self) -> bool {
        self.sort != Sort::None
    }

    /// The value of an integer OpConstant of 32 or 64 bits, if it is from 0 to `i32::MAX`.
    #[inline(always)]
    pub fn small_integer(&self) -> Option<u32> {
        let is_wide = self.form.intersects(Form::width(32) | Form::width(64)) & self.form.is_made_of(Scalars::INT);
        ((self.op == Op::Constant) & is_wide & (self.part >> 31 | self.link == 0)).then_some(self.part)
    }

    /// The set that an OpExtInstImport names, if the grammar has it.
    #[inline(always)]
    pub fn ext_set(&self) -> Option<ExtSet> {
        u16::try_from(self.link).ok().filter(|_| self.op == Op::ExtInstImport).map(ExtSet)
    }

    /// The low `width` bits of a scalar constant.
    #[inline(always)]
    pub fn bits(&self, width: u32) -> Option<u64> {
        let low = u64::from(self.part);
        match self.op {
            Op::ConstantNull => Some(0),
            Op::Constant | Op::SpecConstant if width > 32 => Some(low | u64::from(self.link) << 32),
            Op::Constant | Op::SpecConstant => Some(low & ((1 << width) - 1)),
            _ => None,
        }
    }
}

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
        let records = &mut self.records[..];
        match records.get_mut(..=self.last) {
            Some(dense) if self.last <= 2 * self.count => dense.fill_with(Record::default),
            _ => self.order[..self.count].iter().for_each(|id| records[id.0 as usize] = Record::default()),
        }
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
    #[inline(always)]
    pub fn next_index(&self) -> u32 {
        self.count as u32 + 1
    }

    #[inline(always)]
    pub fn get(&self, id: Id) -> &Record {
        self.records.get(id.0 as usize).unwrap_or(&self.undefined)
    }

    /// The record of a type, or else the unknown type.
    #[inline(always)]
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
    #[inline(always)]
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
    #[inline(always)]
    pub fn define(&mut self, record: Record) -> bool {
        let (id, count) = (record.id, self.count);
        let Some(held) = self.vacant(id) else { return self.refuse(id) };
        *held = Record { decorated: held.decorated, ..record };
        if let Some(next) = self.order.get_mut(count) {
            (*next, self.count) = (id, count + 1);
        }
        true
    }

    /// Notes a result id that cannot be defined, and returns false.
    #[inline(always)]
    pub fn refuse(&mut self, id: Id) -> bool {
        core::hint::cold_path();
        self.has_refused = true;
        self.has_overflowed |= id.0 as usize > self.last;
        false
    }
}
