//! Dot products of integers.

use crate::engine::Context;
use crate::grammar::{Capability, Op};
use crate::module::Inst;
use crate::report::{Checked, Level};

pub fn integer_dot<'m>(cx: &mut Context<'m>, inst: Inst<'m>) -> Checked {
    let (vector, ty) = (inst.arg(0), inst.arg(0).ty());
    let format = inst.arg(if matches!(inst.op, Op::SDot | Op::UDot | Op::SUDot) { 2 } else { 3 });
    let is_packed = ty.is_int();
    ensure!(
        !is_packed || format.present().is_some(),
        "integer-dot-product",
        inst,
        "{inst} on scalars needs a Packed Vector Format"
    );
    let width = if is_packed { 8 } else { ty.width() };
    let expected = text!("at least as wide as the {width}-bit components");
    inst.result_type().must_be(inst.ty().width() >= width, expected, rule!("integer-dot-product"))?;
    let capability = match (ty.count(), width) {
        _ if is_packed => Capability::DotProductInput4x8BitPacked,
        (Some(4), 8) if !cx.has(Capability::DotProductInputAll) => Capability::DotProductInput4x8Bit,
        _ => Capability::DotProductInputAll,
    };
    if !cx.has(capability) {
        fault!("integer-dot-product", vector, "{inst} on {ty} needs the {capability} capability")
            .cause(capability.0)
            .emit()?;
    }
    let cite = rule!("integer-dot-product").at_level(Level::Warn);
    ensure!(
        is_packed || format.present().is_none(),
        cite,
        format,
        "{inst} takes a Packed Vector Format only for scalars"
    );
    Ok(())
}
