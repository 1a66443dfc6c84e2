//! The fewest bytes that a type takes: as its decorations lay it out, or else packed without padding.

use alloc::vec::Vec;
use core::cell::RefCell;

use super::constants::defaults::Defaults;
use crate::grammar::{Decoration, Op};
use crate::module::Type;

/// By [`Type::index`], as far as any has been asked for.
#[derive(Default)]
pub struct Sizes(RefCell<Vec<i64>>);

impl Sizes {
    pub fn clear(&mut self) {
        self.0.get_mut().clear();
    }

    pub fn of(&self, ty: Type, defaults: &Defaults) -> i64 {
        let mut table = self.0.borrow_mut();
        // The parts of a type come before it.
        for next in ty.module.types_at(table.len()..ty.index() + 1) {
            let size = measure(next, &table, defaults);
            table.push(size);
        }
        known(ty, &table)
    }
}

fn known(ty: Type, sizes: &[i64]) -> i64 {
    sizes.get(ty.index()).copied().unwrap_or(0)
}

fn measure(ty: Type, earlier: &[i64], defaults: &Defaults) -> i64 {
    match ty.op() {
        // As the limits on shared memory count it.
        Op::TypeBool => 4,
        Op::TypeInt | Op::TypeFloat => (ty.width() / 8).into(),
        Op::TypePointer | Op::TypeUntypedPointerKHR => 8,
        Op::TypeVector | Op::TypeVectorIdEXT | Op::TypeMatrix | Op::TypeArray => {
            let element = known(ty.element(), earlier);
            let stride = ty.decoration(Decoration::ArrayStride).map_or(element, |stride| stride.value().into());
            span(defaults.length(ty), stride, element)
        }
        Op::TypeStruct => (0..).zip(ty.members()).fold(0, |end: i64, (index, member)| {
            let start = ty.member_decoration(index, Decoration::Offset).map_or(end, |offset| offset.value().into());
            let size = known(member, earlier).saturating_add(matrix_padding(ty, index, member.innermost(), earlier));
            end.max(start.saturating_add(size))
        }),
        _ => 0,
    }
}

/// From the start of the first element to the end of the last.
fn span(count: i64, stride: i64, element: i64) -> i64 {
    (count - 1).saturating_mul(stride).saturating_add(element)
}

/// What the MatrixStride of a member adds to its last matrix.
fn matrix_padding(block: Type, member: u32, matrix: Type, sizes: &[i64]) -> i64 {
    let stride = block.member_decoration(member, Decoration::MatrixStride).filter(|_| matrix.op() == Op::TypeMatrix);
    let Some(stride) = stride else { return 0 };
    let is_row_major = block.member_decoration(member, Decoration::RowMajor).is_some();
    let vectors = i64::from(if is_row_major { matrix.element() } else { matrix }.count().unwrap_or(1).max(1));
    let packed = known(matrix, sizes);
    span(vectors, stride.value().into(), packed / vectors) - packed
}
