//! The built-ins that a stage declares or writes.

use super::ask::Asking;
use super::stage::Stage;
use crate::facts::interface::{Listed, Part};
use crate::grammar::{BuiltIn, ExecutionMode, Op, StorageClass};
use crate::module::Inst;

/// The length of an array for one vertex.
fn length(asking: &Asking, listed: Listed, part: Part) -> i64 {
    asking.elements(if part.member.is_some() { part.ty } else { listed.unarrayed() })
}

fn lengths(asking: &Asking, stage: Stage, builtin: BuiltIn) {
    stage.builtins(builtin).for_each(|(listed, part)| asking.amount(length(asking, listed, part), part.site(), part));
}

pub fn clip_distances(asking: &Asking, stage: Stage) {
    lengths(asking, stage, BuiltIn::ClipDistance);
}

pub fn cull_distances(asking: &Asking, stage: Stage) {
    lengths(asking, stage, BuiltIn::CullDistance);
}

pub fn sample_mask(asking: &Asking, stage: Stage) {
    lengths(asking, stage, BuiltIn::SampleMask);
}

pub fn all_distances(asking: &Asking, stage: Stage) {
    for storage in [StorageClass::Input, StorageClass::Output] {
        let find = |builtin| stage.builtins(builtin).find(|(listed, _)| listed.storage == storage);
        if let Some((clip, cull)) = find(BuiltIn::ClipDistance).zip(find(BuiltIn::CullDistance)) {
            let total = length(asking, clip.0, clip.1).saturating_add(length(asking, cull.0, cull.1));
            asking.amount(total, cull.1.site(), stage.entry);
        }
    }
}

pub fn coverage_after_depth(asking: &Asking, stage: Stage) {
    let mode = stage.entry.mode(ExecutionMode::PostDepthCoverage);
    if let Some(mode) = mode.filter(|_| stage.builtins(BuiltIn::FullyCoveredEXT).next().is_some()) {
        asking.at(mode, stage.entry);
    }
}

pub fn shading_rate(asking: &Asking, stage: Stage) {
    stage.builtins(BuiltIn::PrimitiveShadingRateKHR).for_each(|(_, part)| asking.at(part.site(), part));
}

/// An instruction that stores to a built-in output or its whole block, or takes a pointer to it.
fn write<'m>(stage: Stage<'_, 'm>, builtin: BuiltIn) -> Option<Inst<'m>> {
    let (listed, part) = stage.builtins(builtin).find(|(listed, _)| !listed.is_input())?;
    let uses = stage.global_uses().filter(|used| used.variable == listed.variable.id());
    uses.map(|used| stage.cx.module.inst(used.offset)).find(|inst| match (inst.op, part.member) {
        (Op::AccessChain | Op::InBoundsAccessChain, Some((_, member))) => {
            inst.arg(1 + usize::from(listed.data.is_array())).integer() == Some(member.into())
        }
        (op, _) => op != Op::Load && !inst.is_non_semantic(),
    })
}

pub fn sized_points(asking: &Asking, stage: Stage) {
    if let Some(inst) = stage.entry.mode(ExecutionMode::OutputPoints).and_then(|_| write(stage, BuiltIn::PointSize)) {
        asking.at(inst, stage.entry);
    }
}

pub fn unsized_points(asking: &Asking, stage: Stage) {
    if stage.entry.has_mode(ExecutionMode::OutputPoints) && write(stage, BuiltIn::PointSize).is_none() {
        let emitted = stage.instructions().find(|inst| matches!(inst.op, Op::EmitVertex | Op::EmitStreamVertex));
        emitted.into_iter().for_each(|inst| asking.at(inst, stage.entry));
    }
}

fn shading_rate_beside(asking: &Asking, stage: Stage, viewport: BuiltIn) {
    if let Some(inst) = write(stage, viewport).and_then(|_| write(stage, BuiltIn::PrimitiveShadingRateKHR)) {
        asking.at(inst, viewport);
    }
}

pub fn rate_and_viewport(asking: &Asking, stage: Stage) {
    shading_rate_beside(asking, stage, BuiltIn::ViewportIndex);
}

pub fn rate_and_viewport_mask(asking: &Asking, stage: Stage) {
    shading_rate_beside(asking, stage, BuiltIn::ViewportMaskNV);
}
