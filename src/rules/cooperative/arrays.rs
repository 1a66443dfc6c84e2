//! The arrays that SPV_QCOM_cooperative_matrix_conversion turns into the rows or columns of a cooperative matrix.

use super::matrices::{Aspect, Matrix};
use crate::engine::Context;
use crate::grammar::CooperativeMatrixUse as Use;
use crate::module::{Arg, Inst, Scalars, Type};
use crate::report::{Checked, Level};
use crate::rules::values::conversions::changes_size;

/// The size of a row of a left factor, and of a column of a right one.
const FACTOR_BITS: u32 = 256;

pub fn cast<'m>(_: &mut Context<'m>, inst: Inst<'m>) -> Checked {
    let (from, to) = (inst.arg(0).ty(), inst.ty());
    let bits = |array: Type| Some(u64::from(array.count()?) * u64::from(array.element().width()));
    let Some((given, taken)) = bits(from).zip(bits(to)) else { return Ok(()) };
    if given == taken { Ok(()) } else { changes_size(inst, given, taken, rule!("cooperative-matrix-array")) }
}

pub fn slice<'m>(cx: &mut Context<'m>, inst: Inst<'m>) -> Checked {
    let (from, to, start) = (inst.arg(0).ty(), inst.ty(), inst.arg(1).def().signed_integer().unwrap_or(0));
    let Some((given, taken)) = from.count().zip(to.count()) else { return Ok(()) };
    let cite = rule!("cooperative-matrix-array").at_level(Level::Warn);
    ensure!(
        (0..=i64::from(given) - i64::from(taken)).contains(&start),
        cite,
        inst,
        "{to} from index {start} on does not lie within {from}"
    );
    let (index, cite) = (inst.arg(1), rule!("cooperative-matrix-array" @ 12354).at_level(Level::Warn));
    let is_aligned = !cx.is_vulkan() || start.unsigned_abs().is_multiple_of(taken.into());
    ensure!(is_aligned, cite, index, "{index} must be a multiple of the result's length {taken}, but it is {start}");
    Ok(())
}

pub fn construct<'m>(_: &mut Context<'m>, inst: Inst<'m>) -> Checked {
    line(Matrix::result(inst), inst.arg(0), inst.arg(0).ty())
}

pub fn extract<'m>(_: &mut Context<'m>, inst: Inst<'m>) -> Checked {
    line(Matrix::operand(inst.arg(0)), inst.result_type(), inst.ty())
}

/// Demands that `array` holds one row or column of the matrix.
fn line(matrix: Matrix, site: Arg, array: Type) -> Checked {
    let (component, element, cite) = (matrix.ty.element(), array.element(), rule!("cooperative-matrix-array"));
    let is_packed = element.is(Scalars::UINT) && element.width() == 32;
    site.must_be(element == component || is_packed, text!("an array of {component} or of `u32`"), cite)?;
    let Some(usage) = matrix.usage() else { return Ok(()) };
    let (is_factor, width) = (usage != Use::MatrixAccumulatorKHR, component.width());
    let integer_width = if is_factor { 8 } else { 32 };
    let is_supported =
        component.is_int() && width == integer_width || component.is(Scalars::IEEE) && matches!(width, 16 | 32);
    matrix.site.must_be(
        is_supported,
        text!("a matrix of {integer_width}-bit integers or of 16-bit or 32-bit floats"),
        cite,
    )?;
    let along = if usage == Use::MatrixBKHR { Aspect::Rows } else { Aspect::Columns };
    if is_factor {
        matrix.must_have(along, FACTOR_BITS.checked_div(width))?;
    }
    let Some((components, found)) = matrix.get(along).zip(array.count()) else { return Ok(()) };
    let expected = u64::from(components) * u64::from(width) / u64::from(element.width().max(1));
    site.must_be(u64::from(found) == expected, text!("an array of {expected} elements"), cite)
}
