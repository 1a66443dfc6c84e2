//! The rules that no row can state, by subject. Each subject has the same name in `grammar/rules` and `tests/cases`.
//!
//! A function runs because a row names it, or because [`passes`] calls it.

pub mod binary;
pub mod buffers;
pub mod builtins;
pub mod cooperative;
pub mod debug;
pub mod decorations;
pub mod device;
pub mod environment;
pub mod extended;
pub mod flow;
pub mod functions;
pub mod graphs;
pub mod images;
pub mod interface;
pub mod kernels;
pub mod layout;
pub mod memory;
pub mod modes;
pub mod passes;
pub mod rays;
pub mod scratch;
pub mod sync;
pub mod tensors;
pub mod types;
pub mod uniformity;
pub mod values;
pub mod vendors;
