//! Cooperative matrices and vectors.

pub mod arrays;
pub mod callbacks;
pub mod matrices;
pub mod memory;
