//! Findings across stages, on their way into the report of each module.

use alloc::string::ToString;
use alloc::vec::Vec;
use alloc::{format, vec};
use core::fmt::Display;

use super::summary::{Declared, Extent, Place, Stage};
use crate::device::Device;
use crate::options::Options;
use crate::report::{Cite, Diagnostic, Label, Level, Report, Severity};
use crate::target::Api;

pub struct Faults<'a> {
    options: &'a Options,
    devices: &'a [Device],
    /// By module.
    found: Vec<Found>,
}

#[derive(Clone)]
struct Found {
    report: Report,
    /// By device: whether none of the errors concerns it.
    spared: Vec<bool>,
}

/// A finding that can still be given details. It has no diagnostic if its rule is off.
pub struct Fault<'a> {
    diagnostic: Option<&'a mut Diagnostic>,
    module: usize,
}

impl<'a> Faults<'a> {
    pub fn new(options: &'a Options, devices: &'a [Device], modules: usize) -> Self {
        let nothing = Found { report: Report::default(), spared: vec![true; devices.len()] };
        Self { options, devices, found: vec![nothing; modules] }
    }

    /// One finding for all of `cites`, which share a rule, at the highest of their levels.
    #[cfg_attr(feature = "self-check", track_caller)]
    pub fn report(&mut self, cites: &[Cite], at: Place, message: impl Display) -> Fault<'_> {
        self.report_on(&|_| true, cites, at, &message)
    }

    /// The same for a fault that only some devices have.
    #[cfg_attr(feature = "self-check", track_caller)]
    pub fn report_on(
        &mut self,
        concerns: &dyn Fn(&Device) -> bool,
        cites: &[Cite],
        at: Place,
        message: &dyn Display,
    ) -> Fault<'_> {
        let is_vulkan = self.options.target.api() == Api::Vulkan;
        let cites = cites.iter().map(|&cite| Cite { vuid: if is_vulkan { cite.vuid } else { 0 }, ..cite });
        let level = |cite: &Cite| self.options.levels.of(*cite);
        let enabled = cites.filter(|cite| level(cite) != Level::Allow);
        #[cfg(feature = "self-check")]
        let reported_at = core::panic::Location::caller();
        let diagnostic = enabled.clone().max_by_key(level).map(|gravest| Diagnostic {
            rule: gravest.rule,
            severity: if level(&gravest) == Level::Error { Severity::Error } else { Severity::Warning },
            message: message.to_string(),
            location: Some(at.location),
            found: None,
            related: Vec::new(),
            notes: Vec::new(),
            help: None,
            specification: gravest.rule.specification().unwrap_or_default().into(),
            vuids: enabled.filter_map(Cite::vuid_name).collect(),
            #[cfg(feature = "self-check")]
            reported_at,
        });
        let Found { report: Report { diagnostics, .. }, spared } = &mut self.found[at.module];
        if diagnostic.as_ref().is_some_and(|it| it.severity == Severity::Error) {
            spared.iter_mut().zip(self.devices).for_each(|(is_spared, device)| *is_spared &= !concerns(device));
        }
        Fault { diagnostic: diagnostic.map(|diagnostic| diagnostics.push_mut(diagnostic)), module: at.module }
    }

    pub fn tell_if_cut_short(&mut self, stage: &Stage) {
        if stage.content.extent == Extent::CutShort {
            self.report(&[rule!("check-limit")], stage.at, text!("{stage} was not matched with the other stages"))
                .note("it uses very wide structs very many times");
        }
    }

    pub fn add_to(&mut self, reports: &mut [Report]) {
        for (report, found) in reports.iter_mut().zip(self.found.drain(..)) {
            let spared = report.spared.iter().zip(found.spared).map(|(alone, together)| alone & together).collect();
            report.extend(found.report, self.options.error_limit);
            report.spared = spared;
        }
    }
}

impl Fault<'_> {
    fn change(mut self, change: impl FnOnce(&mut Diagnostic)) -> Self {
        self.diagnostic.as_deref_mut().map(change);
        self
    }

    /// Labels a related place in any module.
    pub fn see(self, place: Place, text: impl Display) -> Self {
        let module = Some(place.module).filter(|&module| module != self.module);
        self.change(|it| it.related.push(Label { location: place.location, text: text.to_string(), module }))
    }

    /// Labels a use of a variable. Its line in the source is often known where that of the declaration is not.
    pub fn see_use(self, declared: &Declared) -> Self {
        match declared.used_at {
            Some(place) => self.see(place, "used here"),
            None => self,
        }
    }

    /// Labels what the other stage declares, and a use of each of the two.
    pub fn compare(self, own: &Declared, other: &Declared, other_stage: &Stage) -> Self {
        let fault = self.change(|it| it.found = Some(format!("{own} is {}", own.ty)));
        fault.see(other.at, text!("{other} is {} in {other_stage}", other.ty)).see_use(other).see_use(own)
    }

    pub fn note(self, text: impl Display) -> Self {
        self.change(|it| it.notes.push(text.to_string()))
    }

    pub fn help(self, text: impl Display) -> Self {
        self.change(|it| it.help = Some(text.to_string()))
    }
}
