//! Declarations of pointers, and the storage classes that each environment has.

use crate::engine::{Clause, Context, Pattern};
use crate::facts::types::Holds;
use crate::grammar::{Op, StorageClass};
use crate::module::{Arg, Flags, Inst};
use crate::report::Checked;
use crate::rules::memory::storage::Storage;

/// OpTypePointer, against the rows of its storage class.
#[inline]
pub fn typed<'m>(cx: &mut Context<'m>, inst: Inst<'m>) -> Checked {
    let rows = Storage::of(StorageClass(inst.arg(0).word()));
    if rows.needs.is_empty() && rows.pointees.is_empty() { Ok(()) } else { storage_class(cx, inst.arg(0)) }
}

/// The Storage Class operand of a pointer type.
pub fn storage_class(cx: &Context, arg: Arg) -> Checked {
    let class = StorageClass(arg.word());
    for &Clause { demand: condition, cite, .. } in Storage::of(class).needs.in_force(cx) {
        if !condition.holds(cx) {
            fault!(cite, arg, "{class} storage needs {condition}").cause(class.0).emit()?;
        }
    }
    let Some(pointee) = arg.plus(1).present() else { return Ok(()) };
    for &Clause { demand: expected, cite, .. } in Storage::of(class).pointees.in_force(cx) {
        let ty = pointee.as_type();
        ensure!(expected.accepts_type(ty), cite, pointee, "{class} storage holds only {expected}, not {ty}");
    }
    Ok(())
}

/// A pointer type or a variable. `spirv-val` lets the type pass, and stops only at a variable of it.
pub fn long_vectors<'m>(cx: &mut Context<'m>, inst: Inst<'m>) -> Checked {
    let is_variable = inst.result().is_variable();
    let (pointer, data) = if is_variable {
        (inst.ty(), inst.result().data_type())
    } else {
        (inst.result().as_type(), inst.arg(1).as_type())
    };
    let (class, cite) =
        (StorageClass(inst.arg(0).word()), rule!("pointer-storage-class" @ 12297).error_if(is_variable));
    ensure!(
        Pattern::LONG_VECTOR_POINTER.accepts_type(pointer) || !cx.facts.types.holds(data, Holds::LONG_VECTOR),
        cite,
        inst.arg(0),
        "{class} storage cannot hold a vector of more than 4 components, but {data} is or holds one"
    );
    Ok(())
}

pub fn forward<'m>(cx: &mut Context<'m>, inst: Inst<'m>) -> Checked {
    let (named, class) = (inst.arg(0), StorageClass(inst.arg(1).word()));
    let (def, declaration, cite) = (named.def(), named.def().inst(), rule!("forward-pointer"));
    named.must_be(matches!(def.op(), Op::TypePointer | Op::TypeUntypedPointerKHR), "a pointer type", cite)?;
    ensure!(!def.flags().intersects(Flags::FORWARD_SEEN), "duplicate-type", inst, "{def} is announced a second time");
    def.mark(Flags::FORWARD_SEEN);
    ensure!(def.offset() > inst.offset, cite, named, "{def} is announced after its declaration");
    let declared = StorageClass(declaration.arg(0).word());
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
    ensure!(
        !cx.is_vulkan() || class == StorageClass::PhysicalStorageBuffer,
        "pointer-storage-class" @ 4711,
        inst.arg(1),
        "a forward pointer must point into PhysicalStorageBuffer in Vulkan, but {def} points into {class}"
    );
    Ok(())
}
