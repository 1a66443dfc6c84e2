//! The `rule` statements: every rule's id, level, explanation and VUIDs.

use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use proc_macro2::{Ident, Literal, TokenStream};
use quote::{ToTokens, quote};

use super::notation::cursor::Cursor;
use super::notation::sources::Sources;
use super::pool::{Pools, name_set};
use super::support::{Result, ident, read};

struct Rule {
    id: String,
    level: Level,
    fatal: bool,
    /// Of a lint; otherwise empty.
    group: String,
    isolated: bool,
    class: Ident,
    source: String,
    explanation: String,
    /// The VUIDs that Rust code may cite.
    declared: Vec<u32>,
    /// Those and the VUIDs that rows cite.
    vuids: RefCell<BTreeSet<u32>>,
    /// Whether it, or a clause that cites it, is off by default.
    is_optional: Cell<bool>,
}

pub struct Catalogue {
    rules: Vec<Rule>,
    /// Full VUID names by their number.
    vuids: BTreeMap<u32, String>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Level {
    Allow,
    Warn,
    Error,
}

/// What a clause says about its diagnostics: `as RULE`, `@VUID` and a level, each optional.
#[derive(Clone, Default)]
pub struct Citation {
    pub rule: Option<String>,
    pub vuid: Option<u32>,
    pub level: Option<Level>,
}

/// The same with all names looked up. It is emitted as the run-time type `Cite`.
#[derive(Clone, Copy)]
pub struct Cite {
    rule: u16,
    vuid: u32,
    pub level: Level,
}

impl Citation {
    pub fn parse(cursor: &mut Cursor) -> Result<Self> {
        let rule = cursor.eat("as").then(|| cursor.word()).transpose()?;
        let vuid = cursor.eat("@").then(|| cursor.number()).transpose()?;
        Ok(Self { rule, vuid, level: Level::parse(cursor) })
    }
}

impl Level {
    pub fn parse(cursor: &mut Cursor) -> Option<Self> {
        [Self::Error, Self::Warn, Self::Allow]
            .into_iter()
            .find(|level| cursor.eat(&format!("{level:?}").to_lowercase()))
    }
}

impl ToTokens for Level {
    fn to_tokens(&self, code: &mut TokenStream) {
        let variant = ident(&format!("{self:?}"));
        code.extend(quote!(crate::report::Level::#variant));
    }
}

impl ToTokens for Cite {
    fn to_tokens(&self, code: &mut TokenStream) {
        let Self { rule, vuid, level } = self;
        code.extend(quote!(crate::report::Cite { rule: crate::report::Rule(#rule), vuid: #vuid, level: #level }));
    }
}

/// The class of error that the C library reports. `data` is the default.
fn class(cursor: &mut Cursor) -> Ident {
    let classes = ["Binary", "Id", "Cfg", "Layout", "Capability", "Extension", "Version"];
    ident(classes.iter().find(|class| cursor.eat(&class.to_lowercase())).unwrap_or(&"Data"))
}

impl Rule {
    /// An expression of the run-time type `RuleInfo`.
    fn emit(&self, pools: &Pools) -> TokenStream {
        let (Self { level, fatal, isolated, class, .. }, is_optional) = (self, self.is_optional.get());
        let [id, group, source] = [&self.id, &self.group, &self.source].map(|text| pools.text(text));
        let vuids = pools.list("numbers", self.vuids.borrow().iter().map(|vuid| quote!(#vuid)));
        quote!(RuleInfo {
            id: #id, level: #level, fatal: #fatal, isolated: #isolated, is_optional: #is_optional,
            class: ErrorClass::#class, group: #group, source: #source, vuids: #vuids,
        })
    }
}

impl Catalogue {
    pub fn parse(sources: &mut Sources, vulkan: &Path) -> Result<Self> {
        let names = read(&vulkan.join("later-vuids.txt"))? + &read(&vulkan.join("vuids.txt"))?;
        let numbered = names.lines().filter_map(|name| Some((name.rsplit_once('-')?.1.parse().ok()?, name.into())));
        let mut catalogue = Self { rules: Vec::new(), vuids: numbered.collect() };
        sources.each("rule", |cursor| catalogue.declare(cursor))?;
        catalogue.rules.sort_by(|a, b| a.id.cmp(&b.id));
        Ok(catalogue)
    }

    fn declare(&mut self, cursor: &mut Cursor) -> Result<()> {
        let id = cursor.word()?;
        if self.rules.iter().any(|rule| rule.id == id) {
            return Err(format!("the rule `{id}` is declared twice"));
        }
        let fatal = cursor.eat("fatal");
        let group = cursor.eat("lint").then(|| cursor.word()).transpose()?.unwrap_or_default();
        let level = match (fatal, group.is_empty()) {
            (true, _) => Level::Error,
            (_, false) => Level::Allow,
            _ => Level::parse(cursor).ok_or_else(|| cursor.unexpected("a level"))?,
        };
        let (class, isolated) = (class(cursor), cursor.eat("isolated"));
        let source = if cursor.eat("instruction") { String::new() } else { cursor.text()? };
        let mut declared = Vec::new();
        while cursor.eat("@") {
            declared.push(self.known(cursor.number()?)?);
        }
        let (explanation, vuids) = (cursor.text()?, RefCell::new(declared.iter().copied().collect()));
        self.rules.push(Rule {
            id,
            level,
            fatal,
            group,
            isolated,
            class,
            source,
            explanation,
            declared,
            vuids,
            is_optional: Cell::new(level == Level::Allow),
        });
        Ok(())
    }

    fn known(&self, vuid: u32) -> Result<u32> {
        if self.vuids.contains_key(&vuid) { Ok(vuid) } else { Err(format!("unknown VUID {vuid:05}")) }
    }

    /// `default_rule` serves where the citation names none.
    pub fn cite(&self, citation: &Citation, default_rule: &str) -> Result<Cite> {
        let id = citation.rule.as_deref().unwrap_or(default_rule);
        let index = self.rules.iter().position(|rule| rule.id == id).ok_or(format!("unknown rule `{id}`"))?;
        let (rule, vuid) = (&self.rules[index], citation.vuid.map(|vuid| self.known(vuid)).transpose()?);
        rule.vuids.borrow_mut().extend(vuid);
        rule.is_optional.update(|known| known || citation.level == Some(Level::Allow));
        Ok(Cite { rule: index as u16, vuid: vuid.unwrap_or(0), level: citation.level.unwrap_or(rule.level) })
    }

    pub fn emit_tables(&self, pools: &Pools) -> TokenStream {
        let rules = self.rules.iter().map(|rule| rule.emit(pools));
        let by_id =
            name_set(self.rules.iter().zip(0_u16..).map(|(rule, index)| (&*rule.id, quote!(RuleId(Rule(#index))))));
        let cited: BTreeSet<_> = self.rules.iter().flat_map(|rule| rule.vuids.borrow().clone()).collect();
        let names = cited.iter().map(|number| pools.text(&self.vuids[number]));
        let explanations: String = self.rules.iter().map(|rule| format!("{}\0", rule.explanation)).collect();
        quote! {
            static RULES: &[RuleInfo] = &[#(#rules),*];
            /// By rule, each ending in a NUL. They are not in the pool, so that a program which shows none can drop them.
            static EXPLANATIONS: &str = #explanations;
            static RULES_BY_ID: phf::Set<RuleId> = #by_id;
            static VUIDS: &[(u32, Str)] = &[#((#cited, #names)),*];
        }
    }

    /// `rule!("id")` and `rule!("id" @ vuid)`: an undeclared rule or VUID does not compile.
    pub fn emit_macro(&self) -> TokenStream {
        let arms = (0..).zip(&self.rules).map(|(index, rule)| {
            let (id, plain) = (&rule.id, Cite { rule: index, vuid: 0, level: rule.level });
            let with_vuids = rule.declared.iter().map(|&vuid| {
                let (number, cite) = (Literal::u32_unsuffixed(vuid), Cite { vuid, ..plain });
                quote!((#id @ #number) => { #cite };)
            });
            quote!((#id) => { #plain }; #(#with_vuids)*)
        });
        quote! {
            #[allow(clippy::crate_in_macro_def)]
            macro_rules! rule {
                ($cite:ident) => { $cite };
                #(#arms)*
                ($($other:tt)*) => { compile_error!(concat!("grammar/rules does not declare ", stringify!($($other)*))) };
            }
        }
    }
}
