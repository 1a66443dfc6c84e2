//! Calls: their arguments, the pointers that they pass, and recursion.

use crate::engine::{Condition, Context};
use crate::facts::flow::{DepthFirst, Graph};
use crate::facts::likeness::Likeness;
use crate::facts::pointers::{logical_class, variable_pointers_for};
use crate::grammar::{Op, StorageClass};
use crate::module::{Arg, Call, Decorated, Inst, Traits, Type};
use crate::report::{Checked, Cite, Finding, Level};
use crate::wording::count;

#[derive(Default)]
pub struct Recursion {
    graph: Graph,
    search: DepthFirst,
}

pub fn call<'m>(cx: &mut Context<'m>, inst: Inst<'m>) -> Checked {
    let callee = inst.arg(0).def();
    let Some(signature) = callee.signature().filter(|ty| !ty.is_suspect()) else {
        return Ok(());
    };
    arguments(cx, inst, signature, rule!("call-signature"))?;
    if Condition::STRICT_POINTERS.holds(cx) {
        returned_pointer(cx, inst)?;
        inst.args(1).try_for_each(|argument| passed_pointer(cx, argument))?;
    }
    Ok(())
}

/// OpFunctionPointerCallINTEL.
pub fn pointer_call<'m>(cx: &mut Context<'m>, inst: Inst<'m>) -> Checked {
    let (cite, pointer) = (rule!("call-signature").at_level(Level::Warn), inst.arg(0));
    match pointer.ty().pointee() {
        Some(signature) if signature.op() == Op::TypeFunction => arguments(cx, inst, signature, cite),
        _ => pointer.must_be(pointer.ty().op() == Op::TypeUntypedPointerKHR, "a pointer to a function", cite),
    }
}

fn arguments<'m>(cx: &mut Context<'m>, inst: Inst<'m>, signature: Type<'m>, cite: Cite) -> Checked {
    let (callee, returned) = (inst.arg(0).def(), signature.element());
    inst.result_type().must_be(inst.ty() == returned, text!("{returned}, which {callee} returns"), cite)?;
    let (passed, expected) = (inst.args(1).len(), signature.members().len());
    if passed != expected {
        fault!(cite, inst, "{inst} passes {}, but {callee} takes {expected}", count(passed, "argument"))
            .see(callee, "the function is defined here")
            .emit()?;
    }
    for (index, (argument, parameter)) in inst.args(1).zip(signature.members()).enumerate() {
        if argument.ty() != parameter && !is_legalized_later(cx, argument.ty(), parameter) {
            let found = argument.def().description();
            fault!(cite, argument, "argument {index} of the call to {callee} must be {parameter}, but {found}")
                .see(callee, "the function is defined here")
                .emit()?;
        }
    }
    Ok(())
}

/// HLSL compilers pass pointers to types that differ only in layout, and mend that by inlining.
fn is_legalized_later<'m>(cx: &mut Context<'m>, argument: Type<'m>, parameter: Type<'m>) -> bool {
    let (Some(passed), Some(expected)) = (argument.pointee(), parameter.pointee()) else { return false };
    cx.options.before_hlsl_legalization
        && cx.facts.likeness.are_alike(Likeness::Logical, passed, expected)
        && has_decorations_of(cx, argument, parameter)
        && has_decorations_of(cx, passed, expected)
}

/// Many calls may pass the same wide struct, so the answer is kept.
fn has_decorations_of(cx: &mut Context, ty: Type, other: Type) -> bool {
    let known = &mut cx.scratch.decorated_like;
    known.resize(known.len().max(ty.index() + 1), None);
    if ty == other || known[ty.index()] == Some(other.id()) {
        return true;
    }
    let is_shared = |wanted: Decorated| {
        let kind = wanted.kind();
        let own = wanted.member().map_or_else(|| ty.decoration(kind), |member| ty.member_decoration(member, kind));
        own.is_some_and(|own| own.value() == wanted.value())
    };
    let (own, members) = (other.def().decorations(), other.member_decorations());
    let has_all = !ty.module.affords(own.len() + members.len(), other) || own.chain(members).all(is_shared);
    known[ty.index()] = has_all.then(|| other.id());
    has_all
}

fn returned_pointer(cx: &Context, inst: Inst) -> Checked {
    let Some(storage) = logical_class(inst.ty()) else { return Ok(()) };
    match variable_pointers_for(storage) {
        Some(capability) if cx.has(capability) => Ok(()),
        Some(capability) => {
            fault!("call-pointer", inst, "returning a {storage} pointer needs the capability {capability}").emit()
        }
        None => {
            fault!("call-pointer", inst, "under logical addressing, a call cannot return a {storage} pointer").emit()
        }
    }
}

fn passed_pointer(cx: &Context, argument: Arg) -> Checked {
    let (pointer, Some(storage)) = (argument.def(), logical_class(argument.ty())) else { return Ok(()) };
    match storage {
        _ if variable_pointers_for(storage).is_some_and(|capability| cx.has(capability)) => Ok(()),
        StorageClass::UniformConstant => {
            let is_whole = pointer.is_variable() || pointer.op() == Op::FunctionParameter;
            let fits = is_whole || argument.ty().pointee().is_none_or(|ty| ty.contains(Traits::OPAQUE));
            let cite = rule!("call-pointer").at_level(Level::Warn);
            argument.must_be(fits, "a variable, a parameter, or a pointer to an image or a sampler", cite)
        }
        StorageClass::Function
        | StorageClass::Private
        | StorageClass::Workgroup
        | StorageClass::AtomicCounter
        | StorageClass::TileImageEXT => {
            if pointer.is_variable() || pointer.op() == Op::FunctionParameter {
                return Ok(());
            }
            fault!(
                "call-pointer",
                argument,
                "a pointer argument must be a variable or a parameter, but {pointer} comes from {}",
                pointer.inst()
            )
            .help("copy the value to a Function variable and pass that")
            .emit()
        }
        StorageClass::StorageBuffer => fault!(
            "call-pointer",
            argument,
            "passing the StorageBuffer pointer {pointer} needs the capability VariablePointersStorageBuffer"
        )
        .emit(),
        _ => {
            let cite = rule!("call-pointer").error_if(storage != StorageClass::ShaderRecordBufferKHR);
            fault!(cite, argument, "{pointer} points into {storage}, so it cannot be passed to a function")
                .help("pass the value, or let the function use the variable itself")
                .emit()
        }
    }
}

impl Recursion {
    /// Reports each call that closes a cycle which an entry point reaches.
    pub fn check(&mut self, cx: &Context) {
        let module = cx.module;
        if module.calls.is_empty() || !(cx.is_vulkan() || cx.is_opencl()) {
            return;
        }
        let callee = |call: &Call| module.def(call.callee).as_function().map(|function| function.0);
        // A cycle has a call in each direction, and none to a function that calls nothing.
        let (mut goes_up, mut goes_down) = (false, false);
        for (caller, callee) in module.calls.iter().filter_map(|call| Some((call.caller.0, callee(call)?))) {
            let goes_on = !module.functions[callee as usize].calls.is_empty();
            goes_up |= goes_on & (callee <= caller);
            goes_down |= goes_on & (callee >= caller);
        }
        if !(goes_up && goes_down) {
            return;
        }
        let Self { graph, search } = self;
        graph.clear();
        for function in &module.functions {
            graph.push(
                module.calls[function.calls.start as usize..function.calls.end as usize].iter().filter_map(callee),
            );
        }
        search.run(graph, module.entry_points().filter_map(|entry| Some(entry.function().as_function()?.0)));

        let cite = rule!("recursion" @ 4634).error_if(module.is_vulkan());
        for call in module.calls.iter().filter(|call| callee(call).is_some_and(|to| search.retreats(call.caller.0, to)))
        {
            let (site, name) = (module.inst(call.offset).arg(0), module.name(call.callee));
            let message = text!("{name} is called while it is already running");
            let mut fault = Finding::new(cite, site.into(), &message).help("turn the recursion into a loop");
            if let Some(entry) = cx.reaching_entry(call.caller, |_| true) {
                fault = fault.see(entry.function(), "the calls start in this entry point");
            }
            let _ = fault.cause(call.callee).emit();
        }
    }
}
