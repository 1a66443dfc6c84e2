//! Version numbers of SPIR-V and of client APIs.

use core::fmt;

/// A major and a minor version, such as SPIR-V 1.6 or Vulkan 1.3.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Version(u16);

impl Version {
    pub(crate) const V1_0: Self = Self::new(1, 0);
    pub(crate) const V1_1: Self = Self::new(1, 1);
    pub(crate) const V1_2: Self = Self::new(1, 2);
    pub(crate) const V1_3: Self = Self::new(1, 3);
    pub(crate) const V1_4: Self = Self::new(1, 4);
    pub(crate) const V1_5: Self = Self::new(1, 5);
    pub(crate) const V1_6: Self = Self::new(1, 6);
    /// Later than every real version.
    pub(crate) const NEVER: Self = Self(u16::MAX);

    /// The version `major.minor`.
    pub const fn new(major: u8, minor: u8) -> Self {
        Self(u16::from_be_bytes([major, minor]))
    }

    /// The number before the dot.
    pub const fn major(self) -> u8 {
        self.0.to_be_bytes()[0]
    }

    /// The number after the dot.
    pub const fn minor(self) -> u8 {
        self.0.to_be_bytes()[1]
    }

    /// Reads the second word of a module's header.
    pub(crate) const fn from_word(word: u32) -> Self {
        Self((word >> 8) as u16)
    }

    pub(crate) const fn to_word(self) -> u32 {
        (self.0 as u32) << 8
    }
}

impl fmt::Display for Version {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}.{}", self.major(), self.minor())
    }
}

/// Serializes as it displays: `"1.3"`.
#[cfg(feature = "serde")]
impl serde::Serialize for Version {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}
