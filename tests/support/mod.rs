//! Reads the cases in `tests/cases`. `docs/extending.md` describes their format.

#![allow(dead_code, reason = "each test program uses a part")]

use std::fmt;
use std::path::{Path, PathBuf};

use spvet::input::Input;
use spvet::requirements::Device;
use spvet::{Diagnostic, Level, Options, Report, Setting, Severity, Target, Validator, ValueKind};

const PIPELINE: &str = "--pipeline";

/// A finding that a case marks.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Mark {
    /// Counts from 1; 0 for the whole module.
    pub line: usize,
    pub rule: String,
    pub is_error: bool,
    /// The number at the end of a VUID.
    pub vuid: Option<u32>,
}

impl Mark {
    /// Reads `RULE` or `RULE@VUID`.
    fn parse(text: &str, line: usize, is_error: bool) -> Self {
        let (rule, vuid) = text.split_once('@').map_or((text, None), |(rule, vuid)| (rule, Some(vuid)));
        let vuid = vuid.map(|digits| digits.parse().unwrap_or_else(|_| panic!("`{text}` must end in a number")));
        Self { line, rule: rule.into(), is_error, vuid }
    }

    /// The mark that says all of a diagnostic.
    pub fn of(diagnostic: &Diagnostic, line: usize) -> Self {
        let vuid = diagnostic.vuids.first().map(|name| vuid_number(name));
        Self { line, rule: diagnostic.rule.id().into(), is_error: diagnostic.severity == Severity::Error, vuid }
    }

    /// A mark without a VUID says nothing of the finding's.
    pub fn fits(&self, found: &Self) -> bool {
        (self.line, &self.rule, self.is_error) == (found.line, &found.rule, found.is_error)
            && self.vuid.is_none_or(|vuid| found.vuid == Some(vuid))
    }
}

impl fmt::Display for Mark {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "line {}: {}: {}", self.line, if self.is_error { "error" } else { "warning" }, self.rule)?;
        self.vuid.map_or(Ok(()), |vuid| write!(out, "@{vuid:05}"))
    }
}

pub fn vuid_number(name: &str) -> u32 {
    name.rsplit('-').next().unwrap().parse().unwrap()
}

pub struct Case {
    pub path: PathBuf,
    pub options: Options,
    pub device: Option<Device>,
    /// Whether its faults are too unusual to serve as a rule's example, where another case has one.
    pub is_rare: bool,
    pub text: String,
    /// The text with every mend applied, which breaks no rule.
    pub mended: String,
    /// Each line as it is mended.
    mended_lines: Vec<String>,
    pub marks: Vec<Mark>,
    /// The rules of the marks that have a mend, or whose case adds lines.
    pub mended_rules: Vec<String>,
}

pub fn cases() -> Vec<Case> {
    let topics = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cases").read_dir().unwrap();
    let mut paths: Vec<_> =
        topics.flat_map(|topic| topic.unwrap().path().read_dir().unwrap()).map(|file| file.unwrap().path()).collect();
    paths.sort();
    paths.into_iter().map(Case::read).collect()
}

/// The words of every case, as written and mended, with its options.
pub fn modules() -> Vec<(Vec<u32>, Options)> {
    let both = |case: Case| [case.text, case.mended].map(|text| (text, case.options.clone()));
    let texts = cases().into_iter().flat_map(both);
    texts
        .filter_map(|(text, options)| Some((spvet::text::assemble(&text, options.target).ok()?.into_words(), options)))
        .collect()
}

impl Case {
    fn read(path: PathBuf) -> Self {
        let text = std::fs::read_to_string(&path).unwrap();
        let header = |name: &str| text.lines().find_map(|line| line.strip_prefix(name)).unwrap_or_default().trim();
        let options = options(header("; env:"), header("; flags:"));
        let device = Some(header("; device:")).filter(|name| !name.is_empty()).map(device);
        let (mut mended_lines, mut marks, mut mended_rules) = (Vec::new(), Vec::new(), Vec::new());
        for (index, line) in text.lines().enumerate() {
            let (marked, mend) = line.split_once(" =>").map_or((line, None), |(marked, mend)| (marked, Some(mend)));
            let mut parts = marked.split(';').map(str::trim);
            let line_number = if parts.next() == Some("") { 0 } else { index + 1 };
            let before = marks.len();
            for (level, rules) in
                parts.filter_map(|part| part.split_once(':')).filter(|(level, _)| ["error", "warning"].contains(level))
            {
                marks.extend(rules.split(',').map(|rule| Mark::parse(rule.trim(), line_number, level == "error")));
            }
            mended_rules.extend(marks[before..].iter().map(|mark| mark.rule.clone()));
            let replacement = mend.filter(|_| marks.len() > before).or(line.trim().strip_prefix("; add:"));
            let replacement = replacement.or(line.split_once("; mend:").map(|(_, mend)| mend));
            mended_lines.push(replacement.map_or(line.into(), |lines| lines.replace(" && ", " ")));
        }
        let mended = mended_lines.join("\n") + "\n";
        if mended.lines().eq(text.lines()) {
            mended_rules.clear();
        }
        let is_rare = text.lines().any(|line| line == "; rare");
        Self { path, options, device, is_rare, text, mended, mended_lines, marks, mended_rules }
    }

    /// Its path from the root of the project.
    pub fn name(&self) -> String {
        self.path.strip_prefix(env!("CARGO_MANIFEST_DIR")).unwrap().display().to_string()
    }

    /// With the flag `--pipeline`, its entry points are also checked together.
    pub fn is_pipeline(&self) -> bool {
        self.text.lines().any(|line| line.starts_with("; flags:") && line.contains(PIPELINE))
    }

    pub fn validate(&self, words: &[u32], options: &Options) -> Report {
        match &self.device {
            Some(device) => {
                let bytes: Vec<_> = words.iter().flat_map(|word| word.to_le_bytes()).collect();
                Validator::new().validate_for_device(&Input::new(&bytes, options.target), options, device)
            }
            None if self.is_pipeline() => spvet::pipeline::validate(&[words], options).unwrap().remove(0),
            None => spvet::validate(words, options),
        }
    }

    /// What the case's text, as written or mended, draws. A rule that is off by default is on only if a mark names it.
    pub fn findings(&self, text: &str) -> Result<Vec<(Mark, Diagnostic)>, String> {
        let line_of = |byte: usize| text[..byte].matches('\n').count() + 1;
        let assembly = spvet::text::assemble(text, self.options.target)
            .map_err(|error| format!("line {}: {error}", line_of(error.span.start)))?;
        let mut options = self.options.clone();
        let is_also_an_error = |mark: &Mark| self.marks.iter().any(|other| other.is_error && other.rule == mark.rule);
        let plain = self.validate(assembly.words(), &options);
        for mark in self.marks.iter().filter(|mark| !is_also_an_error(mark)) {
            let was_an_error = plain.errors().any(|error| error.rule.id() == mark.rule);
            let level = if was_an_error { Level::Error } else { Level::Warn };
            options.levels.set(&mark.rule, level).map_err(|error| error.to_string())?;
        }
        let report = self.validate(assembly.words(), &options);
        let found = report.diagnostics().iter().map(|diagnostic| {
            let span = diagnostic.location.and_then(|at| assembly.span(at.offset, 0));
            (Mark::of(diagnostic, span.map_or(0, |span| line_of(span.start))), diagnostic.clone())
        });
        Ok(found.collect())
    }

    /// For each line that has a mend, the text with all other mends applied.
    pub fn single_faults(&self) -> impl Iterator<Item = String> {
        let changed = self.text.lines().enumerate().filter(|&(index, line)| line != self.mended_lines[index]);
        changed.map(|(index, line)| {
            let mut lines = self.mended_lines.clone();
            lines[index] = line.into();
            lines.join("\n")
        })
    }
}

/// A profile of `tests/devices.json`.
pub fn device(name: &str) -> Device {
    Device::from_profiles(include_str!("../devices.json"), Some(name)).unwrap()
}

fn options(env: &str, flags: &str) -> Options {
    let target = if env.is_empty() { Target::default() } else { Target::from_name(env).expect("a target") };
    let mut options = Options::new(target);
    options.error_limit = 0;
    let mut words = flags.split_whitespace().filter(|&word| word != PIPELINE);
    while let Some(word) = words.next() {
        let flag = word.trim_start_matches('-');
        let (name, value) = flag.split_once('=').unwrap_or_else(|| match Setting::named(flag).unwrap().kind() {
            ValueKind::Switch => (flag, "true"),
            _ => (flag, words.next().expect("a value")),
        });
        options.set(name, value).unwrap();
    }
    options
}
