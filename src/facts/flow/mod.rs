//! Graphs over a module: each function's control flow, dominators, and calls. Nothing here reports or recurses.

mod calls;
mod cfg;
mod dominators;
mod graph;
mod nesting;
mod search;
mod structure;

pub use calls::CallGraph;
pub use cfg::{Cfg, branch_targets};
pub use dominators::Dominators;
pub use graph::{Graph, Link, Node};
pub use nesting::Nesting;
pub use search::DepthFirst;
pub use structure::{Construct, ConstructIndex, ConstructKind, Structure};
