//! Runs the tables over a module. It knows the shapes of the tables, and none of the rules in them.
//!
//! Each instruction first gets the generic checks of its operands. Its rows, and the functions that they name, run only
//! if those pass and no operand is poison. Such a function may therefore assume that the instruction fits the grammar,
//! and that each id names the sort of thing that its row says. It may assume nothing else: an earlier rule may have been
//! allowed.

mod asker;
mod clause;
mod condition;
mod context;
mod decoders;
pub mod driver;
mod expected;
mod interpreter;
mod operands;
mod pattern;
pub mod question;
mod reader;
mod roles;
mod rows;
mod signature;

pub use asker::{Asker, FeatureNeed, LimitNeed, Proviso};
pub use clause::Clause;
pub use condition::Condition;
pub use context::{Context, Method};
pub use pattern::Pattern;
pub use question::{Answer, Question};
pub use signature::Signature;
