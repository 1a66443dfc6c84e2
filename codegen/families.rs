//! The tables of decorations, built-ins, execution modes and storage classes. The heads of their rule files give the
//! notation.

use std::collections::BTreeMap;

use proc_macro2::TokenStream;
use quote::quote;

use super::catalogue::Level;
use super::notation::{Clause, Cursor, Qualifiers, Scope, Sources, function};
use super::support::{Result, ident, listed};

/// The enumerants below this, which are those of the core, find their records by index.
const LOW_VALUES: u32 = 64;

/// One part of a statement.
#[derive(Clone)]
enum Item<'g> {
    /// A clause, and the field of its subject's record that lists it.
    Clause(&'static str, Clause<'g, TokenStream>),
    /// The value of a field.
    Value(&'static str, TokenStream),
}

/// The fields of a table's records.
struct Layout {
    /// The run-time type.
    record: &'static str,
    /// Each with the pool of its clauses.
    lists: &'static [(&'static str, &'static str)],
    /// Each with its value where no statement gives one.
    values: &'static [(&'static str, &'static str)],
}

impl Layout {
    /// The function `NAME`, from an enumerant to its record.
    fn emit(&self, scope: &Scope, name: &str, family: &str, table: &BTreeMap<u32, Vec<Item>>) -> TokenStream {
        let mut records = vec![self.record(scope, &[])];
        records.extend(table.values().map(|items| self.record(scope, items)));
        let place = |value| table.keys().position(|&key| key == value).map_or(0, |place| place as u16 + 1);
        let low = (0..LOW_VALUES).map(place);
        let high = table
            .keys()
            .filter(|&&value| value >= LOW_VALUES)
            .map(|&value| (value, place(value)))
            .map(|(value, place)| quote!(#value => #place,));
        let [name, family, record] = [name, family, self.record].map(ident);
        quote! {
            #[inline]
            pub fn #name(key: crate::grammar::#family) -> &'static #record {
                static RECORDS: &[#record] = &[#(#records),*];
                static LOW: &[u16] = &[#(#low),*];
                fn high(value: u32) -> u16 { match value { #(#high)* _ => 0 } }
                &RECORDS[usize::from(LOW.get(key.0 as usize).copied().unwrap_or_else(|| high(key.0)))]
            }
        }
    }

    fn record(&self, scope: &Scope, items: &[Item]) -> TokenStream {
        let lists = self.lists.iter().map(|&(field, pool)| {
            let own = items.iter().filter_map(|item| match item {
                Item::Clause(its, clause) if *its == field => Some(clause),
                _ => None,
            });
            (field, scope.emit_clauses(pool, own))
        });
        let values = self.values.iter().map(|&(field, default)| {
            let given = items.iter().find_map(|item| match item {
                Item::Value(its, value) if *its == field => Some(value.clone()),
                _ => None,
            });
            (field, given.unwrap_or_else(|| default.parse().expect("a default is Rust")))
        });
        let (fields, values): (Vec<_>, Vec<_>) =
            lists.chain(values).map(|(field, value)| (ident(field), value)).unzip();
        let record = ident(self.record);
        quote!(#record { #(#fields: #values),* })
    }
}

fn staged(level: Option<Level>) -> Qualifiers {
    Qualifiers { stages: true, level, ..Qualifiers::default() }
}

fn plain(level: Option<Level>) -> Qualifiers {
    Qualifiers { level, ..Qualifiers::default() }
}

fn unknown<T>(word: &str) -> Result<T> {
    Err(format!("unknown clause `{word}`"))
}

/// A variant of the table's `Demand`.
fn demand(variant: &str, field: TokenStream) -> TokenStream {
    let variant = ident(variant);
    quote!(Demand::#variant(#field))
}

fn call(scope: &Scope, cursor: &mut Cursor, pool: &'static str) -> Result<TokenStream> {
    let index = scope.pools.index(pool, function(cursor, "rules")?);
    Ok(demand("Call", quote!(#index)))
}

pub fn decorations(scope: &Scope, sources: &mut Sources) -> Result<TokenStream> {
    let table = scope.table(sources, ("decoration", "Decoration"), |cursor, level| {
        let word = cursor.word()?;
        let (rule, demand) = match word.as_str() {
            "repeats" => return Ok(Item::Value("repeats", quote!(true))),
            "on" => ("decoration-target", targets(scope, cursor)?),
            "in" => ("interface-decoration", demand("In", scope.parse_enum_set(cursor, "ExecutionModel")?)),
            "storage" => ("decoration-storage", demand("Storage", scope.parse_enum_set(cursor, "StorageClass")?)),
            "excludes" => ("decoration-conflict", demand("Excludes", scope.parse_values(cursor, "Decoration")?)),
            "needs" => ("decoration-unavailable", demand("Needs", scope.parse_condition(cursor)?)),
            "then" => ("decoration-target", call(scope, cursor, "decoration_functions")?),
            other => return unknown(other),
        };
        let clause = scope.clause(cursor, demand, rule, staged(level))?;
        if !clause.stages.is_empty() && matches!(word.as_str(), "on" | "excludes") {
            return Err(format!("`{word}` holds for every stage, so it takes no `for`"));
        }
        Ok(Item::Clause(if word == "in" || !clause.stages.is_empty() { "listed" } else { "declared" }, clause))
    })?;
    let lists = &[("declared", "decoration_clauses"), ("listed", "decoration_clauses")];
    Ok(Layout { record: "Rows", lists, values: &[("repeats", "false")] }.emit(scope, "rows", "Decoration", &table))
}

/// `A | B | ...`, where a lower-case name is a flag of the run-time type `Targets` and any other an opcode.
fn targets(scope: &Scope, cursor: &mut Cursor) -> Result<TokenStream> {
    const NOUNS: [(&str, &str); 9] = [
        ("member", "a struct member"),
        ("id", "a whole id"),
        ("nontype", "an id that is not a type"),
        ("value", "a value"),
        ("pointer", "a pointer"),
        ("constant", "a constant"),
        ("variable", "a variable"),
        ("global", "a global variable"),
        ("object", "a variable, a pointer parameter"),
    ];
    let (mut kinds, mut ops, mut words) = (Vec::new(), Vec::new(), Vec::new());
    for name in cursor.list("|", Cursor::word)? {
        if let Some((_, noun)) = NOUNS.iter().find(|(known, _)| *known == name) {
            kinds.push(ident(&name.to_uppercase()));
            words.push(noun.to_string());
        } else {
            let entry = scope.grammar.find("Op", &name)?;
            ops.push(entry.value.0);
            words.push(format!("Op{}", entry.name));
        }
    }
    let (ops, words) = (scope.numbers(ops), scope.pools.text(&listed(words, "or")));
    Ok(quote!(Demand::On { kinds: Targets::empty() #(.union(Targets::#kinds))*, ops: #ops, words: #words }))
}

pub fn builtins(scope: &Scope, sources: &mut Sources) -> Result<TokenStream> {
    let clause = |cursor: &mut Cursor, level| {
        let word = cursor.word()?;
        let (rule, demand) = match word.as_str() {
            "in" => ("builtin-model", demand("In", scope.parse_enum_set(cursor, "ExecutionModel")?)),
            "storage" => ("builtin-storage", demand("Storage", scope.parse_enum_set(cursor, "StorageClass")?)),
            "is" => ("builtin-type", demand("Is", scope.parse_pattern(cursor)?)),
            "arrayed" => ("builtin-type", demand("Arrayed", scope.parse_pattern(cursor)?)),
            "element" => ("builtin-type", demand("Element", scope.parse_pattern(cursor)?)),
            "variable" => ("builtin-type", quote!(Demand::Variable)),
            "sized" if cursor.eat("block") => ("builtin-type", demand("Sized", quote!(Form::Member))),
            "sized" if cursor.eat("variable") => ("builtin-type", demand("Sized", quote!(Form::Variable))),
            "decorated" => ("builtin-needs", demand("Decorated", scope.parse_values(cursor, "Decoration")?)),
            "mode" => ("builtin-needs", demand("Mode", scope.parse_values(cursor, "ExecutionMode")?)),
            "needs" => ("builtin-needs", demand("Needs", scope.parse_condition(cursor)?)),
            "accessing" if cursor.eat("needs") => ("builtin-needs", demand("Needs", scope.parse_condition(cursor)?)),
            "accessing" if cursor.eat("then") => ("builtin-needs", call(scope, cursor, "builtin_access_functions")?),
            "then" => ("builtin-needs", call(scope, cursor, "builtin_functions")?),
            other => return unknown(other),
        };
        let clause = scope.clause(cursor, demand, rule, staged(level))?;
        let is_listed = word == "in" || !clause.stages.is_empty();
        Ok(Item::Clause(
            if word == "accessing" {
                "accessed"
            } else if is_listed {
                "listed"
            } else {
                "declared"
            },
            clause,
        ))
    };
    let lists = &[("declared", "builtin_clauses"), ("listed", "builtin_clauses"), ("accessed", "builtin_clauses")];
    let emit = |(keyword, name)| {
        let table = scope.table(sources, (keyword, "BuiltIn"), clause)?;
        Ok(Layout { record: "Rows", lists, values: &[] }.emit(scope, name, "BuiltIn", &table))
    };
    [("builtin", "vulkan_rows"), ("kernel-builtin", "opencl_rows")].into_iter().map(emit).collect()
}

pub fn modes(scope: &Scope, sources: &mut Sources) -> Result<TokenStream> {
    let modes = scope.table(sources, ("mode", "ExecutionMode"), |cursor, level| match cursor.word()?.as_str() {
        "per-operand" => Ok(Item::Value("is_per_operand", quote!(true))),
        "in" => {
            let models = scope.parse_enum_set(cursor, "ExecutionModel")?;
            Ok(Item::Clause("users", scope.clause(cursor, models, "mode-model", plain(level))?))
        }
        other => unknown(other),
    })?;
    let stages = scope.table(sources, ("stage", "ExecutionModel"), |cursor, level| {
        let word = cursor.word()?;
        let modes = scope.parse_values(cursor, "ExecutionMode")?;
        let clause = scope.clause(cursor, modes, "mode-conflict", plain(level))?;
        match word.as_str() {
            "one" => Ok(Item::Clause("required", clause)),
            "optional" => Ok(Item::Clause("optional", clause)),
            other => unknown(other),
        }
    })?;
    let mode =
        Layout { record: "ModeRows", lists: &[("users", "model_clauses")], values: &[("is_per_operand", "false")] };
    let stage = Layout {
        record: "StageRows",
        lists: &[("required", "mode_clauses"), ("optional", "mode_clauses")],
        values: &[],
    };
    Ok([
        mode.emit(scope, "mode_rows", "ExecutionMode", &modes),
        stage.emit(scope, "stage_rows", "ExecutionModel", &stages),
    ]
    .into_iter()
    .collect())
}

pub fn storage(scope: &Scope, sources: &mut Sources) -> Result<TokenStream> {
    let table = scope.table(sources, ("storage", "StorageClass"), |cursor, level| {
        let some = |value: TokenStream| quote!(Some(#value));
        let (field, rule, demand) = match cursor.word()?.as_str() {
            "in" => ("users", "storage-execution-model", scope.parse_enum_set(cursor, "ExecutionModel")?),
            "written-in" => ("writers", "read-only-storage", scope.parse_enum_set(cursor, "ExecutionModel")?),
            "read-only" => ("writers", "read-only-storage", scope.enum_set("ExecutionModel", &[])),
            "needs" => ("needs", "pointer-storage-class", scope.parse_condition(cursor)?),
            "holds" => ("data", "variable-type", scope.parse_pattern(cursor)?),
            "pointee" => ("pointees", "pointer-storage-class", scope.parse_pattern(cursor)?),
            "initializer" => ("initializers", "variable-initializer", some(scope.parse_pattern(cursor)?)),
            "uninitialized" => ("initializers", "variable-initializer", quote!(None)),
            "bits8" => return Ok(Item::Value("bits8", some(scope.parse_condition(cursor)?))),
            "bits16" => return Ok(Item::Value("bits16", some(scope.parse_condition(cursor)?))),
            "bools" => return Ok(Item::Value("holds_bools", quote!(true))),
            "shared" => return Ok(Item::Value("is_shared", quote!(true))),
            other => return unknown(other),
        };
        Ok(Item::Clause(field, scope.clause(cursor, demand, rule, plain(level))?))
    })?;
    let lists = &[
        ("users", "model_clauses"),
        ("writers", "model_clauses"),
        ("needs", "condition_clauses"),
        ("data", "pattern_clauses"),
        ("pointees", "pattern_clauses"),
        ("initializers", "initializer_clauses"),
    ];
    let values = &[("bits8", "None"), ("bits16", "None"), ("holds_bools", "false"), ("is_shared", "false")];
    Ok(Layout { record: "Storage", lists, values }.emit(scope, "rows", "StorageClass", &table))
}
