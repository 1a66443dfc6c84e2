//! What a variable or a type needs beyond what a pattern can say.

use super::ask::Asking;
use crate::device::Limit;
use crate::grammar::{Decoration, Op, StorageClass};
use crate::module::{Def, Inst, Traits};
use crate::rules::buffers::measure::{bytes, offset_of};

/// Unless the variable, or each member of its block, has this decoration.
fn unless_decorated(asking: &Asking, variable: Def, kind: Decoration) {
    let block = variable.data_type().innermost();
    let decorated = || block.member_decorations().filter(|decoration| decoration.kind() == kind).count();
    let may_count = block.any_member_has(kind) && asking.cx.affords(block.member_decorations().len(), variable);
    if !(variable.has(kind) || may_count && decorated() >= block.members().len()) {
        asking.at(variable, variable);
    }
}

pub fn writable(asking: &Asking, variable: Def) {
    unless_decorated(asking, variable, Decoration::NonWritable);
}

pub fn readable(asking: &Asking, variable: Def) {
    unless_decorated(asking, variable, Decoration::NonReadable);
}

pub fn unindexed(asking: &Asking, variable: Def) {
    unless_decorated(asking, variable, Decoration::InputAttachmentIndex);
}

pub fn initialized(asking: &Asking, variable: Def) {
    if let Some(initializer) = variable.inst().arg(if variable.op() == Op::Variable { 1 } else { 2 }).present() {
        asking.at(initializer, variable);
    }
}

pub fn second_source(asking: &Asking, variable: Def) {
    if variable.decoration(Decoration::Index).is_some_and(|index| index.value() == 1) {
        asking.at(variable, variable);
    }
}

/// In bytes, as whole words.
pub fn size(asking: &Asking, variable: Def) {
    asking.amount(asking.bytes(variable.data_type()).saturating_add(3) / 4 * 4, variable, variable);
}

/// The first pointer type through which a buffer address reaches such numbers. The instruction is a declaration, which
/// a module may repeat.
fn addressed(asking: &Asking, inst: Inst, traits: Traits) {
    let mut types = asking.cx.types().take_while(|_| asking.cx.affords(1, inst));
    let found =
        types.find(|ty| ty.storage() == Some(StorageClass::PhysicalStorageBuffer) && ty.element().contains(traits));
    found.into_iter().for_each(|pointer| asking.at(pointer, pointer.def()));
}

pub fn addressed_bytes(asking: &Asking, inst: Inst) {
    addressed(asking, inst, Traits::INT8);
}

pub fn addressed_halves(asking: &Asking, inst: Inst) {
    addressed(asking, inst, Traits::INT16 | Traits::FLOAT16);
}

pub fn longest_vector(asking: &Asking, inst: Inst) {
    let vectors = asking.cx.types().take_while(|_| asking.cx.affords(1, inst)).filter(|ty| ty.is_vector());
    let lengths = vectors.map(|ty| (ty, asking.cx.facts.defaults.length(ty)));
    if let Some((vector, length)) = lengths.max_by_key(|(_, length)| *length) {
        asking.amount(length, vector, vector.def());
    }
}

/// The offset of each member of a struct that is a descriptor of the limit's kind.
pub fn descriptor_offsets(asking: &Asking, inst: Inst) {
    let limit = |op| match op {
        Op::TypeSampler => Some(Limit::samplerDescriptorAlignment),
        Op::TypeImage => Some(Limit::imageDescriptorAlignment),
        Op::TypeBufferEXT => Some(Limit::bufferDescriptorAlignment),
        Op::TypeTensorARM => Some(Limit::tensorDescriptorAlignment),
        _ => None,
    };
    member_offsets(asking, inst, &|op| limit(op) == asking.limit());
}

pub fn structure_offsets(asking: &Asking, inst: Inst) {
    member_offsets(asking, inst, &|op| op == Op::TypeAccelerationStructureKHR);
}

/// Alignments are powers of two, so an offset allows any up to its lowest bit.
fn member_offsets(asking: &Asking, inst: Inst, is_concerned: &dyn Fn(Op) -> bool) {
    for block in asking.cx.aggregates().take_while(|ty| asking.cx.affords(1 + ty.members().len(), inst)) {
        for (index, _) in (0..).zip(block.members()).filter(|(_, member)| is_concerned(member.op())) {
            let Some(decoration) = offset_of(block, index) else { continue };
            if let Some(offset) = bytes(decoration).filter(|&offset| offset != 0) {
                let alignment = 1 << offset.trailing_zeros().min(i64::BITS - 2);
                asking.amount(alignment, decoration, text!("the offset {offset} in {}", block.def()));
            }
        }
    }
}
