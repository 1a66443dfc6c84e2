//! Finds the built-ins of a module and of each entry point, and checks the structs that hold them.

use alloc::vec::Vec;

use super::held::{Demand, Held, Rows};
use crate::engine::Context;
use crate::facts::interface::{Listed, Part};
use crate::grammar::{BuiltIn, Decoration, Models, StorageClass};
use crate::module::{Decorated, EntryPoint, Id, Offset, Type};
use crate::report::{Checked, Level};
use crate::sorted::heap_sort;

#[derive(Default)]
pub struct Builtins {
    /// The structs with built-in members.
    blocks: Vec<Id>,
    /// The built-ins of one entry point: whether each is an output, its number and its variable.
    listed: Vec<(bool, u32, Offset)>,
    /// Whether some declared built-in limits the instructions that access it.
    pub are_accesses_limited: bool,
    /// Whether some struct with built-in members is no Block.
    pub has_plain_struct: bool,
}

impl Builtins {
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
        let (builtin, rows) = (held.builtin(), Rows::of(cx, held.builtin()));
        self.are_accesses_limited |= !rows.accessed.is_empty();
        if cx.is_vulkan() {
            if rows.is_empty() && builtin.entry().is_some() {
                let level = if builtin == BuiltIn::VertexId { Level::Error } else { Level::Warn };
                let cite = rule!("builtin-unsupported" @ 4668).at_level(level);
                fault!(cite, decoration, "Vulkan does not have {held}").see(held.site(), "declared here").emit()?;
            }
            if let Some(other) = part.own(Decoration::Location).or_else(|| part.own(Decoration::Component)) {
                let cite = rule!("location-misplaced" @ 4915).error_if(part.member.is_none());
                held.report(fault!(cite, other, "{held} cannot have a {other}").see(held.site(), "declared here"))?;
            }
        }
        if rows.is_empty()
            && cx.is_opencl()
            && let Some(storage) = target.ty().storage()
        {
            let cite = rule!("builtin-storage").at_level(Level::Warn);
            ensure!(storage == StorageClass::Input, cite, target, "{held} must be in Input storage, not in {storage}");
        }
        // A wrong storage class and a wrong type are two mistakes.
        rows.declared.in_force(cx).map(|clause| held.check(&clause.demand, clause.cite)).fold(Ok(()), Result::and)
    }

    /// Checks the structs that [`Self::declaration`] has met, and the types that are made from them.
    pub fn check_blocks(&mut self, cx: &Context) {
        self.has_plain_struct = self.blocks.iter().any(|&id| !cx.def(id).has(Decoration::Block));
        if self.blocks.is_empty() {
            return;
        }
        for block in self.blocks.drain(..).map(|id| cx.def(id).as_type()) {
            let is_other = |&index: &u32| block.member_decoration(index, Decoration::BuiltIn).is_none();
            if let Some(index) = (0..block.count().unwrap_or(0)).find(is_other) {
                let _ = fault!(
                    "builtin-block",
                    block,
                    "{} holds built-ins, but its {} is not one",
                    block.def(),
                    block.member_label(index)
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
        if let Some(entry) = last.filter(|_| self.listed.len() > 1) {
            heap_sort(&mut self.listed);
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
            _ if !module.is_vulkan() => (rule!("stage-interface"), if is_output { "outputs" } else { "inputs" }),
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
    if !block.module.affords(block.members().len(), pointer) {
        return Ok(());
    }
    for (ty, index) in block.members().zip(0..) {
        let Some(decoration) = block.member_decoration(index, Decoration::BuiltIn) else { continue };
        let held =
            Held { decoration, part: Part { variable: block.def(), member: Some((block, index)), ty }, listed: None };
        for clause in Rows::of(block.module, held.builtin()).declared.in_force(block.module) {
            if let Demand::Storage(allowed) = &clause.demand {
                held.storage(storage, *allowed, pointer.into(), clause.cite)?;
            }
        }
    }
    Ok(())
}

/// Reports a struct of built-ins that is no Block.
#[cold]
pub fn lacks_block(entry: EntryPoint, block: Type, is_error: bool) -> Checked {
    let cite = rule!("builtin-block" @ 4919).error_if(is_error);
    fault!(cite, block, "{} holds built-ins of {entry}, so it must be decorated Block", block.def())
        .cause(block.id())
        .emit()
}

/// `earlier` is the last struct of built-ins that the entry point lists in the same direction.
fn listed_block<'m>(listed: Listed<'m>, earlier: &mut Option<Listed<'m>>) -> Checked {
    let (block, entry, is_plain) = (listed.data.innermost(), listed.entry, listed.data.is_struct());
    if !block.has(Decoration::Block) {
        lacks_block(entry, block, is_plain)?;
    }
    if let Some(location) = listed.variable.decoration(Decoration::Location).filter(|_| block.module.is_vulkan()) {
        let (cite, variable) = (rule!("location-misplaced" @ 4915).error_if(is_plain), listed.variable);
        fault!(cite, variable, "{variable} holds built-ins, so it cannot have a Location")
            .see(location, "decorated here")
            .cause(variable.id())
            .emit()?;
    }
    // A mesh shader has one for its vertices and one for its primitives.
    let is_mesh = Models::MESH_STAGES.contains(entry.model());
    if let Some(first) = earlier.replace(listed).filter(|_| is_plain || !is_mesh) {
        let cite = rule!("builtin-block").error_if(is_plain && first.data.is_struct());
        fault!(cite, entry, "{entry} has two {} blocks of built-ins", listed.direction())
            .see(first.variable, "the first")
            .see(listed.variable, "the second")
            .emit()?;
    }
    Ok(())
}
