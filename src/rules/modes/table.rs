//! Interprets the `mode` and `stage` statements of the rule files.

use alloc::vec::Vec;

use crate::engine::{Clause, Context};
use crate::facts::interface::shader;
use crate::grammar::{Category, ExecutionMode, List, Models, Op};
use crate::module::{Def, EntryPoint, Id, Inst, Offset};
use crate::report::{Checked, Finding, Reported};
use crate::rules::interface::entry_points::{are_missing, is_enabled};
use crate::sorted::heap_sort;
use crate::wording::any_of;

include!(generated!(path "modes"));

pub struct ModeRows {
    /// The execution models that may have the mode.
    users: List<Clause<Models>>,
    is_per_operand: bool,
}

/// Groups of modes, of each of which an entry point has at most one.
pub struct StageRows {
    required: List<Clause<List<u32>>>,
    optional: List<Clause<List<u32>>>,
}

pooled!(Clause<List<u32>>, "mode_clauses");

/// Modes that exclude each other for one width.
const RIVALS: [(ExecutionMode, ExecutionMode); 2] = [
    (ExecutionMode::DenormPreserve, ExecutionMode::DenormFlushToZero),
    (ExecutionMode::RoundingModeRTE, ExecutionMode::RoundingModeRTZ),
];

#[derive(Default)]
pub struct Modes {
    /// The modes of one function that may come once for each operand: mode, operand and place.
    by_operand: Vec<(u32, u32, Offset)>,
}

pub fn declaration<'m>(cx: &mut Context<'m>, inst: Inst<'m>) -> Checked {
    let (target, mode) = (inst.arg(0), ExecutionMode(inst.arg(1).word()));
    let Some(models) = entry_models(cx, target.def()) else {
        // A missing entry point has its own error.
        if are_missing(cx) || cx.calls.has_lost_entry {
            return Err(Reported);
        }
        let function = target.def();
        return fault!("mode-target", target, "{mode} is given to {function}, which is not an entry point")
            .cause(function.id())
            .emit();
    };
    let operands = mode.entry().map_or(&[][..], |entry| entry.operands());
    let takes_ids = operands.iter().any(|operand| operand.category == Category::Id);
    let expected = if takes_ids { Op::ExecutionModeId } else { Op::ExecutionMode };
    ensure!(inst.op == expected, "mode-form", inst, "{mode} must be declared with {expected}, not {inst}");
    for &Clause { demand: allowed, cite, .. } in mode_rows(mode).users.in_force(cx) {
        if let Some(model) = models.without(allowed).iter().find(|&model| is_enabled(cx, model)) {
            let is_culprit = |entry: &EntryPoint| entry.function() == target.def() && entry.model() == model;
            let message = text!("{} cannot have the execution mode {mode}", shader(model));
            let mut fault = Finding::new(cite, inst.arg(1).into(), &message);
            if fault.is_shown()
                && let Some(entry) = cx.entry_points().find(is_culprit)
            {
                fault = fault.see(entry, "the entry point");
            }
            fault.note(format_args!("it is only for {allowed}")).wanting(mode).cause(target.id()).emit()?;
        }
    }
    Ok(())
}

/// The execution models of the entry points that name a function, if there are any.
#[inline]
pub fn entry_models(cx: &Context, function: Def) -> Option<Models> {
    Some(cx.calls.own_models(function.as_function()?)).filter(|models| !models.is_empty())
}

impl Modes {
    /// Finds the modes that a function has twice.
    pub fn check(&mut self, cx: &Context) {
        if cx.mode_count() < 2 {
            return;
        }
        for function in cx.functions.iter().filter(|function| entry_models(cx, cx.def(function.id)).is_some()) {
            self.repeats(cx, function.id);
        }
    }

    fn repeats(&mut self, cx: &Context, function: Id) {
        let repeated = |mode: ExecutionMode, first: Inst, second: Inst| {
            let _ = fault!("mode-repeated", second.arg(1), "{} has the execution mode {mode} twice", cx.def(function))
                .see(first, "first given here")
                .emit();
        };
        self.by_operand.clear();
        let mut previous = None;
        for (mode, inst) in cx.modes_of(function) {
            if mode_rows(mode).is_per_operand {
                self.by_operand.push((mode.0, inst.arg(2).word(), inst.offset));
            } else if let Some((_, first)) = previous.replace((mode, inst)).filter(|previous| previous.0 == mode) {
                repeated(mode, first, inst);
            }
        }
        heap_sort(&mut self.by_operand);
        for same in self.by_operand.chunk_by(|a, b| (a.0, a.1) == (b.0, b.1)) {
            let (mode, width, first) = (ExecutionMode(same[0].0), same[0].1, cx.inst(same[0].2));
            if let Some(second) = same.get(1) {
                repeated(mode, first, cx.inst(second.2));
            }
            if let Some(&(_, rival)) = RIVALS.iter().find(|pair| pair.0 == mode)
                && let Ok(place) = self.by_operand.binary_search_by_key(&(rival.0, width), |it| (it.0, it.1))
            {
                let (cite, other) = (rule!("mode-conflict").at_most_warn(), cx.inst(self.by_operand[place].2));
                let _ = fault!(cite, other, "{rival} and {mode} cannot both apply to {width}-bit numbers")
                    .see(first, "the other mode")
                    .emit();
            }
        }
    }
}

/// Whether some execution mode has been given to the wrong id, so that its entry point seems to lack it.
#[cold]
pub fn has_stray(cx: &Context) -> bool {
    let mut modes = cx.insts().filter(|inst| matches!(inst.op, Op::ExecutionMode | Op::ExecutionModeId));
    modes.any(|inst| entry_models(cx, inst.arg(0).def()).is_none())
}

/// Checks the modes that an entry point must have, and those that exclude each other.
pub fn mode_groups(cx: &Context, entry: EntryPoint) {
    let rows = stage_rows(entry.model());
    rows.required.in_force(cx).for_each(|clause| _ = group(entry, clause, true));
    if cx.mode_count() > 1 {
        rows.optional.in_force(cx).for_each(|clause| _ = group(entry, clause, false));
    }
}

fn group(entry: EntryPoint, &Clause { demand, cite, .. }: &Clause<List<u32>>, is_required: bool) -> Checked {
    let modes = &demand.iter().map(|&mode| ExecutionMode(mode));
    let mut present = modes.clone().filter_map(|mode| Some((mode, entry.mode(mode)?)));
    match (present.next(), present.next()) {
        (None, _) if is_required => {
            let missing = rule!("mode-missing");
            let cite = if cite.rule == missing.rule { cite } else { missing.at_level(cite.level) };
            fault!(cite, entry, "{entry} needs the execution mode {}", any_of(modes.clone()))
                .wanting(any_of(modes.clone()))
                .cause(entry.function().id())
                .emit()
        }
        (Some((one, first)), Some((other, second))) => {
            fault!(cite, entry, "{entry} cannot have both the execution modes {one} and {other}")
                .see(first, one)
                .see(second, other)
                .emit()
        }
        _ => Ok(()),
    }
}
