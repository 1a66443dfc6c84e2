//! Rules that are off by default. Each takes a pass of its own, which runs only if the rule is turned on.

mod decorations;
mod encoding;
mod functions;
mod matrix_pointers;
mod stages;
mod values;

use crate::check::Context;
use crate::check::memory::has_logical_pointers;
use crate::grammar::{Capability, Sort};
use crate::module::{Arg, Inst};

#[cold]
pub fn check(cx: &mut Context) {
    let (module, is_shader) = (cx.module, cx.has(Capability::Shader));
    if cx.is_enabled(rule!("image-value-use")) && !cx.has(Capability::BindlessTextureNV) {
        values::images(cx);
    }
    if cx.is_enabled(rule!("matrix-pointer")) && cx.has(Capability::PhysicalStorageBufferAddresses) {
        matrix_pointers::check(cx);
    }
    if cx.is_enabled(rule!("half-buffer-access")) && cx.has(Capability::Float16Buffer) && !cx.has(Capability::Float16) {
        values::halves(cx);
    }
    if cx.is_enabled(rule!("kernel-argument-member")) && cx.is_opencl() {
        functions::kernel_arguments(cx);
    }
    let is_logical = has_logical_pointers(module) && !cx.relaxes_logical_pointers();
    if cx.is_enabled(rule!("unstorable-type")) && is_shader && is_logical {
        module.types().for_each(|ty| _ = values::storable(cx, ty));
    }
    if cx.is_enabled(rule!("binary-form")) {
        encoding::binary_form(cx);
    }
    if cx.is_enabled(rule!("limit-operands")) {
        module.insts().for_each(|inst| _ = encoding::limits(inst));
    }
    if cx.is_enabled(rule!("image-operands-empty")) {
        module.insts().for_each(|inst| _ = encoding::image_operands(inst));
    }
    if cx.is_enabled(rule!("function-form")) {
        functions::form(cx);
    }
    if cx.is_enabled(rule!("decoration-subject")) {
        decorations::check(cx);
    }
    if cx.is_enabled(rule!("stage-interface")) && is_shader && !cx.is_vulkan() {
        stages::check(cx);
    }
}

/// Calls `visit` with each operand that names a value.
fn each_value<'m>(inst: Inst<'m>, mut visit: impl FnMut(Arg<'m>)) {
    let _ = inst.try_each_id(|arg| {
        if arg.def().sort() == Sort::Value {
            visit(arg);
        }
        Ok(())
    });
}
