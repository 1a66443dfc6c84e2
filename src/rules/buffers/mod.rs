//! Explicit layout, resources and descriptor heaps.

pub mod bindings;
pub mod faults;
pub mod heaps;
pub mod measure;
pub mod members;
pub mod remedy;
pub mod report;
pub mod resources;
pub mod roots;
pub mod shapes;
