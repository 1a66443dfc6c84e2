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
mod newtypes;
mod entry;
mod enum_set;
mod families;
mod gate;
mod version;
pub(crate) mod walk;

#[allow(non_upper_case_globals, dead_code, clippy::all)]
mod generated {
    use super::entry::*;
    use super::enum_set::*;
    use super::families::*;
    use super::version::*;

    include!(concat!(env!("OUT_DIR"), "/grammar.rs"));
}

pub(crate) use entry::Sort;
pub use entry::{Category, Entry, Operand, Quantity};
pub(crate) use enum_set::{Capabilities, EnumSet, Extensions, Member, Models, StorageClasses};
pub(crate) use families::OpSet;
pub use families::{ExtSet, Extension, Op, OperandKind};
pub(crate) use gate::Gate;
pub use generated::*;
pub use version::Version;
