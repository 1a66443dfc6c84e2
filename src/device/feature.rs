//! What a device has or lacks, and sets of that.

use core::{array, fmt};

use super::tables::{EXTENSIONS, ExtensionRow, FEATURE_COUNT, FEATURES, Feature, FeatureRow, Member, Way};
use crate::grammar::Version;

impl Feature {
    fn all() -> impl Iterator<Item = Self> + Clone {
        (0..FEATURE_COUNT as u16).map(Self)
    }

    /// Finds a device extension that concerns shaders.
    pub fn of_extension(name: &str) -> Option<Self> {
        let name_of = |row: &FeatureRow| if let FeatureRow::Extension(row) = row { row.name.get() } else { "" };
        let place = EXTENSIONS.of(&FEATURES).binary_search_by_key(&name, name_of).ok()?;
        EXTENSIONS.indexes().nth(place).map(Self)
    }

    pub fn row(self) -> &'static FeatureRow {
        &FEATURES[usize::from(self.0)]
    }

    pub fn extension(self) -> Option<&'static ExtensionRow> {
        if let FeatureRow::Extension(row) = self.row() { Some(row) } else { None }
    }

    /// A version or an extension has none.
    pub fn member(self) -> Option<Member> {
        match *self.row() {
            FeatureRow::Boolean(member) | FeatureRow::Value { member, .. } => Some(member),
            FeatureRow::Version(_) | FeatureRow::Extension(_) => None,
        }
    }

    /// The lowest Vulkan version under which a device can have it.
    pub fn lowest_version(self) -> Version {
        match *self.row() {
            FeatureRow::Version(lowest) | FeatureRow::Extension(ExtensionRow { lowest, .. }) => lowest,
            FeatureRow::Boolean(member) | FeatureRow::Value { member, .. } => member.lowest_version(),
        }
    }
}

impl Way {
    /// The lowest Vulkan version under which a device can have all its parts.
    pub fn lowest_version(self) -> Version {
        self.features().map(Feature::lowest_version).max().unwrap_or(Version::V1_0)
    }
}

impl Member {
    /// The lowest Vulkan version under which a device can have one of its structures.
    pub fn lowest_version(self) -> Version {
        self.places().iter().map(|place| place.provider.lowest_version()).min().unwrap_or(Version::V1_0)
    }
}

/// `Vulkan 1.2`, `VK_KHR_ray_query`, `shaderFloat64` or `VK_SHADER_STAGE_VERTEX_BIT in subgroupSupportedStages`.
/// With `{:#}` a member follows its structure.
impl fmt::Display for Feature {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self.row() {
            FeatureRow::Version(version) => write!(out, "Vulkan {version}"),
            FeatureRow::Extension(extension) => out.write_str(extension.name.get()),
            FeatureRow::Boolean(member) => member.fmt(out),
            FeatureRow::Value { member, name, .. } => write!(out, "{} in ", name.get()).and_then(|()| member.fmt(out)),
        }
    }
}

/// `shaderFloat16 with VK_KHR_shader_float16_int8`. An extension implies its version.
impl fmt::Display for Way {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let is_version = |feature: &Feature| matches!(feature.row(), FeatureRow::Version(_));
        let extensions = self.features().filter(|feature| feature.extension().is_some());
        let versions = self.features().filter(|feature| is_version(feature) && extensions.clone().next().is_none());
        let parts =
            self.features().filter(|feature| feature.member().is_some()).chain(extensions.clone()).chain(versions);
        let separators = [""].into_iter().chain(core::iter::repeat(" with "));
        separators.zip(parts).try_for_each(|(separator, part)| write!(out, "{separator}{part}"))
    }
}

impl fmt::Debug for Feature {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{self}")
    }
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Features([u64; FEATURE_COUNT.div_ceil(64)]);

impl Features {
    /// A version and those before it.
    pub fn versions_up_to(version: Version) -> Self {
        Feature::all().filter(|feature| matches!(feature.row(), FeatureRow::Version(own) if *own <= version)).collect()
    }

    /// The extensions that are wholly part of a version.
    pub fn absorbed_by(version: Version) -> Self {
        let is_absorbed = |row: &ExtensionRow| row.promoted <= version && !row.is_optional;
        Feature::all().filter(|feature| feature.extension().is_some_and(is_absorbed)).collect()
    }

    pub fn contains(&self, feature: Feature) -> bool {
        self.0[usize::from(feature.0 / 64)] >> (feature.0 % 64) & 1 != 0
    }

    pub fn contains_all(&self, way: Way) -> bool {
        way.features().all(|feature| self.contains(feature))
    }

    pub fn insert(&mut self, feature: Feature) {
        self.0[usize::from(feature.0 / 64)] |= 1 << (feature.0 % 64);
    }

    pub fn union(self, other: Self) -> Self {
        Self(array::from_fn(|word| self.0[word] | other.0[word]))
    }

    pub fn intersection(self, other: Self) -> Self {
        Self(array::from_fn(|word| self.0[word] & other.0[word]))
    }

    pub fn without(self, other: Self) -> Self {
        Self(array::from_fn(|word| self.0[word] & !other.0[word]))
    }

    pub fn iter(self) -> impl Iterator<Item = Feature> + Clone {
        Feature::all().filter(move |feature| self.contains(*feature))
    }
}

impl Extend<Feature> for Features {
    fn extend<T: IntoIterator<Item = Feature>>(&mut self, features: T) {
        features.into_iter().for_each(|feature| self.insert(feature));
    }
}

impl FromIterator<Feature> for Features {
    fn from_iter<T: IntoIterator<Item = Feature>>(features: T) -> Self {
        let mut set = Self::default();
        set.extend(features);
        set
    }
}

impl fmt::Debug for Features {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.debug_set().entries(self.iter()).finish()
    }
}
