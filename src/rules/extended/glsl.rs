//! GLSL.std.450, and the sets of AMD that add to it.

use crate::engine::Context;
use crate::grammar::{Op, StorageClass};
use crate::module::{Arg, Inst};
use crate::report::Checked;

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

pub fn swizzle_offsets<'m>(_: &mut Context<'m>, inst: Inst<'m>) -> Checked {
    at_most(inst.arg(1), 3)
}

pub fn swizzle_masks<'m>(_: &mut Context<'m>, inst: Inst<'m>) -> Checked {
    at_most(inst.arg(1), 31)
}

pub fn vertex<'m>(_: &mut Context<'m>, inst: Inst<'m>) -> Checked {
    at_most(inst.arg(1), 2)
}

/// For a constant that is a scalar or a vector of up to four components.
fn at_most(selector: Arg, most: u64) -> Checked {
    let def = selector.def();
    let components = def.inst().args(0).take(if def.op() == Op::ConstantComposite { 4 } else { 0 });
    let Some(found) = components.chain([selector]).filter_map(Arg::integer).find(|&found| found > most) else {
        return Ok(());
    };
    fault!("amd-selector", selector, "{selector} holds {found}, but may hold at most {most}").emit()
}
