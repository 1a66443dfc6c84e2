//! What conversions and casts demand beyond their signatures.

use super::narrow::{self, is_microscaling};
use crate::engine::Context;
use crate::grammar::{AddressingModel, Op, StorageClass};
use crate::module::{Inst, Scalars, Type};
use crate::report::{Checked, Cite, Level};

/// Between integers and floats.
pub fn numeric<'m>(cx: &mut Context<'m>, inst: Inst<'m>) -> Checked {
    let (from, to) = (inst.arg(0).ty(), inst.ty());
    let is_refused = cx.is_vulkan() && (is_microscaling(from) || is_microscaling(to));
    let cite = rule!("microscaling-conversion" @ 12465);
    ensure!(
        !is_refused,
        cite,
        inst,
        "Vulkan cannot convert between integers and microscaling floats, as from {from} to {to}"
    );
    narrow::computed_result(cx, inst)
}

/// Between widths or encodings.
pub fn resize<'m>(cx: &mut Context<'m>, inst: Inst<'m>) -> Checked {
    let (from, to) = (inst.arg(0).ty(), inst.ty());
    if from.width() == to.width() && narrow::encoding(from) == narrow::encoding(to) {
        fault!(
            "idle-conversion",
            inst.arg(0),
            "{inst} must change the width, but {from} and {to} both have {}-bit components",
            to.width()
        )
        .help("use the value as it is, or OpBitcast to change its signedness")
        .emit()?;
    }
    if cx.is_vulkan() && is_microscaling(to) {
        let cite = if is_microscaling(from) {
            rule!("microscaling-conversion" @ 12467)
        } else {
            rule!("microscaling-conversion" @ 12466)
        };
        fault!(cite, inst.result_type(), "Vulkan cannot convert {from} to the microscaling type {to}").emit()?;
    }
    Ok(())
}

/// Between pointers and integers.
pub fn address<'m>(cx: &mut Context<'m>, inst: Inst<'m>) -> Checked {
    let (operand, result) = ((inst.arg(0), inst.arg(0).ty()), (inst.result_type(), inst.ty()));
    let ((pointer, pointer_type), (integer, integer_type)) =
        if inst.op == Op::ConvertPtrToU { (operand, result) } else { (result, operand) };
    let cite = rule!("pointer-conversion");
    match cx.addressing() {
        AddressingModel::Logical => {
            fault!(cite, inst, "{inst} needs addresses, but the addressing model is Logical").cause(0u8).emit()
        }
        AddressingModel::PhysicalStorageBuffer64 => {
            let is_address = pointer_type.lane().storage() == Some(StorageClass::PhysicalStorageBuffer);
            pointer.must_be(is_address, "a pointer into PhysicalStorageBuffer", cite)?;
            let is_wide = !cx.is_vulkan() || integer_type.width() == 64;
            integer.must_be(is_wide, "a 64-bit integer", rule!("address-width" @ 4710))
        }
        _ => Ok(()),
    }
}

pub fn explicit_cast<'m>(_: &mut Context<'m>, inst: Inst<'m>) -> Checked {
    let class = StorageClass(inst.arg(1).word());
    inst.result_type().must_be(
        inst.ty().lane().storage() == Some(class),
        text!("a pointer into {class}"),
        rule!("operand-type"),
    )
}

/// The size of an address, of a scalar or vector of numbers, or of one component of a cooperative matrix.
fn bits(ty: Type) -> Option<u64> {
    match (ty.storage(), ty.module.addressing()) {
        (None, _) => {
            let components = if ty.is_cooperative_matrix() { 1 } else { ty.count()? };
            ty.is_made_of(Scalars::NUMBER).then(|| u64::from(components) * u64::from(ty.width()))
        }
        (_, AddressingModel::Physical32) => Some(32),
        (_, AddressingModel::Physical64) | (Some(StorageClass::PhysicalStorageBuffer), _) => Some(64),
        _ => None,
    }
}

pub fn bitcast<'m>(cx: &mut Context<'m>, inst: Inst<'m>) -> Checked {
    let (operand, from, to) = (inst.arg(0), inst.arg(0).ty(), inst.ty());
    if let Some((given, taken)) = bits(from).zip(bits(to)).filter(|(given, taken)| given != taken) {
        let cite = rule!("bitcast-size").error_if(!from.is_pointer() && !to.is_pointer());
        changes_size(inst, given, taken, cite)?;
    }
    narrow::computed_result(cx, inst)?;
    if let (Some(given), Some(taken)) = (from.storage(), to.storage()) {
        let cite = rule!("pointer-conversion").at_level(Level::Warn);
        ensure!(given == taken, cite, operand, "{inst} cannot turn a pointer into {given} into one into {taken}");
    }
    let cite = rule!("idle-conversion").at_level(Level::Allow);
    ensure!(from != to, cite, operand, "{operand} already has the result type {to}");
    Ok(())
}

/// Reports a cast from `given` bits to `taken` bits.
#[cold]
pub fn changes_size(inst: Inst, given: u64, taken: u64, cite: Cite) -> Checked {
    let (from, to) = (inst.arg(0).ty(), inst.ty());
    fault!(cite, inst.arg(0), "{inst} must keep the size, but {from} has {given} bits and {to} has {taken}").emit()
}

pub fn bitcast_extract<'m>(_: &mut Context<'m>, inst: Inst<'m>) -> Checked {
    let (base, to) = (inst.arg(0), inst.ty());
    base.must_be(base.ty().width() > to.width(), text!("wider than {to}"), rule!("bitcast-size"))
}
