//! The table of storage classes. `grammar/rules/storage.rules` describes its notation.

use std::collections::BTreeMap;

use proc_macro2::TokenStream;
use quote::quote;

use super::catalogue::Citation;
use super::notation::{Cursor, Scope, Sources, Variables};
use super::{Result, ident};

/// The fields of the run-time type `Storage` that list clauses, and those that say whether there is one.
const LISTS: [&str; 6] = ["users", "writers", "data", "initializers", "bits8", "bits16"];
const FLAGS: [&str; 2] = ["holds_bools", "is_shared"];

pub fn compile(scope: &mut Scope, sources: &mut Sources) -> Result<TokenStream> {
    let mut clauses: BTreeMap<(usize, &str), Vec<TokenStream>> = BTreeMap::new();
    sources.each("storage", |cursor| {
        let classes = cursor.subjects(scope.grammar, "StorageClass")?;
        cursor.expect(":")?;
        for (field, code) in cursor.list(";", |cursor| clause(scope, cursor))? {
            classes.iter().for_each(|class| clauses.entry((class.serial, field)).or_default().push(code.clone()));
        }
        Ok(())
    })?;
    let row = |serial: usize| {
        let lists = LISTS.map(|field| {
            let (name, list) = (ident(field), clauses.get(&(serial, field)).into_iter().flatten());
            quote!(#name: &[#(#list),*])
        });
        let (flags, values) = (FLAGS.map(ident), FLAGS.map(|flag| clauses.contains_key(&(serial, flag))));
        quote!(Storage { #(#lists,)* #(#flags: #values),* })
    };
    let rows = scope.grammar.family("StorageClass").unwrap_or_default().iter().map(|class| row(class.serial));
    let unknown = row(usize::MAX);
    Ok(quote! {
        static STORAGE: &[Storage] = &[#(#rows),*];
        static UNKNOWN_STORAGE: Storage = #unknown;
    })
}

/// Parses one clause, and names the field that it belongs to.
fn clause(scope: &mut Scope, cursor: &mut Cursor) -> Result<(&'static str, TokenStream)> {
    let pattern =
        |cursor: &mut Cursor| scope.pattern(cursor, &mut Variables::new("Op")).map(|pattern| pattern.for_type());
    let (field, rule, value) = match cursor.word()?.as_str() {
        "in" => ("users", "storage-execution-model", scope.enum_set(cursor, "ExecutionModel")?),
        "written-in" => ("writers", "read-only-storage", scope.enum_set(cursor, "ExecutionModel")?),
        "read-only" => ("writers", "read-only-storage", quote!(Models::from_bits([0; _]))),
        "holds" => ("data", "variable-type", pattern(cursor)?),
        "initializer" => ("initializers", "variable-initializer", pattern(cursor).map(|code| quote!(Some(#code)))?),
        "uninitialized" => ("initializers", "variable-initializer", quote!(None)),
        "bits8" => return Ok(("bits8", scope.condition(cursor)?)),
        "bits16" => return Ok(("bits16", scope.condition(cursor)?)),
        "bools" => return Ok(("holds_bools", quote!())),
        "shared" => return Ok(("is_shared", quote!())),
        other => return Err(format!("unknown clause `{other}`")),
    };
    let when = scope.optional_condition(cursor, "when")?;
    let cite = scope.catalogue.cite(&Citation::parse(cursor)?, rule)?;
    Ok((field, quote!(Limit { allowed: #value, when: #when, cite: #cite })))
}
