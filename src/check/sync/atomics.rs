//! The memory and the widths that atomics work on.

use crate::check::Context;
use crate::grammar::{Capability, Op, StorageClass, Version};
use crate::module::{Arg, Checked, Finding, Inst, Scalars, Type};
use crate::report::Level;
use crate::wording::any_of;

use StorageClass as S;

const IN_VULKAN: &[S] =
    &[S::Uniform, S::StorageBuffer, S::PhysicalStorageBuffer, S::Workgroup, S::Image, S::TaskPayloadWorkgroupEXT];
const IN_OPENCL_1_2: &[S] = &[S::Function, S::Workgroup, S::CrossWorkgroup];
const IN_OPENCL: &[S] = &[S::Function, S::Workgroup, S::CrossWorkgroup, S::Generic];

impl Type<'_> {
    /// Whether it is a vector that the module's capabilities let atomics work on.
    pub(crate) fn is_atomic_half_vector(self) -> bool {
        self.is_made_of(Scalars::FLOAT)
            && self.is_vector()
            && self.width() == 16
            && matches!(self.count(), Some(2 | 4))
            && self.module.has(Capability::AtomicFloat16VectorNV)
    }
}

impl Inst<'_> {
    /// Whether the grammar counts it among the atomic instructions.
    pub(crate) fn is_atomic(self) -> bool {
        self.entry().is_some_and(|entry| entry.class() == Some("Atomic"))
    }
}

pub fn check<'m>(cx: &mut Context<'m>, inst: Inst<'m>) -> Checked {
    storage(cx, inst.arg(0))?;
    let ty = if inst.op == Op::AtomicStore { inst.arg(3).ty() } else { inst.ty() };
    let needed = match (inst.op, ty.width()) {
        (Op::AtomicFlagClear, _) => None,
        (_, 64) if ty.is_int() => Some(Capability::Int64Atomics),
        _ if !ty.is_float() => None,
        (Op::AtomicFAddEXT, 16) => Some(Capability::AtomicFloat16AddEXT),
        (Op::AtomicFAddEXT, 32) => Some(Capability::AtomicFloat32AddEXT),
        (Op::AtomicFAddEXT, 64) => Some(Capability::AtomicFloat64AddEXT),
        (Op::AtomicFMinEXT | Op::AtomicFMaxEXT, 16) => Some(Capability::AtomicFloat16MinMaxEXT),
        (Op::AtomicFMinEXT | Op::AtomicFMaxEXT, 32) => Some(Capability::AtomicFloat32MinMaxEXT),
        (Op::AtomicFMinEXT | Op::AtomicFMaxEXT, 64) => Some(Capability::AtomicFloat64MinMaxEXT),
        _ => None,
    };
    if let Some(capability) = needed.filter(|&capability| !cx.has(capability)) {
        fault!("atomic-width", inst, "{inst} on {ty} needs the {capability} capability")
            .help(format_args!("add `OpCapability {capability}`"))
            .cause(capability.0)
            .emit()?;
    }
    if cx.is_opencl() && ty.is_int() && inst.op != Op::AtomicFlagClear {
        let cite = rule!("atomic-width").at_level(Level::Warn);
        ensure!(ty.width() >= 32, cite, inst, "OpenCL has no atomics on {ty}");
    }
    Ok(())
}

fn storage(cx: &Context, pointer: Arg) -> Checked {
    let Some(class) = pointer.ty().storage() else { return Ok(()) };
    let listed = if cx.is_vulkan() {
        IN_VULKAN
    } else if cx.is_opencl() {
        if cx.options.target.api_version() == Version::new(1, 2) { IN_OPENCL_1_2 } else { IN_OPENCL }
    } else {
        &[]
    };
    let is_allowed = match class {
        _ if !listed.is_empty() => listed.contains(&class),
        S::Function => !cx.has(Capability::Shader),
        _ => class == S::AtomicCounter || IN_VULKAN.contains(&class) || IN_OPENCL.contains(&class),
    };
    if is_allowed {
        return Ok(());
    }
    let message =
        |out: &mut core::fmt::Formatter| write!(out, "{pointer} points to {class} memory, where atomics do not work");
    let fault = Finding::new(rule!("atomic-storage" @ 4686), pointer.into(), &message).cause(pointer.id());
    if listed.is_empty() { fault } else { fault.note(format_args!("the target has them in {}", any_of(listed))) }.emit()
}
