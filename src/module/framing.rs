//! Cuts a module's words into instructions.

use super::ids::{HEADER_WORDS, Offset};
use crate::grammar::Op;

/// The instruction at this offset has a word count of 0, or runs past the end of the module.
pub struct Misframed(pub Offset);

/// An instruction of a module that may not be indexed yet.
#[derive(Clone, Copy)]
pub struct Frame<'w> {
    pub op: Op,
    /// All its words, the opcode included.
    pub words: &'w [u32],
    pub offset: Offset,
}

impl<'w> Frame<'w> {
    /// The word at a place counted from the opcode, or 0.
    #[inline]
    pub fn word(self, place: usize) -> u32 {
        if place < self.words.len() { self.words[place] } else { 0 }
    }

    /// Where the next instruction starts.
    #[inline]
    pub fn end(self) -> Offset {
        Offset(self.offset.0 + self.words.len() as u32)
    }
}

/// The instructions of a module, as far as it is framed.
#[derive(Clone, Copy)]
pub struct Frames<'w> {
    rest: &'w [u32],
    next: Offset,
}

impl<'w> Frames<'w> {
    pub fn of(module: &'w [u32]) -> Self {
        Self::starting_at(module, Offset(HEADER_WORDS as u32))
    }

    pub fn starting_at(module: &'w [u32], next: Offset) -> Self {
        Self { rest: module.get(next.0 as usize..).unwrap_or_default(), next }
    }

    /// Once there is no further instruction, whether that is because the module ends.
    pub fn end(&self) -> Result<(), Misframed> {
        if self.rest.is_empty() { Ok(()) } else { Err(Misframed(self.next)) }
    }
}

impl<'w> Iterator for Frames<'w> {
    type Item = Frame<'w>;

    #[inline]
    fn next(&mut self) -> Option<Frame<'w>> {
        let &[head, ..] = self.rest else { return None };
        let length = (head >> 16) as usize;
        if length == 0 || length > self.rest.len() {
            return None;
        }
        let frame = Frame { op: Op(head as u16), words: &self.rest[..length], offset: self.next };
        (self.rest, self.next) = (&self.rest[length..], Offset(self.next.0 + length as u32));
        Some(frame)
    }
}

/// The words of a module, swapped if its magic number is.
pub fn in_host_order(words: &[u32]) -> alloc::borrow::Cow<'_, [u32]> {
    let is_swapped = words.first() == Some(&crate::grammar::MAGIC.swap_bytes());
    if is_swapped { words.iter().map(|word| word.swap_bytes()).collect() } else { words.into() }
}
