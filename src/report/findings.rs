//! All that the checks of one module have found so far.

use alloc::collections::BTreeMap;
use alloc::vec::Vec;
use core::cell::RefCell;
use core::fmt::{self, Display, Write};

use super::diagnostic::{Diagnostic, Location, Severity};
use super::outcome::Report;
use super::rule::Rule;
use crate::limits::{LONG_INSTRUCTION, SHOWN_OF_LONG_INSTRUCTION};
use crate::module::ids::{HEADER_WORDS, Offset};
use crate::sorted::sort_by_key;

/// An error has been reported, so the check that found it stops.
pub struct Reported;

/// A warning or an allowed rule gives `Ok`: the check goes on, and may still find an error.
pub type Checked = Result<(), Reported>;

/// Orders diagnostics by their place, and then as they were found.
pub(super) type Key = (Offset, usize);

/// Stands for some texts without storing them: their FNV-1a hash.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Fingerprint(u64);

impl Fingerprint {
    pub fn add(&mut self, text: impl Display) {
        let _ = writeln!(self, "{text}");
    }
}

impl Write for Fingerprint {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        const PRIME: u64 = 0x100_0000_01b3;
        self.0 = text.bytes().fold(self.0, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(PRIME));
        Ok(())
    }
}

/// The diagnostics of one severity.
#[derive(Default)]
pub(super) struct Shelf {
    pub kept: BTreeMap<Key, Diagnostic>,
    pub found: usize,
}

impl Shelf {
    /// Whether it would keep another diagnostic of the instruction at `offset`, which has so many words.
    pub fn has_room(&self, offset: Offset, words: usize, limit: usize) -> bool {
        let own = || self.kept.range((offset, 0)..=(offset, usize::MAX)).count();
        let is_among_first = self.kept.last_key_value().is_some_and(|(last, _)| offset < last.0);
        (limit == 0 || self.kept.len() < limit || is_among_first)
            && (words <= LONG_INSTRUCTION || own() < SHOWN_OF_LONG_INSTRUCTION)
    }
}

#[derive(Default)]
pub(super) struct State {
    pub errors: Shelf,
    pub warnings: Shelf,
    /// The last operand that the module may not use at all. Nothing more needs saying about it.
    pub unavailable: Option<Location>,
    /// The first finding of each rule, VUID, cause and mend.
    pub causes: BTreeMap<(Rule, u32, u64, Fingerprint), (Severity, Key)>,
    pub spent: Spent,
}

/// How much of each [budget](super::budget) is used.
#[derive(Default)]
pub(super) struct Spent {
    pub on_errors: usize,
    pub on_warnings: usize,
}

impl State {
    pub fn shelf(&mut self, severity: Severity) -> &mut Shelf {
        if severity == Severity::Error { &mut self.errors } else { &mut self.warnings }
    }
}

#[derive(Default)]
pub struct Findings(pub(super) RefCell<State>);

impl Findings {
    /// Lets findings blame the last operand that the module may not use.
    pub fn forget_unavailable(&self) {
        self.0.borrow_mut().unavailable = None;
    }

    /// Hands over all that was found in `words`, and starts afresh.
    pub fn take_report(&mut self, words: &[u32]) -> Report {
        if self.0.get_mut().errors.found + self.0.get_mut().warnings.found == 0 {
            self.0.get_mut().spent = Spent::default();
            return Report::default();
        }
        let State { errors, warnings, .. } = self.0.take();
        let (omitted_errors, omitted_warnings) =
            (errors.found - errors.kept.len(), warnings.found - warnings.kept.len());
        let mut diagnostics: Vec<_> = errors.kept.into_values().chain(warnings.kept.into_values()).collect();
        sort_by_key(&mut diagnostics, Diagnostic::order);
        number_instructions(&mut diagnostics, words);
        Report { diagnostics, omitted_errors, omitted_warnings, ..Report::default() }
    }
}

fn number_instructions(diagnostics: &mut [Diagnostic], words: &[u32]) {
    let mut locations: Vec<&mut Location> = (diagnostics.iter_mut())
        .flat_map(|diagnostic| {
            diagnostic.related.iter_mut().map(|label| &mut label.location).chain(&mut diagnostic.location)
        })
        .collect();
    sort_by_key(&mut locations, |location| location.offset);
    let (mut offset, mut instruction) = (HEADER_WORDS, 0);
    for location in locations {
        while offset < location.offset {
            offset += words.get(offset).map_or(1, |head| (head >> 16).max(1) as usize);
            instruction += 1;
        }
        location.instruction = instruction;
    }
}
