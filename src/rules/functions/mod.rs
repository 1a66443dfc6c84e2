//! Functions, calls and linkage.

pub mod calls;
pub mod definitions;
pub mod form;
pub mod linkage;
