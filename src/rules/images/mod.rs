//! Images, samplers and derivatives.

pub mod access;
pub mod attachments;
pub mod bindless;
pub mod derivatives;
pub mod footprints;
pub mod operands;
pub mod processing;
pub mod shape;
pub mod types;
pub mod uses;
