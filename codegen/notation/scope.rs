//! Everything that a statement can name, and lists of the grammar's entries.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::path::Path;

use proc_macro2::TokenStream;
use quote::quote;

use super::cursor::Cursor;
use super::sources::Sources;
use crate::codegen::catalogue::Catalogue;
use crate::codegen::khronos::{Entry, Grammar, Operand};
use crate::codegen::pool::Pools;
use crate::codegen::support::{Result, ident, read};

/// A named text, which is parsed anew at each use.
pub struct Definition {
    pub parameters: Vec<String>,
    /// What messages call it.
    pub words: Option<String>,
    pub text: Cursor,
}

pub struct Scope<'g> {
    pub grammar: &'g Grammar,
    pub catalogue: Catalogue,
    pub pools: &'g Pools,
    /// By the keyword that defines them, and their name.
    definitions: BTreeMap<(&'static str, String), Definition>,
    /// The code of each condition that a table names: its test and its words.
    pub conditions: RefCell<Vec<(String, String)>>,
}

impl<'g> Scope<'g> {
    pub fn new(grammar: &'g Grammar, catalogue: Catalogue, pools: &'g Pools, sources: &mut Sources) -> Result<Self> {
        let mut definitions = BTreeMap::new();
        for keyword in ["let", "condition", "list"] {
            sources.each(keyword, |cursor| {
                let name = cursor.word()?;
                let parameters = |cursor: &mut Cursor| cursor.parenthesized(|cursor| cursor.list(",", Cursor::word));
                let parameters = if cursor.peek() == "(" { parameters(cursor)? } else { Vec::new() };
                let words = cursor.text().ok();
                cursor.expect("=")?;
                let definition = Definition { parameters, words, text: cursor.take_rest() };
                let earlier = definitions.insert((keyword, name.clone()), definition);
                earlier.map_or(Ok(()), |_| Err(format!("`{name}` is defined twice")))
            })?;
        }
        Ok(Self { grammar, catalogue, pools, definitions, conditions: RefCell::default() })
    }

    pub fn definition(&self, keyword: &'static str, name: &str) -> Option<&Definition> {
        self.definitions.get(&(keyword, name.into()))
    }

    /// `A B ...`, where `-C` takes entries out again.
    pub fn subjects(&self, cursor: &mut Cursor, family: &str) -> Result<Vec<&'g Entry>> {
        self.gather(cursor, family, |cursor| cursor.is_at_word() || cursor.peek() == "*")
    }

    /// `A | B | ...`, where `-C` takes entries out again.
    pub fn choices(&self, cursor: &mut Cursor, family: &str) -> Result<Vec<&'g Entry>> {
        self.gather(cursor, family, |cursor| cursor.eat("|"))
    }

    fn gather(&self, cursor: &mut Cursor, family: &str, adds: fn(&mut Cursor) -> bool) -> Result<Vec<&'g Entry>> {
        let mut entries = self.subject(cursor, family)?;
        loop {
            let removes = cursor.eat("-");
            if !removes && !adds(cursor) {
                return Ok(entries);
            }
            let named = self.subject(cursor, family)?;
            entries.retain(|entry| named.iter().all(|other| other.serial != entry.serial));
            entries.extend(named.into_iter().filter(|_| !removes));
        }
    }

    /// A name, a `list`, `class.NAME`, `having.OPERAND`, or a name with one `*` in it.
    ///
    /// Where `family` lists several, it is enough that one of them has the name.
    fn subject(&self, cursor: &mut Cursor, family: &str) -> Result<Vec<&'g Entry>> {
        let name = if cursor.eat("*") { "*".into() } else { cursor.word()? };
        if let Some(list) = self.definition("list", &name) {
            return cursor.expand(&name, list.text.clone(), |text| self.subjects(text, family));
        }
        let all = family.split(' ').flat_map(|family| self.grammar.family(family).unwrap_or_default());
        let matches: Vec<_> = if let Some((prefix, suffix)) = name.split_once('*') {
            all.filter(|entry| entry.names().any(|own| own.starts_with(prefix) && own.ends_with(suffix))).collect()
        } else if let Some(class) = name.strip_prefix("class.") {
            all.filter(|entry| entry.class == class).collect()
        } else if let Some(operand) = name.strip_prefix("having.") {
            all.filter(|entry| entry.operands.iter().any(|own| is_named(own, operand))).collect()
        } else if family.contains(' ') {
            all.filter(|entry| entry.names().any(|own| own == name)).collect()
        } else {
            return Ok(vec![self.grammar.find(family, &name)?]);
        };
        if matches.is_empty() { Err(format!("`{name}` matches nothing")) } else { Ok(matches) }
    }

    /// An expression of the run-time type `EnumSet`.
    pub fn enum_set(&self, kind: &str, members: &[&Entry]) -> TokenStream {
        let words = self.grammar.bits(kind, members.iter().copied());
        quote!(crate::grammar::EnumSet::from_bits([#(#words),*]))
    }

    /// Parses `A | B | ...` into one.
    pub fn parse_enum_set(&self, cursor: &mut Cursor, kind: &str) -> Result<TokenStream> {
        self.choices(cursor, kind).map(|members| self.enum_set(kind, &members))
    }

    /// An expression of the run-time type `OpSet`.
    pub fn op_set(&self, members: &[&Entry]) -> TokenStream {
        let index = self.pools.index("op_sets", self.enum_set("Op", members));
        quote!(crate::grammar::OpSet(#index))
    }

    /// Parses `A | B | ...` into a `List` of the values of a kind.
    pub fn parse_values(&self, cursor: &mut Cursor, kind: &str) -> Result<TokenStream> {
        Ok(self.numbers(self.choices(cursor, kind)?.iter().map(|entry| entry.value.0)))
    }

    /// An expression of the run-time type `List<u32>`.
    pub fn numbers(&self, numbers: impl IntoIterator<Item = u32>) -> TokenStream {
        self.pools.list("numbers", numbers.into_iter().map(|number| quote!(#number)))
    }
}

/// Whether an operand has this name, written without its spaces, or this kind, or is this `KIND.NAME`.
pub fn is_named(operand: &Operand, wanted: &str) -> bool {
    let name = operand.name.replace(' ', "");
    wanted == name || wanted == operand.kind || wanted.split_once('.') == Some((&operand.kind, &name))
}

/// The path of a Rust function below `src/ROOT`, which must be defined in the file that the path names.
pub fn function(cursor: &mut Cursor, root: &str) -> Result<TokenStream> {
    let path = cursor.word()?;
    let (module, name) = path.rsplit_once("::").ok_or(format!("expected `module::function`, found `{path}`"))?;
    let file = Path::new("src").join(root).join(module.replace("::", "/")).with_extension("rs");
    let source = read(&file)?;
    if !source.contains(&format!("fn {name}(")) && !source.contains(&format!("fn {name}<")) {
        return Err(format!("{} has no function `{name}`", file.display()));
    }
    let segments = [root].into_iter().chain(path.split("::")).map(ident);
    Ok(quote!(crate::#(#segments)::*))
}
