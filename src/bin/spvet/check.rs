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

use crate::baseline::{self, Sifted};
use crate::choices::Format;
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
    pub sifted: Option<Box<Sifted>>,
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
        let (mut buffer, mut ahead, mut end) = (take(&mut self.buffer), take(&mut self.ahead), 0);
        let read_ahead = |entry: &Entry| {
            let start = end;
            ahead.resize(ahead.len().max(start + SMALL_WORDS), 0);
            end += entry.as_ref().ok()?.read_small(&mut ahead[start..start + SMALL_WORDS])?;
            Some(start..end)
        };
        let ranges: Vec<_> = entries.iter().map(read_ahead).collect();
        let mut outcomes = Vec::with_capacity(entries.len());
        let mut check = |entry: Entry, range: Option<Range<usize>>, outcomes: &mut Vec<Outcome>| {
            let file = entry?;
            let plan = settings.plans.of(&file.path)?;
            let bytes = match range {
                Some(range) => Some(bytemuck::cast_slice(&ahead[range])),
                None => file.read(&mut buffer).map_err(|cause| unreadable(&file.path, &cause))?,
            };
            let mut check = |input: Input| outcomes.push(Ok(self.check(&file.path, &input, &plan, settings)));
            match bytes {
                Some(bytes) => Input::split(bytes, plan.checker.options().target).for_each(check),
                None => check(Input::too_large()),
            }
            Ok(())
        };
        for (entry, range) in entries.into_iter().zip(ranges) {
            if let Err(message) = check(entry, range, &mut outcomes) {
                outcomes.push(Err(message));
            }
        }
        (self.buffer, self.ahead) = (buffer, ahead);
        outcomes
    }

    fn check(&mut self, path: &Path, input: &Input, plan: &Plan, settings: &Settings) -> Verdict {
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
        checked.requirements.take_if(|_| !settings.lists_requirements);
        let located = &mut checked.located;
        if let Some(baseline) = &settings.baseline {
            let is_whole = self.is_wholly_checked(input, plan, located.report());
            verdict.sifted = Some(baseline.sift(path, located, is_whole).into());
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
        if report.diagnostics().is_empty() || baseline::stopped_early(report) {
            return report.diagnostics().is_empty();
        }
        let mut options = plan.checker.options().clone();
        plan.checker.devices().iter().for_each(|device| device.relax(&mut options));
        let _ = options.set("warn", "partly-checked");
        let specialization = options.specialization.take();
        let plain = self.validator.validate_input(input, &options);
        !baseline::stopped_early(&plain) && (specialization.is_none() || plain.is_valid())
    }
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

    fn json_line(&self, checked: &Checked) -> String {
        let mut line = checked.json();
        let mut add = |key, value| line.insert_str(line.len() - "}".len(), &format!(r#","{key}":{value}"#));
        if let Some(sifted) = &self.sifted {
            add("known", json!(sifted.known()));
        }
        if !self.runs.is_empty() {
            add("devices", self.runs.iter().map(|(device, runs)| (device.name(), *runs)).collect());
        }
        line + "\n"
    }
}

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
