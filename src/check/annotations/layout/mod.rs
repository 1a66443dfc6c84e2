//! Explicit layout: finds the types that need one and those that must have none.
//!
//! Each root asks for a type to be laid out under one set of rules. For each set, one sweep down the type table marks
//! the parts of the roots, and one sweep up measures and checks them, so no type is visited twice under one set.

mod measure;
mod members;
mod report;

use alloc::vec::Vec;

use super::facts::own_layout;
use super::heaps::{Origins, heap_of, is_untyped_chain};
use super::resources::holds_block;
use crate::check::Context;
use crate::grammar::{Capability, Decoration, Op, StorageClass, Version};
use crate::module::{Checked, Def, Flags, Id, Inst, Offset, Traits, Type};
use crate::rarely;
use crate::{Level, Options};

/// The alignments that Vulkan defines.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Rules {
    Scalar,
    /// Much like std430.
    Base,
    /// Much like std140.
    Extended,
}

/// A type that needs a layout, and why.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Root {
    /// Whether its faults are only warnings.
    is_lenient: bool,
    rules: Rules,
    /// The variable or the access that asks for it.
    user: Offset,
    ty: Id,
    storage: StorageClass,
}

#[derive(Default)]
pub struct Layouts {
    roots: Vec<Root>,
    tables: measure::Tables,
}

impl Layouts {
    pub fn check(&mut self, cx: &Context, origins: &Origins) {
        self.roots.clear();
        cx.globals().for_each(|variable| self.variable(cx, variable));
        let has_device_pointers = cx.has(Capability::PhysicalStorageBufferAddresses);
        if rarely(has_device_pointers || cx.is_vulkan() && cx.version > Version::V1_4 && may_have_laid_out_locals(cx)) {
            let matters = |def: &Def| has_device_pointers || def.is_variable();
            cx.defs().filter(matters).for_each(|def| self.definition(cx, def));
        }
        if cx.is_vulkan() && cx.has(Capability::UntypedPointersKHR) {
            cx.insts().for_each(|inst| self.untyped_access(cx, inst, origins));
        }
        if cx.options.skip_block_layout {
            return;
        }
        self.roots.sort_unstable();
        for roots in self.roots.chunk_by(|a, b| (a.is_lenient, a.rules) == (b.is_lenient, b.rules)) {
            if !roots[0].is_lenient || !cx.has_errors() {
                self.tables.sweep(cx, roots);
            }
        }
    }

    fn variable(&mut self, cx: &Context, variable: Def) {
        let (Some(storage), ty) = (variable.ty().storage(), variable.data_type()) else { return };
        if !ty.is_aggregate() || variable.flags().intersects(Flags::SUSPECT) || variable.first_operand() != storage.0 {
            return;
        }
        let is_laid_out = match storage {
            StorageClass::Uniform | StorageClass::StorageBuffer | StorageClass::PushConstant => true,
            StorageClass::ShaderRecordBufferKHR => true,
            StorageClass::Workgroup => holds_block(variable) && cx.has(Capability::WorkgroupMemoryExplicitLayoutKHR),
            StorageClass::UniformConstant => heap_of(variable).is_some(),
            _ => false,
        };
        if is_laid_out {
            self.demand(cx, variable.inst(), ty, storage, storage == StorageClass::ShaderRecordBufferKHR);
        } else {
            let _ = forbid(cx, variable.inst(), ty, storage);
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
    fn untyped_access(&mut self, cx: &Context, inst: Inst, origins: &Origins) {
        let (pointer, ty) = match inst.op {
            Op::BufferPointerEXT => {
                if let (Some(storage), Some(ty)) = (inst.ty().storage(), inst.ty().pointee()) {
                    self.demand(cx, inst, ty, storage, false);
                }
                return;
            }
            Op::Load => (inst.arg(0), inst.ty()),
            Op::Store => (inst.arg(0), inst.arg(1).ty()),
            op if op == Op::UntypedArrayLengthKHR || is_untyped_chain(op) => (inst.arg(1), inst.arg(0).as_type()),
            _ => return,
        };
        let is_typed_access = matches!(inst.op, Op::Load | Op::Store) && pointer.ty().pointee().is_some();
        let Some(storage) = pointer.ty().storage().filter(|_| !is_typed_access) else { return };
        let is_laid_out = match storage {
            StorageClass::Uniform | StorageClass::StorageBuffer | StorageClass::PushConstant => true,
            StorageClass::PhysicalStorageBuffer | StorageClass::Workgroup => true,
            StorageClass::UniformConstant => origins.variable(pointer.def()).and_then(heap_of).is_some(),
            _ => false,
        };
        if is_laid_out {
            self.demand(cx, inst, ty, storage, false);
        }
    }

    fn demand(&mut self, cx: &Context, user: Inst, ty: Type, storage: StorageClass, is_lenient: bool) {
        // An array of blocks is an array of descriptors, which has no layout of its own.
        let innermost = ty.innermost();
        let ty = if innermost.is_block_struct() { innermost } else { ty };
        let is_left_to_driver = ty.has(Decoration::GLSLShared) || ty.has(Decoration::GLSLPacked);
        if (ty.is_struct() || ty.is_array()) && !is_left_to_driver {
            let rules = if cx.is_vulkan() { Rules::of(cx.options, storage, ty) } else { Rules::Scalar };
            self.roots.push(Root {
                is_lenient: is_lenient || !cx.is_vulkan(),
                rules,
                user: user.offset,
                ty: ty.id(),
                storage,
            });
        }
    }
}

impl Rules {
    fn of(options: &Options, storage: StorageClass, ty: Type) -> Self {
        match storage {
            StorageClass::Workgroup if options.workgroup_scalar_block_layout => Self::Scalar,
            StorageClass::Workgroup => Self::Base,
            _ if options.scalar_block_layout => Self::Scalar,
            StorageClass::Uniform if !options.uniform_buffer_standard_layout && !ty.has(Decoration::BufferBlock) => {
                Self::Extended
            }
            _ => Self::Base,
        }
    }
}

impl Root {
    fn level(self) -> Level {
        if self.is_lenient { Level::Warn } else { Level::Error }
    }
}

fn may_have_laid_out_locals(cx: &Context) -> bool {
    let is_laid_out = |ty: Type| cx.scratch.annotations.facts.laid_out_part(ty).is_some();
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
    let part = (is_forbidden && cx.is_vulkan()).then(|| cx.scratch.annotations.facts.laid_out_part(ty)).flatten();
    let part = part.filter(|part| cx.affords(part.member_decorations().len(), variable));
    let Some((part, decoration)) = part.and_then(|part| Some((part.def(), own_layout(part)?))) else { return Ok(()) };
    let name = variable.result();
    fault!(
        "layout-forbidden" @ 10684,
        variable,
        "{name} is in {storage} storage, which has no explicit layout, but {} is decorated {decoration}",
        decoration.bearer()
    )
    .see(decoration, "the layout is given here")
    .help(format_args!("use a copy of {part} without layout decorations, and OpCopyLogical to convert between the two"))
    .cause(part.id())
    .emit()
}
