//! Streams, transform feedback and subpass inputs in stages that do not have them.

use crate::check::Context;
use crate::check::images::is_subpass_input;
use crate::grammar::{Decoration, ExecutionModel as Model, StorageClass};
use crate::module::{Checked, Def, EntryPoint};
use crate::report::{Cite, Level};

/// Demands that a variable or its members have the decoration `kind` only in the `allowed` stages.
pub fn only_in(entry: EntryPoint, variable: Def, kind: Decoration, allowed: &[Model], cite: Cite) -> Checked {
    if allowed.contains(&entry.model())
        || !(variable.has(kind) || variable.data_type().innermost().any_member_has(kind))
    {
        return Ok(());
    }
    fault!(cite, variable, "{entry} cannot have {variable}, since {kind} is not for its stage")
        .see(entry, "listed here")
        .cause(variable.id())
        .emit()
}

#[cold]
pub fn streams(cx: &Context) {
    let cite = rule!("interface-decoration").at_level(Level::Warn);
    let vertex_stages = [Model::Vertex, Model::TessellationControl, Model::TessellationEvaluation, Model::Geometry];
    for entry in cx.entry_points() {
        for output in entry.interface().filter(|arg| arg.ty().storage() == Some(StorageClass::Output)) {
            let _ = only_in(entry, output.def(), Decoration::Stream, &[Model::Geometry], cite)
                .and_then(|()| only_in(entry, output.def(), Decoration::XfbBuffer, &vertex_stages, cite));
        }
    }
}

#[cold]
pub fn subpass_inputs(cx: &Context) {
    // A read of the image has drawn an error for the same cause.
    if cx.has_errors() {
        return;
    }
    let cite = rule!("execution-model").at_level(Level::Warn);
    for used in cx.global_uses.iter() {
        let Some(model) = cx.calls.models(used.function).iter().find(|&model| model != Model::Fragment) else {
            continue;
        };
        let (variable, inst) = (cx.def(used.variable), cx.inst(used.offset));
        if is_subpass_input(variable.data_type().innermost()) {
            let _ = fault!(cite, inst, "{model} shaders cannot use the subpass input {variable}")
                .cause(variable.id())
                .emit();
        }
    }
}
