//! The newtypes for opcodes, operand kinds, enumerants, extensions and extended sets, with a constant for each name.

#![allow(non_upper_case_globals, dead_code)]

use super::version::Version;

/// A core opcode. Its constants are named without the leading `Op`.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Op(pub u16);

/// A kind of operand, such as `IdRef` or `StorageClass`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct OperandKind(pub(crate) u16);

/// A SPIR-V extension that the grammar or a rule names. Its order and hash may change between releases.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Extension(pub(super) u16);

/// An extended instruction set, such as `GLSL.std.450`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct ExtSet(pub(crate) u16);

macro_rules! value_type {
    ($name:ident) => {
        #[doc = concat!("An operand of the kind `", stringify!($name), "`, as the word that encodes it.")]
        #[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(pub u32);
    };
}

macro_rules! mask_type {
    ($name:ident) => {
        value_type!($name);

        impl $name {
            /// Whether any bit of `other` is set.
            #[inline]
            pub const fn intersects(self, other: Self) -> bool {
                self.0 & other.0 != 0
            }
        }

        impl core::ops::BitOr for $name {
            type Output = Self;

            #[inline]
            fn bitor(self, other: Self) -> Self {
                Self(self.0 | other.0)
            }
        }
    };
}

include!(generated!(path "names"));
