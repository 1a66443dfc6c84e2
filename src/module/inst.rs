//! Instructions and their operands, borrowed from the module's words.

use core::fmt;

use super::brief::Brief;
use super::{Def, HEADER_WORDS, Id, Module, Type};
use crate::grammar::walk::string_words;
use crate::grammar::{Entry, ExtSet, Extension, Op, OpSet};

/// Where an instruction starts, in words from the start of the module. 0 is no instruction.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Offset(pub u32);

impl Offset {
    pub const NONE: Self = Self(0);
}

/// An instruction. Its arguments are the operands after the result type and id, counted in words from 0.
///
/// The arguments of an OpExtInst are those of the extended instruction.
#[derive(Clone, Copy)]
pub struct Inst<'m> {
    pub module: &'m Module<'m>,
    /// All its words, the opcode included.
    pub words: &'m [u32],
    pub offset: Offset,
    pub op: Op,
    /// The place of argument 0 in `words`.
    first: u16,
}

impl<'m> Module<'m> {
    /// The instruction at an offset; an empty OpNop at [`Offset::NONE`].
    #[inline]
    pub fn inst(&self, offset: Offset) -> Inst<'_> {
        let start = offset.0 as usize;
        let head = self.words.get(start).filter(|_| offset != Offset::NONE).map_or(0, |&head| head);
        Inst::new(
            self,
            self.words.get(start..start + (head >> 16) as usize).unwrap_or_default(),
            offset,
            Op(head as u16),
        )
    }

    /// The instructions from `start` to the end of the module.
    pub fn insts_from(&self, start: Offset) -> impl Iterator<Item = Inst<'_>> + Clone {
        core::iter::successors(Some(self.inst(start)), |inst| Some(inst.next()))
            .take_while(|inst| !inst.words.is_empty())
    }

    pub fn insts(&self) -> impl Iterator<Item = Inst<'_>> + Clone {
        self.insts_from(Offset(HEADER_WORDS as u32))
    }
}

impl<'m> Inst<'m> {
    #[inline(always)]
    pub fn new(module: &'m Module<'m>, words: &'m [u32], offset: Offset, op: Op) -> Self {
        Self { module, words, offset, op, first: Brief::of(op).first_argument.into() }
    }

    /// Its words in [`Module::written`].
    pub fn written(self) -> &'m [u32] {
        self.module.written.get(self.offset.0 as usize..self.offset.0 as usize + self.words.len()).unwrap_or_default()
    }

    /// The same instruction with argument 0 at another place: for the parameters of an enumerant.
    #[inline(always)]
    pub fn with_arguments_at(self, place: usize) -> Self {
        Self { first: place as u16, ..self }
    }

    /// For an OpSpecConstantOp, the instruction that it stands for; otherwise itself.
    #[inline(always)]
    pub fn embedded(self) -> Self {
        if self.op == Op::SpecConstantOp { Self { op: Op(self.word(3) as u16), first: 4, ..self } } else { self }
    }

    /// Whether this is the instruction that an OpSpecConstantOp stands for.
    #[inline(always)]
    pub fn is_embedded(self) -> bool {
        self.op != Op(self.word(0) as u16)
    }

    #[inline]
    pub fn next(self) -> Self {
        self.module.inst(Offset(self.offset.0 + self.words.len() as u32))
    }

    #[inline(always)]
    pub fn is(self, set: OpSet) -> bool {
        self.op.is(set)
    }

    /// The word at a place counted from the opcode, or 0.
    #[inline(always)]
    pub fn word(self, place: usize) -> u32 {
        self.words.get(place).copied().unwrap_or(0)
    }

    /// The operand at a place counted from the opcode.
    #[inline(always)]
    pub fn at(self, place: usize) -> Arg<'m> {
        Arg { inst: self, place }
    }

    #[inline(always)]
    pub fn arg(self, index: usize) -> Arg<'m> {
        self.at(usize::from(self.first) + index)
    }

    /// Each word from argument `index` on.
    #[inline(always)]
    pub fn args(self, index: usize) -> impl ExactSizeIterator<Item = Arg<'m>> + DoubleEndedIterator + Clone {
        (usize::from(self.first) + index..self.words.len()).map(move |place| self.at(place))
    }

    /// How many words its arguments take.
    #[inline(always)]
    pub fn arg_count(self) -> usize {
        self.words.len().saturating_sub(self.first.into())
    }

    /// The Result Type operand, of an instruction that has one.
    #[inline(always)]
    pub fn result_type(self) -> Arg<'m> {
        self.at(1)
    }

    /// The result type, of an instruction that has one.
    #[inline(always)]
    pub fn ty(self) -> Type<'m> {
        self.result_type().as_type()
    }

    /// What it defines; an undefined id if it has no result.
    #[inline(always)]
    pub fn result(self) -> Def<'m> {
        let place = Brief::of(self.op).result.into();
        self.module.def(Id(if place == 0 { 0 } else { self.word(place) }))
    }

    /// The set and the number of an extended instruction, if the grammar has the set.
    #[inline(always)]
    pub fn extended(self) -> Option<(ExtSet, u32)> {
        let is_extended = matches!(self.op, Op::ExtInst | Op::ExtInstWithForwardRefsKHR);
        if is_extended { Some((self.at(3).def().ext_set()?, self.word(4))) } else { None }
    }

    /// Whether it is an extended instruction of a `NonSemantic.` set.
    #[inline(always)]
    pub fn is_non_semantic(self) -> bool {
        matches!(self.op, Op::ExtInst | Op::ExtInstWithForwardRefsKHR) && self.at(3).def().is_non_semantic_import()
    }

    /// The grammar's entry: for an extended instruction, that of its set.
    #[inline]
    pub fn entry(self) -> Option<&'static Entry> {
        self.extended().and_then(|(set, number)| set.instruction(number)).or_else(|| self.op.entry())
    }
}

/// An operand of an instruction: a word, and a place to blame.
#[derive(Clone, Copy)]
pub struct Arg<'m> {
    pub inst: Inst<'m>,
    /// Counts words from the opcode.
    pub place: usize,
}

impl<'m> Arg<'m> {
    /// Itself, unless the instruction ends before it.
    #[inline(always)]
    pub fn present(self) -> Option<Self> {
        (self.place < self.inst.words.len()).then_some(self)
    }

    #[inline(always)]
    pub fn word(self) -> u32 {
        self.inst.word(self.place)
    }

    #[inline(always)]
    pub fn id(self) -> Id {
        Id(self.word())
    }

    #[inline(always)]
    pub fn def(self) -> Def<'m> {
        self.inst.module.def(self.id())
    }

    /// The type of the value that it names.
    #[inline(always)]
    pub fn ty(self) -> Type<'m> {
        self.def().ty()
    }

    /// The type that it names.
    #[inline(always)]
    pub fn as_type(self) -> Type<'m> {
        self.def().as_type()
    }

    /// See [`Def::integer`].
    #[inline(always)]
    pub fn integer(self) -> Option<u64> {
        self.def().integer()
    }

    /// The operand so many words further on.
    #[inline(always)]
    pub fn plus(self, words: usize) -> Self {
        self.inst.at(self.place + words)
    }

    /// The literal string that starts here.
    #[inline(always)]
    pub fn text(self) -> Text<'m> {
        Text::at_start_of(self.inst.words.get(self.place..).unwrap_or_default())
    }

    /// The same without a scan, for the last operand.
    pub fn last_text(self) -> Text<'m> {
        Text(self.inst.words.get(self.place..).unwrap_or_default())
    }

    /// The same up to 1 KiB, for a string that many instructions may name.
    pub fn text_head(self) -> Text<'m> {
        let words = self.inst.words.get(self.place..).unwrap_or_default();
        Text::at_start_of(words.get(..256).unwrap_or(words))
    }

    /// The operand after the literal string that starts here.
    #[inline(always)]
    pub fn after_text(self) -> Self {
        self.plus(self.text().0.len())
    }

    /// Itself and each later word.
    #[inline(always)]
    pub fn rest(self) -> impl ExactSizeIterator<Item = Self> + DoubleEndedIterator + Clone {
        (self.place..self.inst.words.len()).map(move |place| self.inst.at(place))
    }
}

/// Room for the longest name of an extension or an extended set.
const LONGEST_NAME: usize = 96;

/// A literal string, as its words. It displays shortened and with control characters escaped.
#[derive(Clone, Copy)]
pub struct Text<'m>(pub &'m [u32]);

impl<'m> Text<'m> {
    #[inline(always)]
    pub fn at_start_of(words: &'m [u32]) -> Self {
        Self(&words[..string_words(words).unwrap_or(words.len())])
    }

    #[inline(always)]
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
