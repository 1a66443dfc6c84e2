//! Trials of the `operand` statements.

use spvet::grammar::{Category, Entry, Operand, OperandKind, Quantity};

use crate::module::Module;
use crate::notation::{Clause, RULES, Tokens, enumerants, has, opcodes, others};
use crate::trial::{Trial, each};

/// Where a clause leaves the choice, these come first: all their operands are plain values.
const SIMPLE_HOSTS: Tokens = &["MemoryBarrier", "ControlBarrier", "AtomicLoad", "AtomicCompareExchange", "ImageRead"];

/// A value or a bit that no kind of operand has.
const UNKNOWN: u32 = 1 << 30;

struct Role {
    kind: OperandKind,
    /// `NAME`, `KIND` or `KIND.NAME`.
    operand: &'static str,
    /// The instructions that have it, the simple ones first.
    hosts: Vec<&'static Entry>,
}

impl Role {
    fn named(name: &'static str) -> Self {
        let [":", kind, "=", operand, rest @ ..] = RULES.definition("role", name).unwrap() else { panic!("{name}") };
        let listed = opcodes(rest.get(1..).unwrap_or(&["*"]));
        let mut role = Self { kind: OperandKind::from_name(kind).unwrap(), operand, hosts: Vec::new() };
        let ordered = opcodes(SIMPLE_HOSTS).into_iter().filter(|host| has(&listed, host)).chain(listed.clone());
        role.hosts = ordered.filter(|host| host.operands().iter().any(|operand| role.takes(operand))).collect();
        role
    }

    fn takes(&self, operand: &Operand) -> bool {
        let (kind, name) = (operand.kind().name(), operand.name().replace(' ', ""));
        [kind, &name, &format!("{kind}.{name}")].contains(&self.operand)
    }

    fn module(&self, host: &Entry, model: &'static str, value: u32) -> Module {
        let mut module = Module::new(model);
        let is_given = |operand: &&Operand| operand.quantity() == Quantity::One || self.takes(operand);
        let argument = |operand: &Operand| match operand.kind().category() {
            _ if !self.takes(operand) => module.argument(operand),
            Category::Id => module.constant(value),
            Category::Mask => {
                let bits: Vec<_> = self.kind.enumerants().iter().filter(|bit| bit.value() & value != 0).collect();
                let parameters: Vec<_> = bits.iter().map(|bit| module.arguments(bit.operands())).collect();
                let names: Vec<_> = ["None"].into_iter().chain(bits.iter().map(|bit| bit.name())).collect();
                format!("{} {}", names.join("|"), parameters.join(" "))
            }
            _ => self.kind.enumerant(value).unwrap().name().into(),
        };
        let operands: Vec<_> = host.operands().iter().filter(is_given).map(argument).collect();
        module.add(host, &operands.join(" "));
        module
    }

    fn trial(&self, name: &str, clause: &Clause) -> Option<Trial> {
        let listed = opcodes(clause.part("of").unwrap_or(&["*"]));
        let hosts: Vec<_> = self.hosts.iter().copied().filter(|host| has(&listed, host)).collect();
        let values = |entries: Vec<&Entry>| entries.iter().map(|entry| entry.value()).collect::<Vec<_>>();
        let named = |names| values(enumerants(names, self.kind));
        // What the clause is for; in a mask, it goes along with the other bits.
        let (host, given) = (*hosts.first()?, clause.part("with").map_or(0, |names| named(names)[0]));
        let is_mask = self.kind.category() == Category::Mask;
        let modules =
            |values: &[u32]| values.iter().map(|value| self.module(host, "GLCompute", value | given)).collect();
        let (failing, twins) = match clause.demand() {
            ["has", names @ ..] if is_mask => (modules(&[0]), modules(&named(names))),
            ["has", names @ ..] => (modules(&values(others(names, self.kind))), modules(&named(names))),
            ["lacks", names @ ..] => (modules(&named(names)), modules(&values(others(names, self.kind)))),
            ["optional", names @ ..] => {
                let pairs: Vec<_> = named(names).windows(2).map(|pair| pair[0] | pair[1]).collect();
                (modules(&pairs), modules(&named(names)))
            }
            ["known"] => (modules(&[UNKNOWN]), modules(&named(&["*"]))),
            ["on", names @ .., _words] => {
                let (allowed, module) = (opcodes(names), |host: &&Entry| self.module(host, "GLCompute", given));
                let (inside, outside): (Vec<_>, Vec<_>) = hosts.iter().partition(|host| has(&allowed, host));
                (outside.iter().take(1).map(module).collect(), inside.iter().map(module).collect())
            }
            ["in", models @ ..] => {
                let (kind, module) = (OperandKind::ExecutionModel, |model| self.module(host, model, given));
                (each(&others(models, kind), module), each(&enumerants(models, kind), module))
            }
            ["needs", condition @ ..] => {
                return Some(Trial::of_condition(
                    name,
                    "operand-type",
                    condition,
                    self.module(host, "GLCompute", given),
                ));
            }
            _ => return None,
        };
        Some(Trial::new(name, "operand-type", failing, twins))
    }
}

pub fn trials(clause: &Clause) -> Vec<Trial> {
    clause.subjects.iter().filter_map(|name| Role::named(name).trial(name, clause)).collect()
}
