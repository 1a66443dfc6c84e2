//! The text of a baseline. `docs/projects.md` describes it, and each later release reads what this one writes.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

const VERSION: u64 = 1;

/// What tells findings apart from one build to the next.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Finding {
    /// Relative to the baseline's folder.
    pub path: String,
    /// That of the module, in a file with several.
    pub name: Option<String>,
    pub rule: String,
    pub subject: String,
    pub is_error: bool,
}

pub type Counts = BTreeMap<Finding, usize>;

#[derive(Deserialize)]
#[serde(expecting = "an object with `version` and `findings`")]
struct Head {
    version: u64,
}

#[derive(Deserialize)]
struct Document {
    findings: Vec<Row>,
}

#[derive(Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
struct Row {
    path: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    name: Option<String>,
    rule: String,
    subject: String,
    severity: RowSeverity,
    count: usize,
}

#[derive(Deserialize, Serialize, PartialEq)]
#[serde(rename_all = "lowercase")]
enum RowSeverity {
    Error,
    Warning,
}

pub fn parse(text: &str) -> Result<Counts, String> {
    let Head { version } = serde_json::from_str(text).map_err(|error| error.to_string())?;
    if version != VERSION {
        return Err(format!("it has version {version}, and this release of spvet reads version {VERSION}"));
    }
    let Document { findings } = serde_json::from_str(text).map_err(|error| error.to_string())?;
    let counts = findings.into_iter().map(|Row { path, name, rule, subject, severity, count }| {
        (Finding { path, name, rule, subject, is_error: severity == RowSeverity::Error }, count)
    });
    Ok(counts.collect())
}

/// One finding a line.
pub fn print(counts: &Counts) -> serde_json::Result<String> {
    let rows = counts.clone().into_iter().map(|(Finding { path, name, rule, subject, is_error }, count)| {
        let severity = if is_error { RowSeverity::Error } else { RowSeverity::Warning };
        serde_json::to_string(&Row { path, name, rule, subject, severity, count }).map(|row| format!("\n    {row}"))
    });
    let rows = rows.collect::<Result<Vec<_>, _>>()?.join(",");
    Ok(format!("{{\n  \"version\": {VERSION},\n  \"findings\": [{rows}\n  ]\n}}\n"))
}
