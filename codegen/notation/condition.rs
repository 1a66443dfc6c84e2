//! Conditions: facts about the whole module and its target, joined by `and`, `or` and `not`.

use proc_macro2::TokenStream;
use quote::quote;

use super::{Cursor, Scope};
use crate::codegen::khronos::Version;
use crate::codegen::{Result, ident};

impl Scope<'_> {
    /// Parses an expression of the run-time type `Condition`.
    pub fn condition(&self, cursor: &mut Cursor) -> Result<TokenStream> {
        let all = |cursor: &mut Cursor| Ok(join(quote!(All), cursor.list("and", |cursor| self.fact(cursor))?));
        Ok(join(quote!(Any), cursor.list("or", all)?))
    }

    /// Parses `KEYWORD condition`, if it comes next, into an `Option<&Condition>`.
    pub fn optional_condition(&self, cursor: &mut Cursor, keyword: &str) -> Result<TokenStream> {
        if cursor.eat(keyword) { self.condition(cursor).map(|code| quote!(Some(&#code))) } else { Ok(quote!(None)) }
    }

    fn fact(&self, cursor: &mut Cursor) -> Result<TokenStream> {
        if cursor.peek() == "(" {
            return cursor.parenthesized(|cursor| self.condition(cursor));
        }
        let word = cursor.word()?;
        let enumerants = |cursor: &mut Cursor, kind: &str| {
            let (name, found) = (ident(kind), cursor.parenthesized(|cursor| cursor.choices(self.grammar, kind))?);
            let values = found.iter().map(|entry| entry.value.0);
            Ok(join(quote!(Any), values.map(|value| quote!(Condition::#name(crate::grammar::#name(#value)))).collect()))
        };
        Ok(match word.as_str() {
            "not" => self.fact(cursor).map(|inner| quote!(Condition::Not(&#inner)))?,
            "cap" => return enumerants(cursor, "Capability"),
            "addressing" => return enumerants(cursor, "AddressingModel"),
            "memory" => return enumerants(cursor, "MemoryModel"),
            "ext" => {
                let names = cursor.parenthesized(|cursor| cursor.list("|", Cursor::word))?;
                if let Some(name) = names.iter().find(|name| !self.grammar.extensions.contains(*name)) {
                    return Err(format!("unknown extension `{name}`: list it under `extensions`"));
                }
                let names = names.iter().map(|name| ident(name));
                join(
                    quote!(Any),
                    names.map(|name| quote!(Condition::Extension(crate::grammar::Extension::#name))).collect(),
                )
            }
            "option" => {
                let flag = cursor.parenthesized(Cursor::word)?;
                let field = ident(&flag.replace('-', "_"));
                quote!(Condition::Option(#flag, |options| options.#field))
            }
            "embedded" => quote!(Condition::Embedded),
            "spirv" => version(cursor).map(|version| quote!(Condition::Spirv(#version)))?,
            "vulkan" | "opencl" | "opengl" => {
                let api = ident(&word.replace("vul", "Vul").replace("opencl", "OpenCl").replace("opengl", "OpenGl"));
                let least =
                    if cursor.peek() == ">=" { version(cursor)? } else { quote!(crate::grammar::Version::V1_0) };
                quote!(Condition::Api(crate::Api::#api, #least))
            }
            name => {
                let text = self.conditions.get(name).ok_or(format!("unknown condition `{name}`"))?;
                cursor.expand(name, text, |text| self.condition(text))?
            }
        })
    }
}

fn version(cursor: &mut Cursor) -> Result<TokenStream> {
    cursor.expect(">=")?;
    let (major, minor) = Version::parse(&cursor.word()?).ok_or("expected a version such as 1.4")?;
    Ok(quote!(crate::grammar::Version::new(#major, #minor)))
}

fn join(variant: TokenStream, mut parts: Vec<TokenStream>) -> TokenStream {
    if parts.len() == 1 { parts.remove(0) } else { quote!(Condition::#variant(&[#(#parts),*])) }
}
