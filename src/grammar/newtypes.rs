//! The shape of the types that the generated tables declare for operand kinds and extended sets.

macro_rules! value_type {
    ($name:ident) => {
        #[doc = concat!("An operand of the kind `", stringify!($name), "`, as the word that encodes it.")]
        #[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(pub u32);

        impl $name {
            /// Looks a name or an alias up.
            pub fn from_name(name: &str) -> Option<Self> {
                OperandKind::$name.enumerant_named(name).map(|entry| Self(entry.value))
            }

            /// What the grammar says of this value, if it knows it.
            #[inline]
            pub fn entry(self) -> Option<&'static Entry> {
                OperandKind::$name.enumerant(self.0)
            }
        }

        impl core::fmt::Display for $name {
            fn fmt(&self, out: &mut core::fmt::Formatter) -> core::fmt::Result {
                OperandKind::$name.write(self.0, out)
            }
        }

        impl core::fmt::Debug for $name {
            fn fmt(&self, out: &mut core::fmt::Formatter) -> core::fmt::Result {
                OperandKind::$name.write(self.0, out)
            }
        }
    };
}

macro_rules! set_member {
    ($name:ident, $count:literal, $limit:literal, $values:expr) => {
        impl Member for $name {
            const COUNT: usize = $count;

            #[inline(always)]
            fn place(self) -> usize {
                static PLACES: [u16; $limit] = places(&$values);
                PLACES.get(self.0 as usize).map_or(usize::MAX, |&place| place.into())
            }

            fn at(place: usize) -> Self {
                Self(OperandKind::$name.enumerants()[place].value)
            }
        }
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

macro_rules! extended_op_type {
    ($name:ident) => {
        #[derive(Clone, Copy, PartialEq, Eq)]
        pub(crate) struct $name(pub u32);
    };
}
