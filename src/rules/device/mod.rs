//! What a module needs of a device. These run only if a caller asks.
//!
//! `rows` and `tables` interpret the clauses. The files by subject hold the functions that clauses name after `by`.

mod ask;
mod builtins;
pub mod declarations;
mod floats;
mod instructions;
mod interface;
mod resources;
pub mod rows;
pub mod stage;
mod streams;
pub mod tables;
mod variables;
mod workgroup;
