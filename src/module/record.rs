//! What the index knows of one id.

use core::cell::Cell;
use core::ops::Range;

use super::ids::{BlockIndex, FunctionIndex, Id, Offset};
use super::traits::{Flags, Scalars, Traits};
use crate::grammar::{ExtSet, Op, Sort, StorageClass};

/// The count of a type whose length is not known before specialization or run time.
const UNKNOWN_COUNT: u32 = u32::MAX;

/// That of an undefined id is all zeros. It also serves as the unknown type.
#[derive(Clone, Default)]
pub struct Record {
    pub id: Id,
    pub offset: Offset,
    /// The type of a value or the return type of a function, if that is an earlier type; otherwise 0.
    pub ty: Id,
    pub block: BlockIndex,
    /// Its place in the decoration table, or 0.
    pub decorated: u32,
    /// Those of a type, or of a value's type.
    pub traits: Traits,
    pub op: Op,
    pub sort: Sort,
    pub flags: Cell<Flags>,
    /// The kind of scalar that a type is or is made of.
    pub scalars: Scalars,
    /// How deep structs nest in a type, up to 65,535.
    pub depth: u16,
    // Each sort of id has its own use for these four, which keeps the record small.
    index: u32,
    part: u32,
    detail: u32,
    count: u32,
}

/// What a type keeps besides its element and its count.
#[derive(Clone, Copy)]
pub enum Detail {
    None,
    Width(u32),
    Storage(StorageClass),
    Innermost(Id),
    /// The place in the module of the first member or parameter.
    Members(u32),
}

impl Record {
    #[inline]
    pub fn new(id: Id, offset: Offset, op: Op, sort: Sort, block: BlockIndex) -> Self {
        Self { id, offset, op, sort, block, ..Self::default() }
    }

    #[inline]
    pub fn is_defined(&self) -> bool {
        self.sort != Sort::None
    }

    /// Of a type, a function or a variable: its place among those.
    #[inline]
    pub fn set_index(&mut self, index: usize) {
        self.index = index as u32;
    }

    #[inline]
    pub fn type_index(&self) -> u32 {
        self.index
    }

    #[inline]
    pub fn function_index(&self) -> FunctionIndex {
        FunctionIndex(self.index)
    }

    /// Global and local variables are counted apart.
    #[inline]
    pub fn variable_index(&self) -> u32 {
        self.index
    }

    pub fn set_ext_set(&mut self, set: Option<ExtSet>) {
        self.index = set.map_or(u32::MAX, |set| set.0.into());
    }

    /// The set that an OpExtInstImport names, if the grammar has it.
    #[inline]
    pub fn ext_set(&self) -> Option<ExtSet> {
        u16::try_from(self.index).ok().filter(|_| self.op == Op::ExtInstImport).map(ExtSet)
    }
}

/// Values.
impl Record {
    /// `ordinal` is its place among all definitions.
    #[inline]
    pub fn set_value(&mut self, ty: &Self, ordinal: u32) {
        (self.ty, self.traits, self.count, self.detail) = (ty.id, ty.traits, ordinal, self.id.0);
    }

    #[inline]
    pub fn ordinal(&self) -> u32 {
        self.count
    }

    #[inline]
    pub fn set_root(&mut self, root: Id) {
        self.detail = root.0;
    }

    #[inline]
    pub fn root(&self) -> Id {
        if self.sort == Sort::Value { Id(self.detail) } else { self.id }
    }

    /// The first two words of a constant's operands.
    #[inline]
    pub fn set_literal(&mut self, low: u32, high: u32) {
        (self.part, self.index) = (low, high);
    }

    /// The low `width` bits of a scalar constant.
    #[inline]
    pub fn bits(&self, width: u32) -> Option<u64> {
        let low = u64::from(self.part);
        match self.op {
            Op::ConstantNull => Some(0),
            Op::Constant | Op::SpecConstant if width > 32 => Some(low | u64::from(self.index) << 32),
            Op::Constant | Op::SpecConstant => Some(low & ((1 << width) - 1)),
            _ => None,
        }
    }
}

/// Types.
impl Record {
    #[inline]
    pub fn set_parts(&mut self, element: Id, count: Option<u32>, detail: Detail) {
        (self.part, self.count) = (element.0, count.map_or(UNKNOWN_COUNT, |count| count.min(UNKNOWN_COUNT - 1)));
        self.detail = match detail {
            Detail::None => 0,
            Detail::Width(word)
            | Detail::Members(word)
            | Detail::Innermost(Id(word))
            | Detail::Storage(StorageClass(word)) => word,
        };
    }

    /// Replaces the element, for which `innermost` stands in an array.
    pub fn set_element(&mut self, element: Id, innermost: Id) {
        self.part = element.0;
        self.detail = if self.is_array() { innermost.0 } else { self.detail };
    }

    #[inline]
    pub fn is_array(&self) -> bool {
        matches!(self.op, Op::TypeArray | Op::TypeRuntimeArray)
    }

    #[inline]
    pub fn element(&self) -> Id {
        Id(self.part)
    }

    #[inline]
    pub fn parts(&self) -> Option<u32> {
        Some(self.count).filter(|&count| count != UNKNOWN_COUNT)
    }

    #[inline]
    pub fn width(&self) -> u32 {
        if self.scalars.intersects(Scalars::NUMBER) { self.detail } else { 0 }
    }

    /// Of a pointer.
    #[inline]
    pub fn storage(&self) -> StorageClass {
        StorageClass(self.detail)
    }

    /// The element of an array of any number of dimensions; otherwise itself.
    #[inline]
    pub fn innermost(&self) -> Id {
        if self.is_array() { Id(self.detail) } else { self.id }
    }

    /// The places in the module of the ids of its members or parameters.
    #[inline]
    pub fn members(&self) -> Range<usize> {
        let count = if matches!(self.op, Op::TypeStruct | Op::TypeFunction) { self.count } else { 0 };
        self.detail as usize..self.detail as usize + count as usize
    }
}
