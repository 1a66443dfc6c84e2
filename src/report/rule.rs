//! The catalogue of rules, compiled from the `rule` statements in `grammar/rules`.

use core::fmt;

use crate::grammar::{List, Str};

include!(generated!(path "rules"));

/// A rule, known by a stable kebab-case id. Its order and hash may change between releases.
///
/// ```
/// let rule = spvet::Rule::from_id("operand-type").unwrap();
/// assert_eq!(rule.default_level(), spvet::Level::Error);
/// ```
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Rule(pub(crate) u16);

/// What breaking a rule leads to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Level {
    /// Nothing, except in strict mode for a rule that is no [lint](Rule::lint_group).
    Allow,
    /// A warning.
    Warn,
    /// An error.
    Error,
}

/// The broad classes of error that SPIRV-Tools has result codes for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorClass {
    /// The words cannot be decoded.
    Binary,
    /// An id is undefined or names the wrong thing.
    Id,
    /// The control flow is wrong.
    Cfg,
    /// An instruction is in the wrong place.
    Layout,
    /// A capability is missing or not allowed.
    Capability,
    /// An extension is missing.
    Extension,
    /// The SPIR-V version is wrong.
    Version,
    /// Anything else.
    Data,
}

/// The key that finds a rule by its id.
struct RuleId(Rule);

impl phf_shared::PhfBorrow<str> for RuleId {
    fn borrow(&self) -> &str {
        self.0.id()
    }
}

struct RuleInfo {
    id: Str,
    level: Level,
    fatal: bool,
    group: Str,
    isolated: bool,
    is_optional: bool,
    class: ErrorClass,
    source: Str,
    vuids: List<u32>,
}

impl Rule {
    /// Every rule, by id.
    pub fn all() -> impl ExactSizeIterator<Item = Self> {
        (0..RULES.len() as u16).map(Self)
    }

    /// Looks an id up.
    pub fn from_id(id: &str) -> Option<Self> {
        RULES_BY_ID.get_key(id).map(|key| key.0)
    }

    /// Whether it, or one of its clauses, is off by default.
    pub(crate) fn is_optional(self) -> bool {
        self.info().is_optional
    }

    fn info(self) -> &'static RuleInfo {
        &RULES[usize::from(self.0)]
    }

    /// Its id, such as `operand-type`.
    pub fn id(self) -> &'static str {
        self.info().id.get()
    }

    /// Its level where no option changes it. Cases that `spirv-val` does not check may have a lower one.
    pub fn default_level(self) -> Level {
        self.info().level
    }

    /// Whether checking cannot go on past a failure, so that it is always an error.
    pub fn is_fatal(self) -> bool {
        self.info().fatal
    }

    /// The group of a lint: a rule about what only may happen, which is off, even in strict mode, unless it or its
    /// group is named.
    pub fn lint_group(self) -> Option<&'static str> {
        Some(self.info().group.get()).filter(|group| !group.is_empty())
    }

    /// Its class of error.
    pub fn class(self) -> ErrorClass {
        self.info().class
    }

    /// What it demands, in a few sentences.
    pub fn explanation(self) -> &'static str {
        EXPLANATIONS.split('\0').nth(self.0.into()).unwrap_or_default()
    }

    /// Where it is specified; nothing if each instruction's own description does that.
    pub fn specification(self) -> Option<&'static str> {
        Some(self.info().source.get()).filter(|source| !source.is_empty())
    }

    /// The Vulkan valid-usage ids that it can report.
    pub fn vuids(self) -> impl Iterator<Item = &'static str> {
        self.info().vuids.iter().filter_map(|&number| vuid_name(number))
    }

    /// Whether a failure says nothing against the instruction's result, so that its users are still judged.
    pub(crate) fn is_isolated(self) -> bool {
        self.info().isolated
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(self.id())
    }
}

impl fmt::Debug for Rule {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(self.id())
    }
}

impl fmt::Display for Level {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.pad(match self {
            Self::Allow => "allow",
            Self::Warn => "warn",
            Self::Error => "error",
        })
    }
}

fn vuid_name(number: u32) -> Option<&'static str> {
    VUIDS.binary_search_by_key(&number, |&(known, _)| known).ok().map(|place| VUIDS[place].1.get())
}

/// The number of a VUID that some rule reports.
pub(super) fn vuid_number(name: &str) -> Option<u32> {
    VUIDS.iter().find(|(_, known)| known.get().eq_ignore_ascii_case(name)).map(|&(number, _)| number)
}

/// A rule as one check uses it: with the VUID and the default level of that check.
#[derive(Clone, Copy)]
pub(crate) struct Cite {
    pub rule: Rule,
    /// The number at the end of the VUID, or 0.
    pub vuid: u32,
    pub level: Level,
}

impl Cite {
    /// The same rule at a lower default level, for a case that `spirv-val` does not check.
    pub const fn at_level(self, level: Level) -> Self {
        Self { level, ..self }
    }

    pub fn at_most_warn(self) -> Self {
        self.at_level(self.level.min(Level::Warn))
    }

    /// The rule as it is if `is_error`, or else no more than a warning.
    pub fn error_if(self, is_error: bool) -> Self {
        if is_error { self } else { self.at_most_warn() }
    }

    #[cold]
    pub fn is_runtime(self) -> bool {
        self.vuid_name().is_some_and(|name| name.starts_with("VUID-RuntimeSpirv-"))
    }

    pub fn vuid_name(self) -> Option<&'static str> {
        vuid_name(self.vuid)
    }
}
