//! The Khronos grammar as static tables.
//!
//! Opcodes and enumerants are newtypes with a constant for each name and alias, so a program keeps compiling when
//! Khronos renames one or adds more.
//!
//! ```
//! use spvet::grammar::{Capability, ExtSet, Op, OperandKind};
//!
//! let add = Op::from_name("OpIAdd").and_then(Op::entry).unwrap();
//! assert_eq!(add.operands()[2].name(), "Operand 1");
//! assert!(Capability::Geometry.implies(Capability::Matrix));
//! assert_eq!(OperandKind::StorageClass.enumerant(1).unwrap().name(), "Input");
//! assert_eq!(ExtSet::from_name("GLSL.std.450").unwrap().instruction_named("Sin").unwrap().value(), 13);
//! ```

#[macro_use]
mod pool;

mod entry;
mod enum_set;
mod lookups;
mod names;
mod sort;
mod tables;
mod version;
pub(crate) mod walk;

pub use entry::{Category, Entry, Operand, Quantity};
pub(crate) use enum_set::{EnumSet, Member};
pub use names::*;
pub(crate) use pool::{List, Pooled, Str};
pub(crate) use sort::Sort;
pub(crate) use tables::{Capabilities, Extensions, Models, OpSet, StorageClasses};
pub use version::Version;
