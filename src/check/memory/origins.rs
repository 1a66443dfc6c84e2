//! Where each pointer comes from, as far as access chains and copies tell.

use crate::check::Context;
use crate::grammar::{Op, OpSet, StorageClass};
use crate::module::{Arg, Checked, Def, Id, Inst};
use crate::report::Level;

#[derive(Clone, Copy, Default)]
pub struct Origin {
    /// The pointer that the first access chain or copy started from; 0 for that pointer itself.
    root: Id,
    /// Whether a member on the way is decorated NonWritable.
    pub is_non_writable: bool,
    /// Whether a member on the way is decorated RowMajor.
    pub is_row_major: bool,
    /// Whether it points to a column or a component of a matrix.
    pub is_in_matrix: bool,
}

impl<'m> Context<'m> {
    #[inline(always)]
    pub(super) fn origin(&self, pointer: Def) -> Origin {
        let origin = self.scratch.memory.origins.get(pointer.index()).copied().unwrap_or_default();
        if origin.root == Id(0) { Origin { root: pointer.id(), ..origin } } else { origin }
    }

    #[inline(always)]
    pub(super) fn set_origin(&mut self, pointer: Def, origin: Origin) {
        if let Some(slot) = self.scratch.memory.origins.get_mut(pointer.index()) {
            *slot = origin;
        }
    }

    /// The variable, parameter or other pointer that this one is derived from.
    #[inline(always)]
    pub(super) fn pointer_root(&self, pointer: Def) -> Def<'m> {
        self.module.def(self.origin(pointer).root)
    }
}

/// The Base operand of an access chain.
pub fn chain_base(inst: Inst<'_>) -> Option<Arg<'_>> {
    match inst.op {
        Op::AccessChain | Op::InBoundsAccessChain | Op::PtrAccessChain | Op::InBoundsPtrAccessChain => {
            Some(inst.arg(0))
        }
        Op::UntypedAccessChainKHR
        | Op::UntypedInBoundsAccessChainKHR
        | Op::UntypedPtrAccessChainKHR
        | Op::UntypedInBoundsPtrAccessChainKHR => Some(inst.arg(1)),
        _ => None,
    }
}

/// The operands that name pointers.
pub fn pointer_operands(inst: Inst<'_>) -> impl Iterator<Item = Arg<'_>> {
    inst.args(0).filter(|arg| arg.ty().is_pointer() && arg.def().as_function().is_none())
}

/// Looks for pointers that only a load or a store may use, in an instruction that is neither.
#[inline(never)]
pub fn escapes(cx: &Context, inst: Inst) -> Checked {
    if cx.function.is_none() || inst.is(OpSet::ANNOTATIONS) || inst.is_non_semantic() || inst.words.len() > 256 {
        return Ok(());
    }
    for arg in pointer_operands(inst) {
        let pointer = arg.def();
        if pointer.op() == Op::RawAccessChainNV && arg.is_id() {
            let cite = rule!("raw-access-chain").at_level(Level::Warn);
            fault!(cite, arg, "{arg} is the raw access chain {pointer}, which only OpLoad and OpStore may use")
                .emit()?;
        }
        let is_physical = pointer.ty().storage() == Some(StorageClass::PhysicalStorageBuffer);
        if is_physical && cx.origin(pointer).is_row_major && cx.is_vulkan() && chain_base(inst).is_none() && arg.is_id()
        {
            fault!(
                "row-major-pointer",
                arg,
                "{arg} points into a RowMajor matrix, so only OpLoad and OpStore may use it"
            )
            .help("pass on a pointer to the enclosing struct instead")
            .emit()?;
        }
    }
    Ok(())
}
