//! Interprets what the rows of instructions, enumerants and operands ask of a device.

use super::ask::{Ask, Asking, Guard, Source, of_entry, of_role};
use crate::engine::{Asker, Clause, Context};
use crate::grammar::{Category, Entry, List, Models, Op};
use crate::module::{Arg, Inst};
use crate::rules::scratch::Nested;

static FUNCTIONS: &[fn(&Asking, Inst)] = &generated!(pool "instruction_askers");

/// An instruction whose operands have just been judged. Its other rules cannot hide a need, since they come later.
#[inline(never)]
pub fn check<'m>(cx: &Context<'m>, asker: Asker<'m>, inst: Inst<'m>, entry: &'static Entry) {
    rows(cx, asker, inst, entry);
    for &nested in &cx.scratch.nested {
        match nested {
            Nested::Role { role, place, is_id } => operand(cx, asker, inst.at(place), is_id, role),
            Nested::Entry { entry, category: Category::Opcode, .. } => rows(cx, asker, inst.embedded(), entry),
            Nested::Entry { entry, category: Category::ExtendedInstruction, .. } => rows(cx, asker, inst, entry),
            Nested::Entry { entry, next, .. } => rows(cx, asker, inst.with_arguments_at(next), entry),
        }
    }
}

/// The clauses that are in force at an instruction.
fn askings<'a, 'm>(
    cx: &'a Context<'m>,
    asker: Asker<'m>,
    inst: Inst<'m>,
    clauses: List<Clause<Ask>>,
) -> impl Iterator<Item = Asking<'a, 'm>> {
    clauses.iter().filter(move |clause| clause.is_for_op(inst.op) && cx.runs(clause)).filter_map(move |clause| {
        let (asker, models) = users(cx, asker, inst);
        clause.is_for_any(models).then_some(Asking { cx, clause, asker, models })
    })
}

/// Who has the needs of an instruction, and their execution models.
fn users<'m>(cx: &Context<'m>, asker: Asker<'m>, inst: Inst) -> (Asker<'m>, Models) {
    let is_mode = matches!(inst.op, Op::ExecutionMode | Op::ExecutionModeId);
    match inst.at(1).def().as_function().filter(|_| is_mode) {
        Some(function) => (asker.for_function(function), cx.calls.own_models(function)),
        // Among several stages, a declaration does not say which of them use it.
        None if cx.function.is_none() && cx.calls.all_models.iter().count() == 1 => (asker, cx.calls.all_models),
        None => (asker, cx.models),
    }
}

/// The arguments of `inst` are those of `entry`.
fn rows<'m>(cx: &Context<'m>, asker: Asker<'m>, inst: Inst<'m>, entry: &'static Entry) {
    for asking in askings(cx, asker, inst, of_entry(entry.serial().into())) {
        let Ask { source, guard, .. } = &asking.clause.demand;
        let applies = match guard {
            Guard::Fits(signatures) => signatures.iter().any(|signature| signature.guards(inst)),
            Guard::Value(values) => values.get().contains(&inst.arg(0).word()),
            Guard::Always | Guard::Holds(_) => true,
        };
        match *source {
            _ if !applies => {}
            Source::Itself => asking.at(inst, entry),
            Source::Function(function) => FUNCTIONS[usize::from(function)](&asking, inst),
            Source::Operand { place, is_id, is_index } => {
                let arg = inst.arg(place.into());
                let amount = value(cx, arg, is_id).map_or(0, |value| value.saturating_add(is_index.into()));
                asking.amount(amount, arg, entry);
            }
        }
    }
}

fn operand<'m>(cx: &Context<'m>, asker: Asker<'m>, arg: Arg<'m>, is_id: bool, role: u8) {
    for asking in askings(cx, asker, arg.inst, of_role(role.into())) {
        let is_given = |&wanted: &u32| value(cx, arg, is_id) == Some(wanted.into());
        if !matches!(asking.clause.demand.guard, Guard::Value(values) if !values.iter().any(is_given)) {
            asking.at(arg, arg.inst);
        }
    }
}

fn value(cx: &Context, arg: Arg, is_id: bool) -> Option<i64> {
    if is_id { cx.facts.defaults.integer(arg.def()) } else { arg.present().map(|arg| arg.word().into()) }
}
