//! What follows the demand in the clauses of every table: `[of OPS] [for MODELS] [when C] [as RULE] [@VUID] [LEVEL]`.

use std::collections::BTreeMap;

use proc_macro2::TokenStream;
use quote::quote;

use super::condition::Condition;
use super::cursor::Cursor;
use super::scope::Scope;
use super::sources::Sources;
use crate::codegen::catalogue::{Citation, Cite, Level};
use crate::codegen::khronos::Entry;
use crate::codegen::support::Result;

/// Which of the optional parts a table's interpreter heeds.
#[derive(Clone, Copy, Default)]
pub struct Qualifiers {
    pub of: bool,
    pub stages: bool,
    /// The level of the statement, for the clauses that name none.
    pub level: Option<Level>,
}

#[derive(Clone)]
pub struct Clause<'g, D> {
    pub demand: D,
    /// The instructions that it is for.
    pub hosts: Option<Vec<&'g Entry>>,
    /// The execution models that it is for.
    pub stages: Vec<&'g Entry>,
    pub when: Option<Condition>,
    pub cite: Cite,
}

impl<'g> Scope<'g> {
    /// Parses what follows a demand. `rule` serves where the clause names none.
    pub fn clause<D>(&self, cursor: &mut Cursor, demand: D, rule: &str, allowed: Qualifiers) -> Result<Clause<'g, D>> {
        let mut list = |keyword, is_allowed: bool, family| {
            (is_allowed && cursor.eat(keyword)).then(|| self.choices(cursor, family)).transpose()
        };
        let (hosts, stages) = (list("of", allowed.of, "Op")?, list("for", allowed.stages, "ExecutionModel")?);
        let (when, citation) = (self.optional_condition(cursor, "when")?, Citation::parse(cursor)?);
        let cite = self.catalogue.cite(&Citation { level: citation.level.or(allowed.level), ..citation }, rule)?;
        Ok(Clause { demand, hosts, stages: stages.unwrap_or_default(), when, cite })
    }

    /// Parses the statements `KEYWORD [LEVEL] NAME... : CLAUSE; ...`, and gives the clauses of each value.
    pub fn table<T: Clone>(
        &self,
        sources: &mut Sources,
        (keyword, family): (&str, &str),
        mut clause: impl FnMut(&mut Cursor, Option<Level>) -> Result<T>,
    ) -> Result<BTreeMap<u32, Vec<T>>> {
        let mut table: BTreeMap<_, Vec<T>> = BTreeMap::new();
        sources.each(keyword, |cursor| {
            let (level, subjects) = (Level::parse(cursor), self.subjects(cursor, family)?);
            cursor.expect(":")?;
            let clauses = cursor.list(";", |cursor| clause(cursor, level))?;
            subjects.iter().for_each(|entry| table.entry(entry.value.0).or_default().extend(clauses.clone()));
            Ok(())
        })?;
        Ok(table)
    }

    /// A `List` of clauses whose demands are code, the errors first.
    pub fn emit_clauses<'a>(
        &self,
        pool: &'static str,
        clauses: impl IntoIterator<Item = &'a Clause<'g, TokenStream>>,
    ) -> TokenStream
    where
        'g: 'a,
    {
        let mut clauses: Vec<_> = clauses.into_iter().collect();
        clauses.sort_by_key(|clause| clause.cite.level != Level::Error);
        self.pools.list(pool, clauses.iter().map(|clause| clause.emit(self, &clause.demand)))
    }
}

impl<D> Clause<'_, D> {
    /// An expression of the run-time type `Clause`.
    pub fn emit(&self, scope: &Scope, demand: &TokenStream) -> TokenStream {
        let hosts = self.hosts.as_ref().map(|hosts| scope.op_set(hosts));
        let (hosts, cite) = (hosts.map_or(quote!(None), |hosts| quote!(Some(#hosts))), self.cite);
        let (stages, when) = (scope.enum_set("ExecutionModel", &self.stages), scope.emit_condition(self.when.as_ref()));
        quote!(crate::engine::Clause { demand: #demand, hosts: #hosts, stages: #stages, when: #when, cite: #cite })
    }
}
