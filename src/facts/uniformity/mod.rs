//! Which values and blocks of a shader may differ between invocations.
//!
//! One graph has a node for each value and block, and an edge to whatever depends on it. What a source of divergence
//! reaches may differ, and the path is the explanation. A value counts as uniform if the invocations that compute it
//! together agree on it, even where others have branched away.
//!
//! The graph has a bounded number of edges for each operand, and a search visits each node at most twice.

mod control;
mod dependences;
mod graph;
mod sources;

pub use dependences::Uniformity;
pub use graph::{Divergence, StepKind};
pub use sources::Groups;
