//! Types.
//!
//! A type's element and members have lower indexes than the type itself; only a pointee may come later. So a walk
//! that stays off pointers ends, and a table over the types can be filled in one pass.

use core::ops::Range;

use super::handles::{Def, Inst, Module, Type};
use super::ids::Id;
use super::traits::{Flags, Scalars, Traits};
use crate::grammar::{Op, Sort, StorageClass};

impl<'m> Module<'m> {
    /// `id` is 0 or a type, since a record holds it.
    #[inline]
    pub(super) fn type_at(&self, id: Id) -> Type<'_> {
        Type { module: self, record: self.def(id).record }
    }

    /// Every type by rising [`Type::index`], the unknown one first.
    pub fn types(&self) -> impl ExactSizeIterator<Item = Type<'_>> + DoubleEndedIterator + Clone {
        self.types.iter().map(|&id| self.type_at(id))
    }

    /// Those with these indexes; none if the range is empty or too long.
    pub fn types_at(&self, indexes: Range<usize>) -> impl Iterator<Item = Type<'_>> {
        self.types.get(indexes).unwrap_or_default().iter().map(|&id| self.type_at(id))
    }

    /// The arrays and structs among them.
    pub fn aggregates(&self) -> impl ExactSizeIterator<Item = Type<'_>> + DoubleEndedIterator + Clone {
        self.aggregates.iter().map(|&id| self.type_at(id))
    }
}

impl<'m> Type<'m> {
    #[inline]
    pub fn id(self) -> Id {
        self.record.id
    }

    /// Its place in [`Module::types`], for side tables.
    #[inline]
    pub fn index(self) -> usize {
        self.record.type_index() as usize
    }

    #[inline]
    pub fn def(self) -> Def<'m> {
        Def { module: self.module, record: self.record }
    }

    #[inline]
    pub fn inst(self) -> Inst<'m> {
        self.def().inst()
    }

    /// OpNop for the unknown type.
    #[inline]
    pub fn op(self) -> Op {
        self.record.op
    }

    #[inline]
    pub fn is_known(self) -> bool {
        self.id() != Id(0)
    }

    /// Whether it is unknown, or it or a part of it has drawn an error.
    pub fn is_suspect(self) -> bool {
        self.def().flags().intersects(Flags::BROKEN | Flags::SUSPECT)
    }

    #[inline]
    pub fn contains(self, traits: Traits) -> bool {
        self.record.traits.intersects(traits)
    }

    /// Whether it is a scalar of one of these kinds.
    #[inline]
    pub fn is(self, kinds: Scalars) -> bool {
        self.is_made_of(kinds) && self.element_id() == Id(0)
    }

    /// Whether it is a scalar of one of these kinds, or an OpTypeVector of them.
    #[inline]
    pub fn has_lanes_of(self, kinds: Scalars) -> bool {
        self.is_made_of(kinds) && matches!(self.op(), Op::TypeBool | Op::TypeInt | Op::TypeFloat | Op::TypeVector)
    }

    /// Whether it is a scalar, vector, matrix or cooperative matrix of one of these kinds.
    #[inline]
    pub fn is_made_of(self, kinds: Scalars) -> bool {
        self.record.scalars.intersects(kinds)
    }

    #[inline]
    pub fn is_bool(self) -> bool {
        self.op() == Op::TypeBool
    }

    #[inline]
    pub fn is_int(self) -> bool {
        self.op() == Op::TypeInt
    }

    #[inline]
    pub fn is_float(self) -> bool {
        self.op() == Op::TypeFloat
    }

    #[inline]
    pub fn is_signed(self) -> bool {
        self.is_made_of(Scalars::SINT)
    }

    #[inline]
    pub fn is_void(self) -> bool {
        self.op() == Op::TypeVoid
    }

    /// OpTypeVector or OpTypeVectorIdEXT.
    #[inline]
    pub fn is_vector(self) -> bool {
        matches!(self.op(), Op::TypeVector | Op::TypeVectorIdEXT)
    }

    /// OpTypeArray or OpTypeRuntimeArray.
    #[inline]
    pub fn is_array(self) -> bool {
        matches!(self.op(), Op::TypeArray | Op::TypeRuntimeArray)
    }

    #[inline]
    pub fn is_aggregate(self) -> bool {
        self.is_array() || self.is_struct()
    }

    #[inline]
    pub fn is_struct(self) -> bool {
        self.op() == Op::TypeStruct
    }

    /// Typed or untyped.
    #[inline]
    pub fn is_pointer(self) -> bool {
        self.op() == Op::TypePointer || self.op() == Op::TypeUntypedPointerKHR
    }

    #[inline]
    pub fn is_cooperative_matrix(self) -> bool {
        matches!(self.op(), Op::TypeCooperativeMatrixKHR | Op::TypeCooperativeMatrixNV)
    }

    /// The width in bits of the number that it is or is made of; otherwise 0.
    #[inline]
    pub fn width(self) -> u32 {
        self.record.width()
    }

    /// How many components, columns, elements, members or parameters it has, if that is known. 1 for other types.
    #[inline]
    pub fn count(self) -> Option<u32> {
        self.record.parts()
    }

    /// Its component, column, element, pointee, sampled type, image or return type.
    #[inline]
    pub fn element(self) -> Self {
        self.module.type_at(self.element_id())
    }

    /// The element of an array of any number of dimensions; otherwise itself.
    #[inline]
    pub fn innermost(self) -> Self {
        if self.is_array() { self.module.type_at(self.record.innermost()) } else { self }
    }

    /// The element of an array; otherwise itself.
    #[inline]
    pub fn unarrayed(self) -> Self {
        if self.is_array() { self.element() } else { self }
    }

    /// The component of a vector; otherwise itself.
    #[inline]
    pub fn lane(self) -> Self {
        if self.is_vector() { self.element() } else { self }
    }

    /// The storage class of a pointer.
    #[inline]
    pub fn storage(self) -> Option<StorageClass> {
        self.is_pointer().then_some(self.record.storage())
    }

    /// What a typed pointer points to.
    #[inline]
    pub fn pointee(self) -> Option<Self> {
        (self.op() == Op::TypePointer).then(|| self.element())
    }

    /// The id of [`Self::element`], which takes no look-up.
    #[inline]
    pub fn element_id(self) -> Id {
        self.record.element()
    }

    /// How deep structs nest in it, through arrays too.
    #[inline]
    pub fn struct_depth(self) -> u32 {
        self.record.depth.into()
    }

    /// The member types of a struct, or the parameter types of a function type.
    #[inline]
    pub fn members(self) -> impl ExactSizeIterator<Item = Self> + DoubleEndedIterator + Clone {
        self.member_ids().iter().map(move |&id| self.part(Id(id)))
    }

    #[inline]
    pub fn member(self, index: usize) -> Option<Self> {
        self.member_ids().get(index).map(|&id| self.part(Id(id)))
    }

    #[inline]
    fn member_ids(self) -> &'m [u32] {
        self.module.words.get(self.record.members()).unwrap_or_default()
    }

    #[inline]
    fn part(self, id: Id) -> Self {
        let record = self.module.def(id).record;
        let is_earlier = record.sort == Sort::Type && record.type_index() < self.record.type_index();
        Type { module: self.module, record: if is_earlier { record } else { self.module.undefined } }
    }
}

impl PartialEq for Type<'_> {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        core::ptr::eq(self.record, other.record)
    }
}
