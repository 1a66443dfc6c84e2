//! A module as a list of numbers: bare hexadecimal digits, or words or bytes as C writes them.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::ops::Range;

use super::binary::starts_with_magic;
use super::tokens::{Token, Tokens};

/// What is wrong at a range of bytes of the text.
pub struct Mistake {
    pub message: String,
    pub span: Range<usize>,
}

impl Mistake {
    pub fn at(token: Token, what: &str) -> Self {
        Self { message: format!("`{:.40}` {what}", token.text), span: token.span() }
    }
}

/// How the numbers of one list are written.
#[derive(Clone, Copy)]
pub struct Notation {
    unit: Unit,
    unprefixed: Unprefixed,
}

#[derive(Clone, Copy)]
enum Unit {
    Byte,
    Word,
}

/// What digits without `0x` mean.
#[derive(Clone, Copy)]
pub enum Unprefixed {
    /// Any number of bytes, two digits each.
    Hexadecimal,
    /// One unit, in decimal or, after a zero, in octal.
    AsInC,
}

impl Notation {
    /// The notation in which the tokens start with the magic number. Where two do, `usual` decides.
    pub fn of(tokens: &Tokens, usual: Unprefixed) -> Option<Self> {
        let first = tokens.clone().next()?.text;
        if !first.starts_with(|letter: char| letter.is_ascii_digit() || matches!(letter, 'x' | 'X')) {
            return None;
        }
        let mut notations = [usual, Unprefixed::Hexadecimal, Unprefixed::AsInC]
            .into_iter()
            .flat_map(|unprefixed| [Unit::Word, Unit::Byte].map(|unit| Self { unit, unprefixed }));
        notations.find(|notation| {
            let mut bytes = Vec::new();
            // A later mistake is for `read` to report.
            let _ = tokens.clone().take(4).try_for_each(|token| notation.push(token.text, &mut bytes));
            starts_with_magic(&bytes)
        })
    }

    /// The bytes that a list spells, up to its `}` or `;`; those of a word in the order of its digits.
    pub fn read(self, tokens: Tokens) -> Result<Vec<u8>, Mistake> {
        let mut bytes = Vec::new();
        for token in tokens.take_while(|token| !matches!(token.text, "}" | ";")) {
            self.push(token.text, &mut bytes).map_err(|what| Mistake::at(token, what))?;
        }
        Ok(bytes)
    }

    fn push(self, number: &str, bytes: &mut Vec<u8>) -> Result<(), &'static str> {
        let is_digits = number != "0" && number.bytes().all(|byte| byte.is_ascii_hexdigit());
        if is_digits && matches!(self.unprefixed, Unprefixed::Hexadecimal) {
            let (pairs, []) = number.as_bytes().as_chunks::<2>() else { return Err("has an odd number of digits") };
            let digit = |digit: u8| char::from(digit).to_digit(16).unwrap_or(0) as u8;
            bytes.extend(pairs.iter().map(|&[high, low]| digit(high) << 4 | digit(low)));
            return Ok(());
        }
        // A negative number is an element of a signed array.
        match (self.unit, integer(number).ok_or("is not a number")?) {
            (Unit::Byte, value @ -0x80..=0xFF) => bytes.push(value as u8),
            (Unit::Word, value @ -0x8000_0000..=0xFFFF_FFFF) => bytes.extend((value as u32).to_be_bytes()),
            (Unit::Byte, _) => return Err("does not fit a byte, as the numbers before it do"),
            (Unit::Word, _) => return Err("does not fit a 32-bit word"),
        }
        Ok(())
    }
}

/// An integer of C or C++, such as `0x0723'0203u` or `-3`, or the `x03` of an escape. It saturates.
fn integer(text: &str) -> Option<i64> {
    let (sign, text) = text.strip_prefix('-').map_or((1, text), |rest| (-1, rest));
    let (radix, digits) = match text.trim_end_matches(['u', 'U', 'l', 'L']).as_bytes() {
        [b'0', b'x' | b'X', digits @ ..] | [b'x' | b'X', digits @ ..] => (16, digits),
        digits @ [b'0', ..] => (8, digits),
        digits => (10, digits),
    };
    let append = |value: i64, &digit: &u8| {
        Some(value.saturating_mul(radix.into()).saturating_add(char::from(digit).to_digit(radix)?.into()))
    };
    let magnitude = digits.iter().filter(|&&digit| digit != b'\'').try_fold(0, append)?;
    digits.first()?.is_ascii_hexdigit().then_some(sign * magnitude)
}
