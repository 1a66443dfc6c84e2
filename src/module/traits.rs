//! The bits that the index keeps of each type and id.

use bitflags::bitflags;

bitflags! {
    /// Kinds of scalar.
    #[derive(Clone, Copy, Default, PartialEq, Eq)]
    pub struct Scalars: u8 {
        const BOOL = 1;
        const UINT = 2;
        const SINT = 4;
        /// A floating-point type without an encoding operand.
        const IEEE = 8;
        /// A floating-point type with one, such as bfloat16.
        const ENCODED = 16;
        const INT = 2 | 4;
        const FLOAT = 8 | 16;
        const NUMBER = 2 | 4 | 8 | 16;
    }
}

bitflags! {
    /// What a type is or holds at any depth, short of going through a pointer. A value has those of its type.
    #[derive(Clone, Copy, Default, PartialEq, Eq)]
    pub struct Traits: u32 {
        const BOOL = 1;
        const INT8 = 1 << 1;
        const INT16 = 1 << 2;
        const INT64 = 1 << 3;
        /// IEEE only.
        const FLOAT16 = 1 << 4;
        const FLOAT64 = 1 << 5;
        const BFLOAT16 = 1 << 6;
        /// An encoded floating-point type other than bfloat16.
        const FLOAT8 = 1 << 7;
        const VOID = 1 << 8;
        const MATRIX = 1 << 9;
        const RUNTIME_ARRAY = 1 << 10;
        /// An array or vector whose length is a specialization constant.
        const SPEC_SIZED = 1 << 11;
        /// A pointer into any storage class but PhysicalStorageBuffer.
        const POINTER = 1 << 12;
        /// A pointer into PhysicalStorageBuffer.
        const DEVICE_POINTER = 1 << 13;
        const POINTERS = Self::POINTER.bits() | Self::DEVICE_POINTER.bits();
        const UNTYPED_POINTER = 1 << 14;
        const IMAGE = 1 << 15;
        const SAMPLER = 1 << 16;
        const SAMPLED_IMAGE = 1 << 17;
        /// Any type of the set `opaque_types`.
        const OPAQUE = 1 << 18;
        const COOPERATIVE_MATRIX = 1 << 19;
        /// OpTypeVectorIdEXT, which is also OpTypeCooperativeVectorNV.
        const VECTOR_ID = 1 << 20;
        const FUNCTION = 1 << 21;
        /// A type of an extension that has none of the other traits.
        const UNCOMMON = 1 << 22;
        /// Sized or not.
        const ARRAY = 1 << 23;
        /// An image or a sampler, which here counts behind a pointer too.
        const TEXTURE = 1 << 24;
        /// Of a value only: it is the result of a non-semantic instruction.
        const NON_SEMANTIC = 1 << 25;
        /// Of a value only: it is the result of an OpRawAccessChainNV.
        const RAW_CHAIN = 1 << 26;
        const HANDLES = Self::IMAGE.bits() | Self::SAMPLER.bits() | Self::SAMPLED_IMAGE.bits();
        const ENCODED = Self::BFLOAT16.bits() | Self::FLOAT8.bits();
    }
}

bitflags! {
    /// What a use of an id has to heed.
    #[derive(Clone, Copy, Default, PartialEq, Eq)]
    pub struct Flags: u8 {
        /// Poison: it is undefined, or its type is built from something undefined. Its users are not checked.
        const BROKEN = 1;
        /// It, or its type, has drawn an error. Findings that blame it are dropped as echoes.
        const SUSPECT = 2;
        /// A variable outside functions.
        const GLOBAL = 4;
        /// An import of a `NonSemantic.` set.
        const NON_SEMANTIC = 8;
        /// A constant instruction, whether or not it can be specialized.
        const CONSTANT = 16;
        /// A pointer type that an OpTypeForwardPointer names.
        const FORWARD = 32;
        /// A pointer type whose OpTypeForwardPointer has been checked.
        const FORWARD_SEEN = 64;
    }
}
