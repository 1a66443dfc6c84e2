//! Interprets the rows of `builtins.rules`, and checks the structs that hold built-ins.

use alloc::vec::Vec;
use core::fmt;

use super::builtin_uses::is_access_limited;
use super::entry_points::shader;
use super::listed::{Listed, Part};
use super::tables::{BuiltinClause, Demand, Form, MESH_STAGES, applies, opencl_builtin, vulkan_builtin};
use crate::Api;
use crate::check::{Context, Pattern};
use crate::grammar::{BuiltIn, Decoration, ExecutionMode, StorageClass, StorageClasses};
use crate::module::{Checked, Decorated, EntryPoint, Finding, Id, Module, Offset, Site, Type};
use crate::rarely;
use crate::report::{Cite, Level};

/// More built-ins than any one stage has, so no sound struct is cut short.
const MOST_MEMBERS: usize = 128;

#[derive(Default)]
pub struct Scratch {
    /// The structs with built-in members.
    blocks: Vec<Id>,
    /// The built-ins of one entry point: whether each is an output, its number and its variable.
    listed: Vec<(bool, u32, Offset)>,
    /// Whether some declared built-in limits the instructions that access it.
    pub are_accesses_limited: bool,
}

/// A built-in with what holds it. It displays as "the built-in Position".
#[derive(Clone, Copy)]
pub struct Held<'m> {
    pub decoration: Decorated<'m>,
    /// Until an entry point lists a struct, the struct stands in for its variable.
    pub part: Part<'m>,
    /// How an entry point comes by it.
    listed: Option<Listed<'m>>,
}

pub fn clauses(module: &Module, builtin: BuiltIn) -> &'static [BuiltinClause] {
    match module.api() {
        Api::Vulkan => vulkan_builtin(builtin),
        Api::OpenCl => opencl_builtin(builtin),
        _ => &[],
    }
}

impl Scratch {
    /// Runs the clauses that hold whether or not the built-in is used.
    #[inline(never)]
    pub fn declaration(&mut self, cx: &Context, decoration: Decorated) -> Checked {
        let target = decoration.target();
        let part = match decoration.member() {
            Some(index) => {
                let block = target.as_type();
                let Some(ty) = block.member(index as usize).filter(|_| block.is_struct()) else { return Ok(()) };
                if self.blocks.last() != Some(&block.id()) {
                    self.blocks.push(block.id());
                }
                Part { variable: target, member: Some((block, index)), ty }
            }
            None if target.is_variable() => Part { variable: target, member: None, ty: target.data_type() },
            None if target.is_constant() => Part { variable: target, member: None, ty: target.ty() },
            None => return Ok(()),
        };
        let held = Held { decoration, part, listed: None };
        let (builtin, clauses) = (held.builtin(), clauses(cx, held.builtin()));
        if cx.is_vulkan() {
            self.are_accesses_limited |= is_access_limited(builtin, clauses);
            if clauses.is_empty() && builtin.entry().is_some() {
                let level = if builtin == BuiltIn::VertexId { Level::Error } else { Level::Warn };
                let cite = rule!("builtin-unsupported" @ 4668).at_level(level);
                fault!(cite, decoration, "Vulkan does not have {held}").see(held.site(), "declared here").emit()?;
            }
            if let Some(other) = part.own(Decoration::Location).or_else(|| part.own(Decoration::Component)) {
                let cite = rule!("location-misplaced" @ 4915).error_if(part.member.is_none());
                held.report(fault!(cite, other, "{held} cannot have a {other}").see(held.site(), "declared here"))?;
            }
        }
        if clauses.is_empty()
            && cx.is_opencl()
            && let Some(storage) = target.ty().storage()
        {
            let cite = rule!("builtin-storage").at_level(Level::Warn);
            ensure!(storage == StorageClass::Input, cite, target, "{held} must be in Input storage, not in {storage}");
        }
        // A wrong storage class and a wrong type are two mistakes.
        let general = clauses.iter().filter(|clause| clause.models.is_none() && applies(clause.when, cx));
        general.map(|clause| held.check(&clause.demand, clause.cite)).fold(Ok(()), Result::and)
    }

    /// Checks the structs that [`Self::declaration`] has met, and the types that are made from them.
    pub fn check_blocks(&mut self, cx: &Context) {
        if !rarely(!self.blocks.is_empty()) {
            return;
        }
        for block in self.blocks.drain(..).map(|id| cx.def(id).as_type()) {
            let members = 0..block.count().unwrap_or(0);
            if let Some(index) =
                members.into_iter().find(|&it| block.member_decoration(it, Decoration::BuiltIn).is_none())
            {
                let _ = fault!(
                    "builtin-block",
                    block,
                    "{} holds built-ins, but its member {index} is not one",
                    block.def()
                )
                .help("move the other members to a struct of their own")
                .emit();
            }
        }
        let has_builtins = |ty: &Type| ty.is_struct() && ty.any_member_has(Decoration::BuiltIn);
        for ty in cx.types() {
            if let (Some(storage), Some(block)) = (ty.storage(), ty.pointee().map(Type::innermost).filter(has_builtins))
            {
                let _ = block_storage(ty, storage, block);
            } else if let Some(inner) = ty.members().find(has_builtins).filter(|_| ty.is_struct()) {
                let _ = fault!(
                    "builtin-block",
                    ty,
                    "{} holds built-ins, so it cannot be a member of {}",
                    inner.def(),
                    ty.def()
                )
                .emit();
            }
        }
    }

    /// Runs the clauses that depend on the entry point.
    #[inline(never)]
    pub fn check_entry<'m>(&mut self, interface: impl Iterator<Item = Listed<'m>>) {
        self.listed.clear();
        let (mut blocks, mut last) = ([None; 2], None);
        for listed in interface.filter(|listed| listed.is_builtin()) {
            last = Some(listed.entry);
            if !listed.variable.has(Decoration::BuiltIn) {
                let _ = listed_block(listed, &mut blocks[usize::from(listed.is_input())]);
            }
            let parts = listed.parts().filter_map(|part| Some((part, part.own(Decoration::BuiltIn)?)));
            for (part, decoration) in parts {
                self.listed.push((!listed.is_input(), decoration.value(), listed.variable.offset()));
                let _ = Held { decoration, part, listed: Some(listed) }.check_stage(listed);
            }
        }
        if let Some(entry) = last.filter(|entry| self.listed.len() > 1 && entry.inst.module.is_vulkan()) {
            self.listed.sort_unstable();
            let _ = self.duplicates(entry);
        }
    }

    fn duplicates(&self, entry: EntryPoint) -> Checked {
        let module = entry.inst.module;
        let mut runs = self.listed.chunk_by(|a, b| (a.0, a.1) == (b.0, b.1));
        let Some(&[(is_output, builtin, first), (.., second), ..]) = runs.find(|run| run.len() > 1) else {
            return Ok(());
        };
        let (cite, direction) = match (is_output, BuiltIn(builtin)) {
            (true, BuiltIn::CullPrimitiveEXT) => (rule!("builtin-duplicate" @ 10591), "outputs"),
            (true, _) => (rule!("builtin-duplicate" @ 9659), "outputs"),
            (false, _) => (rule!("builtin-duplicate" @ 9658), "inputs"),
        };
        fault!(cite, entry, "{entry} has the built-in {} twice among its {direction}", BuiltIn(builtin))
            .see(module.inst(first), "first here")
            .see(module.inst(second), "and again here")
            .emit()
    }
}

/// Holds a pointer to a struct of built-ins to the storage classes of its members.
fn block_storage(pointer: Type, storage: StorageClass, block: Type) -> Checked {
    for (ty, index) in block.members().take(MOST_MEMBERS).zip(0..) {
        let Some(decoration) = block.member_decoration(index, Decoration::BuiltIn) else { continue };
        let held =
            Held { decoration, part: Part { variable: block.def(), member: Some((block, index)), ty }, listed: None };
        for clause in clauses(block.module, held.builtin()) {
            if let (Demand::Storage(allowed), None) = (&clause.demand, clause.models) {
                held.storage(storage, *allowed, pointer.into(), clause.cite)?;
            }
        }
    }
    Ok(())
}

/// `earlier` is the last struct of built-ins that the entry point lists in the same direction.
fn listed_block<'m>(listed: Listed<'m>, earlier: &mut Option<Listed<'m>>) -> Checked {
    let (block, entry, is_plain) = (listed.data.innermost(), listed.entry, listed.data.is_struct());
    if !block.has(Decoration::Block) {
        let cite = rule!("builtin-block" @ 4919).error_if(is_plain);
        fault!(cite, block, "{} holds built-ins of {entry}, so it must be decorated Block", block.def())
            .cause(block.id())
            .emit()?;
    }
    // A mesh shader has one for its vertices and one for its primitives.
    let is_mesh = MESH_STAGES.contains(entry.model());
    if let Some(first) = earlier.replace(listed).filter(|_| is_plain || !is_mesh) {
        let cite = rule!("builtin-block").error_if(is_plain && first.data.is_struct());
        fault!(cite, entry, "{entry} has two {} blocks of built-ins", listed.direction())
            .see(first.variable, "the first")
            .see(listed.variable, "the second")
            .emit()?;
    }
    Ok(())
}

impl<'m> Held<'m> {
    pub fn builtin(self) -> BuiltIn {
        BuiltIn(self.decoration.value())
    }

    fn form(self) -> Form {
        if self.part.member.is_some() { Form::Member } else { Form::Variable }
    }

    fn site(self) -> Site<'m> {
        self.part.site()
    }

    /// Where the entry point uses it, or else its declaration.
    fn use_site(self) -> Site<'m> {
        let used_at = self.listed.and_then(|listed| listed.used_at);
        used_at.map_or(self.site(), |offset| self.part.variable.module.inst(offset).into())
    }

    /// Adds the decoration and the entry point to a finding, and emits it once for each variable or struct.
    pub fn report(self, fault: Finding) -> Checked {
        let fault = fault.see(self.decoration, format_args!("made {} here", self.builtin()));
        let fault = match self.listed {
            Some(listed) => fault.see(listed.entry, format_args!("listed by {}", listed.entry)),
            None => fault,
        };
        fault.cause(self.decoration.target().id()).emit()
    }

    fn check_stage(self, listed: Listed) -> Checked {
        let (module, model) = (listed.variable.module, listed.entry.model());
        for clause in clauses(module, self.builtin()) {
            let is_for_stage = match (&clause.demand, clause.models) {
                (Demand::In(allowed), _) => !allowed.contains(model),
                (_, models) => models.is_some_and(|models| models.contains(model)),
            };
            if is_for_stage && applies(clause.when, module) {
                self.check(&clause.demand, clause.cite.error_if(listed.used_at.is_some()))?;
            }
        }
        Ok(())
    }

    fn check(self, demand: &Demand, cite: Cite) -> Checked {
        let (ty, is_member) = (self.part.ty, self.form() == Form::Member);
        let is_array_of = |pattern: &Pattern| ty.is_array() && pattern.accepts_type(ty.element());
        match (demand, self.listed) {
            (Demand::In(allowed), Some(listed)) => self.report(
                fault!(cite, self.use_site(), "{} cannot use {self}", shader(listed.entry.model()))
                    .note(format_args!("it is only for {allowed}")),
            ),
            (Demand::Storage(allowed), _) => match self.part.variable.ty().storage() {
                Some(storage) => self.storage(storage, *allowed, self.use_site(), cite),
                None => Ok(()),
            },
            (Demand::Is(pattern), _) => self.typed(pattern.accepts_type(ty), pattern, cite),
            (Demand::Arrayed(pattern), _) => {
                self.typed(pattern.accepts_type(ty) || !is_member && is_array_of(pattern), pattern, cite)
            }
            (Demand::Element(pattern), _) => match self.part.member {
                Some((block, _)) if !block.has(Decoration::Block) => {
                    self.report(fault!(cite, block, "the struct that holds {self} must be decorated Block"))
                }
                Some(_) => self.typed(pattern.accepts_type(ty), pattern, cite),
                None => self.typed(is_array_of(pattern), format_args!("an array, each element {pattern}"), cite),
            },
            (Demand::Form(form), _) if *form != self.form() => {
                self.report(fault!(cite, self.site(), "{self} must be a variable of its own, not a member of a struct"))
            }
            (Demand::Sized(form), Some(listed)) if *form == self.form() => self.sized(listed, cite),
            (Demand::Decorated(kind), _) if self.part.inherited(*kind).is_none() => {
                self.report(fault!(cite, self.site(), "{self} must be decorated {kind} too"))
            }
            // That mode promises a write, so it is not for a depth that is only listed.
            (Demand::Mode(ExecutionMode::DepthReplacing), Some(Listed { used_at: None, variable, .. }))
                if variable.inst().arg(1).present().is_none() =>
            {
                Ok(())
            }
            (Demand::Mode(mode), Some(listed)) if !listed.entry.has_mode(*mode) => self.report(fault!(
                cite,
                self.site(),
                "{} has {self}, so it needs the execution mode {mode}",
                listed.entry
            )),
            (Demand::Needs(condition), Some(listed)) if !condition.holds(ty.module) => self.report(fault!(
                cite,
                self.use_site(),
                "in {}, {self} needs {condition}",
                shader(listed.entry.model())
            )),
            (Demand::Meets(function), Some(listed)) if listed.used_at.is_some() => function(self, listed.entry, cite),
            _ => Ok(()),
        }
    }

    fn storage(self, storage: StorageClass, allowed: StorageClasses, site: Site, cite: Cite) -> Checked {
        if allowed.contains(storage) {
            return Ok(());
        }
        self.report(fault!(cite, site, "{self} must be in {allowed} storage{}, but it is in {storage}", self.stage()))
    }

    fn typed(self, fits: bool, expected: impl fmt::Display, cite: Cite) -> Checked {
        let ty = self.part.ty;
        if fits || ty.is_suspect() {
            return Ok(());
        }
        let used = ty.module.inst(self.listed.and_then(|listed| listed.used_at).unwrap_or_default());
        self.report(
            fault!(cite, self.site(), "{self} must be {expected}{}, but it is {ty}", self.stage())
                .see(used, "used here"),
        )
    }

    fn sized(self, listed: Listed, cite: Cite) -> Checked {
        let length = listed.data.count().filter(|_| listed.data.is_array());
        let (Some(length), Some(mode)) = (length, listed.entry.mode(ExecutionMode::OutputPrimitivesEXT)) else {
            return Ok(());
        };
        let primitives = mode.arg(2).word();
        if length == primitives {
            return Ok(());
        }
        self.report(
            fault!(
                cite,
                self.site(),
                "the array for {self} has the length {length}, but OutputPrimitivesEXT is {primitives}"
            )
            .see(mode, "the execution mode"),
        )
    }

    /// " in a Vertex shader", for a demand that depends on the stage.
    fn stage(self) -> impl fmt::Display {
        let model = self.listed.map(|listed| listed.entry.model());
        fmt::from_fn(move |out| model.map_or(Ok(()), |model| write!(out, " in {}", shader(model))))
    }
}

impl fmt::Display for Held<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "the built-in {}", self.builtin())
    }
}
