//! The checks of whole functions and of the whole module, in the order in which they run.

use alloc::vec::Vec;

use super::{
    buffers, cooperative, debug, decorations, device, flow, functions, graphs, images, interface, memory, types,
    uniformity, values,
};
use crate::engine::{Condition, Context};
use crate::facts::uniformity::Uniformity;
use crate::grammar::{Capability, Decoration};
use crate::module::{FunctionIndex, Offset, Traits};

/// Their working memory.
#[derive(Default)]
pub struct Passes {
    type_declarations: Vec<Offset>,
    control_flow: flow::function::ControlFlow,
    recursion: functions::calls::Recursion,
    variable_pointers: memory::variable_pointers::Flows,
    /// The LinkageAttributes decorations that export something.
    exports: Vec<Offset>,
    push_constants: buffers::resources::PushConstants,
    layouts: buffers::roots::Layouts,
    stages: interface::stages::Stages,
    tiles: Vec<images::attachments::Span>,
    /// By function, for the search through callbacks.
    visited: Vec<bool>,
    descriptor_choices: uniformity::descriptors::Choices,
    uniformity: Uniformity,
    device: device::stage::Used,
}

impl Passes {
    pub fn before_instructions(&mut self, cx: &Context) {
        types::unique::check(cx, &mut self.type_declarations);
    }

    /// `cx.cfg` is still the function's graph.
    pub fn after_function(&mut self, cx: &mut Context, index: FunctionIndex) {
        let _ = functions::definitions::missing_parameters(cx, index);
        cx.scratch.parameters = 0;
        self.control_flow.check(cx, index);
    }

    pub fn after_instructions(&mut self, cx: &mut Context) {
        cx.scratch.layout.finish(cx.module);
        if cx.value_traits.intersects(Traits::FUNCTION) {
            functions::definitions::function_values(cx);
        }
        self.recursion.check(cx);
        if cx.has(Capability::GraphARM) {
            graphs::ports::finish(cx);
        }
        if cx.has(Capability::LongCompositesINTEL) {
            values::continued::check(cx);
        }
        self.memory(cx);
        self.decorations(cx);
        self.stages.check(cx);
        if cx.is_vulkan() && cx.has(Capability::TileImageColorReadAccessEXT) {
            cx.entry_points().for_each(|entry| images::attachments::locations(cx, entry, &mut self.tiles));
        }
        if cx.may_use(Decoration::NonUniform) && cx.is_vulkan() {
            self.descriptor_choices.check_marked(cx);
        }
        if cx.runs_optional_rules {
            uniformity::lints::check(cx, &mut self.uniformity, &mut self.descriptor_choices);
        }
        debug::info::repeated_definitions(cx);
        if !cx.scratch.callbacks.is_empty() {
            cooperative::callbacks::search(cx, &mut self.visited);
        }
        if cx.has(Capability::Int4TypeINTEL) && !cx.has(Capability::ArbitraryPrecisionIntegersALTERA) {
            values::int4::check(cx);
        }
        if cx.has(Capability::InputAttachment) {
            images::uses::subpass_inputs(cx);
            if cx.is_vulkan() {
                images::attachments::unindexed_arrays(cx);
            }
        }
        if let Some(asker) = cx.asker() {
            device::declarations::check(cx, asker);
            self.device.reset(cx, self.stages.workgroup_size);
            device::tables::check(cx, asker, &mut self.device, &mut self.stages.reach);
        }
    }

    fn memory(&mut self, cx: &Context) {
        memory::storage::execution_models(cx);
        if cx.has(Capability::UntypedPointersKHR) && cx.has(Capability::Shader) {
            memory::variables::untyped_workgroup_blocks(cx);
        }
        let may_choose = cx.computed_traits.intersects(Traits::POINTER) && Condition::STRICT_POINTERS.holds(cx);
        if may_choose && memory::logical::results(cx) {
            self.variable_pointers.check(cx);
        }
    }

    fn decorations(&mut self, cx: &Context) {
        decorations::table::check_all(cx);
        if cx.may_use(Decoration::FPRoundingMode) && cx.has(Capability::Shader) {
            decorations::rounding::check_uses(cx);
        }
        functions::linkage::check(cx, &mut self.exports);
        if cx.has(Capability::DescriptorHeapEXT) {
            buffers::heaps::check_origins(cx);
        }
        if cx.has(Capability::Shader) {
            buffers::resources::check(cx, &mut self.push_constants);
            self.layouts.check(cx);
        }
    }
}
