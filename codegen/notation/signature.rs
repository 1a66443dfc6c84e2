//! Signatures: a pattern for each operand of an instruction.

use proc_macro2::TokenStream;
use quote::quote;

use super::condition::Condition;
use super::cursor::Cursor;
use super::pattern::{Pattern, Variables};
use super::scope::{Scope, is_named};
use crate::codegen::khronos::{Category, Entry, Grammar, Quantifier};
use crate::codegen::support::Result;
use crate::codegen::vocabulary::LATER_OPERAND;

/// A signature as a row has it, for any number of instructions.
pub struct Written {
    /// Each with its name, if it is given one, and whether it may be defined later.
    operands: Vec<(Option<String>, Pattern, bool)>,
    /// Whether it need not list every operand.
    is_open: bool,
    result: Option<Pattern>,
    needs: Option<Condition>,
}

/// The same for one instruction.
#[derive(Clone)]
pub struct Signature {
    pub result: Option<Pattern>,
    pub slots: Vec<Slot>,
    pub needs: Option<Condition>,
}

#[derive(Clone)]
pub struct Slot {
    /// Among the arguments.
    pub place: usize,
    pub quantifier: Quantifier,
    /// How many words lie between the repeats of a repeated operand; otherwise 0.
    pub stride: usize,
    pub pattern: Pattern,
    pub may_be_later: bool,
}

impl Written {
    /// `([NAME =] [later] OPERAND, ... [, ..]) [-> RESULT] [needs CONDITION]`
    pub fn parse(scope: &Scope, cursor: &mut Cursor, family: &str) -> Result<Self> {
        let (mut variables, mut operands, mut is_open) = (Variables::new(family), Vec::new(), false);
        cursor.expect("(")?;
        while !cursor.eat(")") {
            if !operands.is_empty() {
                cursor.expect(",")?;
            }
            if cursor.eat("..") {
                is_open = true;
                cursor.expect(")")?;
                break;
            }
            let (name, may_be_later) = (cursor.label(), cursor.eat("later"));
            is_open |= name.is_some();
            operands.push((name, scope.pattern(cursor, &mut variables)?, may_be_later));
        }
        let result = cursor.eat("->").then(|| scope.pattern(cursor, &mut variables)).transpose()?;
        Ok(Self { operands, is_open, result, needs: scope.optional_condition(cursor, "needs")? })
    }

    /// Holds it against the grammar of one instruction.
    pub fn fit(&self, grammar: &Grammar, entry: &Entry) -> Result<Signature> {
        self.slots(grammar, entry)
            .map(|slots| Signature { result: self.result.clone(), slots, needs: self.needs.clone() })
            .map_err(|cause| format!("{}: {cause}", entry.name))
    }

    fn slots(&self, grammar: &Grammar, entry: &Entry) -> Result<Vec<Slot>> {
        let (arguments, given) = (entry.arguments(), self.operands.len());
        let declared = arguments.iter().filter(|operand| operand.name != LATER_OPERAND).count();
        if given > declared || given < declared && !self.is_open {
            return Err(format!("the grammar has {declared} operands, the row {given}"));
        }
        if entry.serial < grammar.instructions.len() && self.result.is_some() && !entry.has("IdResultType") {
            return Err("it has no result type".into());
        }
        let repeated = arguments.iter().filter(|operand| operand.quantifier == Quantifier::Repeated).count();
        let kind = |place: usize| &grammar.kinds[arguments[place].kind_index];
        let is_one_word = |place| {
            kind(place).name != "LiteralString" && kind(place).enumerants.iter().all(|it| it.operands.is_empty())
        };
        let mut slots = Vec::new();
        for (position, (name, pattern, may_be_later)) in self.operands.iter().enumerate() {
            let place = match name {
                Some(name) => arguments.iter().position(|it| is_named(it, name)).ok_or(format!("it has no {name}"))?,
                None => position,
            };
            if pattern.sort().is_some() && kind(place).category != Category::Id {
                return Err(format!("operand {} is a {}, not an id", place + 1, kind(place).name));
            }
            if !pattern.is_trivial() && !(0..place).all(is_one_word) {
                return Err(format!("operand {} follows one of varying length: use a function", place + 1));
            }
            let quantifier = arguments[place].quantifier;
            let stride = if quantifier == Quantifier::Repeated { repeated } else { 0 };
            slots.push(Slot { place, quantifier, stride, pattern: pattern.clone(), may_be_later: *may_be_later });
        }
        Ok(slots)
    }
}

impl Signature {
    /// The slots that ask more than a sort.
    pub fn demanding_slots(&self) -> impl Iterator<Item = &Slot> {
        self.slots.iter().filter(|slot| !slot.pattern.is_trivial())
    }

    /// Whether the sorts of the operands say it all.
    pub fn is_trivial(&self) -> bool {
        self.needs.is_none() && self.demanding_slots().next().is_none() && self.result.iter().all(Pattern::is_trivial)
    }

    /// An expression of the run-time type `Signature`.
    pub fn emit(&self, scope: &Scope) -> TokenStream {
        let slots = self.demanding_slots().map(|slot| {
            let (place, stride, pattern) = (slot.place as u8, slot.stride as u8, scope.emit_pattern(&slot.pattern));
            quote!(Slot { place: #place, stride: #stride, pattern: #pattern })
        });
        let (slots, needs) = (scope.pools.list("slots", slots), scope.emit_condition(self.needs.as_ref()));
        let result = self.result.as_ref().map(|result| scope.emit_pattern(result));
        let result = result.map_or(quote!(None), |result| quote!(Some(#result)));
        quote!(Signature { needs: #needs, result: #result, operands: #slots })
    }
}
