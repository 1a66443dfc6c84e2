//! One fixed record for each type.
//!
//! A type's element and members have lower indexes than the type itself; only a pointee may come later. So a walk
//! that stays off pointers ends, and a table over the types can be filled in one pass.

use super::ids::bits;
use super::{Def, Flags, Id, Inst, Module, Tables};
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
    }
}

/// The `count` of a type whose length is not known before specialization or run time.
const UNKNOWN_COUNT: u32 = u32::MAX;

#[derive(Clone, Copy, Default)]
pub(super) struct TypeRecord {
    id: Id,
    index: TypeIndex,
    element: TypeIndex,
    /// The width of the scalar, or a pointer's storage class.
    width: u32,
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
            width: storage.0,
            traits,
            ..TypeRecord::default()
        });
        index
    }

    /// Fills the record of the type that `inst` declares. `known` resolves the ids that it names.
    pub(super) fn type_record(
        &self,
        inst: &[u32],
        index: TypeIndex,
        words: &[u32],
        known: impl Fn(Id) -> TypeIndex,
    ) -> TypeRecord {
        let word = |place: usize| inst.get(place).copied().unwrap_or(0);
        let part = |id: u32| self.types.get(known(Id(id)).0 as usize).copied().unwrap_or_default();
        let op = Op(word(0) as u16);
        let plain = TypeRecord { id: Id(word(1)), index, op, count: 1, ..TypeRecord::default() };
        let scalar = |scalar, traits| TypeRecord { scalar, traits, width: word(2), ..plain };
        let holding = |count, traits| {
            let element = part(word(2));
            TypeRecord { element: element.index, depth: element.depth, traits: element.traits | traits, count, ..plain }
        };
        let of_scalars = |count, traits| TypeRecord {
            scalar: part(word(2)).scalar,
            width: part(word(2)).width,
            ..holding(count, traits)
        };
        let length = || {
            let constant = self.ids.get(Id(word(3)));
            let width = self.types.get(constant.ty.0 as usize).map_or(0, |ty| ty.width);
            let value = constant.bits(words, width).filter(|_| constant.op != Op::SpecConstant);
            value.map_or((UNKNOWN_COUNT, Traits::SPEC_SIZED), |value| {
                (value.min(u64::from(UNKNOWN_COUNT - 1)) as u32, Traits(0))
            })
        };
        let opaque = if op.is(OpSet::OPAQUE_TYPES) { Traits::OPAQUE } else { Traits(0) };
        let with_element = |traits| TypeRecord { element: part(word(2)).index, traits: traits | opaque, ..plain };
        match op {
            Op::TypeVoid => TypeRecord { traits: Traits::VOID, ..plain },
            Op::TypeBool => scalar(Scalars::BOOL, Traits::BOOL),
            Op::TypeInt => {
                let traits = [(8, Traits::INT8), (16, Traits::INT16), (64, Traits::INT64)];
                scalar(if word(3) == 0 { Scalars::UINT } else { Scalars::SINT }, by_width(word(2), &traits))
            }
            Op::TypeFloat => match inst.get(3).copied().map(FPEncoding) {
                None => scalar(Scalars::IEEE, by_width(word(2), &[(16, Traits::FLOAT16), (64, Traits::FLOAT64)])),
                Some(FPEncoding::BFloat16KHR) => scalar(Scalars::ENCODED, Traits::BFLOAT16),
                Some(_) => scalar(Scalars::ENCODED, Traits::FLOAT8),
            },
            Op::TypeVector => of_scalars(word(3), Traits(0)),
            Op::TypeVectorIdEXT => of_scalars(length().0, length().1 | Traits::VECTOR_ID),
            Op::TypeMatrix => of_scalars(word(3), Traits::MATRIX),
            Op::TypeCooperativeMatrixKHR | Op::TypeCooperativeMatrixNV => {
                of_scalars(UNKNOWN_COUNT, Traits::COOPERATIVE_MATRIX)
            }
            Op::TypeArray => holding(length().0, length().1),
            Op::TypeRuntimeArray => holding(UNKNOWN_COUNT, Traits::RUNTIME_ARRAY),
            Op::TypeNodePayloadArrayAMDX | Op::TypeTensorARM => holding(UNKNOWN_COUNT, opaque),
            Op::TypeStruct => {
                let members = inst.iter().skip(2).map(|&id| part(id));
                let (traits, depth) = members
                    .fold((Traits(0), 0), |(all, deepest), member| (all | member.traits, member.depth.max(deepest)));
                TypeRecord { traits, depth: depth + 1, count: inst.len().saturating_sub(2) as u32, ..plain }
            }
            Op::TypePointer => TypeRecord {
                element: part(word(3)).index,
                width: word(2),
                traits: pointer_traits(StorageClass(word(2))),
                ..plain
            },
            Op::TypeUntypedPointerKHR => TypeRecord {
                width: word(2),
                traits: pointer_traits(StorageClass(word(2))) | Traits::UNTYPED_POINTER,
                ..plain
            },
            Op::TypeFunction => {
                TypeRecord { count: inst.len().saturating_sub(3) as u32, ..with_element(Traits::FUNCTION) }
            }
            Op::TypeImage => with_element(Traits::IMAGE),
            Op::TypeSampledImage => with_element(Traits::SAMPLED_IMAGE),
            Op::TypeSampler => TypeRecord { traits: Traits::SAMPLER | opaque, ..plain },
            _ => TypeRecord { traits: opaque, ..plain },
        }
    }
}

fn by_width(width: u32, table: &[(u32, Traits)]) -> Traits {
    table.iter().find(|(known, _)| *known == width).map_or(Traits(0), |&(_, traits)| traits)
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
    #[inline]
    pub(super) fn type_at(&self, index: TypeIndex) -> Type<'_> {
        Type { module: self, record: &self.type_records[index.0 as usize] }
    }

    /// Every type by rising [`Type::index`], the unknown one first.
    pub fn types(&self) -> impl ExactSizeIterator<Item = Type<'_>> + DoubleEndedIterator + Clone {
        self.types.iter().map(|record| Type { module: self, record })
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
        self.record.index.0 as usize
    }

    #[inline]
    pub fn def(self) -> Def<'m> {
        self.module.def(self.id())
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
        self.index() != 0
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
        self.is_made_of(kinds) && self.record.element == TypeIndex(0)
    }

    /// Whether it is a scalar, vector, matrix or cooperative matrix of one of these kinds.
    #[inline]
    pub fn is_made_of(self, kinds: Scalars) -> bool {
        self.record.scalar.intersects(kinds)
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
    pub fn is_struct(self) -> bool {
        self.op() == Op::TypeStruct
    }

    /// Typed or untyped.
    #[inline]
    pub fn is_pointer(self) -> bool {
        matches!(self.op(), Op::TypePointer | Op::TypeUntypedPointerKHR)
    }

    #[inline]
    pub fn is_cooperative_matrix(self) -> bool {
        matches!(self.op(), Op::TypeCooperativeMatrixKHR | Op::TypeCooperativeMatrixNV)
    }

    /// The width in bits of the number that it is or is made of; otherwise 0.
    #[inline]
    pub fn width(self) -> u32 {
        if self.is_made_of(Scalars::NUMBER) { self.record.width } else { 0 }
    }

    /// How many components, columns, elements, members or parameters it has, if that is known. 1 for other types.
    #[inline]
    pub fn count(self) -> Option<u32> {
        Some(self.record.count).filter(|&count| count != UNKNOWN_COUNT)
    }

    /// Its component, column, element, pointee, sampled type, image or return type.
    #[inline]
    pub fn element(self) -> Self {
        self.module.type_at(self.record.element)
    }

    /// The component of a vector; otherwise itself.
    #[inline]
    pub fn lane(self) -> Self {
        if self.is_vector() { self.element() } else { self }
    }

    /// The storage class of a pointer.
    #[inline]
    pub fn storage(self) -> Option<StorageClass> {
        self.is_pointer().then_some(StorageClass(self.record.width))
    }

    /// What a typed pointer points to.
    #[inline]
    pub fn pointee(self) -> Option<Self> {
        (self.op() == Op::TypePointer).then(|| self.element())
    }

    /// How deep structs nest in it, through arrays too.
    #[inline]
    pub fn struct_depth(self) -> u32 {
        self.record.depth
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
        let skipped = match self.op() {
            Op::TypeStruct => 2,
            Op::TypeFunction => 3,
            _ => return &[],
        };
        let start = self.def().offset().0 as usize + skipped;
        self.module.words.get(start..start + self.record.count as usize).unwrap_or_default()
    }

    #[inline]
    fn part(self, id: Id) -> Self {
        let record = self.module.def(id).record;
        let earlier = record.sort == Sort::Type && record.link < self.record.index.0;
        self.module.type_at(TypeIndex(if earlier { record.link } else { 0 }))
    }
}

impl PartialEq for Type<'_> {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        core::ptr::eq(self.record, other.record)
    }
}
