//! What the usual enumerants need, in a table small enough to stay in the processor's cache.

use super::generated::KINDS;
use super::{Category, Entry, Operand, OperandKind, Quantity, Version};

/// The values below this have a gate.
const LOW: usize = 80;

/// Stands for an enumerant without rows whose parameters are all literals, or one further enumerant. It is closed for
/// any other value.
#[derive(Clone, Copy)]
pub(crate) struct Gate {
    enablers: u64,
    first: Version,
    last: Version,
    /// How many words its parameters take.
    pub parameters: u8,
    /// The kind of its parameter if that is an enumerant, or else [`NO_CHOICE`].
    choice: u8,
    /// The place of the value among the enumerants, whether or not the gate is closed; beyond them if it has none.
    pub place: u16,
}

const NO_CHOICE: u8 = u8::MAX;

const CLOSED: Gate = Gate {
    choice: NO_CHOICE,
    enablers: 0,
    first: Version::NEVER,
    last: Version::NEVER,
    parameters: 0,
    place: u16::MAX,
};

static GATES: [[Gate; LOW]; KINDS.len()] = {
    let (mut gates, mut kind) = ([[CLOSED; LOW]; _], 0);
    while kind < KINDS.len() {
        let (entries, mut place) = (KINDS[kind].enumerants, 0);
        while place < entries.len() && (entries[place].value as usize) < LOW {
            let entry = &entries[place];
            let gate = match (entry.literals, entry.operands) {
                _ if entry.stepped => CLOSED,
                (Some(parameters), _) => Gate { parameters, ..entry.gate() },
                (
                    _,
                    &[
                        Operand {
                            kind: OperandKind(kind @ ..0xff),
                            category: Category::Enum,
                            quantity: Quantity::One,
                            ..
                        },
                    ],
                ) => Gate { parameters: 1, choice: kind as u8, ..entry.gate() },
                _ => CLOSED,
            };
            gates[kind][entry.value as usize] = Gate { place: place as u16, ..gate };
            place += 1;
        }
        kind += 1;
    }
    gates
};

/// By kind: whether any of its gates has parameters.
static TAKE_PARAMETERS: [bool; KINDS.len()] = {
    let (mut take, mut place) = ([false; _], 0);
    while place < KINDS.len() * LOW {
        take[place / LOW] |= GATES[place / LOW][place % LOW].parameters != 0;
        place += 1;
    }
    take
};

impl Gate {
    /// The kind of its one parameter, if that is an enumerant.
    #[inline(always)]
    pub fn choice(&self) -> Option<OperandKind> {
        (self.choice != NO_CHOICE).then_some(OperandKind(self.choice.into()))
    }

    /// Whether a version has it without an extension, and one of the `core_bits` of some capabilities enables it.
    #[inline(always)]
    pub fn is_open(&self, version: Version, core_bits: u64) -> bool {
        self.first <= version && version <= self.last && self.enablers & core_bits != 0
    }
}

impl Entry {
    #[inline(always)]
    pub(crate) const fn gate(&self) -> Gate {
        Gate { enablers: self.enablers, first: self.first, last: self.last, ..CLOSED }
    }
}

impl OperandKind {
    #[inline(always)]
    pub(crate) fn gate(self, value: u32) -> Option<&'static Gate> {
        GATES.get(usize::from(self.0))?.get(value as usize)
    }

    /// False only if none of its gates has parameters.
    #[inline(always)]
    pub(crate) fn may_take_parameters(self) -> bool {
        TAKE_PARAMETERS.get(usize::from(self.0)) != Some(&false)
    }
}
