//! A module as hexadecimal text: bare digits, or words or bytes with a prefix, perhaps in a C array.

use alloc::format;
use alloc::vec::Vec;
use core::ops::Range;

use super::Mistake;
use crate::grammar::MAGIC;

/// Whether the text's first numbers are the magic number.
pub fn is_module(head: &str) -> bool {
    let mut bytes = Vec::new();
    // A later mistake is for `parse` to report.
    let _ = read(head, &mut bytes);
    bytes.starts_with(&MAGIC.to_le_bytes()) || bytes.starts_with(&MAGIC.to_be_bytes())
}

/// The bytes that the text spells; those of a word in the order of its digits.
pub fn parse(text: &str) -> Result<Vec<u8>, Mistake> {
    let mut bytes = Vec::new();
    read(text, &mut bytes).map(|()| bytes)
}

fn read(text: &str, bytes: &mut Vec<u8>) -> Result<(), Mistake> {
    let mistake = |span: Range<usize>, what| Mistake { message: format!("`{:.40}` {what}", &text[span.clone()]), span };
    let mut tokens = tokens(text).peekable();
    if tokens.peek().is_some_and(|first| number(&text[first.clone()]).is_none_or(|first| !first.0[0].is_ascii_digit()))
    {
        tokens.find(|token| &text[token.clone()] == "{");
    }
    // The first number says whether those with a prefix are words or bytes.
    let are_words = tokens.peek().and_then(|first| number(&text[first.clone()])).is_some_and(|first| first.0.len() > 2);
    for token in tokens.by_ref().take_while(|token| &text[token.clone()] != "}") {
        let value = |digits: &[u8]| {
            digits.iter().fold(0, |value, &digit| value << 4 | char::from(digit).to_digit(16).unwrap_or(0))
        };
        match number(&text[token.clone()]) {
            None => return Err(mistake(token, "is not a hexadecimal number")),
            Some((b"0", _)) if are_words => bytes.extend([0; 4]),
            Some((digits, Prefix::Absent)) => match digits.as_chunks::<2>() {
                (pairs, []) => bytes.extend(pairs.iter().map(|pair| value(pair) as u8)),
                _ => return Err(mistake(token, "has an odd number of digits")),
            },
            Some((digits, _)) if are_words && digits.len() <= 8 => bytes.extend(value(digits).to_be_bytes()),
            Some((digits, _)) if digits.len() <= 2 => bytes.push(value(digits) as u8),
            Some(_) if are_words => return Err(mistake(token, "does not fit a 32-bit word")),
            Some(_) => return Err(mistake(token, "does not fit a byte, as the numbers before it do")),
        }
    }
    match tokens.find(|token| &text[token.clone()] == "{") {
        Some(token) => Err(mistake(token, "starts a second array, but a file holds one module")),
        None => Ok(()),
    }
}

enum Prefix {
    Present,
    Absent,
}

/// The digits of `0x1f`, `0x1fu`, `x1f` or `1f`.
fn number(token: &str) -> Option<(&[u8], Prefix)> {
    let (digits, prefix) = match token.as_bytes() {
        [b'0', b'x' | b'X', digits @ .., b'u' | b'U']
        | [b'0', b'x' | b'X', digits @ ..]
        | [b'x' | b'X', digits @ ..] => (digits, Prefix::Present),
        digits => (digits, Prefix::Absent),
    };
    (!digits.is_empty() && digits.iter().all(u8::is_ascii_hexdigit)).then_some((digits, prefix))
}

/// Braces, and what stands between separators. Comments and preprocessor lines are skipped.
fn tokens(text: &str) -> impl Iterator<Item = Range<usize>> {
    let is_separator = |letter: char| letter.is_whitespace() || matches!(letter, ',' | '\\' | '"');
    let mut rest = text;
    core::iter::from_fn(move || {
        loop {
            rest = rest.trim_start_matches(is_separator);
            let skipped = match rest.as_bytes() {
                [] => return None,
                [b'/', b'/', ..] | [b'#', ..] => rest.split_once(['\n', '\r']),
                [b'/', b'*', ..] => rest.split_once("*/"),
                _ => break,
            };
            rest = skipped.map_or("", |(_, after)| after);
        }
        let ends_token = |letter| is_separator(letter) || matches!(letter, '{' | '}' | '/');
        let (start, length) = (text.len() - rest.len(), rest.find(ends_token).unwrap_or(rest.len()).max(1));
        rest = &rest[length..];
        Some(start..start + length)
    })
}
