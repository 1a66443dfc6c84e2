//! Splits assembly text into tokens.

use core::fmt;

use super::assembly::Span;

pub const OP_UNKNOWN: &str = "OpUnknown";

/// A word, a string with its quotes, or `OpUnknown(…)`. It displays quoted, shortened and escaped.
#[derive(Clone, Copy)]
pub struct Token<'t> {
    pub text: &'t str,
    start: u32,
}

impl<'t> Token<'t> {
    pub fn span(self) -> Span {
        self.start..self.start + self.text.len() as u32
    }

    /// The name of an id, without its `%`.
    pub fn id_name(self) -> Option<&'t str> {
        self.text.strip_prefix('%').filter(|name| !name.is_empty())
    }

    /// What stands between the parentheses of `OpUnknown(21, 4)`.
    pub fn unknown_opcode(self) -> Option<&'t str> {
        self.text.strip_prefix(OP_UNKNOWN)?.trim_start().strip_prefix('(')?.strip_suffix(')')
    }

    /// Its parts between `|` if it is a mask, or else itself.
    pub fn split_at_bars(self, is_mask: bool) -> impl Iterator<Item = Self> {
        self.text.split(move |letter| is_mask && letter == '|').scan(self.start, |next, text| {
            let start = core::mem::replace(next, *next + text.len() as u32 + 1);
            Some(Self { text, start })
        })
    }

    /// Whether it is a `!` and a word to write as it is.
    pub fn is_immediate(self) -> bool {
        self.text.starts_with('!')
    }

    /// Whether it has the form of an instruction's name, unlike the enumerants `OpenCL` and `Opaque`.
    pub fn is_opcode(self) -> bool {
        matches!(self.text.as_bytes(), [b'O', b'p', b'A'..=b'Z', ..])
    }
}

impl fmt::Display for Token<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "`{}`", crate::wording::inert(format_args!("{:.60}", self.text)))
    }
}

/// Yields the tokens of a text of less than 4 GiB, without comments. A string that never ends runs to the end.
#[derive(Clone)]
pub struct Lexer<'t> {
    text: &'t str,
    position: usize,
}

impl<'t> Lexer<'t> {
    pub fn new(text: &'t str) -> Self {
        Self { text, position: text.len() - text.trim_start_matches('\u{feff}').len() }
    }
}

impl<'t> Iterator for Lexer<'t> {
    type Item = Token<'t>;

    fn next(&mut self) -> Option<Token<'t>> {
        loop {
            let rest = &self.text.as_bytes()[self.position..];
            let until = |ends: fn(&u8) -> bool| rest.iter().position(ends).unwrap_or(rest.len());
            let (length, is_token) = match *rest.first()? {
                b';' => (until(|&byte| byte == b'\n' || byte == b'\r'), false),
                b'"' => (string_length(rest), true),
                b'=' => (1, true),
                byte if byte.is_ascii_whitespace() => (until(|byte| !byte.is_ascii_whitespace()), false),
                b'O' if let Some(length) = unknown_opcode_length(rest) => (length, true),
                _ => (until(|&byte| byte.is_ascii_whitespace() || matches!(byte, b';' | b'=' | b'"')), true),
            };
            let start = self.position;
            self.position += length;
            if is_token {
                return Some(Token { text: &self.text[start..self.position], start: start as u32 });
            }
        }
    }
}

/// Whether a text opens with something like an instruction, or has nothing but comments.
pub fn starts_as_assembly(text: &str) -> bool {
    let mut tokens = Lexer::new(text);
    let Some(first) = tokens.next() else { return true };
    let is_result = first.id_name().is_some() && tokens.next().is_some_and(|next| next.text == "=" || next.is_opcode());
    is_result || first.is_opcode() || matches!(first.text.as_bytes(), [b'!', b'0'..=b'9', ..])
}

fn unknown_opcode_length(text: &[u8]) -> Option<usize> {
    let inner = text.strip_prefix(OP_UNKNOWN.as_bytes())?.trim_ascii_start().strip_prefix(b"(")?;
    let end = inner.iter().position(|byte| b"()".contains(byte)).filter(|&end| inner[end] == b')')?;
    Some(text.len() - inner.len() + end + 1)
}

fn string_length(quoted: &[u8]) -> usize {
    let mut length = 1;
    while let Some(&byte) = quoted.get(length) {
        length += if byte == b'\\' { 2 } else { 1 };
        if byte == b'"' {
            break;
        }
    }
    length.min(quoted.len())
}
