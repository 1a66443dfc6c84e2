//! Merges a fragment, a small file in the format of Khronos's grammar, into one of Khronos's files.
//!
//! `update-grammar` includes this file too, so it uses nothing else of the build step.

use std::path::Path;

use serde_json::Value;

pub const SUFFIX: &str = ".grammar.json";
pub const CORE: &str = "spirv.core.grammar.json";

/// The middle of `extinst.STEM.grammar.json`. Every other file is about the core grammar.
pub fn set_of(path: &Path) -> Option<&str> {
    path.file_name()?.to_str()?.strip_prefix("extinst.")?.strip_suffix(SUFFIX)
}

/// What a fragment did. The grammar covers it if both lists are empty.
#[derive(Default)]
pub struct Outcome {
    /// The names of the entries and kinds that it added or changed.
    pub changed: Vec<String>,
    /// A sentence for each entry or kind that was left out because the grammar contradicts it.
    pub disagreements: Vec<String>,
}

/// The keys of an instruction or of an enumerant.
struct Keys {
    list: &'static str,
    name: &'static str,
    number: &'static str,
    operands: &'static str,
}

const INSTRUCTION: Keys = Keys { list: "instructions", name: "opname", number: "opcode", operands: "operands" };
const ENUMERANT: Keys = Keys { list: "enumerants", name: "enumerant", number: "value", operands: "parameters" };

/// `grammar` is null for an instruction set that Khronos's files lack.
pub fn merge(grammar: &mut Value, fragment: &Value) -> Outcome {
    let mut outcome = Outcome::default();
    if grammar.is_null() {
        grammar["revision"] = fragment["revision"].as_u64().unwrap_or(0).into();
    }
    INSTRUCTION.merge_all(grammar, fragment, &mut outcome);
    for kind in elements(&fragment["operand_kinds"]) {
        let (kinds, name) = (list(grammar, "operand_kinds"), text(&kind["kind"]));
        match kinds.iter_mut().find(|known| known["kind"] == name) {
            Some(known) if known["category"] == kind["category"] => ENUMERANT.merge_all(known, kind, &mut outcome),
            Some(known) => outcome.disagreements.push(format!("{name}: the grammar makes it a {}", known["category"])),
            None => {
                kinds.push(kind.clone());
                outcome.changed.push(name.into());
                outcome.changed.extend(elements(&kind["enumerants"]).iter().map(|new| text(&new["enumerant"]).into()));
            }
        }
    }
    outcome
}

impl Keys {
    fn merge_all(&self, owner: &mut Value, fragment: &Value, outcome: &mut Outcome) {
        for entry in elements(&fragment[self.list]) {
            let name = text(&entry[self.name]);
            match self.merge(list(owner, self.list), entry) {
                Ok(has_changed) => outcome.changed.extend(has_changed.then(|| name.into())),
                Err(cause) => outcome.disagreements.push(format!("{name}: {cause}")),
            }
        }
    }

    /// Returns whether the entries have changed.
    fn merge(&self, entries: &mut Vec<Value>, entry: &Value) -> Result<bool, String> {
        let names = self.names(entry);
        let has_same_number = |known: &Value| number(&known[self.number]) == number(&entry[self.number]);
        let namesake = entries.iter_mut().find(|known| self.names(known).iter().any(|name| names.contains(name)));
        match namesake {
            Some(known) if has_same_number(known) => {
                let amended = self.amend(known.clone(), entry)?;
                Ok(std::mem::replace(known, amended) != *known)
            }
            Some(known) => Err(format!("the grammar gives it the number {}", known[self.number])),
            None => {
                if let Some(known) = entries.iter().find(|known| has_same_number(known)) {
                    return Err(format!("the grammar gives its number to {}", text(&known[self.name])));
                }
                entries.push(entry.clone());
                Ok(true)
            }
        }
    }

    fn amend(&self, mut known: Value, entry: &Value) -> Result<Value, String> {
        let corrects = entry["corrects"] == true;
        let (old_names, new_names) = (self.names(&known), self.names(entry));
        if !old_names.contains(&entry[self.name]) {
            known[self.name] = entry[self.name].clone();
        }
        let name = known[self.name].clone();
        add(&mut known, "aliases", old_names.iter().chain(&new_names).filter(|alias| **alias != name));
        for key in ["capabilities", "extensions"] {
            match entry.get(key) {
                Some(new) if corrects && elements(new) != elements(&known[key]) => known[key] = new.clone(),
                _ => add(&mut known, key, elements(&entry[key]).iter()),
            }
        }
        if let Some(operands) = entry.get(self.operands) {
            let (old, new) = (layout(&known[self.operands]), layout(operands));
            if old != new && (corrects || extends(&new, &old)) {
                known[self.operands] = operands.clone();
            } else if !extends(&old, &new) {
                return Err(format!("the grammar gives it the operands ({})", old.join(", ")));
            }
        }
        Ok(known)
    }

    fn names(&self, entry: &Value) -> Vec<Value> {
        [&entry[self.name]].into_iter().chain(elements(&entry["aliases"])).cloned().collect()
    }
}

/// The kind and quantifier of each operand, such as `IdRef?`.
fn layout(operands: &Value) -> Vec<String> {
    elements(operands).iter().map(|operand| [text(&operand["kind"]), text(&operand["quantifier"])].concat()).collect()
}

/// Whether the operands are the same, but for later ones that may be left out.
fn extends(longer: &[String], shorter: &[String]) -> bool {
    longer.strip_prefix(shorter).is_some_and(|later| later.iter().all(|operand| operand.ends_with(['?', '*'])))
}

/// Adds the items that a list lacks.
fn add<'a>(owner: &mut Value, key: &str, items: impl Iterator<Item = &'a Value>) {
    for item in items {
        if !elements(&owner[key]).contains(item) {
            list(owner, key).push(item.clone());
        }
    }
}

fn list<'a>(owner: &'a mut Value, key: &str) -> &'a mut Vec<Value> {
    if !owner[key].is_array() {
        owner[key] = Value::Array(Vec::new());
    }
    owner[key].as_array_mut().expect("it has been made an array")
}

/// The elements of a JSON array; none if it is absent.
pub fn elements(array: &Value) -> &[Value] {
    array.as_array().map_or(&[], Vec::as_slice)
}

fn text(string: &Value) -> &str {
    string.as_str().unwrap_or_default()
}

/// The grammar writes a number as such, or as a string of decimal or hexadecimal digits.
pub fn number(json: &Value) -> Option<u32> {
    let digits = json.as_str().map_or_else(|| json.to_string(), str::to_owned);
    digits.strip_prefix("0x").map_or(digits.parse(), |digits| u32::from_str_radix(digits, 16)).ok()
}
