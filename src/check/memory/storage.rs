//! The table of storage classes, and the execution models that may use each.

use crate::check::pattern::{Flat, Number, Pattern};
use crate::check::{Condition, Context};
use crate::grammar::{ExecutionModel, Member, Models, Op, StorageClass};
use crate::module::Module;
use crate::rarely;
use crate::report::Cite;

include!(concat!(env!("OUT_DIR"), "/memory.rs"));

/// What `grammar/rules/storage.rules` says of one storage class.
pub struct Storage {
    pub users: &'static [Limit<Models>],
    pub writers: &'static [Limit<Models>],
    pub data: &'static [Limit<Pattern>],
    pub initializers: &'static [Limit<Option<Pattern>>],
    /// Any of these lets it hold 8-bit numbers.
    pub bits8: &'static [Condition],
    pub bits16: &'static [Condition],
    pub holds_bools: bool,
    pub is_shared: bool,
}

pub struct Limit<T> {
    pub allowed: T,
    when: Option<&'static Condition>,
    pub cite: Cite,
}

/// The core storage classes are numbered from 0 without gaps.
const CORE_CLASSES: usize = StorageClass::StorageBuffer.0 as usize + 1;

impl Storage {
    /// A bit for each core storage class that has no `writers` clause.
    pub const WRITABLE: u32 = {
        let (mut writable, mut class) = (0, 0);
        while class < CORE_CLASSES {
            writable |= (STORAGE[class].writers.is_empty() as u32) << class;
            class += 1;
        }
        writable
    };

    #[inline]
    pub fn of(class: StorageClass) -> &'static Self {
        STORAGE.get(class.place()).unwrap_or(&UNKNOWN_STORAGE)
    }

    /// True only if every type of this opcode fits the `data` of a core storage class, whatever the target.
    #[inline(always)]
    pub fn surely_holds(class: StorageClass, declared_by: Op) -> bool {
        static SURE_OPS: [u64; CORE_CLASSES] = {
            let (mut sure, mut class) = ([u64::MAX; _], 0);
            while class < sure.len() {
                let mut limits = STORAGE[class].data;
                while let [Limit { allowed, .. }, rest @ ..] = limits {
                    sure[class] &= Flat::of(allowed).sure_ops();
                    limits = rest;
                }
                class += 1;
            }
            sure
        };
        declared_by.0 < 64 && SURE_OPS.get(class.0 as usize).is_some_and(|ops| ops >> declared_by.0 & 1 != 0)
    }
}

/// The limits that apply to this module and target.
#[inline]
pub fn in_force<T>(limits: &'static [Limit<T>], module: &Module) -> impl Iterator<Item = &'static Limit<T>> {
    limits.iter().filter(|limit| limit.when.is_none_or(|condition| condition.holds(module)))
}

pub fn execution_models(cx: &Context) {
    /// By model: a bit for each core storage class that it may use on every target.
    static FREE_CLASSES: [u32; ExecutionModel::COUNT] = {
        let (mut free, mut cell) = ([(1 << CORE_CLASSES) - 1; _], 0);
        while cell < ExecutionModel::COUNT * CORE_CLASSES {
            let (model, class) = (cell / CORE_CLASSES, cell % CORE_CLASSES);
            let mut limits = STORAGE[class].users;
            while let [Limit { allowed, .. }, rest @ ..] = limits {
                free[model] &= !((!allowed.core_bits() >> model & 1) as u32 * (1 << class));
                limits = rest;
            }
            cell += 1;
        }
        free
    };
    let models = cx.calls.all_models.core_bits();
    let free = FREE_CLASSES.get(models.trailing_zeros() as usize).filter(|_| models.is_power_of_two());
    if rarely(cx.global_classes & !free.copied().unwrap_or(0) != 0) {
        limited_uses(cx);
    }
}

#[inline(never)]
fn limited_uses(cx: &Context) {
    for used in cx.global_uses.iter() {
        let variable = cx.def(used.variable);
        let Some(class) = variable.ty().storage() else { continue };
        let models = cx.calls.models(used.function);
        for limit in Storage::of(class).users.iter().filter(|limit| !models.without(limit.allowed).is_empty()) {
            let applies = limit.when.is_none_or(|condition| cx.holds(condition));
            let Some(model) = models.without(limit.allowed).iter().next().filter(|_| applies) else { continue };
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
                .note(format_args!("{class} is only for {}", limit.allowed))
                .cause(u64::from(class.0) << 32 | u64::from(model.0))
                .emit();
        }
    }
}
