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
use core::mem;

use super::Context;
use crate::grammar::Capability;
use crate::module::{Id, Offset};

#[derive(Default)]
pub struct Scratch {
    /// Filled once all instructions are checked.
    facts: facts::TypeFacts,
    has_rounded_conversion: Cell<bool>,
    /// The targets of one OpGroupDecorate, with their places.
    group_targets: Vec<(Id, usize)>,
    work: Work,
}

/// What the checks of the whole module write to, while they read the rest through the context.
#[derive(Default)]
struct Work {
    /// The LinkageAttributes decorations that export something.
    exports: Vec<Offset>,
    layouts: layout::Layouts,
    origins: heaps::Origins,
    push_constants: resources::PushConstants,
}

pub fn begin(cx: &mut Context) {
    cx.scratch.annotations.has_rounded_conversion.set(false);
}

pub fn finish(cx: &mut Context) {
    cx.scratch.annotations.facts.fill(cx.module);
    let mut work = mem::take(&mut cx.scratch.annotations.work);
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
    cx.scratch.annotations.work = work;
}
