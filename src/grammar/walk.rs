//! Splits the words of an instruction into operands, as the grammar lays them out.

use super::entry::{Category, Entry, Operand, Quantity};
use super::names::{ExtSet, Op, OperandKind};
use super::pool::Str;
use super::sort::Sort;

/// What the layout of an instruction depends on, beyond its own words.
pub(crate) trait Surroundings {
    /// How many words a number takes whose type is this id, or the type of this id.
    fn number_words(&self, typed: u32) -> usize;

    /// The set that an OpExtInstImport names, if the grammar has it.
    fn ext_set(&self, import: u32) -> Option<ExtSet>;
}

/// Receives the operands of one instruction in order. Places count words from the opcode.
pub(crate) trait Visitor {
    fn id(&mut self, operand: &'static Operand, place: usize, word: u32);

    /// Every operand other than an id that the instruction uses.
    fn literal(&mut self, _operand: &'static Operand, _place: usize, _length: usize) {}

    /// An enumerant, opcode or extended instruction that the word at `place` names. Its operands start at `next`.
    fn entry(&mut self, _entry: &'static Entry, _operand: &'static Operand, _place: usize, _next: usize) {}
}

/// Why an instruction does not fit the grammar.
#[derive(Clone, Copy)]
pub(crate) enum Malformed {
    Missing(&'static Operand),
    /// The words from this place on belong to no operand.
    Surplus(usize),
    Unterminated(&'static Operand, usize),
    /// The word at this place has a value, or a bit, that its kind lacks.
    Unknown(&'static Operand, usize, u32),
}

/// The operands of an instruction whose set or number the grammar lacks: ids of any sort.
pub(crate) static OPAQUE: [Operand; 1] = [Operand {
    name: Str::new(0, 0),
    kind: OperandKind::IdRef,
    category: Category::Id,
    quantity: Quantity::Repeated,
    sort: Sort::Any,
    forward: false,
    role: None,
}];

struct Walk<'a, S, V> {
    words: &'a [u32],
    surroundings: &'a S,
    visitor: &'a mut V,
}

/// Visits all operands of `words`, which is a whole instruction of `entry`.
pub(crate) fn walk(
    entry: &'static Entry,
    words: &[u32],
    surroundings: &impl Surroundings,
    visitor: &mut impl Visitor,
) -> Result<(), Malformed> {
    let mut walk = Walk { words, surroundings, visitor };
    let end = walk.list(entry.operands(), 1)?;
    if end < words.len() { walk.surplus(end) } else { Ok(()) }
}

impl<S: Surroundings, V: Visitor> Walk<'_, S, V> {
    fn op(&self) -> Op {
        Op(self.words[0] as u16)
    }

    /// A later version of a non-semantic set may give an instruction more operands, which are always ids.
    #[cold]
    fn surplus(&mut self, start: usize) -> Result<(), Malformed> {
        let import = self.words.get(3).filter(|_| self.op().is_extended());
        if !import.and_then(|&import| self.surroundings.ext_set(import)).is_some_and(ExtSet::is_non_semantic) {
            return Err(Malformed::Surplus(start));
        }
        (start..self.words.len()).for_each(|place| self.visitor.id(&OPAQUE[0], place, self.words[place]));
        Ok(())
    }

    /// Returns the place after the last operand.
    fn list(&mut self, mut operands: &'static [Operand], mut place: usize) -> Result<usize, Malformed> {
        let mut index = 0;
        while let Some(operand) = operands.get(index) {
            let Some(&word) = self.words.get(place) else {
                let within_pair = index > 0 && operands[index - 1].quantity == Quantity::Repeated;
                let is_needed = operand.quantity == Quantity::One || within_pair;
                return if is_needed { Err(Malformed::Missing(operand)) } else { Ok(place) };
            };
            index += 1;
            if matches!(operand.category, Category::ExtendedInstruction | Category::Opcode) {
                self.visitor.literal(operand, place, 1);
                (operands, index, place) = (self.embedded(operand, place)?, 0, place + 1);
                continue;
            }
            place = self.field(operand, word, place)?;
            if operand.quantity == Quantity::Repeated && index == operands.len() {
                index -= if index > 1 && operands[index - 2].quantity == Quantity::Repeated { 2 } else { 1 };
            }
        }
        Ok(place)
    }

    /// Visits the operand that starts with `word`, and returns the place after it.
    #[inline]
    fn field(&mut self, operand: &'static Operand, word: u32, place: usize) -> Result<usize, Malformed> {
        let length = match operand.category {
            Category::Id => {
                self.visitor.id(operand, place, word);
                return Ok(place + 1);
            }
            Category::Enum => {
                self.visitor.literal(operand, place, 1);
                return self.enumerant(operand, word, place, place + 1);
            }
            Category::Mask => {
                self.visitor.literal(operand, place, 1);
                let (mut bits, mut next) = (word, place + 1);
                while bits != 0 {
                    next = self.enumerant(operand, 1 << bits.trailing_zeros(), place, next)?;
                    bits &= bits - 1;
                }
                return Ok(next);
            }
            Category::Integer if self.op() != Op::Switch => 1,
            Category::Integer | Category::TypedNumber => Some(self.surroundings.number_words(self.words[1]))
                .filter(|length| place + length <= self.words.len())
                .ok_or(Malformed::Missing(operand))?,
            Category::String => string_words(&self.words[place..]).ok_or(Malformed::Unterminated(operand, place))?,
            _ => 1,
        };
        self.visitor.literal(operand, place, length);
        Ok(place + length)
    }

    fn enumerant(
        &mut self,
        operand: &'static Operand,
        value: u32,
        place: usize,
        next: usize,
    ) -> Result<usize, Malformed> {
        let entry = operand.kind.enumerant(value).ok_or(Malformed::Unknown(operand, place, value))?;
        self.visitor.entry(entry, operand, place, next);
        // This nests as deep as the grammar's parameters do, whatever the input.
        self.list(entry.operands(), next)
    }

    /// The operands of the instruction that OpExtInst or OpSpecConstantOp names at `place`.
    fn embedded(&mut self, operand: &'static Operand, place: usize) -> Result<&'static [Operand], Malformed> {
        let word = self.words[place];
        let entry = if operand.category == Category::Opcode {
            u16::try_from(word).ok().and_then(|number| Op(number).entry()).filter(|entry| entry.leading == 2)
        } else {
            match self.surroundings.ext_set(self.words[place - 1]).map(|set| (set, set.instruction(word))) {
                Some((_, Some(entry))) => Some(entry),
                Some((set, None)) if !set.is_non_semantic() => None,
                _ => return Ok(&OPAQUE),
            }
        };
        let entry = entry.ok_or(Malformed::Unknown(operand, place, word))?;
        self.visitor.entry(entry, operand, place, place + 1);
        Ok(entry.arguments())
    }
}

/// How many words the string at the start of `words` takes, if it ends.
#[inline]
pub(crate) fn string_words(words: &[u32]) -> Option<usize> {
    let has_zero_byte = |word: &u32| word.wrapping_sub(0x0101_0101) & !word & 0x8080_8080 != 0;
    words.iter().position(has_zero_byte).map(|last| last + 1)
}
