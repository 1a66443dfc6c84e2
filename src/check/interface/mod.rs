//! Entry points and all that hangs on them: execution modes, built-ins, and the inputs and outputs of each stage.

pub mod builtin_uses;
mod builtins;
mod components;
pub mod entry_points;
mod feedback;
mod footprint;
mod listed;
mod locations;
pub mod mesh;
pub mod modes;
mod reach;
mod tables;
mod varyings;
pub mod workgroup;

use alloc::vec::Vec;

use super::Context;
use crate::grammar::{BuiltIn, Capability, Decoration, ExecutionModel, Models};
use crate::module::{EntryPoint, Id};
use listed::Interface;

#[derive(Default)]
pub struct Scratch {
    /// By function: the models of the entry points that name it.
    roots: Vec<Models>,
    /// The models of all entry points.
    models: Models,
    /// Whether an entry point is missing or names no function, which leaves its modes without a target.
    lacks_entry_point: bool,
    /// Whether a mode has the wrong target, which leaves its entry point without it.
    has_stray_mode: bool,
    /// An object that is decorated as the WorkgroupSize built-in.
    workgroup_size: Option<Id>,
    entry_points: entry_points::Scratch,
    modes: modes::Scratch,
    interface: Interface,
    reach: reach::Reach,
    builtins: builtins::Scratch,
    footprints: footprint::Footprints,
    locations: locations::Scratch,
    feedback: feedback::Scratch,
    mesh: mesh::Scratch,
}

pub fn begin(cx: &mut Context) {
    let (module, own) = (cx.module, &mut cx.scratch.interface);
    own.roots.clear();
    own.roots.resize(module.functions.len(), Models::default());
    own.models = Models::default();
    own.lacks_entry_point = entry_points::are_missing(module);
    for entry in module.entry_points() {
        own.lacks_entry_point |= entry.function().as_function().is_none();
        own.models.insert(entry.model());
        if let Some(models) = entry.function().as_function().and_then(|it| own.roots.get_mut(it.0 as usize)) {
            models.insert(entry.model());
        }
    }
}

pub fn finish(cx: &mut Context) {
    let mut own = core::mem::take(&mut cx.scratch.interface);
    own.check(cx);
    cx.scratch.interface = own;
}

impl Scratch {
    fn check(&mut self, cx: &Context) {
        self.footprints.clear();
        self.workgroup_size = None;
        self.decorations(cx);
        self.entry_points.check(cx, &self.roots, self.models);
        self.modes.check(cx, &self.roots);
        self.builtins.check_blocks(cx);
        if self.models.is_empty() {
            return;
        }
        self.has_stray_mode = modes::has_stray(cx, &self.roots);
        self.interface.reset(cx);
        self.reach.summarize(cx);
        for entry in cx.entry_points() {
            self.entry_point(cx, entry);
        }
        if cx.is_vulkan() {
            varyings::invariants(cx);
            builtin_uses::accesses(cx);
            if let Some(object) = self.workgroup_size.map(|id| cx.def(id)).filter(|object| object.is_constant()) {
                let _ = workgroup::constant_uses(cx, object);
            }
        }
        if cx.has(Capability::FloatControls2) {
            modes::beside_default(cx);
        }
        if self.models.contains(ExecutionModel::MeshEXT) {
            self.mesh.check(cx);
        }
    }

    /// What holds for a decoration whether or not an entry point uses its target.
    fn decorations(&mut self, cx: &Context) {
        for decoration in cx.decorations() {
            let _ = match decoration.kind() {
                Decoration::BuiltIn => {
                    if BuiltIn(decoration.value()) == BuiltIn::WorkgroupSize {
                        self.workgroup_size = Some(decoration.target().id());
                        let _ = workgroup::size_object(cx, decoration);
                    }
                    self.builtins.declaration(cx, decoration)
                }
                Decoration::Component if cx.is_vulkan() => components::declaration(decoration, &mut self.footprints),
                _ => Ok(()),
            };
        }
    }

    fn entry_point(&mut self, cx: &Context, entry: EntryPoint) {
        let Some(function) = entry.function().as_function() else { return };
        if cx.has_errors() && !entry_points::is_enabled(cx, entry.model()) {
            return;
        }
        if !self.has_stray_mode {
            modes::groups(cx, entry);
            let _ = workgroup::is_sized(entry, self.workgroup_size.map(|id| cx.def(id)));
        }
        self.interface.read(entry);
        self.interface.note_uses(entry, self.reach.uses(function));
        let listed = self.interface.listed(entry);
        self.builtins.check_entry(listed.clone());
        for variable in listed.clone() {
            let _ = varyings::check(variable, &mut self.footprints);
        }
        if cx.is_vulkan() {
            self.locations.check(listed.clone(), &mut self.footprints);
            if cx.has(Capability::ShaderViewportMaskNV) {
                let _ = builtin_uses::viewports(listed.clone());
            }
        }
        if cx.is_vulkan() || cx.has(Capability::TransformFeedback) {
            self.feedback.check(listed, &mut self.footprints);
        }
    }
}
