//! The order of instructions in a module.

pub mod graphs;
pub mod placement;
pub mod sections;
