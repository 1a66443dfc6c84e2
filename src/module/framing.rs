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
    next: Offset,
}

impl<'w> Frame<'w> {
    #[inline(always)]
    pub fn new(words: &'w [u32], offset: Offset) -> Self {
        Self { op: Op(words.first().map_or(0, |&head| head as u16)), words, offset }
    }

    /// The instruction at an offset, unless it is misframed.
    #[inline(always)]
    pub fn at(module: &'w [u32], offset: Offset) -> Option<Self> {
        let rest = module.get(offset.0 as usize..)?;
        let words @ [_, ..] = rest.get(..(*rest.first()? >> 16) as usize)? else { return None };
        Some(Self::new(words, offset))
    }

    /// Where the next instruction starts.
    #[inline(always)]
    pub fn end(self) -> Offset {
        Offset(self.offset.0 + self.words.len() as u32)
    }
}

impl<'w> Frames<'w> {
    pub fn of(module: &'w [u32]) -> Self {
        Self { module, next: Offset(HEADER_WORDS as u32) }
    }

    /// Once there is no further instruction, whether that is because the module ends.
    pub fn end(&self) -> Result<(), Misframed> {
        if (self.next.0 as usize) < self.module.len() { Err(Misframed(self.next)) } else { Ok(()) }
    }
}

impl<'w> Iterator for Frames<'w> {
    type Item = Frame<'w>;

    #[inline(always)]
    fn next(&mut self) -> Option<Frame<'w>> {
        Frame::at(self.module, self.next).inspect(|frame| self.next = frame.end())
    }
}
