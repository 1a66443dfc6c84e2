//! Cooperative matrices and vectors in memory.

use crate::engine::Context;
use crate::grammar::{ComponentType, CooperativeMatrixLayout, Op, StorageClass, TensorAddressingOperands};
use crate::module::{Arg, Inst, Type};
use crate::report::{Checked, Level};
use crate::rules::memory::masks::{self, Access};

pub fn matrix<'m>(cx: &mut Context<'m>, inst: Inst<'m>) -> Checked {
    let (matrix, layout) = match inst.op {
        Op::CooperativeMatrixLoadKHR => (inst.ty(), inst.arg(1)),
        _ => (inst.arg(1).ty(), inst.arg(2)),
    };
    if let Some(value) = layout.integer() {
        strided(matrix, CooperativeMatrixLayout(value as u32), layout.plus(1))?;
    }
    masks::check(cx, layout.plus(2), Access::of(inst))
}

fn strided(matrix: Type, layout: CooperativeMatrixLayout, stride: Arg) -> Checked {
    let (inst, cite) = (stride.inst, rule!("cooperative-layout"));
    if layout.entry().is_none() {
        return Ok(());
    }
    ensure!(stride.present().is_some(), cite, inst, "{inst} with the {layout} layout needs a Stride");
    let is_by_rows = layout == CooperativeMatrixLayout::RowBlockedInterleavedARM;
    if !is_by_rows && layout != CooperativeMatrixLayout::ColumnBlockedInterleavedARM {
        return Ok(());
    }
    let is_fit = stride.def().is_constant() && matches!(stride.integer(), None | Some(1 | 2 | 4));
    stride.must_be(is_fit, format_args!("the constant 1, 2 or 4 for {layout}"), cite)?;
    // A block has 4 rows of 16 bytes.
    let (blocks, per_row) = (stride.integer().unwrap_or(1).clamp(1, 4), u64::from(128 / matrix.width().clamp(1, 128)));
    let (rows, columns) = if is_by_rows { (4, per_row * blocks) } else { (4 * blocks, per_row) };
    for (size, unit, what) in [(matrix.inst().arg(2), rows, "rows"), (matrix.inst().arg(3), columns, "columns")] {
        let size = size.integer().unwrap_or(0);
        ensure!(
            size % unit == 0,
            cite,
            inst,
            "{layout} with this Stride needs a multiple of {unit} {what}, but the matrix has {size}"
        );
    }
    Ok(())
}

pub fn tensor<'m>(cx: &mut Context<'m>, inst: Inst<'m>) -> Checked {
    masks::check(cx, inst.arg(3), Access::of(inst))?;
    let mask = masks::after(inst.arg(3));
    let has = |operand| TensorAddressingOperands(mask.word()).intersects(operand);
    let decode = mask.plus(1 + usize::from(has(TensorAddressingOperands::TensorView)));
    if decode.present().is_none() {
        return Ok(());
    }
    ensure!(
        inst.op == Op::CooperativeMatrixLoadTensorNV,
        "tensor-decode",
        mask,
        "{inst} cannot have a decode function"
    );
    ensure!(
        has(TensorAddressingOperands::DecodeFunc),
        "tensor-decode",
        mask,
        "DecodeVectorFunc needs a DecodeFunc too"
    );
    let (pointer, cite) = (inst.arg(0), rule!("tensor-decode").at_level(Level::Warn));
    pointer.must_be(
        pointer.ty().storage() != Some(StorageClass::Workgroup),
        "a pointer into a buffer to be decoded",
        cite,
    )?;
    let component = inst.ty().element();
    let returned = decode.ty();
    ensure!(returned == component, "tensor-decode", decode, "{} must return {component}, not {returned}", decode.def());
    decode_parameters(decode)?;
    let Some(decode) = decode.plus(1).present() else { return Ok(()) };
    let returned = decode.ty();
    ensure!(
        returned.is_vector() && returned.element() == component && matches!(returned.count(), None | Some(2 | 4 | 8)),
        "tensor-decode",
        decode,
        "{} must return a vector of 2, 4 or 8 {component}, not {returned}",
        decode.def()
    );
    decode_parameters(decode)?;
    if cx.is_vulkan() { whole_vectors(inst.arg(2), returned) } else { Ok(()) }
}

/// A block holds whole decoded vectors. Its size is known if the layout comes straight from where that is set.
fn whole_vectors(layout: Arg, vector: Type) -> Checked {
    let setter = Some(layout.def().root().inst()).filter(|inst| inst.op == Op::TensorLayoutSetBlockSizeNV);
    let innermost = setter.and_then(|setter| setter.args(1).next_back()?.integer());
    let Some((size, components)) = innermost.zip(vector.count()) else { return Ok(()) };
    let (fits, cite) = (size.is_multiple_of(components.into()), rule!("tensor-decode" @ 12429).at_level(Level::Warn));
    ensure!(
        fits,
        cite,
        layout,
        "the innermost block size of {layout} is {size}, which is no multiple of {vector}'s length"
    );
    Ok(())
}

fn decode_parameters(decode: Arg) -> Checked {
    let (function, dimensions) = (decode.def(), decode.inst.arg(2).ty().inst().arg(0).integer());
    let signature = function.inst().arg(1).as_type();
    let is_address = signature.member(0).and_then(Type::storage) == Some(StorageClass::PhysicalStorageBuffer);
    ensure!(
        is_address,
        "tensor-decode",
        decode,
        "the first parameter of {function} must point into PhysicalStorageBuffer"
    );
    let is_coordinate = |ty: Type| {
        let is_as_long = ty.count().zip(dimensions).is_none_or(|(length, dimensions)| u64::from(length) == dimensions);
        ty.op() == Op::TypeArray && ty.element().is_int() && ty.element().width() == 32 && is_as_long
    };
    ensure!(
        signature.members().len() == 3 && signature.members().skip(1).all(is_coordinate),
        "tensor-decode",
        decode,
        "{function} must go on with two arrays of a 32-bit integer for each dimension, but its type is {signature}"
    );
    Ok(())
}

/// OpCooperativeVectorMatrixMulNV and OpCooperativeVectorMatrixMulAddNV.
pub fn product<'m>(_: &mut Context<'m>, inst: Inst<'m>) -> Checked {
    let has_bias = inst.op == Op::CooperativeVectorMatrixMulAddNV;
    let (input, rows) = (inst.arg(0), inst.arg(if has_bias { 8 } else { 5 }));
    let sized = |size: Arg, vector: Type| match size.integer().zip(vector.count()) {
        Some((given, actual)) if given != u64::from(actual) => {
            fault!("cooperative-product", size, "{size} is {given}, but {vector} has {actual} components").emit()
        }
        _ => Ok(()),
    };
    sized(rows, inst.ty())?;
    match inst.arg(1).integer().map(|value| ComponentType(value as u32)) {
        None | Some(ComponentType::SignedInt8PackedNV | ComponentType::UnsignedInt8PackedNV) => Ok(()),
        Some(_) => sized(rows.plus(1), input.ty()),
    }
}
