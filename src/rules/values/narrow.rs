//! Narrow types that a module may hold but not compute with.

use crate::engine::Context;
use crate::facts::types::NARROW;
use crate::grammar::{Capability, FPEncoding, Op};
use crate::module::{Arg, Inst, Traits, Type};
use crate::report::Checked;

/// Demands that the module can compute with the result type.
#[inline(always)]
pub fn computed_result(cx: &Context, inst: Inst) -> Checked {
    if inst.ty().contains(cx.facts.storage_only) {
        lacks_arithmetic(inst.result_type(), inst.ty(), "make")
    } else {
        Ok(())
    }
}

pub fn storage_only_operands<'m>(cx: &mut Context<'m>, inst: Inst<'m>) -> Checked {
    if inst.is_non_semantic() {
        return Ok(());
    }
    inst.try_each_value(|arg| {
        if arg.ty().contains(cx.facts.storage_only) { lacks_arithmetic(arg, arg.ty(), "take") } else { Ok(()) }
    })
}

#[cold]
fn lacks_arithmetic(arg: Arg, ty: Type, verb: &str) -> Checked {
    let lacking = NARROW.iter().find(|(traits, capability)| ty.contains(*traits) && !ty.module.has(*capability));
    let Some(&(_, capability)) = lacking else { return Ok(()) };
    fault!("storage-only-type", arg, "{} cannot {verb} {ty} without the {capability} capability", arg.inst)
        .note("the storage capabilities allow only loads, stores, copies and conversions of width")
        .help(format_args!("declare `OpCapability {capability}`, or compute with 32 bits"))
        .cause(capability.0)
        .emit()
}

pub fn encoded_operands<'m>(cx: &mut Context<'m>, inst: Inst<'m>) -> Checked {
    let Some(arg) = inst.find_id(|arg| arg.def().traits().intersects(Traits::ENCODED)) else { return Ok(()) };
    let ty = arg.ty();
    if inst.op == Op::Dot && !ty.contains(Traits::FLOAT8) {
        let is_enabled = cx.has(Capability::BFloat16DotProductKHR);
        ensure!(is_enabled, "encoded-float-use", arg, "{inst} on {ty} needs the BFloat16DotProductKHR capability");
        return Ok(());
    }
    fault!("encoded-float-use", arg, "{inst} cannot compute with {ty}").help("convert it with OpFConvert first").emit()
}

/// The encoding of the floats that a scalar, vector or cooperative matrix is made of.
pub fn encoding(ty: Type) -> Option<FPEncoding> {
    let scalar = if ty.is_float() { ty } else { ty.element() };
    (scalar.is_float() && scalar.contains(Traits::ENCODED)).then(|| FPEncoding(scalar.inst().arg(1).word()))
}

pub fn is_microscaling(ty: Type) -> bool {
    !matches!(
        encoding(ty),
        None | Some(FPEncoding::BFloat16KHR | FPEncoding::Float8E4M3EXT | FPEncoding::Float8E5M2EXT)
    )
}
