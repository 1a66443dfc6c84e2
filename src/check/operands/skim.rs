//! Recognizes an instruction whose operands are plainly right. It reports nothing and changes nothing.

use super::Seen;
use crate::check::environment::is_available;
use crate::check::{Context, demand};
use crate::grammar::walk::string_words;
use crate::grammar::{Category, Entry, Op, Operand, OperandKind, Quantity, Sort};
use crate::module::{BlockIndex, Flags, Id, Inst, Offset};

/// What [`skim`] has found.
#[derive(Clone, Copy, Default)]
pub struct Skimmed {
    pub seen: Seen,
    /// The one global variable that it names in a function.
    pub global: Option<Id>,
}

struct Reader<'a, 'm> {
    cx: &'a Context<'m>,
    words: &'m [u32],
    offset: Offset,
    /// Of the next operand.
    place: usize,
    found: Skimmed,
}

/// Nothing if the instruction is unusual in any way.
#[inline]
pub fn skim<'m>(cx: &Context<'m>, inst: Inst<'m>, entry: &'static Entry) -> Option<Skimmed> {
    demand(inst.op != Op::Switch && !cx.has_bad_result && (!entry.gated || is_available(cx, entry)))?;
    let mut reader = Reader { cx, words: inst.words, offset: inst.offset, place: 1, found: Skimmed::default() };
    reader.list(entry.operands)?;
    demand(reader.is_done() && !reader.found.seen.flags.intersects(Flags::BROKEN | Flags::SUSPECT))?;
    Some(reader.found)
}

impl Reader<'_, '_> {
    #[inline(always)]
    fn is_done(&self) -> bool {
        self.place == self.words.len()
    }

    #[inline(always)]
    fn next(&mut self) -> Option<u32> {
        let word = *self.words.get(self.place)?;
        self.place += 1;
        Some(word)
    }

    /// A list holds lists only as deep as the grammar does.
    fn list(&mut self, operands: &'static [Operand]) -> Option<()> {
        let (mut rest, mut repeated) = (operands, &[][..]);
        while let [operand, later @ ..] = rest {
            let starts_round = operand.quantity != Quantity::One && rest.len() >= repeated.len();
            if starts_round && self.is_done() {
                break;
            }
            if operand.quantity == Quantity::Repeated && repeated.is_empty() {
                repeated = rest;
            }
            self.operand(operand)?;
            rest = if later.is_empty() { repeated } else { later };
        }
        Some(())
    }

    #[inline(always)]
    fn operand(&mut self, operand: &'static Operand) -> Option<()> {
        match operand.category {
            Category::Id => self.id(operand)?,
            Category::ResultId | Category::Integer | Category::Float => _ = self.next()?,
            Category::TypedNumber => {
                let width = self.cx.module.def(Id(*self.words.get(1)?)).as_type().width();
                self.place += demand(width <= 64).map(|()| 1 + usize::from(width > 32))?;
            }
            Category::String => self.place += string_words(self.words.get(self.place..)?)?,
            Category::Enum => {
                let value = self.next()?;
                self.enumerant(operand.kind, value)?
            }
            Category::Mask => {
                let mut bits = self.next()?;
                while bits != 0 {
                    self.enumerant(operand.kind, 1 << bits.trailing_zeros())?;
                    bits &= bits - 1;
                }
            }
            Category::ExtendedInstruction => {
                let set = self.cx.module.def(Id(*self.words.get(self.place - 1)?)).ext_set()?;
                let number = self.next()?;
                self.embedded(set.instruction(number)?)?
            }
            Category::Opcode => {
                let op = Op(self.next()?.try_into().ok()?);
                self.embedded(op.entry().filter(|entry| entry.leading == 2)?)?
            }
            Category::Pair => return None,
        }
        Some(())
    }

    /// The arguments of an instruction inside this one, which fill the rest of it.
    #[inline(always)]
    fn embedded(&mut self, entry: &'static Entry) -> Option<()> {
        demand(is_available(self.cx, entry))?;
        self.found.seen.embedded = Some(entry).filter(|entry| entry.stepped);
        self.list(entry.arguments())?;
        demand(self.is_done())
    }

    #[inline(always)]
    fn enumerant(&mut self, kind: OperandKind, value: u32) -> Option<()> {
        let module = self.cx.module;
        match module.gated_parameters(kind, value, self.words.get(self.place..)?) {
            Some(words) => self.place += words,
            _ => {
                let entry = kind.enumerant(value).filter(|entry| is_available(module, entry))?;
                self.found.seen.has_nested |= entry.stepped;
                self.list(entry.operands)?
            }
        }
        Some(())
    }

    #[inline(always)]
    fn id(&mut self, operand: &'static Operand) -> Option<()> {
        let cx = self.cx;
        let def = cx.module.def(Id(self.next()?));
        // An undefined id is broken, which is tested at the end.
        demand(operand.sort == Sort::Any || def.sort() == operand.sort)?;
        let may_be_later = operand.forward || operand.sort == Sort::Label;
        demand(may_be_later || def.offset() < self.offset)?;
        if cx.function.is_some() {
            let is_own = || (def.block() == BlockIndex::MODULE) | cx.cfg.node(def.block()).is_some();
            demand(if may_be_later { is_own() } else { cx.is_in_scope(def.block()) })?;
            if def.flags().intersects(Flags::GLOBAL) {
                demand(self.found.global.replace(def.id()).is_none())?;
            }
        }
        self.found.seen.add(operand, def);
        Some(())
    }
}
