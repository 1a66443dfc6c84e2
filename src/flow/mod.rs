//! Graphs over a module: each function's control flow, dominators, and calls. Nothing here reports or recurses.

mod calls;
mod cfg;
mod dominators;
mod graph;

pub use calls::CallGraph;
pub use cfg::{Cfg, branch_targets};
pub use dominators::Dominators;
pub use graph::{Graph, Node};
