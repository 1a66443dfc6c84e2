//! What the cases in `tests/cases` show of each rule, as text for `docs/rules.md`, where `--explain` finds it.

use std::collections::{BTreeMap, BTreeSet};

use spvet::input::Input;
use spvet::pipeline::Pipeline;
use spvet::{Diagnostic, Level, Options, Report, Rule, Severity, Validator};

use crate::support::{self, Case};

#[derive(Default)]
pub struct Shown {
    /// Messages by their wording, without names and numbers.
    warning_parts: BTreeMap<String, String>,
    strict_parts: BTreeMap<String, String>,
    example: Option<String>,
}

/// A diagnostic with the lines that it points at, from 0.
struct Finding {
    diagnostic: Diagnostic,
    lines: Vec<usize>,
}

pub fn of_each_rule() -> BTreeMap<Rule, Shown> {
    let mut shown: BTreeMap<Rule, Shown> = BTreeMap::new();
    for case in support::cases() {
        let plain = findings(&case, &case.text, &case.options);
        for Finding { diagnostic, .. } in &plain {
            if diagnostic.severity == Severity::Warning && diagnostic.rule.default_level() == Level::Error {
                note(&mut shown.entry(diagnostic.rule).or_default().warning_parts, diagnostic);
            }
        }
        for Finding { diagnostic, .. } in findings(&case, &case.text, &strict(&case.options)) {
            if diagnostic.rule.default_level() != Level::Allow && !has(&plain, &diagnostic) {
                note(&mut shown.entry(diagnostic.rule).or_default().strict_parts, &diagnostic);
            }
        }
    }
    for (rule, example) in best_examples() {
        shown.entry(rule).or_default().example = Some(example);
    }
    shown
}

fn findings(case: &Case, text: &str, options: &Options) -> Vec<Finding> {
    let (mut validator, input) = (Validator::new(), Input::new(text.as_bytes(), options.target));
    // Some cases are about text that does not assemble.
    let mut report = match &case.device {
        _ if input.words().is_none() => Report::default(),
        Some(device) => validator.validate_for_device(&input, options, device),
        None => validator.validate_input(&input, options),
    };
    if case.is_pipeline() {
        let mut pipeline = Pipeline::new(&[""; 0]);
        pipeline.add(&mut validator, "", &input, report);
        report = pipeline.finish(options, &[]).unwrap().remove(0);
    }
    let located = validator.locate("", &input, report);
    let finding = |diagnostic: &Diagnostic| {
        let places = diagnostic.related.iter().filter(|label| label.text != "also here").map(|label| label.location);
        let lines = places.chain(diagnostic.location).filter_map(|place| Some(located.excerpt(place)?.line - 1));
        Finding { diagnostic: diagnostic.clone(), lines: lines.collect() }
    };
    located.report().diagnostics().iter().map(finding).collect()
}

fn strict(options: &Options) -> Options {
    let mut options = options.clone();
    options.levels.strict = true;
    options
}

fn has(findings: &[Finding], wanted: &Diagnostic) -> bool {
    findings.iter().any(|found| (found.diagnostic.rule, found.diagnostic.location) == (wanted.rule, wanted.location))
}

fn note(parts: &mut BTreeMap<String, String>, diagnostic: &Diagnostic) {
    let wording = diagnostic.message.split('`').step_by(2).collect::<String>().replace(char::is_numeric, "");
    parts.entry(wording).or_insert_with(|| diagnostic.message.clone());
}

/// For each rule the shortest example. One at the rule's own level, usual, alone, whose mend writes something, comes first.
fn best_examples() -> BTreeMap<Rule, String> {
    let mut candidates = BTreeSet::new();
    for case in support::cases().iter().filter(|case| !case.mended_rules.is_empty()) {
        // A fault that takes two lines shows only in the case as written.
        for failing in case.single_faults().chain([case.text.clone()]) {
            let off_by_default = findings(case, &failing, &strict(&case.options)).into_iter();
            let off_by_default = off_by_default.filter(|found| found.diagnostic.rule.default_level() == Level::Allow);
            let all: Vec<_> = findings(case, &failing, &case.options).into_iter().chain(off_by_default).collect();
            for found in
                all.iter().filter(|found| case.marks.iter().any(|mark| mark.rule == found.diagnostic.rule.id()))
            {
                let Diagnostic { rule, severity, .. } = found.diagnostic;
                let is_lower = severity == Severity::Warning && rule.default_level() == Level::Error;
                let text = example(case, &failing, found);
                candidates.insert((rule, is_lower, case.is_rare, all.len(), !text.contains("\n+ "), text.len(), text));
            }
        }
    }
    candidates.into_iter().rev().map(|(rule, .., text)| (rule, text)).collect()
}

/// The lines that the mend changes, among those that the finding points at and those that define what it exchanges.
fn example(case: &Case, failing: &str, found: &Finding) -> String {
    let (failing, mended): (Vec<_>, Vec<_>) =
        (failing.lines().map(code).collect(), case.mended.lines().map(code).collect());
    let pairs = || failing.iter().zip(&mended);
    let ids =
        |line: &str| line.split(' ').filter(|word| word.starts_with('%')).map(String::from).collect::<BTreeSet<_>>();
    let rewritten = pairs().filter(|(old, new)| !old.is_empty() && !new.is_empty());
    let exchanged: BTreeSet<_> = rewritten.flat_map(|(old, new)| &ids(old) ^ &ids(new)).collect();
    let line = |(number, (old, new)): (usize, (&String, &String))| {
        let defines_exchanged = old.split_once(" = ").is_some_and(|(id, _)| exchanged.contains(id));
        match old == new {
            true if defines_exchanged || found.lines.contains(&number) => format!("  {old}\n"),
            true => String::new(),
            false => marked('-', old) + &marked('+', new),
        }
    };
    let lines: String = pairs().enumerate().map(line).collect();
    let flags = case.text.lines().find_map(|line| line.strip_prefix("; flags:")).unwrap_or_default();
    let Diagnostic { rule, severity, message, .. } = &found.diagnostic;
    let strict = if rule.default_level() == Level::Allow && rule.lint_group().is_none() { " --strict" } else { "" };
    let device = case.device.iter().map(|device| format!(" --device tests/devices.json --profile {}", device.name()));
    let device: String = device.collect();
    let options = format!("--target-env {}{device}{flags}{strict}", case.options.target);
    format!("Failing (-) and mended (+), with `{options}`:\n\n```diff\n{lines}  ; {severity}: {message}\n```\n")
}

/// A line without its comment.
fn code(line: &str) -> String {
    line.split(';').next().unwrap_or_default().split_whitespace().collect::<Vec<_>>().join(" ")
}

/// Each instruction of a line on its own.
fn marked(sign: char, line: &str) -> String {
    let words: Vec<_> = line.split_whitespace().collect();
    let starts = |at: usize| {
        let is_opcode = words[at].strip_prefix("Op").is_some_and(|rest| rest.starts_with(char::is_uppercase));
        at == 0 || words.get(at + 1) == Some(&"=") || is_opcode && words[at - 1] != "="
    };
    let ends = |at: usize| at + 1 == words.len() || starts(at + 1);
    let word = |at: usize| {
        let (before, after) =
            (if starts(at) { sign.to_string() } else { String::new() }, if ends(at) { "\n" } else { "" });
        format!("{before} {}{after}", words[at])
    };
    (0..words.len()).map(word).collect()
}

impl Shown {
    pub fn text(&self, rule: Rule) -> String {
        let list = |heading: String, parts: &BTreeMap<String, String>| {
            let items: String = parts.values().map(|message| format!("- {message}\n")).collect();
            if items.is_empty() { items } else { format!("\n{heading}\n\n{items}") }
        };
        list(
            format!("Findings such as these only warn, and `--allow {rule}:warnings` silences them alone:"),
            &self.warning_parts,
        ) + &list("Findings such as these are off without `--strict`:".into(), &self.strict_parts)
            + &self.example.as_ref().map(|example| format!("\n{example}")).unwrap_or_default()
    }
}
