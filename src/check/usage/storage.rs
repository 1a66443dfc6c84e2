//! What some storage classes rule out for atomics, pointer types and differences of pointers.

use super::path;
use crate::check::Context;
use crate::check::memory::unarrayed;
use crate::grammar::{Capability, Decoration, Op, StorageClass};
use crate::module::{Checked, Inst, Traits};
use crate::report::Level;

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
            let data = root.ty().pointee().map(unarrayed);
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

/// OpTypePointer.
pub fn device_pointer<'m>(_: &mut Context<'m>, inst: Inst<'m>) -> Checked {
    let (pointee, cite) = (inst.arg(1), rule!("variable-bool").at_level(Level::Warn));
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
