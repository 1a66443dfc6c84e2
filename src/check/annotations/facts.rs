//! What the decorations of a type and its parts add up to.

use alloc::vec::Vec;

use crate::grammar::{Decoration, Op};
use crate::module::{Decorated, Def, Id, Module, Type};

#[derive(Clone, Copy, Default)]
struct Record {
    /// The type inside all its arrays.
    innermost: Id,
    /// A Block or BufferBlock struct that it is or holds.
    block: Option<Id>,
    /// A type that it is or holds, and that has a layout decoration.
    laid_out: Option<Id>,
    has_descriptor: bool,
}

/// One record for each type. None looks through a pointer.
#[derive(Default)]
pub struct TypeFacts(Vec<Record>);

impl TypeFacts {
    pub fn fill(&mut self, module: &Module) {
        self.0.clear();
        for ty in module.types() {
            let mut record = Record { innermost: ty.id(), has_descriptor: ty.is_descriptor(), ..Record::default() };
            if ty.is_array() {
                record = self.of(ty.element());
            } else if ty.is_struct() {
                for member in ty.members().map(|member| self.of(member)) {
                    record.block = record.block.or(member.block);
                    record.laid_out = record.laid_out.or(member.laid_out);
                    record.has_descriptor |= member.has_descriptor;
                }
            }
            if (ty.is_array() || ty.is_struct()) && ty.def().is_decorated() {
                record.block = ty.is_block_struct().then_some(ty.id()).or(record.block);
                record.laid_out = own_layout(ty).map(|_| ty.id()).or(record.laid_out);
            }
            self.0.push(record);
        }
    }

    #[inline]
    fn of(&self, ty: Type) -> Record {
        self.0.get(ty.index()).copied().unwrap_or_default()
    }

    /// The element of an array of any number of dimensions; otherwise the type itself.
    pub fn innermost<'m>(&self, ty: Type<'m>) -> Type<'m> {
        if ty.is_array() { ty.module.def(self.of(ty).innermost).as_type() } else { ty }
    }

    /// A block that the type is or holds.
    pub fn block<'m>(&self, ty: Type<'m>) -> Option<Def<'m>> {
        self.of(ty).block.map(|id| ty.module.def(id))
    }

    /// The type itself or a part of it, if that has a layout decoration.
    #[inline]
    pub fn laid_out_part<'m>(&self, ty: Type<'m>) -> Option<Type<'m>> {
        self.of(ty).laid_out.map(|id| ty.module.def(id).as_type())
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

/// What a variable holds, unless it is untyped and has no data type.
#[inline]
pub fn data_type(variable: Def) -> Option<Type> {
    match variable.op() {
        Op::UntypedVariableKHR => Some(variable.inst().arg(1).present()?.as_type()),
        _ => variable.ty().pointee(),
    }
}
