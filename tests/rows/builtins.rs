//! Trials of the `builtin` and `kernel-builtin` statements.

use spvet::grammar::{Entry, OperandKind};

use crate::module::{Bindings, Module};
use crate::notation::{Clause, Tokens, enumerants, others};
use crate::trial::{Trial, each};

/// How an entry point has a built-in.
#[derive(Clone, Copy)]
struct Declaration {
    builtin: &'static Entry,
    model: &'static str,
    storage: &'static str,
    ty: Tokens,
    is_member: bool,
    /// The length of an array around it or its block.
    length: Option<u32>,
    decoration: Option<&'static Entry>,
    mode: Option<&'static Entry>,
}

/// No built-in has this type.
const WRONG_TYPE: Tokens = &["float", "<", "64", ">"];
const PRIMITIVES: u32 = 2;

impl Declaration {
    fn module(self) -> Module {
        let mut module = Module::new(self.model);
        let own = module.example(self.ty, &mut Bindings::new()).expect("a type that fits the pattern");
        let ty = if self.is_member { module.declare(format!("OpTypeStruct {own}")) } else { own };
        let data = self.length.map_or(ty.clone(), |length| module.array(&ty, length));
        let (variable, name) = (module.variable(self.storage, &data, ""), self.builtin.name());
        let target = if self.is_member { format!("{ty} 0") } else { variable };
        module.decorations.push(match self.is_member {
            true => format!("OpDecorate {ty} Block\nOpMemberDecorate {target} BuiltIn {name}"),
            false => format!("OpDecorate {target} BuiltIn {name}"),
        });
        module.modes.push(format!("OpExecutionMode %main OutputPrimitivesEXT {PRIMITIVES}"));
        self.decoration.into_iter().for_each(|decoration| module.decorate(&target, decoration));
        self.mode.into_iter().for_each(|mode| module.add_mode(mode));
        module
    }

    fn trial(self, demand: Tokens) -> Option<Trial> {
        let subject = format!("{} in {}", self.builtin.name(), self.model);
        let one_each =
            |rule, failing: Self, twin: Self| Trial::new(&subject, rule, vec![failing.module()], vec![twin.module()]);
        let first = |names, kind| enumerants(names, kind).first().copied();
        Some(match demand {
            ["in", models @ ..] => {
                let (kind, module) = (OperandKind::ExecutionModel, |model| Self { model, ..self }.module());
                let (failing, twins) = (each(&others(models, kind), module), each(&enumerants(models, kind), module));
                Trial::new(self.builtin.name(), "builtin-model", failing, twins)
            }
            ["storage", classes @ ..] => {
                let (kind, module) = (OperandKind::StorageClass, |storage| Self { storage, ..self }.module());
                // A clause for some stages sees only their inputs and outputs.
                let wrong = ["Input", "Output", "Private"].into_iter().find(|class| !classes.contains(class))?;
                Trial::new(subject, "builtin-storage", vec![module(wrong)], each(&enumerants(classes, kind), module))
            }
            ["is" | "arrayed", ty @ ..] => {
                Module::new(self.model).example(ty, &mut Bindings::new())?;
                one_each("builtin-type", Self { ty: WRONG_TYPE, ..self }, Self { ty, ..self })
            }
            ["element", ty @ ..] => {
                one_each("builtin-type", Self { ty, ..self }, Self { ty, length: Some(PRIMITIVES), ..self })
            }
            ["variable"] => one_each("builtin-type", Self { is_member: true, ..self }, self),
            ["sized", form] => {
                let sized =
                    |length| Self { is_member: *form == "block", length: Some(length), storage: "Output", ..self };
                one_each("builtin-type", sized(PRIMITIVES + 1), sized(PRIMITIVES))
            }
            ["decorated", names @ ..] => {
                one_each("builtin-needs", self, Self { decoration: first(names, OperandKind::Decoration), ..self })
            }
            ["mode", names @ ..] => {
                one_each("builtin-needs", self, Self { mode: first(names, OperandKind::ExecutionMode), ..self })
            }
            ["needs", condition @ ..] | ["accessing", "needs", condition @ ..] => {
                Trial::of_condition(subject, "builtin-needs", condition, self.module())
            }
            _ => return None,
        })
    }
}

pub fn trials(clause: &Clause) -> Vec<Trial> {
    let any_stage: Tokens = if clause.table == "builtin" { &["Fragment"] } else { &["Kernel"] };
    let models = enumerants(clause.part("for").unwrap_or(any_stage), OperandKind::ExecutionModel);
    let mut trials = Vec::new();
    for builtin in clause.subjects(OperandKind::BuiltIn) {
        for model in models.iter().map(|model| model.name()) {
            let plain = Declaration {
                builtin,
                model,
                storage: "Input",
                ty: &["int"],
                is_member: false,
                length: None,
                decoration: None,
                mode: None,
            };
            trials.extend(plain.trial(clause.demand()));
        }
    }
    trials
}
