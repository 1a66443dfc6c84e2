//! The header, and instructions that do not fit the grammar.

pub mod encoding;
pub mod header;
pub mod operands;
