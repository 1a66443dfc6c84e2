//! The layout of a module, its functions and graphs, and their control flow.

mod blocks;
pub mod branches;
pub mod calls;
mod cases;
pub mod debug;
pub mod functions;
pub mod graph;
mod layout;
pub mod misc;
pub mod phi;
pub mod reconvergence;
pub mod sections;
mod structure;

use alloc::vec::Vec;
use core::mem::take;

use super::Context;
use crate::flow::{Nesting, Structure};
use crate::grammar::{Capability, Extension};
use crate::module::{Checked, FunctionIndex, Offset, Traits};
use blocks::Flow;
pub use layout::{end_of_module, is_early_debug_info, placement};
pub use sections::Section;
use structure::Tally;

#[derive(Default)]
pub struct Scratch {
    layout: layout::Layout,
    graphs: graph::Graphs,
    phis: phi::Phis,
    nesting: Nesting,
    structure: Structure,
    tallies: Vec<Tally>,
    recursion: calls::Recursion,
    /// How many parameters of the current function have been seen.
    parameters: usize,
    /// The values of one switch, each with its place.
    case_values: Vec<(u64, usize)>,
    /// The instruction after the latest OpSource or OpSourceContinued.
    source_end: Offset,
}

pub fn begin(cx: &mut Context) {
    let scratch = &mut cx.scratch.control;
    (scratch.layout, scratch.parameters, scratch.source_end) = Default::default();
    scratch.graphs.reset();
    scratch.phis.reset();
}

pub fn finish(cx: &mut Context) {
    if cx.value_traits.intersects(Traits::FUNCTION) {
        functions::function_values(cx);
    }
    calls::recursion(cx);
    graph::finish(cx);
}

/// Runs after the last instruction of each function, while `cx.cfg` is still its graph.
pub fn function(cx: &mut Context, index: FunctionIndex) {
    let _ = functions::missing_parameters(cx, index);
    cx.scratch.control.parameters = 0;
    if !cx.scratch.control.layout.has_broken_block {
        control_flow(cx, index);
    }
}

/// True only if [`control_flow`] would find nothing.
#[inline]
pub fn is_plainly_structured(cx: &mut Context) -> bool {
    let (module, nesting) = (cx.module, &mut cx.scratch.control.nesting);
    let nesting_suffices =
        module.has(Capability::Shader) && !module.has_extension(Extension::SPV_KHR_maximal_reconvergence);
    let deepest = module.options.limits.control_flow_nesting_depth;
    cx.cfg.is_straight || nesting_suffices && cx.cfg.is_sound && nesting.check(module, cx.cfg, deepest).is_some()
}

/// Judges the graph of the current function. Returns false, having judged nothing, if a label or a terminator is amiss.
pub fn control_flow(cx: &mut Context, index: FunctionIndex) -> bool {
    if cx.cfg.is_straight || cx.cfg.nodes().is_empty() || !cx.cfg.is_sound {
        return cx.cfg.is_sound;
    }
    cx.cfg.link_back();
    let (mut structure, mut tallies) = (take(&mut cx.scratch.control.structure), take(&mut cx.scratch.control.tallies));
    let is_sound = structure.declare(cx.module, cx.cfg);
    if is_sound {
        let _ = constructs(cx, index, &mut structure, &mut tallies);
    }
    (cx.scratch.control.structure, cx.scratch.control.tallies) = (structure, tallies);
    is_sound
}

#[inline(never)]
fn constructs(cx: &mut Context, index: FunctionIndex, structure: &mut Structure, tallies: &mut Vec<Tally>) -> Checked {
    let module = cx.module;
    Flow { module, cfg: cx.cfg, structure }.check_blocks()?;
    if module.has(Capability::Shader) {
        structure.analyze(cx.cfg);
        let flow = Flow { module, cfg: cx.cfg, structure };
        flow.check_structure(tallies)?;
        if flow.has_loose_choice() {
            structure.search(cx.cfg);
            Flow { module, cfg: cx.cfg, structure }.check_choices(tallies)?;
        }
        let flow = Flow { module, cfg: cx.cfg, structure };
        flow.check_depths()?;
        reconvergence::joins(cx, flow, index);
    }
    Ok(())
}
