//! What a type holds at any depth, beyond its [`Traits`](crate::module::Traits). Few modules ask.

use super::logical::logical_class;
use crate::check::{Context, per_type};
use crate::grammar::{Decoration, FPEncoding, Op, StorageClass};
use crate::module::Type;

#[derive(Clone, Copy, Default)]
pub struct Contents {
    /// A Boolean outside a struct of built-ins.
    pub plain_bool: bool,
    pub descriptor: bool,
    pub block_array: bool,
    /// A vector whose length is a specialization constant.
    pub spec_sized_vector: bool,
    /// Of the logical pointers in it, the storage class that is hardest to allow.
    pub logical_pointer: Option<StorageClass>,
    /// A 4- or 6-bit float.
    pub sub_byte_float: bool,
    /// In bytes.
    pub largest_scalar: u32,
    /// A digest that is equal for structs which differ only in their ids and decorations.
    shape: u64,
    /// A digest of all member offsets; 0 if there are none.
    offsets: u64,
}

impl Contents {
    /// Whether the two have the same members, at the same offsets if both state any.
    pub fn is_laid_out_as(self, other: Self) -> bool {
        self.shape == other.shape && (self.offsets == other.offsets || self.offsets == 0 || other.offsets == 0)
    }

    fn join(self, part: Self) -> Self {
        Self {
            plain_bool: self.plain_bool || part.plain_bool,
            descriptor: self.descriptor || part.descriptor,
            block_array: self.block_array || part.block_array,
            spec_sized_vector: self.spec_sized_vector || part.spec_sized_vector,
            logical_pointer: match self.logical_pointer {
                None => part.logical_pointer,
                Some(StorageClass::StorageBuffer) => part.logical_pointer.or(self.logical_pointer),
                own => own,
            },
            sub_byte_float: self.sub_byte_float || part.sub_byte_float,
            largest_scalar: self.largest_scalar.max(part.largest_scalar),
            shape: digest(self.shape, part.shape),
            offsets: digest(self.offsets, part.offsets),
        }
    }

    fn new(ty: Type, earlier: &[Self]) -> Self {
        let part = |ty| per_type::entry(earlier, ty);
        let own = Self { shape: if ty.is_struct() { u64::MAX } else { ty.index() as u64 }, ..Self::default() };
        match ty.op() {
            Op::TypeBool => Self { plain_bool: true, ..own },
            Op::TypeInt | Op::TypeFloat => {
                let encoding = ty.inst().arg(1).present().filter(|_| ty.is_float()).map(|arg| FPEncoding(arg.word()));
                let sub_byte = [FPEncoding::Float4E2M1EXT, FPEncoding::Float6E2M3EXT, FPEncoding::Float6E3M2EXT];
                let sub_byte_float = encoding.is_some_and(|encoding| sub_byte.contains(&encoding));
                Self { sub_byte_float, largest_scalar: ty.width() / 8, ..own }
            }
            Op::TypePointer | Op::TypeUntypedPointerKHR => {
                Self { largest_scalar: 8, logical_pointer: logical_class(ty), ..own }
            }
            Op::TypeImage
            | Op::TypeSampler
            | Op::TypeSampledImage
            | Op::TypeAccelerationStructureKHR
            | Op::TypeTensorARM => Self { descriptor: true, ..own },
            Op::TypeStruct => {
                let all = ty.members().map(part).fold(own, Self::join);
                let offsets = ty.member_decorations().filter(|decoration| decoration.kind() == Decoration::Offset);
                Self {
                    plain_bool: all.plain_bool && !ty.any_member_has(Decoration::BuiltIn),
                    offsets: offsets.fold(all.offsets, |all, offset| digest(all, u64::from(offset.value()) + 1)),
                    ..all
                }
            }
            _ => {
                let spec_sized_vector = ty.is_vector() && ty.count().is_none();
                Self { spec_sized_vector, block_array: is_block_array(ty), ..own }.join(part(ty.element()))
            }
        }
    }
}

/// Keeps 0 for as long as it is given only zeros.
fn digest(state: u64, value: u64) -> u64 {
    (state.rotate_left(23) ^ value).wrapping_mul(0x9e37_79b9_7f4a_7c15)
}

pub fn is_block(ty: Type) -> bool {
    ty.is_struct() && (ty.has(Decoration::Block) || ty.has(Decoration::BufferBlock))
}

pub fn is_block_array(ty: Type) -> bool {
    ty.is_array() && is_block(ty.element())
}

/// The element of an array of descriptors; any other type itself.
#[inline(always)]
pub fn unarrayed(ty: Type) -> Type {
    if ty.is_array() { ty.element() } else { ty }
}

pub fn contents(cx: &mut Context, ty: Type) -> Contents {
    per_type::look_up(&mut cx.scratch.memory.contents, ty, Contents::new)
}
