//! What is kept of a stage once its module is gone.

use alloc::collections::BTreeMap;
use alloc::string::String;
use alloc::vec::Vec;
use core::fmt;

use bitflags::bitflags;

use super::shapes::{Row, Shape};
use crate::facts::descriptors::{Binding, DescriptorTypes};
use crate::grammar::{BuiltIn, ExecutionMode, ExecutionModel};
use crate::report::Location;
use crate::sorted::SortedMap;

/// An instruction in one of the modules.
#[derive(Clone, Copy)]
pub struct Place {
    pub module: usize,
    pub location: Location,
}

/// A variable, member or constant, as a message tells of it. It displays as its name.
pub struct Declared {
    pub name: String,
    /// Its type in the notation of messages.
    pub ty: String,
    pub shape: Shape,
    pub at: Place,
    /// An instruction of the stage that uses the variable.
    pub used_at: Option<Place>,
}

/// An entry point; or all those of one module for a stage of ray tracing. It displays as "the Vertex shader".
pub struct Stage {
    pub model: ExecutionModel,
    pub at: Place,
    /// Its first two entry points, with the name of their module.
    pub titles: Vec<String>,
    pub is_named: bool,
    pub content: Content,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Extent {
    /// The module is invalid, so nothing of it is trusted.
    #[default]
    Nothing,
    /// It repeats wide structs too often to list their members.
    CutShort,
    Whole,
}

#[derive(Default)]
pub struct Content {
    pub extent: Extent,
    pub modes: Vec<Mode>,
    pub inputs: Side,
    pub outputs: Side,
    /// The payload that a task shader passes on, or that a mesh shader uses.
    pub payload: Option<Declared>,
    /// Those that it uses. Several may alias.
    pub resources: BTreeMap<Source, Vec<Resource>>,
    /// By SpecId. Only the first stage of a module has them.
    pub constants: SortedMap<u32, Declared>,
}

#[derive(Clone, Copy)]
pub struct Mode {
    pub kind: ExecutionMode,
    /// Its first parameter, or 0.
    pub value: u32,
    pub at: Place,
}

/// The inputs, or the outputs.
#[derive(Default)]
pub struct Side {
    pub varyings: Vec<Varying>,
    pub builtins: Vec<Builtin>,
    /// The first block of built-ins, and its members.
    pub builtin_block: Option<(Place, Vec<BuiltIn>)>,
}

/// A variable with a location, or a member of the struct that one holds. Its type is that for one vertex.
pub struct Varying {
    pub declared: Declared,
    pub location: u64,
    pub component: u32,
    /// What it holds in its first locations.
    pub rows: Vec<Row>,
    pub qualifiers: Qualifiers,
    /// Of a member: its index, and how many its struct has.
    pub member: Option<(u32, usize)>,
}

bitflags! {
    /// The decorations that an input and its output agree on.
    #[derive(Clone, Copy, PartialEq)]
    #[allow(non_upper_case_globals, reason = "messages show the names")]
    pub struct Qualifiers: u8 {
        const Patch = 1;
        const PerPrimitiveEXT = 1 << 1;
        const RelaxedPrecision = 1 << 2;
    }
}

pub struct Builtin {
    pub kind: BuiltIn,
    pub at: Place,
    /// An instruction that reads the input, or writes the output.
    pub accessed_at: Option<Place>,
}

/// Where a resource comes from.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Source {
    Descriptor(Binding),
    PushConstants { bank: u32 },
}

pub struct Resource {
    pub declared: Declared,
    /// The types that can serve it.
    pub descriptors: DescriptorTypes,
    /// The members of its block, by rising offset.
    pub fields: Vec<Field>,
}

pub struct Field {
    pub declared: Declared,
    /// Its OpMemberName; nothing in a nested struct, where names can repeat.
    pub source_name: String,
    pub offset: u64,
    /// Its MatrixStride, and whether it is RowMajor.
    pub matrix_layout: Option<(u32, bool)>,
}

impl Stage {
    pub fn is_whole(&self) -> bool {
        self.content.extent == Extent::Whole
    }

    /// The first of its modes that is one of these.
    pub fn mode(&self, kinds: &[ExecutionMode]) -> Option<Mode> {
        self.content.modes.iter().find(|mode| kinds.contains(&mode.kind)).copied()
    }
}

impl Side {
    pub fn builtin(&self, kind: BuiltIn) -> Option<&Builtin> {
        self.builtins.iter().find(|builtin| builtin.kind == kind)
    }

    /// Where it reads such an input, or writes such an output.
    pub fn access(&self, kind: BuiltIn) -> Option<Place> {
        self.builtins.iter().filter(|builtin| builtin.kind == kind).find_map(|builtin| builtin.accessed_at)
    }
}

impl fmt::Display for Stage {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "the {} shader", self.model)
    }
}

impl fmt::Display for Declared {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.name)
    }
}

impl fmt::Display for Source {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Descriptor(Binding { set, binding }) => write!(out, "set {set}, binding {binding}"),
            Self::PushConstants { .. } => out.write_str("the push constants"),
        }
    }
}
