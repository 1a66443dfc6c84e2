//! Rows: the signature, limits and functions of instructions and of enumerants with parameters.

use std::collections::{BTreeMap, BTreeSet};

use proc_macro2::TokenStream;
use quote::quote;

use super::Result;
use super::catalogue::Citation;
use super::khronos::{Category, Entry, Grammar, Quantifier};
use super::notation::{Cursor, Pattern, Scope, Section, Sort, Sources, Variables, function};
use super::vocabulary::LATER_OPERAND;

/// An operand, as the serial number of its entry and its place among the arguments.
pub type OperandKey = (usize, usize);

#[derive(Default)]
pub struct Rows {
    /// Expressions of the run-time type `Step`, by serial number. Signatures come first.
    steps: BTreeMap<usize, Vec<(Order, TokenStream)>>,
    pub sorts: BTreeMap<OperandKey, Sort>,
    pub forward: BTreeSet<OperandKey>,
    /// The entries that have a signature or a function of their own.
    pub covered: BTreeSet<usize>,
    /// The functions of rows that wait for a later grammar. They are type-checked, and do not count as unused.
    waiting: Vec<TokenStream>,
}

/// Errors come before warnings, and a function runs only on an instruction that fits its signatures.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Order {
    Signature,
    Limit,
    Function,
    Lenient,
}

struct Alternative {
    /// Each with whether it may refer forward.
    operands: Vec<(Pattern, bool)>,
    /// Whether it ends in `..`.
    open: bool,
    result: Option<Pattern>,
    condition: TokenStream,
}

pub fn compile(scope: &mut Scope, sources: &mut Sources) -> Result<Rows> {
    let mut rows = Rows::default();
    sources.each_row(|cursor, section| {
        let subjects = cursor.subjects(scope.grammar, &section.family)?;
        cursor.expect(":")?;
        cursor.list(";", |cursor| rows.clause(scope, cursor, section, &subjects)).map(drop)
    })?;
    Ok(rows)
}

impl Rows {
    /// `CHECK [when CONDITION] [as RULE] [@VUID] [LEVEL]`, or `then FUNCTION [when CONDITION]`.
    fn clause(&mut self, scope: &mut Scope, cursor: &mut Cursor, section: &Section, subjects: &[&Entry]) -> Result<()> {
        let same_for_all = |code: TokenStream| vec![code; subjects.len()];
        let (order, rule, checks) = if cursor.eat("then") {
            let function = function(cursor)?;
            if subjects.is_empty() {
                self.waiting.push(function.clone());
            }
            (Order::Function, None, same_for_all(quote!(Check::Call(#function))))
        } else if cursor.eat("in") {
            let models = scope.enum_set(cursor, "ExecutionModel")?;
            (Order::Limit, Some("execution-model"), same_for_all(quote!(Check::Models(#models))))
        } else if cursor.eat("needs") {
            let condition = scope.condition(cursor)?;
            (Order::Limit, Some("instruction-needs"), same_for_all(quote!(Check::Needs(&#condition))))
        } else {
            let alternatives = cursor.list("else", |cursor| Alternative::parse(scope, cursor, &section.family))?;
            let checks = subjects.iter().map(|entry| self.signature(scope.grammar, entry, &alternatives));
            (Order::Signature, Some(section.rule.as_str()), checks.collect::<Result<_>>()?)
        };
        let when = scope.optional_condition(cursor, "when")?;
        let citation = if rule.is_some() { Citation::parse(cursor)? } else { Citation::default() };
        let cite = scope.catalogue.cite(&citation, rule.unwrap_or("operand-type"))?;
        let lenient = citation.level.is_some_and(|level| level != "Error");
        for (entry, check) in subjects.iter().zip(checks) {
            if order != Order::Limit {
                self.covered.insert(entry.serial);
            }
            if !check.is_empty() {
                let step = quote!(Step { when: #when, check: #check, cite: #cite });
                self.steps.entry(entry.serial).or_default().push((if lenient { Order::Lenient } else { order }, step));
            }
        }
        Ok(())
    }

    /// Records the sorts that a signature implies, and returns its check: nothing where the sorts say it all.
    fn signature(&mut self, grammar: &Grammar, entry: &Entry, alternatives: &[Alternative]) -> Result<TokenStream> {
        let compiled = alternatives.iter().map(|alternative| self.alternative(grammar, entry, alternative));
        let compiled = compiled.collect::<Result<Vec<_>>>().map_err(|cause| format!("{}: {cause}", entry.name))?;
        if let [Alternative { operands, result, condition, .. }] = alternatives
            && operands.iter().map(|(pattern, _)| pattern).chain(result).all(|pattern| pattern.trivial)
            && condition.to_string() == "None"
        {
            return Ok(TokenStream::new());
        }
        Ok(quote!(Check::Signature(&[#(#compiled),*])))
    }

    fn alternative(&mut self, grammar: &Grammar, entry: &Entry, alternative: &Alternative) -> Result<TokenStream> {
        let (arguments, given) = (entry.arguments(), alternative.operands.len());
        let declared = arguments.iter().filter(|operand| operand.name != LATER_OPERAND).count();
        if given > declared || given < declared && !alternative.open {
            return Err(format!("the grammar has {declared} operands, the row {given}"));
        }
        let is_core = entry.serial < grammar.instructions.len();
        if is_core && alternative.result.is_some() && !entry.has("IdResultType") {
            return Err("it has no result type".into());
        }
        let stride = arguments.iter().filter(|operand| operand.quantifier == Quantifier::Repeated).count() as u8;
        let (mut slots, mut fixed_place) = (Vec::new(), true);
        for (place, (operand, (pattern, later))) in arguments.iter().zip(&alternative.operands).enumerate() {
            let kind = &grammar.kinds[operand.kind_index];
            if let Some(sort) = pattern.sort {
                if kind.category != Category::Id {
                    return Err(format!("operand {} is a {}, not an id", place + 1, kind.name));
                }
                let known = self.sorts.entry((entry.serial, place)).or_insert(sort);
                *known = if *known == sort { sort } else { Sort::Any };
            }
            if *later {
                self.forward.insert((entry.serial, place));
            }
            if !pattern.trivial {
                if !fixed_place {
                    return Err(format!("operand {} follows one of varying length: use a function", place + 1));
                }
                let stride = if operand.quantifier == Quantifier::Repeated { stride } else { 0 };
                let (place, code) = (place as u8, &pattern.code);
                slots.push(quote!(Slot::new(#place, #stride, const { #code })));
            }
            fixed_place &=
                kind.name != "LiteralString" && kind.enumerants.iter().all(|value| value.operands.is_empty());
        }
        let result = alternative.result.as_ref().map_or(quote!(Pattern::Any), |pattern| pattern.code.clone());
        let condition = &alternative.condition;
        Ok(quote!(Signature::new(const { #condition }, const { #result }, const { &[#(#slots),*] })))
    }

    pub fn has_steps(&self, entry: &Entry) -> bool {
        self.steps.contains_key(&entry.serial)
    }

    pub fn emit(&self, grammar: &Grammar) -> TokenStream {
        // Rows name many entries at once, so equal lists are emitted once.
        let mut lists: BTreeMap<String, (usize, TokenStream)> = BTreeMap::new();
        let names: Vec<_> = (grammar.entries())
            .map(|entry| {
                let mut steps: Vec<_> = self.steps.get(&entry.serial).into_iter().flatten().collect();
                steps.sort_by_key(|(order, _)| *order);
                let steps = steps.iter().map(|(_, step)| step);
                let (code, next) = (quote!(&[#(#steps),*]), lists.len());
                quote::format_ident!("STEPS_{}", lists.entry(code.to_string()).or_insert((next, code)).0)
            })
            .collect();
        let lists = lists.values().map(|(number, code)| {
            let name = quote::format_ident!("STEPS_{number}");
            quote!(static #name: &[Step] = #code;)
        });
        let (count, waiting) = (names.len(), &self.waiting);
        quote! {
            #(const _: Check = Check::Call(#waiting);)*
            #(#lists)*
            static STEPS: [&[Step]; #count] = [#(#names),*];
        }
    }
}

impl Alternative {
    /// `(OPERAND, ...) [-> RESULT] [if CONDITION]`
    fn parse(scope: &Scope, cursor: &mut Cursor, family: &str) -> Result<Self> {
        let (mut variables, mut operands, mut open) = (Variables::new(family), Vec::new(), false);
        cursor.expect("(")?;
        while !cursor.eat(")") {
            if open {
                return Err("nothing may follow `..`".into());
            }
            if !operands.is_empty() {
                cursor.expect(",")?;
            }
            open = cursor.eat("..");
            if !open {
                let later = cursor.eat("later");
                operands.push((scope.pattern(cursor, &mut variables)?, later));
            }
        }
        let result = cursor.eat("->").then(|| scope.pattern(cursor, &mut variables)).transpose()?;
        Ok(Self { operands, open, result, condition: scope.optional_condition(cursor, "if")? })
    }
}
