//! A device: what its file states, filled up with what Vulkan guarantees.

use alloc::string::{String, ToString};
use alloc::sync::Arc;
use core::fmt;

use super::feature::Features;
use super::offer::Offer;
use super::tables::{Feature, LIMIT_COUNT, Limit, MINIMUMS, REQUIRED_FEATURES, Way};
use crate::grammar::Version;
use crate::target::Target;
use crate::wording::inert;

/// Vulkan's targets from the oldest on, each with what a device needs for it.
pub const TARGETS: [(Feature, Target); 6] = [
    (Feature::VK_VERSION_1_0, Target::VULKAN_1_0),
    (Feature::VK_VERSION_1_1, Target::VULKAN_1_1),
    (Feature::VK_KHR_spirv_1_4, Target::VULKAN_1_1_SPV_1_4),
    (Feature::VK_VERSION_1_2, Target::VULKAN_1_2),
    (Feature::VK_VERSION_1_3, Target::VULKAN_1_3),
    (Feature::VK_VERSION_1_4, Target::VULKAN_1_4),
];

/// What a device or a profile offers. Clones share their data.
#[derive(Clone)]
pub struct Device(Arc<Data>);

#[derive(Clone)]
struct Data {
    name: String,
    version: Version,
    features: Features,
    limits: [Option<Offered>; LIMIT_COUNT],
}

/// A device's value of a limit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Offered {
    pub value: i64,
    /// Whether it is the least that Vulkan allows such a device, rather than a value from a file.
    pub is_minimum: bool,
}

impl Device {
    pub(super) fn new(name: &str, version: Version, own: &Offer, inherited: &Offer) -> Self {
        let stated = own.over(inherited);
        let features = with_guarantees(stated.has, version, own.lacks);

        let mut limits = [None; LIMIT_COUNT];
        for (limit, value) in stated.limits.iter() {
            limits[usize::from(limit.0)] = Some(Offered { value, is_minimum: false });
        }
        for &(condition, limit, value) in &MINIMUMS {
            let known = &mut limits[usize::from(limit.0)];
            let is_better = known.is_none_or(|known| !limit.covers(known.value, value));
            if is_better && features.contains_all(condition) && own.limits.get(limit).is_none() {
                *known = Some(Offered { value, is_minimum: true });
            }
        }
        Self(Arc::new(Data { name: inert(name).to_string(), version, features, limits }))
    }

    /// The name of its profile.
    pub fn name(&self) -> &str {
        &self.0.name
    }

    /// The same device under another name, for telling it from a namesake in messages.
    #[must_use]
    pub fn renamed(&self, name: &str) -> Self {
        Self(Arc::new(Data { name: inert(name).to_string(), ..Data::clone(&self.0) }))
    }

    /// Its Vulkan version.
    pub fn version(&self) -> Version {
        self.0.version
    }

    /// The newest target whose modules it takes.
    pub fn target(&self) -> Target {
        let fits = |(feature, target): &(Feature, Target)| self.has(*feature) && target.api_version() <= self.version();
        TARGETS.into_iter().rfind(fits).map_or(Target::VULKAN_1_0, |(_, target)| target)
    }

    pub(crate) fn has(&self, feature: Feature) -> bool {
        self.0.features.contains(feature)
    }

    pub(crate) fn has_all(&self, way: Way) -> bool {
        self.0.features.contains_all(way)
    }

    /// Nothing if neither its file nor Vulkan gives a value.
    pub(crate) fn limit(&self, limit: Limit) -> Option<Offered> {
        self.0.limits[usize::from(limit.0)]
    }

    /// Its value of a limit, if that is known and falls short of `needed`.
    pub(crate) fn shortfall(&self, limit: Limit, needed: i64) -> Option<Offered> {
        self.limit(limit).filter(|offered| !limit.covers(offered.value, needed))
    }
}

/// Adds all that Vulkan guarantees a device of this version with these features, unless its file denies it.
pub fn with_guarantees(features: Features, version: Version, denied: Features) -> Features {
    let mut features = features.union(Features::versions_up_to(version));
    loop {
        let required = REQUIRED_FEATURES.iter().filter(|(condition, _)| features.contains_all(*condition));
        let more = features.union(required.map(|(_, feature)| *feature).collect::<Features>().without(denied));
        if more == features {
            // These come last: what an extension requires stays optional in the version that absorbs it.
            return features.union(Features::absorbed_by(version));
        }
        features = more;
    }
}

impl fmt::Debug for Device {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let known = || (0..LIMIT_COUNT as u16).map(Limit).filter_map(|limit| Some((limit, self.limit(limit)?)));
        out.debug_struct("Device")
            .field("name", &self.0.name)
            .field("version", &self.0.version)
            .field("features", &self.0.features)
            .field("limits", &fmt::from_fn(|out| out.debug_map().entries(known()).finish()))
            .finish()
    }
}
