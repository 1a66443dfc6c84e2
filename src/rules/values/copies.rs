//! The instructions that take a value of a type which matches another logically.

use crate::engine::Context;
use crate::facts::likeness::Likeness;
use crate::module::Inst;
use crate::report::Checked;

pub fn copy<'m>(cx: &mut Context<'m>, inst: Inst<'m>) -> Checked {
    let (operand, to) = (inst.arg(0), inst.ty());
    if operand.ty() == to {
        fault!("logical-copy", operand, "{operand} already has the result type {to}")
            .help("use OpCopyObject")
            .emit()?;
    }
    let is_match = cx.facts.likeness.are_alike(Likeness::Logical, operand.ty(), to);
    operand.must_be(
        is_match,
        text!("a struct or array with the same parts and Length operands as {to}"),
        rule!("logical-copy"),
    )
}

pub fn abort<'m>(cx: &mut Context<'m>, inst: Inst<'m>) -> Checked {
    let (declared, message) = (inst.arg(0).as_type(), inst.arg(1));
    let matches = cx.facts.likeness.are_alike(Likeness::Logical, message.ty(), declared);
    message.must_be(matches, text!("{declared}, or differ from it only in layout"), rule!("operand-type"))
}
