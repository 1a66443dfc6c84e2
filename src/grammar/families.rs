//! Look-ups of opcodes, operand kinds, extensions and extended sets.

use core::fmt;

use super::generated::{
    EXTENSIONS, EXTENSIONS_BY_NAME, IMPLIED, INSTRUCTIONS, INSTRUCTIONS_BY_NAME, INSTRUCTIONS_BY_NUMBER, KINDS, SETS,
};
use super::{Capabilities, Capability, Category, Entry, Member};

/// A core opcode. Its constants are named without the leading `Op`.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Op(pub u16);

/// A group of opcodes, from an `ops` statement of the rule files.
#[derive(Clone, Copy)]
pub(crate) struct OpSet(pub u64);

impl Op {
    /// Every opcode of the grammar is below this.
    pub(crate) const LIMIT: usize = INSTRUCTIONS_BY_NUMBER.len();

    /// Every opcode of the grammar, in rising order.
    pub fn all() -> impl ExactSizeIterator<Item = Self> {
        INSTRUCTIONS.iter().map(|entry| Self(entry.value as u16))
    }

    /// Looks a name or an alias up, with or without its `Op`.
    pub fn from_name(name: &str) -> Option<Self> {
        let place = INSTRUCTIONS_BY_NAME.get(name.strip_prefix("Op").unwrap_or(name))?;
        Some(Self(INSTRUCTIONS[usize::from(*place)].value as u16))
    }

    /// What the grammar says of this opcode, if it knows it.
    #[inline]
    pub const fn entry(self) -> Option<&'static Entry> {
        let number = self.0 as usize;
        let place = if number < Self::LIMIT { INSTRUCTIONS_BY_NUMBER[number] as usize } else { usize::MAX };
        if place < INSTRUCTIONS.len() { Some(&INSTRUCTIONS[place]) } else { None }
    }

    /// The opcode whose entry has this serial number.
    pub(crate) const fn with_serial(serial: u16) -> Option<Self> {
        let place = serial as usize;
        if place < INSTRUCTIONS.len() { Some(Self(INSTRUCTIONS[place].value as u16)) } else { None }
    }

    #[inline(always)]
    pub(crate) fn is(self, set: OpSet) -> bool {
        self.entry().is_some_and(|entry| entry.is(set))
    }
}

impl fmt::Display for Op {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self.entry() {
            Some(entry) => entry.fmt(out),
            None => write!(out, "opcode {}", self.0),
        }
    }
}

impl fmt::Debug for Op {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, out)
    }
}

/// A kind of operand, such as `IdRef` or `StorageClass`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct OperandKind(pub(super) u16);

pub(super) struct KindInfo {
    pub name: &'static str,
    pub category: Category,
    /// Sorted by value.
    pub enumerants: &'static [Entry],
    /// Their values, which are quicker to search.
    pub values: &'static [u32],
    pub by_name: phf::Map<&'static str, u16>,
}

impl OperandKind {
    /// Every kind: the core ones, then those that extended sets declare.
    pub fn all() -> impl ExactSizeIterator<Item = Self> {
        (0..KINDS.len() as u16).map(Self)
    }

    /// The first kind of this name.
    pub fn from_name(name: &str) -> Option<Self> {
        Self::all().find(|kind| kind.name() == name)
    }

    #[inline]
    fn info(self) -> &'static KindInfo {
        &KINDS[usize::from(self.0)]
    }

    /// Its name in the grammar.
    pub fn name(self) -> &'static str {
        self.info().name
    }

    /// How its operands are encoded.
    pub fn category(self) -> Category {
        self.info().category
    }

    /// Its enumerants by rising value; none for ids and literals.
    pub fn enumerants(self) -> &'static [Entry] {
        self.info().enumerants
    }

    /// The enumerant with this value. For a mask, the value is a single bit or 0.
    #[inline]
    pub fn enumerant(self, value: u32) -> Option<&'static Entry> {
        let KindInfo { enumerants, values, .. } = self.info();
        enumerants.get(match self.gate(value) {
            Some(gate) => gate.place.into(),
            None if self == Self::Capability => Capability(value).place(),
            None => values.binary_search(&value).ok()?,
        })
    }

    /// Looks an enumerant up by its name or an alias.
    pub fn enumerant_named(self, name: &str) -> Option<&'static Entry> {
        self.enumerants().get(usize::from(*self.info().by_name.get(name)?))
    }

    /// Writes a value as assembly does: a name, or names with `|` between them.
    pub(crate) fn write(self, word: u32, out: &mut impl fmt::Write) -> fmt::Result {
        let is_mask = self.category() == Category::Mask && word != 0;
        let bits = (0..32).map(|bit| word & 1 << bit).filter(|&bit| is_mask && bit != 0);
        for (number, value) in bits.chain((!is_mask).then_some(word)).enumerate() {
            out.write_str(if number == 0 { "" } else { "|" })?;
            match self.enumerant(value) {
                Some(entry) => out.write_str(entry.name)?,
                None => write!(out, "{value}")?,
            }
        }
        Ok(())
    }
}

impl fmt::Debug for OperandKind {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(self.name())
    }
}

impl Capability {
    /// Whether declaring this capability also declares `other`, directly or through others.
    pub fn implies(self, other: Self) -> bool {
        self.closure().contains(other)
    }

    /// Itself and all that it implies.
    #[inline]
    pub(crate) fn closure(self) -> Capabilities {
        IMPLIED.get(self.place()).copied().unwrap_or_default()
    }
}

/// A SPIR-V extension that the grammar or a rule names. Its order and hash may change between releases.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Extension(pub(super) u16);

impl Extension {
    /// Every known extension, by name.
    pub fn all() -> impl ExactSizeIterator<Item = Self> {
        (0..EXTENSIONS.len() as u16).map(Self)
    }

    /// Looks a name such as `SPV_KHR_multiview` up.
    pub fn from_name(name: &str) -> Option<Self> {
        EXTENSIONS_BY_NAME.get(name).copied()
    }

    /// What OpExtension says.
    pub fn name(self) -> &'static str {
        EXTENSIONS[usize::from(self.0)]
    }
}

impl fmt::Display for Extension {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(self.name())
    }
}

impl fmt::Debug for Extension {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(self.name())
    }
}

/// An extended instruction set, such as `GLSL.std.450`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct ExtSet(pub(crate) u16);

pub(super) struct SetInfo {
    pub name: &'static str,
    /// Whether an import adds a version to `name`.
    pub versioned: bool,
    /// Whether `name` comes from the grammar's file name, which has no capitals.
    pub guessed: bool,
    pub revision: u32,
    /// Sorted by number.
    pub instructions: &'static [Entry],
    pub numbers: &'static [u32],
    pub by_name: phf::Map<&'static str, u16>,
}

impl ExtSet {
    /// Every set of the grammar.
    pub fn all() -> impl ExactSizeIterator<Item = Self> {
        (0..SETS.len() as u16).map(Self)
    }

    /// The set that an OpExtInstImport with this name imports.
    pub fn from_name(name: &str) -> Option<Self> {
        Self::from_bytes(name.as_bytes())
    }

    pub(crate) fn from_bytes(name: &[u8]) -> Option<Self> {
        fn letters(text: &[u8]) -> impl Iterator<Item = u8> {
            text.iter().filter(|byte| !b".-_".contains(byte)).map(u8::to_ascii_lowercase)
        }
        let named = |set: &Self| match set.info() {
            info if info.versioned => name.starts_with(info.name.as_bytes()),
            info => name == info.name.as_bytes(),
        };
        let guessed = |set: &Self| set.info().guessed && letters(name).eq(letters(set.name().as_bytes()));
        // Nearly every import is one of the first two.
        let mut sets = [Self::Glsl, Self::OpenCl].into_iter().chain(Self::all());
        sets.find(named).or_else(|| Self::all().find(guessed))
    }

    #[inline]
    const fn info(self) -> &'static SetInfo {
        &SETS[self.0 as usize]
    }

    /// The name under which it is imported, without the version where several are allowed.
    pub fn name(self) -> &'static str {
        self.info().name.trim_end_matches('.')
    }

    /// Whether its instructions can be dropped without changing what a module does.
    pub fn is_non_semantic(self) -> bool {
        self.name().get(.."NonSemantic.".len()).is_some_and(|start| start.eq_ignore_ascii_case("NonSemantic."))
    }

    /// The revision of its grammar.
    pub fn revision(self) -> u32 {
        self.info().revision
    }

    /// Its instructions by rising number.
    pub const fn instructions(self) -> &'static [Entry] {
        self.info().instructions
    }

    /// The instruction with this number.
    #[inline]
    pub fn instruction(self, number: u32) -> Option<&'static Entry> {
        let SetInfo { instructions, numbers, .. } = self.info();
        // Most sets number their first instructions without gaps.
        let guess =
            Some(number.wrapping_sub(*numbers.first()?) as usize).filter(|&it| numbers.get(it) == Some(&number));
        instructions.get(guess.or_else(|| numbers.binary_search(&number).ok())?)
    }

    /// Looks an instruction up by its name or an alias.
    pub fn instruction_named(self, name: &str) -> Option<&'static Entry> {
        self.instructions().get(usize::from(*self.info().by_name.get(name)?))
    }
}

impl fmt::Debug for ExtSet {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(self.name())
    }
}
