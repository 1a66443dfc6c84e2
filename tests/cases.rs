//! Each case must give exactly the findings that it marks, and none once it is mended.
//!
//! `CASE=memory/ cargo test --test cases` runs the cases whose path contains that text.

mod support;

use std::collections::BTreeSet;

use spvet::{Diagnostic, Rule};
use support::{Case, Mark};

/// How a case differs from what it marks.
fn faults(case: &Case) -> Result<Vec<String>, String> {
    let describe = |(mark, diagnostic): &(Mark, Diagnostic)| format!("{mark}: {}", diagnostic.message);
    let found = case.findings(&case.text)?;
    let missing = case.marks.iter().filter(|mark| !found.iter().any(|(finding, _)| mark.fits(finding)));
    let unmarked = found.iter().filter(|(finding, _)| !case.marks.iter().any(|mark| mark.fits(finding)));
    let mut faults: Vec<_> = missing.map(|mark| format!("not reported, {mark}")).collect();
    faults.extend(unmarked.map(|finding| format!("unmarked, {}", describe(finding))));
    if !case.mended_rules.is_empty() {
        let left = case.findings(&case.mended).map_err(|cause| format!("once mended, {cause}"))?;
        faults.extend(left.iter().map(|finding| format!("once mended, {}", describe(finding))));
    }
    Ok(faults)
}

#[test]
fn cases_give_what_they_mark() {
    let (filter, mut failures) = (std::env::var("CASE").unwrap_or_default(), String::new());
    let mut cases = support::cases();
    cases.retain(|case| case.name().contains(&filter));
    assert!(!cases.is_empty(), "CASE={filter} selects no case");
    for case in cases {
        let faults = faults(&case).unwrap_or_else(|cause| vec![cause]);
        failures.extend(faults.iter().map(|fault| format!("{}: {fault}\n", case.name())));
    }
    assert!(failures.is_empty(), "\n{failures}");
}

#[test]
fn what_a_case_needs_of_its_device_a_large_one_has() {
    for mut case in support::cases().into_iter().filter(|case| case.device.is_some()) {
        case.device = Some(support::device("large"));
        let mut left = case.findings(&case.text).unwrap();
        left.retain(|(mark, _)| mark.rule.starts_with("device-") && mark.rule != "device-support");
        assert!(left.is_empty(), "{}: {}", case.name(), left[0].1.message);
    }
}

/// Rules about input that a short text cannot express, which `header.rs`, `growth` and the tests of the command cover.
const TESTED_ELSEWHERE: &[&str] = &[
    "header",
    "module-size",
    "check-limit",
    "partly-checked",
    "id-bound",
    "limit-id-bound",
    "target-version",
    "not-spirv",
    "hex-syntax",
    "assembly-syntax",
    "pipeline-constant",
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
