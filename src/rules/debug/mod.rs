//! Names, sources and debug information.

pub mod graphs;
pub mod indexes;
pub mod info;
pub mod names;
pub mod reflection;
pub mod source_text;
