//! Splits a rule file into statements and tokens, and reads them one by one.

use std::collections::VecDeque;

use crate::codegen::support::Result;

#[derive(Clone, PartialEq)]
enum Token {
    Word(String),
    Sign(String),
    /// A quoted string, which may span lines. Its white space is folded.
    Text(String),
}

/// The unread tokens of a statement.
#[derive(Clone, Default)]
pub struct Cursor {
    tokens: VecDeque<Token>,
    /// The definitions whose text this is, outermost first.
    within: Vec<String>,
}

/// Each statement of a file, with its first line.
pub fn statements(source: &str) -> Vec<(usize, Cursor)> {
    let mut found: Vec<(usize, Cursor)> = Vec::new();
    let (mut rest, mut line, mut first_column) = (source.trim_start_matches('\u{feff}'), 1, true);
    while let Some(first) = rest.chars().next() {
        let length = match first {
            '#' => rest.find('\n').unwrap_or(rest.len()),
            '"' => rest[1..].find('"').map_or(1, |end| end + 2),
            _ if is_word_byte(first as u8) && first.is_ascii() => word_length(rest.as_bytes()),
            _ if ["->", "..", ">=", "<="].iter().any(|sign| rest.starts_with(sign)) => 2,
            _ => first.len_utf8(),
        };
        let (text, after) = rest.split_at(length);
        if first != '#' && !first.is_whitespace() {
            if first_column || found.is_empty() {
                found.push((line, Cursor::default()));
            }
            let token = match first {
                '"' if length > 1 => {
                    Token::Text(text.trim_matches('"').split_whitespace().collect::<Vec<_>>().join(" "))
                }
                _ if is_word_byte(first as u8) => Token::Word(text.into()),
                _ => Token::Sign(text.into()),
            };
            found.last_mut().expect("just pushed").1.tokens.push_back(token);
        }
        (rest, line, first_column) = (after, line + text.matches('\n').count(), first == '\n');
    }
    found
}

fn is_word_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_'
}

/// A word may have `-`, `.` and `::` between its letters, and `*` after the first.
fn word_length(bytes: &[u8]) -> usize {
    let mut length = 0;
    loop {
        length += match bytes[length..] {
            [next, ..] if is_word_byte(next) => 1,
            [b'-' | b'.', next, ..] if is_word_byte(next) => 2,
            [b'*', ..] => 1,
            [b':', b':', next, ..] if is_word_byte(next) => 3,
            _ => return length,
        };
    }
}

impl Cursor {
    pub fn of_word(word: &str) -> Self {
        Self { tokens: [Token::Word(word.into())].into(), within: Vec::new() }
    }

    /// The next word or sign; empty at a string or the end.
    pub fn peek(&self) -> &str {
        match self.tokens.front() {
            Some(Token::Word(text) | Token::Sign(text)) => text,
            _ => "",
        }
    }

    pub fn eat(&mut self, token: &str) -> bool {
        self.peek() == token && self.tokens.pop_front().is_some()
    }

    pub fn expect(&mut self, token: &str) -> Result<()> {
        if self.eat(token) { Ok(()) } else { Err(self.unexpected(&format!("`{token}`"))) }
    }

    pub fn unexpected(&self, expected: &str) -> String {
        match self.tokens.front() {
            Some(Token::Word(text) | Token::Sign(text) | Token::Text(text)) => {
                format!("expected {expected}, found `{text}`")
            }
            None => format!("expected {expected}"),
        }
    }

    pub fn word(&mut self) -> Result<String> {
        match self.tokens.pop_front_if(|token| matches!(token, Token::Word(_))) {
            Some(Token::Word(word)) => Ok(word),
            _ => Err(self.unexpected("a name")),
        }
    }

    pub fn words(&mut self) -> Vec<String> {
        std::iter::from_fn(|| self.word().ok()).collect()
    }

    pub fn text(&mut self) -> Result<String> {
        match self.tokens.pop_front_if(|token| matches!(token, Token::Text(_))) {
            Some(Token::Text(text)) => Ok(text),
            _ => Err(self.unexpected("a quoted string")),
        }
    }

    pub fn number(&mut self) -> Result<u32> {
        let number = self.peek().parse().map_err(|_| self.unexpected("a number"))?;
        self.tokens.pop_front();
        Ok(number)
    }

    /// One item or more, with `separator` between them.
    pub fn list<T>(&mut self, separator: &str, mut item: impl FnMut(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        let mut items = vec![item(self)?];
        while self.eat(separator) {
            items.push(item(self)?);
        }
        Ok(items)
    }

    /// The same as one value: the only item, or else the `join` of them all.
    pub fn joined<T>(
        &mut self,
        separator: &str,
        join: fn(Vec<T>) -> T,
        item: impl FnMut(&mut Self) -> Result<T>,
    ) -> Result<T> {
        let mut items = self.list(separator, item)?;
        Ok(if items.len() == 1 { items.remove(0) } else { join(items) })
    }

    pub fn parenthesized<T>(&mut self, inner: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.expect("(")?;
        let value = inner(self)?;
        self.expect(")").map(|()| value)
    }

    /// The arguments of a call, unread: what lies between the commas in the parentheses that come next.
    pub fn arguments(&mut self) -> Result<Vec<Self>> {
        let argument = |cursor: &mut Self| {
            let (mut argument, mut depth) = (Self::default(), 0);
            while depth > 0 || !matches!(cursor.peek(), "," | ")") {
                depth += i32::from(matches!(cursor.peek(), "(" | "[")) - i32::from(matches!(cursor.peek(), ")" | "]"));
                argument.tokens.push_back(cursor.tokens.pop_front().ok_or("expected `)`")?);
            }
            Ok(argument)
        };
        self.parenthesized(|cursor| cursor.list(",", argument))
    }

    /// A copy in which `replace` may exchange each word for other text.
    pub fn substituted(&self, replace: impl Fn(&str) -> Option<Self>) -> Self {
        let replacement = |token: &Token| if let Token::Word(word) = token { replace(word) } else { None };
        let each = |token: &Token| replacement(token).map_or_else(|| [token.clone()].into(), |text| text.tokens);
        Self { tokens: self.tokens.iter().flat_map(each).collect(), within: Vec::new() }
    }

    pub fn is_at_word(&self) -> bool {
        matches!(self.tokens.front(), Some(Token::Word(_)))
    }

    /// Takes `NAME =`, if that comes next.
    pub fn label(&mut self) -> Option<String> {
        let name = (self.tokens.get(1) == Some(&Token::Sign("=".into()))).then(|| self.word().ok())??;
        self.eat("=").then_some(name)
    }

    /// Whether a `:` follows the leading names.
    pub fn is_row(&self) -> bool {
        let is_name = |token: &&Token| !matches!(token, Token::Sign(sign) if sign != "*" && sign != "-");
        self.tokens.iter().find(|token| !is_name(token)) == Some(&Token::Sign(":".into()))
    }

    /// Whether `NAME(` comes anywhere.
    pub fn calls(&self, name: &str) -> bool {
        let (name, opening) = (Token::Word(name.into()), Token::Sign("(".into()));
        self.tokens.iter().zip(self.tokens.iter().skip(1)).any(|pair| pair == (&name, &opening))
    }

    pub fn take_rest(&mut self) -> Self {
        std::mem::take(self)
    }

    /// Parses all of `text`, the definition of the `name` that was just read.
    pub fn expand<T>(&self, name: &str, text: Self, parse: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.within.iter().any(|outer| outer == name) {
            return Err(format!("`{name}` is defined by itself"));
        }
        let mut text = Self { tokens: text.tokens, within: [&self.within[..], &[name.into()]].concat() };
        let parsed = parse(&mut text).and_then(|parsed| text.end().map(|()| parsed));
        parsed.map_err(|cause| format!("in `{name}`: {cause}"))
    }

    pub fn at_end(&self) -> bool {
        self.tokens.is_empty()
    }

    pub fn end(&self) -> Result<()> {
        if self.at_end() { Ok(()) } else { Err(self.unexpected("the end of the statement")) }
    }
}
