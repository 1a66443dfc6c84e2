//! Splits the words of an instruction into operands, as the grammar lays them out.

use super::{Category, Entry, ExtSet, Op, Operand, OperandKind, Quantity};

/// Receives the operands of one instruction in order. Places count words from the opcode.
pub(crate) trait Visitor {
    /// How many words a number takes whose type is the id in word 1, or the type of that id.
    fn number_words(&self) -> usize;

    /// The set that an OpExtInstImport names, if the grammar has it.
    fn ext_set(&self, import: u32) -> Option<ExtSet>;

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
    name: "Operand",
    kind: OperandKind::IdRef,
    category: Category::Id,
    quantity: Quantity::Repeated,
    sort: super::Sort::Any,
    forward: false,
}];

/// Visits all operands of `words`, which is a whole instruction of `entry`.
pub(crate) fn walk(entry: &'static Entry, words: &[u32], visitor: &mut impl Visitor) -> Result<(), Malformed> {
    finish(entry.operands, words, 1, visitor)
}

/// The same, written out so that a constant `entry` leaves straight code.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn walk_unrolled(entry: &'static Entry, words: &[u32], visitor: &mut impl Visitor) -> Result<(), Malformed> {
    let (mut operands, mut place) = (entry.operands, 1);
    four_times! {
        if let [operand @ Operand { quantity: Quantity::One, .. }, rest @ ..] = operands
            && !matches!(operand.category, Category::ExtendedInstruction | Category::Opcode)
        {
            let word = *words.get(place).ok_or(Malformed::Missing(operand))?;
            (operands, place) = (rest, field(operand, word, words, place, visitor)?);
        }
    }
    match operands {
        [each @ Operand { quantity: Quantity::Repeated, category: Category::Id | Category::Integer, .. }] => {
            for (place, &word) in words.iter().enumerate().skip(place) {
                if each.category == Category::Id {
                    visitor.id(each, place, word)
                } else {
                    visitor.literal(each, place, 1)
                }
            }
            Ok(())
        }
        [mask @ Operand { category: Category::Mask, .. }] if place < words.len() => {
            let end = field(mask, words[place], words, place, visitor)?;
            if end < words.len() { surplus(words, end, visitor) } else { Ok(()) }
        }
        [] | [Operand { quantity: Quantity::Optional | Quantity::Repeated, .. }, ..] if place == words.len() => Ok(()),
        _ => finish(operands, words, place, visitor),
    }
}

#[inline(never)]
fn finish<V: Visitor>(
    operands: &'static [Operand],
    words: &[u32],
    place: usize,
    visitor: &mut V,
) -> Result<(), Malformed> {
    let end = list(operands, words, place, visitor)?;
    if end < words.len() { surplus(words, end, visitor) } else { Ok(()) }
}

/// A later version of a non-semantic set may give an instruction more operands, which are always ids.
#[cold]
fn surplus(words: &[u32], start: usize, visitor: &mut impl Visitor) -> Result<(), Malformed> {
    let is_extended = matches!(Op(words[0] as u16), Op::ExtInst | Op::ExtInstWithForwardRefsKHR);
    if !words.get(3).filter(|_| is_extended).and_then(|&set| visitor.ext_set(set)).is_some_and(ExtSet::is_non_semantic)
    {
        return Err(Malformed::Surplus(start));
    }
    (start..words.len()).for_each(|place| visitor.id(&OPAQUE[0], place, words[place]));
    Ok(())
}

/// Returns the place after the last operand.
#[inline(never)]
fn list<V: Visitor>(
    mut operands: &'static [Operand],
    words: &[u32],
    mut place: usize,
    visitor: &mut V,
) -> Result<usize, Malformed> {
    let mut index = 0;
    while let Some(operand) = operands.get(index) {
        let Some(&word) = words.get(place) else {
            let within_pair = index > 0 && operands[index - 1].quantity == Quantity::Repeated;
            return if operand.quantity == Quantity::One || within_pair {
                Err(Malformed::Missing(operand))
            } else {
                Ok(place)
            };
        };
        index += 1;
        if matches!(operand.category, Category::ExtendedInstruction | Category::Opcode) {
            visitor.literal(operand, place, 1);
            (operands, index, place) = (embedded(operand, words, place, visitor)?, 0, place + 1);
            continue;
        }
        place = field(operand, word, words, place, visitor)?;
        if operand.quantity == Quantity::Repeated && index == operands.len() {
            index -= if index > 1 && operands[index - 2].quantity == Quantity::Repeated { 2 } else { 1 };
        }
    }
    Ok(place)
}

/// Visits the operand that starts with `word`, and returns the place after it.
#[cfg_attr(not(debug_assertions), inline(always))]
fn field<V: Visitor>(
    operand: &'static Operand,
    word: u32,
    words: &[u32],
    place: usize,
    visitor: &mut V,
) -> Result<usize, Malformed> {
    let length = match operand.category {
        Category::Id => {
            visitor.id(operand, place, word);
            return Ok(place + 1);
        }
        Category::Enum => {
            visitor.literal(operand, place, 1);
            return enumerant(operand, word, words, place, place + 1, visitor);
        }
        Category::Mask => {
            visitor.literal(operand, place, 1);
            let (mut bits, mut next) = (word, place + 1);
            while bits != 0 {
                next = enumerant(operand, 1 << bits.trailing_zeros(), words, place, next, visitor)?;
                bits &= bits - 1;
            }
            return Ok(next);
        }
        Category::Integer if Op(words[0] as u16) != Op::Switch => 1,
        Category::Integer | Category::TypedNumber => Some(visitor.number_words())
            .filter(|length| place + length <= words.len())
            .ok_or(Malformed::Missing(operand))?,
        Category::String => string_words(&words[place..]).ok_or(Malformed::Unterminated(operand, place))?,
        _ => 1,
    };
    visitor.literal(operand, place, length);
    Ok(place + length)
}

#[inline(always)]
fn enumerant<V: Visitor>(
    operand: &'static Operand,
    value: u32,
    words: &[u32],
    place: usize,
    next: usize,
    visitor: &mut V,
) -> Result<usize, Malformed> {
    let entry = operand.kind.enumerant(value).ok_or(Malformed::Unknown(operand, place, value))?;
    visitor.entry(entry, operand, place, next);
    match entry.operands {
        [] => Ok(next),
        [only @ Operand { category: Category::Integer, quantity: Quantity::One, .. }] if next < words.len() => {
            visitor.literal(only, next, 1);
            Ok(next + 1)
        }
        // This nests as deep as the grammar's parameters do, whatever the input.
        parameters => list(parameters, words, next, visitor),
    }
}

/// The operands of the instruction that OpExtInst or OpSpecConstantOp names at `place`.
fn embedded<V: Visitor>(
    operand: &'static Operand,
    words: &[u32],
    place: usize,
    visitor: &mut V,
) -> Result<&'static [Operand], Malformed> {
    let word = words[place];
    let entry = if operand.category == Category::Opcode {
        u16::try_from(word).ok().and_then(|number| Op(number).entry()).filter(|entry| entry.leading == 2)
    } else {
        match visitor.ext_set(words[place - 1]).map(|set| (set.instruction(word), set.is_non_semantic())) {
            Some((Some(entry), _)) => Some(entry),
            Some((None, false)) => None,
            _ => return Ok(&OPAQUE),
        }
    };
    let entry = entry.ok_or(Malformed::Unknown(operand, place, word))?;
    visitor.entry(entry, operand, place, place + 1);
    Ok(entry.arguments())
}

/// How many words the string at the start of `words` takes, if it ends.
#[inline]
pub(crate) fn string_words(words: &[u32]) -> Option<usize> {
    let has_zero_byte = |word: &u32| word.wrapping_sub(0x0101_0101) & !word & 0x8080_8080 != 0;
    words.iter().position(has_zero_byte).map(|last| last + 1)
}
