//! The usual scalars and vectors as bits, so that a test of kind, width and size is one mask.

use super::Scalars;
use super::ids::bits;

bits! {
    /// The kind of scalar that a type is or is made of. A scalar or a vector of usual sizes also has one bit for its
    /// number of lanes, and one for its width.
    Form(u16) {
        /// As in [`Scalars`].
        KINDS = 0x1f,
        /// 8, 16, 32 and 64 bits, and the width of a Boolean.
        WIDTHS = 0xf << 5 | 1 << 15,
        /// The single lane of a scalar.
        SCALAR = 1 << 9,
        /// 2, 3, 4, 8 and 16 lanes.
        VECTORS = 0x1f << 10,
        LANES = 0x3f << 9,
    }
}

impl Form {
    /// The bit of a width, if it is a usual one.
    #[inline(always)]
    pub const fn width(bits: u32) -> Self {
        Self(if bits.is_power_of_two() { (bits & (8 | 16 | 32 | 64)) as u16 * 4 } else { 0 })
    }

    /// The bit of a number of lanes, if it is a usual one.
    #[inline(always)]
    pub const fn lanes(count: u32) -> Self {
        const PLACES: [u8; 17] = [0, 1, 2, 4, 8, 0, 0, 0, 16, 0, 0, 0, 0, 0, 0, 0, 32];
        Self(if count <= 16 { PLACES[count as usize] as u16 * Self::SCALAR.0 } else { 0 })
    }

    #[inline(always)]
    pub fn scalar(kind: Scalars, bits: u32) -> Self {
        let shape = match Self::width(bits) {
            _ if kind == Scalars::BOOL => Self(1 << 15) | Self::SCALAR,
            Self(0) => Self(0),
            width => width | Self::SCALAR,
        };
        Self(kind.0.into()) | shape
    }

    /// That of a vector of this scalar.
    #[inline(always)]
    pub(super) fn vector(self, count: u32) -> Self {
        let lanes = Self::lanes(count);
        let is_usual = self.intersects(Self::SCALAR) && lanes.intersects(Self::VECTORS);
        if is_usual { Self(self.0 ^ Self::SCALAR.0) | lanes } else { self.without_shape() }
    }

    /// That of any other type which is made of this one.
    #[inline(always)]
    pub(super) fn without_shape(self) -> Self {
        Self(self.0 & Self::KINDS.0)
    }

    #[inline(always)]
    pub fn is_made_of(self, kinds: Scalars) -> bool {
        kinds.intersects(Scalars(self.without_shape().0 as u8))
    }

    /// The bits that two have in common.
    #[inline(always)]
    pub const fn shared(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}
