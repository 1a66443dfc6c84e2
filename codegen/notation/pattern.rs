//! Patterns: what an operand must name, and which type it must have.

use proc_macro2::TokenStream;
use quote::quote;

use super::{Cursor, Scope, function};
use crate::codegen::{Result, ident};

/// Must equal the length of `Registers` in `src/check/pattern/mod.rs`.
const REGISTERS: usize = 8;

/// The sort of thing that an id operand must name.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Sort {
    Value,
    Type,
    Label,
    Function,
    String,
    Any,
}

pub struct Pattern {
    /// An expression of the run-time type `Pattern`.
    pub code: TokenStream,
    /// Nothing for `_`, which leaves the sort to other rows or the default.
    pub sort: Option<Sort>,
    /// Whether the sort is all that it asks.
    pub trivial: bool,
}

/// The variables of one alternative, in the order of their registers. `R` comes first.
pub struct Variables {
    /// Each with what it stands for.
    names: Vec<(String, Meaning)>,
    family: String,
}

type Meaning = &'static str;

impl Variables {
    /// `family` is where `def(...)` looks names up.
    pub fn new(family: &str) -> Self {
        Self { names: vec![("R".into(), "a type")], family: family.into() }
    }

    fn parse(&mut self, cursor: &mut Cursor, meaning: Meaning) -> Result<Option<u8>> {
        let name = cursor.peek().to_owned();
        if !matches!(name.as_bytes(), [b'A'..=b'Z'] | [b'A'..=b'Z', b'0'..=b'9']) {
            return Ok(None);
        }
        cursor.word()?;
        let register = self.names.iter().position(|(known, _)| *known == name).unwrap_or(self.names.len());
        match self.names.get(register) {
            None => self.names.push((name, meaning)),
            Some((_, first)) if *first != meaning => return Err(format!("`{name}` is both {first} and {meaning}")),
            Some(_) => {}
        }
        if register < REGISTERS { Ok(Some(register as u8)) } else { Err(format!("more than {REGISTERS} variables")) }
    }

    /// `_`, a variable, or numbers with `|` between them, in parentheses where `bare` is not allowed.
    fn number(&mut self, cursor: &mut Cursor, meaning: Meaning, bare: bool) -> Result<TokenStream> {
        if cursor.eat("_") {
            return Ok(quote!(Number::Any));
        }
        if let Some(register) = self.parse(cursor, meaning)? {
            return Ok(quote!(Number::Variable(#register)));
        }
        let several = |cursor: &mut Cursor| cursor.list("|", Cursor::number);
        let values = match cursor.peek() {
            "(" => cursor.parenthesized(several)?,
            _ if bare => several(cursor)?,
            _ => vec![cursor.number()?],
        };
        Ok(quote!(Number::OneOf(&[#(#values),*])))
    }
}

impl Pattern {
    fn value(code: TokenStream) -> Self {
        Self { code, sort: Some(Sort::Value), trivial: false }
    }

    /// The code of a pattern that is only ever held against a whole type.
    pub fn for_type(self) -> TokenStream {
        let code = self.code;
        quote!(Pattern::Quick(&const { crate::check::pattern::Flat::of(&#code) }, &#code))
    }

    fn of_sort(sort: Sort) -> Self {
        let name = ident(&format!("{sort:?}"));
        Self { code: quote!(Pattern::Sort(crate::grammar::Sort::#name)), sort: Some(sort), trivial: true }
    }

    fn join(variant: TokenStream, mut parts: Vec<Self>) -> Self {
        if parts.len() == 1 {
            return parts.remove(0);
        }
        let sort = if parts.iter().all(|part| part.sort == parts[0].sort) { parts[0].sort } else { Some(Sort::Any) };
        let parts = parts.iter().map(|part| &part.code);
        Self { code: quote!(Pattern::#variant(&[#(#parts),*])), sort, trivial: false }
    }
}

impl Scope<'_> {
    pub fn pattern(&self, cursor: &mut Cursor, variables: &mut Variables) -> Result<Pattern> {
        let all = |cursor: &mut Cursor| {
            Ok(Pattern::join(quote!(All), cursor.list("&", |cursor| self.prefixed(cursor, variables))?))
        };
        Ok(Pattern::join(quote!(OneOf), cursor.list("|", all)?))
    }

    fn prefixed(&self, cursor: &mut Cursor, variables: &mut Variables) -> Result<Pattern> {
        for (keyword, variant) in [("const", quote!(Constant)), ("fixed", quote!(Fixed)), ("not", quote!(Not))] {
            if cursor.eat(keyword) {
                let inner = self.prefixed(cursor, variables)?.code;
                return Ok(Pattern::value(quote!(Pattern::#variant(&#inner))));
            }
        }
        let primary = match variables.parse(cursor, "a type")? {
            Some(register) if cursor.eat(":") => {
                let inner = self.prefixed(cursor, variables)?.code;
                Pattern::value(quote!(Pattern::Bind(#register, &#inner)))
            }
            Some(register) => Pattern::value(quote!(Pattern::Same(#register))),
            None if cursor.peek() == "(" => cursor.parenthesized(|cursor| self.pattern(cursor, variables))?,
            None => self.primary(cursor, variables)?,
        };
        if !cursor.eat("x") {
            return Ok(primary);
        }
        let (component, count) = (primary.code, variables.number(cursor, "a count", false)?);
        Ok(Pattern::value(quote!(Pattern::Lanes(&#component, #count))))
    }

    fn primary(&self, cursor: &mut Cursor, variables: &mut Variables) -> Result<Pattern> {
        let word = cursor.word()?;
        Ok(match word.as_str() {
            "_" => Pattern { code: quote!(Pattern::Any), sort: None, trivial: true },
            "type" if cursor.peek() == "(" => {
                let inner = cursor.parenthesized(|cursor| self.pattern(cursor, variables))?.code;
                Pattern { code: quote!(Pattern::Type(&#inner)), sort: Some(Sort::Type), trivial: false }
            }
            "value" => Pattern::of_sort(Sort::Value),
            "type" => Pattern::of_sort(Sort::Type),
            "label" => Pattern::of_sort(Sort::Label),
            "function" => Pattern::of_sort(Sort::Function),
            "string" => Pattern::of_sort(Sort::String),
            "id" => Pattern::of_sort(Sort::Any),
            "op" | "def" => {
                let family = if word == "op" { "Op" } else { &variables.family };
                let found = cursor.parenthesized(|cursor| cursor.choices(self.grammar, family))?;
                let serials = found.iter().map(|entry| entry.serial as u16);
                Pattern { code: quote!(Pattern::DefinedBy(&[#(#serials),*])), sort: Some(Sort::Any), trivial: false }
            }
            "is" => {
                let (test, text) = cursor.parenthesized(|cursor| Ok((function(cursor)?, cursor.text()?)))?;
                Pattern::value(quote!(Pattern::Test(#test, #text)))
            }
            "bool" | "int" | "uint" | "sint" | "float" | "ieee" | "number" => {
                let (kinds, mut width) = (ident(&word.to_uppercase()), quote!(Number::Any));
                if cursor.eat("<") {
                    width = variables.number(cursor, "a width", true)?;
                    cursor.expect(">")?;
                }
                Pattern::value(quote!(Pattern::Scalar(crate::module::Scalars::#kinds, #width)))
            }
            "struct" if cursor.peek() == "(" => {
                let member = |cursor: &mut Cursor| self.pattern(cursor, variables).map(|member| member.code);
                let members = cursor.parenthesized(|cursor| cursor.list(",", member))?;
                Pattern::value(quote!(Pattern::Struct(&[#(#members),*])))
            }
            "ptr" => Pattern::value(self.pointer(cursor, variables)?),
            name if self.patterns.contains_key(name) => {
                let (description, text) = &self.patterns[name];
                let Pattern { code, sort, trivial } =
                    cursor.expand(name, text, |text| self.pattern(text, variables))?;
                let code = description.as_ref().map_or(code.clone(), |text| quote!(Pattern::Named(#text, &#code)));
                Pattern { code, sort, trivial }
            }
            name => Pattern::value(self.shape(name, cursor, variables)?),
        })
    }

    /// `ptr`, or `ptr(storage, pointee)`.
    fn pointer(&self, cursor: &mut Cursor, variables: &mut Variables) -> Result<TokenStream> {
        if !cursor.eat("(") {
            return Ok(quote!(Pattern::Pointer(Storage::Any, &Pattern::Any)));
        }
        let storage = match variables.parse(cursor, "a storage class")? {
            Some(register) => quote!(Storage::Variable(#register)),
            None if cursor.eat("_") => quote!(Storage::Any),
            None => self.enum_set(cursor, "StorageClass").map(|set| quote!(Storage::OneOf(#set)))?,
        };
        cursor.expect(",")?;
        let pointee = self.pattern(cursor, variables)?.code;
        cursor.expect(")").map(|()| quote!(Pattern::Pointer(#storage, &#pointee)))
    }

    /// A type by its opcode or a short name, with an optional `(element)` or `(element, count)`.
    fn shape(&self, name: &str, cursor: &mut Cursor, variables: &mut Variables) -> Result<TokenStream> {
        let names: &[&str] = match name {
            "vec" => &["TypeVector", "TypeVectorIdEXT"],
            "mat" => &["TypeMatrix"],
            "array" => &["TypeArray"],
            "runtime_array" => &["TypeRuntimeArray"],
            "struct" => &["TypeStruct"],
            "coopmat" => &["TypeCooperativeMatrixKHR", "TypeCooperativeMatrixNV"],
            _ if name.starts_with("Type") => &[name],
            _ => return Err(format!("unknown pattern `{name}`")),
        };
        let found: Result<Vec<_>> = names.iter().map(|name| self.grammar.find("Op", name)).collect();
        let ops = found?.into_iter().flatten().map(|entry| entry.value.0 as u16);
        let (mut element, mut count) = (quote!(Pattern::Any), quote!(Number::Any));
        if cursor.eat("(") {
            element = self.pattern(cursor, variables)?.code;
            if cursor.eat(",") {
                count = variables.number(cursor, "a count", true)?;
            }
            cursor.expect(")")?;
        }
        Ok(quote!(Pattern::Shape(&[#(crate::grammar::Op(#ops)),*], &#element, #count)))
    }
}
