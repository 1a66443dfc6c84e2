//! Instructions and their operands, borrowed from the module's words.

use super::framing::Frames;
use super::handles::{Arg, Def, Inst, Module, Type};
use super::ids::{HEADER_WORDS, Id, Offset};
use super::text::Text;
use crate::grammar::{Entry, ExtSet, Op, OpSet};

/// The places of an opcode's result id and first argument, counted from the opcode. Without a result the first is 0.
#[inline]
fn places(op: Op) -> [u8; 2] {
    const fn of(op: Op) -> [u8; 2] {
        match op.entry() {
            Some(entry) => [entry.leading, if op.is_extended() { 5 } else { 1 + entry.leading }],
            None => [0, 1],
        }
    }
    static PLACES: [[u8; 2]; Op::LIMIT + 1] = by_opcode!(of);
    PLACES[usize::from(op.0).min(Op::LIMIT)]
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
        Frames::starting_at(self.words, start).map(|frame| Inst::new(self, frame.words, frame.offset, frame.op))
    }

    pub fn insts(&self) -> impl Iterator<Item = Inst<'_>> + Clone {
        self.insts_from(Offset(HEADER_WORDS as u32))
    }
}

impl<'m> Inst<'m> {
    #[inline]
    pub fn new(module: &'m Module<'m>, words: &'m [u32], offset: Offset, op: Op) -> Self {
        Self::with_arguments(module, words, offset, op, places(op)[1].into())
    }

    #[inline]
    pub fn of(module: &'m Module<'m>, words: &'m [u32], offset: Offset) -> Self {
        Self::new(module, words, offset, Op(words.first().map_or(0, |&head| head as u16)))
    }

    #[inline]
    pub fn with_arguments(module: &'m Module<'m>, words: &'m [u32], offset: Offset, op: Op, first: usize) -> Self {
        Self { module, words, offset, op, first: first as u16 }
    }

    /// The same instruction with its own arguments, where it stands for the parameters of an enumerant.
    pub fn whole(self) -> Self {
        Self::new(self.module, self.words, self.offset, self.op)
    }

    /// Its words in [`Module::written`].
    pub fn written(self) -> &'m [u32] {
        self.module.written.get(self.offset.0 as usize..self.offset.0 as usize + self.words.len()).unwrap_or_default()
    }

    /// The same instruction with argument 0 at another place: for the parameters of an enumerant.
    #[inline]
    pub fn with_arguments_at(self, place: usize) -> Self {
        Self { first: place as u16, ..self }
    }

    /// For an OpSpecConstantOp, the instruction that it stands for; otherwise itself.
    #[inline]
    pub fn embedded(self) -> Self {
        if self.op == Op::SpecConstantOp { Self { op: Op(self.word(3) as u16), first: 4, ..self } } else { self }
    }

    /// Whether this is the instruction that an OpSpecConstantOp stands for.
    #[inline]
    pub fn is_embedded(self) -> bool {
        self.op != Op(self.word(0) as u16)
    }

    #[inline]
    pub fn next(self) -> Self {
        self.module.inst(Offset(self.offset.0 + self.words.len() as u32))
    }

    #[inline]
    pub fn is(self, set: OpSet) -> bool {
        self.op.is(set)
    }

    /// The word at a place counted from the opcode, or 0.
    #[inline]
    pub fn word(self, place: usize) -> u32 {
        if place < self.words.len() { self.words[place] } else { 0 }
    }

    /// The operand at a place counted from the opcode.
    #[inline]
    pub fn at(self, place: usize) -> Arg<'m> {
        Arg { inst: self, place }
    }

    #[inline]
    pub fn arg(self, index: usize) -> Arg<'m> {
        Arg { inst: self, place: self.first as usize + index }
    }

    /// Each word from argument `index` on.
    #[inline]
    pub fn args(self, index: usize) -> impl ExactSizeIterator<Item = Arg<'m>> + DoubleEndedIterator + Clone {
        (usize::from(self.first) + index..self.words.len()).map(move |place| self.at(place))
    }

    /// How many words its arguments take.
    #[inline]
    pub fn arg_count(self) -> usize {
        self.words.len().saturating_sub(self.first.into())
    }

    /// The Result Type operand, of an instruction that has one.
    #[inline]
    pub fn result_type(self) -> Arg<'m> {
        self.at(1)
    }

    /// The result type, of an instruction that has one.
    #[inline]
    pub fn ty(self) -> Type<'m> {
        self.module.def(Id(self.word(1))).as_type()
    }

    /// What it defines; an undefined id if it has no result.
    #[inline]
    pub fn result(self) -> Def<'m> {
        let place = places(self.op)[0].into();
        self.module.def(Id(if place == 0 { 0 } else { self.word(place) }))
    }

    /// The set and the number of an extended instruction, if the grammar has the set.
    #[inline]
    pub fn extended(self) -> Option<(ExtSet, u32)> {
        let is_extended = self.op.is_extended();
        if is_extended { Some((self.at(3).def().ext_set()?, self.word(4))) } else { None }
    }

    /// Whether it is an extended instruction of a `NonSemantic.` set.
    #[inline]
    pub fn is_non_semantic(self) -> bool {
        self.op.is_extended() && self.at(3).def().is_non_semantic_import()
    }

    /// The grammar's entry: for an extended instruction, that of its set.
    #[inline]
    pub fn entry(self) -> Option<&'static Entry> {
        self.extended().and_then(|(set, number)| set.instruction(number)).or_else(|| self.op.entry())
    }
}

impl<'m> Arg<'m> {
    /// Itself, unless the instruction ends before it.
    #[inline]
    pub fn present(self) -> Option<Self> {
        (self.place < self.inst.words.len()).then_some(self)
    }

    #[inline]
    pub fn word(self) -> u32 {
        self.inst.word(self.place)
    }

    #[inline]
    pub fn id(self) -> Id {
        Id(self.inst.word(self.place))
    }

    #[inline]
    pub fn def(self) -> Def<'m> {
        self.inst.module.def(Id(self.inst.word(self.place)))
    }

    pub fn is_result_type(self) -> bool {
        self.place == 1 && self.inst.op.entry().is_some_and(|entry| entry.leading == 2)
    }

    /// The type of the value that it names.
    #[inline]
    pub fn ty(self) -> Type<'m> {
        self.def().ty()
    }

    /// The type that it names.
    #[inline]
    pub fn as_type(self) -> Type<'m> {
        self.def().as_type()
    }

    /// See [`Def::integer`].
    #[inline]
    pub fn integer(self) -> Option<u64> {
        self.def().integer()
    }

    /// The operand so many words further on.
    #[inline]
    pub fn plus(self, words: usize) -> Self {
        self.inst.at(self.place + words)
    }

    /// The literal string that starts here.
    #[inline]
    pub fn text(self) -> Text<'m> {
        Text::at_start_of(self.inst.words.get(self.place..).unwrap_or_default())
    }

    /// The same without a scan for its end, so its words go on to the end of the instruction.
    pub fn last_text(self) -> Text<'m> {
        Text(self.inst.words.get(self.place..).unwrap_or_default())
    }

    /// The operand after the literal string that starts here.
    #[inline]
    pub fn after_text(self) -> Self {
        self.plus(self.text().0.len())
    }

    /// Itself and each later word.
    #[inline]
    pub fn rest(self) -> impl ExactSizeIterator<Item = Self> + DoubleEndedIterator + Clone {
        (self.place..self.inst.words.len()).map(move |place| self.inst.at(place))
    }
}
