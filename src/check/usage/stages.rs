//! What the core specification says of the inputs and outputs of stages.

use super::holdings;
use super::path::Search;
use crate::check::Context;
use crate::grammar::{BuiltIn, Capability, Decoration, Dim, ExecutionModel as Model, Op, StorageClass};
use crate::module::{Checked, Def, EntryPoint, FunctionIndex, Inst, Type};
use crate::report::{Cite, Level};

/// More built-ins than any one stage has.
const MOST_BUILTINS: usize = 128;

/// What a variable holds, within the few dimensions that vertices, views and arrays of descriptors add.
fn held(variable: Def) -> Type {
    (0..3).fold(variable.ty().element(), |ty, _| if ty.is_array() { ty.element() } else { ty })
}

fn only_in(entry: EntryPoint, variable: Def, kind: Decoration, allowed: &[Model], cite: Cite) -> Checked {
    if allowed.contains(&entry.model()) || !(variable.has(kind) || held(variable).any_member_has(kind)) {
        return Ok(());
    }
    fault!(cite, variable, "{entry} cannot have {variable}, since {kind} is not for its stage")
        .see(entry, "listed here")
        .cause(variable.id())
        .emit()
}

#[inline(never)]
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

#[inline(never)]
pub fn subpass_inputs(cx: &Context) {
    let cite = rule!("execution-model").at_level(Level::Warn);
    for used in cx.global_uses.iter() {
        let Some(model) = cx.calls.models(used.function).iter().find(|&model| model != Model::Fragment) else {
            continue;
        };
        let (variable, inst) = (cx.def(used.variable), cx.inst(used.offset));
        let image = held(variable);
        if image.op() == Op::TypeImage && Dim(image.inst().arg(1).word()) == Dim::SubpassData && !cx.has_errors() {
            let _ = fault!(cite, inst, "{model} shaders cannot use the subpass input {variable}")
                .cause(variable.id())
                .emit();
        }
    }
}

/// Vulkan has rules of its own for all of these.
pub fn universal(cx: &mut Context) {
    let module = cx.module;
    let mut builtins = core::mem::take(&mut cx.scratch.usage.builtins);
    for entry in module.entry_points() {
        builtins.clear();
        for variable in entry.interface().map(|arg| arg.def()).filter(|def| def.op() == Op::Variable) {
            let Some(class @ (StorageClass::Input | StorageClass::Output)) = variable.ty().storage() else { continue };
            let _ = varying(cx, entry, variable);
            let all = variable.decoration(Decoration::BuiltIn).into_iter();
            let all = all.chain(
                held(variable).member_decorations().take(MOST_BUILTINS).filter(|it| it.kind() == Decoration::BuiltIn),
            );
            builtins.extend(all.map(|it| (class.0, it.value(), variable.id(), it.member())));
        }
        builtins.sort_unstable();
        builtins.dedup();
        if let Some([first, second]) = builtins.array_windows().find(|[a, b]| (a.0, a.1) == (b.0, b.1)) {
            let _ = fault!("stage-interface", entry, "{entry} has the built-in {} twice", BuiltIn(first.1))
                .see(module.def(first.2), "first here")
                .see(module.def(second.2), "and again here")
                .emit();
        }
    }
    cx.scratch.usage.builtins = builtins;
    for (function, index) in module.functions.iter().zip((0..).map(FunctionIndex)) {
        let body = module.insts_from(function.offset).skip(1).take_while(|inst| inst.op != Op::Function);
        body.filter(|inst| matches!(inst.op, Op::Load | Op::Store)).for_each(|inst| _ = access(cx, index, inst));
    }
}

fn varying(cx: &mut Context, entry: EntryPoint, variable: Def) -> Checked {
    let cite = rule!("stage-interface");
    only_in(entry, variable, Decoration::Patch, &[Model::TessellationControl, Model::TessellationEvaluation], cite)?;
    only_in(entry, variable, Decoration::Index, &[Model::Fragment], cite)?;
    let is_nested = holdings::of(cx, held(variable)).nested_interpolation;
    ensure!(!is_nested, cite, variable, "only the top-level members of {variable} can have interpolation decorations");
    Ok(())
}

fn access<'m>(cx: &mut Context<'m>, function: FunctionIndex, inst: Inst<'m>) -> Checked {
    let Some(builtin) = Search::BuiltIn.find(cx, inst.arg(0).def()).map(|it| BuiltIn(it.value())) else {
        return Ok(());
    };
    for model in cx.calls.models(function).iter() {
        let is_early = matches!(model, Model::Vertex | Model::TessellationEvaluation)
            && !cx.has(Capability::ShaderViewportIndexLayerEXT);
        let needed = match (builtin, model) {
            (_, Model::MeshEXT | Model::MeshNV) => continue,
            (BuiltIn::ClipDistance, _) => Capability::ClipDistance,
            (BuiltIn::CullDistance, _) => Capability::CullDistance,
            (BuiltIn::PointSize, Model::Geometry) => Capability::GeometryPointSize,
            (BuiltIn::PointSize, Model::TessellationControl | Model::TessellationEvaluation) => {
                Capability::TessellationPointSize
            }
            (BuiltIn::Layer, _) if is_early => Capability::ShaderLayer,
            (BuiltIn::ViewportIndex, _) if is_early => Capability::ShaderViewportIndex,
            _ => continue,
        };
        if !cx.has(needed) {
            return fault!(
                "stage-interface",
                inst,
                "in {model} shaders, the built-in {builtin} needs the {needed} capability"
            )
            .cause(builtin.0)
            .emit();
        }
    }
    Ok(())
}
