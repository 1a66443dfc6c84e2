//! The cases reach nearly every place in `src` that reports a finding.
//!
//! `cargo test --test sites -- --nocapture` lists the places that they miss.

mod support;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

const LEAST_PERCENT: usize = 95;

/// The calls that report. The functions among them are `#[track_caller]` under the feature `self-check`.
const REPORTERS: [&str; 8] = [
    "fault!(",
    "ensure!(",
    "Finding::new(",
    ".must_be(",
    ".must_match(",
    "faults.report(",
    "faults.report_on(",
    "self.report(&",
];

/// A file, by its path from the root of the project, and a line and a column in it.
type Site = (PathBuf, usize, usize);

fn sites_in(path: &Path, source: &str) -> Vec<Site> {
    let mut sites = Vec::new();
    // Within a definition whose reports count as its callers': the line that will close it.
    let mut skipped_until = None;
    for (line, number) in source.lines().zip(1..) {
        let code = line.trim_start();
        if code.starts_with("macro_rules! fault")
            || code.starts_with("macro_rules! ensure")
            || code.contains("track_caller")
        {
            skipped_until = Some(format!("{}}}", &line[..line.len() - code.len()]));
        }
        skipped_until.take_if(|end| end == line);
        if skipped_until.is_none() && !code.starts_with("//") {
            for (start, call) in REPORTERS.iter().flat_map(|call| line.match_indices(call)) {
                let column = line[..start].chars().count() + 1 + call.find('.').map_or(0, |dot| dot + 1);
                sites.push((path.into(), number, column));
            }
        }
    }
    sites
}

fn sites() -> BTreeSet<Site> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let paths = walkdir::WalkDir::new(root.join("src")).into_iter().map(|entry| entry.unwrap().into_path());
    let sources = paths.filter(|path| path.extension().is_some_and(|extension| extension == "rs"));
    sources
        .flat_map(|path| sites_in(path.strip_prefix(root).unwrap(), &std::fs::read_to_string(&path).unwrap()))
        .collect()
}

/// Only a finding that is shown counts: not one that is off, or dropped as an echo, or folded into another.
fn reached() -> BTreeSet<Site> {
    let cases = support::cases();
    let findings = cases.iter().flat_map(|case| case.findings(&case.text).unwrap_or_default());
    let places = findings.map(|(_, diagnostic)| diagnostic.reported_at);
    places.map(|at| (at.file().into(), at.line() as usize, at.column() as usize)).collect()
}

fn list<'a>(sites: impl Iterator<Item = &'a Site>) -> String {
    sites.map(|(path, line, column)| format!("{}:{line}:{column}\n", path.display())).collect()
}

#[test]
fn the_cases_reach_the_places_that_report() {
    let (sites, reached) = (sites(), reached());
    print!("No case reaches:\n{}", list(sites.difference(&reached)));
    println!("The cases reach {} of {} places.", reached.len(), sites.len());
    assert!(reached.is_subset(&sites), "these report, but are not counted:\n{}", list(reached.difference(&sites)));
    assert!(reached.len() * 100 >= sites.len() * LEAST_PERCENT, "the cases reach less than {LEAST_PERCENT}%");
}
