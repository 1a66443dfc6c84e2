//! Ids and their definitions.

use alloc::vec::Vec;
use core::cell::Cell;

use super::types::TypeIndex;
use super::{BlockIndex, FunctionIndex, HEADER_WORDS, Inst, Module, Offset, Traits, Type};
use crate::grammar::{ExtSet, Op, OpSet, Sort};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Id(pub u32);

/// Declares a newtype over bits.
macro_rules! bits {
    ($(#[$meta:meta])* $name:ident($word:ty) { $($(#[$doc:meta])* $flag:ident = $value:expr,)* }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Default, PartialEq, Eq)]
        pub struct $name(pub $word);

        impl $name {
            $($(#[$doc])* pub const $flag: Self = Self($value);)*

            #[inline]
            pub const fn intersects(self, other: Self) -> bool {
                self.0 & other.0 != 0
            }
        }

        impl core::ops::BitOr for $name {
            type Output = Self;

            #[inline]
            fn bitor(self, other: Self) -> Self {
                Self(self.0 | other.0)
            }
        }
    };
}
pub(super) use bits;

bits! {
    /// What a use of an id has to heed.
    Flags(u8) {
        /// Poison: it is undefined, or its type is built from something undefined. Its users are not checked.
        BROKEN = 1,
        /// It, or its type, has drawn an error. Findings that blame it are dropped as echoes.
        SUSPECT = 2,
        /// A variable outside functions.
        GLOBAL = 4,
        /// An import of a `NonSemantic.` set, or the result of an instruction of one.
        NON_SEMANTIC = 8,
        /// A constant instruction, whether or not it can be specialized.
        CONSTANT = 16,
        /// A pointer type that an OpTypeForwardPointer names.
        FORWARD = 32,
        /// A pointer type whose OpTypeForwardPointer has been checked.
        FORWARD_SEEN = 64,
    }
}

#[derive(Default)]
pub(super) struct Definition {
    pub id: Id,
    pub offset: Offset,
    /// The type of a value or the return type of a function.
    pub ty: TypeIndex,
    pub block: BlockIndex,
    /// Its index among the types, the functions, the global variables or the extended sets.
    pub link: u32,
    /// Its place in the decoration table, or 0.
    pub decorated: u32,
    pub traits: Traits,
    pub op: Op,
    pub sort: Sort,
    pub flags: Cell<Flags>,
}

/// Finds a definition from its id. Definition 0 stands for every undefined id.
#[derive(Default)]
pub(super) struct IdTable {
    pub definitions: Vec<Definition>,
    /// By id, for as many ids as a module of this size can be expected to use.
    pub dense: Vec<u32>,
    /// The larger ids that the module defines, sorted.
    sparse: Vec<(Id, u32)>,
    listed_sparse: bool,
    has_refused: bool,
}

/// A slot from here on holds the type reserved for an id, in place of a definition.
const ANNOUNCED: u32 = 1 << 31;

impl IdTable {
    pub fn reset(&mut self, words: &[u32], bound: u32) {
        self.definitions.clear();
        self.definitions.push(Definition { flags: Cell::new(Flags::BROKEN), ..Definition::default() });
        self.dense.clear();
        self.dense.resize((bound as usize).min(words.len() + (1 << 16)), 0);
        self.sparse.clear();
        (self.listed_sparse, self.has_refused) = (false, false);
    }

    /// Makes room for every result id beyond the dense table.
    #[cold]
    fn list_sparse_ids(&mut self, words: &[u32]) {
        let mut rest = words.get(HEADER_WORDS..).unwrap_or_default();
        while let Some((inst @ [head, ..], after)) =
            rest.first().and_then(|head| rest.split_at_checked((head >> 16) as usize))
        {
            let place = Op(*head as u16).entry().map_or(0, |entry| entry.leading.into());
            let large = inst.get(place).filter(|&&id| place != 0 && id as usize >= self.dense.len());
            self.sparse.extend(large.map(|&id| (Id(id), 0)));
            rest = after;
        }
        self.sparse.sort_unstable();
        self.sparse.dedup();
        self.listed_sparse = true;
    }

    #[inline]
    fn slot_mut(&mut self, id: Id, words: &[u32]) -> Option<&mut u32> {
        if (id.0 as usize) < self.dense.len() {
            return self.dense.get_mut(id.0 as usize).filter(|_| id != Id(0));
        }
        self.sparse_slot_mut(id, words)
    }

    #[cold]
    fn sparse_slot_mut(&mut self, id: Id, words: &[u32]) -> Option<&mut u32> {
        if !self.listed_sparse {
            self.list_sparse_ids(words);
        }
        let place = self.sparse.binary_search_by_key(&id, |entry| entry.0).ok().filter(|_| id != Id(0))?;
        Some(&mut self.sparse[place].1)
    }

    #[inline]
    fn slot(&self, id: Id) -> u32 {
        self.dense.get(id.0 as usize).copied().unwrap_or_else(|| self.sparse_slot(id))
    }

    #[cold]
    fn sparse_slot(&self, id: Id) -> u32 {
        self.sparse.binary_search_by_key(&id, |entry| entry.0).map_or(0, |place| self.sparse[place].1)
    }

    /// Returns whether the definition is the first of its id; only that one is kept.
    #[inline(always)]
    pub fn define(&mut self, definition: Definition, words: &[u32]) -> bool {
        let next = self.definitions.len() as u32;
        let Some(slot @ (0 | ANNOUNCED..)) = self.slot_mut(definition.id, words) else {
            self.has_refused = true;
            return false;
        };
        *slot = next;
        self.definitions.push(definition);
        true
    }

    /// Whether some result id is 0, defined twice, or not below `bound`.
    pub fn has_bad_result(&self, bound: u32) -> bool {
        self.has_refused || self.sparse.last().is_some_and(|(id, _)| id.0 >= bound)
    }

    /// Notes the type that an OpTypeForwardPointer has reserved for an id that is not yet defined.
    pub fn announce(&mut self, id: Id, ty: TypeIndex, words: &[u32]) {
        if let Some(slot @ 0) = self.slot_mut(id, words) {
            *slot = ANNOUNCED + ty.0;
        }
    }

    #[inline]
    pub fn announced(&self, id: Id) -> Option<TypeIndex> {
        self.slot(id).checked_sub(ANNOUNCED).map(TypeIndex)
    }

    #[inline]
    pub fn index(&self, id: Id) -> usize {
        Some(self.slot(id) as usize).filter(|&index| index < self.definitions.len()).unwrap_or(0)
    }

    #[inline]
    pub fn get(&self, id: Id) -> &Definition {
        self.definitions.get(self.slot(id) as usize).unwrap_or_else(|| &self.definitions[0])
    }
}

/// What an id names. It displays as its name.
#[derive(Clone, Copy)]
pub struct Def<'m> {
    pub module: &'m Module<'m>,
    pub(super) record: &'m Definition,
}

impl<'m> Module<'m> {
    #[inline(always)]
    pub fn def(&self, id: Id) -> Def<'_> {
        let dense = self.slots.get(id.0 as usize).and_then(|&slot| self.definitions.get(slot as usize));
        Def { module: self, record: dense.unwrap_or_else(|| self.rare_definition(id)) }
    }

    #[cold]
    #[inline(never)]
    fn rare_definition(&self, id: Id) -> &Definition {
        self.ids.get(id)
    }

    /// Every definition, in module order.
    pub fn defs(&self) -> impl ExactSizeIterator<Item = Def<'_>> + DoubleEndedIterator + Clone {
        self.ids.definitions.iter().skip(1).map(|record| Def { module: self, record })
    }
}

impl<'m> Def<'m> {
    /// 0 for an undefined id.
    #[inline]
    pub fn id(self) -> Id {
        self.record.id
    }

    /// Numbers the definitions from 1 in module order, for side tables; 0 for an undefined id.
    #[inline]
    pub fn index(self) -> usize {
        self.module.definitions.element_offset(self.record).unwrap_or(0)
    }

    #[inline]
    pub fn is_defined(self) -> bool {
        self.record.offset != Offset::NONE
    }

    /// OpNop for an undefined id.
    #[inline]
    pub fn op(self) -> Op {
        self.record.op
    }

    #[inline]
    pub fn sort(self) -> Sort {
        self.record.sort
    }

    #[inline]
    pub fn offset(self) -> Offset {
        self.record.offset
    }

    #[inline]
    pub fn inst(self) -> Inst<'m> {
        self.module.inst(self.record.offset)
    }

    /// The type of a value, or the return type of a function.
    #[inline]
    pub fn ty(self) -> Type<'m> {
        self.module.type_at(self.record.ty)
    }

    /// The type that it is.
    #[inline]
    pub fn as_type(self) -> Type<'m> {
        self.module.type_at(TypeIndex(if self.record.sort == Sort::Type { self.record.link } else { 0 }))
    }

    /// The traits of a value's type.
    #[inline]
    pub fn traits(self) -> Traits {
        self.record.traits
    }

    #[inline]
    pub fn flags(self) -> Flags {
        self.record.flags.get()
    }

    #[inline]
    pub fn mark(self, flags: Flags) {
        self.record.flags.set(self.flags() | flags);
    }

    /// The block that holds it, or that it labels. Parameters belong to the entry block.
    #[inline]
    pub fn block(self) -> BlockIndex {
        self.record.block
    }

    #[inline]
    pub fn as_function(self) -> Option<FunctionIndex> {
        (self.record.sort == Sort::Function).then_some(FunctionIndex(self.record.link))
    }

    /// Its place in [`Module::globals`].
    #[inline]
    pub fn global_index(self) -> Option<usize> {
        self.flags().intersects(Flags::GLOBAL).then_some(self.record.link as usize)
    }

    #[inline]
    pub fn is_variable(self) -> bool {
        matches!(self.op(), Op::Variable | Op::UntypedVariableKHR)
    }

    /// The set that an OpExtInstImport names, if the grammar has it.
    #[inline]
    pub fn ext_set(self) -> Option<ExtSet> {
        u16::try_from(self.record.link).ok().filter(|_| self.op() == Op::ExtInstImport).map(ExtSet)
    }

    #[inline]
    pub fn is_non_semantic_import(self) -> bool {
        self.op() == Op::ExtInstImport && self.flags().intersects(Flags::NON_SEMANTIC)
    }

    /// Whether it is a constant instruction, specializable or not.
    #[inline]
    pub fn is_constant(self) -> bool {
        self.flags().intersects(Flags::CONSTANT)
    }

    #[inline]
    pub fn is_spec_constant(self) -> bool {
        self.op().is(OpSet::SPEC_CONSTANTS)
    }

    /// The value of an integer OpConstant or OpConstantNull, zero-extended. Specialization constants are unknown.
    #[inline]
    pub fn integer(self) -> Option<u64> {
        if self.op() == Op::SpecConstant { None } else { self.default_integer() }
    }

    /// The same, or the default value of an integer OpSpecConstant.
    #[inline]
    pub fn default_integer(self) -> Option<u64> {
        let ty = self.ty();
        if ty.is_int() { self.record.bits(self.module.words, ty.width()) } else { None }
    }

    /// [`Self::integer`], sign-extended if its type is signed. An unsigned value beyond `i64` saturates.
    pub fn signed_integer(self) -> Option<i64> {
        let (value, unused) = (self.integer()?, 64 - self.ty().width().clamp(1, 64));
        Some(if self.ty().is_signed() {
            (value << unused) as i64 >> unused
        } else {
            value.try_into().unwrap_or(i64::MAX)
        })
    }
}

impl Definition {
    /// The low `width` bits of a scalar constant.
    #[inline]
    pub fn bits(&self, words: &[u32], width: u32) -> Option<u64> {
        let word = |place| words.get(self.offset.0 as usize + place).map_or(0, |&word| u64::from(word));
        match self.op {
            Op::ConstantNull => Some(0),
            Op::Constant | Op::SpecConstant if width > 32 => Some(word(3) | word(4) << 32),
            Op::Constant | Op::SpecConstant => Some(word(3) & ((1 << width) - 1)),
            _ => None,
        }
    }
}

impl PartialEq for Def<'_> {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        core::ptr::eq(self.record, other.record)
    }
}
