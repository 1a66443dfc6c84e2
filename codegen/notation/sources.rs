//! The statements of all rule files.

use std::path::Path;

use super::cursor::{Cursor, statements};
use crate::codegen::support::{Result, files, read};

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
    /// The instructions that its rows are limited to, unread.
    pub hosts: Option<String>,
    /// The rule of a signature that cites none.
    pub rule: String,
}

impl Default for Section {
    fn default() -> Self {
        Self { family: "Op".into(), hosts: None, rule: "operand-type".into() }
    }
}

impl Section {
    /// `FAMILY... [of OPS] [as RULE]`
    fn parse(cursor: &mut Cursor) -> Result<Self> {
        let mut families = vec![cursor.word()?];
        while !matches!(cursor.peek(), "" | "of" | "as") {
            families.push(cursor.word()?);
        }
        let hosts = cursor.eat("of").then(|| cursor.word()).transpose()?;
        let rule = if cursor.eat("as") { cursor.word()? } else { Self::default().rule };
        cursor.end().map(|()| Self { family: families.join(" "), hosts, rule })
    }
}

/// The statements that no table has claimed yet.
pub struct Sources(Vec<Statement>);

impl Sources {
    pub fn load<'a>(folders: impl Iterator<Item = &'a Path>) -> Result<Self> {
        let mut found = Vec::new();
        let paths = folders.map(|folder| files(folder, ".rules")).collect::<Result<Vec<_>>>()?;
        for path in paths.concat() {
            let mut section = Section::default();
            for (line, mut cursor) in statements(&read(&path)?) {
                let place = format!("{}:{line}", path.display());
                if cursor.eat("set") {
                    section = Section::parse(&mut cursor).map_err(|cause| format!("{place}: {cause}"))?;
                } else {
                    found.push(Statement { place, section: section.clone(), cursor });
                }
            }
        }
        Ok(Self(found))
    }

    /// Takes out the statements that pass a test.
    pub fn split_off(&mut self, test: impl Fn(&Cursor) -> bool) -> Self {
        Self(self.0.extract_if(.., |it| test(&it.cursor)).collect())
    }

    /// Parses every statement that starts with `keyword`. An error gets its file and line here.
    pub fn each(&mut self, keyword: &str, mut parse: impl FnMut(&mut Cursor) -> Result<()>) -> Result<()> {
        self.each_in_section(keyword, |cursor, _| parse(cursor))
    }

    pub fn each_in_section(
        &mut self,
        keyword: &str,
        mut parse: impl FnMut(&mut Cursor, &Section) -> Result<()>,
    ) -> Result<()> {
        self.0.extract_if(.., |it| it.cursor.eat(keyword)).try_for_each(|statement| statement.parse(&mut parse))
    }

    /// Parses every statement of the form `NAME... :`.
    pub fn each_row(&mut self, mut parse: impl FnMut(&mut Cursor, &Section) -> Result<()>) -> Result<()> {
        self.0.extract_if(.., |statement| statement.cursor.is_row()).try_for_each(|row| row.parse(&mut parse))
    }

    pub fn finish(&self) -> Result<()> {
        self.0.first().map_or(Ok(()), |statement| Err(format!("{}: unknown kind of statement", statement.place)))
    }
}

impl Statement {
    fn parse(mut self, parse: impl FnOnce(&mut Cursor, &Section) -> Result<()>) -> Result<()> {
        let parsed = parse(&mut self.cursor, &self.section).and_then(|()| self.cursor.end());
        parsed.map_err(|cause| format!("{}: {cause}", self.place))
    }
}
