//! What a profile or one of its blocks states, and how such statements combine.

use super::feature::Features;
use super::limit::LimitValues;

#[derive(Clone, Default)]
pub struct Offer {
    pub has: Features,
    /// What it states to be false. That counts only where `has` does not say otherwise.
    pub lacks: Features,
    pub limits: LimitValues,
}

impl Offer {
    /// What holds when both hold.
    pub fn and(mut self, other: &Self) -> Self {
        other.limits.iter().for_each(|(limit, value)| self.limits.widen(limit, value));
        Self { has: self.has.union(other.has), lacks: self.lacks.union(other.lacks), limits: self.limits }
    }

    /// What holds when only one of the two need hold.
    pub fn or(self, other: &Self) -> Self {
        let lesser = self.limits.iter().filter_map(|(limit, own)| {
            let others = other.limits.get(limit)?;
            Some((limit, if limit.covers(own, others) { others } else { own }))
        });
        let limits = LimitValues(lesser.collect());
        Self { has: self.has.intersection(other.has), lacks: self.lacks.union(other.lacks), limits }
    }

    /// What holds when it is filled up from what it inherits.
    pub fn over(&self, inherited: &Self) -> Self {
        let limits = LimitValues(inherited.limits.iter().chain(self.limits.iter()).collect());
        Self { has: self.has.union(inherited.has.without(self.lacks)), lacks: self.lacks, limits }
    }
}
