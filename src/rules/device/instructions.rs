//! The amounts that instructions need, where no single operand gives them.

use super::ask::Asking;
use crate::device::Bound;
use crate::grammar::{Op, StorageClass};
use crate::module::{Arg, Def, Inst, Type};

/// The parts of a composite constant, of which an offset has at most four; otherwise itself.
fn parts(constant: Def<'_>) -> impl Iterator<Item = Def<'_>> {
    let is_composite = matches!(
        constant.op(),
        Op::ConstantComposite
            | Op::SpecConstantComposite
            | Op::ConstantCompositeReplicateEXT
            | Op::SpecConstantCompositeReplicateEXT
    );
    let parts = constant.inst().args(0).take(if is_composite { 4 } else { 0 }).map(|arg| arg.def());
    parts.chain((!is_composite).then_some(constant))
}

/// The component that goes furthest towards the limit.
pub fn texel_offset(asking: &Asking, operand: Inst) {
    let offsets = parts(operand.arg(0).def()).flat_map(parts).filter_map(|part| asking.integer(part));
    let is_lower = asking.limit().is_some_and(|limit| limit.bound() == Bound::Lower);
    asking.amount(offsets.fold(0, if is_lower { i64::min } else { i64::max }), operand.arg(0), operand.whole());
}

pub fn mesh_workgroups(asking: &Asking, inst: Inst) {
    // A count that is not constant may be 0.
    let counts = inst.args(0).take(3).map(|count| asking.integer(count.def()).unwrap_or(0));
    asking.amount(counts.fold(1, i64::saturating_mul), inst, inst);
}

/// What OpTensorReadARM gives or OpTensorWriteARM takes.
fn tensor_data(inst: Inst<'_>) -> Type<'_> {
    if inst.op == Op::TensorReadARM { inst.ty() } else { inst.arg(2).ty() }
}

pub fn tensor_elements(asking: &Asking, inst: Inst) {
    if tensor_data(inst).is_array() {
        asking.amount(asking.elements(tensor_data(inst)), inst, inst);
    }
}

pub fn tensor_bytes(asking: &Asking, inst: Inst) {
    let data = tensor_data(inst);
    asking.amount(asking.elements(data).saturating_mul(asking.bytes(data.innermost())), inst, inst);
}

pub fn node_payload(asking: &Asking, inst: Inst) {
    asking.amount(asking.bytes(inst.arg(0).as_type()), inst, inst.result());
}

pub fn processed_tile(asking: &Asking, inst: Inst) {
    let is_tile = |arg: Arg| {
        let image = if arg.def().op() == Op::SampledImage { arg.def().inst().arg(0).def() } else { arg.def() };
        image.op() == Op::Load && image.inst().arg(0).ty().storage() == Some(StorageClass::TileAttachmentQCOM)
    };
    inst.find_id(is_tile).into_iter().for_each(|image| asking.at(image, inst));
}
