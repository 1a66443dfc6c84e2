//! The alignment that Vulkan demands of constant offsets and strides.

use crate::engine::Context;
use crate::grammar::{CooperativeMatrixLayout, CooperativeVectorMatrixLayout, Op};
use crate::module::{Arg, Inst};
use crate::report::{Checked, Cite};

/// Demands that `arg`, which counts units of so many bytes, comes to a multiple of `alignment`.
fn aligned(arg: Arg, unit: u64, alignment: u64, cite: Cite) -> Checked {
    let bytes = arg.integer().unwrap_or(0).wrapping_mul(unit);
    let is_aligned = alignment == 0 || bytes.is_multiple_of(alignment);
    ensure!(is_aligned, cite, arg, "{arg} must come to a multiple of {alignment} bytes, not to {bytes}");
    Ok(())
}

pub fn vector<'m>(_: &mut Context<'m>, inst: Inst<'m>) -> Checked {
    let offset = |index, alignment, cite| aligned(inst.arg(index), 1, alignment, cite);
    let layout = match inst.op {
        Op::CooperativeVectorLoadNV | Op::CooperativeVectorStoreNV => {
            return offset(1, 16, rule!("cooperative-alignment" @ 10099));
        }
        Op::CooperativeVectorReduceSumAccumulateNV => return offset(1, 16, rule!("cooperative-alignment" @ 10100)),
        Op::CooperativeVectorOuterProductAccumulateNV => return offset(1, 64, rule!("cooperative-alignment" @ 10101)),
        Op::CooperativeVectorMatrixMulNV => inst.arg(7),
        Op::CooperativeVectorMatrixMulAddNV => {
            offset(6, 16, rule!("cooperative-alignment" @ 10098))?;
            inst.arg(10)
        }
        _ => return Ok(()),
    };
    offset(3, 64, rule!("cooperative-alignment" @ 10097))?;
    match layout.integer().map(|value| CooperativeVectorMatrixLayout(value as u32)) {
        Some(CooperativeVectorMatrixLayout::RowMajorNV | CooperativeVectorMatrixLayout::ColumnMajorNV) => {
            aligned(layout.plus(2), 1, 16, rule!("cooperative-alignment" @ 10096))
        }
        _ => Ok(()),
    }
}

/// The Stride of a load or store, which counts what its pointer points to.
pub fn matrix<'m>(_: &mut Context<'m>, inst: Inst<'m>) -> Checked {
    let is_load = matches!(inst.op, Op::CooperativeMatrixLoadKHR | Op::CooperativeMatrixLoadNV);
    let (matrix, first) = if is_load { (inst.ty(), inst.arg(1)) } else { (inst.arg(1).ty(), inst.arg(2)) };
    let (stride, layout, cite) = if matrix.op() == Op::TypeCooperativeMatrixKHR {
        let layout = first.integer().map(|value| CooperativeMatrixLayout(value as u32));
        (first.plus(1), layout, rule!("cooperative-alignment" @ 8986))
    } else {
        let layout = match first.plus(1).def().op() {
            Op::ConstantTrue => Some(CooperativeMatrixLayout::ColumnMajorKHR),
            Op::ConstantFalse => Some(CooperativeMatrixLayout::RowMajorKHR),
            _ => None,
        };
        (first, layout, rule!("cooperative-alignment" @ 6324))
    };
    let (rows, columns) = (matrix.inst().arg(2), matrix.inst().arg(3));
    let line = match layout {
        Some(CooperativeMatrixLayout::RowMajorKHR) => columns.integer(),
        Some(CooperativeMatrixLayout::ColumnMajorKHR) => rows.integer(),
        _ => None,
    };
    let natural = line.unwrap_or(0).saturating_mul(matrix.width().into()) / 8;
    let pointee = inst.arg(0).ty().element();
    let unit = u64::from(pointee.width() / 8) * u64::from(pointee.count().unwrap_or(0));
    aligned(stride, unit, natural.min(16), cite)
}
