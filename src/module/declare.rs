//! Fills the records of types, as the index meets them.

use super::framing::Frame;
use super::ids::Id;
use super::record::{Detail, Record};
use super::tables::Tables;
use super::traits::{Flags, Scalars, Traits};
use crate::grammar::{FPEncoding, Op, OpSet, Sort, StorageClass};

fn pointer_traits(storage: StorageClass) -> Traits {
    if storage == StorageClass::PhysicalStorageBuffer { Traits::DEVICE_POINTER } else { Traits::POINTER }
}

impl Tables {
    /// Lets the types before a pointer's declaration use it. It takes its index now, and stays undefined.
    pub(super) fn forward_pointer(&mut self, frame: Frame) {
        let &[_, id, storage] = frame.words else { return };
        if let Some(held) = self.ids.vacant(Id(id)).filter(|held| held.type_index() == 0) {
            (held.id, held.op, held.traits) = (Id(id), Op::TypePointer, pointer_traits(StorageClass(storage)));
            held.set_index(self.types.len());
            self.types.push(Id(id));
            self.has_forward_pointers = true;
        }
    }

    /// Turns each id that an OpTypeForwardPointer names, and no pointer type declares, into the unknown type.
    #[cold]
    pub(super) fn withdraw_announcements(&mut self) {
        for (index, id) in (0..).zip(&mut self.types).skip(1) {
            let (records, own) = (&mut self.ids.records, id.0 as usize);
            if !records[own].is_defined() {
                records[own] = Record::default();
            }
            if records[own].sort != Sort::Type || records[own].type_index() != index {
                *id = Id(0);
                continue;
            }
            let part = &records[records[own].element().0 as usize];
            let is_part = part.sort == Sort::Type && (part.type_index() < index || records[own].op == Op::TypePointer);
            let (element, innermost) = if is_part { (part.id, part.innermost()) } else { (Id(0), Id(0)) };
            records[own].set_element(element, innermost);
        }
    }

    /// OpTypePointer or OpTypeUntypedPointerKHR.
    #[inline]
    pub(super) fn pointer_type(&mut self, frame: Frame) {
        let mut record = Record::new(Id(frame.word(1)), frame.offset, frame.op, Sort::Type, self.scope);
        let (storage, is_typed) = (StorageClass(frame.word(2)), frame.op == Op::TypePointer);
        let pointee = self.part(if is_typed { frame.word(3) } else { 0 });
        record.traits = pointer_traits(storage) | pointee.traits & Traits::TEXTURE;
        record.traits.set(Traits::UNTYPED_POINTER, !is_typed);
        record.set_parts(pointee.id, Some(1), Detail::Storage(storage));
        self.has_local_aggregates |=
            (storage == StorageClass::Function) & (pointee.is_array() | (pointee.op == Op::TypeStruct));
        let announced = self.ids.get(record.id).type_index() as usize;
        if announced == 0 {
            self.add_type(record);
        } else {
            record.set_index(announced);
            record.flags.set(Flags::FORWARD);
            self.ids.define(record);
        }
    }

    /// Any other type.
    #[inline]
    pub(super) fn other_type(&mut self, frame: Frame) {
        let record = self.type_record(frame);
        let (id, is_aggregate) = (record.id, record.is_array() || frame.op == Op::TypeStruct);
        if !self.add_type(record) {
            return;
        }
        if is_aggregate {
            return self.aggregates.push(id);
        }
        let mix = |hash: u32, word: &u32| (hash.rotate_left(7) ^ word).wrapping_mul(0x9e37_79b9);
        let hash = frame.words.iter().skip(2).fold(mix(0, &frame.op.0.into()), mix);
        let (word, bits) =
            (&mut self.type_hashes[hash as usize >> 28], 1 << (hash >> 22 & 63) | 1 << (hash >> 16 & 63));
        self.may_repeat_type |= *word & bits == bits;
        *word |= bits;
    }

    /// Returns whether it is the first definition of its id.
    #[inline]
    fn add_type(&mut self, mut record: Record) -> bool {
        let id = record.id;
        record.set_index(self.types.len());
        let is_first = self.ids.define(record);
        if is_first {
            self.types.push(id);
        }
        is_first
    }

    /// The record of an earlier type or an announced pointer, or else the unknown type.
    #[inline]
    fn part(&self, id: u32) -> &Record {
        let record = self.ids.get(Id(id));
        if matches!(record.sort, Sort::Type | Sort::None) { record } else { self.ids.get(Id(0)) }
    }

    /// The count that a length operand gives, unless that waits for specialization.
    fn length(&self, id: u32) -> Option<u32> {
        let constant = Some(self.ids.get(Id(id))).filter(|constant| constant.op != Op::SpecConstant)?;
        let ty = Some(self.ids.get(constant.ty)).filter(|ty| ty.scalars.intersects(Scalars::NUMBER))?;
        Some(constant.bits(ty.width())?.try_into().unwrap_or(u32::MAX))
    }

    #[inline]
    fn type_record(&self, frame: Frame) -> Record {
        let (op, word) = (frame.op, |place| frame.word(place));
        let mut record = Record::new(Id(word(1)), frame.offset, op, Sort::Type, self.scope);
        let by_width = |width, traits| if word(2) == width { traits } else { Traits::empty() };
        let (mut element, mut count, mut detail) = (Id(0), Some(1), Detail::None);
        match op {
            Op::TypeVoid => record.traits = Traits::VOID,
            Op::TypeBool => (record.scalars, record.traits) = (Scalars::BOOL, Traits::BOOL),
            Op::TypeInt => {
                (record.scalars, detail) =
                    (if word(3) == 0 { Scalars::UINT } else { Scalars::SINT }, Detail::Width(word(2)));
                record.traits = by_width(8, Traits::INT8) | by_width(16, Traits::INT16) | by_width(64, Traits::INT64);
            }
            Op::TypeFloat => {
                detail = Detail::Width(word(2));
                (record.scalars, record.traits) = match frame.words.get(3).copied().map(FPEncoding) {
                    None => (Scalars::IEEE, by_width(16, Traits::FLOAT16) | by_width(64, Traits::FLOAT64)),
                    Some(FPEncoding::BFloat16KHR) => (Scalars::ENCODED, Traits::BFLOAT16),
                    Some(_) => (Scalars::ENCODED, Traits::FLOAT8),
                };
            }
            Op::TypeStruct => {
                for member in frame.words.iter().skip(2).map(|&id| self.part(id)) {
                    (record.traits, record.depth) = (record.traits | member.traits, member.depth.max(record.depth));
                }
                record.depth = record.depth.saturating_add(1);
                (count, detail) =
                    (Some(frame.words.len().saturating_sub(2) as u32), Detail::Members(frame.offset.0 + 2));
            }
            Op::TypeFunction => {
                (record.traits, element) = (Traits::FUNCTION, self.part(word(2)).id);
                (count, detail) =
                    (Some(frame.words.len().saturating_sub(3) as u32), Detail::Members(frame.offset.0 + 3));
            }
            Op::TypeImage | Op::TypeSampledImage => {
                let own = if op == Op::TypeImage { Traits::IMAGE } else { Traits::SAMPLED_IMAGE };
                (record.traits, element) = (own | Traits::OPAQUE | Traits::TEXTURE, self.part(word(2)).id);
            }
            Op::TypeSampler => record.traits = Traits::SAMPLER | Traits::OPAQUE | Traits::TEXTURE,
            Op::TypeVector => return self.sequence(record, word(2), Some(word(3)), Traits::empty()),
            Op::TypeMatrix => return self.sequence(record, word(2), Some(word(3)), Traits::MATRIX),
            Op::TypeRuntimeArray => return self.sequence(record, word(2), None, Traits::ARRAY | Traits::RUNTIME_ARRAY),
            Op::TypeArray | Op::TypeVectorIdEXT => {
                let (count, mut traits) =
                    (self.length(word(3)), if op == Op::TypeArray { Traits::ARRAY } else { Traits::VECTOR_ID });
                traits.set(Traits::SPEC_SIZED, count.is_none());
                return self.sequence(record, word(2), count, traits);
            }
            Op::TypeCooperativeMatrixKHR | Op::TypeCooperativeMatrixNV => {
                return self.sequence(record, word(2), None, Traits::COOPERATIVE_MATRIX);
            }
            Op::TypeNodePayloadArrayAMDX => return self.sequence(record, word(2), None, Traits::UNCOMMON),
            Op::TypeTensorARM => return self.sequence(record, word(2), None, Traits::OPAQUE),
            _ => record.traits = if op.is(OpSet::OPAQUE_TYPES) { Traits::OPAQUE } else { Traits::UNCOMMON },
        }
        record.set_parts(element, count, detail);
        record
    }

    /// A type of `count` parts of the type `element`.
    #[inline]
    fn sequence(&self, mut record: Record, element: u32, count: Option<u32>, own: Traits) -> Record {
        let element = self.part(element);
        let detail = match record.op {
            Op::TypeArray | Op::TypeRuntimeArray => Detail::Innermost(element.innermost()),
            Op::TypeNodePayloadArrayAMDX | Op::TypeTensorARM => Detail::None,
            Op::TypeVector if element.element() != Id(0) => Detail::None,
            _ => {
                record.scalars = element.scalars;
                Detail::Width(element.width())
            }
        };
        (record.traits, record.depth) = (element.traits | own, element.depth);
        record.set_parts(element.id, count, detail);
        record
    }
}
