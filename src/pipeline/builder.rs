//! Gathers the summaries of modules, and runs the checks across them.

use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::fmt;

use super::error::PipelineError;
use super::faults::Faults;
use super::selection::Selection;
use super::shapes::Catalogue;
use super::stages::Graphics;
use super::summarize::Summarizer;
use super::summary::Stage;
use super::{builtins, interface, resources, stages, tessellation};
use crate::device::{Device, Feature};
use crate::grammar::Version;
use crate::input::Input;
use crate::module::{IdNames, in_host_order};
use crate::options::Options;
use crate::report::{Diagnostic, Report};
use crate::target::{Api, Target};
use crate::validator::Validator;
use crate::wording::inert;

/// Validates modules, given as words in either byte order, each by itself and as the stages of one pipeline.
///
/// The reports are in the order of the modules, which may be any.
pub fn validate(modules: &[&[u32]], options: &Options) -> Result<Vec<Report>, PipelineError> {
    let (mut validator, mut pipeline) = (Validator::new(), Pipeline::new(&[""; 0]));
    for (number, words) in modules.iter().enumerate() {
        let report = validator.validate(words, options);
        pipeline.add_words(&mut validator, &format!("module {number}"), &in_host_order(words), None, report);
    }
    pipeline.finish(options, &[])
}

/// The modules of a pipeline so far. It borrows nothing from them.
pub struct Pipeline {
    selection: Selection,
    catalogue: Catalogue,
    stages: Vec<Stage>,
    /// By module.
    reports: Vec<Report>,
    newest_spirv: Version,
    /// Whether some module is too broken to tell its stage.
    has_unknown_stage: bool,
    may_lack_stages: bool,
}

impl Pipeline {
    /// Has no modules yet. Where there are several entry points for a stage, those with one of `entry_names` count.
    pub fn new(entry_names: &[impl AsRef<str>]) -> Self {
        let selection = Selection::new(entry_names.iter().map(|name| String::from(name.as_ref())));
        let (catalogue, stages, reports, newest_spirv, has_unknown_stage, may_lack_stages) = Default::default();
        Self { selection, catalogue, stages, reports, newest_spirv, has_unknown_stage, may_lack_stages }
    }

    /// Says nothing of the set of stages, for a pipeline library or for modules that are only guessed to belong together.
    pub fn allow_missing_stages(&mut self) {
        self.may_lack_stages = true;
    }

    /// Adds a module with the `report` of its own validation. `path` is only a name for it.
    pub fn add(&mut self, validator: &mut Validator, path: &str, input: &Input, report: Report) {
        let array = input.name().map(|name| format!("[{name}]")).unwrap_or_default();
        let name = inert(format_args!("{path}{array}")).to_string();
        self.add_words(validator, &name, input.words().unwrap_or_default(), input.names(), report);
    }

    fn add_words(
        &mut self,
        validator: &mut Validator,
        name: &str,
        words: &[u32],
        names: Option<&dyn IdNames>,
        report: Report,
    ) {
        let is_sound = report.omitted_errors() == 0 && report.errors().all(concerns_device);
        validator.inspect(words, &Options::default(), names, |module| {
            let chosen = self.selection.choose(module, name, is_sound);
            self.has_unknown_stage |= !is_sound && chosen.is_empty();
            self.newest_spirv = self.newest_spirv.max(module.version);
            let mut summarizer = Summarizer::new(module, self.reports.len(), &mut self.catalogue);
            self.stages.extend(chosen.iter().map(|choice| summarizer.stage(choice, is_sound)));
        });
        self.reports.push(report);
    }

    /// Gives the report of each module, in order, with what the stages draw together. An invalid module draws no more.
    ///
    /// The feature maintenance4 is on if all `devices` have it; without any, the target decides.
    pub fn finish(mut self, options: &Options, devices: &[Device]) -> Result<Vec<Report>, PipelineError> {
        self.selection.settle(&mut self.stages, self.has_unknown_stage || self.may_lack_stages)?;
        let mut reports = self.reports_for(options, devices);
        // A fault of the stages together may concern only some of the devices.
        if devices.len() > 1 && reports != self.reports {
            for (number, device) in devices.chunks(1).enumerate() {
                for (report, alone) in reports.iter_mut().zip(self.reports_for(options, device)) {
                    report.spared.get_mut(number).into_iter().for_each(|spared| *spared = alone.runs_on(number));
                }
            }
        }
        Ok(reports)
    }

    fn reports_for(&self, options: &Options, devices: &[Device]) -> Vec<Report> {
        let target = match options.target {
            Target::VULKAN => options.target.for_version(self.newest_spirv),
            target => target,
        };
        let is_early_vulkan = target.api() == Api::Vulkan && target.api_version() < Version::V1_3;
        let has_maintenance4 = match devices {
            [] => !is_early_vulkan,
            _ => devices.iter().all(|device| device.has(Feature::maintenance4)),
        };

        let faults = &mut Faults::new(options, devices, self.reports.len());
        let graphics = Graphics { stages: &self.stages, is_whole: !self.may_lack_stages };
        if !self.has_unknown_stage {
            stages::check(graphics, faults);
            tessellation::check(graphics, devices, faults);
            for (producer, consumer) in graphics.interfaces() {
                interface::check(producer, consumer, has_maintenance4, faults);
                builtins::check(producer, consumer, faults);
            }
        }
        resources::check(&self.stages, faults);
        self.stages.iter().for_each(|stage| faults.tell_if_cut_short(stage));
        let mut reports = self.reports.clone();
        faults.add_to(&mut reports);
        reports
    }
}

/// What a device lacks or forbids leaves the module well formed.
fn concerns_device(error: &Diagnostic) -> bool {
    error.rule.id().starts_with("device-") || error.vuids.iter().any(|vuid| vuid.starts_with("VUID-RuntimeSpirv-"))
}

impl fmt::Debug for Pipeline {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.debug_struct("Pipeline").field("modules", &self.reports.len()).finish_non_exhaustive()
    }
}
