//! Ids and their definitions.

use core::hint::select_unpredictable;

use super::table::Record;
use super::{BlockIndex, Form, FunctionIndex, Inst, Module, Offset, Traits, Type};
use crate::grammar::{ExtSet, Op, OpSet, Sort};
use crate::rarely;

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

/// What an id names. It displays as its name.
#[derive(Clone, Copy)]
pub struct Def<'m> {
    pub module: &'m Module<'m>,
    pub(super) record: &'m Record,
}

impl<'m> Module<'m> {
    #[inline(always)]
    pub fn def(&self, id: Id) -> Def<'_> {
        Def { module: self, record: self.records.get(id.0 as usize).unwrap_or(self.undefined) }
    }

    /// Every definition, in module order.
    pub fn defs(&self) -> impl ExactSizeIterator<Item = Def<'_>> + DoubleEndedIterator + Clone {
        self.ids.defined().iter().map(|&id| self.def(id))
    }
}

impl<'m> Def<'m> {
    /// 0 for an undefined id.
    #[inline(always)]
    pub fn id(self) -> Id {
        self.record.id
    }

    /// Numbers the definitions from 1 in module order, for side tables; 0 for an undefined id.
    #[inline]
    pub fn index(self) -> usize {
        match self.sort() {
            Sort::None => 0,
            Sort::Value => self.record.count as usize,
            _ => self.module.ids.defined().partition_point(|&id| self.module.def(id).offset() <= self.offset()),
        }
    }

    /// The word after the result id of a variable.
    #[inline(always)]
    pub fn first_operand(self) -> u32 {
        self.record.part
    }

    /// A word that the checks keep with a value. It is 0 at first, and for anything but a value.
    #[inline(always)]
    pub fn memo(self) -> u32 {
        if self.sort() == Sort::Value { self.record.detail.get() } else { 0 }
    }

    #[inline(always)]
    pub fn set_memo(self, memo: u32) {
        if self.sort() == Sort::Value {
            self.record.detail.set(memo);
        }
    }

    #[inline(always)]
    pub fn is_defined(self) -> bool {
        self.record.is_defined()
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

    /// The id of that type, which takes no look-up.
    #[inline(always)]
    pub fn type_id(self) -> Id {
        self.record.ty
    }

    /// The type that it is.
    #[inline(always)]
    pub fn as_type(self) -> Type<'m> {
        let record = select_unpredictable(self.sort() == Sort::Type, self.record, self.module.undefined);
        Type { module: self.module, record }
    }

    /// The traits of a value's type, and perhaps marks of the screen.
    #[inline(always)]
    pub fn traits(self) -> Traits {
        select_unpredictable(self.sort() == Sort::Type, Traits(0), self.record.traits)
    }

    /// The form of a value's type.
    #[inline(always)]
    pub fn form(self) -> Form {
        select_unpredictable(self.sort() == Sort::Type, Form(0), self.record.form)
    }

    #[inline(always)]
    pub fn flags(self) -> Flags {
        self.record.flags.get() | if self.is_defined() { Flags(0) } else { Flags::BROKEN }
    }

    #[inline(always)]
    pub fn mark(self, flags: Flags) {
        if self.is_defined() {
            self.record.flags.set(self.flags() | flags);
        }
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

    /// Of a variable: how many global ones come before it, or for a local one how many local ones.
    #[inline(always)]
    pub fn earlier_variables(self) -> u32 {
        self.record.link
    }

    #[inline(always)]
    pub fn is_variable(self) -> bool {
        self.op() == Op::Variable || rarely(self.op() == Op::UntypedVariableKHR)
    }

    /// What a variable holds, or what another pointer is declared to point to. Unknown if it does not say.
    #[inline(always)]
    pub fn data_type(self) -> Type<'m> {
        if rarely(self.op() == Op::UntypedVariableKHR) { self.inst().arg(1).as_type() } else { self.ty().element() }
    }

    /// The set that an OpExtInstImport names, if the grammar has it.
    #[inline(always)]
    pub fn ext_set(self) -> Option<ExtSet> {
        self.record.ext_set()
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

    /// [`Self::integer`], or the default value of an integer OpSpecConstant.
    #[inline]
    pub fn default_integer(self) -> Option<u64> {
        let ty = self.ty();
        if ty.is_int() { self.record.bits(ty.width()) } else { None }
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

impl PartialEq for Def<'_> {
    #[inline(always)]
    fn eq(&self, other: &Self) -> bool {
        self.id() == other.id()
    }
}
