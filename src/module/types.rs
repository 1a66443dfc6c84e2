//! Types.
//!
//! A type's element and members have lower indexes than the type itself; only a pointee may come later. So a walk
//! that stays off pointers ends, and a table over the types can be filled in one pass.

use core::hint::select_unpredictable;

use super::ids::bits;
use super::table::Record;
use super::{Def, Flags, Form, Id, Inst, Module};
use crate::grammar::{Op, Sort, StorageClass};
use crate::rarely;

bits! {
    /// Kinds of scalar.
    Scalars(u8) {
        BOOL = 1,
        UINT = 2,
        SINT = 4,
        /// A floating-point type without an encoding operand.
        IEEE = 8,
        /// A floating-point type with one, such as bfloat16.
        ENCODED = 16,
        INT = 2 | 4,
        FLOAT = 8 | 16,
        NUMBER = 2 | 4 | 8 | 16,
    }
}

bits! {
    /// What a type is or holds at any depth, short of going through a pointer. The top four bits are free for the
    /// screen's marks on values.
    Traits(u32) {
        BOOL = 1,
        INT8 = 1 << 1,
        INT16 = 1 << 2,
        INT64 = 1 << 3,
        /// IEEE only.
        FLOAT16 = 1 << 4,
        FLOAT64 = 1 << 5,
        BFLOAT16 = 1 << 6,
        /// An encoded floating-point type other than bfloat16.
        FLOAT8 = 1 << 7,
        VOID = 1 << 8,
        MATRIX = 1 << 9,
        RUNTIME_ARRAY = 1 << 10,
        /// An array or vector whose length is a specialization constant.
        SPEC_SIZED = 1 << 11,
        /// A pointer into any storage class but PhysicalStorageBuffer.
        POINTER = 1 << 12,
        /// A pointer into PhysicalStorageBuffer.
        DEVICE_POINTER = 1 << 13,
        POINTERS = Self::POINTER.0 | Self::DEVICE_POINTER.0,
        UNTYPED_POINTER = 1 << 14,
        IMAGE = 1 << 15,
        SAMPLER = 1 << 16,
        SAMPLED_IMAGE = 1 << 17,
        /// Any type of the set `opaque_types`.
        OPAQUE = 1 << 18,
        COOPERATIVE_MATRIX = 1 << 19,
        /// OpTypeVectorIdEXT, which is also OpTypeCooperativeVectorNV.
        VECTOR_ID = 1 << 20,
        FUNCTION = 1 << 21,
        /// A type of an extension that has none of the other traits.
        UNCOMMON = 1 << 22,
        /// Sized or not.
        ARRAY = 1 << 23,
    }
}

/// The `count` of a type whose length is not known before specialization or run time.
pub(super) const UNKNOWN_COUNT: u32 = u32::MAX;

/// A type. Two are equal if they are the same declaration. It displays in a short notation, such as `vec4<f32>`.
#[derive(Clone, Copy)]
pub struct Type<'m> {
    pub module: &'m Module<'m>,
    pub(super) record: &'m Record,
}

impl<'m> Module<'m> {
    /// `id` is 0 or a type, since a record holds it.
    #[inline(always)]
    pub(super) fn type_at(&self, id: Id) -> Type<'_> {
        Type { module: self, record: &self.records[id.0 as usize] }
    }

    /// Every type by rising [`Type::index`], the unknown one first.
    pub fn types(&self) -> impl ExactSizeIterator<Item = Type<'_>> + DoubleEndedIterator + Clone {
        self.types.iter().map(|&id| self.type_at(id))
    }

    /// The arrays and structs among them.
    pub fn aggregates(&self) -> impl ExactSizeIterator<Item = Type<'_>> + DoubleEndedIterator + Clone {
        self.aggregates.iter().map(|&id| self.type_at(id))
    }
}

impl<'m> Type<'m> {
    #[inline(always)]
    pub fn id(self) -> Id {
        self.record.id
    }

    /// Its place in [`Module::types`], for side tables.
    #[inline(always)]
    pub fn index(self) -> usize {
        self.record.link as usize
    }

    #[inline(always)]
    pub fn def(self) -> Def<'m> {
        Def { module: self.module, record: self.record }
    }

    #[inline(always)]
    pub fn inst(self) -> Inst<'m> {
        self.def().inst()
    }

    /// OpNop for the unknown type.
    #[inline(always)]
    pub fn op(self) -> Op {
        self.record.op
    }

    #[inline(always)]
    pub fn is_known(self) -> bool {
        self.id() != Id(0)
    }

    /// Whether it is unknown, or it or a part of it has drawn an error.
    pub fn is_suspect(self) -> bool {
        self.def().flags().intersects(Flags::BROKEN | Flags::SUSPECT)
    }

    #[inline(always)]
    pub fn contains(self, traits: Traits) -> bool {
        self.record.traits.intersects(traits)
    }

    /// Whether it is a scalar of one of these kinds.
    #[inline(always)]
    pub fn is(self, kinds: Scalars) -> bool {
        self.is_made_of(kinds) && self.record.part == 0
    }

    /// Whether it is a scalar, vector, matrix or cooperative matrix of one of these kinds.
    #[inline(always)]
    pub fn is_made_of(self, kinds: Scalars) -> bool {
        self.form().is_made_of(kinds)
    }

    #[inline(always)]
    pub fn form(self) -> Form {
        self.record.form
    }

    #[inline(always)]
    pub fn is_bool(self) -> bool {
        self.op() == Op::TypeBool
    }

    #[inline(always)]
    pub fn is_int(self) -> bool {
        self.op() == Op::TypeInt
    }

    #[inline(always)]
    pub fn is_float(self) -> bool {
        self.op() == Op::TypeFloat
    }

    #[inline(always)]
    pub fn is_signed(self) -> bool {
        self.is_made_of(Scalars::SINT)
    }

    #[inline(always)]
    pub fn is_void(self) -> bool {
        self.op() == Op::TypeVoid
    }

    /// OpTypeVector or OpTypeVectorIdEXT.
    #[inline(always)]
    pub fn is_vector(self) -> bool {
        matches!(self.op(), Op::TypeVector | Op::TypeVectorIdEXT)
    }

    /// OpTypeArray or OpTypeRuntimeArray.
    #[inline(always)]
    pub fn is_array(self) -> bool {
        matches!(self.op(), Op::TypeArray | Op::TypeRuntimeArray)
    }

    #[inline(always)]
    pub fn is_aggregate(self) -> bool {
        self.is_array() || self.is_struct()
    }

    #[inline(always)]
    pub fn is_struct(self) -> bool {
        self.op() == Op::TypeStruct
    }

    /// Typed or untyped.
    #[inline(always)]
    pub fn is_pointer(self) -> bool {
        self.op() == Op::TypePointer || rarely(self.op() == Op::TypeUntypedPointerKHR)
    }

    #[inline(always)]
    pub fn is_cooperative_matrix(self) -> bool {
        matches!(self.op(), Op::TypeCooperativeMatrixKHR | Op::TypeCooperativeMatrixNV)
    }

    /// The width in bits of the number that it is or is made of; otherwise 0.
    #[inline(always)]
    pub fn width(self) -> u32 {
        select_unpredictable(self.is_made_of(Scalars::NUMBER), self.record.detail.get(), 0)
    }

    /// How many components, columns, elements, members or parameters it has, if that is known. 1 for other types.
    #[inline(always)]
    pub fn count(self) -> Option<u32> {
        Some(self.record.count).filter(|&count| count != UNKNOWN_COUNT)
    }

    /// Its component, column, element, pointee, sampled type, image or return type.
    #[inline(always)]
    pub fn element(self) -> Self {
        self.module.type_at(Id(self.record.part))
    }

    /// The element of an array of any number of dimensions; otherwise itself.
    #[inline(always)]
    pub fn innermost(self) -> Self {
        if self.is_array() { self.module.type_at(Id(self.record.detail.get())) } else { self }
    }

    /// The component of a vector; otherwise itself.
    #[inline(always)]
    pub fn lane(self) -> Self {
        if self.is_vector() { self.element() } else { self }
    }

    /// The storage class of a pointer.
    #[inline(always)]
    pub fn storage(self) -> Option<StorageClass> {
        self.is_pointer().then_some(StorageClass(self.record.detail.get()))
    }

    /// What a typed pointer points to.
    #[inline(always)]
    pub fn pointee(self) -> Option<Self> {
        (self.op() == Op::TypePointer).then(|| self.element())
    }

    /// The id of [`Self::element`], which takes no look-up.
    #[inline(always)]
    pub fn element_id(self) -> Id {
        Id(self.record.part)
    }

    /// How deep structs nest in it, through arrays too.
    #[inline(always)]
    pub fn struct_depth(self) -> u32 {
        self.record.depth.into()
    }

    /// The member types of a struct, or the parameter types of a function type.
    #[inline(always)]
    pub fn members(self) -> impl ExactSizeIterator<Item = Self> + DoubleEndedIterator + Clone {
        self.member_ids().iter().map(move |&id| self.part(Id(id)))
    }

    #[inline(always)]
    pub fn member(self, index: usize) -> Option<Self> {
        self.member_ids().get(index).map(|&id| self.part(Id(id)))
    }

    #[inline(always)]
    fn member_ids(self) -> &'m [u32] {
        let (detail, count) = (self.record.detail.get(), self.record.count);
        let ids = self.module.words.get(detail as usize..detail as usize + count as usize);
        ids.filter(|_| matches!(self.op(), Op::TypeStruct | Op::TypeFunction)).unwrap_or_default()
    }

    #[inline(always)]
    fn part(self, id: Id) -> Self {
        let record = self.module.def(id).record;
        let is_earlier = record.sort == Sort::Type && record.link < self.record.link;
        Type { module: self.module, record: if is_earlier { record } else { self.module.undefined } }
    }
}

impl PartialEq for Type<'_> {
    #[inline(always)]
    fn eq(&self, other: &Self) -> bool {
        core::ptr::eq(self.record, other.record)
    }
}
