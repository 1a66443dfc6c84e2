//! Uses that go against what a module declares elsewhere. A module without the declaration pays nothing for them.

pub mod builtins;
pub mod callbacks;
pub mod decorations;
mod holdings;
mod int4;
mod long_composites;
pub mod non_readable;
mod optional;
pub mod parameters;
mod path;
pub mod saved_memory;
mod stages;
pub mod storage;

use alloc::vec::Vec;

use super::Context;
use crate::grammar::Capability;
use crate::module::{Def, Id, Offset};

/// Each part is empty until a check needs it.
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
    marks: Marks,
    /// The built-ins of one entry point: storage class, number, variable and member.
    builtins: Vec<(u32, u32, Id, Option<u32>)>,
    /// The OpSetMeshOutputsEXT that makes the most vertices.
    most_vertices: Option<Offset>,
}

pub fn begin(cx: &mut Context) {
    let own = &mut cx.scratch.usage;
    own.paths.clear();
    own.holdings.clear();
    own.saved.clear();
    own.callbacks.clear();
    own.most_vertices = None;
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
        optional::check(cx);
    }
}

/// Marks for one pass, by function or by definition.
#[derive(Default)]
struct Marks(Vec<bool>);

impl Marks {
    fn reset(&mut self, count: usize) {
        self.0.clear();
        self.0.resize(count, false);
    }

    /// Marks a function. False if it was marked already, or is no function.
    fn is_first_visit(&mut self, function: Def) -> bool {
        let mark = function.as_function().and_then(|index| self.0.get_mut(index.0 as usize));
        mark.is_some_and(|mark| !core::mem::replace(mark, true))
    }
}
