//! Interprets the rows of `grammar/rules`.

use super::pattern::{Number, Pattern, Registers, Storage};
use super::{Condition, Context};
use crate::grammar::{Entry, Models};
use crate::module::{Arg, Checked, Inst};
use crate::report::Cite;
use crate::wording::any_of;

include!(concat!(env!("OUT_DIR"), "/rows.rs"));

/// One clause of a row.
struct Step {
    when: Option<&'static Condition>,
    check: Check,
    cite: Cite,
}

enum Check {
    /// One of these must fit.
    Signature(&'static [Signature]),
    Models(Models),
    Needs(&'static Condition),
    Call(for<'m> fn(&mut Context<'m>, Inst<'m>) -> Checked),
}

struct Signature {
    condition: Option<&'static Condition>,
    result: Pattern,
    operands: &'static [Slot],
}

/// A pattern for the argument at `place` and, unless `stride` is 0, for every `stride`th one after it.
struct Slot {
    place: u8,
    stride: u8,
    pattern: Pattern,
}

pub fn run<'m>(cx: &mut Context<'m>, inst: Inst<'m>, entry: &'static Entry) -> Checked {
    run_each(STEPS[usize::from(entry.serial)], cx, inst, entry)
}

#[inline(never)]
fn run_each<'m>(steps: &[Step], cx: &mut Context<'m>, inst: Inst<'m>, entry: &'static Entry) -> Checked {
    steps.iter().try_for_each(|step| step.run(cx, inst, entry))
}

/// The same, written out so that a constant `entry` leaves straight code.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn run_unrolled<'m>(cx: &mut Context<'m>, inst: Inst<'m>, entry: &'static Entry) -> Checked {
    let mut steps = STEPS[usize::from(entry.serial)];
    four_times! {
        if let [step, rest @ ..] = steps {
            step.run(cx, inst, entry)?;
            steps = rest;
        }
    }
    if steps.is_empty() { Ok(()) } else { run_each(steps, cx, inst, entry) }
}

impl Step {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn run<'m>(&self, cx: &mut Context<'m>, inst: Inst<'m>, entry: &'static Entry) -> Checked {
        if self.when.is_some_and(|condition| !cx.holds(condition)) {
            return Ok(());
        }
        match self.check {
            Check::Call(function) => function(cx, inst),
            Check::Signature([usual @ Signature { condition: None, .. }, ..]) if usual.fits_unrolled(inst) => Ok(()),
            Check::Signature(alternatives) => any_signature(cx, inst, alternatives, self.cite),
            Check::Models(allowed) if cx.models.without(allowed).is_empty() => Ok(()),
            Check::Models(allowed) => cx.limit_models(inst, subject(inst, entry), allowed, self.cite),
            Check::Needs(condition) if cx.holds(condition) => Ok(()),
            Check::Needs(condition) => unmet(inst, entry, condition, self.cite),
        }
    }
}

#[inline(never)]
fn any_signature(cx: &Context, inst: Inst, alternatives: &[Signature], cite: Cite) -> Checked {
    let fits =
        |signature: &Signature| signature.is_offered(cx) && signature.fit(inst, &mut Registers::default()).is_ok();
    if alternatives.iter().any(fits) { Ok(()) } else { explain(cx, inst, alternatives, cite) }
}

#[cold]
fn unmet(inst: Inst, entry: &'static Entry, condition: &Condition, cite: Cite) -> Checked {
    fault!(cite, inst, "{} needs {condition}", subject(inst, entry)).cause(entry.serial).emit()
}

/// The instruction, or the enumerant within it, that a row is about.
fn subject(inst: Inst, entry: &'static Entry) -> impl core::fmt::Display {
    core::fmt::from_fn(move |out| match inst.entry() {
        Some(own) if own.serial != entry.serial => write!(out, "{entry} on {inst}"),
        _ => write!(out, "{inst}"),
    })
}

impl Signature {
    #[inline]
    fn is_offered(&self, cx: &Context) -> bool {
        self.condition.is_none_or(|condition| cx.holds(condition))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn fits_result(&self, inst: Inst, registers: &mut Registers) -> bool {
        let result = inst.result_type().def();
        registers.bind_result(inst.result_type().id());
        matches!(self.result, Pattern::Any) || self.result.matches_inline(result, result.as_type(), registers)
    }

    /// Fails with the place of the first operand that does not fit, and its pattern.
    fn fit(&self, inst: Inst, registers: &mut Registers) -> Result<(), (usize, &Pattern)> {
        if !self.fits_result(inst, registers) {
            return Err((1, &self.result));
        }
        let misfit = self.operands.iter().find_map(|slot| Some((slot.misfit(inst, registers)?, &slot.pattern)));
        misfit.map_or(Ok(()), Err)
    }

    /// False also for a signature of more than four operands, which [`Self::fit`] then judges.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn fits_unrolled(&self, inst: Inst) -> bool {
        let (mut slots, registers) = (self.operands, &mut Registers::default());
        if !self.fits_result(inst, registers) {
            return false;
        }
        four_times! {
            if let [slot, rest @ ..] = slots {
                if slot.misfit(inst, registers).is_some() {
                    return false;
                }
                slots = rest;
            }
        }
        slots.is_empty()
    }
}

impl Slot {
    /// The place of the first argument that does not fit.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn misfit(&self, inst: Inst, registers: &mut Registers) -> Option<usize> {
        let mut arg = inst.arg(self.place.into());
        loop {
            let def = arg.present()?.def();
            if !self.pattern.matches_inline(def, def.ty(), registers) {
                return Some(arg.place);
            }
            arg = Some(arg.plus(self.stride.into())).filter(|_| self.stride != 0)?;
        }
    }
}

/// Blames the operand at which the alternatives that got furthest fail.
#[cold]
fn explain(cx: &Context, inst: Inst, alternatives: &[Signature], cite: Cite) -> Checked {
    if !cx.is_enabled(cite) {
        return Ok(());
    }
    let fits = |signature: &&Signature| signature.fit(inst, &mut Registers::default()).is_ok();
    if let Some(condition) = alternatives.iter().filter(fits).find_map(|signature| signature.condition) {
        let typed: Arg = if inst.result().ty().is_known() { inst.result_type() } else { inst.arg(0) };
        return fault!(cite, typed, "{inst} with these types needs {condition}").emit();
    }
    let any_is_offered = alternatives.iter().any(|signature| signature.is_offered(cx));
    let failures =
        alternatives.iter().filter(|signature| signature.is_offered(cx) || !any_is_offered).filter_map(|signature| {
            let mut registers = Registers::default();
            signature.fit(inst, &mut registers).err().map(|(place, pattern)| (place, pattern, registers))
        });
    let furthest = failures.clone().map(|(place, ..)| place).max().unwrap_or(0);
    let expected = core::fmt::from_fn(|out| {
        let failed_here = failures.clone().filter(|(place, ..)| *place == furthest);
        let mut texts: alloc::vec::Vec<_> = failed_here
            .map(|(_, pattern, registers)| alloc::string::ToString::to_string(&pattern.expected(cx.module, &registers)))
            .collect();
        texts.dedup();
        write!(out, "{}", any_of(&texts))
    });
    inst.at(furthest).must_be(false, expected, cite)
}
