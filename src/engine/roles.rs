//! Interprets the `operand` statements: the rules for the value of an operand, whichever instruction has it.

use core::fmt;

use super::clause::Clause;
use super::condition::Condition;
use super::context::Context;
use crate::grammar::{Category, Entry, List, Models, OpSet, OperandKind, Str};
use crate::module::Arg;
use crate::report::{Checked, Finding};
use crate::rules::environment::availability;
use crate::wording::{all_of, any_of};

include!(generated!(path "roles"));

struct Role {
    /// That of its values.
    kind: OperandKind,
    clauses: List<Clause<Demand>>,
}

/// Some values of a kind: the bits of a mask, or else a bit for the place of each enumerant.
type Values = u64;

pub struct Demand {
    check: Check,
    /// It applies only if the operand has one of these.
    with: Option<Values>,
}

enum Check {
    Has(Values),
    Lacks(Values),
    Optional(Values),
    Known,
    /// The instruction is one of these, which have these words.
    On(OpSet, Str),
    Models(Models),
    Needs(Condition),
    /// A place in [`FUNCTIONS`].
    Call(u16),
}

static FUNCTIONS: &[fn(&Context, Arg) -> Checked] = &generated!(pool "role_functions");

pooled!(Clause<Demand>, "role_clauses");

/// An operand whose value is known.
#[derive(Clone, Copy)]
struct Given<'m> {
    arg: Arg<'m>,
    kind: OperandKind,
    word: u32,
    values: Values,
}

/// An operand that is an id has a value only if it names a constant that cannot be specialized.
pub fn check(cx: &Context, arg: Arg, is_id: bool, role: u8) -> Checked {
    let Role { kind, clauses } = ROLES[usize::from(role)];
    let word = if is_id { arg.integer().map(|value| value as u32) } else { Some(arg.word()) };
    let given = word.map(|word| Given { arg, kind, word, values: values_of(kind, word) });
    for clause in clauses {
        let Demand { check, with } = &clause.demand;
        let is_guarded = with.is_some_and(|with| given.is_none_or(|given| given.values & with == 0));
        if is_guarded || !clause.is_for_op(arg.inst.op) || !cx.runs(clause) {
            continue;
        }
        match (check, given) {
            (&Check::Call(function), _) => FUNCTIONS[usize::from(function)](cx, arg)?,
            (_, Some(given)) if !given.meets(cx, check) => given.report(cx, clause)?,
            _ => {}
        }
    }
    given.filter(|_| is_id).map_or(Ok(()), |given| availability::constant(arg, given.enumerants()))
}

fn values_of(kind: OperandKind, word: u32) -> Values {
    match kind.category() {
        Category::Mask => word.into(),
        _ => {
            kind.enumerant(word).and_then(|entry| kind.enumerants().element_offset(entry)).map_or(0, |place| 1 << place)
        }
    }
}

impl Given<'_> {
    fn meets(self, cx: &Context, check: &Check) -> bool {
        match *check {
            Check::Has(wanted) => self.values & wanted != 0,
            Check::Lacks(refused) => self.values & refused == 0,
            Check::Optional(rivals) => (self.values & rivals).count_ones() <= 1,
            Check::Known if self.is_mask() => {
                self.kind.enumerants().iter().fold(self.word, |rest, bit| rest & !bit.value) == 0
            }
            Check::Known => self.values != 0,
            Check::On(ops, _) => self.arg.inst.is(ops),
            Check::Models(allowed) => cx.models.is_within(allowed),
            Check::Needs(condition) => condition.holds(cx),
            Check::Call(_) => true,
        }
    }

    fn is_mask(self) -> bool {
        self.kind.category() == Category::Mask
    }

    /// The enumerant that it is, or that of each bit that it has.
    fn enumerants(self) -> impl Iterator<Item = &'static Entry> {
        let is_meant = move |value| if self.is_mask() { self.word & value != 0 } else { self.word == value };
        self.kind.enumerants().iter().filter(move |entry| is_meant(entry.value))
    }

    fn names(self, values: Values) -> impl Iterator<Item = &'static Entry> + Clone {
        self.kind.enumerants().iter().filter(move |entry| values_of(self.kind, entry.value) & values != 0)
    }

    #[cold]
    fn report(self, cx: &Context, clause: &Clause<Demand>) -> Checked {
        let (Self { arg, kind, word, values }, cite, place) = (self, clause.cite, clause.when.place());
        let (found, verb) =
            (fmt::from_fn(move |out| kind.write(word, out)), if self.is_mask() { "have" } else { "be" });
        let (cause, has) =
            (self.names(values & clause.demand.with.unwrap_or(values)), if self.is_mask() { "has" } else { "is" });
        let cause = &all_of(cause);
        let beside = fmt::from_fn(|out| clause.demand.with.map_or(Ok(()), |_| write!(out, " along with {cause}")));
        let (beside, found) = (&beside, &found);
        let message: &dyn fmt::Display = match clause.demand.check {
            Check::Has(wanted) => {
                &text!("{arg} must {verb} {}{beside}{place}, but it is {found}", any_of(self.names(wanted)))
            }
            Check::Lacks(refused) => {
                &text!("{arg} cannot {verb} {}{beside}{place}", any_of(self.names(values & refused)))
            }
            Check::Optional(rivals) => &text!("{arg} can have only one of {}", all_of(self.names(values & rivals))),
            Check::Known if self.is_mask() => &text!("{arg} is {found}, which has bits that {} lacks", kind.name()),
            Check::Known | Check::Call(_) => &text!("{arg} is {word}, which names no {}", kind.name()),
            Check::On(_, uses) => &text!("{} cannot have {cause}, which is only for {uses}", arg.inst),
            Check::Models(allowed) if clause.demand.with.is_none() => {
                return cx.limit_models(arg.inst, text!("{}{}", arg.inst, clause.when.aside()), allowed, cite);
            }
            Check::Models(allowed) => {
                return cx.limit_models(arg.inst, text!("{cause} as {arg}{}", clause.when.aside()), allowed, cite);
            }
            Check::Needs(condition) => {
                let fault = text!("{arg} {has} {cause}, which needs {condition}{place}");
                return condition
                    .advise(Finding::new(cite, arg.into(), &fault))
                    .cause(1 << 16 | u32::from(condition.0))
                    .emit();
            }
        };
        // Each clause of a role is a demand of its own.
        let (fault, wanted) = (Finding::new(cite, arg.into(), message), text!("{clause:p}"));
        if arg.is_id() { fault.cause(arg.id()).wanting(wanted) } else { fault }.emit()
    }
}
