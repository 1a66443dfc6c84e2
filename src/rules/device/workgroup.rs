//! The size of a workgroup, and the memory that it shares.

use super::ask::{Asking, sum};
use super::interface::mesh_output_bytes;
use super::stage::Stage;
use crate::grammar::{Decoration, ExecutionMode, Op, StorageClass};
use crate::module::{Arg, Def};

/// The first of the three operands that give the size. The built-in overrides the mode.
fn size<'m>(stage: Stage<'_, 'm>) -> Option<Arg<'m>> {
    let builtin =
        stage.workgroup_size().filter(|it| matches!(it.op(), Op::ConstantComposite | Op::SpecConstantComposite));
    let mode = || stage.entry.mode(ExecutionMode::LocalSizeId).or(stage.entry.mode(ExecutionMode::LocalSize));
    builtin.map(|constant| constant.inst().arg(0)).or_else(|| Some(mode()?.arg(2)))
}

fn dimension(asking: &Asking, arg: Arg) -> i64 {
    if arg.inst.op == Op::ExecutionMode { arg.word().into() } else { asking.integer(arg.def()).unwrap_or(1) }
}

/// Along the axis of the clause's limit.
pub fn extent(asking: &Asking, stage: Stage) {
    if let Some((first, limit)) = size(stage).zip(asking.limit()) {
        let arg = first.plus(limit.component());
        asking.amount(dimension(asking, arg), arg, stage.entry);
    }
}

pub fn invocations(asking: &Asking, stage: Stage) {
    if let Some(first) = size(stage) {
        let product = (0..3).map(|axis| dimension(asking, first.plus(axis))).fold(1, i64::saturating_mul);
        asking.amount(product, first.inst, stage.entry);
    }
}

/// The bytes of a storage class. Its blocks alias each other.
fn bytes(asking: &Asking, stage: Stage, storage: StorageClass) -> i64 {
    let sizes = |are_blocks| {
        let types = stage.variables_in(storage).map(Def::data_type);
        types.filter(move |ty| ty.has(Decoration::Block) == are_blocks).map(|ty| asking.bytes(ty))
    };
    sum(sizes(false).chain(sizes(true).max()))
}

/// Blames the largest variable.
fn memory(asking: &Asking, stage: Stage, classes: &[StorageClass], more: i64) {
    let variables = classes.iter().flat_map(|&storage| stage.variables_in(storage));
    if let Some(largest) = variables.max_by_key(|variable| asking.bytes(variable.data_type())) {
        let total = sum(classes.iter().map(|&storage| bytes(asking, stage, storage)).chain([more]));
        asking.amount(total, largest, stage.entry);
    }
}

pub fn shared(asking: &Asking, stage: Stage) {
    memory(asking, stage, &[StorageClass::Workgroup], 0);
}

pub fn shared_beside_matrices(asking: &Asking, stage: Stage) {
    if asking.cx.scratch.has_workgroup_matrix {
        shared(asking, stage);
    }
}

pub fn shared_beside_split_barriers(asking: &Asking, stage: Stage) {
    if stage.instructions().any(|inst| matches!(inst.op, Op::ControlBarrierArriveEXT | Op::ControlBarrierWaitEXT)) {
        shared(asking, stage);
    }
}

pub fn payload(asking: &Asking, stage: Stage) {
    memory(asking, stage, &[StorageClass::TaskPayloadWorkgroupEXT], 0);
}

pub fn payload_and_shared(asking: &Asking, stage: Stage) {
    memory(asking, stage, &[StorageClass::TaskPayloadWorkgroupEXT, StorageClass::Workgroup], 0);
}

pub fn payload_and_outputs(asking: &Asking, stage: Stage) {
    memory(asking, stage, &[StorageClass::TaskPayloadWorkgroupEXT], mesh_output_bytes(stage));
}
