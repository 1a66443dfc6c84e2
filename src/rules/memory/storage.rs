//! The table of storage classes, and the execution models that may use each.

use crate::engine::{Clause, Condition, Context, Pattern};
use crate::grammar::{ExecutionModel, List, Models, StorageClass};
use crate::module::EntryPoint;
use crate::report::Checked;

include!(generated!(path "storage"));

/// What the `storage` statements say of one storage class.
pub struct Storage {
    users: List<Clause<Models>>,
    pub writers: List<Clause<Models>>,
    pub needs: List<Clause<Condition>>,
    pub data: List<Clause<Pattern>>,
    pub pointees: List<Clause<Pattern>>,
    /// Nothing stands for `uninitialized`.
    pub initializers: List<Clause<Option<Pattern>>>,
    /// What lets it hold 8-bit numbers.
    pub bits8: Option<Condition>,
    pub bits16: Option<Condition>,
    pub holds_bools: bool,
    pub is_shared: bool,
}

pooled!(Clause<Option<Pattern>>, "initializer_clauses");

impl Storage {
    #[inline]
    pub fn of(class: StorageClass) -> &'static Self {
        rows(class)
    }
}

pub fn execution_models(cx: &Context) {
    let is_limited = |class| Storage::of(class).users.iter().any(|limit| !cx.calls.all_models.is_within(limit.demand));
    if cx.globals().filter_map(|variable| variable.ty().storage()).any(is_limited) {
        limited_uses(cx);
    }
    if cx.calls.all_models.contains(ExecutionModel::Kernel) {
        let kernels = cx.entry_points().filter(|entry| entry.model() == ExecutionModel::Kernel);
        kernels.for_each(|kernel| _ = parameters(cx, kernel));
    }
}

/// A kernel's pointers come from its parameters too.
fn parameters(cx: &Context, kernel: EntryPoint) -> Checked {
    let Some(signature) = kernel.function().signature() else { return Ok(()) };
    // Many entry points may name one function, whose type may have far more parameters than it is allowed.
    let count = signature.members().len();
    if count > cx.options.limits.function_args as usize && !cx.affords(count, kernel) {
        return Ok(());
    }
    for (index, class) in signature.members().enumerate().filter_map(|(index, ty)| Some((index, ty.storage()?))) {
        for limit in Storage::of(class).users.in_force(cx).filter(|limit| !limit.demand.contains(kernel.model())) {
            let cite = limit.cite;
            fault!(
                cite,
                kernel,
                "parameter {index} of {kernel} points into {class} storage, which a kernel cannot use"
            )
            .see(kernel.function(), "the function is defined here")
            .note(format_args!("{class} is only for {}", limit.demand))
            .cause(signature.id())
            .emit()?;
        }
    }
    Ok(())
}

#[inline(never)]
fn limited_uses(cx: &Context) {
    for used in cx.global_uses.iter() {
        let variable = cx.def(used.variable);
        let Some(class) = variable.ty().storage() else { continue };
        let models = cx.calls.models(used.function);
        for limit in Storage::of(class).users.in_force(cx) {
            let Some(model) = models.without(limit.demand).iter().next() else { continue };
            let (cite, inst) = (limit.cite, cx.inst(used.offset));
            let function = cx.def(cx.functions[used.function.0 as usize].id);
            let _ = cx
                .with_model_path(
                    fault!(cite, inst, "{variable} is in {class} storage, which a {model} shader cannot use"),
                    used.function,
                    model,
                )
                .see(variable, "declared here")
                .see(function, format_args!("used in {function}"))
                .note(format_args!("{class} is only for {}", limit.demand))
                .cause(u64::from(class.0) << 32 | u64::from(model.0))
                .emit();
        }
    }
}
