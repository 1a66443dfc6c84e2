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
    module: &'w [u32],
    start: usize,
}

impl<'w> Frames<'w> {
    pub fn of(module: &'w [u32]) -> Self {
        Self { module, start: HEADER_WORDS }
    }

    #[inline(always)]
    pub fn peek(&self) -> Option<Frame<'w>> {
        let head = *self.module.get(self.start)?;
        let words @ [_, ..] = self.module.get(self.start..self.start + (head >> 16) as usize)? else { return None };
        Some(Frame { op: Op(head as u16), words, offset: Offset(self.start as u32) })
    }

    /// Goes past what [`Self::peek`] has given.
    #[inline(always)]
    pub fn pass(&mut self, frame: Frame) {
        self.start += frame.words.len();
    }

    /// Once there is no further instruction, whether that is because the module ends.
    pub fn end(&self) -> Result<(), Misframed> {
        if self.start < self.module.len() { Err(Misframed(Offset(self.start as u32))) } else { Ok(()) }
    }
}

impl<'w> Iterator for Frames<'w> {
    type Item = Frame<'w>;

    #[inline(always)]
    fn next(&mut self) -> Option<Frame<'w>> {
        self.peek().inspect(|&frame| self.pass(frame))
    }
}
