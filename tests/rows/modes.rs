//! Trials of the `mode` and `stage` statements.

use spvet::grammar::{Entry, OperandKind};

use crate::module::Module;
use crate::notation::{Clause, RULES, enumerants, has, others};
use crate::trial::{Trial, each};

fn with_modes(model: &'static str, modes: &[&Entry]) -> Module {
    let mut module = Module::new(model);
    // A stage that the module may not have draws only that finding.
    module.capabilities = OperandKind::ExecutionModel.enumerant_named(model).unwrap().capabilities().into();
    modes.iter().for_each(|mode| module.add_mode(mode));
    module
}

pub fn trials(clause: &Clause) -> Vec<Trial> {
    let (["in", models @ ..], kind) = (clause.demand(), OperandKind::ExecutionModel) else { return Vec::new() };
    let trial = |mode: &Entry| {
        let module = |model| with_modes(model, &[mode]);
        Trial::new(
            mode.name(),
            "mode-model",
            each(&others(models, kind), module),
            each(&enumerants(models, kind), module),
        )
    };
    clause.subjects(OperandKind::ExecutionMode).into_iter().map(trial).collect()
}

pub fn stage_trials(clause: &Clause) -> Vec<Trial> {
    let choices = |clause: &Clause| enumerants(&clause.demand()[1..], OperandKind::ExecutionMode);
    let (rivals, mut trials) = (choices(clause), Vec::new());
    for stage in clause.subjects(OperandKind::ExecutionModel) {
        let demands = RULES.clauses.iter().filter(|other| other.table == "stage" && other.demand()[0] == "one");
        let own = demands.filter(|other| has(&other.subjects(OperandKind::ExecutionModel), stage));
        let demanded_elsewhere: Vec<_> =
            own.map(|other| choices(other)[0]).filter(|mode| !has(&rivals, mode)).collect();
        let module = |modes: &[&Entry]| with_modes(stage.name(), &[&demanded_elsewhere, modes].concat());
        let twins = vec![module(&rivals[..1])];
        if clause.demand()[0] == "one" {
            trials.push(Trial::new(stage.name(), "mode-missing", vec![module(&[])], twins.clone()));
        }
        if rivals.len() > 1 {
            trials.push(Trial::new(stage.name(), "mode-conflict", rivals.windows(2).map(module).collect(), twins));
        }
    }
    trials
}
