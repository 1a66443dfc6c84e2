//! Uses that go against what a module declares elsewhere. None of these is an error by default.

pub mod builtins;
pub mod images;
pub mod memory;
mod path;
