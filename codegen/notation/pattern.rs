//! Patterns: what an operand must name, and which type it must have.

#[allow(dead_code)]
#[path = "../../src/grammar/sort.rs"]
mod sort;

use proc_macro2::TokenStream;
use quote::quote;
pub use sort::Sort;

use super::cursor::Cursor;
use super::scope::{Scope, function, is_named};
use crate::codegen::khronos::Category;
use crate::codegen::support::{Result, ident, listed};

/// How many variables a signature may have.
pub const REGISTERS: usize = 8;

/// Each variant becomes the run-time `Node` of its name.
#[derive(Clone)]
pub enum Pattern {
    Any,
    /// The constant of `Scalars`, and the width.
    Scalar(TokenStream, Number),
    Lanes(Box<Self>, Number),
    Shape(Vec<u16>, Box<Self>, Number),
    Struct(Vec<Self>),
    Pointer(Storage, Box<Self>),
    Same(u8),
    Bind(u8, Box<Self>),
    OneOf(Vec<Self>),
    All(Vec<Self>),
    Not(Box<Self>),
    Named(String, Box<Self>),
    Sort(Sort),
    Type(Box<Self>),
    Constant(Box<Self>),
    Fixed(Box<Self>),
    DefinedBy(Vec<u16>),
    /// A node without parts that only the interpreter tests, as code.
    Other(TokenStream),
}

#[derive(Clone, PartialEq)]
pub enum Number {
    Any,
    OneOf(Vec<u32>),
    AtMost(u32),
    Variable(u8),
}

#[derive(Clone)]
pub enum Storage {
    Any,
    /// An `EnumSet`.
    OneOf(TokenStream),
    Variable(u8),
}

/// The variables of one signature, in the order of their registers. `R` comes first.
pub struct Variables {
    /// Each with what it stands for.
    names: Vec<(String, Meaning)>,
    /// Where `def(...)` looks names up.
    family: String,
    /// How many `let`s have been expanded.
    expansions: usize,
}

type Meaning = &'static str;

/// One capital, perhaps with a digit. Those that are local to a `let` have a suffix that cannot be written.
fn is_variable(word: &str) -> bool {
    matches!(word.split('\'').next().unwrap_or(word).as_bytes(), [b'A'..=b'Z'] | [b'A'..=b'Z', b'0'..=b'9'])
}

impl Variables {
    pub fn new(family: &str) -> Self {
        Self { names: vec![("R".into(), "a type")], family: family.into(), expansions: 0 }
    }

    fn parse(&mut self, cursor: &mut Cursor, meaning: Meaning) -> Result<Option<u8>> {
        if !is_variable(cursor.peek()) {
            return Ok(None);
        }
        let name = cursor.word()?;
        let register = self.names.iter().position(|(known, _)| *known == name).unwrap_or(self.names.len());
        match self.names.get(register) {
            None => self.names.push((name, meaning)),
            Some((_, first)) if *first != meaning => return Err(format!("`{name}` is both {first} and {meaning}")),
            Some(_) => {}
        }
        if register < REGISTERS { Ok(Some(register as u8)) } else { Err(format!("more than {REGISTERS} variables")) }
    }

    /// `_`, a variable, `<= N`, or numbers with `|` between them, in parentheses where `bare` is not allowed.
    fn number(&mut self, cursor: &mut Cursor, meaning: Meaning, bare: bool) -> Result<Number> {
        if let Some(register) = self.parse(cursor, meaning)? {
            return Ok(Number::Variable(register));
        }
        match cursor.peek() {
            "_" => cursor.word().map(|_| Number::Any),
            "<=" => cursor.expect("<=").and_then(|()| cursor.number()).map(Number::AtMost),
            "(" => cursor.parenthesized(|cursor| self.number(cursor, meaning, true)),
            _ if bare => cursor.list("|", Cursor::number).map(Number::OneOf),
            _ => Ok(Number::OneOf(vec![cursor.number()?])),
        }
    }
}

impl Pattern {
    /// Nothing for `_`, which leaves the sort to other rows or the default.
    pub fn sort(&self) -> Option<Sort> {
        match self {
            Self::Any => None,
            Self::Sort(sort) => Some(*sort),
            Self::Type(_) => Some(Sort::Type),
            Self::DefinedBy(_) => Some(Sort::Any),
            Self::Named(_, inner) => inner.sort(),
            Self::OneOf(parts) | Self::All(parts) => match parts.iter().all(|part| part.sort() == parts[0].sort()) {
                true => parts[0].sort(),
                false => Some(Sort::Any),
            },
            _ => Some(Sort::Value),
        }
    }

    /// Whether its sort is all that it asks.
    pub fn is_trivial(&self) -> bool {
        match self {
            Self::Named(_, inner) => inner.is_trivial(),
            _ => matches!(self, Self::Any | Self::Sort(_)),
        }
    }
}

impl Scope<'_> {
    pub fn pattern(&self, cursor: &mut Cursor, variables: &mut Variables) -> Result<Pattern> {
        let all = |cursor: &mut Cursor| cursor.joined("&", Pattern::All, |cursor| self.prefixed(cursor, variables));
        cursor.joined("|", Pattern::OneOf, all)
    }

    /// Parses one that stands alone into an expression of the run-time type `Pattern`.
    pub fn parse_pattern(&self, cursor: &mut Cursor) -> Result<TokenStream> {
        self.pattern(cursor, &mut Variables::new("Op")).map(|pattern| self.emit_pattern(&pattern))
    }

    fn prefixed(&self, cursor: &mut Cursor, variables: &mut Variables) -> Result<Pattern> {
        let prefixes: [(_, fn(_) -> _); _] =
            [("const", Pattern::Constant), ("fixed", Pattern::Fixed), ("not", Pattern::Not)];
        if let Some((_, variant)) = prefixes.into_iter().find(|(keyword, _)| cursor.eat(keyword)) {
            return Ok(variant(self.prefixed(cursor, variables)?.into()));
        }
        let primary = match variables.parse(cursor, "a type")? {
            Some(register) if cursor.eat(":") => Pattern::Bind(register, self.prefixed(cursor, variables)?.into()),
            Some(register) => Pattern::Same(register),
            None if cursor.peek() == "(" => cursor.parenthesized(|cursor| self.pattern(cursor, variables))?,
            None => self.primary(cursor, variables)?,
        };
        if cursor.eat("x") {
            Ok(Pattern::Lanes(primary.into(), variables.number(cursor, "a count", false)?))
        } else {
            Ok(primary)
        }
    }

    fn primary(&self, cursor: &mut Cursor, variables: &mut Variables) -> Result<Pattern> {
        let word = cursor.word()?;
        if self.definition("let", &word).is_some() {
            return self.expansion(&word, cursor, variables);
        }
        if cursor.peek() == "("
            && let Some(pattern) = self.call(&word, cursor, variables)?
        {
            return Ok(pattern);
        }
        Ok(match word.as_str() {
            "_" => Pattern::Any,
            "value" => Pattern::Sort(Sort::Value),
            "type" => Pattern::Sort(Sort::Type),
            "label" => Pattern::Sort(Sort::Label),
            "function" => Pattern::Sort(Sort::Function),
            "string" => Pattern::Sort(Sort::String),
            "id" => Pattern::Sort(Sort::Any),
            "global" => Pattern::Other(quote!(Node::Global)),
            "ptr" => Pattern::Pointer(Storage::Any, Pattern::Any.into()),
            "bool" | "int" | "uint" | "sint" | "float" | "ieee" | "number" => {
                let (kinds, mut width) = (ident(&word.to_uppercase()), Number::Any);
                if cursor.eat("<") {
                    width = variables.number(cursor, "a width", true)?;
                    cursor.expect(">")?;
                }
                Pattern::Scalar(quote!(crate::module::Scalars::#kinds), width)
            }
            name => self.shape(name, cursor, variables)?,
        })
    }

    /// The patterns of the form `WORD(...)`.
    fn call(&self, word: &str, cursor: &mut Cursor, variables: &mut Variables) -> Result<Option<Pattern>> {
        let parse: fn(&Self, &mut Cursor, &mut Variables) -> Result<Pattern> = match word {
            "type" => |scope, cursor, variables| Ok(Pattern::Type(scope.pattern(cursor, variables)?.into())),
            "struct" => {
                |scope, cursor, variables| cursor.list(",", |it| scope.pattern(it, variables)).map(Pattern::Struct)
            }
            "op" => |scope, cursor, _| scope.defined_by(cursor, "Op"),
            "def" => |scope, cursor, variables| scope.defined_by(cursor, &variables.family),
            "ptr" => Self::pointer,
            "is" => |scope, cursor, _| {
                let index = scope.pools.index("type_tests", function(cursor, "facts")?);
                let words = scope.pools.text(&cursor.text()?);
                Ok(Pattern::Other(quote!(Node::Test(#index, #words))))
            },
            "holds" => |scope, cursor, _| scope.parse_traits(cursor).map(|it| Pattern::Other(quote!(Node::Holds(#it)))),
            "decorated" => |scope, cursor, _| {
                let kinds = scope.parse_values(cursor, "Decoration")?;
                Ok(Pattern::Other(quote!(Node::Decorated(#kinds))))
            },
            "equal" => |scope, cursor, variables| {
                let value = scope.emit_number(&variables.number(cursor, "a count", true)?);
                Ok(Pattern::Other(quote!(Node::Equal(#value))))
            },
            "rank" => |scope, cursor, variables| {
                let rank = scope.emit_number(&variables.number(cursor, "a count", true)?);
                Ok(Pattern::Other(quote!(Node::Rank(#rank))))
            },
            "sizes" => |scope, cursor, variables| {
                let sizes = cursor.list(",", |cursor| variables.number(cursor, "a count", true))?;
                let sizes = scope.pools.list("pattern_numbers", sizes.iter().map(|size| scope.emit_number(size)));
                Ok(Pattern::Other(quote!(Node::Sizes(#sizes))))
            },
            "shaped" => |_, cursor, variables| {
                let register = variables.parse(cursor, "a shape")?.ok_or("expected a variable")?;
                Ok(Pattern::Other(quote!(Node::Shaped(#register))))
            },
            _ => return Ok(None),
        };
        cursor.parenthesized(|cursor| parse(self, cursor, variables)).map(Some)
    }

    /// Parses `A | B | ...` into an expression of the run-time type `Traits`.
    pub fn parse_traits(&self, cursor: &mut Cursor) -> Result<TokenStream> {
        let names =
            cursor.list("|", Cursor::word)?.into_iter().map(|name| ident(&name.to_uppercase().replace('-', "_")));
        Ok(quote!(crate::module::Traits::empty() #(.union(crate::module::Traits::#names))*))
    }

    /// A use of a `let`. Of the variables in its text, only `R` and its parameters are shared with the user.
    fn expansion(&self, name: &str, cursor: &mut Cursor, variables: &mut Variables) -> Result<Pattern> {
        let definition = self.definition("let", name).expect("the caller has looked");
        let arguments = if definition.parameters.is_empty() { Vec::new() } else { cursor.arguments()? };
        if arguments.len() != definition.parameters.len() {
            return Err(format!("`{name}` takes ({})", definition.parameters.join(", ")));
        }
        variables.expansions += 1;
        let text = definition.text.substituted(|word| {
            let argument = definition.parameters.iter().position(|parameter| parameter == word);
            let local = || Cursor::of_word(&format!("{word}'{}", variables.expansions));
            argument.map(|place| arguments[place].clone()).or((is_variable(word) && word != "R").then(local))
        });
        let pattern = cursor.expand(name, text, |text| self.pattern(text, variables))?;
        Ok(match definition.words.clone() {
            Some(words) => Pattern::Named(words, pattern.into()),
            None => pattern,
        })
    }

    fn defined_by(&self, cursor: &mut Cursor, family: &str) -> Result<Pattern> {
        Ok(Pattern::DefinedBy(self.choices(cursor, family)?.iter().map(|entry| entry.serial as u16).collect()))
    }

    /// `STORAGE, POINTEE`
    fn pointer(&self, cursor: &mut Cursor, variables: &mut Variables) -> Result<Pattern> {
        let storage = match variables.parse(cursor, "a storage class")? {
            Some(register) => Storage::Variable(register),
            None if cursor.eat("_") => Storage::Any,
            None => Storage::OneOf(self.parse_enum_set(cursor, "StorageClass")?),
        };
        cursor.expect(",")?;
        Ok(Pattern::Pointer(storage, self.pattern(cursor, variables)?.into()))
    }

    /// A type by its opcode or a short name, with an optional `(element[, count])` and `[OPERAND = A | B, ...]`.
    fn shape(&self, name: &str, cursor: &mut Cursor, variables: &mut Variables) -> Result<Pattern> {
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
        let ops = found?.iter().map(|entry| entry.value.0 as u16).collect();
        let (mut element, mut count) = (Pattern::Any, Number::Any);
        if cursor.eat("(") {
            element = self.pattern(cursor, variables)?;
            if cursor.eat(",") {
                count = variables.number(cursor, "a count", true)?;
            }
            cursor.expect(")")?;
        }
        let shape = Pattern::Shape(ops, element.into(), count);
        if !cursor.eat("[") {
            return Ok(shape);
        }
        let declared = cursor.list(",", |cursor| self.declared(names[0], cursor))?;
        cursor.expect("]")?;
        Ok(Pattern::All([vec![shape], declared].concat()))
    }

    /// `OPERAND = A | B`: a literal or an enumerant in the declaration of a type.
    fn declared(&self, op: &str, cursor: &mut Cursor) -> Result<Pattern> {
        let name = cursor.label().ok_or_else(|| cursor.unexpected("an operand's name and `=`"))?;
        let operands = self.grammar.find("Op", op)?.arguments();
        let place = operands.iter().position(|it| is_named(it, &name)).ok_or(format!("{op} has no operand {name}"))?;
        let kind = &self.grammar.kinds[operands[place].kind_index];
        let (values, names): (Vec<_>, Vec<_>) = match kind.category {
            Category::ValueEnum => {
                self.choices(cursor, &kind.name)?.iter().map(|it| (it.value.0, it.name.clone())).unzip()
            }
            _ => cursor.list("|", Cursor::number)?.into_iter().map(|value| (value, value.to_string())).unzip(),
        };
        let words = self.pools.text(&format!("one whose {name} is {}", listed(names, "or")));
        let (place, values) = (place as u8, self.numbers(values));
        Ok(Pattern::Other(quote!(Node::Declared(#place, #values, #words))))
    }

    fn emit_number(&self, number: &Number) -> TokenStream {
        match number {
            Number::Any => quote!(Number::Any),
            Number::OneOf(values) => {
                let values = self.numbers(values.iter().copied());
                quote!(Number::OneOf(#values))
            }
            Number::AtMost(most) => quote!(Number::AtMost(#most)),
            Number::Variable(register) => quote!(Number::Variable(#register)),
        }
    }

    /// An expression of the run-time type `Pattern`.
    pub fn emit_pattern(&self, pattern: &Pattern) -> TokenStream {
        let (one, number) = (|inner: &Pattern| self.emit_pattern(inner), |number| self.emit_number(number));
        let many = |parts: &[Pattern]| self.pools.list("patterns", parts.iter().map(one));
        let wide = |numbers: &[u16]| self.numbers(numbers.iter().map(|&number| number.into()));
        let node = |variant: &str, fields: &[TokenStream]| {
            let variant = ident(variant);
            quote!(Node::#variant(#(#fields),*))
        };
        let node = match pattern {
            Pattern::Any => quote!(Node::Any),
            Pattern::Scalar(kinds, width) => node("Scalar", &[kinds.clone(), number(width)]),
            Pattern::Lanes(component, count) => node("Lanes", &[one(component), number(count)]),
            Pattern::Shape(ops, element, count) => node("Shape", &[wide(ops), one(element), number(count)]),
            Pattern::Struct(members) => node("Struct", &[many(members)]),
            Pattern::Pointer(Storage::Any, pointee) => node("Pointer", &[quote!(Storage::Any), one(pointee)]),
            Pattern::Pointer(Storage::OneOf(set), pointee) => {
                node("Pointer", &[quote!(Storage::OneOf(#set)), one(pointee)])
            }
            Pattern::Pointer(Storage::Variable(it), pointee) => {
                node("Pointer", &[quote!(Storage::Variable(#it)), one(pointee)])
            }
            Pattern::Same(register) => node("Same", &[quote!(#register)]),
            Pattern::Bind(register, inner) => node("Bind", &[quote!(#register), one(inner)]),
            Pattern::OneOf(choices) => node("OneOf", &[many(choices)]),
            Pattern::All(parts) => node("All", &[many(parts)]),
            Pattern::Not(inner) => node("Not", &[one(inner)]),
            Pattern::Named(words, inner) => node("Named", &[self.pools.text(words), one(inner)]),
            Pattern::Sort(sort) => node("Sort", &[sort.emit()]),
            Pattern::Type(inner) => node("Type", &[one(inner)]),
            Pattern::Constant(inner) => node("Constant", &[one(inner)]),
            Pattern::Fixed(inner) => node("Fixed", &[one(inner)]),
            Pattern::DefinedBy(serials) => node("DefinedBy", &[wide(serials)]),
            Pattern::Other(node) => node.clone(),
        };
        let index = self.pools.index("nodes", node);
        quote!(crate::engine::Pattern(#index))
    }
}

impl Sort {
    pub fn emit(self) -> TokenStream {
        let name = ident(&format!("{self:?}"));
        quote!(crate::grammar::Sort::#name)
    }
}
