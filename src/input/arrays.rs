//! Finds the lists of numbers that are modules, and their names, in a C or C++ header or in bare hexadecimal text.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use super::hex::{Mistake, Notation, Unprefixed};
use super::tokens::{Token, Tokens};

/// A name is qualified by at most so many of the scopes around it, which keeps the work linear.
const QUALIFIERS: usize = 8;

/// A list of numbers that starts with the magic number.
pub struct Array<'t> {
    /// With its namespaces and classes.
    pub name: String,
    numbers: Tokens<'t>,
    notation: Notation,
}

impl<'t> Array<'t> {
    pub fn bytes(&self) -> Result<Vec<u8>, Mistake> {
        self.notation.read(self.numbers.clone())
    }

    pub fn first_number(&self) -> Option<Token<'t>> {
        self.numbers.clone().next()
    }
}

/// The modules of a text, in order. Arrays of anything else are passed over.
pub fn find(text: &str) -> impl Iterator<Item = Array<'_>> {
    let mut tokens = Tokens::new(text);
    let bare = Notation::of(&tokens, Unprefixed::Hexadecimal);
    let bare = bare.map(|notation| Array { name: String::new(), numbers: tokens.clone(), notation });
    let mut context = Context::default();
    bare.into_iter().chain(core::iter::from_fn(move || {
        loop {
            let token = tokens.next()?.text;
            context.pass(token);
            let opens_string = token == "=" && tokens.clone().next()?.text.starts_with('x');
            if (token == "{" || opens_string)
                && let Some(notation) = Notation::of(&tokens, Unprefixed::AsInC)
            {
                return Some(Array { name: context.qualified_name(), numbers: tokens.clone(), notation });
            }
        }
    }))
}

/// As much of C++ as it takes to name an array.
#[derive(Default)]
struct Context<'t> {
    /// For each open brace, the name of its namespace or class, or "".
    scopes: Vec<&'t str>,
    declaration: Declaration<'t>,
}

#[derive(Default)]
struct Declaration<'t> {
    /// The last name that stood outside all brackets and before any `=`.
    name: &'t str,
    open_brackets: usize,
    is_scope: bool,
    in_initializer: bool,
}

impl<'t> Context<'t> {
    fn pass(&mut self, token: &'t str) {
        let declaration = &mut self.declaration;
        match token {
            ";" => *declaration = Declaration::default(),
            "=" => declaration.in_initializer = true,
            "{" if declaration.is_scope && !declaration.in_initializer => {
                self.scopes.push(core::mem::take(declaration).name);
            }
            "{" => self.scopes.push(""),
            "}" => _ = self.scopes.pop(),
            "[" | "(" | "<" => declaration.open_brackets += 1,
            "]" | ")" | ">" => declaration.open_brackets = declaration.open_brackets.saturating_sub(1),
            _ if declaration.in_initializer || declaration.open_brackets > 0 => {}
            "namespace" | "struct" | "class" => (declaration.is_scope, declaration.name) = (true, ""),
            "alignas" | "__attribute__" => {}
            name if name.starts_with(|letter: char| letter.is_alphabetic() || letter == '_') => declaration.name = name,
            _ => {}
        }
    }

    fn qualified_name(&self) -> String {
        let scopes = &self.scopes[self.scopes.len().saturating_sub(QUALIFIERS)..];
        let parts = scopes.iter().chain([&self.declaration.name]).filter(|part| !part.is_empty());
        parts.map(|part| format!("{part:.200}")).collect::<Vec<_>>().join("::")
    }
}
