//! The attributes of TOSA's operators that depend on their tensors.

use core::ops::RangeInclusive;

use crate::engine::Context;
use crate::grammar::{Op, TosaOp};
use crate::module::{Arg, Inst, Scalars, Type};
use crate::report::{Checked, Level};
use crate::wording::any_of;

/// The values of `acc_type` that suit a tensor: 1 is INT32, 2 FP16, 3 FP32 and 4 INT48.
fn accumulators(op: TosaOp, element: Type) -> RangeInclusive<u64> {
    match element.width() {
        16 if element.is_int() && op != TosaOp::AVG_POOL2D => 4..=4,
        _ if element.is_int() => 1..=1,
        8 => 2..=2,
        16 if element.is(Scalars::IEEE) => 2..=3,
        _ => 3..=3,
    }
}

pub fn accumulator<'m>(_: &mut Context<'m>, inst: Inst<'m>) -> Checked {
    let place = inst.entry().and_then(|entry| entry.operands().iter().position(|operand| operand.name() == "acc_type"));
    let arg = inst.arg(place.unwrap_or(0));
    let Some(input) = arg.rest().map(Arg::ty).find(|ty| ty.op() == Op::TypeTensorARM) else { return Ok(()) };
    let known = accumulators(TosaOp(inst.word(4)), input.element());
    let is_known = arg.integer().is_none_or(|value| known.contains(&value));
    arg.must_be(is_known, any_of(known), rule!("operand-type").at_level(Level::Warn))
}

/// An operator whose first operand is an axis of its last.
pub fn axis<'m>(_: &mut Context<'m>, inst: Inst<'m>) -> Checked {
    let (axis, input) = (inst.arg(0), inst.at(inst.words.len() - 1));
    let Some(axes) = input.ty().rank() else { return Ok(()) };
    ensure!(
        axis.integer().is_none_or(|axis| axis < axes),
        "tosa-shape",
        axis,
        "{axis} must be less than {axes}, the rank of {}",
        input.def()
    );
    // SPIR-V has no tensors of rank 0.
    let (site, kept) = (inst.result_type(), axes.saturating_sub(1).max(1));
    let fits = TosaOp(inst.word(4)) != TosaOp::ARGMAX || inst.ty().rank().is_none_or(|found| found == kept);
    ensure!(fits, "tosa-shape", site, "{site} must have the rank {kept}, since {inst} removes an axis");
    Ok(())
}
