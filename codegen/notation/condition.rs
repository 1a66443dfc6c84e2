//! Conditions: facts about the whole module and its target, joined by `and`, `or` and `not`.

use proc_macro2::TokenStream;
use quote::quote;

use super::cursor::Cursor;
use super::scope::Scope;
use crate::codegen::khronos::Version;
use crate::codegen::support::{Result, ident, listed};

#[derive(Clone)]
pub enum Condition {
    /// The target's API as it is written in prose, from this version on.
    Api(&'static str, (u8, u8)),
    Spirv((u8, u8)),
    /// The module has one of these names of a kind.
    Has(&'static Kind, Vec<String>),
    Option(String),
    Embedded,
    Device,
    Not(Box<Self>),
    All(Vec<Self>),
    Any(Vec<Self>),
    /// One with its own words for messages.
    Named(String, Box<Self>),
}

/// Something that a module can have.
pub struct Kind {
    keyword: &'static str,
    /// Its type in `crate::grammar`.
    family: &'static str,
    /// The method of `Module` that asks for one.
    method: &'static str,
    noun: &'static str,
}

const KINDS: &[Kind] = &[
    Kind { keyword: "cap", family: "Capability", method: "has", noun: "capability" },
    Kind { keyword: "ext", family: "Extension", method: "has_extension", noun: "extension" },
    Kind { keyword: "addressing", family: "AddressingModel", method: "has_addressing", noun: "addressing model" },
    Kind { keyword: "memory", family: "MemoryModel", method: "has_memory_model", noun: "memory model" },
    Kind { keyword: "uses", family: "Decoration", method: "may_use", noun: "decoration" },
];

impl Condition {
    /// A Boolean expression over `module`.
    pub fn test(&self) -> TokenStream {
        let version = |(major, minor): (u8, u8)| quote!(crate::grammar::Version::new(#major, #minor));
        let tests = |parts: &[Self]| parts.iter().map(Self::test).collect::<Vec<_>>();
        match self {
            Self::Api(api, least) => {
                let (api, least) = (Self::emit_api(api), version(*least));
                quote!(module.targets(#api, #least))
            }
            Self::Spirv(least) => {
                let least = version(*least);
                quote!((module.version >= #least))
            }
            Self::Has(kind, names) => {
                let (method, family, names) =
                    (ident(kind.method), ident(kind.family), names.iter().map(|it| ident(it)));
                quote!((false #(|| module.#method(crate::grammar::#family::#names))*))
            }
            Self::Option(flag) => {
                let field = ident(&flag.replace('-', "_"));
                quote!(module.options.#field)
            }
            Self::Embedded => quote!(module.options.target.is_embedded()),
            Self::Device => quote!(module.options.levels.has_device),
            Self::Not(inner) => {
                let inner = inner.test();
                quote!(!#inner)
            }
            Self::All(parts) => {
                let parts = tests(parts);
                quote!((true #(&& #parts)*))
            }
            Self::Any(parts) => {
                let parts = tests(parts);
                quote!((false #(|| #parts)*))
            }
            Self::Named(_, inner) => inner.test(),
        }
    }

    /// A noun phrase that can follow "needs".
    fn words(&self) -> String {
        match self {
            Self::Api(api, (1, 0)) => format!("a target of {api}"),
            Self::Api(api, (major, minor)) => format!("{api} {major}.{minor}"),
            Self::Spirv((major, minor)) => format!("SPIR-V {major}.{minor}"),
            Self::Has(kind, names) => format!("the {} {}", listed(names.clone(), "or"), kind.noun),
            Self::Option(flag) => format!("`--{flag}`"),
            Self::Embedded => "the embedded profile".into(),
            Self::Device => "a device".into(),
            Self::Not(inner) => match &**inner {
                Self::Api(api, (1, 0)) => format!("a target other than {api}"),
                Self::Embedded => "the full profile".into(),
                Self::Spirv((major, minor)) => format!("a SPIR-V version before {major}.{minor}"),
                inner => format!("a module without {}", inner.words()),
            },
            Self::All(parts) => listed(parts.iter().map(Self::words), "and"),
            Self::Any(parts) => listed(parts.iter().map(Self::words), "or"),
            Self::Named(words, _) => words.clone(),
        }
    }

    /// The API that it is limited to.
    pub fn api(&self) -> Option<&'static str> {
        match self {
            Self::Api(api, _) => Some(api),
            Self::All(parts) => parts.first()?.api(),
            Self::Named(_, inner) => inner.api(),
            _ => None,
        }
    }

    pub fn emit_api(name: &str) -> TokenStream {
        let variant = ident(&name.replace("CL", "Cl").replace("GL", "Gl"));
        quote!(crate::Api::#variant)
    }

    /// How a module comes to meet it, where that is plain.
    fn help(&self) -> String {
        match self {
            Self::Has(Kind { keyword: "cap", .. }, names) if !names.is_empty() => {
                format!("add `OpCapability {}`", names[0])
            }
            _ => String::new(),
        }
    }
}

impl Scope<'_> {
    pub fn condition(&self, cursor: &mut Cursor) -> Result<Condition> {
        cursor.joined("or", Condition::Any, |cursor| cursor.joined("and", Condition::All, |cursor| self.fact(cursor)))
    }

    /// Parses `KEYWORD condition`, if that comes next.
    pub fn optional_condition(&self, cursor: &mut Cursor, keyword: &str) -> Result<Option<Condition>> {
        cursor.eat(keyword).then(|| self.condition(cursor)).transpose()
    }

    /// An expression of the run-time type `Condition`. Nothing stands for the one that always holds.
    pub fn emit_condition(&self, condition: Option<&Condition>) -> TokenStream {
        let Some(condition) = condition else { return quote!(crate::engine::Condition::ALWAYS) };
        let (test, place) = (condition.test(), condition.api().map(|api| format!(" in {api}")).unwrap_or_default());
        let [words, place, help] = [condition.words(), place, condition.help()].map(|text| self.pools.text(&text));
        let compiled = (test.to_string(), quote!(Wording { words: #words, place: #place, help: #help }).to_string());
        let mut conditions = self.conditions.borrow_mut();
        let index = conditions.iter().position(|known| *known == compiled).unwrap_or_else(|| {
            conditions.push(compiled);
            conditions.len() - 1
        }) as u16;
        quote!(crate::engine::Condition(#index))
    }

    /// Parses one into such an expression.
    pub fn parse_condition(&self, cursor: &mut Cursor) -> Result<TokenStream> {
        self.condition(cursor).map(|condition| self.emit_condition(Some(&condition)))
    }

    /// The words and the test of each condition so far.
    pub fn emit_conditions(&self) -> TokenStream {
        let parse = |code: &String| code.parse::<TokenStream>().expect("it was Rust before");
        let conditions = self.conditions.borrow();
        let (tests, wordings): (Vec<_>, Vec<_>) = conditions.iter().map(|it| (parse(&it.0), parse(&it.1))).unzip();
        let indexes = 0..tests.len() as u16;
        quote! {
            static WORDINGS: &[Wording] = &[#(#wordings),*];
            #[allow(unused_parens, clippy::all)]
            fn test(index: u16, module: &Module) -> bool {
                match index { #(#indexes => #tests,)* _ => true }
            }
        }
    }

    fn fact(&self, cursor: &mut Cursor) -> Result<Condition> {
        if cursor.peek() == "(" {
            return cursor.parenthesized(|cursor| self.condition(cursor));
        }
        let word = cursor.word()?;
        if let Some(kind) = KINDS.iter().find(|kind| kind.keyword == word) {
            return cursor.parenthesized(|cursor| self.names(cursor, kind)).map(|names| Condition::Has(kind, names));
        }
        let api = |cursor: &mut Cursor, api| {
            Ok(Condition::Api(api, if cursor.peek() == ">=" { version(cursor)? } else { (1, 0) }))
        };
        match word.as_str() {
            "not" => Ok(Condition::Not(self.fact(cursor)?.into())),
            "option" => cursor.parenthesized(Cursor::word).map(Condition::Option),
            "embedded" => Ok(Condition::Embedded),
            "device" => Ok(Condition::Device),
            "spirv" => version(cursor).map(Condition::Spirv),
            "vulkan" => api(cursor, "Vulkan"),
            "opencl" => api(cursor, "OpenCL"),
            "opengl" => api(cursor, "OpenGL"),
            name => {
                let definition = self.definition("condition", name).ok_or(format!("unknown condition `{name}`"))?;
                let condition = cursor.expand(name, definition.text.clone(), |text| self.condition(text))?;
                Ok(match definition.words.clone() {
                    Some(words) => Condition::Named(words, condition.into()),
                    None => condition,
                })
            }
        }
    }

    fn names(&self, cursor: &mut Cursor, kind: &Kind) -> Result<Vec<String>> {
        if kind.family != "Extension" {
            return Ok(self.choices(cursor, kind.family)?.iter().map(|entry| entry.name.clone()).collect());
        }
        let names = cursor.list("|", Cursor::word)?;
        self.grammar.check_extensions(&names).map(|()| names)
    }
}

fn version(cursor: &mut Cursor) -> Result<(u8, u8)> {
    cursor.expect(">=")?;
    Ok(Version::parse(&cursor.word()?).ok_or("expected a version such as 1.4")?)
}
