//! The lines and columns of debug information, against the source text that the module carries.

use alloc::vec::Vec;
use core::ops::Range;

use super::debug_info;
use crate::check::Context;
use crate::grammar::ShaderDebugOp;
use crate::module::{Arg, Checked, Def, Inst, Offset};
use crate::wording::count;

/// The shape of each source text. A string is measured once, however many sources name it.
#[derive(Default)]
pub(super) struct Sources {
    /// In module order.
    pieces: Vec<Piece>,
    /// The length in bytes of each line of each measured string.
    lengths: Vec<u32>,
    /// The places in `lengths` of each string, by [`Def::index`]; empty until it is measured.
    strings: Vec<Range<u32>>,
    /// The last DebugSource, and where a DebugSourceContinued would have to stand to continue it.
    open: (Offset, Offset),
}

/// One string of a source text. Its first line goes on from the last line of the piece before it.
struct Piece {
    source: Offset,
    /// The number of its first line.
    line: u64,
    /// How much of that line earlier pieces hold.
    indent: u64,
    lengths: Range<u32>,
}

impl Piece {
    fn last_line(&self) -> u64 {
        self.line + self.lengths.len() as u64 - 1
    }
}

impl Sources {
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
    fn append(&mut self, text: Arg) {
        let (source, lengths) = (self.open.0, self.measure(text.def()));
        let before = self.pieces.last().filter(|piece| piece.source == source);
        let (line, indent) = before.map_or((1, 0), |piece| (piece.last_line(), self.length(piece, piece.last_line())));
        self.pieces.push(Piece { source, line, indent, lengths });
        self.open.1 = text.inst.next().offset;
    }

    fn length(&self, piece: &Piece, line: u64) -> u64 {
        let own = self.lengths.get(piece.lengths.start as usize + (line - piece.line) as usize);
        u64::from(own.copied().unwrap_or(0)) + if line == piece.line { piece.indent } else { 0 }
    }

    /// The piece in which a line ends, or the last piece if the text is shorter.
    fn piece(&self, source: Offset, line: u64) -> Option<&Piece> {
        let after = self.pieces.partition_point(|piece| (piece.source, piece.line) <= (source, line));
        self.pieces.get(after.checked_sub(1)?).filter(|piece| piece.source == source)
    }

    /// Line 0 stands for an unknown place, and a column may be the one just after its line.
    fn check(&self, source: Def, line: Arg, column: Arg) -> Checked {
        let Some(number) = debug_info::number(line) else { return Ok(()) };
        let Some(piece) = self.piece(source.offset(), number) else { return Ok(()) };
        if piece.last_line() == 1 && self.length(piece, 1) == 0 {
            // An empty text says as little as none.
            return Ok(());
        }
        if number > piece.last_line() {
            let lines = count(piece.last_line(), "line");
            return fault!("debug-source-position", line, "{line} is {number}, but the source text has only {lines}")
                .see(source, "the source")
                .cause(source.id())
                .emit();
        }
        let last = self.length(piece, number) + 1;
        let Some(found) = debug_info::number(column).filter(|&found| found > last) else { return Ok(()) };
        fault!("debug-source-position", column, "{column} is {found}, but line {number} ends at column {last}")
            .see(source, "the source")
            .cause(source.id())
            .emit()
    }
}

pub fn source<'m>(cx: &mut Context<'m>, inst: Inst<'m>) -> Checked {
    let sources = &mut cx.scratch.extended.sources;
    sources.open = (inst.offset, Offset::NONE);
    if let Some(text) = inst.arg(1).present() {
        sources.append(text);
    }
    Ok(())
}

pub fn continued<'m>(cx: &mut Context<'m>, inst: Inst<'m>) -> Checked {
    let sources = &mut cx.scratch.extended.sources;
    let follows = sources.open.1 == inst.offset;
    sources.append(inst.arg(0));
    ensure!(follows, "debug-source-continued", inst, "{inst} does not directly follow the text that it continues");
    Ok(())
}

/// For an instruction with the operands Source, Line and Column. All sets number these instructions alike.
pub fn position<'m>(cx: &mut Context<'m>, inst: Inst<'m>) -> Checked {
    let source = inst.arg(match ShaderDebugOp(inst.word(4)) {
        ShaderDebugOp::DebugLexicalBlock => 0,
        ShaderDebugOp::DebugTypeTemplateParameter => 3,
        _ => 2,
    });
    cx.scratch.extended.sources.check(source.def(), source.plus(1), source.plus(2))
}

/// For DebugLine.
pub fn range<'m>(cx: &mut Context<'m>, inst: Inst<'m>) -> Checked {
    let [source, first_line, last_line, first_column, last_column] = [0, 1, 2, 3, 4].map(|index| inst.arg(index));
    let value = |arg: Arg| arg.integer().unwrap_or(0);
    ensure!(value(first_line) != 0, "debug-source-position", first_line, "{first_line} is 0, but lines count from 1");
    let (start, end) =
        if value(first_line) == value(last_line) { (first_column, last_column) } else { (first_line, last_line) };
    let (from, to) = (value(start), value(end));
    ensure!(from <= to, "debug-source-position", end, "{end} is {to}, before the start of the range at {from}");
    let sources = &cx.scratch.extended.sources;
    sources.check(source.def(), last_line, last_column)?;
    sources.check(source.def(), first_line, first_column)
}
