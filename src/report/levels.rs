//! The caller's changes to the levels of rules.

use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::fmt;

use super::rule::vuid_number;
use super::{Cite, Level, Rule};
use crate::wording::{inert, nearest};

/// Which rules are errors, warnings or off.
///
/// A level set for a VUID beats one set for its rule, and both beat the two switches.
///
/// ```
/// use spvet::{Level, Options};
///
/// let mut options = Options::default();
/// options.levels.strict = true;
/// options.levels.set("operand-type", Level::Warn)?;
/// assert!(options.levels.set("undefined-id", Level::Allow).is_err());
/// # Ok::<(), spvet::LevelError>(())
/// ```
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Levels {
    /// Makes every rule an error, even those that are off by default.
    pub strict: bool,
    /// Makes every rule an error that warns by default.
    pub deny_warnings: bool,
    rules: Vec<(Rule, Level)>,
    vuids: Vec<(u32, Level)>,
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
    /// Sets the level of a rule id or a VUID, in either letter case. The last setting for a name counts.
    pub fn set(&mut self, name: &str, level: Level) -> Result<(), LevelError> {
        let named = Rule::from_id(&name.to_ascii_lowercase());
        let is_affected =
            |rule: &Rule| named == Some(*rule) || rule.vuids().any(|vuid| vuid.eq_ignore_ascii_case(name));
        if let Some(rule) = Rule::all().find(|rule| level != Level::Error && rule.is_fatal() && is_affected(rule)) {
            return Err(LevelError::Fatal(rule));
        }
        match (named, vuid_number(name)) {
            (Some(rule), _) => replace(&mut self.rules, rule, level),
            (_, Some(number)) => replace(&mut self.vuids, number, level),
            _ => return Err(LevelError::Unknown(name.into())),
        }
        Ok(())
    }

    /// As the options `allow`, `warn` and `deny` do, of which the last also takes `warnings`.
    pub(crate) fn set_as_option(&mut self, name: &str, level: Level) -> Result<(), String> {
        match (name, level) {
            ("warnings", Level::Error) => self.deny_warnings = true,
            ("warnings", _) => return Err("`warnings` goes only with `deny`; name the rules instead".into()),
            _ => self.set(name, level).map_err(|error| error.to_string())?,
        }
        Ok(())
    }

    /// False only if every rule that is off by default stays off.
    #[inline]
    pub(crate) fn may_raise(&self) -> bool {
        self.strict || !self.rules.is_empty() || !self.vuids.is_empty()
    }

    /// False only if every error stays one.
    #[inline]
    pub(crate) fn may_lower_errors(&self) -> bool {
        self.vuids.iter().any(|&(_, level)| level != Level::Error)
            || self.rules.iter().any(|&(rule, level)| level != Level::Error && rule.default_level() == Level::Error)
    }

    #[inline]
    pub(crate) fn of(&self, cite: Cite) -> Level {
        let raised = self.strict || self.deny_warnings && cite.level == Level::Warn;
        let chosen = find(&self.vuids, cite.vuid).or_else(|| find(&self.rules, cite.rule));
        chosen.unwrap_or(if raised { Level::Error } else { cite.level })
    }
}

impl Clone for Levels {
    fn clone(&self) -> Self {
        Self { rules: self.rules.clone(), vuids: self.vuids.clone(), ..*self }
    }

    /// Reuses the memory of `self`.
    fn clone_from(&mut self, source: &Self) {
        (self.strict, self.deny_warnings) = (source.strict, source.deny_warnings);
        self.rules.clone_from(&source.rules);
        self.vuids.clone_from(&source.vuids);
    }
}

fn find<K: PartialEq>(settings: &[(K, Level)], key: K) -> Option<Level> {
    settings.iter().find(|(other, _)| *other == key).map(|&(_, level)| level)
}

fn replace<K: PartialEq>(settings: &mut Vec<(K, Level)>, key: K, level: Level) {
    settings.retain(|(other, _)| *other != key);
    settings.push((key, level));
}

/// The rule id or VUID that `name` most likely stands for. A VUID is known by its number, and a rule by a part of its id.
fn nearest_name(name: &str) -> Option<&'static str> {
    let (ids, vuids) = (|| Rule::all().map(Rule::id), || Rule::all().flat_map(Rule::vuids));
    let number = name.rsplit('-').next().and_then(|digits| digits.parse::<u32>().ok());
    let ending = number.map(|number| format!("-{number:05}"));
    let by_number = ending.and_then(|ending| vuids().find(|vuid| vuid.ends_with(&ending)));
    let by_part = || ids().find(|id| id.split('-').any(|part| part == name));
    by_number.or_else(|| nearest(name, ids().chain(vuids()))).or_else(by_part)
}

impl fmt::Display for LevelError {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Unknown(name) => {
                write!(out, "no rule has the id or VUID `{}`; ", inert(name))?;
                match nearest_name(name) {
                    Some(known) => write!(out, "did you mean `{known}`?"),
                    None => out.write_str("`spvet --list-rules` shows them all"),
                }
            }
            Self::Fatal(rule) => write!(out, "`{rule}` is always an error: checking cannot go on past it"),
        }
    }
}

impl core::error::Error for LevelError {}
