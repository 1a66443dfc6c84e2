//! Puts a pattern into words, with the values of the variables that are bound so far.

use alloc::format;
use alloc::string::{String, ToString};
use alloc::{vec, vec::Vec};
use core::fmt::{self, Display};

use super::pattern::{Node, Number, Pattern, Registers, Storage};
use crate::grammar::{Decoration, Entry, List, Member, Op, StorageClass};
use crate::module::{Id, Module, Scalars};
use crate::wording::{all_of, any_of};

impl Display for Pattern {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        Describer { module: None, registers: Registers::default() }.phrase(*self).fmt(out)
    }
}

impl Pattern {
    pub fn expected(self, module: &Module, registers: &Registers) -> String {
        let describer = Describer { module: Some(module), registers: *registers };
        let suffix = if matches!(self.node(), Node::Same(0)) { ", the result type" } else { "" };
        describer.phrase(self) + suffix
    }
}

struct Describer<'a> {
    module: Option<&'a Module<'a>>,
    registers: Registers,
}

impl Describer<'_> {
    fn bound_type(&self, register: u8) -> Option<String> {
        Some(self.module?.def(Id(self.registers.bound(register)?)).as_type().to_string())
    }

    fn values(&self, number: Number) -> Vec<u32> {
        match number {
            Number::Any | Number::AtMost(_) => vec![],
            Number::OneOf(values) => values.get().into(),
            Number::Variable(register) => self.registers.bound(register).into_iter().collect(),
        }
    }

    fn phrase(&self, pattern: Pattern) -> String {
        let phrases = |parts: List<Pattern>| parts.iter().map(|&part| self.phrase(part)).collect::<Vec<_>>();
        match *pattern.node() {
            Node::Any => "any type".into(),
            Node::Scalar(kinds, width) => with_article(&self.scalar(kinds, width)),
            Node::Lanes(component, count) => match self.values(count)[..] {
                [] => format!("{} or a vector of them", self.phrase(component)),
                [1] => self.phrase(component),
                _ => self.container("vector", "component", component, count),
            },
            Node::Shape(ops, element, count) => match Op(ops.get().first().map_or(0, |&op| op as u16)) {
                Op::TypeVoid => "void".into(),
                Op::TypeVector => self.container("vector", "component", element, count),
                Op::TypeMatrix => self.container("matrix", "column", element, count),
                Op::TypeArray => self.container("array", "element", element, count),
                op => self.container(&type_noun(op), "element", element, count),
            },
            Node::Struct(members) => format!("a struct whose members are {}", all_of(&phrases(members))),
            Node::Pointer(storage, pointee) => self.pointer(storage, pointee),
            Node::Same(register) => self.bound_type(register).unwrap_or_else(|| "any type".into()),
            Node::Bind(_, inner) | Node::Type(inner) => self.phrase(inner),
            Node::OneOf(choices) => any_of(&phrases(choices)).to_string(),
            Node::All(parts) => all_of(&phrases(parts)).to_string(),
            Node::Not(inner) => format!("something other than {}", self.phrase(inner)),
            Node::Test(_, words) | Node::Named(words, _) | Node::Declared(.., words) => words.get().into(),
            Node::Holds(_) => "a type with certain parts".into(),
            Node::Decorated(kinds) => {
                format!("a type that is decorated {}", any_of(kinds.iter().map(|&kind| Decoration(kind))))
            }
            Node::Sort(sort) => sort.noun().into(),
            Node::Global => "a global variable".into(),
            Node::Constant(inner) if matches!(inner.node(), Node::Any) => "a constant".into(),
            Node::Constant(inner) => format!("a constant that is {}", self.phrase(inner)),
            Node::Fixed(inner) if matches!(inner.node(), Node::Any) => "a constant that cannot be specialized".into(),
            Node::Fixed(inner) => format!("a constant that cannot be specialized and is {}", self.phrase(inner)),
            Node::Equal(number) => self.number(number),
            Node::DefinedBy(serials) => format!(
                "the result of {}",
                any_of(serials.iter().filter_map(|&serial| Entry::by_serial(serial as u16)))
            ),
            Node::Rank(rank) => format!("a tensor of the rank {}", self.number(rank)),
            Node::Sizes(sizes) => format!(
                "a tensor of the shape [{}]",
                sizes.iter().map(|&size| self.number(size)).collect::<Vec<_>>().join(", ")
            ),
            Node::Shaped(register) => {
                format!("a tensor of the shape of {}", self.bound_type(register).unwrap_or_default())
            }
        }
    }

    fn number(&self, number: Number) -> String {
        match (number, &self.values(number)[..]) {
            (Number::AtMost(most), _) => format!("at most {most}"),
            (_, []) => "any".into(),
            (_, values) => any_of(values).to_string(),
        }
    }

    fn scalar(&self, kinds: Scalars, width: Number) -> String {
        let noun = match kinds {
            Scalars::BOOL => "Boolean",
            Scalars::UINT => "unsigned integer",
            Scalars::SINT => "signed integer",
            Scalars::INT => "integer",
            Scalars::IEEE => "IEEE float",
            Scalars::FLOAT => "float",
            _ => "number",
        };
        match &self.values(width)[..] {
            [] => noun.into(),
            widths => format!("{}-bit {noun}", any_of(widths)),
        }
    }

    /// "a vector of 4 components, each a float".
    fn container(&self, noun: &str, part: &str, element: Pattern, count: Number) -> String {
        let (whole, element) = (with_article(noun), Some(self.phrase(element)).filter(|text| text != "any type"));
        match (&self.values(count)[..], element) {
            ([], None) => whole,
            ([], Some(element)) => format!("{whole} in which each {part} is {element}"),
            (counts, None) => format!("{whole} of {} {part}s", any_of(counts)),
            (counts, Some(element)) => format!("{whole} of {} {part}s, each {element}", any_of(counts)),
        }
    }

    fn pointer(&self, storage: Storage, pointee: Pattern) -> String {
        let storage = match storage {
            Storage::Any => None,
            Storage::OneOf(classes) => Some(classes.to_string()),
            Storage::Variable(register) => {
                self.registers.bound(register).map(|place| StorageClass::at(place as usize - 1).to_string())
            }
        };
        let pointee = Some(self.phrase(pointee)).filter(|text| text != "any type");
        let pointee = pointee.map(|text| format!(" to {text}")).unwrap_or_default();
        format!("a pointer{pointee}{}", storage.map(|classes| format!(" in {classes} storage")).unwrap_or_default())
    }
}

/// "cooperative matrix" for OpTypeCooperativeMatrixKHR.
fn type_noun(op: Op) -> String {
    let name = op.entry().map_or("", Entry::name).trim_start_matches("Type").trim_end_matches(char::is_uppercase);
    let spaced =
        name.chars().flat_map(|letter| letter.is_uppercase().then_some(' ').into_iter().chain(letter.to_lowercase()));
    spaced.skip(1).collect()
}

fn with_article(noun: &str) -> String {
    format!("{} {noun}", if noun.starts_with(['a', 'e', 'i', 'o', 'u', 'I', '8']) { "an" } else { "a" })
}
