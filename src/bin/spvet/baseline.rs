//! The findings that a project already knows of. `docs/projects.md` gives the file's format, and each later release
//! reads what this one writes.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use spvet::output::Located;
use spvet::{Report, Severity};

use crate::files;
use crate::paths::{Root, inert, portable, printable};

const VERSION: u64 = 1;

/// What tells findings apart from one build to the next.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Finding {
    /// Relative to the baseline's folder.
    path: String,
    /// That of the module, in a file with several.
    name: Option<String>,
    rule: String,
    subject: String,
    is_error: bool,
}

type Counts = BTreeMap<Finding, usize>;

pub struct Baseline {
    pub path: PathBuf,
    root: Root,
    /// Nothing for a baseline that is being written, which takes every finding.
    recorded: Option<Counts>,
}

/// What a baseline made of one module.
pub struct Sifted {
    path: String,
    /// Nothing if the module was not wholly checked.
    known: Option<Counts>,
}

/// What it made of a run.
#[derive(Default)]
pub struct Ledger {
    known: Counts,
    checked: BTreeSet<String>,
    partly_checked: BTreeSet<String>,
}

/// Whether a finding says that other faults may have been missed.
pub fn stopped_early(report: &Report) -> bool {
    report.diagnostics().iter().any(|found| found.rule.is_fatal() || found.rule.id() == "partly-checked")
}

impl Baseline {
    pub fn to_write(path: &Path) -> Result<Self, String> {
        if path.metadata().is_ok_and(|existing| !existing.is_file()) {
            return Err(format!("cannot write a baseline to {}: it is not a regular file", printable(path)));
        }
        Ok(Self { path: path.into(), root: Root::of(path)?, recorded: None })
    }

    pub fn read(path: &Path) -> Result<Self, String> {
        let advised = |message| format!("{message}; `--write-baseline FILE` writes a baseline");
        let recorded = parse(&files::read_text(path).map_err(advised)?)
            .map_err(|cause| format!("cannot take a baseline from {}: {}", printable(path), inert(&cause)))?;
        Ok(Self { path: path.into(), root: Root::of(path)?, recorded: Some(recorded) })
    }

    pub fn is_being_written(&self) -> bool {
        self.recorded.is_none()
    }

    /// Takes the known findings out of the report of a module, if that was wholly checked.
    pub fn sift(&self, file: &Path, located: &mut Located, is_whole: bool) -> Sifted {
        let (path, name) = (portable(&self.root.relative(file)), located.name().map(String::from));
        if !is_whole {
            return Sifted { path, known: None };
        }
        let mut known = Counts::new();
        located.retain(|diagnostic, subject| {
            let (rule, is_error) = (diagnostic.rule.id().into(), diagnostic.severity == Severity::Error);
            let finding = Finding { path: path.clone(), name: name.clone(), rule, subject: subject.into(), is_error };
            let allowed = self.recorded.as_ref().map_or(usize::MAX, |recorded| count(recorded, &finding));
            let is_new = count(&known, &finding) >= allowed;
            if !is_new {
                *known.entry(finding).or_default() += 1;
            }
            is_new
        });
        Sifted { path, known: Some(known) }
    }

    /// How many recorded findings are no more: their file was checked without them, or does not exist.
    pub fn gone(&self, ledger: &Ledger) -> usize {
        let is_settled = |path: &String| {
            !ledger.partly_checked.contains(path)
                && (ledger.checked.contains(path) || !self.root.resolve(path).exists())
        };
        let settled = self.recorded.iter().flatten().filter(|(finding, _)| is_settled(&finding.path));
        let missing = settled.map(|(finding, recorded)| recorded - count(&ledger.known, finding));
        missing.fold(0, usize::saturating_add)
    }

    /// Replaces the file in one step, so that it is never seen half written.
    pub fn write(&self, ledger: &Ledger) -> io::Result<()> {
        let path = self.path.canonicalize().unwrap_or_else(|_| self.path.clone());
        let folder = path.parent().unwrap_or(&path);
        let mut draft = tempfile::Builder::new().make_in(folder, |draft| File::create_new(draft))?;
        draft.write_all(print(&ledger.known).map_err(io::Error::other)?.as_bytes())?;
        draft.as_file().sync_all()?;
        draft.persist(&path).map(drop).map_err(|failure| failure.error)
    }
}

fn count(counts: &Counts, finding: &Finding) -> usize {
    counts.get(finding).copied().unwrap_or(0)
}

impl Sifted {
    pub fn known(&self) -> usize {
        self.known.iter().flat_map(Counts::values).sum()
    }
}

impl Ledger {
    pub fn add(&mut self, Sifted { path, known }: Sifted) {
        if known.is_some() { &mut self.checked } else { &mut self.partly_checked }.insert(path);
        self.known.extend(known.into_iter().flatten());
    }

    pub fn known(&self) -> usize {
        self.known.values().sum()
    }

    pub fn partly_checked(&self) -> usize {
        self.partly_checked.len()
    }
}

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

fn parse(text: &str) -> Result<Counts, String> {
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
fn print(counts: &Counts) -> serde_json::Result<String> {
    let rows = counts.clone().into_iter().map(|(Finding { path, name, rule, subject, is_error }, count)| {
        let severity = if is_error { RowSeverity::Error } else { RowSeverity::Warning };
        serde_json::to_string(&Row { path, name, rule, subject, severity, count }).map(|row| format!("\n    {row}"))
    });
    let rows = rows.collect::<Result<Vec<_>, _>>()?.join(",");
    Ok(format!("{{\n  \"version\": {VERSION},\n  \"findings\": [{rows}\n  ]\n}}\n"))
}
