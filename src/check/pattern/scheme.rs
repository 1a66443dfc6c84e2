//! Signatures over the usual scalars and vectors as masks of their forms, worked out at compile time.
//!
//! Two such types are the same if their forms are, unless the module declares one twice.

use super::flat::{FORMED_OPS, Flat};
use crate::grammar::{Category, Entry, Operand, OperandKind, Quantity, Sort};
use crate::module::Form;

/// The result and up to three operands.
const SLOTS: usize = 4;

const COMPONENT: u16 = Form::KINDS.0 | Form::WIDTHS.0;

/// Results and operands that pass it match the signatures that it is made from. Others may still match.
#[derive(Clone, Copy)]
pub struct Scheme {
    /// How many operands the instruction has; 0 if nothing passes.
    pub operands: u8,
    /// The fields in which the result and the first operand must differ.
    pub distinct: Form,
    /// By slot: the bits that its form may not have, and the fields in which it need not agree with the others.
    forbidden: [Form; SLOTS],
    untied: [Form; SLOTS],
}

impl Scheme {
    pub const NONE: Self =
        Self { operands: 0, distinct: Form(0), forbidden: [Form(0); _], untied: [Form(u16::MAX); _] };

    /// What the grammar alone asks, for an instruction that is always available and has only values for operands.
    pub const fn unbound(entry: &Entry) -> Self {
        let (_, mut rest) = entry.operands.split_at(entry.leading as usize);
        let operands = rest.len();
        while let [operand, later @ ..] = rest {
            let Operand { kind: OperandKind::IdRef, category: Category::Id, quantity: Quantity::One, .. } = operand
            else {
                return Self::NONE;
            };
            if !matches!(operand.sort, Sort::Value | Sort::Any) {
                return Self::NONE;
            }
            rest = later;
        }
        if entry.gated || operands >= SLOTS { Self::NONE } else { Self { operands: operands as u8, ..Self::NONE } }
    }

    /// Adds the patterns of one signature, by slot.
    pub const fn narrowed(mut self, flats: &[Flat; SLOTS]) -> Self {
        let mut slot = 0;
        while slot < SLOTS {
            let Flat { ops, definer, names_type, forms, tied, whole, lane } = flats[slot];
            if ops & FORMED_OPS != FORMED_OPS || definer.is_some() || names_type {
                return Self::NONE;
            }
            self.forbidden[slot].0 |= !forms.0;
            self = self.tie(slot, Form(tied.0 | if lane.is_some() { COMPONENT } else { 0 }));
            if let Some(register) = whole {
                self = self.bind(slot, register, flats);
            }
            // The result is in register 0.
            if matches!(whole, Some(0)) || matches!(lane, Some(0)) {
                self = self.bind(0, 0, flats);
            }
            slot += 1;
        }
        self
    }

    /// Makes a slot the type in a register, which is a scalar if any pattern has it for a component.
    const fn bind(mut self, slot: usize, register: u8, mut flats: &[Flat]) -> Self {
        while let [flat, later @ ..] = flats {
            if matches!(flat.lane, Some(lane) if lane == register) {
                self.forbidden[slot].0 |= Form::VECTORS.0;
                return self.tie(slot, Form(COMPONENT));
            }
            flats = later;
        }
        self.tie(slot, Form(u16::MAX))
    }

    /// All slots that are tied in a field must agree in it.
    const fn tie(mut self, slot: usize, fields: Form) -> Self {
        self.untied[slot].0 &= !fields.0;
        self
    }

    /// Whether these forms pass, by slot. A slot that the instruction lacks may repeat any other.
    #[inline(always)]
    pub fn admits(&self, forms: [Form; SLOTS]) -> bool {
        let pack = |forms: [Form; SLOTS]| forms.iter().rev().fold(0, |all, form| all << 16 | u64::from(form.0));
        let (all, [result, first, ..]) = (pack(forms), forms);
        let tied = all | pack(self.untied);
        let halves = tied & tied >> 32;
        let common = Form((halves & halves >> 16) as u16);
        all & pack(self.forbidden) == 0
            && forms.iter().all(|form| form.intersects(Form::LANES))
            && [Form::KINDS, Form::WIDTHS, Form::LANES].iter().all(|&field| common.intersects(field))
            && !result.shared(first).intersects(self.distinct)
    }
}
