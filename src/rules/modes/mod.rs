//! Execution modes.

pub mod operands;
pub mod table;
pub mod workgroup;
