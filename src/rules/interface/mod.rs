//! Entry points, and the inputs and outputs of their stages.

pub mod components;
pub mod entry_points;
pub mod feedback;
pub mod list;
pub mod locations;
pub mod mesh;
pub mod others;
pub mod stages;
pub mod universal;
pub mod varyings;
