//! Interprets the rows of instructions and enumerants.

use core::fmt;

use super::clause::Clause;
use super::condition::Condition;
use super::context::Context;
use super::signature;
use super::signature::Signature;
use crate::grammar::{Entry, List, Models, Pooled};
use crate::module::{Inst, Module, Traits};
use crate::report::Checked;

include!(generated!(path "rows"));

/// The clauses of all rows that name one entry, in the order in which they run.
pub struct Rows {
    pub usual: List<Clause<Step>>,
    /// Those with `any(...)`, and those whose rules are off by default.
    pub rare: List<Clause<Step>>,
    /// All that those look for.
    pub watched: Traits,
}

pub struct Step {
    check: Check,
    guard: Guard,
}

enum Check {
    /// One of these must fit.
    Signatures(List<Signature>),
    Models(Models),
    Needs(Condition),
    /// A place in [`FUNCTIONS`].
    Call(u16),
}

/// What follows `with`.
enum Guard {
    Always,
    Any(Traits),
    Fits(List<Signature>),
}

type Function = for<'m> fn(&mut Context<'m>, Inst<'m>) -> Checked;
static FUNCTIONS: &[Function] = &generated!(pool "row_functions");

pooled!(Rows, "rows");
pooled!(Clause<Step>, "steps");

impl Rows {
    #[inline]
    pub fn of(entry: &Entry) -> &'static Self {
        &Self::pool()[usize::from(ROWS_BY_ENTRY[usize::from(entry.serial())])]
    }
}

/// Runs steps of the instruction itself, whose operands have these traits.
#[inline]
pub fn run_own<'m>(cx: &mut Context<'m>, inst: Inst<'m>, steps: List<Clause<Step>>, traits: Traits) -> Checked {
    run(cx, inst, steps, traits, None)
}

/// For the steps of an `enumerant`, the arguments of `inst` are its parameters.
#[inline(never)]
pub fn run<'m>(
    cx: &mut Context<'m>,
    inst: Inst<'m>,
    steps: List<Clause<Step>>,
    traits: Traits,
    enumerant: Option<&'static Entry>,
) -> Checked {
    for step @ &Clause { demand: Step { ref check, ref guard }, cite, .. } in steps {
        let applies = !matches!(*guard, Guard::Any(watched) if !traits.intersects(watched))
            && cx.runs(step)
            && step.is_for_op(inst.op)
            && step.is_for_any(cx.models);
        let is_met = || match *check {
            Check::Models(allowed) => cx.models.is_within(allowed),
            Check::Needs(condition) => condition.holds(cx),
            Check::Signatures(_) | Check::Call(_) => false,
        };
        if !applies || is_met() || matches!(guard, Guard::Fits(all) if !all.iter().any(|it| it.guards(inst))) {
            continue;
        }
        match *check {
            Check::Call(function) => FUNCTIONS[usize::from(function)](cx, inst),
            Check::Signatures(alternatives) => signature::check(inst, alternatives.get(), cite),
            Check::Models(allowed) => {
                cx.limit_models(inst, text!("{}{}", subject(inst, enumerant), step.when.aside()), allowed, cite)
            }
            Check::Needs(condition) => unmet(inst, enumerant, step, condition),
        }?;
    }
    Ok(())
}

#[cold]
fn unmet(inst: Inst, enumerant: Option<&'static Entry>, step: &Clause<Step>, condition: Condition) -> Checked {
    let (cite, subject, place) = (step.cite, subject(inst, enumerant), step.when.place());
    let reason = if let Guard::Fits(all) = step.demand.guard {
        all.iter().find_map(|it| it.telling_operand(inst))
    } else {
        None
    };
    let Some(reason) = reason else {
        let serial = enumerant.or(inst.entry()).map_or(0, |entry| entry.serial());
        return condition
            .advise(fault!(cite, inst, "{subject} needs {condition}"))
            .wanting(condition)
            .cause(serial)
            .emit();
    };
    let found = fmt::from_fn(|out| match reason.is_result_type() {
        true => write!(out, "its result is {}", inst.ty()),
        false => write!(out, "{}", reason.def().description()),
    });
    condition
        .advise(fault!(cite, reason, "{subject} needs {condition}{place}, since {found}"))
        .cause(1 << 16 | u32::from(condition.0))
        .emit()
}

/// The instruction, or the enumerant within it, that a row is about.
fn subject(inst: Inst, enumerant: Option<&'static Entry>) -> impl fmt::Display {
    fmt::from_fn(move |out| match enumerant {
        Some(enumerant) => write!(out, "{enumerant} on {inst}"),
        None => write!(out, "{inst}"),
    })
}
