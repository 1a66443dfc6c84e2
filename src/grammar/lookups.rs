//! Look-ups of opcodes, operand kinds, extensions and extended sets.

use core::fmt;

use super::entry::{Category, Entry};
use super::enum_set::Member;
use super::names::{Capability, ExtSet, Extension, Op, OperandKind};
use super::tables::{
    BY_NAME, Capabilities, ENTRIES, EXTENSIONS, EXTENSIONS_BY_NAME, Family, IMPLIED, INSTRUCTION_COUNT, INSTRUCTIONS,
    KINDS, KindInfo, OP_SETS, OpSet, SERIALS_BY_OPCODE, SETS, SetInfo,
};

impl Family {
    #[inline]
    fn find(self, value: u32) -> Option<&'static Entry> {
        match self.low.get().get(value as usize) {
            Some(&serial) => Entry::by_serial(serial),
            None => self.search(value),
        }
    }

    #[inline(never)]
    fn search(self, value: u32) -> Option<&'static Entry> {
        let entries = self.entries.get();
        entries.get(entries.binary_search_by_key(&value, |entry| entry.value).ok()?)
    }

    fn named(self, name: &str) -> Option<&'static Entry> {
        Entry::by_serial(BY_NAME[usize::from(self.by_name)].get_key(name)?.serial)
    }
}

impl Entry {
    #[inline]
    pub(crate) const fn by_serial(serial: u16) -> Option<&'static Self> {
        if (serial as usize) < ENTRIES.len() { Some(&ENTRIES[serial as usize]) } else { None }
    }

    /// Numbers all entries from 0, core instructions first.
    #[inline]
    pub(crate) fn serial(&self) -> u16 {
        ENTRIES.element_offset(self).map_or(u16::MAX, |place| place as u16)
    }

    /// Whether it is a core instruction.
    #[inline]
    pub(crate) fn is_core(&self) -> bool {
        usize::from(self.serial()) < INSTRUCTION_COUNT
    }
}

impl Op {
    /// Every opcode of the grammar is below this.
    pub(crate) const LIMIT: usize = SERIALS_BY_OPCODE.len();

    /// Every opcode of the grammar, in rising order.
    pub fn all() -> impl ExactSizeIterator<Item = Self> {
        INSTRUCTIONS.entries.iter().map(|entry| Self(entry.value as u16))
    }

    /// Looks a name or an alias up, with or without its `Op`.
    pub fn from_name(name: &str) -> Option<Self> {
        INSTRUCTIONS.named(name.strip_prefix("Op").unwrap_or(name)).map(|entry| Self(entry.value as u16))
    }

    /// What the grammar says of this opcode, if it knows it.
    #[inline]
    pub const fn entry(self) -> Option<&'static Entry> {
        Entry::by_serial(self.serial())
    }

    /// Whether it holds an instruction of an extended set.
    #[inline]
    pub(crate) const fn is_extended(self) -> bool {
        matches!(self, Self::ExtInst | Self::ExtInstWithForwardRefsKHR)
    }

    /// That of its entry, or else all ones.
    #[inline]
    pub(crate) const fn serial(self) -> u16 {
        if (self.0 as usize) < Self::LIMIT { SERIALS_BY_OPCODE[self.0 as usize] } else { u16::MAX }
    }

    #[inline]
    pub(crate) const fn is(self, set: OpSet) -> bool {
        OP_SETS[set.0 as usize].has_place(self.serial() as usize)
    }
}

impl fmt::Display for Op {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self.entry() {
            Some(entry) => fmt::Display::fmt(entry, out),
            None => write!(out, "opcode {}", self.0),
        }
    }
}

impl fmt::Debug for Op {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, out)
    }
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
        self.info().name.get()
    }

    /// How its operands are encoded.
    pub fn category(self) -> Category {
        self.info().category
    }

    /// Its enumerants by rising value; none for ids and literals.
    pub fn enumerants(self) -> &'static [Entry] {
        self.info().enumerants.entries.get()
    }

    /// The enumerant with this value. For a mask, the value is a single bit or 0.
    #[inline]
    pub fn enumerant(self, value: u32) -> Option<&'static Entry> {
        self.info().enumerants.find(value)
    }

    /// Looks an enumerant up by its name or an alias.
    pub fn enumerant_named(self, name: &str) -> Option<&'static Entry> {
        self.info().enumerants.named(name)
    }

    /// Writes a value as assembly does: a name, or names with `|` between them.
    pub(crate) fn write(self, word: u32, out: &mut impl fmt::Write) -> fmt::Result {
        let is_mask = self.category() == Category::Mask && word != 0;
        let bits = (0..32).map(|bit| word & 1 << bit).filter(|&bit| is_mask && bit != 0);
        for (number, value) in bits.chain((!is_mask).then_some(word)).enumerate() {
            out.write_str(if number == 0 { "" } else { "|" })?;
            match self.enumerant(value) {
                Some(entry) => out.write_str(entry.name())?,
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

impl Extension {
    /// Every known extension, by name.
    pub fn all() -> impl ExactSizeIterator<Item = Self> {
        (0..EXTENSIONS.len() as u16).map(Self)
    }

    /// Looks a name such as `SPV_KHR_multiview` up.
    pub fn from_name(name: &str) -> Option<Self> {
        EXTENSIONS_BY_NAME.get_key(name).map(|key| Self(key.0))
    }

    /// What OpExtension says.
    pub fn name(self) -> &'static str {
        EXTENSIONS[usize::from(self.0)].get()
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
            info if info.versioned => name.starts_with(info.name.get().as_bytes()),
            info => name == info.name.get().as_bytes(),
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
        self.info().name.get().trim_end_matches('.')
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
        self.info().instructions.entries.within(ENTRIES)
    }

    /// The instruction with this number.
    #[inline]
    pub fn instruction(self, number: u32) -> Option<&'static Entry> {
        self.info().instructions.find(number)
    }

    /// Looks an instruction up by its name or an alias.
    pub fn instruction_named(self, name: &str) -> Option<&'static Entry> {
        self.info().instructions.named(name)
    }
}

impl fmt::Debug for ExtSet {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(self.name())
    }
}
