//! OpCopyLogical. Types that match logically get one number, so that each copy takes one comparison.

use alloc::vec::Vec;
use core::cmp::Ordering;

use crate::check::Context;
use crate::grammar::Op;
use crate::module::{Checked, Id, Inst, Module, Type};

/// Filled for the first copy of a module.
#[derive(Default)]
pub struct Shapes {
    /// By type index: the index of the type that stands for all that match it.
    numbers: Vec<usize>,
    /// By type index: how deep structs and arrays nest.
    heights: Vec<u32>,
    /// The structs and arrays, each with its height.
    aggregates: Vec<(u32, Id)>,
}

/// Only these match by their parts: a runtime array matches nothing but itself.
fn is_sized_aggregate(ty: Type) -> bool {
    matches!(ty.op(), Op::TypeStruct | Op::TypeArray)
}

/// The members of a struct, or the element of an array.
fn parts(ty: Type) -> impl Iterator<Item = Type> {
    ty.members().chain(ty.is_array().then(|| ty.element()))
}

impl Shapes {
    pub fn reset(&mut self) {
        self.numbers.clear();
        self.heights.clear();
        self.aggregates.clear();
    }

    /// Sorts the aggregates of each height by the numbers of their parts, which are all lower.
    fn fill(&mut self, module: &Module) {
        let Self { numbers, heights, aggregates } = self;
        for ty in module.types() {
            let below = || parts(ty).filter_map(|part| heights.get(part.index())).max().copied().unwrap_or(0);
            let height = if is_sized_aggregate(ty) { below() + 1 } else { 0 };
            aggregates.extend(is_sized_aggregate(ty).then_some((height, ty.id())));
            heights.push(height);
            numbers.push(ty.index());
        }
        aggregates.sort_unstable();
        let ty = |&(_, id): &(u32, Id)| module.def(id).as_type();
        for level in aggregates.chunk_by_mut(|a, b| a.0 == b.0) {
            level.sort_unstable_by(|a, b| order(numbers, ty(a), ty(b)));
            for (before, after) in level.iter().map(ty).zip(level.iter().skip(1).map(ty)) {
                if order(numbers, before, after).is_eq() {
                    numbers[after.index()] = numbers[before.index()];
                }
            }
        }
    }
}

fn order(numbers: &[usize], a: Type, b: Type) -> Ordering {
    let length = |ty: Type| ty.is_array().then(|| ty.inst().arg(1).id());
    let number = |part: Type| numbers[part.index()];
    length(a).cmp(&length(b)).then_with(|| parts(a).map(number).cmp(parts(b).map(number)))
}

/// Whether two types are the same, or match logically.
pub fn logically_match(cx: &mut Context, a: Type, b: Type) -> bool {
    let shapes = &mut cx.scratch.types.shapes;
    if shapes.numbers.is_empty() {
        shapes.fill(cx.module);
    }
    shapes.numbers[a.index()] == shapes.numbers[b.index()]
}

pub fn copy<'m>(cx: &mut Context<'m>, inst: Inst<'m>) -> Checked {
    let (operand, to) = (inst.arg(0), inst.ty());
    if operand.ty() == to {
        fault!("logical-copy", operand, "{operand} already has the result type {to}")
            .help("use OpCopyObject")
            .emit()?;
    }
    let is_match = logically_match(cx, operand.ty(), to);
    operand.must_be(
        is_match,
        text!("a struct or array with the same parts and Length operands as {to}"),
        rule!("logical-copy"),
    )
}
