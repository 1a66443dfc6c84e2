//! Accesses that a decoration, a parameter attribute or a missing capability rules out.

use super::holdings;
use super::path::{self, Search};
use crate::check::Context;
use crate::grammar::{Capability, Decoration, FunctionParameterAttribute as Attribute, Op, StorageClass};
use crate::module::{Arg, Checked, Def, Inst, Traits};
use crate::report::{Cite, Level};

/// More decorations than a parameter has in practice.
const MOST_DECORATIONS: usize = 32;

/// A load, a copy or an atomic.
#[inline(always)]
pub fn read<'m>(cx: &mut Context<'m>, inst: Inst<'m>) -> Checked {
    if cx.may_use(Decoration::NonReadable) { read_sources(cx, inst.aside()) } else { Ok(()) }
}

#[inline(never)]
fn read_sources<'m>(cx: &mut Context<'m>, inst: Inst<'m>) -> Checked {
    match inst.op {
        Op::CopyMemory | Op::CopyMemorySized => read_source(cx, inst.arg(1)),
        Op::CooperativeVectorMatrixMulNV => read_source(cx, inst.arg(2)),
        Op::CooperativeVectorMatrixMulAddNV => read_source(cx, inst.arg(2)).and_then(|()| read_source(cx, inst.arg(5))),
        _ => read_source(cx, inst.arg(0)),
    }
}

fn read_source<'m>(cx: &mut Context<'m>, source: Arg<'m>) -> Checked {
    let (inst, pointer) = (source.inst, source.def());
    match source.ty().storage() {
        Some(StorageClass::StorageBuffer | StorageClass::Uniform | StorageClass::PhysicalStorageBuffer) => {
            let data = if inst.op == Op::Load { inst.ty() } else { source.ty().element() };
            if data.struct_depth() != 0 && inst.op != Op::CopyMemorySized && holdings::of(cx, data).non_readable {
                return fault!(
                    "non-readable-read",
                    source,
                    "{inst} reads all of {data}, which has a NonReadable member"
                )
                .cause(data.id())
                .emit();
            }
            readable(cx, source, pointer)
        }
        Some(StorageClass::Image) if pointer.op() == Op::ImageTexelPointer => {
            readable(cx, source, pointer.inst().arg(0).def())
        }
        _ => Ok(()),
    }
}

pub fn read_image<'m>(cx: &mut Context<'m>, inst: Inst<'m>) -> Checked {
    let image = inst.arg(0).def();
    if image.op() == Op::Load { readable(cx, inst.arg(0), image.inst().arg(0).def()) } else { Ok(()) }
}

fn readable<'m>(cx: &mut Context<'m>, source: Arg, pointer: Def<'m>) -> Checked {
    let Some(decoration) = Search::NonReadable.find(cx, pointer) else { return Ok(()) };
    let (inst, root) = (source.inst, path::root(cx, pointer));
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
            let root = path::root(cx, pointer.def());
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

/// An instruction of a kernel that reads or writes through its pointer operands.
#[inline(always)]
pub fn kernel_access<'m>(cx: &mut Context<'m>, inst: Inst<'m>) -> Checked {
    if cx.may_use(Decoration::FuncParamAttr) { parameter_accesses(cx, inst.aside()) } else { Ok(()) }
}

#[inline(never)]
fn parameter_accesses<'m>(cx: &mut Context<'m>, inst: Inst<'m>) -> Checked {
    match inst.op {
        Op::Load | Op::AtomicLoad => through_parameter(cx, inst.arg(0), false),
        Op::CopyMemory | Op::CopyMemorySized => {
            through_parameter(cx, inst.arg(0), true)?;
            through_parameter(cx, inst.arg(1), false)
        }
        // Of OpenCL.std, only the vector loads read.
        Op::ExtInst => {
            let is_load = inst.entry().is_some_and(|entry| entry.name().starts_with("vload"));
            inst.args(1)
                .take(2)
                .find(|arg| arg.ty().is_pointer())
                .map_or(Ok(()), |arg| through_parameter(cx, arg, !is_load))
        }
        _ => through_parameter(cx, inst.arg(0), true),
    }
}

fn through_parameter<'m>(cx: &mut Context<'m>, pointer: Arg<'m>, writes: bool) -> Checked {
    let (inst, root) = (pointer.inst, path::root(cx, pointer.def()));
    if root.op() != Op::FunctionParameter {
        return Ok(());
    }
    for decoration in root.decorations().take(MOST_DECORATIONS).filter(|it| it.kind() == Decoration::FuncParamAttr) {
        let attribute = Attribute(decoration.value());
        if attribute == Attribute::NoReadWrite || attribute == Attribute::NoWrite && writes {
            fault!("parameter-access", pointer, "{inst} goes through the parameter {root}, which is {attribute}")
                .see(decoration.inst(), "the attribute")
                .cause(root.id())
                .emit()?;
        }
    }
    Ok(())
}

/// OpTypePointer.
pub fn device_pointer<'m>(_: &mut Context<'m>, inst: Inst<'m>) -> Checked {
    let (pointee, cite) = (inst.arg(1), Cite { vuid: 0, ..rule!("variable-bool").at_level(Level::Warn) });
    let is_physical = StorageClass(inst.arg(0).word()) == StorageClass::PhysicalStorageBuffer;
    let has_bool = is_physical && pointee.as_type().contains(Traits::BOOL);
    ensure!(
        !has_bool,
        cite,
        pointee,
        "PhysicalStorageBuffer storage cannot hold a Boolean, but {} is or holds one",
        pointee.as_type()
    );
    Ok(())
}

/// OpPtrDiff counts the steps of an OpPtrAccessChain.
pub fn difference<'m>(cx: &mut Context<'m>, inst: Inst<'m>) -> Checked {
    let (pointer, ty, cite) = (inst.arg(0), inst.arg(0).ty(), rule!("pointer-step").at_level(Level::Warn));
    pointer.must_be(!ty.element().is_void(), "a pointer to a type that an array can hold", cite)?;
    let is_explicit = match ty.storage() {
        Some(StorageClass::Workgroup) => cx.has(Capability::WorkgroupMemoryExplicitLayoutKHR),
        class => class == Some(StorageClass::StorageBuffer),
    };
    let has_stride = ty.has(Decoration::ArrayStride) || ty.has(Decoration::ArrayStrideIdEXT);
    ensure!(!is_explicit || has_stride, cite, pointer, "{inst} counts elements, but {ty} has no ArrayStride");
    Ok(())
}
