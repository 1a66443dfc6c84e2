//! Constants.

use super::{composites, narrow};
use crate::engine::Context;
use crate::facts::types::Holds;
use crate::grammar::{Capability, Decoration, Extension, Op, OpSet, Sort, Version};
use crate::module::{Arg, Def, Inst, Traits, Type};
use crate::report::{Checked, Level};
use crate::wording::count;

#[inline(always)]
pub fn number<'m>(cx: &mut Context<'m>, inst: Inst<'m>) -> Checked {
    high_bits(inst.at(inst.words.len() - 1), inst.ty())?;
    narrow::computed_result(cx, inst)
}

pub fn case_literals<'m>(_: &mut Context<'m>, inst: Inst<'m>) -> Checked {
    let ty = inst.arg(0).ty();
    if !ty.is_int() || ty.width().is_multiple_of(32) {
        return Ok(());
    }
    let words = ty.width().div_ceil(32) as usize;
    inst.args(1 + words).step_by(words + 1).try_for_each(|last| high_bits(last, ty))
}

/// `last` is the last word of a literal of the type.
#[inline(always)]
fn high_bits(last: Arg, ty: Type) -> Checked {
    let (unused, found) = (ty.width().wrapping_neg() % 32, last.word());
    let expected = if ty.is_signed() { ((found << unused) as i32 >> unused) as u32 } else { found << unused >> unused };
    ensure!(
        found == expected || ty.is_suspect(),
        "literal-high-bits",
        last,
        "a literal of {ty} must be written {expected:#010x}, but it is {found:#010x}"
    );
    Ok(())
}

pub fn null<'m>(cx: &mut Context<'m>, inst: Inst<'m>) -> Checked {
    let doubtful = Traits::OPAQUE | Traits::UNCOMMON | Traits::RUNTIME_ARRAY | Traits::DEVICE_POINTER;
    ensure!(
        !inst.ty().contains(doubtful | Traits::VOID | Traits::FUNCTION)
            || !cx.facts.types.holds(inst.ty(), Holds::NO_NULL),
        "null-constant",
        inst.result_type(),
        "{} has no null value",
        inst.ty()
    );
    narrow::computed_result(cx, inst)
}

fn is_constant_part(def: Def) -> bool {
    def.is_constant() || matches!(def.op(), Op::Undef | Op::PoisonKHR)
}

pub fn composite<'m>(cx: &mut Context<'m>, inst: Inst<'m>) -> Checked {
    let is_fixed = !inst.is(OpSet::SPEC_CONSTANTS);
    for arg in inst.args(0) {
        let def = arg.def();
        arg.must_be(is_constant_part(def), "a constant or OpUndef", rule!("constant-operand"))?;
        if is_fixed && def.is_spec_constant() {
            fault!("constant-operand", arg, "{inst} cannot hold {def}, which is a specialization constant")
                .help("use OpSpecConstantComposite")
                .emit()?;
        }
    }
    match inst.op {
        Op::ConstantCompositeReplicateEXT | Op::SpecConstantCompositeReplicateEXT => composites::replicate(cx, inst)?,
        _ if inst.ty().op() == Op::TypeTensorARM => tensor(inst)?,
        _ => composites::constituents(inst)?,
    }
    narrow::computed_result(cx, inst)
}

/// A tensor is built from its slices along the first axis.
fn tensor(inst: Inst) -> Checked {
    let (ty, cite) = (inst.ty(), rule!("constituents"));
    inst.result_type().must_be(ty.inst().arg(2).present().is_some(), "a tensor with a shape", cite)?;
    composites::constituent_count(inst, inst.arg_count() as u64, ty.extent(0), "slice")?;
    let Some(rank) = ty.inst().arg(1).integer() else { return Ok(()) };
    let mut checked = None;
    for arg in inst.args(0) {
        let part = arg.ty();
        if rank == 1 {
            arg.must_be(part == ty.element(), ty.element(), cite)?;
        } else if checked.replace(part) != Some(part) {
            let is_tensor = part.op() == Op::TypeTensorARM && part.element() == ty.element();
            let has_rank = part.inst().arg(1).integer().is_none_or(|inner| Some(inner) == rank.checked_sub(1));
            let axes = ty.inst().arg(2).def().inst().arg_count();
            let has_shape = !inst.module.affords(axes, inst)
                || (1..axes).all(|axis| ty.extent(axis).zip(part.extent(axis - 1)).is_none_or(|(a, b)| a == b));
            arg.must_be(is_tensor && has_rank && has_shape, text!("a tensor like {ty} without its first axis"), cite)?;
        }
    }
    Ok(())
}

pub fn operation<'m>(cx: &mut Context<'m>, inst: Inst<'m>) -> Checked {
    let (op, site, is_kernel) = (inst.embedded().op, inst.at(3), cx.has(Capability::Kernel));
    let lacking = match op {
        Op::QuantizeToF16 if !cx.has(Capability::Shader) => Some("the Shader capability"),
        Op::UConvert
            if !is_kernel && cx.version < Version::V1_4 && !cx.has_extension(Extension::SPV_AMD_gpu_shader_int16) =>
        {
            Some("SPIR-V 1.4, the Kernel capability or SPV_AMD_gpu_shader_int16")
        }
        _ if op.is(OpSet::SPEC_OPERATIONS) => None,
        _ if op.is(OpSet::KERNEL_SPEC_OPERATIONS) => (!is_kernel).then_some("the Kernel capability"),
        _ => return fault!("spec-constant-operation", site, "{op} cannot be the operation of OpSpecConstantOp").emit(),
    };
    if let Some(lacking) = lacking {
        fault!("spec-constant-operation", site, "{op} in OpSpecConstantOp needs {lacking}").emit()?;
    }
    narrow::computed_result(cx, inst)?;
    let is_fit = |def: Def| {
        def.sort() != Sort::Value || is_constant_part(def) || def.is_variable() && op.is(OpSet::KERNEL_SPEC_OPERATIONS)
    };
    if inst.args(1).all(|arg| is_fit(arg.def())) {
        return Ok(());
    }
    let cite = rule!("constant-operand").at_level(Level::Warn);
    inst.try_each_id(|arg| arg.must_be(is_fit(arg.def()), "a constant or OpUndef", cite))
}

pub fn data<'m>(_: &mut Context<'m>, inst: Inst<'m>) -> Checked {
    let (ty, found) = (inst.ty(), inst.arg_count() as u64);
    ensure!(found != 0, "constant-data", inst, "{inst} needs at least one word of data");
    if let Some(length) = ty.count() {
        let expected = (u64::from(length) * u64::from(ty.element().width())).div_ceil(32);
        ensure!(
            found == expected,
            "constant-data",
            inst,
            "{ty} takes {}, but {inst} gives {found}",
            count(expected, "word")
        );
    }
    ensure!(
        !ty.has(Decoration::ArrayStride),
        "constant-data",
        inst.result_type(),
        "the type of {inst} cannot be decorated ArrayStride"
    );
    Ok(())
}
