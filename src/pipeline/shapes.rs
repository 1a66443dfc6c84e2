//! Numbers the types of all modules alike, so that two are equivalent if their numbers are equal.

use alloc::collections::BTreeMap;
use alloc::vec;
use alloc::vec::Vec;

use crate::facts::types::components;
use crate::grammar::{Decoration, Op};
use crate::limits::COMPARED_LOCATIONS;
use crate::module::{Decorated, Module, Scalars, Type};

#[derive(Clone, Copy, Default)]
pub struct Shape {
    /// Equal for equivalent declarations, whatever their decorations.
    pub declaration: u32,
    /// Equal if they also have the same offsets and strides, or if they differ only in their own length.
    pub layout: u32,
    /// The same, and with the same length.
    sized_layout: u32,
    /// Whether it is a scalar or a vector.
    pub is_numbers: bool,
    /// Of a vector: the `declaration` of its components.
    pub component: Option<u32>,
    /// Its size without any padding.
    pub packed_bytes: u64,
    /// Whether a length in it waits for specialization.
    pub is_open: bool,
}

/// What a type holds in one location: a scalar or vector, or a half of a long 64-bit one.
#[derive(Clone, Copy, PartialEq)]
pub struct Row {
    pub is_float: bool,
    pub width: u8,
    /// How many 32-bit components of the location it takes.
    pub components: u8,
    /// The length of the vector; 1 for a scalar.
    pub length: u8,
}

/// Every type so far, as its opcode and the numbers of its parts.
#[derive(Default)]
pub struct Catalogue(BTreeMap<Vec<u32>, u32>);

/// By [`Type::index`].
#[derive(Default)]
pub struct Shapes {
    shapes: Vec<Shape>,
    rows: Vec<Vec<Row>>,
}

impl Catalogue {
    fn number(&mut self, key: impl IntoIterator<Item = u32>) -> u32 {
        let next = self.0.len() as u32;
        *self.0.entry(key.into_iter().collect()).or_insert(next)
    }
}

impl Shapes {
    pub fn new(module: &Module, catalogue: &mut Catalogue) -> Self {
        let mut table = Self::default();
        for ty in module.types() {
            let shape = match ty.op() {
                Op::TypeStruct => table.of_struct(ty, catalogue),
                _ if is_sequence(ty) => table.of_sequence(ty, catalogue),
                _ => of_leaf(ty, catalogue),
            };
            let rows = table.new_rows(ty);
            table.shapes.push(shape);
            table.rows.push(rows);
        }
        table
    }

    pub fn of(&self, ty: Type) -> Shape {
        self.shapes.get(ty.index()).copied().unwrap_or_default()
    }

    /// What it holds in each of its first [`COMPARED_LOCATIONS`].
    pub fn rows(&self, ty: Type) -> &[Row] {
        self.rows.get(ty.index()).map_or(&[], Vec::as_slice)
    }

    fn of_sequence(&self, ty: Type, catalogue: &mut Catalogue) -> Shape {
        let (element, op, count) = (self.of(ty.element()), u32::from(ty.op().0), ty.count().unwrap_or(0));
        let stride = ty.decoration(Decoration::ArrayStride).map_or(0, Decorated::value);
        let layout = match ty.op() {
            Op::TypeVector => element.layout,
            Op::TypeMatrix => catalogue.number([op, element.sized_layout, count]),
            _ => catalogue.number([Op::TypeArray.0.into(), element.sized_layout, stride]),
        };
        Shape {
            declaration: catalogue.number([op, element.declaration, count]),
            layout,
            sized_layout: catalogue.number([op, layout, count]),
            is_numbers: ty.op() == Op::TypeVector,
            component: ty.is_vector().then_some(element.declaration),
            packed_bytes: element.packed_bytes.saturating_mul(count.max(1).into()),
            is_open: element.is_open || ty.count().is_none() && ty.op() != Op::TypeRuntimeArray,
        }
    }

    fn of_struct(&self, ty: Type, catalogue: &mut Catalogue) -> Shape {
        let (members, op) = (ty.members().map(|member| self.of(member)), [u32::from(ty.op().0)]);
        let laid_out = members.clone().zip(0..).flat_map(|(member, index)| {
            let offset = ty.member_decoration(index, Decoration::Offset).map_or(0, Decorated::value);
            let (stride, is_row_major) = matrix_layout(ty, index).unwrap_or_default();
            [member.sized_layout, offset, stride, is_row_major.into()]
        });
        let layout = catalogue.number(op.into_iter().chain(laid_out));
        Shape {
            declaration: catalogue.number(op.into_iter().chain(members.clone().map(|member| member.declaration))),
            layout,
            sized_layout: layout,
            packed_bytes: members.clone().fold(0, |sum, member| sum.saturating_add(member.packed_bytes)),
            is_open: members.clone().any(|member| member.is_open),
            ..Shape::default()
        }
    }

    fn new_rows(&self, ty: Type) -> Vec<Row> {
        if let Some(total) = components(ty) {
            let (is_float, width) = (!ty.is_made_of(Scalars::INT), ty.width() as u8);
            let length = ty.count().unwrap_or(1).min(u8::MAX.into()) as u8;
            let row = |first: u32| Row { is_float, width, components: (total - first).min(4) as u8, length };
            return (0..total).step_by(4).take(COMPARED_LOCATIONS).map(row).collect();
        }
        if ty.is_pointer() {
            return vec![Row { is_float: false, width: 64, components: 2, length: 1 }];
        }
        let repeats = if is_sequence(ty) { ty.count().unwrap_or(1) as usize } else { 0 };
        let parts = ty.members().chain(core::iter::repeat_n(ty.element(), repeats.min(COMPARED_LOCATIONS)));
        parts.flat_map(|part| self.rows(part)).take(COMPARED_LOCATIONS).copied().collect()
    }
}

fn is_sequence(ty: Type) -> bool {
    ty.is_array() || ty.is_vector() || ty.op() == Op::TypeMatrix
}

/// A number, or something whose parts do not matter here, such as a pointer.
fn of_leaf(ty: Type, catalogue: &mut Catalogue) -> Shape {
    let (op, literals) = (u32::from(ty.op().0), if ty.is(Scalars::NUMBER) { 2 } else { 0 });
    let key = || [op].into_iter().chain(ty.inst().args(0).take(literals).map(|arg| arg.word()));
    let declaration = catalogue.number(key());
    // The sign of an integer does not change its bytes.
    let layout = if ty.is_int() { catalogue.number([op, ty.width()]) } else { declaration };
    let packed_bytes = match ty.width() {
        _ if ty.is_pointer() => 8,
        0 => 4,
        width => width.div_ceil(8).into(),
    };
    Shape {
        declaration,
        layout,
        sized_layout: layout,
        packed_bytes,
        is_numbers: ty.is(Scalars::NUMBER),
        ..Shape::default()
    }
}

/// The MatrixStride of a member, and whether it is RowMajor.
pub fn matrix_layout(block: Type, member: u32) -> Option<(u32, bool)> {
    let stride = block.member_decoration(member, Decoration::MatrixStride)?;
    Some((stride.value(), block.member_decoration(member, Decoration::RowMajor).is_some()))
}
