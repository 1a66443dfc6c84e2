//! Bytes to words, and what has happened to a binary whose instructions do not fill it exactly.

use alloc::borrow::Cow;
use alloc::vec::Vec;

use crate::grammar::MAGIC;
use crate::module::HEADER_WORDS;

const HEADER_BYTES: usize = HEADER_WORDS * 4;

pub fn starts_with_magic(bytes: &[u8]) -> bool {
    bytes.starts_with(&MAGIC.to_le_bytes()) || bytes.starts_with(&MAGIC.to_be_bytes())
}

/// In the host's byte order; nothing if the bytes are not whole words.
pub fn words(bytes: &[u8]) -> Option<Cow<'_, [u32]>> {
    let (chunks, []) = bytes.as_chunks() else { return None };
    // Spares the command a copy of each file. The library alone does not take a dependency for that.
    #[cfg(feature = "cli")]
    if let Ok(words @ [MAGIC, ..]) = bytemuck::try_cast_slice(bytes) {
        return Some(Cow::Borrowed(words));
    }
    let chunks = chunks.iter().copied();
    let is_big_endian = bytes.starts_with(&MAGIC.to_be_bytes());
    Some(if is_big_endian {
        chunks.map(u32::from_be_bytes).collect()
    } else {
        chunks.map(u32::from_le_bytes).collect()
    })
}

/// The offset of the first module that starts after the first byte: a magic number, a version 1.x and a schema of 0.
pub fn inner_module(bytes: &[u8]) -> Option<usize> {
    let is_header = |header: &[u8]| {
        starts_with_magic(header)
            && matches!(words(header).as_deref(), Some(&[_, version, _, _, 0]) if version & !0xFF00 == 0x1_0000)
    };
    bytes.windows(HEADER_BYTES).skip(1).position(is_header).map(|place| place + 1)
}

/// What was done to a file that starts as a module.
#[derive(Clone, Copy)]
pub enum Damage {
    /// Another module starts at this offset.
    SecondModule(usize),
    /// Each byte 0A became 0D 0A.
    TextMode,
    /// Each byte above 7F became a character of UTF-8.
    Reencoded,
}

/// The first word of OpLabel, `F8 00 02 00`, after a reader took it for UTF-8 or for Latin-1.
const REENCODED_LABELS: [&str; 2] = ["\u{fffd}\0\u{2}\0", "\u{f8}\0\u{2}\0"];

/// Names damage only on evidence: the validator's own report is better than a guess.
pub fn damage(bytes: &[u8]) -> Option<Damage> {
    if !starts_with_magic(bytes) || is_one_module(bytes) {
        None
    } else if without_carriage_returns(bytes).is_some_and(|restored| is_one_module(&restored)) {
        Some(Damage::TextMode)
    } else if str::from_utf8(bytes).is_ok_and(|text| REENCODED_LABELS.iter().any(|label| text.contains(label))) {
        Some(Damage::Reencoded)
    } else {
        inner_module(bytes).map(Damage::SecondModule)
    }
}

/// Whether whole instructions follow the header up to the end.
fn is_one_module(bytes: &[u8]) -> bool {
    let Some(words) = words(bytes) else { return false };
    let mut rest = words.get(HEADER_WORDS..);
    while let Some(instructions @ &[first, ..]) = rest {
        let length = (first >> 16) as usize;
        rest = instructions.get(length..).filter(|_| length != 0 && first != MAGIC);
    }
    rest.is_some()
}

/// Undoes text mode, if every line feed follows a carriage return.
fn without_carriage_returns(bytes: &[u8]) -> Option<Vec<u8>> {
    let mut restored = Vec::with_capacity(bytes.len());
    for &byte in bytes {
        if byte == b'\n' {
            restored.pop_if(|last| *last == b'\r')?;
        }
        restored.push(byte);
    }
    Some(restored)
}
