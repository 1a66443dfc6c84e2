//! Uses that go against what a module declares elsewhere. A module without the declaration pays nothing for them.

pub mod builtins;
pub mod callbacks;
pub mod decorations;
mod holdings;
pub mod images;
mod int4;
mod letter;
mod long_composites;
pub mod memory;
mod path;
pub mod saved_memory;
mod stages;
mod subjects;
mod values;

use alloc::vec::Vec;

use super::Context;
use crate::grammar::Capability;
use crate::module::{Id, Offset};

/// Each part is empty until a check needs it, and [`finish`] empties it again.
#[derive(Default)]
pub struct Scratch {
    /// By definition: where each search of [`path`] ends.
    paths: Vec<[Id; 3]>,
    /// By type.
    holdings: Vec<holdings::Holdings>,
    /// By block: whether an OpSaveMemoryINTEL dominates it, if that is known.
    saved: Vec<Option<bool>>,
    /// The functions still to search for tangled instructions, each with the instruction that calls it back.
    callbacks: Vec<(Id, Offset)>,
    /// Marks for one pass, by function or by definition.
    visited: Vec<bool>,
    /// The built-ins of one entry point: storage class, number, variable and member.
    builtins: Vec<(u32, u32, Id, Option<u32>)>,
    /// The OpSetMeshOutputsEXT that makes the most vertices.
    most_vertices: Option<Offset>,
}

pub fn finish(cx: &mut Context) {
    if !cx.scratch.usage.callbacks.is_empty() {
        callbacks::search(cx);
    }
    if cx.has(Capability::Int4TypeINTEL) && !cx.has(Capability::ArbitraryPrecisionIntegersALTERA) {
        int4::check(cx);
    }
    if cx.has(Capability::LongCompositesINTEL) {
        long_composites::check(cx.module);
    }
    if cx.has(Capability::TransformFeedback) || cx.has(Capability::GeometryStreams) {
        stages::streams(cx);
    }
    if cx.has(Capability::InputAttachment) {
        stages::subpass_inputs(cx);
    }
    if cx.options.levels.may_raise() {
        optional(cx);
    }
    let own = &mut cx.scratch.usage;
    own.paths.clear();
    own.holdings.clear();
    own.saved.clear();
    own.most_vertices = None;
}

/// The passes of rules that are off by default.
#[cold]
fn optional(cx: &mut Context) {
    values::check(cx);
    letter::check(cx);
    if cx.is_enabled(rule!("decoration-subject")) {
        subjects::check(cx);
    }
    if cx.is_enabled(rule!("stage-interface")) && cx.has(Capability::Shader) && !cx.is_vulkan() {
        stages::universal(cx);
    }
}

impl Scratch {
    fn forget_visits(&mut self, functions: usize) {
        self.visited.clear();
        self.visited.resize(functions, false);
    }
}
