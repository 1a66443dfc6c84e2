//! An input or output as an entry point lists it, and its parts.

use core::fmt;

use super::types::TypeTable;
use crate::grammar::{Decoration, ExecutionModel, StorageClass, Version};
use crate::module::{Decorated, Def, EntryPoint, Offset, Type};
use crate::report::Site;

/// An input or output of an entry point.
#[derive(Clone, Copy)]
pub struct Listed<'m> {
    pub entry: EntryPoint<'m>,
    pub variable: Def<'m>,
    pub storage: StorageClass,
    /// The type of what it holds.
    pub data: Type<'m>,
    /// An instruction that the entry point reaches and that names it.
    pub used_at: Option<Offset>,
}

/// A whole variable, or one member of the struct that it holds.
#[derive(Clone, Copy)]
pub struct Part<'m> {
    pub variable: Def<'m>,
    pub member: Option<(Type<'m>, u32)>,
    pub ty: Type<'m>,
}

pub fn is_varying(storage: StorageClass) -> bool {
    matches!(storage, StorageClass::Input | StorageClass::Output)
}

impl<'m> Listed<'m> {
    #[inline]
    pub fn is_input(self) -> bool {
        self.storage == StorageClass::Input
    }

    /// "input" or "output".
    pub fn direction(self) -> &'static str {
        if self.is_input() { "input" } else { "output" }
    }

    pub fn whole(self) -> Part<'m> {
        Part { variable: self.variable, member: None, ty: self.data }
    }

    /// The members of the struct, or array of structs, that it holds.
    #[inline]
    pub fn members(self) -> impl Iterator<Item = Part<'m>> + Clone {
        let block = self.data.innermost();
        let members = block.members().zip(0..);
        members.map(move |(ty, index)| Part { variable: self.variable, member: Some((block, index)), ty })
    }

    /// Itself, then its members.
    pub fn parts(self) -> impl Iterator<Item = Part<'m>> + Clone {
        core::iter::once(self.whole()).chain(self.members())
    }

    /// The first decoration of a kind on it or on a member.
    pub fn find(self, kind: Decoration) -> Option<Decorated<'m>> {
        self.variable.decoration(kind).or_else(|| self.members().find_map(|member| member.own(kind)))
    }

    pub fn is_builtin(self) -> bool {
        self.variable.has(Decoration::BuiltIn) || self.data.innermost().any_member_has(Decoration::BuiltIn)
    }

    fn is_patch(self) -> bool {
        let block = self.data.innermost();
        self.variable.has(Decoration::Patch)
            || block.any_member_has(Decoration::Patch) && !(self.data.is_array() && self.is_builtin())
    }

    /// Whether its outermost array counts vertices or primitives, and so takes no locations.
    pub fn is_arrayed(self) -> bool {
        match self.entry.model() {
            ExecutionModel::TessellationControl => !self.is_patch(),
            ExecutionModel::TessellationEvaluation => self.is_input() && !self.is_patch(),
            ExecutionModel::Geometry => self.is_input(),
            ExecutionModel::Fragment => self.is_input() && self.variable.has(Decoration::PerVertexKHR),
            ExecutionModel::MeshEXT | ExecutionModel::MeshNV => !self.is_input() && !self.is_per_task(),
            _ => false,
        }
    }

    /// Whether it passes from a task shader to a mesh shader of the NV extension, like memory.
    pub fn is_per_task(self) -> bool {
        matches!(self.entry.model(), ExecutionModel::TaskNV | ExecutionModel::MeshNV)
            && self.find(Decoration::PerTaskNV).is_some()
    }

    /// Its type for one vertex or primitive.
    pub fn unarrayed(self) -> Type<'m> {
        if self.data.is_array() && self.is_arrayed() { self.data.element() } else { self.data }
    }

    /// Whether it is an input or output of the shader's own, which needs locations.
    pub fn is_located(self) -> bool {
        !self.variable.has(Decoration::BuiltIn)
            && !self.unarrayed().any_member_has(Decoration::BuiltIn)
            && !self.is_per_task()
    }

    /// Itself for one vertex if it has a Location, and otherwise its members, each with its own.
    #[inline]
    pub fn given_locations(self) -> impl Iterator<Item = (Part<'m>, Option<Decorated<'m>>)> {
        let own = self.variable.decoration(Decoration::Location);
        let whole = own.map(|_| (Part { ty: self.unarrayed(), ..self.whole() }, own));
        let members = own.is_none().then(|| self.members().map(|member| (member, member.own(Decoration::Location))));
        whole.into_iter().chain(members.into_iter().flatten())
    }

    /// The members of its struct, or else itself for one vertex, each with its first location.
    pub fn placed_parts(self, types: &TypeTable) -> impl Iterator<Item = (Part<'m>, u64)> {
        let given = self.given_locations().filter_map(|(part, given)| Some((part, u64::from(given?.value()))));
        given.flat_map(move |(part, mut next)| {
            let is_split = part.member.is_none() && part.ty.is_struct();
            let members = is_split.then(|| self.members()).into_iter().flatten();
            members.chain((!is_split).then_some(part)).map(move |part| {
                let first = next;
                next += u64::from(types.of(part.ty).locations);
                (part, first)
            })
        })
    }
}

impl<'m> Part<'m> {
    #[inline]
    pub fn own(self, kind: Decoration) -> Option<Decorated<'m>> {
        match self.member {
            Some((block, index)) => block.member_decoration(index, kind),
            None => self.variable.decoration(kind),
        }
    }

    /// Its own decoration, or that of its variable.
    pub fn inherited(self, kind: Decoration) -> Option<Decorated<'m>> {
        self.own(kind).or_else(|| self.variable.decoration(kind))
    }

    /// The declaration of the struct for a member, or else that of the variable.
    pub fn site(self) -> Site<'m> {
        self.member.map_or(self.variable.into(), |(block, _)| block.into())
    }
}

impl fmt::Display for Part<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self.member {
            Some((block, index)) => write!(out, "{} of {}", block.member_label(index), self.variable),
            None => self.variable.fmt(out),
        }
    }
}

/// Whether an entry point that uses this global variable must list it.
#[inline]
pub fn must_be_listed(variable: Def) -> bool {
    variable.module.version >= Version::V1_4 || variable.ty().storage().is_some_and(is_varying)
}

/// "a Vertex shader", "an AnyHitKHR shader".
pub fn shader(model: ExecutionModel) -> impl fmt::Display {
    let has_vowel = model.entry().is_some_and(|entry| entry.name().starts_with(['A', 'E', 'I', 'O']));
    fmt::from_fn(move |out| write!(out, "{} {model} shader", if has_vowel { "an" } else { "a" }))
}
