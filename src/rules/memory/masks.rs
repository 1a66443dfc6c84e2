//! Memory operands: the mask that an access may end with, and its parameters.

use super::storage::Storage;
use crate::engine::Context;
use crate::grammar::{MemoryAccess, Op, StorageClass};
use crate::module::{Arg, Inst, Traits};
use crate::report::{Checked, Level};

/// The pointers that one mask applies to.
#[derive(Clone, Copy)]
pub enum Access {
    /// Of the argument with this index.
    Read(usize),
    /// Of the first argument.
    Write,
    /// Of both the first two.
    Copy,
}

impl Access {
    /// That of a load, which has a result, or of a store.
    pub fn of(inst: Inst) -> Self {
        if inst.result().is_defined() { Self::Read(0) } else { Self::Write }
    }
}

/// The operand after a mask and its parameters.
pub fn after(mask: Arg) -> Arg {
    let with_parameter = MemoryAccess::Aligned
        | MemoryAccess::MakePointerAvailable
        | MemoryAccess::MakePointerVisible
        | MemoryAccess::AliasScopeINTELMask
        | MemoryAccess::NoAliasINTELMask;
    mask.plus(1 + (mask.word() & with_parameter.0).count_ones() as usize)
}

/// `mask` may be absent.
#[inline(always)]
pub fn check(cx: &Context, mask: Arg, access: Access) -> Checked {
    let may_need_alignment = cx.value_traits.intersects(Traits::DEVICE_POINTER | Traits::RAW_CHAIN);
    let bits = MemoryAccess(mask.word());
    if bits.intersects(MemoryAccess::Aligned) {
        power_of_two(mask.plus(1))?;
    }
    if bits.0 & !MemoryAccess::Aligned.0 != 0 || may_need_alignment {
        operands(cx, mask.inst.at(mask.place), access)
    } else {
        Ok(())
    }
}

#[inline(always)]
fn power_of_two(alignment: Arg) -> Checked {
    let bytes = alignment.word();
    ensure!(
        bytes.is_power_of_two(),
        "access-alignment",
        alignment,
        "the alignment of {} is {bytes}, which is not a power of two",
        alignment.inst
    );
    Ok(())
}

fn operands(cx: &Context, mask: Arg, access: Access) -> Checked {
    let (bits, inst) = (MemoryAccess(mask.word()), mask.inst);
    let (pointer, other, unfit) = match access {
        Access::Read(index) => (inst.arg(index), None, MemoryAccess::MakePointerAvailable),
        Access::Write => (inst.arg(0), None, MemoryAccess::MakePointerVisible),
        Access::Copy => (inst.arg(0), Some(inst.arg(1)), MemoryAccess(0)),
    };
    let does = if matches!(access, Access::Read(_)) { "reads" } else { "writes" };
    ensure!(
        !bits.intersects(unfit),
        "memory-operands",
        mask,
        "{unfit} does not apply to {pointer}, which it only {does}"
    );
    let is_non_private = bits.intersects(MemoryAccess::NonPrivatePointer);
    let ordering = MemoryAccess(bits.0 & (MemoryAccess::MakePointerAvailable | MemoryAccess::MakePointerVisible).0);
    ensure!(
        ordering.0 == 0 || is_non_private,
        "memory-operands",
        mask,
        "{ordering} on {inst} needs NonPrivatePointer too"
    );
    let alignment = bits.intersects(MemoryAccess::Aligned).then(|| mask.plus(1));
    for pointer in core::iter::once(pointer).chain(other) {
        let Some(class) = pointer.ty().storage() else { continue };
        ensure!(
            !is_non_private || Storage::of(class).is_shared,
            "memory-operands",
            mask,
            "NonPrivatePointer needs storage that invocations share, but {pointer} points into {class}"
        );
        if class == StorageClass::PhysicalStorageBuffer {
            physical_alignment(cx, pointer, mask.present().is_some(), alignment)?;
        } else if pointer.def().op() == Op::RawAccessChainNV && alignment.is_none() {
            let cite = rule!("raw-access-chain").at_level(Level::Warn);
            fault!(cite, inst, "{inst} goes through a raw access chain, so it needs an Aligned operand").emit()?;
        }
    }
    Ok(())
}

fn physical_alignment(cx: &Context, pointer: Arg, has_mask: bool, alignment: Option<Arg>) -> Checked {
    let inst = pointer.inst;
    let data = match (pointer.ty().pointee(), inst.op) {
        (None, Op::Load) => inst.ty(),
        (None, Op::Store) => inst.arg(1).ty(),
        _ => pointer.ty().element(),
    };
    let least = cx.facts.types.of(data).largest_scalar;
    let Some(arg) = alignment else {
        let is_core = matches!(inst.op, Op::Load | Op::Store | Op::CopyMemory | Op::CopyMemorySized);
        let cite = rule!("access-alignment" @ 4708).error_if(is_core || has_mask);
        return fault!(cite, inst, "{inst} accesses PhysicalStorageBuffer without an Aligned operand")
            .help(format_args!("add `Aligned {}`, or more if the address is known to allow it", least.max(1)))
            .emit();
    };
    let bytes = arg.word();
    ensure!(
        bytes >= least,
        "access-alignment" @ 6314,
        arg,
        "the alignment of {inst} is {bytes}, but the largest scalar of {data} takes {least} bytes"
    );
    let source = pointer.def();
    let is_converted = matches!(source.op(), Op::ConvertUToPtr | Op::Bitcast) && cx.is_vulkan();
    let address = is_converted.then(|| source.inst().arg(0).integer()).flatten().unwrap_or(0);
    let cite = rule!("access-alignment" @ 6315).at_level(Level::Warn);
    ensure!(address.is_multiple_of(bytes.into()), cite, arg, "the address {address} is not aligned to {bytes} bytes");
    Ok(())
}
