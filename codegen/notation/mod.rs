//! The syntax that all rule files share. `docs/rule-files.md` describes it.

mod clause;
mod condition;
pub(super) mod cursor;
pub mod need;
mod pattern;
mod scope;
mod signature;
pub(super) mod sources;

pub use clause::{Clause, Qualifiers};
pub use condition::Condition;
pub use cursor::Cursor;
pub use pattern::{Number, Pattern, REGISTERS, Sort, Storage};
pub use scope::{Scope, function, is_named};
pub use signature::{Signature, Written};
pub use sources::{Section, Sources};
