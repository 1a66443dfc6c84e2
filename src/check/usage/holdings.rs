//! What a type is or holds at any depth, short of going through a pointer. Few modules ask.

use crate::check::interface::TOP_LEVEL;
use crate::check::{Context, per_type};
use crate::grammar::{Capability, Decoration, Op, StorageClass};
use crate::module::Type;

#[derive(Clone, Copy, Default)]
pub struct Holdings {
    /// A member that is decorated NonReadable.
    pub non_readable: bool,
    pub int4: bool,
    /// A 4-bit integer outside a vector of an even length.
    pub unpaired_int4: bool,
    pub array: bool,
    /// A 32-bit integer or float.
    pub number32: bool,
    /// A member with an interpolation decoration or Patch.
    interpolation: bool,
    /// The same, in a struct that is nested in another.
    pub nested_interpolation: bool,
    /// A logical pointer that cannot be a variable pointer.
    pub fixed_pointer: bool,
    /// Whether it is itself a matrix, or an array of any depth of them.
    pub is_matrices: bool,
}

impl Holdings {
    fn join(self, part: Self) -> Self {
        Self {
            non_readable: self.non_readable | part.non_readable,
            int4: self.int4 | part.int4,
            unpaired_int4: self.unpaired_int4 | part.unpaired_int4,
            array: self.array | part.array,
            number32: self.number32 | part.number32,
            interpolation: self.interpolation | part.interpolation,
            nested_interpolation: self.nested_interpolation | part.interpolation,
            fixed_pointer: self.fixed_pointer | part.fixed_pointer,
            ..self
        }
    }

    fn new(ty: Type, earlier: &[Self]) -> Self {
        let (plain, part) = (Self::default(), |ty| per_type::entry(earlier, ty));
        match ty.op() {
            Op::TypeInt | Op::TypeFloat if ty.width() == 32 => Self { number32: true, ..plain },
            Op::TypeInt => Self { int4: ty.width() == 4, unpaired_int4: ty.width() == 4, ..plain },
            Op::TypeVector if ty.count().is_some_and(|count| count % 2 == 0) => {
                Self { unpaired_int4: false, ..part(ty.element()) }
            }
            Op::TypeVector | Op::TypeVectorIdEXT | Op::TypeCooperativeMatrixKHR => part(ty.element()),
            Op::TypeMatrix => Self { is_matrices: true, ..part(ty.element()) },
            Op::TypeArray | Op::TypeRuntimeArray => Self { array: true, ..part(ty.element()) },
            Op::TypeStruct => {
                let interpolation = TOP_LEVEL.into_iter().any(|kind| ty.any_member_has(kind));
                let own = Self { non_readable: ty.any_member_has(Decoration::NonReadable), interpolation, ..plain };
                ty.members().map(part).fold(own, Self::join)
            }
            _ => Self { fixed_pointer: is_fixed_pointer(ty), ..plain },
        }
    }
}

fn is_fixed_pointer(ty: Type) -> bool {
    match ty.storage() {
        None | Some(StorageClass::PhysicalStorageBuffer) => false,
        Some(StorageClass::StorageBuffer) => !ty.module.has(Capability::VariablePointersStorageBuffer),
        Some(StorageClass::Workgroup) => !ty.module.has(Capability::VariablePointers),
        Some(_) => true,
    }
}

pub fn of(cx: &mut Context, ty: Type) -> Holdings {
    per_type::look_up(&mut cx.scratch.usage.holdings, ty, Holdings::new)
}
