//! Which capabilities and extensions each client API permits.

use std::collections::BTreeMap;

use proc_macro2::TokenStream;
use quote::quote;

use super::khronos::Entry;
use super::notation::{Condition, Qualifiers, Scope, Sources};
use super::support::{Result, ident};
use super::vulkan::Registry;

/// Compiles the `permit` and `extension` statements, and adds the capabilities of each Vulkan version.
pub fn compile(scope: &Scope, sources: &mut Sources, registry: &Registry) -> Result<TokenStream> {
    let grammar = scope.grammar;
    let mut permits = Vec::new();
    let mut permit = |members: &[&Entry], when: Condition| {
        let (members, api) =
            (scope.enum_set("Capability", members), Condition::emit_api(when.api().ok_or("expected an API")?));
        let when = scope.emit_condition(Some(&when));
        permits.push(quote!(Permit { capabilities: #members, api: #api, when: #when }));
        Result::Ok(())
    };
    let mut by_version: BTreeMap<_, Vec<_>> = BTreeMap::new();
    let capabilities = grammar.family("Capability").unwrap_or_default();
    for (entry, first) in capabilities.iter().zip(registry.first_versions(grammar)) {
        if let Some(first) = first {
            by_version.entry(first).or_default().push(entry);
        }
    }
    by_version.into_iter().try_for_each(|(version, members)| permit(&members, Condition::Api("Vulkan", version)))?;
    sources.each("permit", |cursor| {
        let members = scope.subjects(cursor, "Capability")?;
        cursor.expect(":")?;
        cursor.expect("when")?;
        permit(&members, scope.condition(cursor)?)
    })?;

    let mut extensions = Vec::new();
    sources.each("extension", |cursor| {
        let names = cursor.words();
        cursor.expect(":")?;
        cursor.expect("needs")?;
        let condition = scope.parse_condition(cursor)?;
        let clause = scope.clause(cursor, (), "extension-needs", Qualifiers::default())?.emit(scope, &condition);
        grammar.check_extensions(&names)?;
        extensions.extend(names.iter().map(|name| ident(name)).map(|name| quote!((Extension::#name, #clause))));
        Ok(())
    })?;
    Ok(quote! {
        static PERMITS: &[Permit] = &[#(#permits),*];
        static EXTENSION_NEEDS: &[(Extension, Clause<Condition>)] = &[#(#extensions),*];
    })
}
