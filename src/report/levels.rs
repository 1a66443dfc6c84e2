//! The caller's changes to the levels of rules.

use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::fmt;

use super::rule::{Cite, Level, Rule, vuid_number};
use crate::wording::{inert, nearest};

/// Which rules are errors, warnings or off.
///
/// A level set for a VUID beats one set for its rule, and both beat the switches. A name that ends in `:warnings`
/// stands only for the checks of that rule or VUID that warn.
///
/// ```
/// use spvet::{Level, Options};
///
/// let mut options = Options::default();
/// options.levels.strict = true;
/// options.levels.set("operand-type", Level::Warn)?;
/// options.levels.set("decoration-target:warnings", Level::Allow)?;
/// assert!(options.levels.set("undefined-id", Level::Allow).is_err());
/// # Ok::<(), spvet::LevelError>(())
/// ```
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Levels {
    /// Makes every rule an error, even those that are off by default, but for [lints](Rule::lint_group).
    pub strict: bool,
    /// Makes every rule an error that warns by default.
    pub deny_warnings: bool,
    /// Turns off every rule that warns by default, for a caller that shows no warning. The other switches beat it.
    pub allow_warnings: bool,
    /// Makes an error of each warning that cites a RuntimeSpirv VUID: a device is given, so the module is to run.
    pub(crate) has_device: bool,
    /// Each overrides those before it. Those of rules come first.
    changes: Vec<Change>,
}

#[derive(Clone, Copy, Debug)]
struct Change {
    name: Name,
    only_warnings: bool,
    level: Level,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Name {
    Rule(Rule),
    Vuid(u32),
}

/// Why a level cannot be set.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum LevelError {
    /// No rule has this id or reports this VUID.
    Unknown(String),
    /// The rule is [fatal](Rule::is_fatal).
    Fatal(Rule),
}

impl Levels {
    /// Sets the level of a rule id, a VUID or a [group of lints](Rule::lint_group), in either letter case. The last
    /// setting for a name counts.
    pub fn set(&mut self, name: &str, level: Level) -> Result<(), LevelError> {
        let lowercase = name.to_ascii_lowercase();
        let whole = lowercase.strip_suffix(":warnings");
        let (given, only_warnings) = (&name[..whole.map_or(name.len(), str::len)], whole.is_some());
        let mut lints = Rule::all().filter(|rule| rule.lint_group() == Some(&lowercase[..given.len()])).peekable();
        if lints.peek().is_some() {
            return lints.try_for_each(|lint| self.set(&format!("{lint}{}", &name[given.len()..]), level));
        }
        let named = Rule::from_id(&lowercase[..given.len()]);
        let is_affected =
            |rule: &Rule| named == Some(*rule) || rule.vuids().any(|vuid| vuid.eq_ignore_ascii_case(given));
        let lowers_errors = level != Level::Error && !only_warnings;
        if let Some(rule) = Rule::all().find(|rule| lowers_errors && rule.is_fatal() && is_affected(rule)) {
            return Err(LevelError::Fatal(rule));
        }
        let name = named.map(Name::Rule).or_else(|| vuid_number(given).map(Name::Vuid));
        let name = name.ok_or_else(|| LevelError::Unknown(given.into()))?;
        self.changes.retain(|earlier| earlier.name != name || only_warnings && !earlier.only_warnings);
        let precedes = |earlier: &Change| matches!(earlier.name, Name::Rule(_)) || matches!(name, Name::Vuid(_));
        self.changes.insert(self.changes.partition_point(precedes), Change { name, only_warnings, level });
        Ok(())
    }

    /// As the options `allow`, `warn` and `deny` do, of which the first and the last also take `warnings`.
    pub(crate) fn set_as_option(&mut self, name: &str, level: Level) -> Result<(), String> {
        match (name, level) {
            ("warnings", Level::Error) => self.deny_warnings = true,
            ("warnings", Level::Allow) => self.allow_warnings = true,
            ("warnings", _) => {
                return Err("`warnings` goes only with `allow` and `deny`; name the rules instead".into());
            }
            _ => self.set(name, level).map_err(|error| error.to_string())?,
        }
        Ok(())
    }

    /// False only if every rule and clause that is off by default stays off.
    #[inline]
    pub(crate) fn may_raise(&self) -> bool {
        let mut raised = self.changes.iter().filter(|change| change.level != Level::Allow && !change.only_warnings);
        self.strict || raised.any(|change| !matches!(change.name, Name::Rule(rule) if !rule.is_optional()))
    }

    #[inline]
    pub(crate) fn of(&self, cite: Cite) -> Level {
        let raised = self.strict && cite.rule.lint_group().is_none()
            || cite.level == Level::Warn && (self.deny_warnings || self.has_device && cite.is_runtime());
        let mut level = match cite.level {
            _ if raised => Level::Error,
            Level::Warn if self.allow_warnings => Level::Allow,
            default => default,
        };
        for change in &self.changes {
            let is_named = change.name == Name::Rule(cite.rule) || change.name == Name::Vuid(cite.vuid);
            let warns = level == Level::Warn || cite.level == Level::Warn;
            if is_named && (warns || !change.only_warnings) {
                level = change.level;
            }
        }
        level
    }
}

impl Clone for Levels {
    fn clone(&self) -> Self {
        Self { changes: self.changes.clone(), ..*self }
    }

    /// Reuses the memory of `self`.
    fn clone_from(&mut self, source: &Self) {
        self.changes.clone_from(&source.changes);
        *self = Self { changes: core::mem::take(&mut self.changes), ..*source };
    }
}

/// The rule id or VUID that `name` most likely stands for. A VUID is known by its number, and a rule by a part of its id.
fn nearest_name(name: &str) -> Option<&'static str> {
    let (ids, vuids) = (|| Rule::all().map(Rule::id), || Rule::all().flat_map(Rule::vuids));
    let number = name.rsplit('-').next().and_then(|digits| digits.parse::<u32>().ok());
    let ending = number.map(|number| format!("-{number:05}"));
    let by_number = ending.and_then(|ending| vuids().find(|vuid| vuid.ends_with(&ending)));
    let by_part = || ids().find(|id| id.split('-').any(|part| part == name));
    by_number
        .or_else(|| nearest(name, ids().chain(Rule::all().filter_map(Rule::lint_group)).chain(vuids())))
        .or_else(by_part)
}

impl fmt::Display for LevelError {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Unknown(name) => {
                write!(out, "no rule has the id or VUID `{}`; ", inert(name))?;
                match nearest_name(name) {
                    _ if name.contains(':') => out.write_str("only `:warnings` may follow one"),
                    Some(known) => write!(out, "did you mean `{known}`?"),
                    None => out.write_str("`spvet --list-rules` shows them all"),
                }
            }
            Self::Fatal(rule) => write!(out, "`{rule}` is always an error: checking cannot go on past it"),
        }
    }
}

impl core::error::Error for LevelError {}
