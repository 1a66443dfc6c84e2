//! Words to text, led by the grammar.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::fmt::{self, Write};
use core::ops::Range;

use super::numbers::Format;
use crate::grammar::walk::{Visitor, walk};
use crate::grammar::{Category, Entry, MAGIC, Op, Operand, Sort};
use crate::limits::MAX_MODULE_BYTES;
use crate::module::{HEADER_WORDS, Inst, Module};
use crate::options::Options;
use crate::validator::Validator;

/// Why words cannot be disassembled.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct DisassemblyError {
    /// Where the instruction that does not fit the grammar starts, in words; 0 for the header.
    pub offset: usize,
}

impl fmt::Display for DisassemblyError {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self.offset {
            0 => out.write_str("the words have no SPIR-V header, or are too many"),
            offset => write!(out, "the instruction at word {offset} does not fit the grammar"),
        }
    }
}

impl core::error::Error for DisassemblyError {}

/// Writes a module in either byte order as text, with ids as numbers. [`assemble`](super::assemble) reverses it.
pub fn disassemble(words: &[u32]) -> Result<String, DisassemblyError> {
    let words = &*crate::module::in_host_order(words);
    let (&[MAGIC, _, generator, bound, schema, ..], ..=MAX_MODULE_BYTES) = (words, size_of_val(words)) else {
        return Err(DisassemblyError { offset: 0 });
    };
    Validator::new().inspect(words, &Options::default(), None, |module| {
        let version = module.version;
        let mut text = format!(
            "; SPIR-V\n; Version: {version}\n; Generator: {generator:#x}\n; Bound: {bound}\n; Schema: {schema}\n"
        );
        let mut offset = HEADER_WORDS;
        for inst in module.insts() {
            if !Printer::new(inst, None, &mut text).print() {
                break;
            }
            text.push('\n');
            offset += inst.words.len();
        }
        if offset == words.len() { Ok(text) } else { Err(DisassemblyError { offset }) }
    })
}

/// One instruction for a reader: with the names that messages use, escaped, and shortened far from the operand at
/// `operand_word`. The range covers that operand, or the whole line.
pub(crate) fn line(inst: Inst, operand_word: usize) -> (String, Range<usize>) {
    let mut text = String::new();
    let mut printer = Printer::new(inst, Some(operand_word), &mut text);
    printer.print();
    let focused = printer.focused.unwrap_or(0..text.len());
    (text, focused)
}

/// The same with every operand.
pub(crate) fn whole_line(inst: Inst) -> String {
    let mut text = String::new();
    Printer { shown_words: usize::MAX, ..Printer::new(inst, Some(0), &mut text) }.print();
    text
}

/// A line for a reader shows the operands within so many words of its start and of its focus.
const SHOWN_WORDS: usize = 10;

struct Printer<'a, 'm> {
    inst: Inst<'m>,
    module: &'m Module<'m>,
    text: &'a mut String,
    /// The place that a reader is pointed to. Without one, the text is exact.
    focus: Option<usize>,
    focused: Option<Range<usize>>,
    shown_words: usize,
}

impl<'a, 'm> Printer<'a, 'm> {
    fn new(inst: Inst<'m>, focus: Option<usize>, text: &'a mut String) -> Self {
        Self { inst, module: inst.module, text, focus, focused: None, shown_words: SHOWN_WORDS }
    }

    /// Returns whether the instruction fits the grammar.
    fn print(&mut self) -> bool {
        let op = Op(self.inst.word(0) as u16);
        let result = op.entry().map_or(0, |entry| entry.operands().len() - entry.arguments().len());
        if result != 0 {
            self.operand(result, 1, |printer| printer.write_id(result));
            self.text.push_str(" = ");
        }
        self.text.push_str(&format!("{op}"));
        op.entry().is_some_and(|entry| walk(entry, self.inst.words, self.inst.module, self).is_ok())
    }

    fn operand(&mut self, place: usize, length: usize, write: impl FnOnce(&mut Self) -> fmt::Result) {
        let start = self.text.len();
        // Writing to a string cannot fail.
        let _ = write(self);
        if self.focus.is_some_and(|focus| (place..place + length).contains(&focus)) {
            self.focused = Some(start..self.text.len());
        }
    }

    /// Starts an operand, or the mark for those that are left out.
    fn is_shown(&mut self, place: usize) -> bool {
        let shown = self.shown_words;
        let is_shown = self.focus.is_none_or(|focus| place <= shown || place.abs_diff(focus) <= shown / 2);
        if is_shown || !self.text.ends_with(" …") {
            self.text.push_str(if is_shown { " " } else { " …" });
        }
        is_shown
    }

    fn write_id(&mut self, place: usize) -> fmt::Result {
        let id = self.inst.at(place).id();
        if self.focus.is_some() {
            write!(self.text, "{}", self.module.bare_name(id))
        } else {
            write!(self.text, "%{}", self.module.number(id))
        }
    }

    fn write_literal(&mut self, operand: &Operand, place: usize, length: usize) -> fmt::Result {
        let (arg, out) = (self.inst.at(place), &mut *self.text);
        let named = |entry: Option<&Entry>, out: &mut String| match entry {
            Some(entry) => out.write_str(entry.name()),
            None => write!(out, "{}", arg.word()),
        };
        match operand.kind().category() {
            Category::String if self.focus.is_some() => write!(out, "\"{}\"", arg.text()),
            Category::String => {
                let bytes: Vec<_> = arg.text().bytes().collect();
                let words = arg.text().0;
                let is_padded = words.iter().flat_map(|word| word.to_le_bytes()).skip(bytes.len()).all(|it| it == 0);
                // No enumerant can be named after raw words, so only a last operand keeps its damage.
                if !(is_padded && core::str::from_utf8(&bytes).is_ok()) && place + length == self.inst.words.len() {
                    return out
                        .write_str(&words.iter().map(|word| format!("!{word:#x}")).collect::<Vec<_>>().join(" "));
                }
                write!(out, "\"{}\"", String::from_utf8_lossy(&bytes).replace('\\', "\\\\").replace('"', "\\\""))
            }
            Category::Enum | Category::Mask => operand.kind().write(arg.word(), out),
            Category::Opcode => named(Op(arg.word() as u16).entry(), out),
            Category::ExtendedInstruction => {
                named(self.inst.extended().and_then(|(set, number)| set.instruction(number)), out)
            }
            Category::Float => Format::FLOAT.write(arg.word().into(), out),
            Category::Integer if self.inst.op != Op::Switch => write!(out, "{}", arg.word()),
            _ => {
                let (first, words) = (self.inst.at(1).def(), &self.inst.words[place..place + length]);
                let ty = if first.sort() == Sort::Type { first.as_type() } else { first.ty() };
                let format = Format::of_type(ty.inst().words).filter(|format| format.words() == length);
                let bits = words.iter().rev().fold(0, |bits, &word| bits << 32 | u128::from(word));
                format.unwrap_or(Format::WORD).write(bits, out)
            }
        }
    }
}

impl Visitor for Printer<'_, '_> {
    fn id(&mut self, _: &'static Operand, place: usize, _: u32) {
        if self.is_shown(place) {
            self.operand(place, 1, |printer| printer.write_id(place));
        }
    }

    fn literal(&mut self, operand: &'static Operand, place: usize, length: usize) {
        if operand.kind().category() != Category::ResultId && self.is_shown(place) {
            self.operand(place, length, |printer| printer.write_literal(operand, place, length));
        }
    }
}
