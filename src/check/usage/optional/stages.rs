//! `stage-interface`: the core specification's rules on inputs and outputs. Vulkan has rules of its own for them.

use crate::check::Context;
use crate::check::usage::holdings;
use crate::check::usage::path::Search;
use crate::check::usage::stages::only_in;
use crate::grammar::{BuiltIn, Capability, Decoration, ExecutionModel as Model, Op, StorageClass};
use crate::module::{Checked, Def, EntryPoint, FunctionIndex, Inst};

/// More built-ins than any one stage has.
const MOST_BUILTINS: usize = 128;

pub fn check(cx: &mut Context) {
    let module = cx.module;
    let mut builtins = core::mem::take(&mut cx.scratch.usage.builtins);
    for entry in module.entry_points() {
        builtins.clear();
        for variable in entry.interface().map(|arg| arg.def()).filter(|def| def.op() == Op::Variable) {
            let Some(class @ (StorageClass::Input | StorageClass::Output)) = variable.ty().storage() else { continue };
            let _ = varying(cx, entry, variable);
            let all = variable.decoration(Decoration::BuiltIn).into_iter();
            let all = all.chain(
                variable
                    .data_type()
                    .innermost()
                    .member_decorations()
                    .take(MOST_BUILTINS)
                    .filter(|it| it.kind() == Decoration::BuiltIn),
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
    for index in (0..module.functions.len() as u32).map(FunctionIndex) {
        let accesses = module.body_of(index).filter(|inst| matches!(inst.op, Op::Load | Op::Store));
        accesses.for_each(|inst| _ = access(cx, index, inst));
    }
}

fn varying(cx: &mut Context, entry: EntryPoint, variable: Def) -> Checked {
    let cite = rule!("stage-interface");
    only_in(entry, variable, Decoration::Patch, &[Model::TessellationControl, Model::TessellationEvaluation], cite)?;
    only_in(entry, variable, Decoration::Index, &[Model::Fragment], cite)?;
    let is_nested = holdings::of(cx, variable.data_type().innermost()).nested_interpolation;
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
