//! Decorations, linkage, explicit layout and descriptor heaps.

mod facts;
pub mod heaps;
pub mod instructions;
mod layout;
mod linkage;
mod resources;
pub mod rounding;
mod table;
pub mod targets;
pub mod values;

use alloc::vec::Vec;
use core::cell::Cell;

use super::Context;
use crate::grammar::Capability;
use crate::module::{Id, Offset};

#[derive(Default)]
pub struct Scratch {
    facts: facts::TypeFacts,
    has_rounded_conversion: Cell<bool>,
    /// The targets of one OpGroupDecorate, with their places.
    group_targets: Vec<(Id, usize)>,
}

/// What the checks of the whole module write to, while they read the rest through the context.
#[derive(Default)]
pub struct Work {
    /// The LinkageAttributes decorations that export something.
    exports: Vec<Offset>,
    layouts: layout::Layouts,
    origins: heaps::Origins,
    push_constants: resources::PushConstants,
}

pub fn begin(cx: &mut Context) {
    cx.scratch.annotations.has_rounded_conversion.set(false);
    cx.scratch.annotations.facts.clear();
}

pub fn finish(cx: &mut Context, work: &mut Work) {
    table::check_all(cx);
    if cx.scratch.annotations.has_rounded_conversion.get() {
        rounding::check_uses(cx);
    }
    linkage::check(cx, &mut work.exports);
    work.origins.trace(cx);
    if cx.has(Capability::DescriptorHeapEXT) {
        heaps::check_origins(cx, &work.origins);
    }
    if cx.has(Capability::Shader) {
        resources::check(cx, &mut work.push_constants);
        work.layouts.check(cx, &work.origins);
    }
}
