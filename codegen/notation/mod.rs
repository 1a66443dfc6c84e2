//! The syntax that all rule files share. `docs/rule-files.md` describes it.

mod condition;
mod cursor;
mod pattern;

use std::collections::BTreeMap;
use std::path::Path;

use proc_macro2::TokenStream;
use quote::quote;

use super::catalogue::Catalogue;
use super::khronos::Grammar;
use super::{Result, files, ident, read};
pub use cursor::Cursor;
pub use pattern::{Pattern, Sort, Variables};

/// A line that starts in the first column, with the indented lines below it.
struct Statement {
    place: String,
    section: Section,
    cursor: Cursor,
}

/// What the nearest `set` line above a statement in the same file says.
#[derive(Clone)]
pub struct Section {
    /// Where names are looked up: one family, or several with spaces between them.
    pub family: String,
    /// The rule of a signature that cites none.
    pub rule: String,
}

impl Default for Section {
    fn default() -> Self {
        Self { family: "Op".into(), rule: "operand-type".into() }
    }
}

impl Section {
    /// `FAMILY... [as RULE]`
    fn parse(cursor: &mut Cursor) -> Result<Self> {
        let mut families = vec![cursor.word()?];
        while !cursor.at_end() && cursor.peek() != "as" {
            families.push(cursor.word()?);
        }
        let rule = if cursor.eat("as") { cursor.word()? } else { Self::default().rule };
        cursor.end().map(|()| Self { family: families.join(" "), rule })
    }
}

/// The statements that no table has claimed yet.
pub struct Sources(Vec<Statement>);

impl Sources {
    pub fn load(folder: &Path, extra: Option<&Path>) -> Result<Self> {
        let mut statements = Vec::new();
        let extra_files = extra.map_or(Ok(Vec::new()), |extra| files(extra, ".rules"))?;
        for path in files(folder, ".rules")?.into_iter().chain(extra_files) {
            let mut section = Section::default();
            for (line, mut cursor) in cursor::statements(&read(&path)?) {
                let place = format!("{}:{line}", path.display());
                if cursor.eat("set") {
                    section = Section::parse(&mut cursor).map_err(|cause| format!("{place}: {cause}"))?;
                } else {
                    statements.push(Statement { place, section: section.clone(), cursor });
                }
            }
        }
        Ok(Self(statements))
    }

    /// Parses every statement that starts with `keyword`. An error gets its file and line here.
    pub fn each(&mut self, keyword: &str, mut parse: impl FnMut(&mut Cursor) -> Result<()>) -> Result<()> {
        let mut claimed = self.0.extract_if(.., |statement| statement.cursor.eat(keyword));
        claimed.try_for_each(|statement| statement.parse(|cursor, _| parse(cursor)))
    }

    /// Parses every statement of the form `NAME... :`, with the section that it is in.
    pub fn each_row(&mut self, mut parse: impl FnMut(&mut Cursor, &Section) -> Result<()>) -> Result<()> {
        self.0.extract_if(.., |statement| statement.cursor.is_row()).try_for_each(|row| row.parse(&mut parse))
    }

    pub fn finish(self) -> Result<()> {
        self.0.first().map_or(Ok(()), |statement| Err(format!("{}: unknown kind of statement", statement.place)))
    }
}

impl Statement {
    fn parse(mut self, parse: impl FnOnce(&mut Cursor, &Section) -> Result<()>) -> Result<()> {
        let parsed = parse(&mut self.cursor, &self.section).and_then(|()| self.cursor.end());
        parsed.map_err(|cause| format!("{}: {cause}", self.place))
    }
}

/// Everything that a statement can name.
pub struct Scope<'g> {
    pub grammar: &'g Grammar,
    pub catalogue: Catalogue,
    /// The text of each `let`, which is parsed anew at each use so that its variables join the row's.
    patterns: BTreeMap<String, (Option<String>, Cursor)>,
    /// The text of each `condition`.
    conditions: BTreeMap<String, Cursor>,
    constants: Vec<TokenStream>,
}

impl<'g> Scope<'g> {
    pub fn new(grammar: &'g Grammar, catalogue: Catalogue, sources: &mut Sources) -> Result<Self> {
        let mut scope =
            Self { grammar, catalogue, patterns: BTreeMap::new(), conditions: BTreeMap::new(), constants: Vec::new() };
        sources.each("let", |cursor| {
            let (name, description) = (cursor.word()?, cursor.text().ok());
            cursor.expect("=")?;
            let earlier = scope.patterns.insert(name.clone(), (description, cursor.take_rest()));
            earlier.map_or(Ok(()), |_| Err(format!("`{name}` is defined twice")))
        })?;
        sources.each("condition", |cursor| {
            let name = cursor.word()?;
            cursor.expect("=")?;
            let earlier = scope.conditions.insert(name.clone(), cursor.take_rest());
            earlier.map_or(Ok(()), |_| Err(format!("`{name}` is defined twice")))
        })?;
        sources.each("export", |cursor| cursor.words().iter().try_for_each(|name| scope.export(name)))?;
        Ok(scope)
    }

    /// Makes a `let` or a `condition` available to Rust as a constant.
    fn export(&mut self, name: &str) -> Result<()> {
        let (constant, mut cursor) = (ident(&name.to_uppercase()), Cursor::of_word(name));
        let (owner, value) = if self.conditions.contains_key(name) {
            (quote!(Condition), self.condition(&mut cursor)?)
        } else {
            (quote!(Pattern), self.pattern(&mut cursor, &mut Variables::new("Op"))?.code)
        };
        self.constants.push(quote!(impl #owner { pub const #constant: &#owner = &#value; }));
        Ok(())
    }

    pub fn emit_patterns(&self) -> TokenStream {
        self.constants.iter().cloned().collect()
    }

    /// Parses `A | B | ...` into a bit set over the enumerants of `kind`.
    pub fn enum_set(&self, cursor: &mut Cursor, kind: &str) -> Result<TokenStream> {
        let words = self.grammar.bits(kind, cursor.choices(self.grammar, kind)?);
        Ok(quote!(crate::grammar::EnumSet::from_bits([#(#words),*])))
    }
}

/// The path of a Rust function below `crate::check`, which must be defined in the file that the path names.
pub fn function(cursor: &mut Cursor) -> Result<TokenStream> {
    let path = cursor.word()?;
    let (module, name) = path.rsplit_once("::").ok_or(format!("expected `module::function`, found `{path}`"))?;
    let stem = Path::new("src/check").join(module.replace("::", "/"));
    let source = read(&stem.with_extension("rs")).or_else(|_| read(&stem.join("mod.rs")))?;
    if !source.contains(&format!("fn {name}(")) && !source.contains(&format!("fn {name}<")) {
        return Err(format!("{} has no function `{name}`", stem.display()));
    }
    let segments = path.split("::").map(ident);
    Ok(quote!(crate::check::#(#segments)::*))
}
