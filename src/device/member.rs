//! The members of Vulkan's structures of features and properties.

use core::fmt;

use super::tables::{Feature, FeatureRow, Limit, MEMBERS, Member, MemberRow, PLACES, PLACES_BY_NAME, Place};

impl Member {
    /// Finds a member in a structure, under any of that structure's names.
    pub fn named(structure: &str, name: &str) -> Option<Self> {
        let place = |index: &u16| &PLACES[usize::from(*index)];
        let names = |index: &u16| (place(index).structure.get(), place(index).name.get());
        let found = PLACES_BY_NAME.binary_search_by_key(&(structure, name), names).ok()?;
        Some(place(&PLACES_BY_NAME[found]).member)
    }

    pub fn row(self) -> &'static MemberRow {
        &MEMBERS[usize::from(self.0)]
    }

    /// Each structure that has it, with the version or extension that provides that. There is at least one.
    pub fn places(self) -> &'static [Place] {
        self.row().places.of(&PLACES)
    }

    /// Only for a member that is not numeric.
    pub fn features(self) -> impl Iterator<Item = Feature> {
        self.row().indexes.indexes().map(Feature)
    }

    /// Only for a numeric member.
    pub fn limits(self) -> impl ExactSizeIterator<Item = Limit> {
        self.row().indexes.indexes().map(Limit)
    }

    /// The features for the bits of a mask, such as `Member::subgroupSupportedStages.bits(0x10)`.
    pub fn bits(self, mask: u32) -> impl Iterator<Item = Feature> {
        self.features().filter(move |feature| matches!(feature.row(), FeatureRow::Value { bit, .. } if bit & mask != 0))
    }
}

/// `shaderFloat64`; with `{:#}`, `VkPhysicalDeviceFeatures::shaderFloat64`.
impl fmt::Display for Member {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Place { structure, name, .. } = self.places()[0];
        if out.alternate() {
            write!(out, "{}::", structure.get())?;
        }
        out.write_str(name.get())
    }
}
