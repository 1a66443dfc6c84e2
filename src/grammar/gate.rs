//! What the usual enumerants need, in a table small enough to stay in the processor's cache.

use super::generated::KINDS;
use super::{Entry, OperandKind, Version};

/// The values below this have a gate.
const LOW: usize = 80;

/// Stands for an enumerant without rows whose parameters are all literals. It is closed for any other value.
#[derive(Clone, Copy)]
pub(crate) struct Gate {
    enablers: u64,
    first: Version,
    last: Version,
    /// How many words its parameters take.
    pub parameters: u8,
    /// The place of the value among the enumerants, whether or not the gate is closed; beyond them if it has none.
    pub place: u16,
}

const CLOSED: Gate = Gate { enablers: 0, first: Version::NEVER, last: Version::NEVER, parameters: 0, place: u16::MAX };

static GATES: [[Gate; LOW]; KINDS.len()] = {
    let (mut gates, mut kind) = ([[CLOSED; LOW]; _], 0);
    while kind < KINDS.len() {
        let (entries, mut place) = (KINDS[kind].enumerants, 0);
        while place < entries.len() && (entries[place].value as usize) < LOW {
            let entry = &entries[place];
            gates[kind][entry.value as usize] = match entry.literals {
                Some(parameters) if !entry.stepped => Gate { parameters, place: place as u16, ..entry.gate() },
                _ => Gate { place: place as u16, ..CLOSED },
            };
            place += 1;
        }
        kind += 1;
    }
    gates
};

impl Gate {
    /// Whether a version has it without an extension, and one of the `core_bits` of some capabilities enables it.
    #[inline(always)]
    pub fn is_open(&self, version: Version, core_bits: u64) -> bool {
        (self.first <= version) & (version <= self.last) & (self.enablers & core_bits != 0)
    }

    #[inline(always)]
    pub fn is_closed(&self) -> bool {
        self.enablers == 0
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
        GATES[usize::from(self.0)].get(value as usize)
    }
}
