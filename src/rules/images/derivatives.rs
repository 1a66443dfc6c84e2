//! The grouping of invocations that derivatives need.

use crate::engine::Context;
use crate::grammar::{ExecutionMode, ExecutionModel, Extension};
use crate::module::{EntryPoint, Inst, Traits};
use crate::report::{Checked, Finding, Level};

/// An instruction that takes derivatives, openly or to find a level of detail.
pub fn derivative<'m>(cx: &mut Context<'m>, inst: Inst<'m>) -> Checked {
    let Some(function) = cx.function.filter(|_| cx.models.iter().any(needs_derivative_group)) else { return Ok(()) };
    let Some(entry) = cx.reaching_entry(function, lacks_derivative_group) else { return Ok(()) };
    let mut cite = rule!("derivative-group");
    if !inst.arg(0).def().traits().intersects(Traits::HANDLES)
        && !cx.has_extension(Extension::SPV_KHR_compute_shader_derivatives)
    {
        // Unlike its successor, the NV extension defines ungrouped derivatives as zero.
        if cx.has_extension(Extension::SPV_NV_compute_shader_derivatives) {
            return Ok(());
        }
        cite = cite.at_level(Level::Warn);
    }
    let message = text!("{inst} takes derivatives, but {entry} does not say how its invocations are grouped");
    let fault = Finding::new(cite, inst.into(), &message)
        .help("give the entry point the DerivativeGroupQuadsKHR or DerivativeGroupLinearKHR execution mode");
    cx.with_entry_path(fault, function, lacks_derivative_group).cause(entry.function().id()).emit()
}

fn needs_derivative_group(model: ExecutionModel) -> bool {
    matches!(model, ExecutionModel::GLCompute | ExecutionModel::MeshEXT | ExecutionModel::TaskEXT)
}

fn lacks_derivative_group(entry: EntryPoint) -> bool {
    needs_derivative_group(entry.model())
        && !entry.has_mode(ExecutionMode::DerivativeGroupQuadsKHR)
        && !entry.has_mode(ExecutionMode::DerivativeGroupLinearKHR)
}
