//! Each case must give exactly the findings that it marks, and none once it is mended.
//!
//! `CASE=memory/ cargo test --test cases` runs the cases whose path contains that text.

mod support;

use std::collections::BTreeSet;

use spvet::{Level, Options, Rule, Severity};
use support::{Case, Mark};

/// The findings of a text with their messages. A rule that is off by default is on only if `marks` name it.
fn findings(text: &str, options: &Options, marks: &[Mark]) -> Result<Vec<(Mark, String)>, String> {
    let line_of = |byte: usize| text[..byte].matches('\n').count() + 1;
    let assembly = spvet::text::assemble(text, options.target)
        .map_err(|error| format!("line {}: {error}", line_of(error.span.start)))?;
    let mut options = options.clone();
    let is_also_an_error = |mark: &&Mark| marks.iter().any(|other| other.is_error && other.rule == mark.rule);
    let plain = spvet::validate(assembly.words(), &options);
    for mark in marks.iter().filter(|mark| !mark.is_error && !is_also_an_error(mark)) {
        let was_an_error = plain.errors().any(|error| error.rule.id() == mark.rule);
        options
            .levels
            .set(&mark.rule, if was_an_error { Level::Error } else { Level::Warn })
            .map_err(|error| error.to_string())?;
    }
    let report = spvet::validate(assembly.words(), &options);
    let found = report.diagnostics().iter().map(|diagnostic| {
        let line = diagnostic.location.and_then(|at| assembly.span(at.offset, 0)).map_or(0, |span| line_of(span.start));
        (
            Mark { line, rule: diagnostic.rule.id().into(), is_error: diagnostic.severity == Severity::Error },
            diagnostic.message.clone(),
        )
    });
    Ok(found.collect())
}

fn faults(case: &Case) -> Result<Vec<String>, String> {
    let found = findings(&case.text, &case.options, &case.marks)?;
    let missing = case.marks.iter().filter(|mark| found.iter().all(|(other, _)| other != *mark));
    let mut faults: Vec<_> =
        missing.map(|mark| format!("line {}: {} was not reported as marked", mark.line, mark.rule)).collect();
    let describe = |(mark, message): &(Mark, String)| {
        format!("line {}: {}[{}]: {message}", mark.line, if mark.is_error { "error" } else { "warning" }, mark.rule)
    };
    faults.extend(
        found
            .iter()
            .filter(|(mark, _)| !case.marks.contains(mark))
            .map(|finding| format!("unmarked, {}", describe(finding))),
    );
    if !case.mended_rules.is_empty() {
        let left =
            findings(&case.mended, &case.options, &case.marks).map_err(|cause| format!("once mended, {cause}"))?;
        faults.extend(left.iter().map(|finding| format!("once mended, {}", describe(finding))));
    }
    Ok(faults)
}

#[test]
fn cases_give_what_they_mark() {
    let (filter, mut failures) = (std::env::var("CASE").unwrap_or_default(), String::new());
    for case in support::cases().iter().filter(|case| case.path.to_string_lossy().contains(&filter)) {
        let name = case.path.strip_prefix(env!("CARGO_MANIFEST_DIR")).unwrap().display();
        failures
            .extend(faults(case).unwrap_or_else(|cause| vec![cause]).iter().map(|fault| format!("{name}: {fault}\n")));
    }
    assert!(failures.is_empty(), "\n{failures}");
}

/// Rules about input that a short text cannot express, which `header.rs`, `growth` and the tests of the command cover.
const TESTED_ELSEWHERE: &[&str] = &[
    "header",
    "module-size",
    "partly-checked",
    "id-bound",
    "limit-id-bound",
    "target-version",
    "not-spirv",
    "hex-syntax",
    "assembly-syntax",
    "device-support",
];

#[test]
fn every_rule_has_an_explanation_and_a_failing_and_a_passing_case() {
    let covered: BTreeSet<_> = support::cases().into_iter().flat_map(|case| case.mended_rules).collect();
    let untested: Vec<_> =
        Rule::all().filter(|rule| !covered.contains(rule.id()) && !TESTED_ELSEWHERE.contains(&rule.id())).collect();
    assert!(untested.is_empty(), "no case marks and mends {untested:?}");
    let unexplained: Vec<_> = Rule::all().filter(|rule| !rule.explanation().ends_with('.')).collect();
    assert!(unexplained.is_empty(), "no sentence explains {unexplained:?}");
}
