//! Fills the records of types, as the index meets them.

use core::cell::Cell;

use super::index::word_at;
use super::table::Record;
use super::types::UNKNOWN_COUNT;
use super::{Flags, Form, Id, Offset, Scalars, Tables, Traits};
use crate::grammar::{FPEncoding, Op, OpSet, Sort, StorageClass};

fn is_array(op: Op) -> bool {
    matches!(op, Op::TypeArray | Op::TypeRuntimeArray)
}

fn pointer_traits(storage: u32) -> Traits {
    if StorageClass(storage) == StorageClass::PhysicalStorageBuffer { Traits::DEVICE_POINTER } else { Traits::POINTER }
}

/// The id of the innermost element of an array of `element`.
fn innermost(element: &Record) -> u32 {
    if is_array(element.op) { element.detail.get() } else { element.id.0 }
}

impl Tables {
    /// Lets the types before a pointer's declaration use it. It takes its index now, and stays undefined.
    pub(super) fn forward_pointer(&mut self, inst: &[u32]) {
        let &[_, id, storage] = inst else { return };
        let (id, link) = (Id(id), self.types.len() as u32);
        if let Some(held) = self.ids.vacant(id).filter(|held| held.link == 0) {
            (held.id, held.link, held.op, held.traits) = (id, link, Op::TypePointer, pointer_traits(storage));
            self.types.push(id);
            self.has_forward_pointers = true;
        }
    }

    /// Makes the unknown type of each announced id that no pointer has declared.
    #[cold]
    pub(super) fn withdraw_announcements(&mut self) {
        for (index, id) in (0..).zip(&mut self.types).skip(1) {
            let (records, own) = (&mut self.ids.records, id.0 as usize);
            if !records[own].is_defined() {
                records[own] = Record::default();
            }
            if records[own].sort != Sort::Type || records[own].link != index {
                *id = Id(0);
                continue;
            }
            let part = &records[records[own].part as usize];
            let is_part = part.sort == Sort::Type && (part.link < index || records[own].op == Op::TypePointer);
            let part = if is_part { part } else { &records[0] };
            if is_array(records[own].op) {
                records[own].detail.set(innermost(part));
            }
            records[own].part = part.id.0;
        }
    }

    /// For a constant `op`, this folds to the code for that type.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn declare_type(&mut self, op: Op, inst: &[u32], at: Offset) {
        let mut record = self.type_record(op, inst, at);
        let (id, pointee) = (record.id, self.part(word_at(inst, 3)).op);
        let is_pointer = matches!(op, Op::TypePointer | Op::TypeUntypedPointerKHR);
        let announced = Some(self.ids.get(id).link).filter(|&link| is_pointer && link != 0);
        (record.block, record.link) = (self.scope, announced.unwrap_or(self.types.len() as u32));
        record.flags.set(if announced.is_some() { Flags::FORWARD } else { Flags(0) });
        let is_local = StorageClass(record.detail.get()) == StorageClass::Function;
        if !self.ids.define(record) {
            return;
        }
        match op {
            Op::TypeArray | Op::TypeRuntimeArray | Op::TypeStruct => self.aggregates.push(id),
            Op::TypePointer => {
                self.has_local_aggregates |= is_local & (is_array(pointee) | (pointee == Op::TypeStruct))
            }
            _ => {
                let mix = |hash: u32, word: &u32| (hash.rotate_left(7) ^ word).wrapping_mul(0x9e37_79b9);
                let hash = inst.iter().skip(2).fold(mix(0, &op.0.into()), mix);
                let (word, bits) =
                    (&mut self.type_hashes[hash as usize >> 28], 1 << (hash >> 22 & 63) | 1 << (hash >> 16 & 63));
                self.may_repeat_type |= *word & bits == bits;
                *word |= bits;
            }
        }
        if announced.is_none() {
            self.types.push(id);
        }
    }

    /// The record of an earlier type or an announced pointer, or else the unknown type.
    #[inline(always)]
    fn part(&self, id: u32) -> &Record {
        match self.ids.records.get(id as usize) {
            Some(record @ Record { sort: Sort::Type | Sort::None, .. }) => record,
            _ => {
                core::hint::cold_path();
                self.ids.get(Id(0))
            }
        }
    }

    /// The count that a length operand gives, and the trait of a length that is not known.
    fn length(&self, id: u32) -> (u32, Traits) {
        let constant = self.ids.get(Id(id));
        let ty = Some(self.ids.get(constant.ty)).filter(|ty| ty.form.is_made_of(Scalars::NUMBER));
        match ty.and_then(|ty| constant.bits(ty.detail.get())).filter(|_| constant.op != Op::SpecConstant) {
            Some(value) => (value.min(u64::from(UNKNOWN_COUNT - 1)) as u32, Traits(0)),
            None => (UNKNOWN_COUNT, Traits::SPEC_SIZED),
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn type_record(&self, op: Op, inst: &[u32], at: Offset) -> Record {
        let word = |place: usize| word_at(inst, place);
        let with = |traits, detail| Record {
            traits,
            detail: Cell::new(detail),
            count: 1,
            ..Record::new(Id(word(1)), at, op, Sort::Type)
        };
        let scalar = |kind, traits| Record { form: Form::scalar(kind, word(2)), ..with(traits, word(2)) };
        let by_width = |width, traits| if word(2) == width { traits } else { Traits(0) };
        let opaque = || if op.is(OpSet::OPAQUE_TYPES) { Traits::OPAQUE } else { Traits::UNCOMMON };
        let (count, traits) = match op {
            Op::TypeVoid => return with(Traits::VOID, 0),
            Op::TypeBool => return scalar(Scalars::BOOL, Traits::BOOL),
            Op::TypeInt => {
                let traits = by_width(8, Traits::INT8) | by_width(16, Traits::INT16) | by_width(64, Traits::INT64);
                let record = scalar(if word(3) == 0 { Scalars::UINT } else { Scalars::SINT }, traits);
                return if word(3) <= 1 { record } else { Record { form: record.form.without_shape(), ..record } };
            }
            Op::TypeFloat => {
                return match inst.get(3).copied().map(FPEncoding) {
                    None => scalar(Scalars::IEEE, by_width(16, Traits::FLOAT16) | by_width(64, Traits::FLOAT64)),
                    Some(FPEncoding::BFloat16KHR) => scalar(Scalars::ENCODED, Traits::BFLOAT16),
                    Some(_) => scalar(Scalars::ENCODED, Traits::FLOAT8),
                };
            }
            Op::TypeStruct => {
                let (mut traits, mut depth) = (Traits(0), 0);
                for member in inst.iter().skip(2).map(|&id| self.part(id)) {
                    (traits, depth) = (traits | member.traits, member.depth.max(depth));
                }
                let count = inst.len().saturating_sub(2) as u32;
                return Record { depth: depth.saturating_add(1), count, ..with(traits, at.0 + 2) };
            }
            Op::TypePointer => {
                return Record { part: self.part(word(3)).id.0, ..with(pointer_traits(word(2)), word(2)) };
            }
            Op::TypeUntypedPointerKHR => return with(pointer_traits(word(2)) | Traits::UNTYPED_POINTER, word(2)),
            Op::TypeFunction => {
                let count = inst.len().saturating_sub(3) as u32;
                return Record { count, part: self.part(word(2)).id.0, ..with(Traits::FUNCTION, at.0 + 3) };
            }
            Op::TypeImage | Op::TypeSampledImage => {
                let own = if op == Op::TypeImage { Traits::IMAGE } else { Traits::SAMPLED_IMAGE };
                return Record { part: self.part(word(2)).id.0, ..with(own | opaque(), 0) };
            }
            Op::TypeSampler => return with(Traits::SAMPLER | opaque(), 0),
            Op::TypeVector => (word(3).min(UNKNOWN_COUNT - 1), Traits(0)),
            Op::TypeMatrix => (word(3).min(UNKNOWN_COUNT - 1), Traits::MATRIX),
            Op::TypeRuntimeArray => (UNKNOWN_COUNT, Traits::ARRAY | Traits::RUNTIME_ARRAY),
            Op::TypeArray | Op::TypeVectorIdEXT => {
                let (count, traits) = self.length(word(3));
                (count, traits | if op == Op::TypeArray { Traits::ARRAY } else { Traits::VECTOR_ID })
            }
            Op::TypeCooperativeMatrixKHR | Op::TypeCooperativeMatrixNV => (UNKNOWN_COUNT, Traits::COOPERATIVE_MATRIX),
            Op::TypeNodePayloadArrayAMDX | Op::TypeTensorARM => (UNKNOWN_COUNT, opaque()),
            _ => return with(opaque(), 0),
        };
        let element = self.part(word(2));
        let (form, detail) = match op {
            Op::TypeArray | Op::TypeRuntimeArray => (Form(0), innermost(element)),
            Op::TypeNodePayloadArrayAMDX | Op::TypeTensorARM => (Form(0), 0),
            Op::TypeVector if element.part != 0 => (Form(0), 0),
            Op::TypeVector => (element.form.vector(count), element.detail.get()),
            _ => (element.form.without_shape(), element.detail.get()),
        };
        Record { part: element.id.0, depth: element.depth, count, form, ..with(element.traits | traits, detail) }
    }
}
