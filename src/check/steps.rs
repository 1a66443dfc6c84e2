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

#[inline]
pub fn run<'m>(cx: &mut Context<'m>, inst: Inst<'m>, entry: &'static Entry) -> Checked {
    for step in STEPS[usize::from(entry.serial)] {
        if step.when.is_some_and(|condition| !cx.holds(condition)) {
            continue;
        }
        match &step.check {
            Check::Call(function) => function(cx, inst)?,
            Check::Signature(alternatives) => {
                if !alternatives
                    .iter()
                    .any(|signature| signature.fit(inst, &mut Registers::default()).is_ok() && signature.is_offered(cx))
                {
                    explain(cx, inst, alternatives, step.cite)?;
                }
            }
            Check::Models(allowed) => cx.limit_models(inst, subject(inst, entry), *allowed, step.cite)?,
            Check::Needs(condition) if !cx.holds(condition) => {
                let cite = step.cite;
                fault!(cite, inst, "{} needs {condition}", subject(inst, entry)).cause(entry.serial).emit()?;
            }
            Check::Needs(_) => {}
        }
    }
    Ok(())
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

    /// Fails with the place of the first operand that does not fit, and its pattern.
    #[inline]
    fn fit(&self, inst: Inst, registers: &mut Registers) -> Result<(), (usize, &Pattern)> {
        let result = inst.result_type().def();
        registers.bind_result(result.as_type());
        if !self.result.matches(result, result.as_type(), registers) {
            return Err((1, &self.result));
        }
        for Slot { place, stride, pattern } in self.operands {
            let mut arg = inst.arg((*place).into());
            while arg.present().is_some() {
                let def = arg.def();
                if !pattern.matches(def, def.ty(), registers) {
                    return Err((arg.place, pattern));
                }
                if *stride == 0 {
                    break;
                }
                arg = arg.plus((*stride).into());
            }
        }
        Ok(())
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
