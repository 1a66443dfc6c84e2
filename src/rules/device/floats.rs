//! Float controls: modes that differ by width, and fast-math flags that keep special values.

use super::ask::Asking;
use super::stage::Stage;
use crate::grammar::{Decoration, ExecutionMode, FPFastMathMode};
use crate::module::{Inst, Scalars, Type};

const DENORMALS: [ExecutionMode; 2] = [ExecutionMode::DenormPreserve, ExecutionMode::DenormFlushToZero];
const ROUNDING: [ExecutionMode; 2] = [ExecutionMode::RoundingModeRTE, ExecutionMode::RoundingModeRTZ];

/// Finds a width that has one of two rival modes while one of the `others` has the second. A width without a mode goes
/// with any.
fn differing(asking: &Asking, stage: Stage, rivals: [ExecutionMode; 2], width: u32, others: &[u32]) {
    let modes = stage.cx.modes_of(stage.entry.function().id()).take_while(|_| stage.cx.affords(1, stage.entry));
    let mut modes = modes.filter(|(mode, _)| rivals.contains(mode));
    let Some((own, _)) = modes.clone().find(|(_, inst)| inst.arg(2).word() == width) else { return };
    if let Some((other, inst)) = modes.find(|(mode, inst)| *mode != own && others.contains(&inst.arg(2).word())) {
        asking.at(inst, text!("{other} for {}-bit floats beside {own} for {width}-bit ones", inst.arg(2).word()));
    }
}

pub fn denormals_of_32_bits(asking: &Asking, stage: Stage) {
    differing(asking, stage, DENORMALS, 32, &[16, 64]);
}

pub fn denormals_of_other_widths(asking: &Asking, stage: Stage) {
    differing(asking, stage, DENORMALS, 16, &[64]);
}

pub fn rounding_of_32_bits(asking: &Asking, stage: Stage) {
    differing(asking, stage, ROUNDING, 32, &[16, 64]);
}

pub fn rounding_of_other_widths(asking: &Asking, stage: Stage) {
    differing(asking, stage, ROUNDING, 16, &[64]);
}

/// Whether fast-math flags leave signed zeros, infinities or NaNs to be preserved.
fn preserves(flags: u32) -> bool {
    let waivers = [FPFastMathMode::NSZ, FPFastMathMode::NotInf, FPFastMathMode::NotNaN];
    !FPFastMathMode(flags).intersects(FPFastMathMode::Fast)
        && !waivers.iter().all(|&flag| FPFastMathMode(flags).intersects(flag))
}

pub fn preserving_default(asking: &Asking, mode: Inst) {
    if mode.arg(1).integer().is_some_and(|flags| preserves(flags as u32)) {
        asking.at(mode, ExecutionMode::FPFastMathDefault);
    }
}

fn preserving_decoration(asking: &Asking, decoration: Inst, width: u32) {
    let is_concerned = |ty: Type| ty.is_made_of(Scalars::IEEE) && ty.width() == width;
    let target = decoration.at(1).def();
    let inst = target.inst();
    let has_floats = || is_concerned(target.ty()) || inst.find_id(|arg| is_concerned(arg.ty())).is_some();
    if preserves(decoration.arg(0).word()) && asking.cx.affords(inst.words.len(), decoration) && has_floats() {
        asking.at(decoration, Decoration::FPFastMathMode);
    }
}

pub fn preserving_16(asking: &Asking, decoration: Inst) {
    preserving_decoration(asking, decoration, 16);
}

pub fn preserving_32(asking: &Asking, decoration: Inst) {
    preserving_decoration(asking, decoration, 32);
}

pub fn preserving_64(asking: &Asking, decoration: Inst) {
    preserving_decoration(asking, decoration, 64);
}
