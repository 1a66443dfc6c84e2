//! Splits hexadecimal text and C source into tokens.

use core::ops::Range;

/// A number, a name, or one punctuation mark.
#[derive(Clone, Copy)]
pub struct Token<'t> {
    pub text: &'t str,
    start: usize,
}

impl Token<'_> {
    pub fn span(self) -> Range<usize> {
        self.start..self.start + self.text.len()
    }
}

/// Skips commas, quotes, backslashes, comments, preprocessor lines, and what `#if 0` disables.
#[derive(Clone)]
pub struct Tokens<'t> {
    rest: &'t str,
    length: usize,
}

impl<'t> Tokens<'t> {
    pub fn new(text: &'t str) -> Self {
        Self { rest: text, length: text.len() }
    }
}

impl<'t> Iterator for Tokens<'t> {
    type Item = Token<'t>;

    fn next(&mut self) -> Option<Token<'t>> {
        loop {
            let rest = self.rest.trim_start_matches(is_separator);
            self.rest = match rest.as_bytes() {
                [] => return None,
                [b'/', b'/', ..] => split_line(rest).1,
                [b'/', b'*', ..] => rest[2..].split_once("*/").map_or("", |(_, after)| after),
                [b'#', ..] => after_directive(rest),
                [first, ..] => {
                    let ends_token = |letter| is_separator(letter) || PUNCTUATION.contains(letter);
                    let is_mark = PUNCTUATION.as_bytes().contains(first);
                    let (text, after) =
                        rest.split_at(if is_mark { 1 } else { rest.find(ends_token).unwrap_or(rest.len()) });
                    self.rest = after;
                    return Some(Token { text, start: self.length - rest.len() });
                }
            };
        }
    }
}

const PUNCTUATION: &str = "{}[]()<>=;/*&";

fn is_separator(letter: char) -> bool {
    letter.is_whitespace() || matches!(letter, ',' | '\\' | '"')
}

fn split_line(text: &str) -> (&str, &str) {
    text.split_once(['\n', '\r']).unwrap_or((text, ""))
}

/// The words of a preprocessor line, without its `#`.
fn directive(line: &str) -> impl Iterator<Item = &str> {
    line.trim_start().strip_prefix('#').unwrap_or_default().split_whitespace()
}

/// `dxc -Fh` puts the disassembly under `#if 0`, which need not be C.
fn after_directive(text: &str) -> &str {
    let (line, mut rest) = split_line(text);
    let mut open_conditions = usize::from(directive(line).take(2).eq(["if", "0"]));
    while open_conditions > 0 && !rest.is_empty() {
        let (line, after) = split_line(rest);
        match directive(line).next() {
            Some("if" | "ifdef" | "ifndef") => open_conditions += 1,
            Some("endif") => open_conditions -= 1,
            Some("else" | "elif") if open_conditions == 1 => open_conditions = 0,
            _ => {}
        }
        rest = after;
    }
    rest
}
