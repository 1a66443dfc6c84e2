//! Text to words, led by the grammar.

use alloc::collections::BTreeMap;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use super::assembly::{Assembly, AssemblyError, Span};
use super::lexer::{Lexer, OP_UNKNOWN, Token};
use super::names::Names;
use super::numbers::Format;
use crate::grammar::walk::OPAQUE;
use crate::grammar::{Category, Entry, ExtSet, MAGIC, Op, Operand, OperandKind, Quantity, Version};
use crate::limits::MAX_MODULE_BYTES;
use crate::module::{HEADER_WORDS, Id, Text};
use crate::sorted::SortedMap;
use crate::target::Target;
use crate::wording::{count, nearest};

type Result<T> = core::result::Result<T, AssemblyError>;

fn error(token: Token, message: String) -> Result<()> {
    Err(AssemblyError::new(token.span(), message))
}

/// The error for a name that is not among the `known` ones of the grammar, which are written after `prefix`.
fn unknown_name(name: Token, what: &str, prefix: &str, known: &mut dyn Iterator<Item = &'static Entry>) -> Result<()> {
    let known = known.flat_map(|entry| [entry.name()].into_iter().chain(entry.aliases().iter().copied()));
    let message = match nearest(name.text.strip_prefix(prefix).unwrap_or(name.text), known) {
        Some(near) => format!("{name} {what}; did you mean `{prefix}{near}`?"),
        None => format!("{name} {what}"),
    };
    let may_be_newer = name.text.starts_with(prefix) && name.text.starts_with(char::is_alphabetic);
    Err(AssemblyError { may_be_newer, ..AssemblyError::new(name.span(), message) })
}

fn opcodes() -> impl Iterator<Item = &'static Entry> {
    Op::all().filter_map(Op::entry)
}

/// How many of its operands are the result type and the result id.
fn leading(entry: &Entry) -> usize {
    entry.operands().len() - entry.arguments().len()
}

/// Assembles a module. Ids that are written as numbers keep them.
///
/// The version, bound and generator come from a leading comment as [`disassemble`](super::disassemble) writes it.
/// Without one, the version is the newest that `target` takes.
pub fn assemble(text: &str, target: Target) -> Result<Assembly> {
    if text.len() > MAX_MODULE_BYTES {
        let message = format!("the text is larger than the limit of {} MiB", MAX_MODULE_BYTES >> 20);
        return Err(AssemblyError::new(0..0, message));
    }
    let number = |field| header_field(text, field).and_then(|value| Format::WORD.parse(value)).unwrap_or(0) as u32;
    let stated_version = header_field(text, "Version").and_then(|value| value.split_once('.'));
    let stated_version =
        stated_version.and_then(|(major, minor)| Some(Version::new(major.parse().ok()?, minor.parse().ok()?)));
    let mut lexer = Lexer::new(text);
    let mut assembler = Assembler {
        ahead: [lexer.next(), lexer.next()],
        lexer,
        names: Names::new(text, number("Bound")),
        output: Assembly::default(),
        formats: BTreeMap::new(),
        sets: BTreeMap::new(),
        pending: Vec::new(),
        start: 0,
    };
    (0..HEADER_WORDS).for_each(|_| assembler.push(0, 0..0));
    while assembler.ahead[0].is_some() {
        assembler.instruction()?;
    }
    let Assembler { names, mut output, .. } = assembler;
    let version = stated_version.unwrap_or(target.spirv_version()).to_word();
    let header = [MAGIC, version, number("Generator"), names.bound().max(number("Bound")), number("Schema")];
    output.words[..HEADER_WORDS].copy_from_slice(&header);
    Ok(output)
}

/// The value of `; Field: value` among the comments that open a text.
fn header_field<'t>(text: &'t str, field: &str) -> Option<&'t str> {
    let lines = text.trim_start_matches('\u{feff}').split(['\n', '\r']).map(str::trim).filter(|line| !line.is_empty());
    let mut fields = lines.map_while(|line| line.strip_prefix(';')).filter_map(|comment| comment.split_once(':'));
    fields.find(|(name, _)| name.trim().eq_ignore_ascii_case(field)).map(|(_, value)| value.trim())
}

struct Assembler<'t> {
    lexer: Lexer<'t>,
    ahead: [Option<Token<'t>>; 2],
    names: Names<'t>,
    output: Assembly,
    /// The format of each numeric type, and of each value of an integer type.
    formats: BTreeMap<Id, Format>,
    sets: BTreeMap<Id, ExtSet>,
    /// The operands that the current instruction may still take, the next one last.
    pending: Vec<&'static Operand>,
    /// Where the current instruction starts in the output.
    start: usize,
}

impl<'t> Assembler<'t> {
    fn advance(&mut self) -> Option<Token<'t>> {
        let [first, second] = self.ahead;
        self.ahead = [second, self.lexer.next()];
        first
    }

    fn at_result(&self) -> bool {
        matches!(self.ahead, [Some(id), Some(sign)] if sign.text == "=" && id.id_name().is_some())
    }

    /// The next token, unless it starts another instruction.
    fn operand_token(&mut self) -> Option<Token<'t>> {
        if self.at_result() || self.ahead[0]?.is_opcode() { None } else { self.advance() }
    }

    fn push(&mut self, word: u32, span: Span) {
        self.output.words.push(word);
        self.output.spans.push(span);
    }

    fn current(&self) -> &[u32] {
        &self.output.words[self.start..]
    }

    fn instruction(&mut self) -> Result<()> {
        let result = if self.at_result() { self.advance().zip(self.advance()) } else { None };
        let Some(name) = self.advance() else {
            return result.map_or(Ok(()), |(_, sign)| error(sign, "an instruction must follow `=`".into()));
        };
        self.start = self.output.words.len();
        let result = result.map(|(id, _)| id);
        if name.is_immediate() || name.unknown_opcode().is_some() || name.text == OP_UNKNOWN {
            return match result {
                Some(id) => error(id, format!("after {name}, the result {id} is written among the operands")),
                None if name.is_immediate() => self.raw_words(name),
                None => self.unknown_instruction(name),
            };
        }
        let Some(entry) = Op::from_name(name.text).filter(|_| name.is_opcode()).and_then(Op::entry) else {
            let what = if name.is_opcode() { "is no instruction" } else { "stands where an instruction should start" };
            return unknown_name(name, what, "Op", &mut opcodes());
        };
        match (result, leading(entry)) {
            (None, 1..) => return error(name, format!("{entry} has a result: write `%name = {entry}`")),
            (Some(id), 0) => return error(id, format!("{entry} has no result to call {id}")),
            _ => {}
        }
        self.push(entry.value(), result.unwrap_or(name).span());
        self.operands(entry, name, result)?;
        let Ok(length) = u16::try_from(self.current().len()) else {
            return error(name, format!("this {entry} is longer than the 65,535 words that an instruction can have"));
        };
        self.close(length, name);
        self.remember(entry);
        Ok(())
    }

    /// `OpUnknown(opcode, word count)`, and operands as after a `!`.
    fn unknown_instruction(&mut self, name: Token<'t>) -> Result<()> {
        let half = |text: &str| u16::try_from(Format::WORD.parse(text.trim())?).ok();
        let halves = name.unknown_opcode().and_then(|numbers| numbers.split_once(','));
        let Some((opcode, length @ 1..)) = halves.and_then(|(opcode, length)| half(opcode).zip(half(length))) else {
            return error(name, format!("{name} needs an opcode and a word count of 16 bits: `OpUnknown(21, 4)`"));
        };
        self.push(opcode.into(), name.span());
        while self.current().len() < length.into()
            && let Some(token) = self.operand_token()
        {
            self.untyped(token)?;
        }
        if self.current().len() != usize::from(length) {
            return error(name, format!("{name} has {}, not {length}", count(self.current().len(), "word")));
        }
        self.close(length, name);
        Ok(())
    }

    /// Gives the current instruction its word count, and its first word the span of all of it.
    fn close(&mut self, length: u16, name: Token) {
        self.output.words[self.start] |= u32::from(length) << 16;
        self.output.spans[self.start].end =
            self.output.spans[self.start..].iter().fold(name.span().end, |end, span| end.max(span.end));
    }

    fn operands(&mut self, entry: &'static Entry, name: Token<'t>, result: Option<Token<'t>>) -> Result<()> {
        self.pending.clear();
        self.expect(entry.operands());
        let mut is_raw = false;
        while let Some(operand) = self.pending.pop() {
            let token = if operand.kind().category() == Category::ResultId { result } else { self.operand_token() };
            let Some(token) = token else {
                if operand.quantity() == Quantity::One && !is_raw {
                    return self.lacks(entry, name, operand);
                }
                continue;
            };
            if operand.quantity() == Quantity::Repeated {
                // The halves of a pair take turns.
                let partner = self.pending.last().is_some_and(|next| next.quantity() == Quantity::Repeated);
                self.pending.insert(self.pending.len() - usize::from(partner), operand);
            }
            is_raw |= token.is_immediate();
            if is_raw { self.untyped(token)? } else { self.operand(entry, operand, token)? }
        }
        // A later version of a non-semantic set may give an instruction more operands.
        let is_extended = entry.operands().iter().any(|it| it.kind().category() == Category::ExtendedInstruction);
        let is_open = is_raw || is_extended && self.imported_set().is_some_and(ExtSet::is_non_semantic);
        // After a complete instruction, a `!` word is the next opcode. Without a word count it cannot be one.
        let next_word = self.ahead[0].and_then(|next| Format::WORD.parse(next.text.strip_prefix('!')?));
        if !is_open && next_word.is_some_and(|word| word >> 16 != 0) {
            return Ok(());
        }
        match self.operand_token() {
            Some(token) if is_open || token.is_immediate() => self.raw_words(token),
            Some(token) => error(token, format!("{token} follows the last operand of {entry}")),
            None => Ok(()),
        }
    }

    fn lacks(&self, entry: &Entry, name: Token, operand: &Operand) -> Result<()> {
        let next = self.ahead[0].filter(|next| next.is_opcode() && operand.kind().category() == Category::Opcode);
        match next.zip(next.and_then(|next| Op::from_name(next.text)?.entry())) {
            Some((next, inner)) if leading(inner) != 0 => {
                error(next, format!("{entry} takes an opcode without its `Op`: write `{}`", inner.name()))
            }
            _ => error(name, format!("{entry} lacks its operand {}", operand.name())),
        }
    }

    /// The set of the current instruction, which is an extended one.
    fn imported_set(&self) -> Option<ExtSet> {
        self.sets.get(&Id(*self.current().get(3)?)).copied()
    }

    fn expect(&mut self, operands: &'static [Operand]) {
        self.pending.extend(operands.iter().rev());
    }

    fn operand(&mut self, entry: &Entry, operand: &'static Operand, token: Token<'t>) -> Result<()> {
        let invalid = |what: &str| error(token, format!("{token} is not a valid {what} for {entry}"));
        let first_format = || self.current().get(1).and_then(|&id| self.formats.get(&Id(id)).copied());
        match operand.kind().category() {
            Category::Id | Category::ResultId if token.id_name().is_none() => invalid("id"),
            Category::String if !token.text.starts_with('"') => invalid("quoted string"),
            Category::Id | Category::ResultId | Category::String | Category::Pair => self.untyped(token),
            Category::Float => self.number(token, Format::FLOAT),
            Category::Integer if Op(entry.value() as u16) != Op::Switch => self.number(token, Format::WORD),
            Category::Integer | Category::TypedNumber => match first_format() {
                Some(format) => self.number(token, format),
                None => self.untyped(token),
            },
            Category::Enum | Category::Mask => self.enumerants(entry, operand.kind(), token),
            Category::Opcode => {
                let Some(inner) = Op::from_name(token.text).and_then(Op::entry) else {
                    return unknown_name(token, &format!("is not a valid opcode for {entry}"), "", &mut opcodes());
                };
                self.embed(inner.value(), inner.arguments(), token);
                Ok(())
            }
            Category::ExtendedInstruction => self.extended_instruction(token),
        }
    }

    /// One enumerant, or for a mask any number with `|` between them.
    fn enumerants(&mut self, entry: &Entry, kind: OperandKind, token: Token<'t>) -> Result<()> {
        let mut found = SortedMap::default();
        for name in token.split_at_bars(kind.category() == Category::Mask) {
            let Some(enumerant) = kind.enumerant_named(name.text) else {
                let what = format!("is not a valid {} for {entry}", kind.name());
                return unknown_name(name, &what, "", &mut kind.enumerants().iter());
            };
            found.insert(enumerant.value(), enumerant);
        }
        self.push(found.entries().iter().fold(0, |all, (value, _)| all | value), token.span());
        found.entries().iter().rev().for_each(|(_, enumerant)| self.expect(enumerant.operands()));
        Ok(())
    }

    fn extended_instruction(&mut self, token: Token<'t>) -> Result<()> {
        let set = self.imported_set();
        // Only here does `spirv-as` read a leading zero as decimal.
        let number = token.text.parse().ok().or_else(|| Some(Format::WORD.parse(token.text)? as u32));
        let inner = set.and_then(|set| set.instruction_named(token.text).or_else(|| set.instruction(number?)));
        match (inner, number, set) {
            (Some(inner), ..) => self.embed(inner.value(), inner.operands(), token),
            (None, Some(number), _) => self.embed(number, &OPAQUE, token),
            (None, None, Some(set)) => {
                let what = format!("is no instruction of {}", set.name());
                return unknown_name(token, &what, "", &mut set.instructions().iter());
            }
            (None, None, None) => {
                let what = "needs its number, since no OpExtInstImport before it gives a known set";
                return unknown_name(token, what, "", &mut core::iter::empty());
            }
        }
        Ok(())
    }

    fn embed(&mut self, number: u32, operands: &'static [Operand], token: Token) {
        self.push(number, token.span());
        self.pending.clear();
        self.expect(operands);
    }

    /// After a `!`, tokens are written as they come, without regard to the grammar.
    fn raw_words(&mut self, first: Token<'t>) -> Result<()> {
        self.untyped(first)?;
        while let Some(token) = self.operand_token() {
            self.untyped(token)?;
        }
        Ok(())
    }

    /// An id, a string or a word, by its looks.
    fn untyped(&mut self, token: Token<'t>) -> Result<()> {
        if let Some(name) = token.id_name() {
            let id = self.names.id(name, &mut self.output);
            self.push(id.0, token.span());
            return Ok(());
        }
        if token.text.starts_with('"') {
            return self.string(token);
        }
        let format = match token.text.trim_start_matches('!') {
            text if text.contains(['.', 'e', 'E', 'p', 'P']) && Format::FLOAT.parse(text).is_some() => Format::FLOAT,
            text => Format::Integer { width: 32, signed: text.starts_with('-') },
        };
        self.number(token, format)
    }

    fn number(&mut self, token: Token, format: Format) -> Result<()> {
        let Some(bits) = format.parse(token.text.trim_start_matches('!')) else {
            return error(token, format!("{token} is not {format}"));
        };
        (0..format.words()).for_each(|word| self.push((bits >> (32 * word)) as u32, token.span()));
        Ok(())
    }

    fn string(&mut self, token: Token) -> Result<()> {
        let (mut bytes, mut word, mut filled) = (token.text.bytes().skip(1), 0, 0);
        loop {
            let byte = match bytes.next() {
                Some(b'"') => break,
                Some(b'\\') => bytes.next(),
                plain => plain,
            };
            let Some(byte @ 1..) = byte else {
                let start = token.span().start;
                return Err(AssemblyError::new(start..start + 1, "this string lacks its closing `\"`".into()));
            };
            (word, filled) = (word | u32::from(byte) << (8 * filled), (filled + 1) % 4);
            if filled == 0 {
                self.push(core::mem::take(&mut word), token.span());
            }
        }
        self.push(word, token.span());
        Ok(())
    }

    /// Notes what later literals and extended instructions depend on.
    fn remember(&mut self, entry: &Entry) {
        let inst = &self.output.words[self.start..];
        let Some(&id) = inst.get(leading(entry)) else { return };
        let format = if leading(entry) == 2 { self.formats.get(&Id(inst[1])).copied() } else { Format::of_type(inst) };
        self.formats.extend(format.map(|format| (Id(id), format)));
        if Op(entry.value() as u16) == Op::ExtInstImport {
            self.sets.extend(Text::at_start_of(&inst[2..]).ext_set().map(|set| (Id(id), set)));
        }
    }
}
