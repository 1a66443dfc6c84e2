//! Rows: the signatures, limits and functions of instructions, and of enumerants with their parameters.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::rc::Rc;

use proc_macro2::TokenStream;
use quote::quote;

use super::catalogue::Level;
use super::khronos::{Entry, ExtSet, Grammar};
use super::notation::{
    Clause, Condition, Cursor, Qualifiers, Scope, Section, Signature, Sort, Sources, Written, function,
};
use super::pool::list_at;
use super::support::Result;

/// An operand, as the serial number of its entry and its place among the arguments.
type OperandKey = (usize, usize);

/// One clause of a row, for one entry.
pub type Step<'g> = Clause<'g, (Check, Guard)>;

#[derive(Clone)]
pub enum Check {
    /// One of these must fit.
    Signatures(Vec<Signature>),
    /// An `EnumSet` of execution models.
    Models(TokenStream),
    Needs(Condition),
    Call(TokenStream),
}

#[derive(Clone)]
pub enum Guard {
    Always,
    /// Some operand has one of these `Traits`.
    Any(TokenStream),
    Fits(Signature),
}

#[derive(Default)]
pub struct Rows<'g> {
    /// By serial number, in the order in which they run.
    steps: BTreeMap<usize, Vec<Rc<Step<'g>>>>,
    /// Where each run of steps lies in the pool. Rows for many entries share their steps, which are emitted once.
    places: RefCell<BTreeMap<Vec<*const Step<'g>>, Range<u16>>>,
    sorts: BTreeMap<OperandKey, Sort>,
    forward: BTreeSet<OperandKey>,
    /// The entries that have a signature or a function of their own.
    pub covered: BTreeSet<usize>,
    /// Those that ask something of a device.
    pub asking: BTreeSet<usize>,
}

impl Step<'_> {
    /// Whether most instructions skip it: it is for operands of some kind, or its rule is off by default.
    fn is_rare(&self) -> bool {
        matches!(self.demand.1, Guard::Any(_)) || self.cite.level == Level::Allow
    }

    /// Errors come before warnings, and a function runs only on an instruction that fits its signatures.
    fn order(&self) -> (bool, bool, u8) {
        let kind = match self.demand.0 {
            Check::Signatures(_) => 0,
            Check::Models(_) | Check::Needs(_) => 1,
            Check::Call(_) => 2,
        };
        (self.is_rare(), self.cite.level != Level::Error, kind)
    }

    fn emit_step(&self, scope: &Scope) -> TokenStream {
        let signatures = |all: &[Signature]| scope.pools.list("signatures", all.iter().map(|it| it.emit(scope)));
        let (variant, field) = match &self.demand.0 {
            Check::Signatures(alternatives) => (quote!(Signatures), signatures(alternatives)),
            Check::Models(models) => (quote!(Models), models.clone()),
            Check::Needs(condition) => (quote!(Needs), scope.emit_condition(Some(condition))),
            Check::Call(function) => {
                let index = scope.pools.index("row_functions", function.clone());
                (quote!(Call), quote!(#index))
            }
        };
        let guard = match &self.demand.1 {
            Guard::Always => quote!(Guard::Always),
            Guard::Any(traits) => quote!(Guard::Any(#traits)),
            Guard::Fits(signature) => {
                let signature = signatures(std::slice::from_ref(signature));
                quote!(Guard::Fits(#signature))
            }
        };
        self.emit(scope, &quote!(Step { check: Check::#variant(#field), guard: #guard }))
    }
}

impl<'g> Rows<'g> {
    pub fn compile(scope: &Scope<'g>, sources: &mut Sources) -> Result<Self> {
        let mut rows = Self::default();
        sources.each_row(|cursor, section| {
            let subjects = scope.subjects(cursor, &section.family)?;
            cursor.expect(":")?;
            cursor.list(";", |cursor| rows.clause(scope, cursor, section, &subjects)).map(drop)
        })?;
        rows.steps.values_mut().for_each(|steps| steps.sort_by_key(|step| step.order()));
        Ok(rows)
    }

    /// `CHECK [with GUARD]`, and what follows the demand of any clause.
    fn clause(&mut self, scope: &Scope<'g>, cursor: &mut Cursor, section: &Section, subjects: &[&Entry]) -> Result<()> {
        let written = |cursor: &mut Cursor| Written::parse(scope, cursor, &section.family);
        let (rule, check, alternatives) = if cursor.eat("then") {
            ("operand-type", Check::Call(function(cursor, "rules")?), Vec::new())
        } else if cursor.eat("in") {
            ("execution-model", Check::Models(scope.parse_enum_set(cursor, "ExecutionModel")?), Vec::new())
        } else if cursor.eat("needs") {
            ("instruction-needs", Check::Needs(scope.condition(cursor)?), Vec::new())
        } else {
            (section.rule.as_str(), Check::Signatures(Vec::new()), cursor.list("else", written)?)
        };
        let (guard, fitting) = match cursor.eat("with") {
            true if cursor.eat("any") => (Guard::Any(cursor.parenthesized(|it| scope.parse_traits(it))?), None),
            true => (Guard::Always, Some(written(cursor)?)),
            false => (Guard::Always, None),
        };
        let mut step =
            scope.clause(cursor, (check, guard), rule, Qualifiers { of: true, stages: true, level: None })?;
        if let (None, Some(hosts)) = (&step.hosts, &section.hosts) {
            step.hosts = Some(scope.choices(&mut Cursor::of_word(hosts), "Op")?);
        }
        let shared = Rc::new(step);
        for entry in subjects {
            let mut step = shared.clone();
            if let Some(fitting) = &fitting {
                let mut guard = fitting.fit(scope.grammar, entry)?;
                // Of a repeated operand, a guard sees only the first.
                guard.slots.iter_mut().for_each(|slot| slot.stride = 0);
                Rc::make_mut(&mut step).demand.1 = Guard::Fits(guard);
            }
            let is_own =
                matches!(step.demand, (Check::Signatures(_) | Check::Call(_), Guard::Always)) && !step.is_rare();
            self.covered.extend(is_own.then_some(entry.serial));
            if !alternatives.is_empty()
                && let Check::Signatures(signatures) = &mut Rc::make_mut(&mut step).demand.0
            {
                *signatures = alternatives.iter().map(|it| it.fit(scope.grammar, entry)).collect::<Result<_>>()?;
                signatures.iter().for_each(|signature| self.note_sorts(entry, signature));
                if matches!(&signatures[..], [only] if only.is_trivial()) {
                    continue;
                }
            }
            self.steps.entry(entry.serial).or_default().push(step);
        }
        Ok(())
    }

    fn note_sorts(&mut self, entry: &Entry, signature: &Signature) {
        for slot in &signature.slots {
            if let Some(sort) = slot.pattern.sort() {
                let known = self.sorts.entry((entry.serial, slot.place)).or_insert(sort);
                *known = if *known == sort { sort } else { Sort::Any };
            }
            self.forward.extend(slot.may_be_later.then_some((entry.serial, slot.place)));
        }
    }

    /// What the id at a place among all operands must name, and whether it may be defined later.
    pub fn demand_on(&self, grammar: &Grammar, entry: &Entry, place: usize) -> (Sort, bool) {
        let key = (entry.serial, (place + entry.arguments().len()).wrapping_sub(entry.operands.len()));
        let is_its_set = |set: &&ExtSet| {
            set.instructions
                .first()
                .is_some_and(|first| (first.serial..first.serial + set.instructions.len()).contains(&entry.serial))
        };
        // What a non-semantic instruction names is its own affair unless a row says otherwise.
        let default = match grammar.sets.iter().find(is_its_set) {
            _ if entry.operands[place].kind == "IdResultType" => Sort::Type,
            Some(set) if set.import.to_lowercase().starts_with("nonsemantic.") => Sort::Any,
            _ => Sort::Value,
        };
        (self.sorts.get(&key).copied().unwrap_or(default), self.forward.contains(&key))
    }

    pub fn has_steps(&self, entry: &Entry) -> bool {
        self.steps.contains_key(&entry.serial) || self.asking.contains(&entry.serial)
    }

    /// The usual steps of an entry and the rare ones, each with their places in the pool of steps.
    pub fn steps(&self, scope: &Scope, entry: &Entry) -> [(&[Rc<Step<'g>>], Range<u16>); 2] {
        let all = self.steps.get(&entry.serial).map_or(&[][..], |steps| steps);
        let (usual, rare) = all.split_at(all.partition_point(|step| !step.is_rare()));
        [usual, rare].map(|steps| {
            let emit = || scope.pools.range("steps", steps.iter().map(|step| step.emit_step(scope)));
            (steps, self.places.borrow_mut().entry(steps.iter().map(Rc::as_ptr).collect()).or_insert_with(emit).clone())
        })
    }

    /// The `Traits` that the guards of some steps look for.
    pub fn watched(steps: &[Rc<Step>]) -> TokenStream {
        let traits = steps.iter().filter_map(|step| if let Guard::Any(it) = &step.demand.1 { Some(it) } else { None });
        quote!(crate::module::Traits::empty() #(.union(#traits))*)
    }

    /// The table of each entry's rows, by serial number.
    pub fn emit(&self, scope: &Scope) -> TokenStream {
        let mut known = BTreeMap::new();
        let rows = scope.grammar.entries().map(|entry| {
            let [(_, usual), (rare_steps, rare)] = self.steps(scope, entry);
            *known.entry([usual.start, usual.end, rare.start, rare.end]).or_insert_with(|| {
                let (usual, rare, watched) = (list_at(usual), list_at(rare), Self::watched(rare_steps));
                scope.pools.index("rows", quote!(Rows { usual: #usual, rare: #rare, watched: #watched }))
            })
        });
        let distinct: BTreeMap<_, _> = self.steps.values().flatten().map(|step| (Rc::as_ptr(step), step)).collect();
        let guards = distinct.values().filter_map(|step| {
            let Guard::Any(traits) = &step.demand.1 else { return None };
            let applies = step.when.as_ref().map_or(quote!(true), Condition::test);
            let code = quote!(if #applies { #traits } else { Traits::empty() });
            Some((code.to_string(), code))
        });
        let guards = guards.collect::<BTreeMap<_, _>>().into_values();
        quote! {
            static ROWS_BY_ENTRY: &[u16] = &[#(#rows),*];

            #[allow(unused_parens, clippy::all)]
            pub fn watched(module: &Module) -> Traits { Traits::empty() #(| #guards)* }
        }
    }
}
