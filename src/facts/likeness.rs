//! Which distinct types are alike. Those that are get one number, so that each question takes one comparison.

use alloc::vec::Vec;
use core::cell::RefCell;
use core::cmp::Ordering;

use crate::grammar::{Decoration, Op};
use crate::module::{Decorated, Id, Module, Type};
use crate::sorted::heap_sort;

#[derive(Clone, Copy, PartialEq)]
pub enum Likeness {
    /// Structs and sized arrays match by their parts and their Length operands, as for OpCopyLogical.
    Logical,
    /// Structs match by their members.
    Members,
    /// The same, if the members also have the same offsets.
    Offsets,
}

#[derive(Default)]
struct Numbering {
    /// By type: the index of the type that stands for all that are like it.
    numbers: Vec<usize>,
    /// By type: how deep the types that match by their parts nest in it.
    heights: Vec<u32>,
    /// Those types, each with its height.
    composites: Vec<(u32, Id)>,
}

/// By [`Likeness`].
#[derive(Default)]
pub struct Likenesses([RefCell<Numbering>; 3]);

impl Likenesses {
    pub fn clear(&mut self) {
        self.0.iter_mut().for_each(|numbering| numbering.get_mut().numbers.clear());
    }

    /// Whether two types are the same, or alike in this way.
    pub fn are_alike(&self, likeness: Likeness, a: Type, b: Type) -> bool {
        let mut numbering = self.0[likeness as usize].borrow_mut();
        if numbering.numbers.is_empty() {
            numbering.fill(a.module, likeness);
        }
        numbering.numbers[a.index()] == numbering.numbers[b.index()]
    }
}

/// The members of a struct, or the element of an array.
fn parts(ty: Type) -> impl Iterator<Item = Type> {
    ty.members().chain(ty.is_array().then(|| ty.element()))
}

impl Numbering {
    /// Sorts the composites of each height by the numbers of their parts, which are all lower.
    fn fill(&mut self, module: &Module, likeness: Likeness) {
        let Self { numbers, heights, composites } = self;
        heights.clear();
        composites.clear();
        for ty in module.types() {
            let has_parts = ty.is_struct() || ty.op() == Op::TypeArray && likeness == Likeness::Logical;
            let below = || parts(ty).filter_map(|part| heights.get(part.index())).max().copied().unwrap_or(0);
            let height = if has_parts { below() + 1 } else { 0 };
            composites.extend(has_parts.then_some((height, ty.id())));
            heights.push(height);
            numbers.push(ty.index());
        }
        heap_sort(composites);
        let ty = |&(_, id): &(u32, Id)| module.def(id).as_type();
        for level in composites.chunk_by_mut(|a, b| a.0 == b.0) {
            level.sort_unstable_by(|a, b| order(numbers, likeness, ty(a), ty(b)));
            for (before, after) in level.iter().map(ty).zip(level.iter().skip(1).map(ty)) {
                if order(numbers, likeness, before, after).is_eq() {
                    numbers[after.index()] = numbers[before.index()];
                }
            }
        }
    }
}

fn order<'m>(numbers: &[usize], likeness: Likeness, a: Type<'m>, b: Type<'m>) -> Ordering {
    let length = |ty: Type| ty.is_array().then(|| ty.inst().arg(1).id());
    let number = |part: Type| numbers[part.index()];
    let offsets = |ty: Type<'m>| {
        let members = 0..ty.count().filter(|_| likeness == Likeness::Offsets).unwrap_or(0);
        members.map(move |member| ty.member_decoration(member, Decoration::Offset).map(Decorated::value))
    };
    let by_parts = || parts(a).map(number).cmp(parts(b).map(number));
    length(a).cmp(&length(b)).then_with(by_parts).then_with(|| offsets(a).cmp(offsets(b)))
}
