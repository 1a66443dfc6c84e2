//! Built-in variables.

pub mod held;
pub mod table;
pub mod uses;
pub mod values;
