//! What libspvet and libspvet_c share: each thread's validator, the guard against panics, and C's strings and arrays.
//!
//! It exports no symbol, so each library has only its own.

mod failure;
mod pointers;
mod targets;
mod working_memory;

pub use failure::{Failure, guard, result_code};
pub use pointers::{array, c_string, text};
pub use targets::{TargetTexts, numbered_targets};
pub use working_memory::with_validator;
