//! Trials of the `decoration` statements.

use spvet::grammar::{Entry, OperandKind};

use crate::module::{Bindings, Module};
use crate::notation::{Clause, RULES, Tokens, enumerants, has, opcodes, others};
use crate::trial::{Trial, each};

const MATRIX: Tokens = &["mat", "(", "f32", "x", "2", ")"];

/// A module in which some decorations share a target of a kind that `on` names.
fn on(kind: Tokens, decorations: &[&Entry]) -> Module {
    let mut module = Module::new("Fragment");
    let uint = module.uint();
    let target = match kind[0] {
        "member" => {
            let matrix = module.example(MATRIX, &mut Bindings::new()).unwrap();
            module.declare(format!("OpTypeStruct {matrix}")) + " 0"
        }
        "id" | "nontype" | "value" | "pointer" | "variable" | "global" | "object" => {
            module.variable("Input", &uint, "")
        }
        "constant" => module.constant(1),
        "Function" => "%main".into(),
        "TypeArray" => module.array(&uint, 1),
        name => {
            let instruction = opcodes(&kind[..1])[0];
            let operands = module.arguments(instruction.operands());
            if name.starts_with("Type") || name.contains("Constant") {
                module.declare(format!("{instruction} {operands}"))
            } else {
                module.add(instruction, &operands);
                "%result".into()
            }
        }
    };
    decorations.iter().for_each(|decoration| module.decorate(&target, decoration));
    module
}

/// A kind of target that the decoration may have. On another, it draws no further warning.
fn fit_target(decoration: &Entry) -> Tokens {
    let mut targets = RULES.clauses.iter().filter(|clause| clause.table == "decoration" && clause.demand()[0] == "on");
    let own = targets.find(|clause| has(&clause.subjects(OperandKind::Decoration), decoration));
    own.map_or(&["variable"], |clause| &clause.demand()[1..])
}

fn on_variable(decoration: &Entry, model: &'static str, storage: &str) -> Module {
    let mut module = Module::new(model);
    let uint = module.uint();
    let variable = module.variable(storage, &uint, "");
    module.decorate(&variable, decoration);
    module
}

pub fn trials(clause: &Clause) -> Vec<Trial> {
    let stages = clause.part("for").map(|stages| enumerants(stages, OperandKind::ExecutionModel));
    let model = stages.as_ref().map_or("Fragment", |stages| stages[0].name());
    let trial = |decoration: &'static Entry| {
        let name = decoration.name();
        Some(match clause.demand() {
            ["on", kinds @ ..] => {
                let wrong: [(Tokens, _); 2] = [(&["member"], "member"), (&["TypeBool"], "id")];
                let failing =
                    wrong.iter().filter(|(_, noun)| !kinds.contains(noun)).map(|(kind, _)| on(kind, &[decoration]));
                let twins = kinds.split(|&sign| sign == "|").map(|kind| on(kind, &[decoration]));
                Trial::new(name, "decoration-target", failing.collect(), twins.collect())
            }
            ["storage", classes @ ..] => {
                let (kind, module) = (OperandKind::StorageClass, |storage| on_variable(decoration, model, storage));
                let mut wrong = others(classes, kind);
                wrong.retain(|class| stages.is_none() || matches!(class.name(), "Input" | "Output"));
                Trial::new(name, "decoration-storage", each(&wrong, module), each(&enumerants(classes, kind), module))
            }
            ["in", models @ ..] => {
                let (kind, module) = (OperandKind::ExecutionModel, |model| on_variable(decoration, model, "Output"));
                let wrong = stages.clone().unwrap_or_else(|| others(models, kind));
                Trial::new(name, "interface-decoration", each(&wrong, module), each(&enumerants(models, kind), module))
            }
            ["excludes", rivals @ ..] => {
                let rivals = enumerants(rivals, OperandKind::Decoration);
                let target = fit_target(decoration);
                let failing = rivals.iter().map(|rival| on(target, &[decoration, rival])).collect();
                Trial::new(name, "decoration-conflict", failing, vec![on(target, &[decoration])])
            }
            ["needs", condition @ ..] => {
                Trial::of_condition(name, "decoration-unavailable", condition, on(&["variable"], &[decoration]))
            }
            _ => return None,
        })
    };
    clause.subjects(OperandKind::Decoration).into_iter().filter_map(trial).collect()
}
