//! What must not differ between invocations: descriptors without NonUniform, and who comes to a derivative or barrier.

mod chain;
pub mod descriptors;
pub mod lints;
