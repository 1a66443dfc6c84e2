//! The variables that an entry point lists from SPIR-V 1.4 on, and that are neither inputs nor outputs.

use crate::facts::interface::{is_varying, shader};
use crate::grammar::{Capability, Decoration, ExecutionModel};
use crate::module::{Def, EntryPoint};
use crate::report::Checked;
use crate::rules::builtins::table::lacks_block;

#[cold]
pub fn check(entry: EntryPoint) {
    for variable in entry.interface().map(|arg| arg.def()).filter(|def| def.is_variable()) {
        let _ = other(entry, variable);
    }
}

fn other(entry: EntryPoint, variable: Def) -> Checked {
    let Some(storage) = variable.ty().storage().filter(|&storage| !is_varying(storage)) else { return Ok(()) };
    let (model, data) = (entry.model(), variable.data_type());
    let has_primitives = matches!(model, ExecutionModel::Fragment | ExecutionModel::MeshEXT)
        && variable.module.has(Capability::MeshShadingEXT);
    if has_primitives && variable.has(Decoration::PerPrimitiveEXT) {
        fault!(
            "interface-decoration",
            variable,
            "{variable} is in {storage} storage, so in {} it cannot be decorated PerPrimitiveEXT",
            shader(model)
        )
        .see(entry, "listed here")
        .cause(variable.id())
        .emit()?;
    }
    if data.any_member_has(Decoration::BuiltIn) && !data.has(Decoration::Block) {
        lacks_block(entry, data, true)?;
    }
    Ok(())
}
