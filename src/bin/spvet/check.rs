//! Checks files and renders their reports. This is the part that runs in parallel.

use std::mem::take;
use std::ops::Range;
use std::path::Path;

use serde_json::json;
use spvet::grammar::{Capability, Op};
use spvet::input::Input;
use spvet::output::{self, Located};
use spvet::requirements::{Device, Requirements};
use spvet::{Checked, Report, Rule, Severity, Validator};

use crate::baseline::ModuleMatches;
use crate::choices::Format;
use crate::files::{Found, Source};
use crate::paths::{STANDARD_INPUT, unreadable};
use crate::plan::Plan;
use crate::pool::Weighed;
use crate::settings::Settings;
use crate::walk::Entry;

/// A checked module, or why there is none.
pub type Outcome = Result<Verdict, String>;

#[derive(Default)]
pub struct Verdict {
    pub errors: usize,
    pub warnings: usize,
    /// Those of each finding, for `--statistics`.
    pub rules: Vec<(Rule, Severity)>,
    /// What the baseline knows of it, if there is one.
    pub matches: Option<Box<ModuleMatches>>,
    /// Each device of `--devices`, and whether it runs the module.
    pub runs: Vec<(Device, bool)>,
    pub requirements: Option<Box<Requirements>>,
    /// Whether it is a shader, and no one chose a target.
    pub lacks_target: bool,
    pub stdout: String,
    pub stderr: String,
    pub graph: Option<String>,
    /// The report for the SARIF log, which is written in order.
    pub located: Option<Box<Located>>,
}

impl Weighed for Vec<Outcome> {
    fn bytes(&self) -> usize {
        const DIAGNOSTIC_BYTES: usize = 1024;
        let held = |verdict: &Verdict| {
            let diagnostics = verdict.located.as_ref().map_or(0, |located| located.report().diagnostics().len());
            verdict.stdout.len()
                + verdict.stderr.len()
                + verdict.graph.as_ref().map_or(0, String::len)
                + diagnostics * DIAGNOSTIC_BYTES
        };
        self.iter().map(|outcome| size_of::<Outcome>() + outcome.as_ref().map_or_else(String::len, held)).sum()
    }
}

/// The memory of one thread, kept from file to file.
#[derive(Default)]
pub struct Worker {
    pub validator: Validator,
    /// The last file that was not read ahead.
    buffer: Vec<u8>,
    /// The small files that wait to be checked, end to end.
    ahead: Vec<u32>,
}

/// Only a file of fewer words is read ahead.
const SMALL_WORDS: usize = 4 << 10;

impl Worker {
    /// Reads all the small files before it checks any: system calls in between would evict the validator's code from
    /// the processor's caches.
    pub fn check_all(&mut self, entries: Vec<Entry>, settings: &Settings) -> Vec<Outcome> {
        let (mut buffer, mut ahead) = (take(&mut self.buffer), take(&mut self.ahead));
        let ranges = read_ahead(&entries, &mut ahead);
        let mut outcomes = Vec::with_capacity(entries.len());
        for (entry, range) in entries.into_iter().zip(ranges) {
            let words = range.map(|range| &ahead[range]);
            let checked = entry.and_then(|file| self.check_file(&file, words, &mut buffer, settings, &mut outcomes));
            outcomes.extend(checked.err().map(Err));
        }
        (self.buffer, self.ahead) = (buffer, ahead);
        outcomes
    }

    /// Adds an outcome for each module of a file. Unless its `words` were read ahead, it is read into `buffer`.
    fn check_file(
        &mut self,
        file: &Found,
        words: Option<&[u32]>,
        buffer: &mut Vec<u8>,
        settings: &Settings,
        outcomes: &mut Vec<Outcome>,
    ) -> Result<(), String> {
        let plan = settings.plans.of(&file.path)?;
        let bytes = match words {
            Some(words) => Some(bytemuck::cast_slice(words)),
            None => file.read(buffer).map_err(|cause| unreadable(&file.path, &cause))?,
        };
        let mut check = |input: Input| outcomes.push(Ok(self.check_module(&file.path, &input, &plan, settings)));
        match bytes {
            Some(bytes) => Input::split(bytes, plan.checker.options().target).for_each(check),
            None => check(Input::too_large()),
        }
        Ok(())
    }

    fn check_module(&mut self, path: &Path, input: &Input, plan: &Plan, settings: &Settings) -> Verdict {
        let report = plan.checker.validate(&mut self.validator, input);
        let speaks_of_every_module =
            settings.format == Format::Json || settings.needs_requirements() || settings.baseline.is_some();
        let shows_warnings = settings.format != Format::Classic || settings.counts_rules;
        let is_clean = if shows_warnings { report.diagnostics().is_empty() } else { report.is_valid() };
        if is_clean && !speaks_of_every_module {
            return Verdict::new(input, &report, plan, settings);
        }
        let checked = plan.checker.describe(&mut self.validator, &name(path, settings.format), input, report);
        self.judge(path, input, checked, plan, settings)
    }

    /// Applies the baseline and the error limit, and renders what is left.
    pub fn judge(
        &mut self,
        path: &Path,
        input: &Input,
        mut checked: Checked,
        plan: &Plan,
        settings: &Settings,
    ) -> Verdict {
        let mut verdict = Verdict::new(input, checked.report(), plan, settings);
        verdict.requirements = checked.requirements.clone().map(Box::new);
        if !settings.lists_requirements {
            checked.requirements = None;
        }
        let located = &mut checked.located;
        if let Some(baseline) = &settings.baseline {
            let is_whole = self.is_wholly_checked(input, plan, located.report());
            verdict.matches = Some(baseline.remove_known(path, located, is_whole).into());
        }
        if settings.counts_rules {
            verdict.rules = located.report().diagnostics().iter().map(|found| (found.rule, found.severity)).collect();
        }
        located.truncate(plan.shown);
        verdict.graph = settings.args.graph.as_ref().and_then(|_| self.validator.graph(input, located.report()));
        verdict.render(checked, settings);
        verdict
    }

    /// A level may have silenced `partly-checked`, and an invalid module is not checked as it will be once specialized.
    fn is_wholly_checked(&mut self, input: &Input, plan: &Plan, report: &Report) -> bool {
        if report.diagnostics().is_empty() {
            return true;
        } else if stopped_early(report) {
            return false;
        }
        let mut options = plan.checker.options().clone();
        plan.checker.devices().iter().for_each(|device| device.relax(&mut options));
        let _ = options.set("warn", "partly-checked");
        let specialization = options.specialization.take();
        let unspecialized = self.validator.validate_input(input, &options);
        !stopped_early(&unspecialized) && (specialization.is_none() || unspecialized.is_valid())
    }
}

/// Reads the small files into `words`, end to end, and tells where each lies.
fn read_ahead(entries: &[Entry], words: &mut Vec<u32>) -> Vec<Option<Range<usize>>> {
    let mut end = 0;
    let read = |entry: &Entry| {
        let (start, file) = (end, entry.as_ref().ok().filter(|file| file.source == Source::Regular)?);
        words.resize(words.len().max(start + SMALL_WORDS), 0);
        end += file.read_small(&mut words[start..start + SMALL_WORDS])?;
        Some(start..end)
    };
    entries.iter().map(read).collect()
}

/// Whether a finding says that other faults may have been missed.
fn stopped_early(report: &Report) -> bool {
    report.diagnostics().iter().any(|found| found.rule.is_fatal() || found.rule.id() == "partly-checked")
}

impl Verdict {
    fn new(input: &Input, report: &Report, plan: &Plan, settings: &Settings) -> Self {
        let lacks_target = settings.is_watched && !plan.has_target && input.words().is_some_and(is_shader);
        Self { lacks_target, runs: plan.runs(report), ..Self::default() }
    }

    fn render(&mut self, checked: Checked, settings: &Settings) {
        let (located, report) = (&checked.located, checked.report());
        self.errors = report.errors().count() + report.omitted_errors();
        self.warnings = report.warnings().count() + report.omitted_warnings();
        let is_one_of_many = settings.has_many_files || located.name().is_some();
        self.stdout = checked.requirements_text().unwrap_or_default();
        match settings.format {
            Format::Human if settings.is_colored => self.stderr = output::human_colored(located),
            Format::Human => self.stderr = output::human(located),
            Format::Short => self.stderr = output::short(located),
            Format::Classic if is_one_of_many => self.stderr = output::classic_with_path(located),
            Format::Classic => self.stderr = output::classic(located),
            Format::Github => self.stdout += &output::github(located),
            Format::Json => self.stdout = self.json_line(&checked),
            Format::Sarif => self.located = Some(checked.located.into()),
        }
    }

    /// The library's object, with the keys that only the command has.
    fn json_line(&self, checked: &Checked) -> String {
        let mut line = checked.json();
        let mut add = |key, value| line.insert_str(line.len() - "}".len(), &format!(r#","{key}":{value}"#));
        if let Some(matches) = &self.matches {
            add("known", json!(matches.known()));
        }
        if !self.runs.is_empty() {
            add("devices", self.runs.iter().map(|(device, runs)| (device.name(), *runs)).collect());
        }
        line + "\n"
    }
}

/// What reports call a file.
pub fn name(path: &Path, format: Format) -> String {
    let is_for_people = matches!(format, Format::Human | Format::Short);
    if is_for_people && path == Path::new(STANDARD_INPUT) { "<stdin>".into() } else { path.to_string_lossy().into() }
}

/// Whether the capabilities that a module starts with, after its five words of header, include Shader.
fn is_shader(words: &[u32]) -> bool {
    let pairs = words.get(5..).unwrap_or_default().as_chunks().0.iter();
    let mut capabilities =
        pairs.map_while(|&[head, value]| (Op(head as u16) == Op::Capability).then_some(Capability(value)));
    capabilities.any(|capability| capability == Capability::Shader || capability.implies(Capability::Shader))
}
