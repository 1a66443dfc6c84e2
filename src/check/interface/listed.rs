//! The interface list of an entry point: what it must and must not hold, and its inputs and outputs for other checks.

use alloc::vec::Vec;
use core::fmt;

use super::plain::Plain;
use crate::check::GlobalUse;
use crate::grammar::{Decoration, ExecutionModel, Sort, StorageClass, Version};
use crate::module::{Arg, Checked, Decorated, Def, EntryPoint, Flags, Id, Module, Offset, Site, Type};
use crate::report::{Cite, Level};

/// How many members of a struct are still looked at once entry points have shared so many wide structs that looking at
/// all would take quadratic time.
const MEMBERS_BEYOND_BUDGET: usize = 16;

#[derive(Clone, Copy, Default)]
struct Mark {
    /// The last entry point that lists the variable, and the last that uses it.
    listed_by: Offset,
    used_by: Offset,
    used_at: Offset,
}

#[derive(Default)]
pub struct Interface {
    /// By global variable.
    marks: Vec<Mark>,
    /// The inputs and outputs of the current entry point, each with how many members to look at.
    variables: Vec<(Id, usize)>,
    member_budget: usize,
    pub kinds: Kinds,
}

/// What the inputs and outputs of the current entry point include.
#[derive(Clone, Copy, Default)]
pub struct Kinds {
    pub has_builtin: bool,
    pub plain: Plain,
}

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
    members: usize,
}

/// A whole variable, or one member of the struct that it holds.
#[derive(Clone, Copy)]
pub struct Part<'m> {
    pub variable: Def<'m>,
    pub member: Option<(Type<'m>, u32)>,
    pub ty: Type<'m>,
}

/// The storage classes of which an entry point lists at most one variable.
fn single(module: &Module, storage: StorageClass) -> Option<(usize, Cite)> {
    Some(match storage {
        StorageClass::TaskPayloadWorkgroupEXT => (0, rule!("interface-single")),
        _ if !module.is_vulkan() => return None,
        StorageClass::IncomingRayPayloadKHR => (2, rule!("interface-single" @ 4700)),
        StorageClass::HitAttributeKHR => (3, rule!("interface-single" @ 4702)),
        StorageClass::IncomingCallableDataKHR => (1, rule!("interface-single" @ 4706)),
        _ => return None,
    })
}

pub fn is_varying(storage: StorageClass) -> bool {
    matches!(storage, StorageClass::Input | StorageClass::Output)
}

/// Whether an entry point that uses this global variable must list it.
#[inline]
pub fn must_be_listed(variable: Def) -> bool {
    variable.module.version >= Version::V1_4 || variable.ty().storage().is_some_and(is_varying)
}

impl Interface {
    pub fn reset(&mut self, module: &Module) {
        self.marks.clear();
        self.marks.resize(module.globals().len(), Mark::default());
        self.member_budget = 4 * module.words.len() + (1 << 16);
    }

    /// Makes `entry` the current entry point.
    pub fn read(&mut self, entry: EntryPoint) {
        self.variables.clear();
        self.kinds = Kinds::default();
        let mut singles = [None; 4];
        for arg in entry.interface().filter(|arg| arg.def().sort() == Sort::Value) {
            let _ = self.add(entry, arg, &mut singles);
        }
    }

    fn add<'m>(&mut self, entry: EntryPoint, arg: Arg<'m>, singles: &mut [Option<Def<'m>>; 4]) -> Checked {
        let (module, variable) = (arg.inst.module, arg.def());
        let Some(mark) = variable.global_index().and_then(|index| self.marks.get_mut(index)) else {
            let found = variable.description();
            return fault!("interface-list", arg, "{entry} can list only global variables, but {found}").emit();
        };
        if core::mem::replace(&mut mark.listed_by, entry.inst.offset) == entry.inst.offset {
            ensure!(module.version < Version::V1_4, "interface-list", arg, "{entry} lists {variable} twice");
            return Ok(());
        }
        let Some(storage) = variable.ty().storage().filter(|_| !variable.flags().intersects(Flags::BROKEN)) else {
            return Ok(());
        };
        if is_varying(storage) {
            let block = variable.data_type().innermost();
            self.kinds.has_builtin |= variable.has(Decoration::BuiltIn) || block.any_member_has(Decoration::BuiltIn);
            self.kinds.plain.add(variable, storage, entry.model());
            let members = block.members().len().min(self.member_budget.max(MEMBERS_BEYOND_BUDGET));
            self.member_budget = self.member_budget.saturating_sub(members);
            self.variables.push((variable.id(), members));
        } else if module.version < Version::V1_4 {
            return fault!("interface-list", arg, "{entry} lists {variable}, which is in {storage} storage")
                .note("before SPIR-V 1.4, an interface lists only Input and Output variables")
                .cause(0u8)
                .emit();
        } else if let Some((slot, cite)) = single(module, storage)
            && let Some(first) = singles[slot].replace(variable)
        {
            return fault!(cite, arg, "{entry} lists two {storage} variables, {first} and {variable}")
                .see(first, "the first")
                .emit();
        }
        Ok(())
    }

    /// Takes the uses that the current entry point reaches. The first of each variable counts.
    pub fn note_uses<'a>(&mut self, entry: EntryPoint, uses: impl Iterator<Item = &'a GlobalUse>) {
        let module = entry.inst.module;
        for used in uses {
            let variable = module.def(used.variable);
            let Some(mark) = variable.global_index().and_then(|index| self.marks.get_mut(index)) else { continue };
            if mark.used_by == entry.inst.offset || !must_be_listed(variable) {
                continue;
            }
            (mark.used_by, mark.used_at) = (entry.inst.offset, used.offset);
            if mark.listed_by != entry.inst.offset {
                let _ = fault!("interface-unlisted", variable, "{entry} uses {variable}, but does not list it")
                    .see(module.inst(used.offset), "used here")
                    .see(entry, "the entry point")
                    .help(format_args!("add {variable} to the operands of the OpEntryPoint"))
                    .cause(variable.id())
                    .emit();
            }
        }
    }

    pub fn listed<'m>(&self, entry: EntryPoint<'m>) -> impl Iterator<Item = Listed<'m>> + Clone {
        self.variables.iter().filter_map(move |&(id, members)| {
            let variable = entry.inst.module.def(id);
            let (mark, storage) = (self.marks.get(variable.global_index()?)?, variable.ty().storage()?);
            let used_at = (mark.used_by == entry.inst.offset).then_some(mark.used_at);
            Some(Listed { entry, variable, storage, data: variable.data_type(), used_at, members })
        })
    }
}

impl<'m> Listed<'m> {
    #[inline(always)]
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
    #[inline(always)]
    pub fn members(self) -> impl Iterator<Item = Part<'m>> + Clone {
        let block = self.data.innermost();
        let members = block.members().take(self.members).zip(0..);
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
        self.variable.has(Decoration::Patch) || self.data.innermost().any_member_has(Decoration::Patch)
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
}

impl<'m> Part<'m> {
    #[inline(always)]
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
            Some((_, index)) => write!(out, "member {index} of {}", self.variable),
            None => self.variable.fmt(out),
        }
    }
}

/// The rule as it is if `is_error`, or else no more than a warning.
pub fn error_if(is_error: bool, cite: Cite) -> Cite {
    if is_error || cite.level != Level::Error { cite } else { cite.at_level(Level::Warn) }
}
