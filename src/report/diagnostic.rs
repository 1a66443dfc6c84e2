//! One error or warning.

use alloc::string::String;
use alloc::vec::Vec;
use core::fmt;

use super::rule::Rule;

/// Whether a diagnostic makes its module invalid.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Severity {
    /// It does not.
    Warning,
    /// It does.
    Error,
}

/// An instruction, and perhaps one of its operands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub struct Location {
    /// Counts the module's instructions from 0.
    pub instruction: usize,
    /// Where the instruction starts, in words from the start of the module.
    pub offset: usize,
    /// Where the operand starts, in words from the start of the instruction; 0 for the whole instruction.
    pub operand_word: usize,
}

/// Another place that helps to understand a diagnostic.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Label {
    /// The place.
    pub location: Location,
    /// What it has to do with the diagnostic.
    pub text: String,
    /// If the place is in another module of a [pipeline](crate::pipeline), which one, counted from 0.
    pub module: Option<usize>,
}

/// One broken rule. Its texts hold no control characters from the module.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Diagnostic {
    /// The rule.
    pub rule: Rule,
    /// Whether it is an error or a warning.
    pub severity: Severity,
    /// What is wrong, in one line.
    pub message: String,
    /// Where it is wrong; nothing for the header or the whole module.
    pub location: Option<Location>,
    /// What the operand at `location` is, in a few words.
    pub found: Option<String>,
    /// Related places, the most telling first.
    pub related: Vec<Label>,
    /// Further facts. A note may have several lines.
    pub notes: Vec<String>,
    /// How to mend it, where that is known.
    pub help: Option<String>,
    /// The place in a specification that states the rule.
    pub specification: String,
    /// The Vulkan valid-usage ids, when the target is Vulkan.
    pub vuids: Vec<&'static str>,
    /// The place in spvet's source that reported it, for spvet's own tests.
    #[cfg(feature = "self-check")]
    #[doc(hidden)]
    pub reported_at: &'static core::panic::Location<'static>,
}

impl fmt::Display for Severity {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(if *self == Self::Error { "error" } else { "warning" })
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}[{}]: ", self.severity, self.rule)?;
        if let Some(location) = self.location {
            write!(out, "instruction {}: ", location.instruction)?;
        }
        out.write_str(&self.message)?;
        self.vuids.iter().try_for_each(|vuid| write!(out, " [{vuid}]"))
    }
}

impl Diagnostic {
    /// Those of the whole module come first, and the rest in the order of their instructions.
    pub(super) fn order(&self) -> usize {
        self.location.map_or(0, |location| location.offset + 1)
    }
}
