//! What validation yields: rules, their levels, findings, and diagnostics that outlive the module.

#[macro_use]
mod finding;

pub(crate) mod budget;
mod diagnostic;
pub(crate) mod findings;
pub(crate) mod levels;
mod outcome;
pub(crate) mod rule;

pub use diagnostic::{Diagnostic, Label, Location, Severity};
pub(crate) use finding::{Finding, Site};
pub(crate) use findings::{Checked, Findings, Reported};
pub use levels::{LevelError, Levels};
pub use outcome::Report;
pub(crate) use rule::Cite;
pub use rule::{ErrorClass, Level, Rule};
