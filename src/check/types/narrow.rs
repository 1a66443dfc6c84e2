//! Narrow types that a module may hold but not compute with.

use crate::check::Context;
use crate::grammar::{Capability, Category, ExtSet, FPEncoding, Op, OpSet, Sort};
use crate::module::{Arg, Checked, Inst, Module, Traits, Type};

pub const ENCODED: Traits = Traits(Traits::BFLOAT16.0 | Traits::FLOAT8.0);

const ARITHMETIC: [(Traits, Capability); 3] =
    [(Traits::INT8, Capability::Int8), (Traits::INT16, Capability::Int16), (Traits::FLOAT16, Capability::Float16)];

pub fn storage_only(module: &Module) -> Traits {
    let lacking =
        ARITHMETIC.iter().filter(|(_, capability)| module.has(Capability::Shader) && !module.has(*capability));
    lacking.fold(Traits(0), |all, &(traits, _)| all | traits)
}

/// Demands that the module can compute with the result type.
pub fn computed_result(cx: &Context, inst: Inst) -> Checked {
    if inst.ty().contains(cx.storage_only) { lacks_arithmetic(inst.result_type(), inst.ty(), "make") } else { Ok(()) }
}

pub fn storage_only_operands(cx: &Context, inst: Inst) -> Checked {
    let moves = matches!(inst.op, Op::Store | Op::CopyObject | Op::FConvert | Op::UConvert | Op::SConvert);
    if moves || inst.op == Op::Name || inst.is(OpSet::ANNOTATIONS) || inst.is_non_semantic() {
        return Ok(());
    }
    value_holding(inst, cx.storage_only).map_or(Ok(()), |arg| lacks_arithmetic(arg, arg.ty(), "take"))
}

#[cold]
fn lacks_arithmetic(arg: Arg, ty: Type, verb: &str) -> Checked {
    let lacking = ARITHMETIC.iter().find(|(traits, capability)| ty.contains(*traits) && !ty.module.has(*capability));
    let Some(&(_, capability)) = lacking else { return Ok(()) };
    fault!("storage-only-type", arg, "{} cannot {verb} {ty} without the {capability} capability", arg.inst)
        .note("the storage capabilities allow only loads, stores, copies and conversions of width")
        .help(format_args!("declare `OpCapability {capability}`, or compute with 32 bits"))
        .cause(capability.0)
        .emit()
}

pub fn encoded_operands(inst: Inst, traits: Traits) -> Checked {
    let computes = inst.is(OpSet::COMPUTATIONS) || matches!(inst.extended(), Some((ExtSet::Glsl | ExtSet::OpenCl, _)));
    let is_bfloat_dot = inst.op == Op::Dot && !traits.intersects(Traits::FLOAT8);
    if !computes || is_bfloat_dot && inst.module.has(Capability::BFloat16DotProductKHR) {
        return Ok(());
    }
    let Some(arg) = value_holding(inst, ENCODED) else { return Ok(()) };
    let ty = arg.ty();
    ensure!(!is_bfloat_dot, "encoded-float-use", arg, "{inst} on {ty} needs the BFloat16DotProductKHR capability");
    fault!("encoded-float-use", arg, "{inst} cannot compute with {ty}").help("convert it with OpFConvert first").emit()
}

/// The first operand whose value has one of these traits.
fn value_holding(inst: Inst, traits: Traits) -> Option<Arg> {
    let mut found = None;
    inst.each_operand(|operand, place, _| {
        let arg = inst.at(place);
        if found.is_none()
            && operand.category == Category::Id
            && arg.def().sort() != Sort::Type
            && arg.def().traits().intersects(traits)
        {
            found = Some(arg);
        }
    });
    found
}

/// The encoding of the floats that a scalar, vector or cooperative matrix is made of.
pub fn encoding(ty: Type) -> Option<FPEncoding> {
    let scalar = if ty.is_float() { ty } else { ty.element() };
    (scalar.is_float() && scalar.contains(ENCODED)).then(|| FPEncoding(scalar.inst().arg(1).word()))
}

pub fn is_microscaling(ty: Type) -> bool {
    !matches!(
        encoding(ty),
        None | Some(FPEncoding::BFloat16KHR | FPEncoding::Float8E4M3EXT | FPEncoding::Float8E5M2EXT)
    )
}
