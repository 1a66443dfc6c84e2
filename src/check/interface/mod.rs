//! Entry points and all that hangs on them: execution modes, built-ins, and the inputs and outputs of each stage.

pub mod builtin_uses;
mod builtins;
mod components;
pub mod entry_points;
mod feedback;
mod footprint;
mod list;
mod listed;
mod locations;
pub mod mesh;
pub mod modes;
mod plain;
mod reach;
mod tables;
mod varyings;
pub mod workgroup;

use super::Context;
use crate::grammar::{BuiltIn, Capability, Decoration, ExecutionModel};
use crate::module::{EntryPoint, Id};
use crate::rarely;
use list::Interface;
pub use varyings::TOP_LEVEL;

/// The memory of the checks of the whole module.
#[derive(Default)]
pub struct Work {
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

impl Work {
    pub fn check(&mut self, cx: &Context) {
        let models = cx.calls.all_models;
        self.footprints.clear();
        (self.workgroup_size, self.builtins.are_accesses_limited) = (None, false);
        if cx.may_use(Decoration::BuiltIn) || cx.may_use(Decoration::Component) {
            self.decorations(cx);
        }
        self.entry_points.check(cx, models);
        self.modes.check(cx);
        self.builtins.check_blocks(cx);
        if models.is_empty() {
            return;
        }
        self.has_stray_mode = cx.has_errors() && modes::has_stray(cx);
        self.interface.reset(cx);
        self.reach.prepare(cx);
        for entry in cx.entry_points() {
            self.entry_point(cx, entry);
        }
        if cx.is_vulkan() {
            varyings::invariants(cx);
            if self.builtins.are_accesses_limited {
                builtin_uses::accesses(cx);
            }
            if self.workgroup_size.is_some() {
                let _ = workgroup::constant_uses(cx);
            }
        }
        if cx.has(Capability::FloatControls2) {
            modes::beside_default(cx);
        }
        if rarely(models.contains(ExecutionModel::MeshEXT)) {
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
                Decoration::Component if cx.is_vulkan() => components::declaration(decoration),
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
            let _ = workgroup::check_entry(entry, self.workgroup_size.map(|id| cx.def(id)));
        }
        self.interface.read(entry);
        self.interface.note_uses(entry, self.reach.uses(cx, function));
        if self.interface.kinds.has_builtin {
            self.builtins.check_entry(self.interface.listed(entry));
        }
        if self.interface.kinds.plain.holds() {
            debug_assert!(
                (cx.finding_count(), self.varyings(cx, entry)).0 == cx.finding_count(),
                "{entry} is not plain"
            );
        } else {
            self.varyings(cx, entry);
        }
        if cx.has(Capability::ShaderViewportMaskNV) && cx.is_vulkan() {
            let _ = builtin_uses::viewports(self.interface.listed(entry));
        }
    }

    #[cold]
    fn varyings(&mut self, cx: &Context, entry: EntryPoint) {
        let listed = self.interface.listed(entry);
        for variable in listed.clone() {
            let _ = varyings::check(variable, &mut self.footprints);
        }
        if cx.is_vulkan() {
            self.locations.check(listed.clone(), &mut self.footprints);
        }
        if cx.is_vulkan() || cx.has(Capability::TransformFeedback) {
            self.feedback.check(listed, &mut self.footprints);
        }
    }
}
