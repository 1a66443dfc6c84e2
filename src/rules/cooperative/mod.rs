//! Cooperative matrices and vectors.

pub mod alignment;
pub mod arrays;
pub mod callbacks;
pub mod matrices;
pub mod memory;
