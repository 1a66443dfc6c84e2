//! Instructions of Intel's extensions.

use crate::engine::Context;
use crate::module::Inst;
use crate::report::{Checked, Level};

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

/// OpConditionalCopyObjectINTEL: pairs of a condition and an object.
pub fn conditional_copy<'m>(_: &mut Context<'m>, inst: Inst<'m>) -> Checked {
    let (cite, ty) = (rule!("operand-type").at_level(Level::Warn), inst.ty());
    ensure!(inst.arg_count().is_multiple_of(2), cite, inst, "the last condition of {inst} has no operand");
    for (condition, object) in inst.args(0).step_by(2).zip(inst.args(1).step_by(2)) {
        let is_condition = condition.def().is_constant() && condition.ty().is_bool();
        condition.must_be(is_condition, "a Boolean specialization constant", cite)?;
        object.must_be(object.ty() == ty, text!("{ty}, like the result"), cite)?;
    }
    Ok(())
}
