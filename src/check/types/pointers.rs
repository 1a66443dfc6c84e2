//! Declarations of pointers, and the storage classes that each environment has.

use super::holdings;
use crate::Api;
use crate::check::Context;
use crate::grammar::{Capability, Op, StorageClass as Class};
use crate::module::{Arg, Checked, Flags, Inst, Type};
use crate::report::{Cite, Level};

pub fn typed<'m>(cx: &mut Context<'m>, inst: Inst<'m>) -> Checked {
    storage_class(cx, inst.arg(0))?;
    match cx.has(Capability::LongVectorEXT) {
        true => long_vectors(cx, inst.arg(0), inst.arg(1).as_type(), Level::Warn),
        false => Ok(()),
    }
}

/// `spirv-val` lets the pointer type pass, and stops only at a variable of it.
pub fn long_vector_variable<'m>(cx: &mut Context<'m>, inst: Inst<'m>) -> Checked {
    long_vectors(cx, inst.arg(0), inst.ty().pointee().unwrap_or_else(|| inst.arg(1).as_type()), Level::Error)
}

#[cold]
fn long_vectors(cx: &mut Context, storage: Arg, data: Type, level: Level) -> Checked {
    if !holdings::of(cx, data).long_vector || !cx.is_vulkan() {
        return Ok(());
    }
    let (class, cite) = (Class(storage.word()), rule!("pointer-storage-class" @ 12297).at_level(level));
    let is_allowed =
        has_layout(class) || matches!(class, Class::Function | Class::Private | Class::ShaderRecordBufferKHR);
    ensure!(
        is_allowed,
        cite,
        storage,
        "{class} storage cannot hold a vector of more than 4 components, but {data} is or holds one"
    );
    Ok(())
}

pub fn untyped<'m>(cx: &mut Context<'m>, inst: Inst<'m>) -> Checked {
    let (arg, class) = (inst.arg(0), Class(inst.arg(0).word()));
    if cx.is_vulkan() {
        let is_allowed = has_layout(class) || matches!(class, Class::UniformConstant | Class::Image);
        ensure!(is_allowed, "pointer-storage-class" @ 11417, arg, "Vulkan has no untyped pointers into {class}, which has no explicit layout");
        let is_enabled = class != Class::Workgroup || cx.has(Capability::WorkgroupMemoryExplicitLayoutKHR);
        ensure!(
            is_enabled,
            "pointer-storage-class",
            arg,
            "an untyped pointer into Workgroup needs the WorkgroupMemoryExplicitLayoutKHR capability in Vulkan"
        );
    }
    storage_class(cx, arg)
}

/// Whether an explicit layout can apply to the class.
fn has_layout(class: Class) -> bool {
    matches!(
        class,
        Class::Uniform | Class::StorageBuffer | Class::PhysicalStorageBuffer | Class::PushConstant | Class::Workgroup
    )
}

/// The rule that keeps a storage class from an API, if one does.
#[inline(always)]
pub fn absence(api: Api, class: Class) -> Option<Cite> {
    use Class as C;
    match (api, class) {
        (Api::Vulkan, C::CrossWorkgroup | C::Generic | C::AtomicCounter)
        | (Api::Vulkan, C::CodeSectionINTEL | C::DeviceOnlyALTERA | C::HostOnlyALTERA) => {
            Some(rule!("pointer-storage-class" @ 4643))
        }
        (Api::OpenCl, C::Image) => Some(rule!("pointer-storage-class").at_level(Level::Warn)),
        _ => None,
    }
}

fn storage_class(cx: &Context, arg: Arg) -> Checked {
    let class = Class(arg.word());
    let Some(cite) = absence(cx.api(), class) else { return Ok(()) };
    fault!(cite, arg, "{} has no {class} storage class", cx.api()).cause(class.0).emit()
}

pub fn forward<'m>(cx: &mut Context<'m>, inst: Inst<'m>) -> Checked {
    let (named, class) = (inst.arg(0), Class(inst.arg(1).word()));
    let (def, declaration, cite) = (named.def(), named.def().inst(), rule!("forward-pointer"));
    named.must_be(matches!(def.op(), Op::TypePointer | Op::TypeUntypedPointerKHR), "a pointer type", cite)?;
    ensure!(!def.flags().intersects(Flags::FORWARD_SEEN), "duplicate-type", inst, "{def} is announced a second time");
    def.mark(Flags::FORWARD_SEEN);
    ensure!(def.offset() > inst.offset, cite, named, "{def} is announced after its declaration");
    let declared = Class(declaration.arg(0).word());
    if declared != class {
        fault!(cite, inst.arg(1), "{def} is announced as a pointer into {class}, but declared as one into {declared}")
            .see(def, "declared here")
            .emit()?;
    }
    if def.op() == Op::TypePointer && declaration.arg(1).as_type().is_known() {
        let pointee = declaration.arg(1).as_type();
        ensure!(
            pointee.is_struct(),
            cite,
            named,
            "a forward pointer must point to a struct, but {def} points to {pointee}"
        );
    }
    ensure!(!cx.is_vulkan() || class == Class::PhysicalStorageBuffer, "pointer-storage-class" @ 4711, inst.arg(1), "a forward pointer must point into PhysicalStorageBuffer in Vulkan, but {def} points into {class}");
    Ok(())
}
