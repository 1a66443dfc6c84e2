//! The statements that ask something of a device. They get tables of their own, which only a run with a device reads.

use std::collections::{BTreeMap, BTreeSet};

use proc_macro2::TokenStream;
use quote::quote;

use super::khronos::Entry;
use super::notation::{Cursor, Qualifiers, Scope, Sources, Written, function, is_named, need};
use super::roles::Roles;
use super::support::{Result, ident};
use super::vulkan::names::DeviceNames;

/// What a statement is about.
#[derive(Clone, Copy)]
enum Subject<'a> {
    /// An instruction or an enumerant, and the family that it is of.
    Entry(&'a Entry, &'a str),
    /// An operand, by the kind of its values.
    Role(&'a str),
    Variable,
    Stage,
}

/// The clauses of each key.
type Table = BTreeMap<u32, Vec<TokenStream>>;

pub struct Asks<'a, 'g> {
    pub scope: &'a Scope<'g>,
    pub names: &'a DeviceNames,
}

/// Takes these statements out of all.
pub fn statements(sources: &mut Sources) -> Sources {
    sources.split_off(|cursor| ["feature", "limit", "stage"].iter().any(|name| cursor.calls(name)))
}

impl Asks<'_, '_> {
    /// Gives the tables, and the serial numbers of the entries that ask something.
    pub fn compile(&self, mut sources: Sources, roles: &Roles) -> Result<(TokenStream, BTreeSet<usize>)> {
        let stages = self.family(&mut sources, ("stage", "ExecutionModel"), Subject::Stage)?;
        let storage = self.family(&mut sources, ("storage", "StorageClass"), Subject::Variable)?;
        let (mut operands, mut entries) = (Table::new(), Table::new());
        sources.each("operand", |cursor| {
            let named = cursor.words().iter().map(|name| roles.named(name)).collect::<Result<Vec<_>>>()?;
            self.add(&mut operands, cursor, named.into_iter().map(|(place, kind)| (place, Subject::Role(kind))))
        })?;
        sources.each_row(|cursor, section| {
            let subjects = self.scope.subjects(cursor, &section.family)?.into_iter();
            self.add(&mut entries, cursor, subjects.map(|it| (it.serial as u32, Subject::Entry(it, &section.family))))
        })?;
        sources.finish()?;
        let tables = [("of_stage", &stages), ("of_storage", &storage), ("of_role", &operands), ("of_entry", &entries)];
        let code = tables.into_iter().map(|(name, table)| self.emit(name, table)).collect();
        Ok((code, entries.keys().map(|&serial| serial as usize).collect()))
    }

    fn family(&self, sources: &mut Sources, (keyword, family): (&str, &str), subject: Subject) -> Result<Table> {
        let mut table = Table::new();
        sources.each(keyword, |cursor| {
            let subjects = self.scope.subjects(cursor, family)?;
            self.add(&mut table, cursor, subjects.iter().map(|entry| (entry.value.0, subject)))
        })?;
        Ok(table)
    }

    /// Parses the rest of a statement for each of its subjects, since the places of their operands differ.
    fn add<'s>(
        &self,
        table: &mut Table,
        cursor: &mut Cursor,
        subjects: impl Iterator<Item = (u32, Subject<'s>)>,
    ) -> Result<()> {
        cursor.expect(":")?;
        let text = cursor.take_rest();
        for (key, subject) in subjects {
            let cursor = &mut text.clone();
            table.entry(key).or_default().extend(cursor.list(";", |cursor| self.clause(cursor, subject))?);
            cursor.end()?;
        }
        Ok(())
    }

    /// `NEED [>= OPERAND | > OPERAND] ["words"] [by FUNCTION] [with GUARD]`, and what follows the demand of any clause.
    fn clause(&self, cursor: &mut Cursor, subject: Subject) -> Result<TokenStream> {
        let is_limit = !cursor.eat("needs");
        let (rule, need) = match is_limit {
            true => ("device-limit", need::limits(cursor, self.names)?),
            false => ("device-feature", need::features(cursor, self.names, self.scope.pools)?),
        };
        let operand = if is_limit { operand(cursor, subject)? } else { None };
        let words = if is_limit { cursor.text()? } else { cursor.text().unwrap_or("{}".into()) };
        let source = match operand {
            Some(operand) => operand,
            None if cursor.eat("by") => self.function(cursor, subject)?,
            None if is_limit => return Err("a limit needs an operand or a function".into()),
            None => quote!(Source::Itself),
        };
        let guard = if cursor.eat("with") { self.guard(cursor, subject)? } else { quote!(Guard::Always) };
        let words = self.scope.pools.text(&words);
        let ask = quote!(Ask { need: #need, words: #words, source: #source, guard: #guard });
        let of = matches!(subject, Subject::Entry(..) | Subject::Role(_));
        let stages = !matches!(subject, Subject::Stage);
        let clause = self.scope.clause(cursor, ask, rule, Qualifiers { of, stages, level: None })?;
        Ok(clause.emit(self.scope, &clause.demand))
    }

    fn function(&self, cursor: &mut Cursor, subject: Subject) -> Result<TokenStream> {
        let pool = match subject {
            Subject::Entry(..) => "instruction_askers",
            Subject::Variable => "variable_askers",
            Subject::Stage => "stage_askers",
            Subject::Role(_) => return Err("an operand takes no `by`".into()),
        };
        let index = self.scope.pools.index(pool, function(cursor, "rules")?);
        Ok(quote!(Source::Function(#index)))
    }

    fn guard(&self, cursor: &mut Cursor, subject: Subject) -> Result<TokenStream> {
        let scope = self.scope;
        match subject {
            Subject::Entry(entry, family) if cursor.peek() == "(" => {
                let signature = Written::parse(scope, cursor, family)?.fit(scope.grammar, entry)?;
                let list = scope.pools.list("signatures", [signature.emit(scope)]);
                Ok(quote!(Guard::Fits(#list)))
            }
            Subject::Entry(..) => cursor.number().map(|it| scope.numbers([it])).map(|it| quote!(Guard::Value(#it))),
            Subject::Role(kind) => scope.parse_values(cursor, kind).map(|values| quote!(Guard::Value(#values))),
            Subject::Variable => scope.parse_pattern(cursor).map(|pattern| quote!(Guard::Holds(#pattern))),
            Subject::Stage => Err("a stage takes no `with`".into()),
        }
    }

    fn emit(&self, name: &str, table: &Table) -> TokenStream {
        let (name, keys) = (ident(name), table.keys());
        let lists = table.values().map(|clauses| self.scope.pools.list("asks", clauses.clone()));
        quote! {
            #[inline]
            pub fn #name(key: u32) -> List<Clause<Ask>> {
                match key { #(#keys => #lists,)* _ => List::new(0, 0) }
            }
        }
    }
}

/// `>= OPERAND` or `> OPERAND`, if that comes next.
fn operand(cursor: &mut Cursor, subject: Subject) -> Result<Option<TokenStream>> {
    let is_index = cursor.eat(">");
    if !is_index && !cursor.eat(">=") {
        return Ok(None);
    }
    let (Subject::Entry(entry, _), name) = (subject, cursor.word()?) else {
        return Err("only a row has operands".into());
    };
    let mut arguments = (0u8..).zip(entry.arguments());
    let (place, operand) =
        arguments.find(|(_, it)| is_named(it, &name)).ok_or(format!("{} has no operand `{name}`", entry.name))?;
    let is_id = operand.kind.starts_with("Id");
    Ok(Some(quote!(Source::Operand { place: #place, is_id: #is_id, is_index: #is_index })))
}
