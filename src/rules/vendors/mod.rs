//! Instructions of single vendors that belong to no other subject.

pub mod intel;
pub mod saved_memory;
