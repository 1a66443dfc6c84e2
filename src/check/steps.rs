//! Interprets the rows of `grammar/rules`.

use super::pattern::{Flat, Number, Pattern, Registers, Scheme, Storage};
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
    flat_result: Flat,
    operands: &'static [Slot],
}

/// A pattern for the argument at `place` and, unless `stride` is 0, for every `stride`th one after it.
struct Slot {
    place: u8,
    stride: u8,
    pattern: Pattern,
    flat: Flat,
}

#[inline(never)]
pub fn run<'m>(cx: &mut Context<'m>, inst: Inst<'m>, entry: &'static Entry) -> Checked {
    for step in STEPS[usize::from(entry.serial)] {
        step.run(cx, inst, entry)?;
    }
    Ok(())
}

/// The scheme that an entry's signatures leave, if all else in its rows is a number of `calls`.
pub const fn scheme(entry: &Entry, mut calls: usize) -> Scheme {
    let (mut scheme, mut steps) = (Scheme::unbound(entry), STEPS[entry.serial as usize]);
    while let [step, later @ ..] = steps {
        match step.check {
            Check::Signature([Signature { condition: None, flat_result, operands, .. }, ..]) => {
                let (mut flats, mut slots) = ([Flat::of(&Pattern::Any); _], *operands);
                flats[0] = *flat_result;
                while let [Slot { place: place @ ..3, stride: 0, flat, .. }, later @ ..] = slots {
                    (flats[1 + *place as usize], slots) = (*flat, later);
                }
                scheme = if slots.is_empty() { scheme.narrowed(&flats) } else { Scheme::NONE };
            }
            Check::Call(_) if calls != 0 => calls -= 1,
            _ => return Scheme::NONE,
        }
        steps = later;
    }
    scheme
}

impl Step {
    #[inline(always)]
    fn run<'m>(&self, cx: &mut Context<'m>, inst: Inst<'m>, entry: &'static Entry) -> Checked {
        if let Some(condition) = self.when
            && !condition.holds(cx)
        {
            return Ok(());
        }
        match self.check {
            Check::Call(function) => function(cx, inst),
            Check::Signature([usual, ..]) if usual.plainly_fits(inst) => Ok(()),
            Check::Signature(alternatives) => any_signature(cx, inst, alternatives, self.cite),
            Check::Models(allowed) if cx.models.without(allowed).is_empty() => Ok(()),
            Check::Models(allowed) => wrong_model(cx, inst, entry, allowed, self.cite),
            Check::Needs(condition) if condition.holds(cx) => Ok(()),
            Check::Needs(condition) => unmet(inst, entry, condition, self.cite),
        }
    }
}

#[cold]
fn wrong_model(cx: &Context, inst: Inst, entry: &'static Entry, allowed: Models, cite: Cite) -> Checked {
    cx.limit_models(inst, subject(inst, entry), allowed, cite)
}

#[cold]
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
    const fn new(condition: Option<&'static Condition>, result: Pattern, operands: &'static [Slot]) -> Self {
        Self { condition, flat_result: Flat::of(&result), result, operands }
    }

    fn is_offered(&self, cx: &Context) -> bool {
        self.condition.is_none_or(|condition| cx.holds(condition))
    }

    /// Fails with the place of the first operand that does not fit, and its pattern.
    fn fit(&self, inst: Inst, registers: &mut Registers) -> Result<(), (usize, &Pattern)> {
        let result = inst.result_type().def();
        registers.bind_result(inst.result_type().id());
        if !self.result.matches(result, result.as_type(), registers) {
            return Err((1, &self.result));
        }
        for Slot { place, stride, pattern, .. } in self.operands {
            let args = inst.args((*place).into()).step_by(if *stride == 0 { usize::MAX } else { (*stride).into() });
            if let Some(arg) = args.into_iter().find(|arg| !pattern.matches(arg.def(), arg.ty(), registers)) {
                return Err((arg.place, pattern));
            }
        }
        Ok(())
    }

    /// True only if it is offered and [`Self::fit`] would succeed.
    #[inline(always)]
    fn plainly_fits(&self, inst: Inst) -> bool {
        let fits = self.fits_flat(inst);
        debug_assert!(!fits || self.fit(inst, &mut Registers::default()).is_ok(), "a flat pattern passes {inst}");
        fits
    }

    #[inline(always)]
    fn fits_flat(&self, inst: Inst) -> bool {
        let (result, registers) = (inst.result_type(), &mut Registers::default());
        registers.bind_result(result.id());
        self.condition.is_none()
            && (matches!(self.result, Pattern::Any) || self.flat_result.matches_type(result.as_type(), registers))
            && self.operands.iter().all(|slot| slot.plainly_fits(inst, registers))
            && registers.agree()
    }
}

impl Slot {
    const fn new(place: u8, stride: u8, pattern: Pattern) -> Self {
        Self { place, stride, flat: Flat::of(&pattern), pattern }
    }

    #[inline(always)]
    fn plainly_fits(&self, inst: Inst, registers: &mut Registers) -> bool {
        let mut arg = inst.arg(self.place.into());
        while arg.present().is_some() {
            if !self.flat.matches(arg.def(), registers) {
                return false;
            }
            if self.stride == 0 {
                break;
            }
            arg = arg.plus(self.stride.into());
        }
        true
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
