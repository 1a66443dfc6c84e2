//! Interprets what the `stage` and `storage` statements ask of a device.

use super::ask::{Asking, Guard, Source, of_stage, of_storage};
use super::stage::{Stage, Used};
use crate::engine::{Asker, Context};
use crate::facts::reach::Reach;
use crate::grammar::Models;
use crate::module::Def;

static STAGE_FUNCTIONS: &[fn(&Asking, Stage)] = &generated!(pool "stage_askers");
static VARIABLE_FUNCTIONS: &[fn(&Asking, Def)] = &generated!(pool "variable_askers");

pub fn check<'m>(cx: &Context<'m>, asker: Asker<'m>, used: &mut Used, reach: &mut Reach) {
    cx.globals().for_each(|global| variable(cx, asker.for_variable(global.id()), global, Models::default()));
    for entry in cx.module.entry_points() {
        let stage = used.gather(cx, entry, reach);
        let (asker, models) = (asker.for_entry(entry), Models::of(entry.model()));
        for clause in of_stage(entry.model().0).iter().filter(|clause| cx.runs(clause)) {
            let asking = Asking { cx, clause, asker, models };
            match clause.demand.source {
                Source::Function(function) => STAGE_FUNCTIONS[usize::from(function)](&asking, stage),
                _ => asking.at(entry, entry),
            }
        }
        stage.variables().for_each(|global| variable(cx, asker, global, models));
    }
}

/// Without `models`, it runs the clauses that hold for any variable. With them, those `for` the stages that use it.
fn variable<'m>(cx: &Context<'m>, asker: Asker<'m>, variable: Def, models: Models) {
    let Some(storage) = variable.ty().storage() else { return };
    for clause in of_storage(storage.0) {
        let is_due = clause.stages.is_empty() == models.is_empty() && clause.is_for_any(models) && cx.runs(clause);
        let held = || variable.data_type().innermost();
        if !is_due || matches!(clause.demand.guard, Guard::Holds(pattern) if !pattern.accepts_type(held())) {
            continue;
        }
        let asking = Asking { cx, clause, asker, models };
        match clause.demand.source {
            Source::Function(function) => VARIABLE_FUNCTIONS[usize::from(function)](&asking, variable),
            _ => asking.at(variable, variable),
        }
    }
}
