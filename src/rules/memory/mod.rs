//! Variables, pointers, and the accesses through them.

pub mod access;
pub mod chains;
pub mod escapes;
pub mod logical;
pub mod masks;
pub mod objects;
pub mod parameters;
pub mod pointer_vectors;
pub mod reads;
pub mod storage;
pub mod variable_pointers;
pub mod variables;
pub mod writes;
