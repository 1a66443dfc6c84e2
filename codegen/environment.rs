//! Which capabilities and extensions each client API permits.

use std::collections::BTreeMap;

use proc_macro2::TokenStream;
use quote::quote;

use super::Result;
use super::notation::{Scope, Sources};
use super::vulkan::Registry;

/// Compiles the `permit` and `extension` statements, and adds the capabilities of each Vulkan version.
pub fn compile(scope: &mut Scope, sources: &mut Sources, registry: &Registry) -> Result<TokenStream> {
    let grammar = scope.grammar;
    let mut permits = Vec::new();
    let mut permit = |members: Vec<_>, condition| {
        let words = grammar.bits("Capability", members);
        permits.push(quote!((crate::grammar::EnumSet::from_bits([#(#words),*]), #condition)));
    };
    let mut by_version: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for (entry, first) in grammar.family("Capability").unwrap_or_default().iter().zip(registry.first_versions(grammar))
    {
        if let Some(first) = first {
            by_version.entry(first).or_default().push(entry);
        }
    }
    for ((major, minor), members) in by_version {
        permit(members, quote!(Condition::Api(crate::Api::Vulkan, crate::grammar::Version::new(#major, #minor))));
    }
    sources.each("permit", |cursor| {
        let members = cursor.parenthesized(|cursor| cursor.subjects(grammar, "Capability"))?;
        cursor.expect("when")?;
        scope.condition(cursor).map(|condition| permit(members, condition))
    })?;

    let mut extensions = Vec::new();
    sources.each("extension", |cursor| {
        let names = cursor.parenthesized(|cursor| Ok(cursor.words()))?;
        cursor.expect("needs")?;
        let condition = scope.condition(cursor)?;
        let cite = scope.catalogue.cite(&super::catalogue::Citation::parse(cursor)?, "extension-needs")?;
        for name in names {
            if !grammar.extensions.contains(&name) {
                return Err(format!("unknown extension `{name}`: list it under `extensions`"));
            }
            let name = super::ident(&name);
            extensions.push(quote!((Extension::#name, #condition, #cite)));
        }
        Ok(())
    })?;
    Ok(quote! {
        static PERMITS: &[(Capabilities, Condition)] = &[#(#permits),*];
        static EXTENSION_NEEDS: &[(Extension, Condition, Cite)] = &[#(#extensions),*];
    })
}
