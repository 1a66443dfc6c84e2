//! One fixed record for each type.
//!
//! A type's element and members have lower indexes than the type itself; only a pointee may come later. So a walk
//! that stays off pointers ends, and a table over the types can be filled in one pass.

use super::ids::bits;
use super::{Def, Flags, Id, Inst, Module, Offset, Tables};
use crate::grammar::{FPEncoding, Op, OpSet, Sort, StorageClass};

/// Index 0 is the unknown type.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct TypeIndex(pub u32);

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
    /// What a type is or holds at any depth, short of going through a pointer.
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
    }
}

/// The `count` of a type whose length is not known before specialization or run time.
const UNKNOWN_COUNT: u32 = u32::MAX;

#[derive(Clone, Copy, Default)]
pub(super) struct TypeRecord {
    id: Id,
    index: TypeIndex,
    element: TypeIndex,
    /// The width of its scalar, a pointer's storage class, the index of an array's innermost element, or the place in
    /// the module of the first member or parameter.
    detail: u32,
    count: u32,
    /// How deep structs nest in it.
    depth: u32,
    pub traits: Traits,
    op: Op,
    /// The kind of the scalar that it is or is made of.
    scalar: Scalars,
}

impl Tables {
    /// Holds an index for a pointer that is declared later, so that the types in between can use it.
    pub(super) fn reserve_pointer(&mut self, id: Id, storage: StorageClass) -> TypeIndex {
        let index = TypeIndex(self.types.len() as u32);
        let traits = pointer_traits(storage);
        self.types.push(TypeRecord {
            id,
            index,
            op: Op::TypePointer,
            detail: storage.0,
            traits,
            ..TypeRecord::default()
        });
        index
    }

    /// The record of a type, or of an announced pointer, that is part of the type being declared.
    #[inline(always)]
    fn part(&self, id: u32) -> &TypeRecord {
        let index = match self.ids.find(Id(id)) {
            Some(definition) if definition.sort == Sort::Type => definition.link,
            Some(_) => 0,
            None => self.ids.announced(Id(id)).unwrap_or_default().0,
        };
        &self.types[index as usize]
    }

    /// Whether a pointer type points to an array or a struct in Function storage.
    #[inline(always)]
    pub(super) fn is_local_aggregate(&self, pointer: &TypeRecord) -> bool {
        let pointee = self.types.get(pointer.element.0 as usize).map_or(Op::Nop, |pointee| pointee.op);
        (StorageClass(pointer.detail) == StorageClass::Function)
            & matches!(pointee, Op::TypeArray | Op::TypeRuntimeArray | Op::TypeStruct)
    }

    /// The count that a length operand gives, and the trait of a length that is not known.
    fn length(&self, id: u32, words: &[u32]) -> (u32, Traits) {
        let constant = self.ids.get(Id(id));
        let ty = self.types.get(constant.ty.0 as usize).filter(|ty| ty.scalar.intersects(Scalars::NUMBER));
        match ty.and_then(|ty| constant.bits(words, ty.detail)).filter(|_| constant.op != Op::SpecConstant) {
            Some(value) => (value.min(u64::from(UNKNOWN_COUNT - 1)) as u32, Traits(0)),
            None => (UNKNOWN_COUNT, Traits::SPEC_SIZED),
        }
    }

    /// The record of the type that `inst` declares.
    #[inline(always)]
    pub(super) fn type_record(&self, op: Op, inst: &[u32], at: Offset, index: TypeIndex, words: &[u32]) -> TypeRecord {
        let word = |place: usize| inst.get(place).copied().unwrap_or(0);
        let plain = TypeRecord { id: Id(word(1)), index, op, count: 1, ..TypeRecord::default() };
        let scalar = |scalar, traits| TypeRecord { scalar, traits, detail: word(2), ..plain };
        let by_width = |width, traits| if word(2) == width { traits } else { Traits(0) };
        let opaque = || if op.is(OpSet::OPAQUE_TYPES) { Traits::OPAQUE } else { Traits::UNCOMMON };
        let with_element = |traits| TypeRecord { element: self.part(word(2)).index, traits, ..plain };
        let (count, traits) = match op {
            Op::TypeVoid => return TypeRecord { traits: Traits::VOID, ..plain },
            Op::TypeBool => return scalar(Scalars::BOOL, Traits::BOOL),
            Op::TypeInt => {
                let traits = by_width(8, Traits::INT8) | by_width(16, Traits::INT16) | by_width(64, Traits::INT64);
                return scalar(if word(3) == 0 { Scalars::UINT } else { Scalars::SINT }, traits);
            }
            Op::TypeFloat => {
                return match inst.get(3).copied().map(FPEncoding) {
                    None => scalar(Scalars::IEEE, by_width(16, Traits::FLOAT16) | by_width(64, Traits::FLOAT64)),
                    Some(FPEncoding::BFloat16KHR) => scalar(Scalars::ENCODED, Traits::BFLOAT16),
                    Some(_) => scalar(Scalars::ENCODED, Traits::FLOAT8),
                };
            }
            Op::TypeStruct => {
                let (mut traits, mut depth) = (Traits(0), 0);
                for member in inst.iter().skip(2).map(|&id| self.part(id)) {
                    (traits, depth) = (traits | member.traits, member.depth.max(depth));
                }
                let count = inst.len().saturating_sub(2) as u32;
                return TypeRecord { traits, depth: depth + 1, count, detail: at.0 + 2, ..plain };
            }
            Op::TypePointer => {
                let (element, traits) = (self.part(word(3)).index, pointer_traits(StorageClass(word(2))));
                return TypeRecord { element, detail: word(2), traits, ..plain };
            }
            Op::TypeUntypedPointerKHR => {
                let traits = pointer_traits(StorageClass(word(2))) | Traits::UNTYPED_POINTER;
                return TypeRecord { detail: word(2), traits, ..plain };
            }
            Op::TypeFunction => {
                let count = inst.len().saturating_sub(3) as u32;
                return TypeRecord { count, detail: at.0 + 3, ..with_element(Traits::FUNCTION) };
            }
            Op::TypeImage => return with_element(Traits::IMAGE | opaque()),
            Op::TypeSampledImage => return with_element(Traits::SAMPLED_IMAGE | opaque()),
            Op::TypeSampler => return TypeRecord { traits: Traits::SAMPLER | opaque(), ..plain },
            Op::TypeVector => (word(3), Traits(0)),
            Op::TypeMatrix => (word(3), Traits::MATRIX),
            Op::TypeArray => self.length(word(3), words),
            Op::TypeRuntimeArray => (UNKNOWN_COUNT, Traits::RUNTIME_ARRAY),
            Op::TypeVectorIdEXT => {
                let (count, traits) = self.length(word(3), words);
                (count, traits | Traits::VECTOR_ID)
            }
            Op::TypeCooperativeMatrixKHR | Op::TypeCooperativeMatrixNV => (UNKNOWN_COUNT, Traits::COOPERATIVE_MATRIX),
            Op::TypeNodePayloadArrayAMDX | Op::TypeTensorARM => (UNKNOWN_COUNT, opaque()),
            _ => return TypeRecord { traits: opaque(), ..plain },
        };
        let part = self.part(word(2));
        let (scalar, detail) = match (op, part.op) {
            (Op::TypeArray | Op::TypeRuntimeArray, Op::TypeArray | Op::TypeRuntimeArray) => (Scalars(0), part.detail),
            (Op::TypeArray | Op::TypeRuntimeArray, _) => (Scalars(0), part.index.0),
            (Op::TypeNodePayloadArrayAMDX | Op::TypeTensorARM, _) => (Scalars(0), 0),
            (Op::TypeVector, _) if part.element != TypeIndex(0) => (Scalars(0), 0),
            _ => (part.scalar, part.detail),
        };
        let (element, depth, traits) = (part.index, part.depth, part.traits | traits);
        TypeRecord { element, depth, traits, count, scalar, detail, ..plain }
    }
}

fn pointer_traits(storage: StorageClass) -> Traits {
    if storage == StorageClass::PhysicalStorageBuffer { Traits::DEVICE_POINTER } else { Traits::POINTER }
}

/// A type. Two are equal if they are the same declaration. It displays in a short notation, such as `vec4<f32>`.
#[derive(Clone, Copy)]
pub struct Type<'m> {
    pub module: &'m Module<'m>,
    record: &'m TypeRecord,
}

impl<'m> Module<'m> {
    #[inline(always)]
    pub(super) fn type_at(&self, index: TypeIndex) -> Type<'_> {
        Type { module: self, record: &self.type_records[index.0 as usize] }
    }

    /// Every type by rising [`Type::index`], the unknown one first.
    pub fn types(&self) -> impl ExactSizeIterator<Item = Type<'_>> + DoubleEndedIterator + Clone {
        self.types.iter().map(|record| Type { module: self, record })
    }

    /// The arrays and structs among them.
    pub fn aggregates(&self) -> impl ExactSizeIterator<Item = Type<'_>> + DoubleEndedIterator + Clone {
        self.aggregates.iter().map(|&index| self.type_at(index))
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
        self.record.index.0 as usize
    }

    #[inline(always)]
    pub fn def(self) -> Def<'m> {
        self.module.def(self.id())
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
        self.index() != 0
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
        self.is_made_of(kinds) && self.record.element == TypeIndex(0)
    }

    /// Whether it is a scalar, vector, matrix or cooperative matrix of one of these kinds.
    #[inline(always)]
    pub fn is_made_of(self, kinds: Scalars) -> bool {
        self.record.scalar.intersects(kinds)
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
        matches!(self.op(), Op::TypePointer | Op::TypeUntypedPointerKHR)
    }

    #[inline(always)]
    pub fn is_cooperative_matrix(self) -> bool {
        matches!(self.op(), Op::TypeCooperativeMatrixKHR | Op::TypeCooperativeMatrixNV)
    }

    /// The width in bits of the number that it is or is made of; otherwise 0.
    #[inline(always)]
    pub fn width(self) -> u32 {
        if self.is_made_of(Scalars::NUMBER) { self.record.detail } else { 0 }
    }

    /// How many components, columns, elements, members or parameters it has, if that is known. 1 for other types.
    #[inline(always)]
    pub fn count(self) -> Option<u32> {
        Some(self.record.count).filter(|&count| count != UNKNOWN_COUNT)
    }

    /// Its component, column, element, pointee, sampled type, image or return type.
    #[inline(always)]
    pub fn element(self) -> Self {
        self.module.type_at(self.record.element)
    }

    /// The element of an array of any number of dimensions; otherwise itself.
    #[inline(always)]
    pub fn innermost(self) -> Self {
        if self.is_array() { self.module.type_at(TypeIndex(self.record.detail)) } else { self }
    }

    /// The component of a vector; otherwise itself.
    #[inline(always)]
    pub fn lane(self) -> Self {
        if self.is_vector() { self.element() } else { self }
    }

    /// The storage class of a pointer.
    #[inline(always)]
    pub fn storage(self) -> Option<StorageClass> {
        self.is_pointer().then_some(StorageClass(self.record.detail))
    }

    /// What a typed pointer points to.
    #[inline(always)]
    pub fn pointee(self) -> Option<Self> {
        (self.op() == Op::TypePointer).then(|| self.element())
    }

    /// How deep structs nest in it, through arrays too.
    #[inline(always)]
    pub fn struct_depth(self) -> u32 {
        self.record.depth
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
        let TypeRecord { detail, count, .. } = *self.record;
        let ids = self.module.words.get(detail as usize..detail as usize + count as usize);
        ids.filter(|_| matches!(self.op(), Op::TypeStruct | Op::TypeFunction)).unwrap_or_default()
    }

    #[inline(always)]
    fn part(self, id: Id) -> Self {
        let record = self.module.def(id).record;
        let earlier = record.sort == Sort::Type && record.link < self.record.index.0;
        self.module.type_at(TypeIndex(if earlier { record.link } else { 0 }))
    }
}

impl PartialEq for Type<'_> {
    #[inline(always)]
    fn eq(&self, other: &Self) -> bool {
        core::ptr::eq(self.record, other.record)
    }
}
