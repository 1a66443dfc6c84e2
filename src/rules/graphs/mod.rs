//! Dataflow graphs and their operators.

pub mod ports;
pub mod tosa;
