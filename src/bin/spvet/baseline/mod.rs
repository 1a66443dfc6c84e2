//! The findings that a project already knows of.

mod format;

use std::collections::BTreeSet;
use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use format::{Counts, Finding};
use spvet::output::Located;
use spvet::{Report, Severity};

use crate::files;
use crate::paths::{Root, inert, portable, printable};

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
        let recorded = format::parse(&files::read_text(path).map_err(advised)?)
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
        draft.write_all(format::print(&ledger.known).map_err(io::Error::other)?.as_bytes())?;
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
