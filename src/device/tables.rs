//! The rows of the generated tables. They hold indexes and no references, so they need no relocation.

use core::ops::Range;

use super::shape::Shape;
use crate::grammar::Version;

include!(concat!(env!("OUT_DIR"), "/device.rs"));

/// Something that a device has or lacks: a version, an extension, a feature, a Boolean property, or one value of a
/// property. It indexes [`FEATURES`].
///
/// Its constants have Vulkan's names: `VK_VERSION_1_2`, `VK_KHR_ray_query`, `shaderFloat64`,
/// `subgroupSupportedOperations_VK_SUBGROUP_FEATURE_VOTE_BIT`. A name that several structures use for different things
/// ends in the structure's vendor suffix: `meshShaderEXT`.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Feature(pub u16);

/// A number that a device gives, or one component of an array or extent. It indexes [`LIMITS`].
///
/// Its constants are named like those of [`Feature`]. That of an array or extent is an array.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Limit(pub u16);

/// A member of a structure of features or properties, and its twins in other structures. It indexes [`MEMBERS`].
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Member(pub u16);

/// Features that a device must have together.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Way([Feature; 3]);

impl Way {
    pub const ALWAYS: Self = Self([Feature::VK_VERSION_1_0; _]);

    /// More than three features do not compile.
    pub const fn all<const COUNT: usize>(features: [Feature; COUNT]) -> Self {
        let mut way = Self::ALWAYS;
        const { assert!(COUNT <= Self::ALWAYS.0.len()) };
        way.0.split_at_mut(COUNT).0.copy_from_slice(&features);
        way
    }

    pub fn features(self) -> impl Iterator<Item = Feature> + Clone {
        self.0.into_iter().filter(|feature| *feature != Feature::VK_VERSION_1_0)
    }
}

/// A range of bytes of [`TEXT`].
#[derive(Clone, Copy)]
pub struct Text(u32, u32);

impl Text {
    pub fn get(self) -> &'static str {
        &TEXT[self.0 as usize..self.1 as usize]
    }
}

/// A range of rows of a table.
#[derive(Clone, Copy, Default)]
pub struct Span(u16, u16);

impl Span {
    pub fn indexes(self) -> Range<u16> {
        self.0..self.1
    }

    pub fn of<T>(self, table: &[T]) -> &[T] {
        &table[self.0.into()..self.1.into()]
    }
}

pub enum FeatureRow {
    Version(Version),
    Extension(ExtensionRow),
    Boolean(Member),
    /// One bit of some flags, or a level that a property reaches at least.
    Value {
        member: Member,
        name: Text,
        bit: u32,
    },
}

pub struct ExtensionRow {
    pub name: Text,
    /// The lowest version under which it exists.
    pub lowest: Version,
    /// The version that absorbed it, or `NEVER`.
    pub promoted: Version,
    /// Whether a device of that version may still lack its function.
    pub is_optional: bool,
    /// The extensions that it depends on, in [`DEPENDENCIES`].
    pub needs: Span,
}

pub struct LimitRow {
    pub member: Member,
    pub bound: Bound,
    /// The range of its type.
    pub least: i32,
    pub most: i64,
}

/// On which side a limit binds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bound {
    /// A higher value offers more, as for maxTexelOffset.
    Upper,
    /// A lower value offers more, as for minTexelOffset, an alignment, or memory that the device keeps for itself.
    Lower,
}

pub struct MemberRow {
    pub shape: Shape,
    /// Whether it stands among a profile's features rather than its properties.
    pub is_feature: bool,
    /// In [`LIMITS`] if it is numeric, and in [`FEATURES`] if not.
    pub indexes: Span,
    /// In [`PLACES`], the one to write first.
    pub places: Span,
    /// In [`VALUE_NAMES`]: each name that a file may give as its value, with the bits that this stands for.
    pub value_names: Span,
}

/// One name of a member in one structure.
pub struct Place {
    pub structure: Text,
    pub name: Text,
    /// The version or extension that has the structure under this name.
    pub provider: Feature,
    pub member: Member,
}
