//! Reports as JSON. `docs/command.md` describes the keys.

use alloc::string::String;
use alloc::vec::Vec;

use serde::{Serialize, Serializer};

use super::excerpt::Excerpt;
use super::locate::Located;
use crate::report::{Diagnostic, Location, Report, Rule, Severity};

/// A report as one line of JSON, without a line break.
pub fn json(report: &Report) -> String {
    to_string(report)
}

/// The same with the path, and with each place's line and text.
pub fn json_located(located: &Located) -> String {
    to_string(located)
}

/// Writing to memory fails only for maps whose keys are not strings, and there are none.
fn to_string(value: &impl Serialize) -> String {
    serde_json::to_string(value).unwrap_or_default()
}

#[derive(Serialize)]
struct ReportRow<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    path: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    name: Option<&'a str>,
    valid: bool,
    diagnostics: Vec<DiagnosticRow<'a>>,
    omitted_errors: usize,
    omitted_warnings: usize,
}

#[derive(Serialize)]
struct DiagnosticRow<'a> {
    severity: Severity,
    rule: Rule,
    message: &'a str,
    #[serde(flatten)]
    place: PlaceRow<'a>,
    found: Option<&'a str>,
    related: Vec<usize>,
    labels: Vec<LabelRow<'a>>,
    notes: &'a [String],
    help: Option<&'a str>,
    specification: &'a str,
    vuids: &'a [&'a str],
}

#[derive(Serialize)]
struct LabelRow<'a> {
    message: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    path: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    name: Option<&'a str>,
    #[serde(flatten)]
    place: PlaceRow<'a>,
}

#[derive(Serialize)]
struct PlaceRow<'a> {
    instruction: Option<usize>,
    offset: Option<usize>,
    operand_word: Option<usize>,
    #[serde(flatten)]
    line: Option<LineRow<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    source: Option<LineRow<'a>>,
}

#[derive(Serialize)]
struct LineRow<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    file: Option<&'a str>,
    line: usize,
    column: usize,
    text: &'a str,
}

impl<'a> ReportRow<'a> {
    fn new(report: &'a Report, located: Option<&'a Located>) -> Self {
        Self {
            path: located.map(Located::path),
            name: located.and_then(Located::name),
            valid: report.is_valid(),
            diagnostics: report.diagnostics().iter().map(|each| DiagnosticRow::new(each, located)).collect(),
            omitted_errors: report.omitted_errors(),
            omitted_warnings: report.omitted_warnings(),
        }
    }
}

impl<'a> DiagnosticRow<'a> {
    fn new(diagnostic: &'a Diagnostic, located: Option<&'a Located>) -> Self {
        let line = |file, at: &'a Excerpt| LineRow { file, line: at.line, column: at.column, text: &at.text };
        let place = |located: Option<&'a Located>, location: Option<Location>, excerpt: Option<&'a Excerpt>| PlaceRow {
            instruction: location.map(|location| location.instruction),
            offset: location.map(|location| location.offset),
            operand_word: location.map(|location| location.operand_word),
            line: excerpt.map(|excerpt| line(None, excerpt)),
            source: (located.zip(location).and_then(|(located, location)| located.source(location)))
                .map(|source| line(Some(&source.file), &source.excerpt)),
        };
        let labels = diagnostic.related.iter().map(|label| {
            let home = located.and_then(|located| located.home_of(label));
            let named = home.filter(|_| located.is_some_and(Located::is_in_pipeline));
            LabelRow {
                message: &label.text,
                path: named.map(Located::path),
                name: named.and_then(Located::name),
                place: place(home, Some(label.location), home.and_then(|home| home.excerpt(label.location))),
            }
        });
        let own_labels = diagnostic.related.iter().filter(|label| label.module.is_none());
        Self {
            severity: diagnostic.severity,
            rule: diagnostic.rule,
            message: &diagnostic.message,
            place: place(located, diagnostic.location, located.and_then(|located| located.excerpt_of(diagnostic))),
            found: diagnostic.found.as_deref(),
            related: own_labels.map(|label| label.location.instruction).collect(),
            labels: labels.collect(),
            notes: &diagnostic.notes,
            help: diagnostic.help.as_deref(),
            specification: &diagnostic.specification,
            vuids: &diagnostic.vuids,
        }
    }
}

impl Serialize for Located {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        ReportRow::new(self.report(), Some(self)).serialize(serializer)
    }
}

impl Serialize for Report {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        ReportRow::new(self, None).serialize(serializer)
    }
}

impl Serialize for Diagnostic {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        DiagnosticRow::new(self, None).serialize(serializer)
    }
}

impl Serialize for Rule {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.id())
    }
}

impl Serialize for Severity {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}
