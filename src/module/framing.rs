//! Cuts a module's words into instructions.

use super::{HEADER_WORDS, Offset};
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

/// The instructions of a module, as far as it is framed.
#[derive(Clone, Copy)]
pub struct Frames<'w> {
    rest: &'w [u32],
    /// Where `rest` starts.
    offset: Offset,
}

impl<'w> Frames<'w> {
    pub fn of(module: &'w [u32]) -> Self {
        Self::from(module, Offset(HEADER_WORDS as u32))
    }

    #[inline(always)]
    pub fn from(module: &'w [u32], offset: Offset) -> Self {
        Self { rest: module.get(offset.0 as usize..).unwrap_or_default(), offset }
    }

    #[inline(always)]
    pub fn peek(&self) -> Option<Frame<'w>> {
        let head = *self.rest.first()?;
        let words @ [_, ..] = self.rest.get(..(head >> 16) as usize)? else { return None };
        Some(Frame { op: Op(head as u16), words, offset: self.offset })
    }

    /// Goes past what [`Self::peek`] has given.
    #[inline(always)]
    pub fn pass(&mut self, frame: Frame) {
        self.rest = self.rest.get(frame.words.len()..).unwrap_or_default();
        self.offset.0 += frame.words.len() as u32;
    }

    /// Where the next instruction starts.
    #[inline(always)]
    pub fn offset(&self) -> Offset {
        self.offset
    }

    /// Once there is no further instruction, whether that is because the module ends.
    pub fn end(&self) -> Result<(), Misframed> {
        if self.rest.is_empty() { Ok(()) } else { Err(Misframed(self.offset)) }
    }
}

impl<'w> Iterator for Frames<'w> {
    type Item = Frame<'w>;

    #[inline(always)]
    fn next(&mut self) -> Option<Frame<'w>> {
        self.peek().inspect(|&frame| self.pass(frame))
    }
}
