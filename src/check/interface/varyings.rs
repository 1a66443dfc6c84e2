//! What a stage demands of the type and the decorations of each input and output.

use super::entry_points::shader;
use super::footprint::Footprints;
use super::listed::{Listed, is_varying};
use super::locations::for_stage;
use crate::grammar::{BuiltIn, Capability, Decoration, ExecutionModel};
use crate::module::{Checked, Decorated, Module, Scalars, Traits};
use crate::report::Cite;

pub const INTERPOLATION: [Decoration; 4] =
    [Decoration::Flat, Decoration::NoPerspective, Decoration::Centroid, Decoration::Sample];

pub fn check(listed: Listed, footprints: &mut Footprints) -> Checked {
    let (variable, module) = (listed.variable, listed.variable.module);
    if module.has(Capability::MeshShadingEXT) {
        per_primitive(listed)?;
    }
    if module.is_vulkan() || listed.entry.model() == ExecutionModel::MeshEXT {
        arrayed(listed)?;
    }
    let has_offset = listed.is_input() && listed.data.any_member_has(Decoration::Offset);
    if has_offset && listed.find(Decoration::PerTaskNV).is_none() {
        fault!("interface-decoration" @ 12509, variable, "{variable} is an input, so its members cannot have an Offset")
            .help("give it a struct type of its own, apart from the one that buffers use")
            .cause(variable.id())
            .emit()?;
    }
    if !module.is_vulkan() {
        return Ok(());
    }
    if listed.data.contains(Traits::DEVICE_POINTER) {
        return fault!(
            "interface-type" @ 9557,
            variable,
            "the {} {variable} holds a PhysicalStorageBuffer pointer",
            listed.direction()
        )
        .help("pass the address as a 64-bit integer, or as two 32-bit ones")
        .emit();
    }
    for decoration in PLACED.iter().filter_map(|&kind| variable.decoration(kind)) {
        placed(listed, decoration)?;
    }
    if listed.data.struct_depth() != 0 {
        let block = listed.data.innermost();
        for part in listed.members().take_while(|_| TOP_LEVEL.iter().any(|&kind| block.any_member_has(kind))) {
            TOP_LEVEL
                .iter()
                .filter_map(|&kind| part.own(kind))
                .try_for_each(|decoration| placed(listed, decoration))?;
        }
        nested_interpolation(listed, footprints)?;
    }
    if listed.is_input() && listed.entry.model() == ExecutionModel::Fragment {
        flat(listed, footprints)?;
    }
    Ok(())
}

/// The decorations that only a variable and the members of its own struct can have.
pub const TOP_LEVEL: [Decoration; 5] =
    [Decoration::Flat, Decoration::NoPerspective, Decoration::Centroid, Decoration::Sample, Decoration::Patch];

/// Those that [`placed`] knows.
const PLACED: [Decoration; 9] = {
    use Decoration as D;
    [
        D::NoPerspective,
        D::Flat,
        D::Patch,
        D::Centroid,
        D::Sample,
        D::Component,
        D::Index,
        D::ViewportRelativeNV,
        D::PerVertexKHR,
    ]
};

/// Only inputs and outputs can be Invariant.
pub fn invariants(module: &Module) {
    for variable in module.globals().take_while(|_| module.may_use(Decoration::Invariant)) {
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

fn misplaced(listed: Listed, decoration: Decorated, cite: Cite) -> Checked {
    let (variable, model, direction) = (listed.variable, listed.entry.model(), listed.direction());
    fault!(
        cite,
        decoration.inst(),
        "{variable} is an {direction} of {}, so it cannot be decorated {decoration}",
        shader(model)
    )
    .see(variable, "declared here")
    .see(listed.entry, "listed here")
    .cause(variable.id())
    .emit()
}

fn per_primitive(listed: Listed) -> Checked {
    let cite = match (listed.entry.model(), listed.is_input()) {
        (ExecutionModel::Fragment, false) => rule!("interface-decoration"),
        (ExecutionModel::MeshEXT, true) => rule!("interface-decoration" @ 4336),
        _ => return Ok(()),
    };
    listed.variable.decoration(Decoration::PerPrimitiveEXT).map_or(Ok(()), |it| misplaced(listed, it, cite))
}

/// Checks that a decoration of the variable or of a member suits this end of this stage.
fn placed(listed: Listed, decoration: Decorated) -> Checked {
    use ExecutionModel as Model;
    let (kind, is_on_variable) = (decoration.kind(), decoration.member().is_none());
    let (end, plain) = ((listed.entry.model(), listed.is_input()), rule!("interface-decoration"));
    let cite = match kind {
        _ if INTERPOLATION.contains(&kind) => match end {
            (Model::Fragment, false) => rule!("interface-decoration" @ 6201).error_if(is_on_variable),
            (Model::Vertex, true) => rule!("interface-decoration" @ 6202).error_if(is_on_variable),
            _ => return Ok(()),
        },
        Decoration::PerVertexKHR if end.0 != Model::Fragment => {
            for_stage(listed.entry, rule!("interface-decoration" @ 6777))
        }
        Decoration::Index if end.0 != Model::Fragment && !end.1 => for_stage(listed.entry, plain),
        Decoration::Patch
            if !matches!(end, (Model::TessellationControl, false) | (Model::TessellationEvaluation, true)) =>
        {
            plain.at_most_warn()
        }
        Decoration::ViewportRelativeNV => {
            let is_layer = listed.find(Decoration::BuiltIn).is_some_and(|it| BuiltIn(it.value()) == BuiltIn::Layer);
            if is_layer && matches!(end.0, Model::Vertex | Model::TessellationEvaluation | Model::Geometry) {
                return Ok(());
            }
            rule!("interface-decoration" @ 4672).at_most_warn()
        }
        Decoration::Component if listed.data.is_array() && listed.data.element().is_array() => {
            return nested_component(listed);
        }
        _ => return Ok(()),
    };
    misplaced(listed, decoration, cite)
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

fn nested_interpolation(listed: Listed, footprints: &mut Footprints) -> Checked {
    let nested = listed.members().filter(|member| member.ty.struct_depth() != 0);
    for (member, inner) in nested.filter_map(|member| Some((member, footprints.of(member.ty).interpolated?))) {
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
        // Such built-ins as InvocationId have one value for the whole invocation.
        _ if variable.has(Decoration::BuiltIn) => return Ok(()),
        _ => rule!("interface-arrayed").at_most_warn(),
    };
    let direction = listed.direction();
    fault!(cite, variable, "in {}, the {direction} {variable} must be an array, but it is {data}", shader(model))
        .note("it has an element for each vertex or primitive")
        .see(listed.entry, "listed here")
        .cause(variable.id())
        .emit()
}

fn flat(listed: Listed, footprints: &mut Footprints) -> Checked {
    let variable = listed.variable;
    if variable.has(Decoration::Flat) || variable.has(Decoration::PerVertexKHR) {
        return Ok(());
    }
    let has_members = listed.members().next().is_some();
    for part in listed.parts().skip(usize::from(has_members)) {
        let ty = part.ty;
        let is_exempt = [Decoration::Flat, Decoration::PerVertexKHR, Decoration::ExplicitInterpAMD];
        if (ty.is_made_of(Scalars::FLOAT) && ty.width() != 64) || !footprints.of(ty).is_discrete {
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
                .cause(variable.id())
                .emit();
        }
    }
    Ok(())
}
