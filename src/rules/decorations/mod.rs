//! Decorations and their targets.

pub mod instructions;
pub mod rounding;
pub mod subjects;
pub mod table;
pub mod targets;
pub mod values;
