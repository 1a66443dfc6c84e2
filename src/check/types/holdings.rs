//! What each type is or holds, beyond its [`Traits`](crate::module::Traits).

use alloc::vec::Vec;

use crate::check::Context;
use crate::grammar::{Op, OpSet, StorageClass};
use crate::module::{Module, Type};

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
}

pub fn of(cx: &mut Context, ty: Type) -> Holdings {
    let table = &mut cx.scratch.types.holdings;
    if table.is_empty() {
        fill(cx.module, table);
    }
    table.get(ty.index()).copied().unwrap_or_default()
}

fn fill(module: &Module, table: &mut Vec<Holdings>) {
    for ty in module.types() {
        let (plain, part) = (Holdings::default(), |part: Type| table.get(part.index()).copied().unwrap_or_default());
        let holdings = match ty.op() {
            Op::Nop | Op::TypeBool | Op::TypeInt | Op::TypeFloat => plain,
            Op::TypeCooperativeMatrixKHR | Op::TypeCooperativeMatrixNV => plain,
            Op::TypePointer | Op::TypeUntypedPointerKHR => Holdings {
                lacks_null: ty.storage() == Some(StorageClass::PhysicalStorageBuffer),
                texture: part(ty.element()).texture,
                ..plain
            },
            Op::TypeVector | Op::TypeVectorIdEXT => Holdings { long_vector: ty.count() > Some(4), ..plain },
            Op::TypeMatrix | Op::TypeArray => part(ty.element()),
            Op::TypeRuntimeArray => Holdings { lacks_null: true, ..part(ty.element()) },
            Op::TypeStruct => {
                let has_mixed_members = ty.members().zip(ty.members().skip(1)).any(|(a, b)| a != b);
                ty.members().map(part).fold(Holdings { has_mixed_members, ..plain }, Holdings::join)
            }
            Op::TypeEvent | Op::TypeDeviceEvent | Op::TypeReserveId | Op::TypeQueue => {
                Holdings { handle: true, ..plain }
            }
            Op::TypeTensorARM => Holdings { lacks_null: ty.inst().arg(2).present().is_none(), ..plain },
            Op::TypeImage | Op::TypeSampler | Op::TypeSampledImage => {
                Holdings { lacks_null: true, texture: true, handle: ty.op() == Op::TypeSampledImage, ..plain }
            }
            Op::TypeAccelerationStructureKHR | Op::TypeBufferEXT => Holdings { lacks_null: true, ..plain },
            op => Holdings { lacks_null: true, handle: op.is(OpSet::OPAQUE_TYPES), ..plain },
        };
        table.push(holdings);
    }
}
