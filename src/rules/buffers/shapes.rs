//! Sizes and alignments, and the sets of rules that give them.

use core::fmt::{self, Display};

use crate::grammar::{Decoration, StorageClass};
use crate::module::{DecorationIndex, Id, Offset, Type};
use crate::options::Options;
use crate::report::Level;

/// The alignments that Vulkan defines.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Rules {
    Scalar,
    /// Much like std430.
    Base,
    /// Much like std140.
    Extended,
}

/// A type that needs a layout, and why.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Root {
    /// Whether its faults are only warnings.
    pub is_lenient: bool,
    pub rules: Rules,
    /// The variable or the access that asks for it.
    pub user: Offset,
    pub ty: Id,
    /// The message of an abort has none.
    pub storage: Option<StorageClass>,
}

impl Rules {
    pub fn of(options: &Options, storage: StorageClass, ty: Type) -> Self {
        match storage {
            StorageClass::Workgroup if options.workgroup_scalar_block_layout => Self::Scalar,
            StorageClass::Workgroup => Self::Base,
            _ if options.scalar_block_layout => Self::Scalar,
            StorageClass::Uniform if !options.uniform_buffer_standard_layout && !ty.has(Decoration::BufferBlock) => {
                Self::Extended
            }
            _ => Self::Base,
        }
    }
}

impl Root {
    pub fn level(self) -> Level {
        if self.is_lenient { Level::Warn } else { Level::Error }
    }
}

/// The boundary that vectors must not straddle, and that the extended alignment rounds up to.
pub const ROW: u64 = 16;

/// A size and the alignments under each set of rules. What is not known has the size 0 and the alignment 1.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Shape {
    pub size: u64,
    pub alignments: [u32; 3],
}

impl Shape {
    pub const UNKNOWN: Self = Self::plain(0, 1);

    pub const fn plain(size: u32, alignment: u32) -> Self {
        Self { size: size as u64, alignments: [if alignment == 0 { 1 } else { alignment }; 3] }
    }

    pub fn vector(component_bytes: u32, count: u32) -> Self {
        let scalar = component_bytes.max(1);
        let base = scalar.saturating_mul(count.clamp(1, 4).next_power_of_two());
        Self { size: u64::from(component_bytes) * u64::from(count), alignments: [scalar, base, base] }
    }

    /// An array, a matrix or a struct whose most strictly aligned part is `self`.
    pub fn aggregate(self, size: u64) -> Self {
        let [scalar, base, extended] = self.alignments;
        Self { size, alignments: [scalar, base, extended.checked_next_multiple_of(ROW as u32).unwrap_or(extended)] }
    }

    pub fn alignment(self, rules: Rules) -> u64 {
        self.alignments[rules as usize].into()
    }
}

/// A member whose offset is known. They sort by offset.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Member {
    pub offset: u64,
    pub index: u32,
    pub decoration: DecorationIndex,
    pub shape: Shape,
}

impl Member {
    pub fn end(self) -> u64 {
        self.offset.saturating_add(self.shape.size)
    }
}

pub fn straddles(start: u64, size: u64) -> bool {
    let place = start % ROW;
    place != 0 && place.saturating_add(size) > ROW
}

impl Display for Rules {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(match self {
            Self::Scalar => "scalar layout",
            Self::Base => "standard layout (std430)",
            Self::Extended => "extended layout (std140)",
        })
    }
}
