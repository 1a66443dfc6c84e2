//! The `export` statements, which make the names of the rule files constants for Rust.

use proc_macro2::TokenStream;
use quote::quote;

use super::notation::{Cursor, REGISTERS, Scope, Sources};
use super::support::{self, Result, ident};

pub fn write(scope: &Scope, sources: &mut Sources) -> Result<()> {
    let (mut patterns, mut conditions, mut lists) = <(TokenStream, TokenStream, TokenStream)>::default();
    sources.each("export", |cursor| {
        for name in cursor.words() {
            let (constant, text) = (ident(&name.to_uppercase()), || Cursor::of_word(&name));
            let (file, owner, value) = if scope.definition("let", &name).is_some() {
                (&mut patterns, "Pattern", scope.parse_pattern(&mut text())?)
            } else if scope.definition("condition", &name).is_some() {
                (&mut conditions, "Condition", scope.parse_condition(&mut text())?)
            } else if let Ok(models) = scope.parse_enum_set(&mut text(), "ExecutionModel") {
                (&mut lists, "Models", models)
            } else {
                (&mut lists, "OpSet", scope.op_set(&scope.choices(&mut text(), "Op")?))
            };
            let owner = ident(owner);
            file.extend(quote!(impl #owner { pub(crate) const #constant: Self = #value; }));
        }
        Ok(())
    })?;
    support::write("exported_patterns.rs", quote!(const REGISTERS: usize = #REGISTERS; #patterns))?;
    support::write("exported_conditions.rs", conditions)?;
    support::write("exported_lists.rs", lists)
}
