//! Capabilities, extensions and versions.

pub mod availability;
pub mod capabilities;
