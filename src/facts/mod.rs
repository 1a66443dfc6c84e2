//! What several rules want to know of a module. Nothing here recurses, or reports more than a limit that is passed.

pub mod constants;
pub mod descriptors;
mod floats;
pub mod flow;
pub mod interface;
mod known;
pub mod likeness;
pub mod pointers;
pub mod reach;
pub mod sizes;
pub mod source_text;
pub mod tensors;
pub mod types;
pub mod uniformity;

pub use known::Facts;
