//! Extended instruction sets and ray tracing: what their rows cannot say.

pub mod debug_info;
pub mod glsl;
pub mod graph_debug_info;
pub mod imports;
pub mod opencl;
pub mod rays;
pub mod reflection;
pub mod source_text;
pub mod tosa;
pub mod vendor;

use alloc::vec::Vec;

use super::Context;
use crate::module::Offset;
pub use imports::non_semantic_operands;

#[derive(Default)]
pub struct Scratch {
    definitions: debug_info::Definitions,
    sources: source_text::Sources,
    /// The entry points by [`reflection::key`]. Filled for the first reflected kernel.
    kernels: Vec<Offset>,
    /// Each OpGraphEndARM. Filled for the first described operation.
    graph_ends: Vec<Offset>,
}

pub fn begin(cx: &mut Context) {
    let scratch = &mut cx.scratch.extended;
    scratch.definitions.clear();
    scratch.sources.clear();
    scratch.kernels.clear();
    scratch.graph_ends.clear();
}

pub fn finish(cx: &mut Context) {
    debug_info::repeated_definitions(cx);
}
