//! The report of one module.

use alloc::vec::Vec;
use core::fmt;

use super::diagnostic::{Diagnostic, Severity};
use crate::sorted::sort_by_key;

/// The errors and warnings of one module, in module order.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Report {
    pub(crate) diagnostics: Vec<Diagnostic>,
    pub(crate) omitted_errors: usize,
    pub(crate) omitted_warnings: usize,
    /// With several devices, whether each is one that no error concerns.
    pub(crate) spared: Vec<bool>,
}

impl Report {
    /// Whether the module has no error. It may have warnings.
    pub fn is_valid(&self) -> bool {
        self.errors().next().is_none()
    }

    /// Whether the module runs on one of the devices that it was checked against, by its place among them.
    pub fn runs_on(&self, device: usize) -> bool {
        self.spared.get(device).copied().unwrap_or_else(|| self.is_valid())
    }

    /// The errors and warnings.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.diagnostics
    }

    /// The errors.
    pub fn errors(&self) -> impl Iterator<Item = &Diagnostic> {
        self.diagnostics.iter().filter(|diagnostic| diagnostic.severity == Severity::Error)
    }

    /// The warnings.
    pub fn warnings(&self) -> impl Iterator<Item = &Diagnostic> {
        self.diagnostics.iter().filter(|diagnostic| diagnostic.severity == Severity::Warning)
    }

    /// How many further errors were found past [`Options::error_limit`](crate::Options::error_limit).
    pub fn omitted_errors(&self) -> usize {
        self.omitted_errors
    }

    /// How many further warnings were found past the same limit.
    pub fn omitted_warnings(&self) -> usize {
        self.omitted_warnings
    }

    /// The report as an error if the module is invalid, for use with `?`.
    pub fn into_result(self) -> Result<Self, Self> {
        if self.is_valid() { Ok(self) } else { Err(self) }
    }

    /// How many warnings were found, whether kept or not.
    pub(crate) fn warnings_found(&self) -> usize {
        self.warnings().count() + self.omitted_warnings
    }

    /// How many errors and warnings were found, whether kept or not.
    pub(crate) fn found(&self) -> usize {
        self.diagnostics.len() + self.omitted_errors + self.omitted_warnings
    }

    /// Adds the findings of a later check of the same words, and keeps the first `error_limit` of each severity.
    pub(crate) fn extend(&mut self, later: Self, error_limit: usize) {
        self.spared.iter_mut().enumerate().for_each(|(device, spared)| *spared &= later.runs_on(device));
        self.diagnostics.extend(later.diagnostics);
        sort_by_key(&mut self.diagnostics, Diagnostic::order);
        self.omitted_errors += later.omitted_errors;
        self.omitted_warnings += later.omitted_warnings;
        let (mut errors, mut warnings) = (0, 0);
        self.diagnostics.retain(|diagnostic| {
            let (seen, omitted) = match diagnostic.severity {
                Severity::Error => (&mut errors, &mut self.omitted_errors),
                Severity::Warning => (&mut warnings, &mut self.omitted_warnings),
            };
            *seen += 1;
            let has_room = error_limit == 0 || *seen <= error_limit;
            *omitted += usize::from(!has_room);
            has_room
        });
    }
}

/// One line for each diagnostic.
impl fmt::Display for Report {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        if self.diagnostics.is_empty() {
            return out.write_str("the module is valid");
        }
        for (number, diagnostic) in self.diagnostics.iter().enumerate() {
            write!(out, "{}{diagnostic}", if number == 0 { "" } else { "\n" })?;
        }
        match self.omitted_errors {
            0 => Ok(()),
            more => write!(out, "\nand {}", crate::wording::count(more, "more error")),
        }
    }
}

impl core::error::Error for Report {}
