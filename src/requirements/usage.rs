//! The features and limits that a module needs for what it does, beyond what it declares.

use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::fmt;

use crate::device::{Bound, Feature, Limit, Needs, Substitute, Way};
use crate::grammar::Version;
use crate::wording::thousands;

/// What the instructions and variables of an entry point, or of a whole module, need.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Usage {
    /// Each once, with the first use that needs it.
    pub features: Vec<NeededFeature>,
    /// Each once, with the value that covers every use.
    pub limits: Vec<NeededLimit>,
}

/// What one entry point needs, besides what its whole module does.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct EntryPointUsage {
    /// Its name, with control characters escaped.
    pub name: String,
    /// Its execution model, such as `Fragment`.
    pub model: String,
    /// Its needs.
    #[cfg_attr(feature = "serde", serde(flatten))]
    pub usage: Usage,
}

/// A use, and the ways in which a device can allow it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct NeededFeature {
    /// The use, in words.
    pub reason: String,
    /// Any one will do. Each lists the features, properties, extensions and versions that it takes together.
    pub any_of: Vec<Vec<String>>,
    /// Whether only some pipelines need it, so that a device without it draws a warning.
    pub depends_on_pipeline: bool,
    /// If only devices with some feature or extension need it, which.
    #[cfg_attr(feature = "serde", serde(skip_serializing_if = "Option::is_none"))]
    pub only_with: Option<String>,
    #[cfg_attr(feature = "serde", serde(skip))]
    ways: Vec<Way>,
    #[cfg_attr(feature = "serde", serde(skip))]
    given: Option<Feature>,
}

/// A value that a limit of the device must reach.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct NeededLimit {
    /// Such as `maxPushConstantsSize` or `maxComputeWorkGroupSize[0]`.
    pub name: String,
    /// The value.
    pub value: i64,
    /// Whether the device's must be this or less, as for `minTexelOffset`, and not this or more.
    pub or_less: bool,
    #[cfg_attr(feature = "serde", serde(skip))]
    limit: Limit,
    #[cfg_attr(feature = "serde", serde(skip))]
    substitute: Option<Substitute>,
}

impl NeededFeature {
    pub(super) fn new(reason: String, ways: Vec<Way>, given: Option<Feature>, depends_on_pipeline: bool) -> Self {
        let any_of = ways.iter().map(|way| way.features().map(|part| format!("{part:#}")).collect()).collect();
        Self { reason, any_of, depends_on_pipeline, only_with: given.map(|it| it.to_string()), ways, given }
    }

    pub(super) fn is_for(&self, feature: Feature) -> bool {
        self.ways == [Way::all([feature])] && self.given.is_none()
    }
}

impl NeededLimit {
    pub(super) fn new(limit: Limit, value: i64, substitute: Option<Substitute>) -> Self {
        Self { name: limit.to_string(), value, or_less: limit.bound() == Bound::Lower, limit, substitute }
    }
}

impl Usage {
    pub(super) fn add_feature(&mut self, need: NeededFeature) {
        match self.features.iter_mut().find(|known| (&known.ways, known.given) == (&need.ways, need.given)) {
            Some(known) if known.depends_on_pipeline && !need.depends_on_pipeline => *known = need,
            Some(_) => {}
            None => self.features.push(need),
        }
    }

    pub(super) fn add_limit(&mut self, need: NeededLimit) {
        match self.limits.binary_search_by_key(&need.limit, |known| known.limit) {
            Ok(place) if need.limit.covers(need.value, self.limits[place].value) => self.limits[place] = need,
            Ok(_) => {}
            Err(place) => self.limits.insert(place, need),
        }
    }

    pub(super) fn merge(&mut self, other: &Self) {
        other.features.iter().for_each(|need| self.add_feature(need.clone()));
        other.limits.iter().for_each(|need| self.add_limit(need.clone()));
    }

    pub(super) fn lowest_version(&self) -> Option<Version> {
        let of_all_devices = self.features.iter().filter(|need| need.given.is_none());
        let of_features = of_all_devices.filter_map(|need| need.ways.iter().map(|way| way.lowest_version()).min());
        of_features.chain(self.limits.iter().map(|need| need.limit.member().lowest_version())).max()
    }

    pub(super) fn add_to(&self, needs: &mut Needs) {
        for need in &self.features {
            match need.given {
                Some(given) => needs.require_given(given, &need.ways),
                None => needs.require(&need.ways, || need.reason.clone()),
            }
        }
        for need in &self.limits {
            needs.require_limit(need.limit, need.value);
            need.substitute.into_iter().for_each(|substitute| needs.allow_substitute(need.limit, substitute));
        }
    }

    /// A line for each need, each after a line break.
    pub(super) fn write(&self, indent: &str, out: &mut fmt::Formatter) -> fmt::Result {
        self.features.iter().try_for_each(|need| write!(out, "\n{indent}{need}"))?;
        self.limits.iter().try_for_each(|need| write!(out, "\n{indent}{need}"))
    }
}

impl fmt::Display for NeededFeature {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let ways: Vec<_> = self.any_of.iter().map(|parts| parts.join(" with ")).collect();
        write!(out, "{}: {}", self.reason, if ways.is_empty() { "no device".into() } else { ways.join(", or ") })?;
        self.only_with.iter().try_for_each(|given| write!(out, ", on a device with {given}"))?;
        out.write_str(if self.depends_on_pipeline { ", if the pipeline uses it" } else { "" })
    }
}

impl fmt::Display for NeededLimit {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "limit {}: {}{}", self.name, thousands(self.value), if self.or_less { " or less" } else { "" })
    }
}
