//! The counts of a run, and the lines that give them.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use clap::builder::styling::{AnsiColor, Style};
use spvet::requirements::Requirements;
use spvet::{Rule, Severity};

use crate::check::Outcome;
use crate::devices::Scores;
use crate::status::Status;

pub const BAD: Style = AnsiColor::BrightRed.on_default().bold();
const GOOD: Style = AnsiColor::BrightGreen.on_default().bold();

#[derive(Default)]
pub struct Tally {
    pub modules: usize,
    pub invalid: usize,
    pub unread: usize,
    pub lacks_target: bool,
    pub scores: Scores,
    /// What all the modules need, and how many they are: some inputs hold none.
    pub union: Requirements,
    pub modules_in_union: usize,
    errors: usize,
    warnings: usize,
    by_rule: BTreeMap<(Rule, Severity), usize>,
}

impl Tally {
    pub fn add(&mut self, outcome: &Outcome) {
        let Ok(verdict) = outcome else {
            self.unread += 1;
            return;
        };
        self.modules += 1;
        self.invalid += usize::from(verdict.errors != 0);
        self.errors += verdict.errors;
        self.warnings += verdict.warnings;
        self.lacks_target |= verdict.lacks_target;
        verdict.runs.iter().for_each(|(device, runs)| self.scores.add(device, *runs));
        if let Some(requirements) = &verdict.requirements {
            self.union.merge(requirements);
            self.modules_in_union += 1;
        }
        verdict.rules.iter().for_each(|&rule| *self.by_rule.entry(rule).or_default() += 1);
    }

    pub fn status(&self) -> Status {
        match (self.unread, self.invalid) {
            (0, 0) => Status::Valid,
            (0, _) => Status::Invalid,
            _ => Status::Trouble,
        }
    }

    /// A line for each rule and severity, the commonest first.
    pub fn statistics(&self) -> String {
        let mut rows: Vec<_> = self.by_rule.iter().collect();
        rows.sort_by_key(|&(&(rule, severity), &number)| (Reverse(number), Reverse(severity), rule.id()));
        let width = rows.first().map_or(0, |(_, most)| most.to_string().len());
        let line = |(&(rule, severity), number): (&(Rule, Severity), _)| {
            format!("{number:width$}  {:7}  {rule}\n", severity.to_string())
        };
        rows.into_iter().map(line).collect()
    }

    /// "2 of 9 modules invalid, 3 errors, 1 warning".
    pub fn summary(&self) -> String {
        let modules = count(self.modules, "module");
        let verdict = match self.invalid {
            0 => format!("{GOOD}{modules} valid{GOOD:#}"),
            invalid => format!("{BAD}{invalid} of {modules} invalid{BAD:#}"),
        };
        let details = [(self.errors, "error"), (self.warnings, "warning"), (self.unread, "unreadable path")];
        let details = details.into_iter().filter(|(number, _)| *number != 0);
        details.fold(verdict, |line, (number, noun)| format!("{line}, {}", count(number, noun)))
    }
}

pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}
