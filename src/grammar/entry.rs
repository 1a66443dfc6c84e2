//! The records of the tables.

use super::names::{Capability, Extension, OperandKind};
use super::pool::{List, Str};
use super::sort::Sort;
use super::version::Version;

/// What the grammar says of an instruction, an extended instruction or an enumerant.
#[derive(Debug)]
pub struct Entry {
    pub(super) name: Str,
    pub(super) aliases: List<&'static str>,
    pub(crate) value: u32,
    pub(super) class: Str,
    pub(super) operands: List<Operand>,
    pub(super) capabilities: List<Capability>,
    pub(super) extensions: List<Extension>,
    pub(crate) first: Version,
    pub(crate) last: Version,
    /// How many of the operands are the result type and the result id.
    pub(crate) leading: u8,
    /// How many operands it has, if it has no rows and each is a literal of one word that must be there.
    pub(crate) literals: Option<u8>,
    /// What its result id names.
    pub(crate) result: Sort,
    /// A bit for each of its capabilities among the first 64; all bits if it needs none.
    pub(super) enablers: u64,
    /// Whether its rows leave anything to check beyond the sorts of its operands.
    pub(crate) stepped: bool,
    /// See [`Self::has_rules`].
    pub(crate) covered: bool,
}

impl Entry {
    /// Its current name. For a core instruction this is without the leading `Op`.
    pub fn name(&self) -> &'static str {
        self.name.get()
    }

    /// Its other names.
    pub fn aliases(&self) -> &'static [&'static str] {
        self.aliases.get()
    }

    /// The opcode, the number within the extended set, or the enumerant's value.
    pub fn value(&self) -> u32 {
        self.value
    }

    /// The section of the specification that lists a core instruction, such as `Arithmetic`.
    pub fn class(&self) -> Option<&'static str> {
        Some(self.class.get()).filter(|class| !class.is_empty())
    }

    /// An instruction's operands or an enumerant's parameters. A repeated pair is two repeated operands.
    pub fn operands(&self) -> &'static [Operand] {
        self.operands.get()
    }

    /// The capabilities that enable it; for a capability, those that it implies directly.
    pub fn capabilities(&self) -> &'static [Capability] {
        self.capabilities.get()
    }

    /// The extensions that provide it.
    pub fn extensions(&self) -> &'static [Extension] {
        self.extensions.get()
    }

    /// The first version of SPIR-V that has it without an extension.
    pub fn first_version(&self) -> Option<Version> {
        Some(self.first).filter(|&version| version != Version::NEVER)
    }

    /// The last version of SPIR-V that has it, if it was removed.
    pub fn last_version(&self) -> Option<Version> {
        Some(self.last).filter(|&version| version != Version::NEVER)
    }

    /// Whether spvet has a signature or a function for it, beyond the checks that the grammar alone gives.
    pub fn has_rules(&self) -> bool {
        self.covered
    }

    /// The operands after the result type and the result id.
    #[inline]
    pub(crate) fn arguments(&self) -> &'static [Operand] {
        self.operands().get(usize::from(self.leading)..).unwrap_or_default()
    }

    /// Whether a version has it without an extension, and one of the first 64 capabilities enables it.
    #[inline]
    pub(crate) fn is_in_core(&self, version: Version, capabilities: u64) -> bool {
        self.first <= version && version <= self.last && self.enablers & capabilities != 0
    }

    /// Whether it is an enumerant of this kind.
    pub(crate) fn is_of(&self, kind: OperandKind) -> bool {
        kind.enumerants().as_ptr_range().contains(&&raw const *self)
    }
}

/// A core instruction shows with its `Op`.
impl core::fmt::Display for Entry {
    fn fmt(&self, out: &mut core::fmt::Formatter) -> core::fmt::Result {
        write!(out, "{}{}", if self.is_core() { "Op" } else { "" }, self.name)
    }
}

/// An operand of an instruction, or a parameter of an enumerant.
#[derive(Debug)]
pub struct Operand {
    pub(super) name: Str,
    pub(crate) kind: OperandKind,
    /// The category of `kind`, which saves the decoder a look-up.
    pub(crate) category: Category,
    pub(crate) quantity: Quantity,
    /// What an id must name.
    pub(crate) sort: Sort,
    /// Whether an id may be defined later in the module.
    pub(crate) forward: bool,
    /// Its place among the roles of the rule files, if its value has rules.
    pub(crate) role: Option<u8>,
}

impl Operand {
    /// Its name in the specification, or else that of its kind.
    pub fn name(&self) -> &'static str {
        match self.kind {
            _ if self.has_name() => self.name.get(),
            OperandKind::IdResultType => "Result Type",
            OperandKind::IdResult => "Result",
            OperandKind::IdRef => "Operand",
            kind => kind.name(),
        }
    }

    pub(crate) fn has_name(&self) -> bool {
        !self.name.is_empty()
    }

    /// Its kind.
    pub fn kind(&self) -> OperandKind {
        self.kind
    }

    /// How often it occurs.
    pub fn quantity(&self) -> Quantity {
        self.quantity
    }
}

/// How often an operand occurs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Quantity {
    /// Exactly once.
    One,
    /// Once, unless the instruction ends before it.
    Optional,
    /// To the end of the instruction, in turn with the other repeated operands.
    Repeated,
}

/// How the operands of a kind are encoded.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Category {
    /// An id that the instruction uses.
    Id,
    /// The id that the instruction defines.
    ResultId,
    /// An integer of one word. The cases of OpSwitch are as wide as its selector.
    Integer,
    /// A floating-point number of one word.
    Float,
    /// A number as wide as the result type.
    TypedNumber,
    /// UTF-8 bytes and a closing zero.
    String,
    /// One enumerant, followed by its parameters.
    Enum,
    /// Any enumerants as bits, followed by their parameters from the lowest bit up.
    Mask,
    /// The number of an extended instruction, followed by its operands.
    ExtendedInstruction,
    /// An opcode, followed by its operands without result type and id.
    Opcode,
    /// Two operands. [`Entry::operands`] lists them one by one.
    Pair,
}
