//! Instructions of Intel's extensions.

use crate::check::Context;
use crate::grammar::Op;
use crate::module::{Checked, Inst, Type};
use crate::report::Level;

pub fn is_storage_image(ty: Type) -> bool {
    ty.op() == Op::TypeImage && matches!(ty.inst().arg(5).word(), 0 | 2)
}

pub fn block_shape<'m>(_: &mut Context<'m>, inst: Inst<'m>) -> Checked {
    let (size, width) = (inst.arg(0), inst.arg(1));
    let Some(bytes) = size.integer() else { return Ok(()) };
    let multiple = match bytes {
        1 => 4,
        2 => 2,
        4 | 8 => 1,
        _ => return fault!("block-io-shape", size, "{size} must be 1, 2, 4 or 8, but it is {bytes}").emit(),
    };
    let Some(found) = width.integer().filter(|found| found % multiple != 0) else { return Ok(()) };
    fault!("block-io-shape", width, "{width} must be a multiple of {multiple} for {bytes}-byte elements, not {found}")
        .emit()
}

pub fn blocking_packet<'m>(_: &mut Context<'m>, inst: Inst<'m>) -> Checked {
    let (size, alignment, cite) = (inst.arg(2), inst.arg(3), rule!("operand-type").at_level(Level::Warn));
    let divides =
        size.integer().zip(alignment.integer()).is_none_or(|(size, unit)| size != 0 && size.is_multiple_of(unit));
    alignment.must_be(divides, "a divisor of a Packet Size of at least 1", cite)
}
