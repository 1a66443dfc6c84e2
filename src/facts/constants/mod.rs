//! The values of constants.

pub mod defaults;
mod exact;
pub mod fold;
