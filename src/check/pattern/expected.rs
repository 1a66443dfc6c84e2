//! Puts a pattern into words, with the values of the variables that are bound so far.

use alloc::string::{String, ToString};
use alloc::vec::Vec;
use alloc::{format, vec};
use core::fmt::{self, Display};

use super::{Number, Pattern, Registers, Storage};
use crate::grammar::{Entry, Member, Op, StorageClass};
use crate::module::{Id, Module, Scalars};
use crate::wording::{all_of, any_of};

/// A noun phrase with its article, such as "a 32-bit integer".
impl Display for Pattern {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        Describer { module: None, registers: Registers::default() }.phrase(self).fmt(out)
    }
}

impl Pattern {
    pub fn expected(&self, module: &Module, registers: &Registers) -> String {
        let describer = Describer { module: Some(module), registers: *registers };
        let suffix = if matches!(self, Self::Same(0)) { ", the result type" } else { "" };
        describer.phrase(self) + suffix
    }
}

struct Describer<'a> {
    module: Option<&'a Module<'a>>,
    registers: Registers,
}

impl Describer<'_> {
    fn bound(&self, register: u8) -> Option<u32> {
        self.registers.values.get(usize::from(register)).copied().filter(|&value| value != 0)
    }

    fn bound_type(&self, register: u8) -> Option<String> {
        Some(self.module?.def(Id(self.bound(register)?)).as_type().to_string())
    }

    fn values(&self, number: Number) -> Vec<u32> {
        match number {
            Number::Any => vec![],
            Number::OneOf(values) => values.into(),
            Number::Variable(register) => self.bound(register).into_iter().collect(),
        }
    }

    fn phrase(&self, pattern: &Pattern) -> String {
        let phrases = |parts: &[Pattern]| parts.iter().map(|part| self.phrase(part)).collect::<Vec<_>>();
        match *pattern {
            Pattern::Any => "any type".into(),
            Pattern::Scalar(kinds, width) => with_article(&self.scalar(kinds, width)),
            Pattern::Lanes(component, count) => match self.values(count)[..] {
                [] => format!("{} or a vector of them", self.phrase(component)),
                [1] => self.phrase(component),
                _ => self.container("vector", "component", component, count),
            },
            Pattern::Shape(ops, element, count) => match ops.first().copied().unwrap_or_default() {
                Op::TypeVoid => "void".into(),
                Op::TypeVector => self.container("vector", "component", element, count),
                Op::TypeMatrix => self.container("matrix", "column", element, count),
                Op::TypeArray => self.container("array", "element", element, count),
                op => self.container(&type_noun(op), "element", element, count),
            },
            Pattern::Struct(members) => format!("a struct whose members are {}", all_of(&phrases(members))),
            Pattern::Pointer(storage, pointee) => self.pointer(storage, pointee),
            Pattern::Same(register) => self.bound_type(register).unwrap_or_else(|| "any type".into()),
            Pattern::Bind(_, inner) | Pattern::Type(inner) => self.phrase(inner),
            Pattern::OneOf(choices) => any_of(&phrases(choices)).to_string(),
            Pattern::All(parts) => all_of(&phrases(parts)).to_string(),
            Pattern::Not(inner) => format!("something other than {}", self.phrase(inner)),
            Pattern::Quick(_, inner) => self.phrase(inner),
            Pattern::Test(_, text) | Pattern::Named(text, _) => text.into(),
            Pattern::Sort(sort) => sort.noun().into(),
            Pattern::Constant(Pattern::Any) => "a constant".into(),
            Pattern::Constant(inner) => format!("a constant that is {}", self.phrase(inner)),
            Pattern::Fixed(Pattern::Any) => "a constant that cannot be specialized".into(),
            Pattern::Fixed(inner) => format!("a constant that cannot be specialized and is {}", self.phrase(inner)),
            Pattern::DefinedBy(serials) => {
                format!("the result of {}", any_of(serials.iter().filter_map(|&serial| Entry::by_serial(serial))))
            }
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
    fn container(&self, noun: &str, part: &str, element: &Pattern, count: Number) -> String {
        let (whole, element) = (with_article(noun), Some(self.phrase(element)).filter(|text| text != "any type"));
        match (&self.values(count)[..], element) {
            ([], None) => whole,
            ([], Some(element)) => format!("{whole} in which each {part} is {element}"),
            (counts, None) => format!("{whole} of {} {part}s", any_of(counts)),
            (counts, Some(element)) => format!("{whole} of {} {part}s, each {element}", any_of(counts)),
        }
    }

    fn pointer(&self, storage: Storage, pointee: &Pattern) -> String {
        let storage = match storage {
            Storage::Any => None,
            Storage::OneOf(classes) => Some(classes.to_string()),
            Storage::Variable(register) => {
                self.bound(register).map(|place| StorageClass::at(place as usize - 1).to_string())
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
