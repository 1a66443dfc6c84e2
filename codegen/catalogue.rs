//! The `rule` statements: every rule's id, level, explanation and VUIDs.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use proc_macro2::{Ident, Literal, TokenStream};
use quote::quote;

use super::notation::{Cursor, Sources};
use super::{Result, ident, name_map, read};

struct Rule {
    id: String,
    level: Ident,
    fatal: bool,
    isolated: bool,
    class: Ident,
    source: String,
    explanation: String,
    /// The VUIDs that Rust code may cite.
    declared: Vec<u32>,
    /// Those and the VUIDs that rows cite.
    vuids: BTreeSet<u32>,
}

pub struct Catalogue {
    rules: Vec<Rule>,
    /// Full VUID names by their number.
    vuids: BTreeMap<u32, String>,
}

/// What a row says about its diagnostics: `as RULE`, `@VUID`, and `warn` or `allow`, each optional.
#[derive(Clone, Default)]
pub struct Citation {
    pub rule: Option<String>,
    pub vuid: Option<u32>,
    pub level: Option<Ident>,
}

impl Citation {
    pub fn parse(cursor: &mut Cursor) -> Result<Self> {
        let rule = cursor.eat("as").then(|| cursor.word()).transpose()?;
        let vuid = cursor.eat("@").then(|| cursor.number()).transpose()?;
        Ok(Self { rule, vuid, level: level(cursor) })
    }
}

fn level(cursor: &mut Cursor) -> Option<Ident> {
    let levels = [("error", "Error"), ("warn", "Warn"), ("allow", "Allow")];
    levels.iter().find(|(word, _)| cursor.eat(word)).map(|(_, variant)| ident(variant))
}

/// The class of error that the C library reports. `data` is the default.
fn class(cursor: &mut Cursor) -> Ident {
    let classes = ["Binary", "Id", "Cfg", "Layout", "Capability", "Extension", "Version"];
    ident(classes.iter().find(|class| cursor.eat(&class.to_lowercase())).unwrap_or(&"Data"))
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
        let level = if fatal { ident("Error") } else { level(cursor).ok_or_else(|| cursor.unexpected("a level"))? };
        let (class, isolated) = (class(cursor), cursor.eat("isolated"));
        let source = if cursor.eat("instruction") { String::new() } else { cursor.text()? };
        let mut declared = Vec::new();
        while cursor.eat("@") {
            declared.push(self.known(cursor.number()?)?);
        }
        let (explanation, vuids) = (cursor.text()?, declared.iter().copied().collect());
        self.rules.push(Rule { id, level, fatal, isolated, class, source, explanation, declared, vuids });
        Ok(())
    }

    fn known(&self, vuid: u32) -> Result<u32> {
        if self.vuids.contains_key(&vuid) { Ok(vuid) } else { Err(format!("unknown VUID {vuid:05}")) }
    }

    /// An expression of the run-time type `Cite`. `default_rule` serves where the citation names none.
    pub fn cite(&mut self, citation: &Citation, default_rule: &str) -> Result<TokenStream> {
        let id = citation.rule.as_deref().unwrap_or(default_rule);
        let index = self.rules.iter().position(|rule| rule.id == id).ok_or(format!("unknown rule `{id}`"))?;
        let vuid = citation.vuid.map(|vuid| self.known(vuid)).transpose()?;
        self.rules[index].vuids.extend(vuid);
        Ok(self.cite_code(index, vuid, citation.level.as_ref()))
    }

    fn cite_code(&self, index: usize, vuid: Option<u32>, level: Option<&Ident>) -> TokenStream {
        let rule = &self.rules[index];
        let (index, vuid, level) = (index as u16, vuid.unwrap_or(0), level.unwrap_or(&rule.level));
        quote!(crate::report::Cite { rule: crate::report::Rule(#index), vuid: #vuid, level: crate::report::Level::#level })
    }

    pub fn emit_tables(&self) -> TokenStream {
        let rules =
            self.rules.iter().map(|Rule { id, level, fatal, isolated, class, source, explanation, vuids, .. }| {
                quote!(RuleInfo {
                    id: #id, level: Level::#level, fatal: #fatal, isolated: #isolated, class: ErrorClass::#class,
                    source: #source, explanation: #explanation, vuids: &[#(#vuids),*],
                })
            });
        let by_id = name_map(self.rules.iter().enumerate().map(|(index, rule)| (&*rule.id, format!("Rule({index})"))));
        let cited: BTreeSet<_> = self.rules.iter().flat_map(|rule| &rule.vuids).collect();
        let vuids = cited.into_iter().map(|number| (number, &self.vuids[number])).map(|(n, name)| quote!((#n, #name)));
        quote! {
            static RULES: &[RuleInfo] = &[#(#rules),*];
            static RULES_BY_ID: phf::Map<&str, Rule> = #by_id;
            static VUIDS: &[(u32, &str)] = &[#(#vuids),*];
        }
    }

    /// `rule!("id")` and `rule!("id" @ vuid)`: an undeclared rule or VUID does not compile.
    pub fn emit_macro(&self) -> TokenStream {
        let arms = self.rules.iter().enumerate().map(|(index, rule)| {
            let (id, plain) = (&rule.id, self.cite_code(index, None, None));
            let with_vuids = rule.declared.iter().map(|&vuid| {
                let (number, cite) = (Literal::u32_unsuffixed(vuid), self.cite_code(index, Some(vuid), None));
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
