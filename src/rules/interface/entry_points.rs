//! The functions, names and models of entry points.

use alloc::vec::Vec;

use crate::engine::Context;
use crate::grammar::{Capability, ExecutionModel, Models, Op};
use crate::module::{EntryPoint, FunctionIndex, Inst, Module, Offset};
use crate::report::{Checked, Cite};
use crate::rules::kernels::arguments;
use crate::sorted::sort_instructions;

#[derive(Default)]
pub struct Scratch {
    by_name: Vec<Offset>,
}

pub fn declaration<'m>(cx: &mut Context<'m>, inst: Inst<'m>) -> Checked {
    let entry = cx.module.entry_point(inst.offset);
    let (function, operand) = (entry.function(), entry.inst.arg(1));
    // Without one, the function itself is at fault.
    let Some(signature) = function.signature() else { return Ok(()) };
    let (result, cite) = (signature.element(), rule!("entry-point-signature" @ 4633));
    if !result.is_void() {
        return fault!(cite, operand, "{entry} must return void, but {function} returns {result}").emit();
    }
    if entry.model() != ExecutionModel::Kernel && signature.count() != Some(0) {
        return fault!(cite, operand, "{entry} can take no parameters, but {function} does")
            .help("pass the values in Input variables or buffers")
            .emit();
    }
    Ok(())
}

/// Whether the module declares a capability for this model. If not, the model is the likely mistake.
pub fn is_enabled(module: &Module, model: ExecutionModel) -> bool {
    model.entry().is_some_and(|entry| entry.capabilities().iter().any(|&capability| module.has(capability)))
}

/// Whether the module has no entry point though it needs one.
pub fn are_missing(module: &Module) -> bool {
    module.entry_points().len() == 0 && !module.has(Capability::Linkage) && !module.has(Capability::GraphARM)
}

impl Scratch {
    pub fn check(&mut self, cx: &Context, models: Models) {
        if are_missing(cx) {
            let _ = fault!("no-entry-point", cx.module, "the module has no entry point")
                .help("add an OpEntryPoint, or declare the Linkage capability if the module is a library")
                .emit();
        }
        let is_root = |index: usize| !cx.calls.own_models(FunctionIndex(index as u32)).is_empty();
        for call in &cx.module.calls {
            let callee = cx.def(call.callee);
            if callee.as_function().is_some_and(|function| is_root(function.0 as usize)) {
                let _ = fault!("entry-point-called", callee, "{callee} is an entry point, so it cannot be called")
                    .see(cx.inst(call.offset), "called here")
                    .help("move its body to a function of its own, and call that from both")
                    .cause(callee.id())
                    .emit();
            }
        }
        if cx.entry_points().len() > 1 {
            self.names(cx);
        }
        if cx.is_vulkan() {
            let _ = mixed_stages(cx, models);
        }
        if cx.is_opencl() {
            let roots = cx.functions.iter().enumerate().filter(|(index, _)| is_root(*index));
            roots.for_each(|(_, function)| arguments::check(cx.inst(function.offset)));
        }
    }

    #[cold]
    fn names(&mut self, cx: &Context) {
        let key = |offset: Offset| (cx.entry_point(offset).model().0, cx.entry_point(offset).name().0);
        self.by_name.clear();
        self.by_name.extend(cx.entry_points().filter(|it| it.inst.op == Op::EntryPoint).map(|it| it.inst.offset));
        sort_instructions(&mut self.by_name, &|a, b| key(a).cmp(&key(b)));
        for same in self.by_name.chunk_by(|&a, &b| key(a) == key(b)) {
            if let [first, second, ..] = *same {
                let entry = cx.entry_point(second);
                let _ = fault!("entry-point-duplicate", entry.inst.arg(2), "{entry} is declared a second time")
                    .see(cx.inst(first), "first declared here")
                    .emit();
            }
        }
    }
}

fn mixed_stages(cx: &Context, models: Models) -> Checked {
    let first = |wanted: [ExecutionModel; 2]| -> Option<EntryPoint> {
        let is_present = wanted.iter().any(|&model| models.contains(model));
        is_present.then(|| cx.entry_points().find(|entry| wanted.contains(&entry.model())))?
    };
    if let Some(nv) = first([ExecutionModel::TaskNV, ExecutionModel::MeshNV])
        && let Some(ext) = first([ExecutionModel::TaskEXT, ExecutionModel::MeshEXT])
    {
        let (earlier, later) = if nv.inst.offset < ext.inst.offset { (nv, ext) } else { (ext, nv) };
        fault!("entry-point-mix" @ 7102, later, "{later} cannot share a module with {earlier}")
            .see(earlier, "the other entry point")
            .emit()?;
    }
    let tiled = [ExecutionModel::GLCompute, ExecutionModel::Fragment];
    let nodes = [ExecutionModel::GLCompute, ExecutionModel::MeshEXT];
    only_for(cx, Capability::TileShadingQCOM, &tiled, rule!("entry-point-mix" @ 10686))?;
    only_for(cx, Capability::ShaderEnqueueAMDX, &nodes, rule!("entry-point-mix" @ 9191).at_most_warn())?;
    only_for(cx, Capability::GraphARM, &[], rule!("entry-point-mix" @ 9922).at_most_warn())
}

fn only_for(cx: &Context, capability: Capability, models: &[ExecutionModel], cite: Cite) -> Checked {
    if cx.has(capability)
        && let Some(entry) = cx.entry_points().find(|entry| !models.contains(&entry.model()))
    {
        fault!(cite, entry, "the {capability} capability is not for {entry}").emit()?;
    }
    Ok(())
}
