//! The ways in which a device can offer what a module declares, according to the registry.

use super::tables::{Span, WAYS, WAYS_BY_CAPABILITY, WAYS_BY_EXTENSION, WAYS_BY_VERSION, Way};
use crate::grammar::{Capability, Member as _, Version};

/// Any one of them will do. With none, the registry knows no device that offers the declaration.
#[derive(Clone, Copy, Default)]
pub struct Ways(Span);

impl Ways {
    pub fn of_spirv_version(version: Version) -> Self {
        WAYS_BY_VERSION.iter().find(|(known, _)| *known == version).map(|(_, span)| Self(*span)).unwrap_or_default()
    }

    pub fn of_capability(capability: Capability) -> Self {
        WAYS_BY_CAPABILITY.get(capability.place()).map(|span| Self(*span)).unwrap_or_default()
    }

    pub fn of_spirv_extension(name: &str) -> Self {
        let place = WAYS_BY_EXTENSION.binary_search_by_key(&name, |(known, _)| known.get());
        place.map(|place| Self(WAYS_BY_EXTENSION[place].1)).unwrap_or_default()
    }

    /// The ways of all declarations.
    pub fn table() -> &'static [Way] {
        &WAYS
    }

    /// Their rows of [`table`](Self::table), or of a table that runs parallel to it.
    pub fn rows<T>(self, table: &[T]) -> &[T] {
        self.0.of(table)
    }
}
