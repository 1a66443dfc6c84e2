//! What the decorations of a type and its parts add up to.

use alloc::vec::Vec;
use core::cell::RefCell;

use crate::grammar::{Decoration, Op};
use crate::module::{Decorated, Def, Id, Type};

#[derive(Clone, Copy, Default)]
struct Record {
    /// A Block or BufferBlock struct that it is or holds.
    block: Option<Id>,
    /// A type that it is or holds, and that has a layout decoration.
    laid_out: Option<Id>,
    has_descriptor: bool,
}

/// By type, for arrays and structs. Filled when first asked for. None looks through a pointer.
#[derive(Default)]
pub struct TypeFacts(RefCell<Vec<Record>>);

impl Record {
    fn of(ty: Type, table: &[Self]) -> Self {
        let record = table.get(ty.index()).copied().unwrap_or_default();
        Self { has_descriptor: record.has_descriptor || ty.is_descriptor(), ..record }
    }

    /// `table` has the records of its parts.
    fn of_aggregate(ty: Type, table: &[Self]) -> Self {
        let mut record = if ty.is_array() { Self::of(ty.element(), table) } else { Self::default() };
        for member in ty.members().map(|member| Self::of(member, table)) {
            record.block = record.block.or(member.block);
            record.laid_out = record.laid_out.or(member.laid_out);
            record.has_descriptor |= member.has_descriptor;
        }
        if ty.def().is_decorated() {
            record.block = ty.is_block_struct().then_some(ty.id()).or(record.block);
            record.laid_out = own_layout(ty).map(|_| ty.id()).or(record.laid_out);
        }
        record
    }
}

impl TypeFacts {
    pub fn clear(&mut self) {
        self.0.get_mut().clear();
    }

    #[inline(never)]
    fn of(&self, ty: Type) -> Record {
        let mut table = self.0.borrow_mut();
        if table.is_empty() {
            table.resize(ty.module.types().len(), Record::default());
            ty.module.aggregates().for_each(|next| table[next.index()] = Record::of_aggregate(next, &table));
        }
        Record::of(ty, &table)
    }

    /// A block that the type is or holds.
    #[inline]
    pub fn block<'m>(&self, ty: Type<'m>) -> Option<Def<'m>> {
        (ty.struct_depth() != 0).then(|| self.of(ty).block)?.map(|id| ty.module.def(id))
    }

    /// The type itself or a part of it, if that has a layout decoration.
    #[inline]
    pub fn laid_out_part<'m>(&self, ty: Type<'m>) -> Option<Type<'m>> {
        ty.is_aggregate().then(|| self.of(ty).laid_out)?.map(|id| ty.module.def(id).as_type())
    }

    pub fn has_descriptor(&self, ty: Type) -> bool {
        self.of(ty).has_descriptor
    }
}

/// A layout decoration of the type itself or of one of its members.
pub fn own_layout(ty: Type) -> Option<Decorated> {
    use Decoration as D;
    ty.def().decorations().chain(ty.member_decorations()).find(|decoration| {
        let kind = decoration.kind();
        matches!(kind, D::Block | D::BufferBlock | D::Offset | D::OffsetIdEXT | D::ArrayStride | D::ArrayStrideIdEXT)
            || matches!(kind, D::MatrixStride | D::RowMajor | D::ColMajor)
    })
}

impl Type<'_> {
    /// Whether it is decorated Block or BufferBlock.
    pub(super) fn is_block_struct(self) -> bool {
        self.is_struct() && (self.has(Decoration::Block) || self.has(Decoration::BufferBlock))
    }

    pub(super) fn is_descriptor(self) -> bool {
        matches!(
            self.op(),
            Op::TypeBufferEXT | Op::TypeImage | Op::TypeSampler | Op::TypeAccelerationStructureKHR | Op::TypeTensorARM
        )
    }
}
