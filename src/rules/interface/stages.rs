//! Goes through the entry points, with their execution modes, built-ins, inputs and outputs.

use alloc::vec::Vec;

use super::list::Interface;
use super::{entry_points, feedback, locations, mesh, others, varyings};
use crate::engine::Context;
use crate::facts::reach::Reach;
use crate::grammar::{BuiltIn, Capability, Decoration, ExecutionModel, Version};
use crate::module::{Decorated, EntryPoint, Id};
use crate::rules::buffers::bindings::Bindings;
use crate::rules::builtins::table::Builtins;
use crate::rules::builtins::uses::{accesses, viewports};
use crate::rules::images::attachments::{self, Span};
use crate::rules::modes::operands::beside_default;
use crate::rules::modes::table::{Modes, has_stray, mode_groups};
use crate::rules::modes::workgroup;

/// The memory of the checks of the whole module.
#[derive(Default)]
pub struct Stages {
    /// Whether a mode has the wrong target, which leaves its entry point without it.
    has_stray_mode: bool,
    /// An object that is decorated as the WorkgroupSize built-in.
    pub workgroup_size: Option<Id>,
    /// By definition: whether it is that object, or a constant made from it.
    from_size: Vec<bool>,
    entry_points: entry_points::Scratch,
    modes: Modes,
    interface: Interface,
    pub reach: Reach,
    builtins: Builtins,
    locations: locations::Scratch,
    feedback: feedback::Scratch,
    mesh: mesh::Scratch,
    bindings: Bindings,
    attachments: [Vec<Span>; 2],
}

impl Stages {
    pub fn check(&mut self, cx: &Context) {
        let models = cx.calls.all_models;
        (self.workgroup_size, self.builtins.are_accesses_limited) = (None, false);
        for decoration in cx
            .decorations()
            .take_while(|_| cx.may_use(Decoration::BuiltIn))
            .filter(|it| it.kind() == Decoration::BuiltIn)
        {
            self.builtin(cx, decoration);
        }
        self.entry_points.check(cx, models);
        self.modes.check(cx);
        self.builtins.check_blocks(cx);
        if cx.is_vulkan() {
            varyings::invariants(cx);
        }
        self.reach.prepare(cx.uses());
        if models.is_empty() {
            return;
        }
        self.has_stray_mode = cx.has_errors() && has_stray(cx);
        self.interface.reset(cx);
        for entry in cx.entry_points() {
            self.entry_point(cx, entry);
        }
        if cx.is_vulkan() && self.workgroup_size.is_some() {
            let _ = workgroup::constant_uses(cx, &mut self.from_size);
        }
        if self.builtins.are_accesses_limited {
            accesses(cx);
        }
        if cx.has(Capability::FloatControls2) {
            beside_default(cx);
        }
        if models.contains(ExecutionModel::MeshEXT) {
            self.mesh.check(cx);
        }
    }

    /// What holds for a built-in whether or not an entry point uses it.
    fn builtin(&mut self, cx: &Context, decoration: Decorated) {
        if BuiltIn(decoration.value()) == BuiltIn::WorkgroupSize {
            self.workgroup_size = Some(decoration.target().id());
            let _ = workgroup::size_object(cx, decoration);
        }
        let _ = self.builtins.declaration(cx, decoration);
    }

    fn entry_point(&mut self, cx: &Context, entry: EntryPoint) {
        let Some(function) = entry.function().as_function() else { return };
        if cx.has_errors() && !entry_points::is_enabled(cx, entry.model()) {
            return;
        }
        if !self.has_stray_mode {
            mode_groups(cx, entry);
            let _ = workgroup::check_entry(entry, self.workgroup_size.map(|id| cx.def(id)));
        }
        self.interface.read(entry);
        self.interface.note_uses(entry, self.reach.uses(cx.uses(), function));
        if self.interface.has_builtin {
            self.builtins.check_entry(self.interface.listed(entry));
        }
        if !self.interface.is_repeated {
            self.varyings(cx, entry);
        }
        if (self.builtins.has_plain_struct || cx.has(Capability::MeshShadingEXT)) && cx.version >= Version::V1_4 {
            others::check(entry);
        }
        if cx.has(Capability::ShaderViewportMaskNV) && cx.is_vulkan() {
            let _ = viewports(self.interface.listed(entry));
        }
        if cx.has(Capability::InputAttachment) && cx.is_vulkan() {
            let used = self.reach.uses(cx.uses(), function).map(|used| cx.def(used.variable));
            attachments::shared_indices(cx, used, &mut self.attachments);
        }
        if cx.runs_optional_rules && cx.is_vulkan() && cx.is_enabled(rule!("binding-type")) {
            self.bindings.check(cx, entry, self.reach.uses(cx.uses(), function).map(|used| cx.def(used.variable)));
        }
    }

    fn varyings(&mut self, cx: &Context, entry: EntryPoint) {
        let listed = self.interface.listed(entry);
        listed.clone().for_each(|variable| _ = varyings::check(cx, variable));
        if cx.is_vulkan() && self.interface.has_own {
            self.locations.check(listed.clone(), &cx.facts.types);
        }
        let may_capture = cx.may_use(Decoration::Offset) && entry.model() != ExecutionModel::GLCompute
            || cx.may_use(Decoration::XfbBuffer);
        if may_capture && (cx.is_vulkan() || cx.has(Capability::TransformFeedback)) {
            self.feedback.check(listed, &cx.facts.types);
        }
    }
}
