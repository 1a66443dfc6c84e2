//! How a rule states a need. The same call tests it against devices and lists it as a requirement.

use core::fmt::{self, Display};

use super::context::Context;
use super::question::{Owner, Question, Wanted};
use crate::device::{Device, Feature, Limit, Way};
use crate::grammar::ExecutionModel;
use crate::module::{EntryPoint, FunctionIndex, Id};
use crate::report::{Cite, Finding, Site};
use crate::wording::{all_of, any_of, thousands};

/// States the needs of some entry points. An unmet need ends no check, since the next device may differ.
#[derive(Clone, Copy)]
pub struct Asker<'a> {
    question: &'a Question,
    owner: Owner,
}

/// One of some ways is needed.
#[derive(Clone, Copy)]
pub struct FeatureNeed<'a> {
    pub ways: &'a [Way],
    /// A device that lacks this needs none.
    pub given: Option<Feature>,
}

/// A limit that must reach an amount.
#[derive(Clone, Copy)]
pub struct LimitNeed {
    pub limit: Limit,
    pub proviso: Proviso,
}

/// What else bears on a limit.
#[derive(Clone, Copy)]
pub enum Proviso {
    None,
    /// The device keeps this much of it for itself.
    Less(Limit),
    /// It binds only a device with this feature, which the module does not need. So it is no requirement.
    Given(Feature),
    /// With this feature, this other limit will do too.
    Or(Feature, Limit),
}

impl<'a> From<&'a [Way]> for FeatureNeed<'a> {
    fn from(ways: &'a [Way]) -> Self {
        Self { ways, given: None }
    }
}

impl FeatureNeed<'_> {
    fn is_met_by(self, device: &Device) -> bool {
        self.ways.iter().any(|way| device.has_all(*way)) || self.given.is_some_and(|given| !device.has(given))
    }
}

impl LimitNeed {
    fn reserved(self, device: &Device) -> i64 {
        let Proviso::Less(reserved) = self.proviso else { return 0 };
        device.limit(reserved).map_or(0, |offered| offered.value)
    }

    fn is_met_by(self, device: &Device, amount: i64) -> bool {
        let reaches = |limit| device.shortfall(limit, amount.saturating_add(self.reserved(device))).is_none();
        reaches(self.limit)
            || match self.proviso {
                Proviso::Given(given) => !device.has(given),
                Proviso::Or(with, other) => device.has(with) && reaches(other),
                Proviso::None | Proviso::Less(_) => false,
            }
    }

    /// "phone offers 16,384".
    fn offer(self, device: &Device) -> impl Display {
        fmt::from_fn(move |out| {
            let Some(offered) = device.limit(self.limit) else { return Ok(()) };
            match offered.is_minimum {
                true => write!(out, "{} guarantees only Vulkan's minimum of ", device.name())?,
                false => write!(out, "{} offers ", device.name())?,
            }
            thousands(offered.value).fmt(out)?;
            match self.reserved(device) {
                0 => Ok(()),
                reserved => write!(out, " and reserves {}", thousands(reserved)),
            }
        })
    }
}

impl<'m> Context<'m> {
    /// For the entry points that reach the current function, or outside functions for all. Nothing if no one asks.
    #[inline]
    pub fn asker(&self) -> Option<Asker<'m>> {
        let owner = self.function.map_or(Owner::Module, |function| Owner::Function(function, None));
        Some(Asker { question: self.question?, owner })
    }
}

impl Asker<'_> {
    pub fn for_entry(self, entry: EntryPoint) -> Self {
        Self { owner: Owner::Entry(entry.inst.offset), ..self }
    }

    pub fn for_function(self, function: FunctionIndex) -> Self {
        Self { owner: Owner::Function(function, None), ..self }
    }

    pub fn for_variable(self, variable: Id) -> Self {
        Self { owner: Owner::Variable(variable), ..self }
    }

    /// For those of its entry points that are of one execution model.
    pub fn in_stage(self, model: ExecutionModel) -> Self {
        let Owner::Function(function, _) = self.owner else { return self };
        Self { owner: Owner::Function(function, Some(model.0)), ..self }
    }

    /// `what` is a noun phrase that can follow "does not offer".
    pub fn require<'s>(self, need: FeatureNeed, site: impl Into<Site<'s>>, cite: Cite, what: impl Display) {
        if self.question.lists_needs {
            self.question.note(self.owner, Wanted::Features { ways: need.ways.into(), given: need.given }, cite, &what);
        }
        if !self.question.devices.iter().all(|device| need.is_met_by(device)) {
            self.lacks_features(need, site.into(), cite, &what);
        }
    }

    /// `what` says who needs how much: "`%tile` needs 49,152 bytes of shared memory".
    pub fn require_limit<'s>(
        self,
        need: LimitNeed,
        amount: i64,
        site: impl Into<Site<'s>>,
        cite: Cite,
        what: impl Display,
    ) {
        if self.question.lists_needs && !matches!(need.proviso, Proviso::Given(_)) {
            let reserved = if let Proviso::Less(reserved) = need.proviso { reserved.guaranteed() } else { None };
            let substitute = if let Proviso::Or(with, other) = need.proviso { Some((with, other)) } else { None };
            let wanted = Wanted::Limit(need.limit, amount.saturating_add(reserved.unwrap_or(0)), substitute);
            self.question.note(self.owner, wanted, cite, &what);
        }
        if !self.question.devices.iter().all(|device| need.is_met_by(device, amount)) {
            self.falls_short(need, amount, site.into(), cite, &what);
        }
    }

    #[cold]
    fn lacks_features(self, need: FeatureNeed, site: Site, cite: Cite, what: &dyn Display) {
        let is_short = |device: &Device| !need.is_met_by(device);
        let short = self.question.devices.iter().filter(|device| is_short(device));
        let verb = if short.clone().count() == 1 { "does" } else { "do" };
        let (names, ways) = (&all_of(short.map(Device::name)), &any_of(need.ways));
        let message: &dyn Display = match need.ways {
            [] => &text!("{names} {verb} not offer {what}: the Vulkan registry lists no way to offer it"),
            _ => &text!("{names} {verb} not offer {what}: it needs {ways}"),
        };
        let finding = Finding::new(cite, site, message);
        // Each declaration has a finding of its own, and all uses that have one need share one.
        let features = need.ways.iter().flat_map(|way| way.features());
        let cause = features.fold(0u64, |cause, feature| cause.rotate_left(11) ^ u64::from(feature.0));
        self.report(if cite.rule == rule!("device-support").rule { finding } else { finding.cause(cause) }, is_short);
    }

    #[cold]
    fn falls_short(self, need: LimitNeed, amount: i64, site: Site, cite: Cite, what: &dyn Display) {
        let is_short = |device: &Device| !need.is_met_by(device, amount);
        let short = self.question.devices.iter().filter(|device| is_short(device));
        let (offers, limit) = (&all_of(short.map(|device| need.offer(device))), need.limit);
        let message = text!("{what}, but {offers} ({limit})");
        let finding = Finding::new(cite, site, &message).cause(u64::from(limit.0) << 48 ^ amount as u64);
        let finding = match need.proviso {
            Proviso::Or(with, other) => finding.note(format_args!("with {with}, a high enough {other} would do too")),
            Proviso::None | Proviso::Less(_) | Proviso::Given(_) => finding,
        };
        self.report(finding, is_short);
    }

    fn report(self, finding: Finding, is_short: impl Fn(&Device) -> bool) {
        if finding.emit().is_err() {
            let refuses = &mut self.question.answer.borrow_mut().refuses;
            refuses.iter_mut().zip(&self.question.devices).for_each(|(refuses, device)| *refuses |= is_short(device));
        }
    }
}
