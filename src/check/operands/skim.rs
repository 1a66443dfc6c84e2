//! Recognizes an instruction whose operands are plainly right. It reports nothing and changes nothing.

use super::Seen;
use crate::check::control::Section;
use crate::check::environment::is_available;
use crate::check::{Context, GlobalUse, demand};
use crate::grammar::walk::string_words_in;
use crate::grammar::{Category, Entry, Op, OpSet, Operand, OperandKind, Quantity, Sort};
use crate::module::{BlockIndex, Flags, Id, Inst, Module, Offset};

/// What [`skim`] has found.
#[derive(Clone, Copy, Default)]
pub struct Skimmed {
    pub seen: Seen,
    /// The one global variable that it names, or 0.
    global: Id,
}

/// Where an instruction is expected, which settles how its ids are looked at.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Habitat {
    OutsideFunctions,
    /// Its first id other than a type may be a global variable.
    AmongPointers,
    AmongValues,
}

static VALUE: Operand = Operand {
    name: "",
    kind: OperandKind::IdRef,
    category: Category::Id,
    quantity: Quantity::One,
    sort: Sort::Value,
    forward: false,
};

struct Reader<'a, 'm> {
    cx: &'a Context<'m>,
    words: &'m [u32],
    offset: Offset,
    habitat: Habitat,
    /// Of the next operand.
    place: usize,
    has_named_value: bool,
    found: Skimmed,
}

/// Nothing if the instruction is unusual in any way.
///
/// With `FOLDED`, `entry` is a constant, the module has no bad result id, and fewer forms count as usual.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn skim<'m, const FOLDED: bool>(cx: &mut Context<'m>, inst: Inst<'m>, entry: &'static Entry) -> Option<Skimmed> {
    let habitat = match Section::of(inst.op) {
        Some(_) => cx.function.is_none().then_some(Habitat::OutsideFunctions)?,
        None if entry.is(OpSet::POINTER_TAKERS) => Habitat::AmongPointers,
        None => Habitat::AmongValues,
    };
    let is_ordinary = inst.op != Op::Switch && (FOLDED || !cx.has_bad_result);
    demand(is_ordinary && (!entry.gated || is_available(cx, entry)))?;
    let (words, offset) = (inst.words, inst.offset);
    let mut reader = Reader { cx, words, offset, habitat, place: 1, has_named_value: false, found: Skimmed::default() };
    if FOLDED { reader.folded_list(entry) } else { reader.list(entry.operands) }?;
    let found = reader.found;
    demand(reader.is_done() && !found.seen.flags.intersects(Flags::BROKEN | Flags::SUSPECT))?;
    demand(habitat != Habitat::AmongValues || !found.seen.flags.intersects(Flags::GLOBAL))?;
    debug_assert!(found.agrees_with_judge(cx, inst, entry), "{inst} at word {} was skimmed wrongly", offset.0);
    Some(found)
}

/// How many of `words` the parameters of an enumerant take, if they are literals or one bare enumerant.
#[inline(never)]
pub fn parameter_words(module: &Module, kind: OperandKind, value: u32, words: &[u32]) -> Option<usize> {
    let usable = |kind: OperandKind, value| kind.enumerant(value).filter(|it| !it.stepped && is_available(module, it));
    match usable(kind, value)? {
        Entry { literals: Some(length), .. } => Some((*length).into()),
        Entry { operands: [Operand { kind, category: Category::Enum, quantity: Quantity::One, .. }], .. } => {
            usable(*kind, *words.first()?)?.operands.is_empty().then_some(1)
        }
        _ => None,
    }
}

impl Skimmed {
    #[inline(always)]
    pub fn note_global_use(self, cx: &mut Context, offset: Offset) {
        if let Some(function) = cx.function.filter(|_| self.global != Id(0)) {
            cx.global_uses.push(GlobalUse { function, variable: self.global, offset });
        }
    }

    fn agrees_with_judge<'m>(self, cx: &mut Context<'m>, inst: Inst<'m>, entry: &'static Entry) -> bool {
        let (findings, uses) = (cx.finding_count(), cx.global_uses.len());
        let Ok(judged) = super::judge(cx, inst, entry) else { return false };
        let global = cx.function.map(|_| self.global).filter(|&global| global != Id(0));
        let has_same_uses = cx.global_uses.drain(uses..).map(|used| used.variable).eq(global);
        let summary = |seen: Seen| (seen.flags, seen.traits, seen.has_nested, seen.embedded.map(|entry| entry.serial));
        has_same_uses && summary(judged) == summary(self.seen) && cx.finding_count() == findings
    }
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

    /// [`Self::list`], written out so that constant operands leave straight code.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn folded_list(&mut self, entry: &'static Entry) -> Option<()> {
        // One test of the length then serves for all operands of one word.
        demand(self.words.len() > usize::from(entry.required))?;
        let mut operands = entry.operands;
        four_times! {
            if let [operand @ Operand { quantity: Quantity::One, .. }, rest @ ..] = operands {
                self.operand::<true>(operand)?;
                operands = rest;
            }
            if let [operand @ Operand { quantity: Quantity::One, .. }, rest @ ..] = operands {
                self.operand::<true>(operand)?;
                operands = rest;
            }
        }
        match operands {
            [] => {}
            [Operand { quantity: Quantity::Repeated, category: Category::Integer, .. }] => {
                self.place = self.place.max(self.words.len())
            }
            [each @ Operand { quantity: Quantity::Repeated, category: Category::Id, .. }] => {
                while !self.is_done() {
                    self.id(each)?;
                }
            }
            [first @ Operand { quantity: Quantity::Repeated, .. }, second] => {
                while !self.is_done() {
                    demand(first.category == Category::Id && second.category == Category::Id)?;
                    self.id(first)?;
                    self.id(second)?;
                }
            }
            [Operand { quantity: Quantity::Optional, .. }, ..] if self.is_done() => {}
            [last @ Operand { quantity: Quantity::Optional, .. }] => self.operand::<true>(last)?,
            _ => return None,
        }
        Some(())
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
            self.operand::<false>(operand)?;
            rest = if later.is_empty() { repeated } else { later };
        }
        Some(())
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn operand<const FOLDED: bool>(&mut self, operand: &'static Operand) -> Option<()> {
        match operand.category {
            Category::Id => self.id(operand)?,
            Category::ResultId | Category::Integer | Category::Float => _ = self.next()?,
            Category::TypedNumber => {
                let width = self.cx.module.def(Id(*self.words.get(1)?)).as_type().width();
                self.place += demand(width <= 64).map(|()| 1 + usize::from(width > 32))?;
            }
            Category::String => {
                let start = self.offset.0 as usize;
                self.place += string_words_in(self.cx.words, start + self.place..start + self.words.len())?
            }
            Category::Enum => {
                let value = self.next()?;
                self.enumerant::<FOLDED>(operand.kind, value)?
            }
            Category::Mask => {
                let mut bits = self.next()?;
                while bits != 0 {
                    self.enumerant::<FOLDED>(operand.kind, 1 << bits.trailing_zeros())?;
                    bits &= bits - 1;
                }
            }
            Category::ExtendedInstruction => {
                let set = self.cx.module.def(Id(*self.words.get(self.place - 1)?)).ext_set()?;
                let entry = set.instruction(self.next()?).filter(|entry| is_available(self.cx, entry))?;
                self.found.seen.embedded = Some(entry).filter(|entry| entry.stepped);
                if FOLDED { self.values(entry.arguments()) } else { self.list(entry.arguments()) }?;
                demand(self.is_done())?
            }
            Category::Opcode if !FOLDED => {
                let entry = Op(self.next()?.try_into().ok()?).entry().filter(|entry| entry.leading == 2)?;
                demand(is_available(self.cx, entry))?;
                self.found.seen.embedded = Some(entry).filter(|entry| entry.stepped);
                self.list(entry.arguments())?;
                demand(self.is_done())?
            }
            Category::Opcode | Category::Pair => return None,
        }
        Some(())
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn enumerant<const FOLDED: bool>(&mut self, kind: OperandKind, value: u32) -> Option<()> {
        let module = self.cx.module;
        match module.gated_parameters(kind, value, self.words.get(self.place..)?) {
            Some(words) => self.place += words,
            _ if FOLDED => self.place += parameter_words(module, kind, value, self.words.get(self.place..)?)?,
            _ => {
                let entry = kind.enumerant(value).filter(|entry| is_available(module, entry))?;
                self.found.seen.has_nested |= entry.stepped;
                self.list(entry.operands)?
            }
        }
        Some(())
    }

    /// Operands that are each one earlier value.
    #[inline(always)]
    fn values(&mut self, operands: &[Operand]) -> Option<()> {
        for operand in operands {
            let Operand { kind, quantity, sort, forward, .. } = *operand;
            demand((kind, quantity, sort, forward) == (VALUE.kind, VALUE.quantity, VALUE.sort, VALUE.forward))?;
            self.id(&VALUE)?;
        }
        Some(())
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn id(&mut self, operand: &'static Operand) -> Option<()> {
        let (cx, id) = (self.cx, Id(self.next()?));
        let def = cx.module.look_up(id)?;
        demand(if operand.sort == Sort::Any { def.is_defined() } else { def.sort() == operand.sort })?;
        let is_inside = self.habitat != Habitat::OutsideFunctions;
        if operand.forward || operand.sort == Sort::Label {
            demand(!is_inside || (def.block() == BlockIndex::MODULE) | cx.cfg.node(def.block()).is_some())?;
        } else if operand.sort == Sort::Type {
            demand(def.offset() < self.offset && def.block() == BlockIndex::MODULE)?;
        } else {
            demand(def.offset() < self.offset && (!is_inside || cx.is_in_scope(def.block())))?;
        }
        if self.habitat == Habitat::AmongPointers && operand.sort != Sort::Type {
            let is_global = def.flags().intersects(Flags::GLOBAL);
            if self.has_named_value {
                demand(!is_global)?;
            } else {
                (self.has_named_value, self.found.global) = (true, Id(id.0 * u32::from(is_global)));
            }
        }
        self.found.seen.add(operand, def);
        Some(())
    }
}
