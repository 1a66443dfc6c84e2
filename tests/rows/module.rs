//! Writes a module with one entry point, `%main`, around a few instructions.

use std::collections::BTreeMap;

use spvet::grammar::{Capability, Category, Entry, Operand, Quantity};

use crate::environment::Environment;
use crate::notation::{RULES, Tokens, opcodes, split, split_once};

/// The types that the variables of some patterns stand for.
pub type Bindings = BTreeMap<&'static str, String>;

#[derive(Clone)]
pub struct Module {
    model: &'static str,
    /// Besides those of the environment.
    pub capabilities: Vec<Capability>,
    pub import: Option<&'static str>,
    interface: Vec<String>,
    pub modes: Vec<String>,
    pub decorations: Vec<String>,
    /// The one at index N defines `%dN`.
    declarations: Vec<String>,
    pub body: Vec<String>,
}

impl Module {
    pub fn new(model: &'static str) -> Self {
        let [interface, modes, decorations, declarations, body] = Default::default();
        Self { model, capabilities: Vec::new(), import: None, interface, modes, decorations, declarations, body }
    }

    /// The id of a declaration, which is added unless the module has it.
    pub fn declare(&mut self, instruction: impl Into<String>) -> String {
        let instruction = instruction.into();
        let known = self.declarations.iter().position(|known| *known == instruction);
        self.declarations.extend(known.is_none().then_some(instruction));
        format!("%d{}", known.unwrap_or(self.declarations.len() - 1))
    }

    pub fn uint(&mut self) -> String {
        self.declare("OpTypeInt 32 0")
    }

    pub fn constant(&mut self, value: u32) -> String {
        let uint = self.uint();
        self.declare(format!("OpConstant {uint} {value}"))
    }

    pub fn array(&mut self, element: &str, length: u32) -> String {
        let length = self.constant(length);
        self.declare(format!("OpTypeArray {element} {length}"))
    }

    /// A variable that the entry point lists and uses.
    pub fn variable(&mut self, storage: &str, data: &str, initializer: &str) -> String {
        let pointer = self.declare(format!("OpTypePointer {storage} {data}"));
        let variable = self.declare(format!("OpVariable {pointer} {storage} {initializer}"));
        self.interface.push(variable.clone());
        self.body.push(format!("%loaded = OpLoad {data} {variable}"));
        variable
    }

    pub fn add_mode(&mut self, mode: &Entry) {
        let (form, parameters) = (id_suffix(mode), self.arguments(mode.operands()));
        self.modes.push(format!("OpExecutionMode{form} %main {} {parameters}", mode.name()));
    }

    /// `target` is an id, perhaps with the index of a member.
    pub fn decorate(&mut self, target: &str, decoration: &Entry) {
        let opcode = match (target.contains(' '), id_suffix(decoration)) {
            (false, form) => format!("OpDecorate{form}"),
            (true, "") => "OpMemberDecorate".into(),
            (true, _) => "OpMemberDecorateIdEXT".into(),
        };
        let parameters = self.arguments(decoration.operands());
        self.decorations.push(format!("{opcode} {target} {} {parameters}", decoration.name()));
    }

    /// Adds an instruction where its class belongs. `operands` start with its result type, if it has one.
    pub fn add(&mut self, instruction: &Entry, operands: &str) {
        let text = format!("{instruction} {operands}");
        if matches!(instruction.class(), Some("Type-Declaration" | "Constant-Creation")) {
            self.declare(text);
        } else {
            let has_result =
                instruction.operands().iter().any(|operand| operand.kind().category() == Category::ResultId);
            self.body.push(if has_result { format!("%result = {text}") } else { text });
        }
    }

    /// Something of the right form for each operand that must be given.
    pub fn arguments(&mut self, operands: &[Operand]) -> String {
        let needed = operands.iter().filter(|operand| operand.quantity() == Quantity::One);
        needed.map(|operand| self.argument(operand)).collect::<Vec<_>>().join(" ")
    }

    pub fn argument(&mut self, operand: &Operand) -> String {
        let kind = operand.kind();
        match kind.category() {
            Category::ResultId => String::new(),
            Category::Id if kind.name() == "IdResultType" || operand.name().ends_with("Type") => self.uint(),
            Category::Id if kind.name() == "IdMemorySemantics" => self.constant(0),
            Category::Id => self.constant(1),
            Category::String => "\"text\"".into(),
            Category::Enum | Category::Mask => {
                let first = &kind.enumerants()[0];
                format!("{} {}", first.name(), self.arguments(first.operands()))
            }
            _ => "1".into(),
        }
    }

    /// A type that fits a pattern, by the first of each choice. Nothing for the kinds of pattern that are left out.
    pub fn example(&mut self, pattern: Tokens, bound: &mut Bindings) -> Option<String> {
        let is_variable = |name: &str| name.len() <= 2 && name.starts_with(char::is_uppercase);
        if let [name, ":", rest @ ..] = pattern {
            let ty = self.example(rest, bound)?;
            return Some(bound.entry(name).or_insert(ty).clone());
        }
        if let Some((first, _)) = split_once(pattern, "|").or(split_once(pattern, "&")) {
            return self.example(first, bound);
        }
        if let Some((lane, count)) = split_once(pattern, "x") {
            let (lane, count) = (self.example(lane, bound)?, number(count, 2));
            return Some(if count == 1 { lane } else { self.declare(format!("OpTypeVector {lane} {count}")) });
        }
        Some(match pattern {
            ["const" | "fixed", rest @ ..] | ["(", rest @ .., ")"] => self.example(rest, bound)?,
            ["bool"] => self.declare("OpTypeBool"),
            ["int" | "uint" | "number", width @ ..] => self.declare(format!("OpTypeInt {} 0", number(width, 32))),
            ["sint", width @ ..] => self.declare(format!("OpTypeInt {} 1", number(width, 32))),
            ["float" | "ieee" | "_", width @ ..] => self.declare(format!("OpTypeFloat {}", number(width, 32))),
            [name, "(", arguments @ .., ")"] => self.composite(name, &split(arguments, ","), bound)?,
            [name] if bound.contains_key(name) => bound[name].clone(),
            [name] if is_variable(name) => self.example(&["float"], bound)?,
            [name] if name.starts_with("Type") => {
                let entry = opcodes(pattern).pop()?;
                let operands = self.arguments(entry.operands());
                self.declare(format!("{entry} {operands}"))
            }
            [name] => {
                let mut own = bound.clone();
                own.retain(|name, _| *name == "R");
                self.example(RULES.meaning("let", name)?, &mut own)?
            }
            _ => return None,
        })
    }

    fn composite(&mut self, name: &str, arguments: &[Tokens], bound: &mut Bindings) -> Option<String> {
        let count = arguments.get(1).map_or(2, |count| number(count, 2));
        let instruction = match (name, arguments) {
            ("vec", [lane, ..]) => format!("OpTypeVector {} {count}", self.example(lane, bound)?),
            ("mat", [column, ..]) => format!("OpTypeMatrix {} {count}", self.example(column, bound)?),
            ("array", [element, ..]) => return self.example(element, bound).map(|element| self.array(&element, count)),
            ("struct", members) => {
                let members: Option<Vec<_>> = members.iter().map(|member| self.example(member, bound)).collect();
                format!("OpTypeStruct {}", members?.join(" "))
            }
            ("ptr", [storage, pointee]) => {
                let storage = if storage[0].len() > 2 && storage[0].starts_with(char::is_uppercase) {
                    storage[0]
                } else {
                    "Workgroup"
                };
                format!("OpTypePointer {storage} {}", self.example(pointee, bound)?)
            }
            _ => return None,
        };
        Some(self.declare(instruction))
    }

    pub fn text(&self, environment: &Environment) -> String {
        let mut module = self.clone();
        let void = module.declare("OpTypeVoid");
        let signature = module.declare(format!("OpTypeFunction {void}"));
        let Self { model, capabilities, import, interface, modes, decorations, declarations, body } = module;
        let mut lines: Vec<_> =
            environment.declared().chain(capabilities).map(|capability| format!("OpCapability {capability}")).collect();
        lines.extend(import.map(|name| format!("%set = OpExtInstImport {name}")));
        lines.push(format!("OpMemoryModel {} {}", environment.addressing, environment.memory));
        lines.push(format!("OpEntryPoint {model} %main \"main\" {}", interface.join(" ")));
        lines.extend(modes.into_iter().chain(decorations));
        lines.extend(declarations.iter().enumerate().map(|(index, text)| format!("%d{index} = {text}")));
        lines.push(format!("%main = OpFunction {void} None {signature}\n%entry = OpLabel"));
        lines.extend(body);
        lines.join("\n") + "\nOpReturn\nOpFunctionEnd\n"
    }
}

/// The first number among the tokens.
fn number(tokens: Tokens, default: u32) -> u32 {
    tokens.iter().find_map(|token| token.parse().ok()).unwrap_or(default)
}

/// Modes and decorations that take ids have opcodes of their own.
fn id_suffix(enumerant: &Entry) -> &'static str {
    if enumerant.operands().iter().any(|operand| operand.kind().category() == Category::Id) { "Id" } else { "" }
}
