//! What each type is or holds, beyond its [`Traits`].

use alloc::vec::Vec;
use core::cell::RefCell;

use bitflags::bitflags;

use super::pointers::{logical_class, variable_pointers_for};
use crate::grammar::{AddressingModel, Capability, Decoration, Op, OpSet, StorageClass};
use crate::module::{Decorated, Id, Module, Scalars, Traits, Type};

bitflags! {
    /// What a type is or holds at any depth, short of going through a pointer.
    #[derive(Clone, Copy, Default)]
    pub struct Holds: u32 {
        /// A Boolean outside a struct of built-ins.
        const PLAIN_BOOL = 1;
        /// One of the `descriptor_types`.
        const DESCRIPTOR = 1 << 1;
        /// One of the `heap_descriptor_types`.
        const HEAP_DESCRIPTOR = 1 << 2;
        /// An opaque type that no heap can hold.
        const HANDLE = 1 << 3;
        const BLOCK_ARRAY = 1 << 4;
        /// A vector whose length is a specialization constant.
        const SPEC_SIZED_VECTOR = 1 << 5;
        /// A vector of more than four components.
        const LONG_VECTOR = 1 << 6;
        /// A 4- or 6-bit float.
        const SUB_BYTE_FLOAT = 1 << 7;
        const INT4 = 1 << 8;
        /// A 4-bit integer outside a vector of an even length.
        const UNPAIRED_INT4 = 1 << 9;
        /// A 32-bit integer or float.
        const NUMBER32 = 1 << 10;
        /// An integer or a 64-bit float, which cannot be interpolated.
        const DISCRETE = 1 << 11;
        /// Anything but numbers and addresses, which takes no locations.
        const FOREIGN = 1 << 12;
        /// A type without a null value.
        const NO_NULL = 1 << 13;
        /// A logical pointer that cannot be a variable pointer.
        const FIXED_POINTER = 1 << 14;
        /// A member that is decorated NonReadable.
        const NON_READABLE = 1 << 15;
        /// A member that is decorated Offset.
        const OFFSET = 1 << 16;
        /// A member of a nested struct with one of the [`TOP_LEVEL`] decorations.
        const NESTED_INTERPOLATION = 1 << 17;
    }
}

/// The decorations that only a variable and the members of its own struct can have.
pub const TOP_LEVEL: [Decoration; 5] =
    [Decoration::Flat, Decoration::NoPerspective, Decoration::Centroid, Decoration::Sample, Decoration::Patch];

/// The narrow numbers, each with the capability to compute with it.
pub const NARROW: [(Traits, Capability); 3] =
    [(Traits::INT8, Capability::Int8), (Traits::INT16, Capability::Int16), (Traits::FLOAT16, Capability::Float16)];

#[derive(Clone, Copy, Default)]
pub struct TypeFacts {
    holds: Holds,
    /// Whether it is itself a struct with members of different types.
    pub has_mixed_members: bool,
    /// In bytes.
    pub largest_scalar: u32,
    /// How many locations of an interface it takes. An array whose length waits for specialization counts as one element.
    pub locations: u32,
    /// Its size when captured by transform feedback.
    pub captured_bytes: u32,
    /// Of the logical pointers in it, the storage class that is hardest to allow.
    pub logical_pointer: Option<StorageClass>,
    /// A Block or BufferBlock struct that it is or holds.
    pub block: Option<Id>,
    /// The same for a type with a layout decoration.
    pub laid_out: Option<Id>,
    /// The same for a struct that gives a member a Location.
    pub located: Option<Id>,
    /// The same for a struct with a [`TOP_LEVEL`] decoration on a member.
    pub interpolated: Option<Id>,
}

/// By [`Type::index`], as far as any has been asked for.
#[derive(Default)]
pub struct TypeTable(RefCell<Vec<TypeFacts>>);

impl TypeTable {
    pub fn clear(&mut self) {
        self.0.get_mut().clear();
    }

    #[inline]
    pub fn of(&self, ty: Type) -> TypeFacts {
        if ty.has_lanes_of(Scalars::NUMBER) { TypeFacts::of_numbers(ty) } else { self.look_up(ty) }
    }

    #[inline]
    pub fn holds(&self, ty: Type, holds: Holds) -> bool {
        self.of(ty).holds.intersects(holds)
    }

    #[inline(never)]
    fn look_up(&self, ty: Type) -> TypeFacts {
        let mut table = self.0.borrow_mut();
        for next in ty.module.types_at(table.len()..ty.index() + 1) {
            let mut facts = TypeFacts::new(next, &table);
            facts.laid_out = facts.laid_out.or(next.has(Decoration::Offset).then(|| next.id()));
            table.push(facts);
        }
        table.get(ty.index()).copied().unwrap_or_default()
    }
}

impl TypeFacts {
    /// `earlier` has the facts of its parts.
    fn new(ty: Type, earlier: &[Self]) -> Self {
        let part = |ty: Type| earlier.get(ty.index()).copied().unwrap_or_default();
        let only = |holds| Self { holds, ..Self::default() };
        match ty.op() {
            Op::Nop => Self::default(),
            Op::TypePointer | Op::TypeUntypedPointerKHR => Self::of_pointer(ty),
            Op::TypeBool => only(Holds::PLAIN_BOOL | Holds::FOREIGN),
            Op::TypeInt | Op::TypeFloat | Op::TypeVector | Op::TypeVectorIdEXT if ty.is_made_of(Scalars::NUMBER) => {
                Self::of_numbers(ty)
            }
            Op::TypeVector | Op::TypeVectorIdEXT | Op::TypeCooperativeMatrixKHR | Op::TypeCooperativeMatrixNV => {
                let element = part(ty.element());
                let holds = (element.holds - Holds::NO_NULL - Holds::DISCRETE) | Holds::FOREIGN | vector_holds(ty);
                Self { holds, locations: 0, captured_bytes: 0, ..element }
            }
            Op::TypeMatrix | Op::TypeArray | Op::TypeRuntimeArray => Self::of_sequence(ty, part(ty.element())),
            Op::TypeStruct => Self::of_struct(ty, part),
            op => {
                let mut holds = Holds::FOREIGN;
                let is_tensor_with_shape = op == Op::TypeTensorARM && ty.inst().arg(2).present().is_some();
                holds.set(Holds::NO_NULL, !op.is(OpSet::NULLABLE_HANDLES) && !is_tensor_with_shape);
                holds.set(Holds::DESCRIPTOR, op.is(OpSet::DESCRIPTOR_TYPES));
                holds.set(Holds::HEAP_DESCRIPTOR, op.is(OpSet::HEAP_DESCRIPTOR_TYPES));
                holds.set(Holds::HANDLE, op.is(OpSet::OPAQUE_TYPES) && !op.is(OpSet::HEAP_DESCRIPTOR_TYPES));
                let payload = if op == Op::TypeNodePayloadArrayAMDX { part(ty.element()) } else { Self::default() };
                Self { holds: holds | payload.holds, ..payload }
            }
        }
    }

    /// A scalar or a vector.
    #[inline]
    fn of_numbers(ty: Type) -> Self {
        let (mut holds, width, count) = (vector_holds(ty), ty.width(), ty.count().unwrap_or(1));
        let is_int = ty.is_made_of(Scalars::INT);
        holds.set(Holds::NUMBER32, width == 32);
        holds.set(Holds::DISCRETE, is_int || width == 64);
        holds.set(Holds::SUB_BYTE_FLOAT, !is_int && width < 8);
        holds.set(Holds::INT4, is_int && width == 4);
        holds.set(Holds::UNPAIRED_INT4, is_int && width == 4 && (count % 2 != 0 || ty.op() != Op::TypeVector));
        let (locations, captured_bytes) = (components(ty).unwrap_or(1).div_ceil(4), (width / 8).saturating_mul(count));
        Self { holds, largest_scalar: width / 8, locations, captured_bytes, ..Self::default() }
    }

    fn of_pointer(ty: Type) -> Self {
        let plain = Self { largest_scalar: 8, ..Self::default() };
        let Some(class) = logical_class(ty) else {
            return Self { holds: Holds::NO_NULL, locations: 1, captured_bytes: 8, ..plain };
        };
        let is_variable = variable_pointers_for(class).is_some_and(|capability| ty.module.has(capability));
        let holds = Holds::FOREIGN | if is_variable { Holds::empty() } else { Holds::FIXED_POINTER };
        Self { holds, logical_pointer: Some(class), ..plain }
    }

    /// A matrix or an array.
    fn of_sequence(ty: Type, element: Self) -> Self {
        let (mut holds, count) = (element.holds, ty.count().unwrap_or(1));
        holds |= if ty.op() == Op::TypeRuntimeArray { Holds::NO_NULL | Holds::FOREIGN } else { Holds::empty() };
        holds |= if is_block_array(ty) { Holds::BLOCK_ARRAY } else { Holds::empty() };
        Self {
            holds,
            has_mixed_members: false,
            locations: element.locations.saturating_mul(count),
            captured_bytes: element.captured_bytes.saturating_mul(count),
            laid_out: own_layout(ty).filter(|_| ty.is_array()).map(|_| ty.id()).or(element.laid_out),
            ..element
        }
    }

    fn of_struct(ty: Type, part: impl Fn(Type) -> Self) -> Self {
        let own = |is_so: bool| is_so.then(|| ty.id());
        let mut all = Self {
            block: own(ty.is_block()),
            laid_out: own(own_layout(ty).is_some()),
            located: own(ty.any_member_has(Decoration::Location)),
            interpolated: own(TOP_LEVEL.iter().any(|&kind| ty.any_member_has(kind))),
            ..Self::default()
        };
        all.holds.set(Holds::NON_READABLE, ty.any_member_has(Decoration::NonReadable));
        all.holds.set(Holds::OFFSET, ty.any_member_has(Decoration::Offset));
        for member in ty.members() {
            all.has_mixed_members |= Some(member) != ty.member(0);
            all.add_member(part(member), if holds_64_bits(member) { 8 } else { 1 });
        }
        all.holds -= if ty.any_member_has(Decoration::BuiltIn) { Holds::PLAIN_BOOL } else { Holds::empty() };
        all
    }

    fn add_member(&mut self, member: Self, alignment: u32) {
        self.holds |= member.holds | member.interpolated.map_or(Holds::empty(), |_| Holds::NESTED_INTERPOLATION);
        self.largest_scalar = self.largest_scalar.max(member.largest_scalar);
        self.locations = self.locations.saturating_add(member.locations);
        let start = self.captured_bytes.checked_next_multiple_of(alignment).unwrap_or(u32::MAX);
        self.captured_bytes = start.saturating_add(member.captured_bytes);
        self.logical_pointer = match self.logical_pointer {
            None | Some(StorageClass::StorageBuffer) => member.logical_pointer.or(self.logical_pointer),
            own => own,
        };
        self.block = self.block.or(member.block);
        self.laid_out = self.laid_out.or(member.laid_out);
        self.located = self.located.or(member.located);
        self.interpolated = self.interpolated.or(member.interpolated);
    }
}

#[inline]
fn vector_holds(ty: Type) -> Holds {
    match ty.count() {
        None if ty.is_vector() => Holds::SPEC_SIZED_VECTOR,
        Some(5..) => Holds::LONG_VECTOR,
        _ => Holds::empty(),
    }
}

/// A layout decoration of the type itself or of one of its members.
pub fn own_layout(ty: Type) -> Option<Decorated> {
    use Decoration as D;
    ty.def().decorations().chain(ty.member_decorations()).find(|decoration| {
        let kind = decoration.kind();
        matches!(kind, D::Block | D::BufferBlock | D::Offset | D::OffsetIdEXT | D::ArrayStride | D::ArrayStrideIdEXT)
            || matches!(kind, D::MatrixStride | D::RowMajor | D::ColMajor)
    })
}

pub fn is_block_array(ty: Type) -> bool {
    ty.is_array() && ty.element().is_block()
}

pub fn holds_64_bits(ty: Type) -> bool {
    ty.contains(Traits::INT64 | Traits::FLOAT64)
}

/// How many 32-bit components a scalar or vector takes.
#[inline]
pub fn components(ty: Type) -> Option<u32> {
    let count = ty.count().filter(|_| ty.lane().is(Scalars::NUMBER))?;
    Some(count.saturating_mul(if ty.width() == 64 { 2 } else { 1 }))
}

/// The narrow numbers that a module can store but not compute with.
pub fn storage_only(module: &Module) -> Traits {
    let lacking = NARROW.iter().filter(|(_, capability)| module.has(Capability::Shader) && !module.has(*capability));
    lacking.fold(Traits::empty(), |all, &(traits, _)| all | traits)
}

/// Whether it is `size_t`. Without physical addressing there is none, which the instructions' rows report.
pub fn is_size(ty: Type) -> bool {
    match ty.module.addressing() {
        AddressingModel::Physical32 => ty.is_int() && ty.width() == 32,
        AddressingModel::Physical64 => ty.is_int() && ty.width() == 64,
        _ => ty.is_int(),
    }
}
