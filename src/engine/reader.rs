//! The steps from which decoders are made. Each reads one operand, and fails unless that has a usual form.
//!
//! A reader reports nothing and changes nothing, so the interpreter can take over at any point. Its
//! methods are always inlined, which keeps it in registers.

use super::context::Context;
use super::operands::{is_plain_use, traits_as_operand};
use crate::grammar::walk::{Surroundings, string_words};
use crate::grammar::{Category, Entry, OperandKind, Quantity, Sort};
use crate::module::{Def, Flags, Id, Module, Offset, Traits};
use crate::rules::environment::availability::is_available;

pub struct Reader<'a, 'm> {
    cx: &'a Context<'m>,
    module: &'m Module<'m>,
    words: &'m [u32],
    /// The words that are still to be read.
    rest: &'m [u32],
    offset: Offset,
    marks: Flags,
    seen: Seen,
}

/// What the operands of an instruction add up to.
#[derive(Clone, Copy, Default)]
pub struct Seen {
    pub traits: Traits,
    /// Its first argument, if that is a global variable.
    pub global: Option<Id>,
}

impl<'a, 'm> Reader<'a, 'm> {
    /// For an instruction of at least `shortest` words.
    #[inline(always)]
    pub fn new(
        cx: &'a Context<'m>,
        module: &'m Module<'m>,
        words: &'m [u32],
        offset: Offset,
        shortest: usize,
    ) -> Option<Self> {
        let rest = words.get(1..).filter(|_| words.len() >= shortest)?;
        Some(Self { cx, module, words, rest, offset, marks: Flags::empty(), seen: Seen::default() })
    }

    #[inline(always)]
    pub fn is_done(&self) -> bool {
        self.rest.is_empty()
    }

    /// Fails if words are left, or if an id is poison or a use of a global variable that [`Seen`] does not have.
    #[inline(always)]
    pub fn end(self) -> Option<Seen> {
        let is_usual = !self.marks.intersects(Flags::BROKEN | Flags::SUSPECT | Flags::GLOBAL)
            || !self.marks.intersects(Flags::BROKEN | Flags::SUSPECT) && self.cx.function.is_none();
        (self.is_done() && is_usual).then_some(self.seen)
    }

    /// For an operand that only the interpreter can judge.
    pub fn unusual(&self) -> Option<()> {
        None
    }

    /// Demands that the module may use the instruction with this serial number.
    #[inline(always)]
    pub fn available(&self, serial: u16) -> Option<()> {
        is_available(self.module, Entry::by_serial(serial)?).then_some(())
    }

    #[inline(always)]
    pub fn word(&mut self) -> Option<u32> {
        let &[word, ref rest @ ..] = self.rest else { return None };
        self.rest = rest;
        Some(word)
    }

    #[inline(always)]
    fn skip(&mut self, words: usize) -> Option<()> {
        self.rest.split_off(..words).map(drop)
    }

    #[inline(always)]
    pub fn typed_number(&mut self) -> Option<()> {
        self.skip(self.module.number_words(*self.words.get(1)?))
    }

    #[inline(always)]
    pub fn string(&mut self) -> Option<()> {
        self.skip(string_words(self.rest)?)
    }

    #[inline(always)]
    fn def(&mut self, sort: Sort, may_be_later: bool) -> Option<Def<'m>> {
        let def = self.module.def_in_bounds(Id(self.word()?))?;
        if !is_plain_use(self.cx, def, self.offset, sort, may_be_later) {
            return None;
        }
        self.seen.traits |= traits_as_operand(def, sort);
        Some(def)
    }

    #[inline(always)]
    pub fn id(&mut self, sort: Sort, may_be_later: bool) -> Option<()> {
        self.def(sort, may_be_later).map(|def| self.marks |= def.marks())
    }

    /// A first argument that is a value. That is where instructions name global variables.
    #[inline(always)]
    pub fn first_value(&mut self) -> Option<()> {
        let def = self.def(Sort::Value, false)?;
        self.marks |= def.marks() - Flags::GLOBAL;
        self.seen.global = def.marks().contains(Flags::GLOBAL).then(|| def.id());
        Some(())
    }

    #[inline(always)]
    pub fn enumerant(&mut self, kind: OperandKind) -> Option<()> {
        let value = self.word()?;
        self.parameters(kind, value)
    }

    #[inline(always)]
    pub fn mask(&mut self, kind: OperandKind) -> Option<()> {
        let mut bits = self.word()?;
        while bits != 0 {
            self.parameters(kind, 1 << bits.trailing_zeros())?;
            bits &= bits - 1;
        }
        Some(())
    }

    #[inline(always)]
    fn parameters(&mut self, kind: OperandKind, value: u32) -> Option<()> {
        let entry = kind.enumerant(value).filter(|entry| is_available(self.module, entry))?;
        self.skip(match entry.literals {
            Some(literals) => literals.into(),
            None => parameter_words(self.module, entry, self.rest)?,
        })
    }
}

/// How many words the parameters of an enumerant without rows take, if they are literals and plain enumerants.
fn parameter_words(module: &Module, entry: &Entry, words: &[u32]) -> Option<usize> {
    entry.operands().iter().try_fold((!entry.stepped).then_some(0)?, |read, parameter| {
        let rest = words.get(read..).filter(|_| parameter.quantity == Quantity::One && parameter.role.is_none())?;
        Some(
            read + match parameter.category {
                Category::Integer | Category::Float => 1,
                Category::String => string_words(rest)?,
                Category::Enum => {
                    1 + usize::from(
                        parameter.kind.enumerant(*rest.first()?).filter(|it| is_available(module, it))?.literals?,
                    )
                }
                _ => return None,
            },
        )
    })
}
