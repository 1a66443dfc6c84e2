//! Accesses that a decoration, a parameter attribute or a missing capability rules out.

use super::path;
use crate::check::Context;
use crate::grammar::{Capability, Decoration, FunctionParameterAttribute as Attribute, Op, StorageClass};
use crate::module::{Arg, Checked, Def, Inst};
use crate::report::Level;

/// More decorations than a parameter has in practice.
const MOST_DECORATIONS: usize = 32;

/// A load, a copy or an atomic.
#[inline]
pub fn read<'m>(cx: &mut Context<'m>, inst: Inst<'m>) -> Checked {
    if cx.may_use(Decoration::NonReadable) { read_source(inst) } else { Ok(()) }
}

fn read_source(inst: Inst) -> Checked {
    let source = inst.arg(usize::from(matches!(inst.op, Op::CopyMemory | Op::CopyMemorySized)));
    match source.ty().storage() {
        Some(StorageClass::StorageBuffer | StorageClass::Uniform | StorageClass::PhysicalStorageBuffer) => {
            readable(source, source.def())
        }
        Some(StorageClass::Image) if source.def().op() == Op::ImageTexelPointer => {
            readable(source, source.def().inst().arg(0).def())
        }
        _ => Ok(()),
    }
}

pub fn read_image<'m>(_: &mut Context<'m>, inst: Inst<'m>) -> Checked {
    let image = inst.arg(0).def();
    if image.op() == Op::Load { readable(inst.arg(0), image.inst().arg(0).def()) } else { Ok(()) }
}

fn readable(source: Arg, pointer: Def) -> Checked {
    let Some(decoration) = path::decoration(pointer, Decoration::NonReadable) else { return Ok(()) };
    let (inst, root) = (source.inst, path::root(pointer));
    let part = if decoration.member().is_some() { "a member of " } else { "" };
    // Compilers take atomics on write-only buffers.
    let is_atomic = inst.entry().is_some_and(|entry| entry.class() == Some("Atomic"));
    let cite = if is_atomic { rule!("non-readable-read").at_level(Level::Allow) } else { rule!("non-readable-read") };
    fault!(cite, source, "{inst} reads {part}{root}, which is decorated NonReadable")
        .see(decoration.inst(), "the decoration")
        .cause(root.id())
        .emit()
}

pub fn atomic<'m>(cx: &mut Context<'m>, inst: Inst<'m>) -> Checked {
    let pointer = inst.arg(0);
    match pointer.ty().storage() {
        Some(StorageClass::AtomicCounter) => {
            let is_basic = matches!(inst.op, Op::AtomicLoad | Op::AtomicIIncrement | Op::AtomicIDecrement);
            let is_allowed = is_basic || cx.has(Capability::AtomicStorageOps);
            ensure!(is_allowed, "atomic-memory", pointer, "{inst} on an atomic counter needs AtomicStorageOps");
        }
        // In Vulkan, `read-only-storage` reports the atomics that write.
        Some(StorageClass::Uniform) if inst.op == Op::AtomicLoad || !cx.is_vulkan() => {
            let root = path::root(pointer.def());
            let data = root.ty().pointee().map(|ty| if ty.is_array() { ty.element() } else { ty });
            let is_uniform = root.is_variable() && data.is_some_and(|ty| ty.has(Decoration::Block));
            ensure!(
                !is_uniform,
                "atomic-memory",
                pointer,
                "{inst} needs a storage buffer, but {root} is a uniform block"
            );
        }
        _ => {}
    }
    Ok(())
}

/// OpLoad or OpStore.
pub fn kernel_access<'m>(cx: &mut Context<'m>, inst: Inst<'m>) -> Checked {
    let pointer = inst.arg(0);
    if cx.may_use(Decoration::FuncParamAttr)
        && let root = path::root(pointer.def())
        && root.op() == Op::FunctionParameter
    {
        for decoration in root.decorations().take(MOST_DECORATIONS).filter(|it| it.kind() == Decoration::FuncParamAttr)
        {
            let attribute = Attribute(decoration.value());
            if attribute == Attribute::NoReadWrite || attribute == Attribute::NoWrite && inst.op == Op::Store {
                fault!("parameter-access", pointer, "{inst} goes through the parameter {root}, which is {attribute}")
                    .see(decoration.inst(), "the attribute")
                    .cause(root.id())
                    .emit()?;
            }
        }
    }
    if cx.has(Capability::Float16Buffer) && !cx.has(Capability::Float16) {
        let ty = if inst.op == Op::Store { inst.arg(1).ty() } else { inst.ty() };
        let is_half = !ty.is_pointer() && ty.lane().is_float() && ty.lane().width() == 16;
        ensure!(!is_half, "half-buffer-access", pointer, "{inst} of {ty} needs the Float16 capability");
    }
    Ok(())
}
