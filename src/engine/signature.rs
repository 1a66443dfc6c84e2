//! Holds the operands of an instruction against signatures.

use alloc::vec::Vec;

use super::condition::Condition;
use super::pattern::{Pattern, Registers};
use crate::grammar::List;
use crate::module::{Arg, Inst};
use crate::report::{Checked, Cite};
use crate::wording::any_of;

pub struct Signature {
    /// It is an alternative only under this condition.
    needs: Condition,
    result: Option<Pattern>,
    operands: List<Slot>,
}

/// A pattern for the argument at `place` and, unless `stride` is 0, for every `stride`th one after it.
struct Slot {
    place: u8,
    stride: u8,
    pattern: Pattern,
}

pooled!(Signature, "signatures");
pooled!(Slot, "slots");

/// Demands that one of the alternatives fits.
pub fn check(inst: Inst, alternatives: &[Signature], cite: Cite) -> Checked {
    let fits = |signature: &Signature| signature.needs.holds(inst.module) && signature.fits(inst);
    if alternatives.iter().any(fits) { Ok(()) } else { explain(inst, alternatives, cite) }
}

impl Signature {
    fn fits(&self, inst: Inst) -> bool {
        self.fit(inst, &mut Registers::default()).is_ok()
    }

    /// Whether it fits as a guard, for which every operand that it names must be there.
    pub fn guards(&self, inst: Inst) -> bool {
        self.operands.iter().all(|slot| inst.arg(slot.place.into()).present().is_some()) && self.fits(inst)
    }

    /// The last operand that it says anything of, or else the result type.
    pub fn telling_operand<'m>(&self, inst: Inst<'m>) -> Option<Arg<'m>> {
        self.operands.get().last().map(|slot| inst.arg(slot.place.into())).or(self.result.map(|_| inst.result_type()))
    }

    /// Fails with the place of the first operand that does not fit, and its pattern.
    fn fit(&self, inst: Inst, registers: &mut Registers) -> Result<(), (usize, Pattern)> {
        let result = inst.result_type().def();
        registers.bind_result(inst.result_type().id());
        if let Some(pattern) = self.result.filter(|pattern| !pattern.matches(result, result.as_type(), registers)) {
            return Err((1, pattern));
        }
        for &Slot { place, stride, pattern } in self.operands {
            let mut next = inst.arg(place.into()).present();
            while let Some(arg) = next {
                if !pattern.matches(arg.def(), arg.ty(), registers) {
                    return Err((arg.place, pattern));
                }
                next = arg.plus(stride.into()).present().filter(|_| stride != 0);
            }
        }
        Ok(())
    }
}

/// Blames the operand at which the alternatives that got furthest fail.
#[cold]
fn explain(inst: Inst, alternatives: &[Signature], cite: Cite) -> Checked {
    let module = inst.module;
    if !module.is_enabled(cite) {
        return Ok(());
    }
    if let Some(&Signature { needs, .. }) = alternatives.iter().find(|signature| signature.fits(inst)) {
        let typed = if inst.result().ty().is_known() { inst.result_type() } else { inst.arg(0) };
        return fault!(cite, typed, "{inst} with these types needs {needs}").emit();
    }
    let any_is_offered = alternatives.iter().any(|signature| signature.needs.holds(module));
    let offered = alternatives.iter().filter(|signature| signature.needs.holds(module) || !any_is_offered);
    let failures = offered.filter_map(|signature| {
        let mut registers = Registers::default();
        signature.fit(inst, &mut registers).err().map(|(place, pattern)| (place, pattern, registers))
    });
    let furthest = failures.clone().map(|(place, ..)| place).max().unwrap_or(0);
    let expected = core::fmt::from_fn(|out| {
        let failed_here = failures.clone().filter(|(place, ..)| *place == furthest);
        let mut texts: Vec<_> =
            failed_here.map(|(_, pattern, registers)| pattern.expected(module, &registers)).collect();
        texts.dedup();
        write!(out, "{}", any_of(&texts))
    });
    inst.at(furthest).must_be(false, expected, cite)
}
