//! The `decoration` statements: where each decoration may go. `grammar/rules/decorations.rules` gives the notation.

use std::collections::{BTreeMap, BTreeSet};

use proc_macro2::TokenStream;
use quote::quote;

use super::catalogue::Citation;
use super::notation::{Cursor, Scope, Sources, function};
use super::{Result, ident};

pub fn compile(scope: &mut Scope, sources: &mut Sources) -> Result<TokenStream> {
    let mut rows: BTreeMap<u32, Vec<(bool, TokenStream)>> = BTreeMap::new();
    let mut repeatable = BTreeSet::new();
    sources.each("decoration", |cursor| {
        let subjects = cursor.subjects(scope.grammar, "Decoration")?;
        let values = subjects.iter().map(|entry| entry.value.0);
        cursor.expect(":")?;
        let clauses = cursor.list(";", |cursor| {
            if cursor.eat("repeats") {
                repeatable.extend(values.clone());
            } else {
                let clause = clause(scope, cursor)?;
                values.clone().for_each(|value| rows.entry(value).or_default().push(clause.clone()));
            }
            Ok(())
        });
        clauses.map(drop)
    })?;
    let arms = rows.into_iter().map(|(value, mut clauses)| {
        clauses.sort_by_key(|(is_lenient, _)| *is_lenient);
        let clauses = clauses.into_iter().map(|(_, code)| code);
        quote!(#value => const { &[#(#clauses),*] },)
    });
    let repeatable = repeatable.into_iter();
    Ok(quote! {
        const fn clauses(kind: Decoration) -> &'static [Clause] {
            match kind.0 { #(#arms)* _ => &[] }
        }

        const REPEATABLE: &[Decoration] = &[#(Decoration(#repeatable)),*];
    })
}

/// An expression of the run-time type `Clause`, after whether it is less than an error.
fn clause(scope: &mut Scope, cursor: &mut Cursor) -> Result<(bool, TokenStream)> {
    let (rule, demand) = match cursor.word()?.as_str() {
        "on" => ("decoration-target", targets(scope, cursor)?),
        "stored" => {
            let classes = scope.enum_set(cursor, "StorageClass")?;
            ("decoration-storage", quote!(Demand::Stored(#classes)))
        }
        "excludes" => {
            let others = cursor.choices(scope.grammar, "Decoration")?.into_iter().map(|entry| entry.value.0);
            ("decoration-conflict", quote!(Demand::Excludes(&[#(Decoration(#others)),*])))
        }
        "needs" => {
            let condition = scope.condition(cursor)?;
            ("decoration-unavailable", quote!(Demand::Needs(&#condition)))
        }
        "then" => {
            let function = function(cursor)?;
            ("decoration-target", quote!(Demand::Call(#function)))
        }
        other => return Err(format!("unknown clause `{other}`")),
    };
    let when = scope.optional_condition(cursor, "when")?;
    let citation = Citation::parse(cursor)?;
    let cite = scope.catalogue.cite(&citation, rule)?;
    let is_lenient = citation.level.is_some_and(|level| level != "Error");
    Ok((is_lenient, quote!(Clause { when: #when, demand: #demand, cite: #cite })))
}

/// `A | B | ...`, where a lower-case name is a variant of the run-time type `Target` and any other an opcode.
fn targets(scope: &Scope, cursor: &mut Cursor) -> Result<TokenStream> {
    let targets = cursor.list("|", |cursor| {
        let name = cursor.word()?;
        if name.starts_with(char::is_lowercase) {
            let variant = ident(&(name[..1].to_uppercase() + &name[1..]));
            return Ok(Some(quote!(Target::#variant)));
        }
        let opcode = scope.grammar.find("Op", &name)?.map(|entry| entry.value.0 as u16);
        Ok(opcode.map(|opcode| quote!(Target::Op(Op(#opcode)))))
    })?;
    let targets = targets.into_iter().flatten();
    Ok(quote!(Demand::On(&[#(#targets),*])))
}
