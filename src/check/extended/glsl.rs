//! GLSL.std.450.

use crate::check::Context;
use crate::grammar::{Op, StorageClass};
use crate::module::{Checked, Inst};

pub fn reserved<'m>(_: &mut Context<'m>, inst: Inst<'m>) -> Checked {
    fault!("extended-instruction-version", inst.at(4), "{inst} is reserved, and may not be used").emit()
}

/// The interpolant points to an input of the result type. Before legalization, HLSL passes a load of such a pointer.
pub fn interpolant<'m>(cx: &mut Context<'m>, inst: Inst<'m>) -> Checked {
    let (interpolant, result) = (inst.arg(0), inst.ty());
    let is_loaded = cx.options.before_hlsl_legalization && interpolant.def().op() == Op::Load;
    let pointer = if is_loaded { interpolant.def().inst().arg(0).ty() } else { interpolant.ty() };
    let fits = pointer.storage() == Some(StorageClass::Input) && pointer.pointee().is_none_or(|found| found == result);
    interpolant.must_be(fits, format_args!("a pointer to {result} in Input storage"), rule!("operand-type"))
}
