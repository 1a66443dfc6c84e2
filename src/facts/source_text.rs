//! The lengths of the lines of the source texts that a module carries.

use alloc::vec::Vec;
use core::ops::Range;

use crate::module::{Arg, Def, Offset};

/// The shape of each source text. A string is measured once, however many sources name it.
#[derive(Default)]
pub struct SourceTexts {
    /// In module order.
    pieces: Vec<Piece>,
    /// The length in bytes of each line of each measured string.
    lengths: Vec<u32>,
    /// The places in `lengths` of each string, by [`Def::index`]; empty until it is measured.
    strings: Vec<Range<u32>>,
    /// The last DebugSource, and where a DebugSourceContinued would have to stand to continue it.
    pub open: (Offset, Offset),
}

/// One string of a source text. Its first line goes on from the last line of the piece before it.
pub struct Piece {
    source: Offset,
    /// The number of its first line.
    line: u64,
    /// How much of that line earlier pieces hold.
    indent: u64,
    lengths: Range<u32>,
}

impl Piece {
    pub fn last_line(&self) -> u64 {
        self.line + self.lengths.len() as u64 - 1
    }
}

impl SourceTexts {
    pub fn clear(&mut self) {
        self.pieces.clear();
        self.lengths.clear();
        self.strings.clear();
        self.open = Default::default();
    }

    fn measure(&mut self, string: Def) -> Range<u32> {
        let index = string.index();
        if self.strings.len() <= index {
            self.strings.resize(index + 1, 0..0);
        }
        if self.strings[index].is_empty() {
            let (start, mut length) = (self.lengths.len() as u32, 0);
            string.inst().arg(0).text().bytes().for_each(|byte| match byte {
                b'\n' => self.lengths.push(core::mem::take(&mut length)),
                _ => length += 1,
            });
            self.lengths.push(length);
            self.strings[index] = start..self.lengths.len() as u32;
        }
        self.strings[index].clone()
    }

    /// Adds the string that `text` names to the open source.
    pub fn append(&mut self, text: Arg) {
        let (source, lengths) = (self.open.0, self.measure(text.def()));
        let before = self.pieces.last().filter(|piece| piece.source == source);
        let (line, indent) = before.map_or((1, 0), |piece| (piece.last_line(), self.length(piece, piece.last_line())));
        self.pieces.push(Piece { source, line, indent, lengths });
        self.open.1 = text.inst.next().offset;
    }

    pub fn length(&self, piece: &Piece, line: u64) -> u64 {
        let own = self.lengths.get(piece.lengths.start as usize + (line - piece.line) as usize);
        u64::from(own.copied().unwrap_or(0)) + if line == piece.line { piece.indent } else { 0 }
    }

    /// The piece in which a line ends, or the last piece if the text is shorter.
    pub fn piece(&self, source: Offset, line: u64) -> Option<&Piece> {
        let after = self.pieces.partition_point(|piece| (piece.source, piece.line) <= (source, line));
        self.pieces.get(after.checked_sub(1)?).filter(|piece| piece.source == source)
    }
}
