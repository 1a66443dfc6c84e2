//! What each type is or holds, beyond its [`Traits`](crate::module::Traits).

use crate::check::{Context, per_type};
use crate::grammar::{Op, OpSet, StorageClass};
use crate::module::Type;

/// Each field covers the type and its parts at any depth, short of going through a pointer.
#[derive(Clone, Copy, Default)]
pub struct Holdings {
    /// A type without a null value.
    pub lacks_null: bool,
    /// A vector of more than four components.
    pub long_vector: bool,
    /// An opaque type that is no descriptor.
    pub handle: bool,
    /// An image or a sampler, which here counts behind a pointer too.
    pub texture: bool,
    /// A struct with members of different types. This one says nothing of the parts.
    pub has_mixed_members: bool,
}

impl Holdings {
    fn join(self, other: Self) -> Self {
        Self {
            lacks_null: self.lacks_null | other.lacks_null,
            long_vector: self.long_vector | other.long_vector,
            handle: self.handle | other.handle,
            texture: self.texture | other.texture,
            ..self
        }
    }

    fn new(ty: Type, earlier: &[Self]) -> Self {
        let (plain, part) = (Self::default(), |ty| per_type::entry(earlier, ty));
        match ty.op() {
            Op::Nop | Op::TypeBool | Op::TypeInt | Op::TypeFloat => plain,
            Op::TypeCooperativeMatrixKHR | Op::TypeCooperativeMatrixNV => plain,
            Op::TypePointer | Op::TypeUntypedPointerKHR => Self {
                lacks_null: ty.storage() == Some(StorageClass::PhysicalStorageBuffer),
                texture: part(ty.element()).texture,
                ..plain
            },
            Op::TypeVector | Op::TypeVectorIdEXT => Self { long_vector: ty.count() > Some(4), ..plain },
            Op::TypeMatrix | Op::TypeArray => part(ty.element()),
            Op::TypeRuntimeArray => Self { lacks_null: true, ..part(ty.element()) },
            Op::TypeStruct => {
                let has_mixed_members = ty.members().zip(ty.members().skip(1)).any(|(a, b)| a != b);
                ty.members().map(part).fold(Self { has_mixed_members, ..plain }, Self::join)
            }
            Op::TypeEvent | Op::TypeDeviceEvent | Op::TypeReserveId | Op::TypeQueue => Self { handle: true, ..plain },
            Op::TypeTensorARM => Self { lacks_null: ty.inst().arg(2).present().is_none(), ..plain },
            Op::TypeImage | Op::TypeSampler | Op::TypeSampledImage => {
                Self { lacks_null: true, texture: true, handle: ty.op() == Op::TypeSampledImage, ..plain }
            }
            Op::TypeAccelerationStructureKHR | Op::TypeBufferEXT => Self { lacks_null: true, ..plain },
            op => Self { lacks_null: true, handle: op.is(OpSet::OPAQUE_TYPES), ..plain },
        }
    }
}

pub fn of(cx: &mut Context, ty: Type) -> Holdings {
    per_type::look_up(&mut cx.scratch.types.holdings, ty, Holdings::new)
}
