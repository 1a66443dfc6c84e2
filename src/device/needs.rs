//! What some modules need of a device, all together.

use alloc::collections::BTreeSet;
use alloc::string::String;
use alloc::vec::Vec;

use super::limit::LimitValues;
use super::model::Device;
use super::tables::{Feature, Limit, Way};
use crate::sorted::SortedMap;

/// On a device with the feature, the limit can stand in for another.
pub type Substitute = (Feature, Limit);

/// What one module or several need of a device. It starts empty, or from a module's
/// [`Requirements`](crate::requirements::Requirements).
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Needs {
    /// One way of each is needed. None is empty, and the first way is preferred.
    pub(super) choices: BTreeSet<Vec<Way>>,
    /// The same, but only of a device that has the feature.
    pub(super) conditional: BTreeSet<(Feature, Vec<Way>)>,
    pub(super) limits: LimitValues,
    substitutes: SortedMap<Limit, Substitute>,
    /// What no device offers.
    pub(super) unmeetable: BTreeSet<String>,
}

impl Needs {
    /// Adds the needs of other modules.
    pub fn merge(&mut self, other: &Self) {
        self.choices.extend(other.choices.iter().cloned());
        self.conditional.extend(other.conditional.iter().cloned());
        self.substitutes.append(other.substitutes.clone());
        self.unmeetable.extend(other.unmeetable.iter().cloned());
        other.limits.iter().for_each(|(limit, value)| self.require_limit(limit, value));
    }

    /// Whether a device meets them all. A limit that it does not give counts as met.
    pub fn are_met_by(&self, device: &Device) -> bool {
        let has_one_of = |ways: &Vec<Way>| ways.iter().any(|way| device.has_all(*way));
        self.unmeetable.is_empty()
            && self.choices.iter().all(has_one_of)
            && self.conditional.iter().all(|(given, ways)| !device.has(*given) || has_one_of(ways))
            && self.limits.iter().all(|(limit, needed)| {
                device.shortfall(limit, needed).is_none() || self.is_substituted(limit, needed, device)
            })
    }

    pub(super) fn is_substituted(&self, limit: Limit, needed: i64, device: &Device) -> bool {
        let substitute = self.substitutes.get(limit);
        substitute.is_some_and(|&(with, other)| device.has(with) && device.shortfall(other, needed).is_none())
    }

    pub(crate) fn allow_substitute(&mut self, limit: Limit, substitute: Substitute) {
        self.substitutes.insert(limit, substitute);
    }

    /// Adds a need for one of some ways, the preferred one first. If there is none, `subject` names the need.
    pub(crate) fn require(&mut self, ways: &[Way], subject: impl FnOnce() -> String) {
        if ways.is_empty() {
            self.unmeetable.insert(subject());
        } else {
            self.choices.insert(ways.into());
        }
    }

    /// Adds a need that only a device with `given` has.
    pub(crate) fn require_given(&mut self, given: Feature, ways: &[Way]) {
        self.conditional.insert((given, ways.into()));
    }

    /// Adds a need for a limit to reach a value: upwards or downwards, as its bound says.
    pub(crate) fn require_limit(&mut self, limit: Limit, value: i64) {
        self.limits.widen(limit, value);
    }
}
