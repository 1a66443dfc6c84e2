//! The operands of execution modes, and what single modes rule out.

use super::table::entry_models;
use crate::engine::Context;
use crate::grammar::{Decoration, ExecutionMode, ExecutionModel, FPFastMathMode, OperandKind};
use crate::module::{Decorated, Def, EntryPoint, FunctionIndex, Inst};
use crate::report::Checked;
use crate::rules::decorations::values::transform_flags;

pub fn fast_math_default<'m>(_: &mut Context<'m>, inst: Inst<'m>) -> Checked {
    let operand = inst.arg(1);
    let flags = FPFastMathMode(operand.integer().unwrap_or(0) as u32);
    let known = OperandKind::FPFastMathMode.enumerants().iter().fold(0, |all, bit| all | bit.value);
    let unknown = flags.0 & !known;
    ensure!(unknown == 0, "mode-operand", operand, "FPFastMathDefault has the bits {unknown:#x}, which are no flags");
    ensure!(
        !flags.intersects(FPFastMathMode::Fast),
        "mode-operand",
        operand,
        "FPFastMathDefault cannot have the flag Fast"
    );
    transform_flags(operand, flags, rule!("mode-operand"))
}

/// Looks for NoContraction and Fast in all that an entry point with FPFastMathDefault reaches.
#[cold]
pub fn beside_default<'m>(cx: &Context<'m>) {
    let has_default = |entry: EntryPoint| entry.has_mode(ExecutionMode::FPFastMathDefault);
    let is_fast = |it: &Decorated| FPFastMathMode(it.value()).intersects(FPFastMathMode::Fast);
    let older = |def: Def<'m>| {
        def.decoration(Decoration::NoContraction).or_else(|| def.decoration(Decoration::FPFastMathMode).filter(is_fast))
    };
    let is_older = |it: Decorated| {
        it.kind() == Decoration::NoContraction || it.kind() == Decoration::FPFastMathMode && is_fast(&it)
    };
    if !cx.decorations().any(is_older) {
        return;
    }
    for function in (0..cx.functions.len() as u32).map(FunctionIndex) {
        let Some(entry) = cx.reaching_entry(function, has_default) else { continue };
        for inst in cx.module.body_of(function) {
            let constant = || inst.find_id(|arg| arg.def().is_constant() && older(arg.def()).is_some());
            if let Some(decoration) = older(inst.result()).or_else(|| older(constant()?.def())) {
                let (target, flag) =
                    (decoration.target(), if decoration.kind() == Decoration::NoContraction { "" } else { " Fast" });
                let _ = fault!(
                    "fast-math-default",
                    inst,
                    "{target} is decorated {decoration}{flag}, but {entry} has FPFastMathDefault"
                )
                .see(decoration, "decorated here")
                .help("state the allowed optimizations one by one in an FPFastMathMode decoration")
                .cause(target.id())
                .emit();
            }
        }
    }
}

/// OriginLowerLeft or PixelCenterInteger.
pub fn opengl_convention<'m>(_: &mut Context<'m>, inst: Inst<'m>) -> Checked {
    let mode = ExecutionMode(inst.word(2));
    let (cite, help) = match mode {
        ExecutionMode::OriginLowerLeft => (rule!("mode-environment" @ 4653), "use OriginUpperLeft"),
        _ => (rule!("mode-environment" @ 4654), "remove it, and subtract 0.5 from FragCoord where that matters"),
    };
    fault!(cite, inst.at(2), "Vulkan does not have the execution mode {mode}").help(help).emit()
}

/// OutputVertices or OutputPrimitivesEXT.
pub fn mesh_count<'m>(cx: &mut Context<'m>, inst: Inst<'m>) -> Checked {
    let mode = ExecutionMode(inst.word(2));
    let is_mesh = entry_models(cx, inst.at(1).def()).is_some_and(|models| models.contains(ExecutionModel::MeshEXT));
    let cite =
        if mode == ExecutionMode::OutputVertices { rule!("mode-operand" @ 7330) } else { rule!("mode-operand" @ 7331) };
    ensure!(!is_mesh || inst.arg(0).word() != 0, cite, inst.arg(0), "{mode} of a mesh shader must be at least 1");
    Ok(())
}

/// OutputVertices or Invocations. No device takes a count of 0, although the module alone is valid with it.
pub fn pipeline_count<'m>(cx: &mut Context<'m>, inst: Inst<'m>) -> Checked {
    let mode = ExecutionMode(inst.word(2));
    let cite = match entry_models(cx, inst.at(1).def()).and_then(|models| models.iter().next()) {
        Some(ExecutionModel::Geometry) if mode == ExecutionMode::Invocations => rule!("mode-operand" @ 715),
        Some(ExecutionModel::Geometry) => rule!("mode-operand" @ 714),
        Some(ExecutionModel::TessellationControl | ExecutionModel::TessellationEvaluation) => {
            rule!("mode-operand" @ 713)
        }
        _ => return Ok(()),
    };
    ensure!(inst.arg(0).word() != 0, cite, inst.arg(0), "{mode} must be at least 1 for a pipeline to be made");
    Ok(())
}

pub fn tile_rate<'m>(_: &mut Context<'m>, inst: Inst<'m>) -> Checked {
    for rate in inst.args(0).take(2) {
        let value = rate.word();
        ensure!(
            value.is_power_of_two(),
            "mode-operand",
            rate,
            "TileShadingRateQCOM needs powers of two in x and y, not {value}"
        );
    }
    let (layers, cite) = (inst.arg(2), rule!("mode-operand" @ 10705).at_most_warn());
    ensure!(layers.word() != 0, cite, layers, "the z of TileShadingRateQCOM divides that of a tile, so it cannot be 0");
    Ok(())
}

pub fn vector_hint<'m>(_: &mut Context<'m>, inst: Inst<'m>) -> Checked {
    const LAST_DATA_TYPE: u16 = 6;
    let (cite, data_type) = (rule!("mode-operand").at_most_warn(), inst.arg(0).word() as u16);
    ensure!(
        data_type <= LAST_DATA_TYPE,
        cite,
        inst.arg(0),
        "VecTypeHint names the data type {data_type}, but the last is {LAST_DATA_TYPE}"
    );
    Ok(())
}
