//! Ids and their definitions.

use alloc::vec::Vec;
use core::cell::Cell;
use core::hint::select_unpredictable;

use super::types::TypeIndex;
use super::{BlockIndex, FunctionIndex, Inst, Module, Offset, Traits, Type};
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

            #[inline(always)]
            pub const fn intersects(self, other: Self) -> bool {
                self.0 & other.0 != 0
            }
        }

        impl core::ops::BitOr for $name {
            type Output = Self;

            #[inline(always)]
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
    /// By id: the place of its definition. It stays as long as any module has needed it.
    slots: Vec<u32>,
    /// How many of the slots this module may use.
    bound: usize,
    /// Whether a result id was 0, or was defined before.
    pub has_refused: bool,
    /// Whether a result id was too large to have a slot.
    pub has_overflowed: bool,
    has_announced: bool,
}

/// Until [`IdTable::finish`], a slot from here on holds the type reserved for an id, in place of a definition.
const ANNOUNCED: u32 = 1 << 31;

impl IdTable {
    pub fn reset(&mut self, bound: usize) {
        if self.bound > 16 * self.definitions.len() {
            self.definitions.iter().for_each(|definition| self.slots[definition.id.0 as usize] = 0);
        } else {
            self.slots[..self.bound].fill(0);
        }
        if bound > self.slots.len() {
            self.slots.resize(bound, 0);
        }
        self.bound = bound;
        self.definitions.clear();
        self.definitions.push(Definition { flags: Cell::new(Flags::BROKEN), ..Definition::default() });
        (self.has_refused, self.has_overflowed, self.has_announced) = (false, false, false);
    }

    /// Returns whether the definition is the first of its id; only that one is kept.
    #[inline(always)]
    pub fn define(&mut self, definition: Definition) -> bool {
        let (id, next) = (definition.id, self.definitions.len() as u32);
        let Some(slot @ (0 | ANNOUNCED..)) = self.slot_mut(id) else {
            self.refuse(id);
            return false;
        };
        *slot = next;
        self.definitions.push(definition);
        true
    }

    #[cold]
    fn refuse(&mut self, id: Id) {
        self.has_refused = true;
        self.has_overflowed |= id.0 as usize >= self.bound;
    }

    /// Notes the type that an OpTypeForwardPointer has reserved for an id that is not yet defined.
    pub fn announce(&mut self, id: Id, ty: TypeIndex) {
        if let Some(slot @ 0) = self.slot_mut(id) {
            (*slot, self.has_announced) = (ANNOUNCED + ty.0, true);
        }
    }

    /// Leaves every slot with the place of a definition.
    pub fn finish(&mut self) {
        if self.has_announced {
            self.slots[..self.bound].iter_mut().for_each(|slot| *slot = if *slot < ANNOUNCED { *slot } else { 0 });
        }
    }

    pub fn slots(&self) -> &[u32] {
        &self.slots[..self.bound]
    }

    #[inline(always)]
    fn slot_mut(&mut self, id: Id) -> Option<&mut u32> {
        self.slots.get_mut(id.0 as usize).filter(|_| (1..self.bound).contains(&(id.0 as usize)))
    }

    #[inline(always)]
    fn slot(&self, id: Id) -> u32 {
        *self.slots.get(id.0 as usize).unwrap_or(&0)
    }

    #[inline(always)]
    pub fn announced(&self, id: Id) -> Option<TypeIndex> {
        self.slot(id).checked_sub(ANNOUNCED).map(TypeIndex)
    }

    #[inline(always)]
    pub fn index(&self, id: Id) -> usize {
        Some(self.slot(id) as usize).filter(|&index| index < self.definitions.len()).unwrap_or(0)
    }

    /// Nothing for an id that is only announced.
    #[inline(always)]
    pub fn find(&self, id: Id) -> Option<&Definition> {
        self.definitions.get(self.slot(id) as usize)
    }

    #[inline]
    pub fn get(&self, id: Id) -> &Definition {
        &self.definitions[self.index(id)]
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
        let slot = *self.slots.get(id.0 as usize).unwrap_or(&0);
        Def { module: self, record: &self.definitions[slot as usize] }
    }

    /// The same, but nothing for an id beyond all that are defined. The compiler can merge later look-ups with this.
    #[inline(always)]
    pub fn find_def(&self, id: Id) -> Option<Def<'_>> {
        Some(Def { module: self, record: self.definitions.get(*self.slots.get(id.0 as usize)? as usize)? })
    }

    /// Every definition, in module order.
    pub fn defs(&self) -> impl ExactSizeIterator<Item = Def<'_>> + DoubleEndedIterator + Clone {
        self.ids.definitions.iter().skip(1).map(|record| Def { module: self, record })
    }
}

impl<'m> Def<'m> {
    /// 0 for an undefined id.
    #[inline(always)]
    pub fn id(self) -> Id {
        self.record.id
    }

    /// Numbers the definitions from 1 in module order, for side tables; 0 for an undefined id.
    #[inline(always)]
    pub fn index(self) -> usize {
        self.module.slots.get(self.id().0 as usize).map_or(0, |&slot| slot as usize)
    }

    #[inline(always)]
    pub fn is_defined(self) -> bool {
        self.record.offset != Offset::NONE
    }

    /// OpNop for an undefined id.
    #[inline(always)]
    pub fn op(self) -> Op {
        self.record.op
    }

    #[inline(always)]
    pub fn sort(self) -> Sort {
        self.record.sort
    }

    #[inline(always)]
    pub fn offset(self) -> Offset {
        self.record.offset
    }

    #[inline(always)]
    pub fn inst(self) -> Inst<'m> {
        self.module.inst(self.record.offset)
    }

    /// The type of a value, or the return type of a function.
    #[inline(always)]
    pub fn ty(self) -> Type<'m> {
        self.module.type_at(self.record.ty)
    }

    /// The type that it is.
    #[inline(always)]
    pub fn as_type(self) -> Type<'m> {
        self.module.type_at(TypeIndex(select_unpredictable(self.record.sort == Sort::Type, self.record.link, 0)))
    }

    /// The traits of a value's type.
    #[inline(always)]
    pub fn traits(self) -> Traits {
        self.record.traits
    }

    #[inline(always)]
    pub fn flags(self) -> Flags {
        self.record.flags.get()
    }

    #[inline(always)]
    pub fn mark(self, flags: Flags) {
        self.record.flags.set(self.flags() | flags);
    }

    /// The block that holds it, or that it labels. Parameters belong to the entry block.
    #[inline(always)]
    pub fn block(self) -> BlockIndex {
        self.record.block
    }

    #[inline(always)]
    pub fn as_function(self) -> Option<FunctionIndex> {
        (self.record.sort == Sort::Function).then_some(FunctionIndex(self.record.link))
    }

    /// Its place in [`Module::globals`].
    #[inline(always)]
    pub fn global_index(self) -> Option<usize> {
        self.flags().intersects(Flags::GLOBAL).then_some(self.record.link as usize)
    }

    #[inline(always)]
    pub fn is_variable(self) -> bool {
        matches!(self.op(), Op::Variable | Op::UntypedVariableKHR)
    }

    /// What a variable holds, or what another pointer is declared to point to. Unknown if it does not say.
    #[inline]
    pub fn data_type(self) -> Type<'m> {
        if self.op() == Op::UntypedVariableKHR { self.inst().arg(1).as_type() } else { self.ty().element() }
    }

    /// The set that an OpExtInstImport names, if the grammar has it.
    #[inline(always)]
    pub fn ext_set(self) -> Option<ExtSet> {
        u16::try_from(self.record.link).ok().filter(|_| self.op() == Op::ExtInstImport).map(ExtSet)
    }

    #[inline(always)]
    pub fn is_non_semantic_import(self) -> bool {
        self.op() == Op::ExtInstImport && self.flags().intersects(Flags::NON_SEMANTIC)
    }

    /// Whether it is a constant instruction, specializable or not.
    #[inline(always)]
    pub fn is_constant(self) -> bool {
        self.flags().intersects(Flags::CONSTANT)
    }

    #[inline(always)]
    pub fn is_spec_constant(self) -> bool {
        self.op().is(OpSet::SPEC_CONSTANTS)
    }

    /// The value of an integer OpConstant or OpConstantNull, zero-extended. Specialization constants are unknown.
    #[inline(always)]
    pub fn integer(self) -> Option<u64> {
        if self.op() == Op::SpecConstant { None } else { self.default_integer() }
    }

    /// The same for an integer OpConstant from 0 to `i32::MAX`; otherwise nothing.
    #[inline(always)]
    pub fn small_integer(self) -> Option<u32> {
        let literal = (self.op() == Op::Constant).then(|| self.module.words.get(self.offset().0 as usize + 3..))??;
        match (self.ty().width(), literal) {
            (32, &[value, ..]) | (64, &[value, 0, ..]) => Some(value).filter(|&value| value <= i32::MAX as u32),
            _ => None,
        }
    }

    /// [`Self::integer`], or the default value of an integer OpSpecConstant.
    #[inline]
    pub fn default_integer(self) -> Option<u64> {
        let ty = self.ty();
        if ty.is_int() { self.record.bits(self.module.words, ty.width()) } else { None }
    }

    /// [`Self::integer`], sign-extended if its type is signed. An unsigned value beyond `i64` saturates.
    #[inline]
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
    #[inline(always)]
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
    #[inline(always)]
    fn eq(&self, other: &Self) -> bool {
        core::ptr::eq(self.record, other.record)
    }
}
