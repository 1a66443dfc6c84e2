//! Trials of the signatures of instructions, as far as they are made of numbers, composites and pointers.

use spvet::grammar::{Category, Entry, ExtSet, Op, Operand, Quantity};

use crate::module::{Bindings, Module};
use crate::notation::{Clause, RULES, Tokens, named, opcodes, split, split_once};
use crate::trial::Trial;

/// An instruction with the first alternative of a signature.
struct Form {
    instruction: &'static Entry,
    /// The quoted name of its extended set.
    import: Option<&'static str>,
    operands: Vec<Tokens>,
    result: Option<Tokens>,
}

/// A part of an instruction that is given a type which no such signature takes.
#[derive(Clone, Copy, PartialEq)]
enum Spoiled {
    Result,
    Operand(usize),
}

impl Form {
    fn module(&self, spoiled: Option<Spoiled>) -> Option<Module> {
        let (mut module, mut bound) = (Module::new("GLCompute"), Bindings::new());
        let (odd, result) =
            (module.declare("OpTypeOpaque \"odd\""), module.example(self.result.unwrap_or(&["int"]), &mut bound)?);
        bound.insert("R", result.clone());
        let is_result = |operand: &&Operand| matches!(operand.kind().name(), "IdResultType" | "IdResult");
        let mut words = Vec::new();
        if self.import.is_some()
            || self.instruction.operands().iter().any(|operand| operand.kind().name() == "IdResultType")
        {
            words.push(if spoiled == Some(Spoiled::Result) { odd.clone() } else { result });
        }
        words.extend(self.import.map(|_| format!("%set {}", self.instruction.name())));
        for (index, operand) in self.instruction.operands().iter().filter(|operand| !is_result(operand)).enumerate() {
            match self.pattern(index) {
                Some(pattern) if operand.kind().category() == Category::Id => {
                    let ty = module.example(pattern, &mut bound)?;
                    let is_spoiled = spoiled == Some(Spoiled::Operand(index));
                    words.push(module.declare(if is_spoiled {
                        format!("OpUndef {odd}")
                    } else {
                        format!("OpConstantNull {ty}")
                    }));
                }
                None if operand.quantity() == Quantity::One => words.push(module.argument(operand)),
                None if (index..self.operands.len()).all(|later| self.pattern(later).is_none()) => break,
                _ => return None,
            }
        }
        module.import = self.import;
        module.add(if self.import.is_some() { Op::ExtInst.entry()? } else { self.instruction }, &words.join(" "));
        Some(module)
    }

    /// Nothing if the signature says nothing of the operand.
    fn pattern(&self, index: usize) -> Option<Tokens> {
        self.operands.get(index).copied().filter(|pattern| !matches!(pattern, [] | ["_" | ".."]))
    }

    fn trial(&self, rule: &'static str) -> Option<Trial> {
        let operands = (0..self.operands.len()).filter(|&index| self.pattern(index).is_some()).map(Spoiled::Operand);
        let failing = operands.chain(self.result.map(|_| Spoiled::Result)).map(|part| self.module(Some(part)));
        Some(Trial::new(self.instruction, rule, failing.collect::<Option<_>>()?, vec![self.module(None)?]))
    }
}

pub fn is_signature(clause: &Clause) -> bool {
    clause.table.is_empty() && clause.demand().first() == Some(&"(")
}

pub fn trials(clause: &Clause) -> Vec<Trial> {
    let first = split(clause.demand(), "else")[0];
    let (operands, result) =
        split_once(first, "->").map_or((first, None), |(operands, result)| (operands, Some(result)));
    let (["(", operands @ .., ")"], None, None) = (operands, split_once(first, "needs"), clause.part("with")) else {
        return Vec::new();
    };
    let import = RULES.definition("import", clause.set[0]).map(|rest| rest[1]);
    let instructions = match import.and_then(|name| ExtSet::from_name(name.trim_matches('"'))) {
        Some(set) => named(clause.subjects, &set.instructions().iter().collect::<Vec<_>>()),
        None if clause.set[0] == "Op" => opcodes(clause.subjects),
        None => Vec::new(),
    };
    let rule = split_once(clause.set, "as").map_or("operand-type", |(_, rule)| rule[0]);
    let form = |instruction| Form { instruction, import, operands: split(operands, ","), result };
    instructions.into_iter().filter_map(|instruction| form(instruction).trial(rule)).collect()
}
