//! Literal strings.

use core::fmt;

use crate::grammar::walk::string_words;
use crate::grammar::{ExtSet, Extension};

/// Room for the longest name of an extension or an extended set.
const LONGEST_NAME: usize = 96;

/// A literal string, as its words. It displays shortened and with control characters escaped.
#[derive(Clone, Copy)]
pub struct Text<'m>(pub &'m [u32]);

impl<'m> Text<'m> {
    #[inline]
    pub fn at_start_of(words: &'m [u32]) -> Self {
        Self(&words[..string_words(words).unwrap_or(words.len())])
    }

    #[inline]
    pub fn bytes(self) -> impl Iterator<Item = u8> + Clone + 'm {
        self.0.iter().flat_map(|word| word.to_le_bytes()).take_while(|&byte| byte != 0)
    }

    /// The extension of this name.
    pub fn extension(self) -> Option<Extension> {
        Extension::from_name(core::str::from_utf8(self.head(&mut [0; _])).ok()?)
    }

    /// The extended set that is imported under this name.
    pub fn ext_set(self) -> Option<ExtSet> {
        ExtSet::from_bytes(self.head(&mut [0; _]))
    }

    /// As much of it as fits the room.
    #[inline]
    pub fn head(self, room: &mut [u8; LONGEST_NAME]) -> &[u8] {
        let chunks = room.as_chunks_mut().0.iter_mut().zip(self.0);
        let filled = 4 * chunks.map(|(chunk, word)| *chunk = word.to_le_bytes()).count();
        // Only the last word can hold a zero.
        let zero = (filled.saturating_sub(4)..filled).find(|&place| room[place] == 0);
        &room[..zero.unwrap_or(filled)]
    }
}

impl fmt::Display for Text<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        const LONGEST: usize = 100;
        let bytes: alloc::vec::Vec<_> = self.bytes().take(LONGEST).collect();
        let more = if self.bytes().nth(LONGEST).is_some() { "…" } else { "" };
        write!(out, "{}{more}", crate::wording::inert(alloc::string::String::from_utf8_lossy(&bytes)))
    }
}
