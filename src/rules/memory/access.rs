//! Loads, stores and copies.

use super::masks::Access;
use super::storage::Storage;
use super::{logical, masks, writes};
use crate::engine::{Condition, Context};
use crate::facts::likeness::Likeness;
use crate::facts::types::Holds;
use crate::grammar::{AddressingModel, Capability, MemoryAccess, Op, OpSet, Version};
use crate::module::{Arg, Inst, Traits, Type};
use crate::report::{Checked, Finding, Level};

#[inline(always)]
pub fn load<'m>(cx: &mut Context<'m>, inst: Inst<'m>) -> Checked {
    let (pointer, data) = (inst.arg(0), inst.ty());
    dereferenced(cx, inst)?;
    if let Some(pointee) = pointer.ty().pointee().filter(|&pointee| pointee != data) {
        fault!("access-type", inst.result_type(), "{inst} gives {data}, but {} points to {pointee}", pointer.def())
            .see(pointer.def(), "the pointer comes from here")
            .wanting(data)
            .cause(pointer.ty().id())
            .emit()?;
    }
    let is_sized = !data.contains(Traits::RUNTIME_ARRAY) || cx.options.before_hlsl_legalization;
    ensure!(is_sized, "access-type", pointer, "{inst} cannot load {data}: a runtime array has no fixed size");
    masks::check(cx, inst.arg(1), Access::Read(0))?;
    narrow_aggregate(cx, inst, data)
}

#[inline(always)]
pub fn store<'m>(cx: &mut Context<'m>, inst: Inst<'m>) -> Checked {
    let (pointer, object, data) = (inst.arg(0), inst.arg(1), inst.arg(1).ty());
    dereferenced(cx, inst)?;
    object.must_be(!data.is_void(), "a value", rule!("access-type"))?;
    if let Some(pointee) = pointer.ty().pointee().filter(|&pointee| pointee != data) {
        let is_alike = data.is_struct() && is_laid_out_as(cx, data, pointee);
        if !(is_alike && cx.options.relax_struct_store) {
            let message = text!("{inst} stores {data}, but {} points to {pointee}", pointer.def());
            let fault = Finding::new(rule!("access-type"), object.into(), &message);
            let help = "the structs are alike but distinct: convert with OpCopyLogical, or pass `--relax-struct-store`";
            if is_alike { fault.help(help) } else { fault }
                .see(pointer.def(), "the pointer comes from here")
                .wanting(data)
                .cause(pointer.ty().id())
                .emit()?;
        }
    }
    writes::check(cx, inst, 0)?;
    masks::check(cx, inst.arg(2), Access::Write)?;
    narrow_aggregate(cx, inst, data)
}

/// Whether two structs have the same members, at the same offsets if both state any.
fn is_laid_out_as(cx: &Context, a: Type, b: Type) -> bool {
    let have_offsets = [a, b].into_iter().all(|ty| cx.facts.types.holds(ty, Holds::OFFSET));
    cx.facts.likeness.are_alike(if have_offsets { Likeness::Offsets } else { Likeness::Members }, a, b)
}

#[inline(always)]
fn dereferenced(cx: &Context, inst: Inst) -> Checked {
    let (pointer, source) = (inst.arg(0), inst.arg(0).def());
    pointer.must_be(source.ty().is_pointer(), "a pointer", rule!("operand-type"))?;
    match source.op() {
        Op::ImageTexelPointer | Op::UntypedImageTexelPointerEXT => {
            let cite = rule!("logical-pointer").at_level(Level::Warn);
            fault!(cite, pointer, "{pointer} points to a texel, which only atomic instructions can access").emit()
        }
        op if cx.addressing() != AddressingModel::Logical || op.is(OpSet::POINTER_MAKERS) => Ok(()),
        _ => logical::dereferenced(cx, inst.arg(0)),
    }
}

#[inline(always)]
fn narrow_aggregate(cx: &Context, inst: Inst, data: Type) -> Checked {
    if data.contains(cx.facts.storage_only) && (data.width() == 0 || data.is_cooperative_matrix()) {
        fault!(
            "narrow-storage",
            inst,
            "{inst} moves all of {data}, but the module can only store its 8- or 16-bit parts"
        )
        .help("access one member at a time, or declare Int8, Int16 or Float16")
        .cause(data.id())
        .emit()?;
    }
    Ok(())
}

pub fn copy<'m>(cx: &mut Context<'m>, inst: Inst<'m>) -> Checked {
    let (target, source) = (inst.arg(0), inst.arg(1));
    let Some(data) = target.ty().pointee().or(source.ty().pointee()) else {
        return fault!("access-type", inst, "{inst} has two untyped pointers, so nothing says how much to copy")
            .help("use OpCopyMemorySized")
            .emit();
    };
    ensure!(!data.is_void(), "access-type", inst, "{inst} cannot copy through a pointer to void");
    let is_alike = source.ty().pointee().is_none_or(|pointee| pointee == data);
    source.must_be(is_alike, format_args!("a pointer to {data}, as Target is"), rule!("access-type"))?;
    copy_masks(cx, inst.arg(2))?;
    narrow_copy(cx, inst)?;
    let (cite, is_sized) = (rule!("access-type").at_level(Level::Warn), !data.contains(Traits::RUNTIME_ARRAY));
    ensure!(is_sized, cite, inst, "{inst} cannot copy {data}: a runtime array has no fixed size");
    Ok(())
}

pub fn copy_sized<'m>(cx: &mut Context<'m>, inst: Inst<'m>) -> Checked {
    let size = inst.arg(2);
    if let Some(bytes) = size.def().signed_integer() {
        let unit = smallest_access(cx, inst.arg(0)).max(smallest_access(cx, inst.arg(1)));
        ensure!(bytes > 0, "copy-size", size, "{size} must be positive, but it is {bytes}");
        if bytes % unit != 0 {
            fault!("copy-size" @ 11165, size, "{size} must be a multiple of {unit}, but it is {bytes}")
                .help("declare the 8- or 16-bit access capabilities of both storage classes")
                .emit()?;
        }
    }
    copy_masks(cx, inst.arg(3))?;
    narrow_copy(cx, inst)
}

/// The fewest bytes that the module can access through a pointer.
fn smallest_access(cx: &Context, pointer: Arg) -> i64 {
    let Some(storage) = pointer.ty().storage().filter(|_| cx.has(Capability::Shader)).map(Storage::of) else {
        return 1;
    };
    let offers = |capability, access: Option<Condition>| cx.has(capability) || access.is_some_and(|way| way.holds(cx));
    match (offers(Capability::Int8, storage.bits8), offers(Capability::Int16, storage.bits16)) {
        (true, _) => 1,
        (_, true) => 2,
        _ => 4,
    }
}

fn copy_masks<'m>(cx: &mut Context<'m>, first: Arg<'m>) -> Checked {
    let inst = first.inst;
    let Some(second) = masks::after(first).present() else {
        return masks::check(cx, first, Access::Copy);
    };
    ensure!(cx.version >= Version::V1_4, "memory-operands", second, "a second mask on {inst} needs SPIR-V 1.4");
    masks::check(cx, first, Access::Write)?;
    masks::check(cx, second, Access::Read(1))
}

fn narrow_copy(cx: &Context, inst: Inst) -> Checked {
    let data = inst.arg(0).ty().element();
    if data.contains(cx.facts.storage_only) {
        fault!(
            "narrow-storage",
            inst,
            "{inst} copies {data}, whose 8- or 16-bit numbers the module can only load and store"
        )
        .help("use OpLoad and OpStore, or declare Int8, Int16 or Float16")
        .emit()?;
    }
    Ok(())
}

/// A load or store of an extension that ends in optional memory operands.
pub fn special<'m>(cx: &mut Context<'m>, inst: Inst<'m>) -> Checked {
    let mask = inst.at(inst.entry().map_or(0, |entry| entry.operands().len()));
    let is_predicated = matches!(inst.op, Op::PredicatedLoadINTEL | Op::PredicatedStoreINTEL);
    let is_volatile = MemoryAccess(mask.word()).intersects(MemoryAccess::Volatile);
    ensure!(!(is_predicated && is_volatile), "memory-operands", mask, "{inst} cannot be Volatile");
    masks::check(cx, mask, Access::of(inst))
}
