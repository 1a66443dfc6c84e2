//! Chooses a version and features that meet some needs, with nothing to spare.

use alloc::vec::Vec;

use crate::device::feature::Features;
use crate::device::model::with_guarantees;
use crate::device::needs::Needs;
use crate::device::tables::{DEPENDENCIES, Feature, Member, Place, Way};
use crate::grammar::Version;
use crate::sorted::sort_by_key;

pub struct Selection {
    /// The lowest under which the needs can be met.
    pub version: Version,
    /// What the version brings.
    core: Features,
    /// Those that the needs name, the extensions that provide them, and the extensions that those depend on.
    features: Features,
}

impl Selection {
    /// A conditional need counts once the selection has what it depends on.
    pub fn of(needs: &Needs) -> Self {
        let mut needs = needs.clone();
        loop {
            let selection = Self::of_choices(&needs);
            let offered = with_guarantees(selection.features, selection.version, Features::default());
            let due: Vec<_> = needs.conditional.extract_if(.., |(given, _)| offered.contains(*given)).collect();
            if due.is_empty() {
                return selection;
            }
            needs.choices.extend(due.into_iter().map(|(_, ways)| ways));
        }
    }

    fn of_choices(needs: &Needs) -> Self {
        let of_features = needs.choices.iter().filter_map(|ways| ways.iter().map(|way| way.lowest_version()).min());
        let of_limits = needs.limits.iter().map(|(limit, _)| limit.member().lowest_version());
        let version = of_features.chain(of_limits).max().unwrap_or(Version::V1_0);

        // A need that leaves less choice goes first, since what it takes may meet the others too.
        let usable = |ways: &Vec<Way>| ways.iter().copied().filter(|way| way.lowest_version() <= version).collect();
        let mut choices: Vec<Vec<_>> = needs.choices.iter().map(usable).collect();
        sort_by_key(&mut choices, Vec::len);

        // The extensions of a first attempt bring features of their own, which cost nothing to choose.
        let extensions = Self::greedy(version, &choices, needs).features().iter().filter(|it| it.extension().is_some());
        let free = with_guarantees(extensions.collect(), version, Features::default());
        choices.iter_mut().for_each(|ways| sort_by_key(ways, |way| !free.contains_all(*way)));
        Self::greedy(version, &choices, needs)
    }

    /// Takes the first way of each choice that is still open, then drops what later ones have made idle.
    fn greedy(version: Version, choices: &[Vec<Way>], needs: &Needs) -> Self {
        let mut named = Features::default();
        for ways in choices {
            if !Self::completed(version, named, needs).has_one_of(ways) {
                named.extend(ways.iter().take(1).flat_map(|way| way.features()));
            }
        }

        for feature in named.iter() {
            let dropped = Features::from_iter([feature]);
            let rest = named.without(dropped);
            let without = Self::completed(version, rest, needs);
            // A choice that has lost its feature may be met by another, which Vulkan guarantees with the rest.
            let guaranteed = with_guarantees(without.features, version, dropped);
            let is_met = |ways: &Vec<Way>| ways.iter().any(|way| guaranteed.contains_all(*way));
            if choices.iter().all(is_met) {
                named = rest;
            }
        }
        Self::completed(version, named, needs)
    }

    /// What a profile must state.
    pub fn features(&self) -> Features {
        self.features.without(self.core)
    }

    /// The structure to write a member in: one that is at hand, or else one that an extension can bring.
    pub fn place(&self, member: Member) -> &'static Place {
        let places = member.places();
        let at_hand = places.iter().find(|place| self.features.contains(place.provider));
        let within_reach = || places.iter().find(|place| place.provider.lowest_version() <= self.version);
        at_hand.or_else(within_reach).unwrap_or(&places[0])
    }

    fn has_one_of(&self, ways: &[Way]) -> bool {
        ways.iter().any(|way| self.features.contains_all(*way))
    }

    fn completed(version: Version, named: Features, needs: &Needs) -> Self {
        let core = Features::versions_up_to(version).union(Features::absorbed_by(version));
        let mut selection = Self { version, core, features: core.union(named) };
        let of_limits = needs.limits.iter().map(|(limit, _)| limit.member());
        for member in named.iter().filter_map(Feature::member).chain(of_limits) {
            selection.features.insert(selection.place(member).provider);
        }
        let mut pending: Vec<_> = selection.features().iter().collect();
        while let Some(feature) = pending.pop() {
            let dependencies = feature.extension().map_or(&[][..], |extension| extension.needs.of(&DEPENDENCIES));
            for &dependency in dependencies {
                let is_promoted = dependency.extension().is_some_and(|extension| extension.promoted <= version);
                if !is_promoted && !selection.features.contains(dependency) {
                    selection.features.insert(dependency);
                    pending.push(dependency);
                }
            }
        }
        selection
    }
}
