//! The declarations of the usual types.

use super::{Screen, demand};
use crate::Api;

use crate::check::environment::is_available;
use crate::check::images::{SAMPLED, STORAGE};
use crate::check::types::pointers::absence;
use crate::grammar::{AddressingModel, Capability, Decoration, Dim, ImageFormat, Op, OperandKind, StorageClass};
use crate::module::{Form, Frame, Record, Scalars, Traits};

impl Screen<'_> {
    /// Indexes a type that has passed its test.
    #[inline(always)]
    pub(super) fn declare(&mut self, op: Op, frame: Frame, test: Option<()>) -> Option<()> {
        test?;
        self.among_globals()?.tables.declare_type(op, frame.words, frame.offset);
        Some(())
    }

    #[inline(always)]
    pub(super) fn has(&self, capability: Capability) -> bool {
        self.tables.capabilities.contains(capability)
    }

    #[inline(always)]
    pub(super) fn is_block(&self, ty: &Record) -> bool {
        self.tables.decorations.has_any(ty, &[Decoration::Block, Decoration::BufferBlock])
    }

    #[inline(always)]
    pub(super) fn integer_type(&self, frame: Frame) -> Option<()> {
        let &[_, _, width, signedness] = frame.words else { return None };
        demand(signedness <= u32::from(!self.has(Capability::Kernel)))?;
        demand(match width {
            32 => true,
            8 => self.has(Capability::Int8),
            16 => self.has(Capability::Int16),
            _ => width == 64 && self.has(Capability::Int64),
        })
    }

    #[inline(always)]
    pub(super) fn float_type(&self, frame: Frame) -> Option<()> {
        let &[_, _, width] = frame.words else { return None };
        demand(
            width == 32 || width == 16 && self.has(Capability::Float16) || width == 64 && self.has(Capability::Float64),
        )
    }

    #[inline(always)]
    pub(super) fn vector_type(&self, frame: Frame) -> Option<()> {
        let &[_, _, component, count] = frame.words else { return None };
        let has_count = matches!(count, 2..=4) || matches!(count, 8 | 16) && self.has(Capability::Vector16);
        demand(has_count && self.ty(component)?.form.intersects(Form::SCALAR))
    }

    #[inline(always)]
    pub(super) fn matrix_type(&self, frame: Frame) -> Option<()> {
        let &[_, _, column, 2..=4] = frame.words else { return None };
        let column = self.ty(column)?;
        demand(column.op == Op::TypeVector && column.count <= 4 && column.form.intersects(Form::VECTORS))?;
        demand(column.form.is_made_of(Scalars::IEEE) && self.has(Capability::Matrix))
    }

    /// The type of an element, a member or a parameter.
    #[inline(always)]
    fn part(&self, id: u32) -> Option<&Record> {
        let part = self.ty(id)?;
        demand(!part.traits.intersects(Traits::VOID | Traits::FUNCTION)).map(|()| part)
    }

    #[inline(always)]
    pub(super) fn array_type(&self, frame: Frame) -> Option<()> {
        let &[_, _, element, length] = frame.words else { return None };
        demand(self.part(element)?.op != Op::TypeRuntimeArray && self.record(length)?.small_integer()? != 0)
    }

    #[inline(always)]
    pub(super) fn runtime_array_type(&self, frame: Frame) -> Option<()> {
        let &[_, _, element] = frame.words else { return None };
        demand(self.part(element)?.op != Op::TypeRuntimeArray && self.has(Capability::Shader))
    }

    #[inline(always)]
    pub(super) fn struct_type(&self, frame: Frame) -> Option<()> {
        let (&[_, id, ref members @ ..], limits) = (frame.words, &self.options.limits) else { return None };
        let (mut earlier, mut last) = (Traits(0), Traits(0));
        for &member in members {
            let member = self.part(member)?;
            demand(u32::from(member.depth) < limits.struct_depth)?;
            (earlier, last) = (earlier | last, member.traits);
        }
        let is_block = self.is_block(self.record(id)?);
        demand(!earlier.intersects(Traits::RUNTIME_ARRAY) & (is_block | !last.intersects(Traits::RUNTIME_ARRAY)))?;
        demand(!(earlier | last).intersects(Traits::OPAQUE | Traits::POINTERS))?;
        demand((1..=limits.struct_members as usize).contains(&members.len()))
    }

    #[inline(always)]
    pub(super) fn pointer_type(&self, frame: Frame) -> Option<()> {
        let &[_, _, class, pointee] = frame.words else { return None };
        let (class, pointee) = (StorageClass(class), self.ty(pointee)?);
        demand(pointee.op != Op::TypeFunction && !self.has(Capability::LongVectorEXT))?;
        if self.tables.open_gate(OperandKind::StorageClass, class.0).is_none() {
            demand(self.has_further_class(class, pointee.traits))?;
        }
        demand(absence(self.options.target.api(), class).is_none())
    }

    /// For a storage class without an open gate.
    #[inline(never)]
    fn has_further_class(&self, class: StorageClass, pointee: Traits) -> bool {
        let module = self.module();
        let has_device_addresses = module.addressing() == AddressingModel::PhysicalStorageBuffer64;
        class.entry().is_some_and(|entry| !entry.stepped && is_available(&module, entry))
            && (class != StorageClass::PhysicalStorageBuffer
                || has_device_addresses && !pointee.intersects(Traits::BOOL))
    }

    /// An image of a shader that Vulkan takes.
    #[inline(always)]
    pub(super) fn image_type(&self, frame: Frame) -> Option<()> {
        let &[_, _, component, dim, 0..=2, 0..=1, multisampled @ 0..=1, sampled @ (SAMPLED | STORAGE), format] =
            frame.words
        else {
            return None;
        };
        let form = self.ty(component)?.form;
        demand(
            form.intersects(Form::SCALAR) && form.intersects(Form::width(32)) && !form.is_made_of(Scalars::ENCODED),
        )?;
        demand(matches!(Dim(dim), Dim::Dim1D | Dim::Dim2D | Dim::Dim3D | Dim::Cube | Dim::Buffer))?;
        self.tables.open_gate(OperandKind::Dim, dim)?;
        self.tables.open_gate(OperandKind::ImageFormat, format)?;
        // The formats of floats come first, then those of 32-bit integers.
        let holds_floats = format < ImageFormat::Rgba32i.0;
        let fits = format < ImageFormat::R64ui.0 && holds_floats == form.is_made_of(Scalars::IEEE);
        demand(fits | (format == ImageFormat::Unknown.0))?;
        demand(multisampled == 0 || sampled == SAMPLED || self.has(Capability::StorageImageMultisample))?;
        demand(self.has(Capability::Shader) && self.options.target.api() != Api::OpenCl && !self.may_raise)
    }

    #[inline(always)]
    pub(super) fn sampled_image_type(&self, frame: Frame) -> Option<()> {
        let &[_, _, image] = frame.words else { return None };
        let Frame { op: Op::TypeImage, words: &[_, _, _, dim, _, _, _, SAMPLED, ..], .. } =
            Frame::at(self.words, self.ty(image)?.offset)?
        else {
            return None;
        };
        demand(Dim(dim) != Dim::Buffer)
    }

    #[inline(always)]
    pub(super) fn function_type(&self, frame: Frame) -> Option<()> {
        let &[_, _, returned, ref parameters @ ..] = frame.words else { return None };
        for &parameter in parameters {
            self.part(parameter)?;
        }
        demand(
            self.ty(returned)?.op != Op::TypeFunction && parameters.len() <= self.options.limits.function_args as usize,
        )
    }
}
