//! Uses that go against what a module declares elsewhere. A module without the declaration pays nothing for them.

pub mod builtins;
pub mod callbacks;
pub mod decorations;
mod holdings;
pub mod images;
mod int4;
mod long_composites;
pub mod memory;
mod path;
pub mod saved_memory;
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
    values::check(cx);
    let own = &mut cx.scratch.usage;
    own.paths.clear();
    own.holdings.clear();
    own.saved.clear();
    own.most_vertices = None;
}

impl Scratch {
    fn forget_visits(&mut self, functions: usize) {
        self.visited.clear();
        self.visited.resize(functions, false);
    }
}
