//! What each id names.

use core::hint::select_unpredictable;

use super::handles::{Def, Inst, Module, Type};
use super::ids::{BlockIndex, FunctionIndex, Id, Offset};
use super::traits::{Flags, Traits};
use crate::grammar::{ExtSet, Op, OpSet, Sort};

impl<'m> Module<'m> {
    #[inline]
    pub fn def(&self, id: Id) -> Def<'_> {
        let place = id.0 as usize;
        Def { module: self, record: if place < self.records.len() { &self.records[place] } else { self.undefined } }
    }

    /// For a caller that gives up on an id beyond the table, and so needs no stand-in.
    #[inline]
    pub fn def_in_bounds(&self, id: Id) -> Option<Def<'_>> {
        let place = id.0 as usize;
        if place < self.records.len() { Some(Def { module: self, record: &self.records[place] }) } else { None }
    }

    /// Every definition, in module order.
    pub fn defs(&self) -> impl ExactSizeIterator<Item = Def<'_>> + DoubleEndedIterator + Clone {
        self.ids.defined().iter().map(|&id| self.def(id))
    }

    /// Those after `def`.
    pub fn defs_after(&self, def: Def) -> impl Iterator<Item = Def<'_>> {
        self.ids.defined().iter().skip(def.index()).map(|&id| self.def(id))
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
        match self.sort() {
            Sort::None => 0,
            Sort::Value => self.record.ordinal() as usize,
            _ => self.module.ids.defined().partition_point(|&id| self.module.def(id).offset() <= self.offset()),
        }
    }

    #[inline]
    pub fn is_defined(self) -> bool {
        self.record.is_defined()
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

    /// The id of that type, which takes no look-up.
    #[inline]
    pub fn type_id(self) -> Id {
        self.record.ty
    }

    /// The type that it is.
    #[inline]
    pub fn as_type(self) -> Type<'m> {
        let record = select_unpredictable(self.sort() == Sort::Type, self.record, self.module.undefined);
        Type { module: self.module, record }
    }

    /// The traits of a value's type.
    #[inline]
    pub fn traits(self) -> Traits {
        select_unpredictable(self.sort() == Sort::Type, Traits::empty(), self.record.traits)
    }

    #[inline]
    pub fn flags(self) -> Flags {
        self.record.flags.get() | if self.is_defined() { Flags::empty() } else { Flags::BROKEN }
    }

    #[inline]
    pub fn mark(self, flags: Flags) {
        if self.is_defined() {
            self.record.flags.set(self.flags() | flags);
        }
    }

    /// Those that the index and the checks have given it, without the poison of being undefined.
    #[inline]
    pub fn marks(self) -> Flags {
        self.record.flags.get()
    }

    /// The block that holds it, or that it labels. Parameters belong to the entry block.
    #[inline]
    pub fn block(self) -> BlockIndex {
        self.record.block
    }

    #[inline]
    pub fn as_function(self) -> Option<FunctionIndex> {
        (self.record.sort == Sort::Function).then_some(self.record.function_index())
    }

    /// Its place in [`Module::globals`].
    #[inline]
    pub fn global_index(self) -> Option<usize> {
        self.record.flags.get().intersects(Flags::GLOBAL).then_some(self.record.variable_index() as usize)
    }

    #[inline]
    pub fn is_variable(self) -> bool {
        self.op() == Op::Variable || self.op() == Op::UntypedVariableKHR
    }

    /// Of a variable: how many global ones come before it, or for a local one how many local ones.
    pub fn earlier_variables(self) -> u32 {
        self.record.variable_index()
    }

    /// The variable, parameter or other pointer that this one is derived from by access chains and copies; or itself.
    #[inline]
    pub fn root(self) -> Self {
        self.module.def(self.record.root())
    }

    /// The serial number of its instruction's entry, or else all ones.
    #[inline]
    pub fn serial(self) -> u16 {
        if self.op().is_extended() { self.extended_serial() } else { self.op().serial() }
    }

    #[inline(never)]
    fn extended_serial(self) -> u16 {
        self.inst().entry().map_or(u16::MAX, |entry| entry.serial())
    }

    /// What a variable holds, or what another pointer is declared to point to. Unknown if it does not say.
    #[inline]
    pub fn data_type(self) -> Type<'m> {
        if self.op() == Op::UntypedVariableKHR { self.inst().arg(1).as_type() } else { self.ty().element() }
    }

    /// The set that an OpExtInstImport names, if the grammar has it.
    #[inline]
    pub fn ext_set(self) -> Option<ExtSet> {
        self.record.ext_set()
    }

    #[inline]
    pub fn is_non_semantic_import(self) -> bool {
        self.flags().intersects(Flags::NON_SEMANTIC)
    }

    /// Whether it is a constant instruction, specializable or not.
    #[inline]
    pub fn is_constant(self) -> bool {
        self.record.flags.get().intersects(Flags::CONSTANT)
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
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        self.id() == other.id()
    }
}
