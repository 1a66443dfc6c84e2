//! The FPRoundingMode decoration.

use crate::engine::Context;
use crate::grammar::{Capability, Category, Decoration, ExtSet, FPRoundingMode, Op, OpenClOp, StorageClass};
use crate::module::{Arg, Decorated, Def, Scalars};
use crate::report::Checked;

pub fn mode(cx: &Context, decoration: Decorated) -> Checked {
    let (target, cite) = (decoration.target(), rule!("rounding-mode-use"));
    if cx.has(Capability::Shader) {
        if target.op() != Op::FConvert {
            decoration.misplaced("an OpFConvert in a shader", cite)?;
        }
        let mode = FPRoundingMode(decoration.value());
        if cx.is_vulkan() && !matches!(mode, FPRoundingMode::RTE | FPRoundingMode::RTZ) {
            decoration.report(fault!(
                "rounding-mode-value" @ 4675,
                decoration,
                "Vulkan rounds only RTE or RTZ, not {mode}"
            ))?;
        }
    } else if is_division_or_root(target) {
        if !cx.has(Capability::RoundedDivideSqrtINTEL) {
            decoration.misplaced("a conversion without the RoundedDivideSqrtINTEL capability", cite)?;
        }
    } else if !converts_float(target) {
        decoration.misplaced("a conversion to or from floating point", cite)?;
    }
    Ok(())
}

fn converts_float(def: Def) -> bool {
    matches!(def.op(), Op::FConvert | Op::ConvertFToU | Op::ConvertFToS | Op::ConvertSToF | Op::ConvertUToF)
}

fn is_division_or_root(def: Def) -> bool {
    def.op() == Op::FDiv || def.inst().extended() == Some((ExtSet::OpenCl, OpenClOp::sqrt.0))
}

/// Checks each use of a shader's rounded conversions.
#[cold]
pub fn check_uses(cx: &Context) {
    let Some(first) = cx.functions.first() else { return };
    for inst in cx.insts_from(first.offset).filter(|inst| inst.op != Op::FConvert && !inst.is_non_semantic()) {
        inst.each_operand(|operand, place, _| {
            let def = inst.at(place).def();
            if def.op() == Op::FConvert && operand.category == Category::Id && def.has(Decoration::FPRoundingMode) {
                let _ = check_use(inst.at(place));
            }
        });
    }
}

fn check_use(arg: Arg) -> Checked {
    use StorageClass as S;
    let (def, pointer) = (arg.def(), arg.inst.arg(0).ty());
    let is_shared = matches!(
        pointer.storage(),
        Some(S::StorageBuffer | S::PhysicalStorageBuffer | S::Uniform | S::PushConstant | S::Input | S::Output)
    );
    let allowed = match arg.inst.op {
        Op::Store if !def.ty().lane().is(Scalars::FLOAT) || def.ty().width() != 16 => "stored as 16-bit floats",
        Op::Store if !is_shared => "stored in a buffer or an interface variable",
        Op::Store => return Ok(()),
        _ => "the object of an OpStore",
    };
    fault!("rounding-mode-use", arg, "{def} has an FPRoundingMode, so it can only be {allowed}")
        .wanting(allowed)
        .cause(def.id())
        .emit()
}
