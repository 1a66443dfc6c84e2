//! The findings that a project already knows of.

mod format;

use std::collections::BTreeSet;
use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use format::{Counts, Finding};
use spvet::Severity;
use spvet::output::Located;

use crate::files;
use crate::paths::{Root, inert, portable, printable};

pub struct Baseline {
    pub path: PathBuf,
    root: Root,
    /// Nothing for a baseline that is being written, which takes every finding.
    recorded: Option<Counts>,
}

/// The findings of one module that a baseline knows.
pub struct ModuleMatches {
    path: String,
    /// Nothing if the module was not wholly checked.
    known: Option<Counts>,
}

/// The same for a run, with the paths of its files.
#[derive(Default)]
pub struct RunMatches {
    known: Counts,
    checked: BTreeSet<String>,
    partly_checked: BTreeSet<String>,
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
    pub fn remove_known(&self, file: &Path, located: &mut Located, is_whole: bool) -> ModuleMatches {
        let (path, name) = (portable(&self.root.relative(file)), located.name().map(String::from));
        if !is_whole {
            return ModuleMatches { path, known: None };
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
        ModuleMatches { path, known: Some(known) }
    }

    /// How many recorded findings are no more: their file was checked without them, or does not exist.
    pub fn gone(&self, matches: &RunMatches) -> usize {
        let is_settled = |path: &String| {
            !matches.partly_checked.contains(path)
                && (matches.checked.contains(path) || !self.root.resolve(path).exists())
        };
        let settled = self.recorded.iter().flatten().filter(|(finding, _)| is_settled(&finding.path));
        let missing = settled.map(|(finding, recorded)| recorded - count(&matches.known, finding));
        missing.fold(0, usize::saturating_add)
    }

    /// Replaces the file in one step, so that it is never seen half written.
    pub fn write(&self, matches: &RunMatches) -> io::Result<()> {
        let path = self.path.canonicalize().unwrap_or_else(|_| self.path.clone());
        let folder = path.parent().unwrap_or(&path);
        let mut draft = tempfile::Builder::new().make_in(folder, |draft| File::create_new(draft))?;
        draft.write_all(format::print(&matches.known).map_err(io::Error::other)?.as_bytes())?;
        draft.as_file().sync_all()?;
        draft.persist(&path).map(drop).map_err(|failure| failure.error)
    }
}

fn count(counts: &Counts, finding: &Finding) -> usize {
    counts.get(finding).copied().unwrap_or(0)
}

impl ModuleMatches {
    pub fn known(&self) -> usize {
        self.known.iter().flat_map(Counts::values).sum()
    }
}

impl RunMatches {
    pub fn add(&mut self, ModuleMatches { path, known }: ModuleMatches) {
        let paths = if known.is_some() { &mut self.checked } else { &mut self.partly_checked };
        paths.insert(path);
        self.known.extend(known.into_iter().flatten());
    }

    pub fn known(&self) -> usize {
        self.known.values().sum()
    }

    pub fn partly_checked(&self) -> usize {
        self.partly_checked.len()
    }
}
