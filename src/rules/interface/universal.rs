//! `stage-interface`: the core specification's rules on inputs and outputs. Vulkan has rules of its own for them.

use crate::engine::Context;
use crate::facts::interface::Listed;
use crate::facts::types::Holds;
use crate::grammar::{BuiltIn, Decoration, Models};
use crate::module::Inst;
use crate::report::Checked;
use crate::rules::builtins::held::{Demand, vulkan_rows};

pub fn varying(cx: &Context, listed: Listed) -> Checked {
    let (variable, is_nested) = (listed.variable, cx.facts.types.holds(listed.data, Holds::NESTED_INTERPOLATION));
    ensure!(
        !is_nested,
        "stage-interface",
        variable,
        "only the top-level members of {variable} can have interpolation decorations"
    );
    Ok(())
}

/// A load or a store of a built-in needs the capabilities that it needs in Vulkan.
pub fn access<'m>(cx: &mut Context<'m>, inst: Inst<'m>) -> Checked {
    let Some(decoration) = cx.facts.pointers.decoration(inst.arg(0).def(), Decoration::BuiltIn) else { return Ok(()) };
    let builtin = BuiltIn(decoration.value());
    for clause in vulkan_rows(builtin).accessed.iter().chain(vulkan_rows(builtin).listed) {
        let model = cx.models.without(Models::MESH_STAGES).intersection(clause.stages).iter().next();
        if let (Demand::Needs(condition), Some(model)) = (clause.demand, model)
            && !condition.holds(cx)
        {
            fault!("stage-interface", inst, "in {model} shaders, the built-in {builtin} needs {condition}")
                .cause(builtin.0)
                .emit()?;
        }
    }
    Ok(())
}
