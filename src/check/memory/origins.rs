//! Where each pointer comes from, as far as access chains and copies tell.

use crate::check::Context;
use crate::grammar::{Op, OpSet, StorageClass};
use crate::module::{Arg, Checked, Def, Id, Inst};
use crate::report::Level;

/// The pointer that the first access chain or copy started from, and what lies on the way. It is the memo of a value.
#[derive(Clone, Copy)]
pub struct Origin(pub u32);

/// What can lie on the way. These bits are above those of any id, since a module has at most 2²⁸ words.
#[derive(Clone, Copy)]
pub enum Passed {
    NonWritableMember = 1 << 28,
    RowMajorMember = 1 << 29,
    /// The pointer is to a column or a component.
    Matrix = 1 << 30,
}

impl Origin {
    #[inline(always)]
    pub fn of(pointer: Def) -> Self {
        Self(if pointer.memo() == 0 { pointer.id().0 } else { pointer.memo() })
    }

    #[inline(always)]
    pub fn give_to(self, pointer: Def) {
        pointer.set_memo(self.0);
    }

    #[inline(always)]
    pub fn has(self, passed: Passed) -> bool {
        self.0 & passed as u32 != 0
    }

    #[inline(always)]
    pub fn note(&mut self, passed: Passed, is_so: bool) {
        self.0 |= if is_so { passed as u32 } else { 0 };
    }
}

/// The variable, parameter or other pointer that this one is derived from.
#[inline(always)]
pub fn root(pointer: Def) -> Def {
    pointer.module.def(Id(Origin::of(pointer).0 % Passed::NonWritableMember as u32))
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
        // The origin of a later pointer, which OpPhi may name, is not known yet.
        if is_physical
            && pointer.offset() < inst.offset
            && Origin::of(pointer).has(Passed::RowMajorMember)
            && cx.is_vulkan()
            && chain_base(inst).is_none()
            && arg.is_id()
        {
            fault!(
                "row-major-pointer" @ 4709,
                arg,
                "{arg} points into a RowMajor matrix, so only OpLoad and OpStore may use it"
            )
            .help("pass on a pointer to the enclosing struct instead")
            .emit()?;
        }
    }
    Ok(())
}
