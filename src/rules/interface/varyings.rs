//! What a stage demands of the type and the decorations of each input and output.

use super::universal;
use crate::engine::Context;
use crate::facts::interface::{Listed, is_varying, shader};
use crate::facts::types::{Holds, TypeTable};
use crate::grammar::{Capability, Decoration, ExecutionModel};
use crate::module::{Module, Scalars};
use crate::report::{Checked, Level};
use crate::rules::decorations::table::check_listed;

pub fn check(cx: &Context, listed: Listed) -> Checked {
    let (variable, module, block) = (listed.variable, cx.module, listed.data.innermost());
    variable
        .decorations()
        .chain(block.member_decorations())
        .try_for_each(|decoration| check_listed(cx, listed, decoration))?;
    if module.is_vulkan() || listed.entry.model() == ExecutionModel::MeshEXT {
        arrayed(listed)?;
    }
    if listed.data.any_member_has(Decoration::Offset) || listed.data.has(Decoration::Offset) {
        member_offsets(listed)?;
    }
    if !module.is_vulkan() {
        return if cx.runs_optional_rules { universal::varying(cx, listed) } else { Ok(()) };
    }
    if listed.data.is_array() && listed.data.element().is_array() && variable.has(Decoration::Component) {
        nested_component(listed)?;
    }
    if block.struct_depth() > 1 {
        nested_interpolation(listed, &cx.facts.types)?;
    }
    if listed.is_input() && listed.entry.model() == ExecutionModel::Fragment {
        flat(listed, &cx.facts.types)?;
    }
    Ok(())
}

/// Only transform feedback and the NV mesh stages give a meaning to them.
#[cold]
fn member_offsets(listed: Listed) -> Checked {
    let (variable, module) = (listed.variable, listed.variable.module);
    let (cite, what) = if listed.is_input() && listed.find(Decoration::PerTaskNV).is_none() {
        (rule!("interface-decoration" @ 12509), "an input")
    } else if !listed.is_input() && !module.has(Capability::TransformFeedback) && !module.has(Capability::MeshShadingNV)
    {
        (rule!("interface-decoration" @ 4716), "an output without transform feedback")
    } else {
        return Ok(());
    };
    fault!(cite, variable, "{variable} is {what}, so its type and members cannot have an Offset")
        .help("give it a struct type of its own, apart from the one that buffers use")
        .cause(variable.id())
        .emit()
}

/// Only inputs and outputs can be Invariant.
pub fn invariants(module: &Module) {
    for variable in module.defs().take_while(|_| module.may_use(Decoration::Invariant)).filter(|def| def.is_variable())
    {
        let Some(storage) = variable.ty().storage().filter(|&storage| !is_varying(storage)) else { continue };
        let (is_own, data) = (variable.has(Decoration::Invariant), variable.data_type());
        if is_own || data.innermost().any_member_has(Decoration::Invariant) {
            let cite = rule!("interface-decoration" @ 4677).error_if(is_own || data.is_struct());
            let _ = fault!(
                cite,
                variable,
                "{variable} is in {storage} storage, but only inputs and outputs can be Invariant"
            )
            .emit();
        }
    }
}

/// An array of arrays may have a Component only where the outer one counts vertices.
fn nested_component(listed: Listed) -> Checked {
    let cite = if listed.is_input() { rule!("component" @ 10584) } else { rule!("component" @ 10585) };
    let (variable, cite) = (listed.variable, cite.at_most_warn());
    ensure!(
        listed.is_arrayed(),
        cite,
        variable,
        "{variable} is an array of arrays, so it cannot have a Component in {}",
        listed.entry
    );
    Ok(())
}

fn nested_interpolation(listed: Listed, types: &TypeTable) -> Checked {
    let nested = listed.members().filter(|member| member.ty.struct_depth() != 0);
    for (member, inner) in nested.filter_map(|member| Some((member, types.of(member.ty).interpolated?))) {
        let (cite, inner) = (rule!("interface-decoration").at_most_warn(), listed.variable.module.def(inner));
        fault!(cite, inner, "{inner} is nested in {member}, so its members cannot have interpolation decorations")
            .help("decorate the outermost member instead")
            .cause(inner.id())
            .emit()?;
    }
    Ok(())
}

fn arrayed(listed: Listed) -> Checked {
    let (variable, data, model) = (listed.variable, listed.data, listed.entry.model());
    if data.is_array() || data.is_suspect() || !listed.is_arrayed() {
        return Ok(());
    }
    let cite = match model {
        ExecutionModel::Fragment => rule!("interface-arrayed" @ 6778),
        ExecutionModel::MeshEXT => rule!("interface-arrayed").error_if(!variable.has(Decoration::BuiltIn)),
        // Such built-ins as InvocationId have one value for the whole invocation. The rows name the others.
        _ if variable.has(Decoration::BuiltIn) => return Ok(()),
        // glslang lets GLSL leave out the array of what is only passed through.
        _ if listed.find(Decoration::PassthroughNV).is_some() => rule!("interface-arrayed").at_level(Level::Allow),
        _ => rule!("interface-arrayed").at_most_warn(),
    };
    let direction = listed.direction();
    fault!(cite, variable, "in {}, the {direction} {variable} must be an array, but it is {data}", shader(model))
        .note("it has an element for each vertex or primitive")
        .see(listed.entry, "listed here")
        .cause(variable.id())
        .emit()
}

fn flat(listed: Listed, types: &TypeTable) -> Checked {
    let variable = listed.variable;
    if variable.has(Decoration::Flat) || variable.has(Decoration::PerVertexKHR) {
        return Ok(());
    }
    let has_members = listed.members().next().is_some();
    for part in listed.parts().skip(usize::from(has_members)) {
        let ty = part.ty;
        let is_exempt = [Decoration::Flat, Decoration::PerVertexKHR, Decoration::ExplicitInterpAMD];
        if (ty.is_made_of(Scalars::FLOAT) && ty.width() != 64) || !types.holds(ty, Holds::DISCRETE) {
            continue;
        }
        let is_plain = part.member.is_none() && (ty.lane().is_int() || ty.is_float());
        // An array that is a built-in, such as SampleMask, is never interpolated.
        let is_flat =
            part.own(Decoration::BuiltIn).is_some() || is_exempt.iter().any(|&kind| part.inherited(kind).is_some());
        if is_plain || !is_flat {
            let cite = rule!("flat-input" @ 4744).error_if(is_plain);
            return fault!(cite, variable, "{part} is a fragment input of type {ty}, so it must be decorated Flat")
                .help("in GLSL, declare it `flat`; in HLSL, `nointerpolation`")
                .wanting(part)
                .cause(variable.id())
                .emit();
        }
    }
    Ok(())
}
