//! Branches and structured control flow.

pub mod blocks;
pub mod branches;
pub mod cases;
pub mod function;
pub mod phi;
pub mod reconvergence;
pub mod structure;
