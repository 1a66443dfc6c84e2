//! Tensor layouts and views (SPV_NV_tensor_addressing), and tensors (SPV_ARM_tensors).

use crate::engine::Context;
use crate::grammar::{Op, TensorClampMode, TensorOperands};
use crate::module::{Arg, Inst};
use crate::report::{Checked, Level, Reported};
use crate::wording::count;

const MOST_DIMENSIONS: u64 = 5;

/// The Dim of a layout or view type, if it is known.
fn dimensions(inst: Inst) -> Result<Option<u64>, Reported> {
    let (arg, value) = (inst.arg(0), inst.arg(0).integer());
    if let Some(value) = value.filter(|value| !(1..=MOST_DIMENSIONS).contains(value)) {
        fault!("tensor-shape", arg, "{arg} must be from 1 to {MOST_DIMENSIONS}, but it is {value}").emit()?;
    }
    Ok(value)
}

pub fn layout_type<'m>(_: &mut Context<'m>, inst: Inst<'m>) -> Checked {
    dimensions(inst)?;
    let is_mode = inst.arg(1).integer().is_none_or(|mode| TensorClampMode(mode as u32).entry().is_some());
    inst.arg(1).must_be(is_mode, "a Tensor Clamp Mode", rule!("operand-type"))
}

pub fn view_type<'m>(_: &mut Context<'m>, inst: Inst<'m>) -> Checked {
    let given = inst.args(2).len() as u64;
    let wanted = dimensions(inst)?.unwrap_or(given.min(MOST_DIMENSIONS));
    ensure!(given == wanted, "tensor-shape", inst, "{inst} has {}, but permutes {given}", count(wanted, "dimension"));
    let mut seen = 0u8;
    for (arg, value) in inst.args(2).filter_map(|arg| Some((arg, arg.integer()?))) {
        ensure!(value < wanted, "tensor-shape", arg, "the permutation names dimension {value}, but there are {wanted}");
        let bit = 1u8.checked_shl(value as u32).unwrap_or(0);
        ensure!(seen & bit == 0, "tensor-shape", arg, "the permutation names dimension {value} twice");
        seen |= bit;
    }
    Ok(())
}

/// An instruction that sets something for each dimension of a layout or view.
pub fn per_dimension<'m>(_: &mut Context<'m>, inst: Inst<'m>) -> Checked {
    let Some(dimensions) = inst.ty().inst().arg(0).integer() else { return Ok(()) };
    let wanted = dimensions.saturating_mul(if inst.op == Op::TensorLayoutSliceNV { 2 } else { 1 });
    let (given, dimensions) = (inst.args(1).len() as u64, count(dimensions, "dimension"));
    ensure!(
        given == wanted,
        "tensor-shape",
        inst,
        "{inst} needs {} for {dimensions}, but has {given}",
        count(wanted, "value")
    );
    Ok(())
}

pub fn tensor_type<'m>(cx: &mut Context<'m>, inst: Inst<'m>) -> Checked {
    let (rank, shape) = (inst.arg(1), inst.arg(2));
    ensure!(rank.integer() != Some(0), "tensor-shape", rank, "{rank} cannot be 0");
    if shape.present().is_none() {
        return Ok(());
    }
    one_per_dimension(shape, rank)?;
    let (cite, is_empty) = match shape.def().op() {
        Op::ConstantNull => (rule!("tensor-shape").at_level(Level::Warn), true),
        Op::SpecConstantOp => return Ok(()),
        _ => {
            let has_zero = || shape.def().inst().args(0).any(|size| size.integer() == Some(0));
            cx.scratch.empty_shapes.resize(cx.module.defs().len() + 1, None);
            (rule!("tensor-shape"), *cx.scratch.empty_shapes[shape.def().index()].get_or_insert_with(has_zero))
        }
    };
    ensure!(!is_empty, cite, shape, "{shape} has a size of 0");
    Ok(())
}

pub fn shader_type<'m>(cx: &mut Context<'m>, inst: Inst<'m>) -> Checked {
    let Some(entry) = cx.entry_points().next() else { return Ok(()) };
    let (cite, fault) = match (inst.arg(1).present(), inst.arg(2).present()) {
        (None, _) => (rule!("tensor-shape" @ 9907), "needs a Rank"),
        (_, Some(_)) => (rule!("tensor-shape" @ 9902), "cannot have a Shape"),
        _ => return Ok(()),
    };
    let cite = cite.at_level(Level::Warn);
    fault!(cite, inst, "in a shader, a tensor type {fault}").see(entry, "the module has this entry point").emit()
}

fn one_per_dimension(array: Arg, rank: Arg) -> Checked {
    let Some((length, rank)) = array.ty().count().zip(rank.integer()) else { return Ok(()) };
    let elements = count(length, "element");
    ensure!(
        u64::from(length) == rank,
        "tensor-shape",
        array,
        "{array} has {elements}, but the tensor's rank is {rank}"
    );
    Ok(())
}

/// The Rank operand of a tensor's type.
fn rank(tensor: Arg) -> Result<Arg, Reported> {
    let rank = tensor.ty().inst().arg(1);
    tensor.must_be(rank.present().is_some(), "a tensor whose type has a Rank", rule!("tensor-shape"))?;
    Ok(rank)
}

/// OpTensorReadARM and OpTensorWriteARM.
pub fn access<'m>(_: &mut Context<'m>, inst: Inst<'m>) -> Checked {
    one_per_dimension(inst.arg(1), rank(inst.arg(0))?)?;
    let (mask, unfit) = match inst.op {
        Op::TensorReadARM => (inst.arg(2), TensorOperands::MakeElementAvailableARM),
        _ => (inst.arg(3), TensorOperands::MakeElementVisibleARM | TensorOperands::OutOfBoundsValueARM),
    };
    let among = |some: TensorOperands| TensorOperands(mask.word() & some.0);
    ensure!(among(unfit).0 == 0, "tensor-operands", mask, "{inst} cannot have {}", among(unfit));
    let ordering = among(TensorOperands::MakeElementAvailableARM | TensorOperands::MakeElementVisibleARM);
    let is_shared = among(TensorOperands::NonPrivateElementARM).0 != 0;
    ensure!(ordering.0 == 0 || is_shared, "tensor-operands", mask, "{ordering} needs NonPrivateElementARM too");
    if among(TensorOperands::OutOfBoundsValueARM).0 != 0 {
        let element = inst.arg(0).ty().element();
        mask.plus(1).must_be(mask.plus(1).ty() == element, element, rule!("tensor-operands"))?;
    }
    Ok(())
}

pub fn query_size<'m>(_: &mut Context<'m>, inst: Inst<'m>) -> Checked {
    let arg = inst.arg(1);
    let Some((rank, dimension)) = rank(inst.arg(0))?.integer().zip(arg.integer()) else { return Ok(()) };
    ensure!(dimension < rank, "tensor-shape", arg, "{arg} is {dimension}, but the tensor's rank is only {rank}");
    Ok(())
}
