//! Declarations of types.

pub mod aggregates;
pub mod pointers;
pub mod scalars;
pub mod unique;
