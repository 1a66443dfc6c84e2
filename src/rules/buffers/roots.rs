//! Explicit layout: finds the types that need one and those that must have none.
//!
//! Each root asks for a type to be laid out under one set of rules. For each set, one sweep down the type table marks
//! the parts of the roots, and one sweep up measures and checks them, so no type is visited twice under one set.

use alloc::vec::Vec;

use super::measure::Measures;
use super::resources::holds_block;
use super::shapes::{Root, Rules};
use crate::engine::Context;
use crate::facts::pointers::heap_of;
use crate::facts::types::own_layout;
use crate::grammar::{Capability, Decoration, Op, OpSet, StorageClass, Version};
use crate::module::{Def, Flags, Inst, Traits, Type};
use crate::report::Checked;
use crate::sorted::heap_sort;

#[derive(Default)]
pub struct Layouts {
    roots: Vec<Root>,
    measures: Measures,
}

impl Layouts {
    pub fn check(&mut self, cx: &Context) {
        self.roots.clear();
        cx.globals().for_each(|variable| self.variable(cx, variable));
        let has_device_pointers = cx.has(Capability::PhysicalStorageBufferAddresses);
        if has_device_pointers || cx.is_vulkan() && cx.version > Version::V1_4 && may_have_laid_out_locals(cx) {
            let matters = |def: &Def| has_device_pointers || def.is_variable();
            cx.defs().filter(matters).for_each(|def| self.definition(cx, def));
        }
        if cx.is_vulkan() && cx.has(Capability::UntypedPointersKHR) {
            cx.insts().for_each(|inst| self.untyped_access(cx, inst));
        }
        if cx.has(Capability::AbortKHR) {
            cx.insts().filter(|inst| inst.op == Op::AbortKHR).for_each(|inst| self.message(cx, inst));
        }
        if cx.options.skip_block_layout {
            return;
        }
        heap_sort(&mut self.roots);
        for roots in self.roots.chunk_by(|a, b| (a.is_lenient, a.rules) == (b.is_lenient, b.rules)) {
            if !roots[0].is_lenient || !cx.has_errors() {
                self.measures.sweep(cx, roots);
            }
        }
    }

    fn variable(&mut self, cx: &Context, variable: Def) {
        let (Some(storage), ty) = (variable.ty().storage(), variable.data_type()) else { return };
        if !(ty.is_aggregate() || ty.has(Decoration::Offset))
            || variable.flags().intersects(Flags::SUSPECT)
            || variable.inst().arg(0).word() != storage.0
        {
            return;
        }
        let is_laid_out = match storage {
            StorageClass::Uniform | StorageClass::StorageBuffer | StorageClass::PushConstant => true,
            StorageClass::ShaderRecordBufferKHR => true,
            StorageClass::Workgroup => holds_block(variable),
            StorageClass::UniformConstant => heap_of(variable).is_some(),
            _ => false,
        };
        if is_laid_out {
            self.demand(cx, variable.inst(), ty, storage, storage == StorageClass::ShaderRecordBufferKHR);
        }
        if !is_laid_out || storage == StorageClass::Workgroup && !cx.has(Capability::WorkgroupMemoryExplicitLayoutKHR) {
            let _ = forbid(cx, variable.inst(), ty, storage);
        }
    }

    /// The Message Type of an OpAbortKHR.
    fn message(&mut self, cx: &Context, abort: Inst) {
        let (ty, is_lenient) = (abort.arg(0).as_type(), !cx.is_vulkan());
        if ty.is_struct() || ty.is_array() {
            self.roots.push(Root { is_lenient, rules: Rules::Scalar, user: abort.offset, ty: ty.id(), storage: None });
        }
    }

    /// Local variables, and pointers into PhysicalStorageBuffer.
    #[inline]
    fn definition(&mut self, cx: &Context, def: Def) {
        const DEVICE: StorageClass = StorageClass::PhysicalStorageBuffer;
        let is_unused_type = def.op() == Op::TypePointer;
        let pointer = if is_unused_type { def.as_type() } else { def.ty() };
        match pointer.storage() {
            Some(DEVICE) => {
                pointer.pointee().into_iter().for_each(|ty| self.demand(cx, def.inst(), ty, DEVICE, is_unused_type))
            }
            Some(storage @ StorageClass::Function) if def.is_variable() => {
                let _ = forbid(cx, def.inst(), def.data_type(), storage);
            }
            _ => {}
        }
    }

    #[cold]
    fn untyped_access(&mut self, cx: &Context, inst: Inst) {
        let (pointer, ty) = match inst.op {
            Op::BufferPointerEXT => {
                if let (Some(storage), Some(ty)) = (inst.ty().storage(), inst.ty().pointee()) {
                    self.demand(cx, inst, ty, storage, false);
                }
                return;
            }
            Op::Load => (inst.arg(0), inst.ty()),
            Op::Store => (inst.arg(0), inst.arg(1).ty()),
            op if op == Op::UntypedArrayLengthKHR || op.is(OpSet::UNTYPED_CHAINS) => {
                (inst.arg(1), inst.arg(0).as_type())
            }
            _ => return,
        };
        let is_typed_access = matches!(inst.op, Op::Load | Op::Store) && pointer.ty().pointee().is_some();
        let Some(storage) = pointer.ty().storage().filter(|_| !is_typed_access) else { return };
        let is_laid_out = match storage {
            StorageClass::Uniform | StorageClass::StorageBuffer | StorageClass::PushConstant => true,
            StorageClass::PhysicalStorageBuffer | StorageClass::Workgroup => true,
            StorageClass::UniformConstant => heap_of(pointer.def().root()).is_some(),
            _ => false,
        };
        if is_laid_out {
            self.demand(cx, inst, ty, storage, false);
        }
    }

    fn demand(&mut self, cx: &Context, user: Inst, ty: Type, storage: StorageClass, is_lenient: bool) {
        // An array of blocks is an array of descriptors, which has no layout of its own.
        let innermost = ty.innermost();
        let ty = if innermost.is_block() { innermost } else { ty };
        let is_left_to_driver = ty.has(Decoration::GLSLShared) || ty.has(Decoration::GLSLPacked);
        if (ty.is_struct() || ty.is_array()) && !is_left_to_driver {
            let rules = if cx.is_vulkan() { Rules::of(cx.options, storage, ty) } else { Rules::Scalar };
            self.roots.push(Root {
                is_lenient: is_lenient || !cx.is_vulkan(),
                rules,
                user: user.offset,
                ty: ty.id(),
                storage: Some(storage),
            });
        }
    }
}

fn may_have_laid_out_locals(cx: &Context) -> bool {
    let is_laid_out = |ty: Type| laid_out_part(cx, ty).is_some();
    let is_suspect = |ty: Type| ty.storage() == Some(StorageClass::Function) && is_laid_out(ty.element());
    cx.value_traits.intersects(Traits::UNTYPED_POINTER) || cx.has_local_aggregates && cx.types().any(is_suspect)
}

#[inline]
fn forbid(cx: &Context, variable: Inst, ty: Type, storage: StorageClass) -> Checked {
    let is_forbidden = match storage {
        StorageClass::Function | StorageClass::Private => cx.version > Version::V1_4,
        StorageClass::Workgroup | StorageClass::UniformConstant => true,
        _ => false,
    };
    let part = (is_forbidden && cx.is_vulkan()).then(|| laid_out_part(cx, ty)).flatten();
    // Where an entry point lists such a block, `workgroup-blocks` reports the error.
    let is_shared_block = storage == StorageClass::Workgroup && ty.has(Decoration::Block);
    let cite = rule!("layout-forbidden" @ 10684).error_if(!is_shared_block);
    let part = part.filter(|part| cx.affords_for(cite, part.member_decorations().len(), variable));
    let Some((part, decoration)) = part.and_then(|part| Some((part.def(), own_layout(part)?))) else { return Ok(()) };
    let name = variable.result();
    fault!(
        cite,
        variable,
        "{name} is in {storage} storage, which has no explicit layout, but {} is decorated {decoration}",
        decoration.bearer()
    )
    .see(decoration, "the layout is given here")
    .help(format_args!("use a copy of {part} without layout decorations, and OpCopyLogical to convert between the two"))
    .cause(part.id())
    .emit()
}

/// The type itself or a part of it, if that has a layout decoration.
fn laid_out_part<'m>(cx: &Context, ty: Type<'m>) -> Option<Type<'m>> {
    if ty.has(Decoration::Offset) {
        return Some(ty);
    }
    ty.is_aggregate().then(|| cx.facts.types.of(ty).laid_out)?.map(|id| ty.module.def(id).as_type())
}
