//! What only OpenCL's kernels have.

pub mod arguments;
pub mod enqueue;
pub mod images;
