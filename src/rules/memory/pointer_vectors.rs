//! The vectors of pointers of SPV_INTEL_masked_gather_scatter, where the core specification has one pointer.

use crate::grammar::{Capability, Op, StorageClass};
use crate::module::{Arg, Inst};
use crate::report::Checked;

fn demand_vector(inst: Inst) -> Checked {
    let is_allowed = inst.ty().lane().op() == Op::TypePointer && inst.module.has(Capability::MaskedGatherScatterINTEL);
    inst.result_type().must_be(is_allowed, "a typed pointer", rule!("operand-type"))
}

/// An OpVariable whose result is no typed pointer.
#[cold]
pub fn variable(inst: Inst) -> Checked {
    demand_vector(inst)?;
    let (arg, class, ty) = (inst.arg(0), StorageClass(inst.arg(0).word()), inst.ty());
    let fits = ty.lane().storage() == Some(class);
    ensure!(
        fits,
        "variable-storage-class",
        arg,
        "{} is declared in {class} storage, but its type is {ty}",
        inst.result()
    );
    Ok(())
}

/// An access chain whose result is no typed pointer. As in LLVM, an index may be a vector too.
#[cold]
pub fn chain(base: Arg) -> Checked {
    let (inst, result) = (base.inst, base.inst.ty());
    demand_vector(inst)?;
    let fits = base.ty().count() == result.count() && base.ty().lane().storage() == result.lane().storage();
    base.must_be(fits, format_args!("as many pointers as {result} has, into the same storage"), rule!("operand-type"))?;
    let mut ty = base.ty().lane().element();
    let has_element = matches!(inst.op, Op::PtrAccessChain | Op::InBoundsPtrAccessChain);
    for (place, index) in inst.args(1).enumerate() {
        let is_index = index.ty().is_int() || index.ty().lane().is_int() && index.ty().count() == result.count();
        index.must_be(is_index, "an integer, or one for each pointer", rule!("access-chain-index"))?;
        if place != 0 || !has_element {
            let part = index.integer().and_then(|member| ty.member(member.try_into().ok()?));
            let part = part.or(Some(ty.element()).filter(|part| part.is_known() && !ty.is_pointer()));
            let Some(part) = part else {
                return fault!("access-chain-index", index, "{} selects no part of {ty}", index.def()).emit();
            };
            ty = part;
        }
    }
    let (site, declared) = (inst.result_type(), result.lane().element());
    ensure!(
        ty == declared,
        "access-chain-type",
        site,
        "the indexes of {inst} reach {ty}, but its result points to {declared}"
    );
    Ok(())
}
