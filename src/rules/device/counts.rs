//! Counts that no device takes, although the module alone is valid with them.

use crate::engine::Context;
use crate::grammar::{ExecutionMode, ExecutionModel};
use crate::module::Inst;
use crate::report::Checked;
use crate::rules::modes::table::entry_models;

pub fn at_least_one<'m>(cx: &mut Context<'m>, inst: Inst<'m>) -> Checked {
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
