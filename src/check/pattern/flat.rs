//! The usual cases of a pattern as one test without recursion, worked out at compile time.
//!
//! Operands that pass the flat forms of their patterns, and then [agree](Registers::agree), match those patterns.
//! Operands that fail may still match.

use super::{Number, Pattern, Registers, Storage};
use crate::grammar::{Op, Sort};
use crate::module::{Def, Form, Id, Scalars, Type};

#[derive(Clone, Copy)]
pub struct Flat {
    /// A [`bit`] for each opcode that may declare the type.
    pub(super) ops: u64,
    /// The bits that the form of a scalar or a vector may have; [`ANY_FORM`] lets other types pass too.
    pub(super) forms: Form,
    /// The fields of the form that a variable stands for. Operands agree in those, whichever the variables are.
    pub(super) tied: Form,
    /// The opcode that must define the operand.
    pub(super) definer: Option<Op>,
    /// Whether the operand names the type, rather than a value of it.
    pub(super) names_type: bool,
    /// The registers for the type and for its component.
    pub(super) whole: Option<u8>,
    pub(super) lane: Option<u8>,
}

const ANY_FORM: Form = Form(u16::MAX);

/// The core types have a bit each; the rest share the last.
#[inline(always)]
const fn bit(op: Op) -> u64 {
    1 << if op.0 < 63 { op.0 } else { 63 }
}

const SCALAR_OPS: u64 = bit(Op::TypeBool) | bit(Op::TypeInt) | bit(Op::TypeFloat);
/// Those of the types whose forms have lanes.
pub(super) const FORMED_OPS: u64 = SCALAR_OPS | bit(Op::TypeVector);
const SHARED: u64 = bit(Op(u16::MAX));

const ANYTHING: Flat =
    Flat { ops: u64::MAX, forms: ANY_FORM, tied: Form(0), definer: None, names_type: false, whole: None, lane: None };
const NOTHING: Flat = Flat { ops: 0, ..ANYTHING };

/// The bits of the opcodes of a pattern that asks for nothing else.
const fn bare_ops(pattern: &Pattern) -> Option<u64> {
    match *pattern {
        Pattern::Shape([op, rest @ ..], Pattern::Any, Number::Any) => {
            let Some(rest) = bare_ops(&Pattern::Shape(rest, &Pattern::Any, Number::Any)) else { return None };
            Some(bit(*op) | rest)
        }
        Pattern::OneOf([first, rest @ ..]) => match (bare_ops(first), bare_ops(&Pattern::OneOf(rest))) {
            (Some(first), Some(rest)) => Some(first | rest),
            _ => None,
        },
        Pattern::Shape([], ..) | Pattern::OneOf([]) => Some(0),
        _ => None,
    }
}

impl Flat {
    pub const fn of(pattern: &Pattern) -> Self {
        if let Some(ops) = bare_ops(pattern) {
            return Self { ops: ops & !SHARED, ..ANYTHING };
        }
        match *pattern {
            Pattern::Any | Pattern::All([]) => ANYTHING,
            Pattern::Same(register) => Self { whole: Some(register), ..ANYTHING },
            Pattern::Scalar(kinds, width) => {
                let kinds = if let Number::Any = width { kinds.0 } else { kinds.0 & Scalars::NUMBER.0 };
                Self { forms: Form(kinds as u16 | Form::SCALAR.0), ..ANYTHING }.with(Form::WIDTHS, width)
            }
            Pattern::Pointer(Storage::Any, Pattern::Any) => Self { ops: bit(Op::TypePointer), ..ANYTHING },
            Pattern::Named(_, inner) | Pattern::Quick(_, inner) => Self::of(inner),
            Pattern::Type(inner) => Self { names_type: true, ..Self::of(inner) },
            Pattern::Bind(register, inner) => match Self::of(inner) {
                flat @ Self { whole: None, names_type: false, .. } => Self { whole: Some(register), ..flat },
                _ => NOTHING,
            },
            Pattern::Lanes(component, count) => Self::of(component).in_lanes(Form::LANES, count),
            Pattern::Shape([Op::TypeVector, ..], component, count) => {
                Self::of(component).in_lanes(Form::VECTORS, count)
            }
            Pattern::OneOf([first, rest @ ..]) => Self::of(first).or(Self::of(&Pattern::OneOf(rest))),
            Pattern::All([first, rest @ ..]) => Self::of(first).and(Self::of(&Pattern::All(rest))),
            Pattern::Not(inner) => match bare_ops(inner) {
                Some(ops) => Self { ops: !ops, ..ANYTHING },
                None => NOTHING,
            },
            Pattern::DefinedBy(&[serial]) => match Op::with_serial(serial) {
                None | Some(Op::ExtInst | Op::ExtInstWithForwardRefsKHR) => NOTHING,
                definer => Self { definer, ..ANYTHING },
            },
            _ => NOTHING,
        }
    }

    /// Permits the bits of one field of the form that fit a width or a count.
    const fn with(mut self, field: Form, number: Number) -> Self {
        let is_width = field.0 == Form::WIDTHS.0;
        match number {
            Number::Any => self.forms.0 |= field.0,
            Number::Variable(_) => {
                self.forms.0 |= field.0;
                self.tied.0 |= if is_width { field.0 } else { Form::LANES.0 };
            }
            Number::OneOf([]) => {}
            Number::OneOf([value, rest @ ..]) => {
                self.forms.0 |= field.shared(if is_width { Form::width(*value) } else { Form::lanes(*value) }).0;
                return self.with(field, Number::OneOf(rest));
            }
        }
        self
    }

    /// Such scalars in one of these numbers of `lanes`.
    const fn in_lanes(self, lanes: Form, count: Number) -> Self {
        let Self { definer: None, names_type: false, lane: None, .. } = self else { return NOTHING };
        let is_for_scalars = self.ops & SCALAR_OPS == SCALAR_OPS && self.forms.intersects(Form::SCALAR);
        if !is_for_scalars || self.tied.intersects(Form::LANES) {
            return NOTHING;
        }
        // Leaving out one kind keeps it apart from `ANY_FORM`.
        let forms = self.forms.shared(Form(Form::KINDS.0 & !(Scalars::ENCODED.0 as u16) | Form::WIDTHS.0));
        Self { forms, tied: self.tied, lane: self.whole, ..ANYTHING }.with(lanes, count)
    }

    const fn or(self, other: Self) -> Self {
        if self.is_kind() && other.is_kind() {
            Self { forms: Form(self.forms.0 | other.forms.0), ..self }
        } else {
            self
        }
    }

    const fn and(self, other: Self) -> Self {
        let Self { definer: None, names_type: false, .. } = self else { return NOTHING };
        let Self { definer: None, names_type: false, whole: None, lane: None, .. } = other else { return NOTHING };
        let (forms, tied) = (self.forms.shared(other.forms), Form(self.tied.0 | other.tied.0));
        Self { ops: self.ops & other.ops, forms, tied, ..self }
    }

    /// Whether it asks only for a kind of scalar.
    const fn is_kind(self) -> bool {
        let Self { ops: u64::MAX, tied: Form(0), definer: None, names_type: false, whole: None, lane: None, forms } =
            self
        else {
            return false;
        };
        forms.0 & !Form::KINDS.0 == Form::WIDTHS.0 | Form::SCALAR.0
    }

    /// A bit for each core opcode whose types all pass it.
    pub const fn sure_ops(&self) -> u64 {
        let Self { ops, forms: ANY_FORM, definer: None, .. } = *self else { return 0 };
        ops & !SHARED
    }

    #[inline(always)]
    pub fn matches(&self, def: Def, registers: &mut Registers) -> bool {
        if self.names_type {
            return def.sort() == Sort::Type && self.matches_type(def.as_type(), registers);
        }
        !matches!(self.definer, Some(op) if def.op() != op)
            && self.fits_form(def.form(), registers)
            && registers.unify_any(self.whole, def.type_id())
            && (self.ops == u64::MAX && self.lane.is_none() || self.fits_declaration(def.ty(), registers))
    }

    /// For a result type.
    #[inline(always)]
    pub fn matches_type(&self, ty: Type, registers: &mut Registers) -> bool {
        self.definer.is_none()
            && ty.is_known()
            && self.fits_form(ty.form(), registers)
            && registers.unify_any(self.whole, ty.id())
            && self.fits_declaration(ty, registers)
    }

    #[inline(always)]
    fn fits_form(&self, form: Form, registers: &mut Registers) -> bool {
        registers.absent = registers.absent | self.tied.shared(Form(!form.0));
        self.forms == ANY_FORM || form.intersects(Form::LANES) && !form.intersects(Form(!self.forms.0))
    }

    #[inline(always)]
    fn fits_declaration(&self, ty: Type, registers: &mut Registers) -> bool {
        let lane = if ty.form().intersects(Form::SCALAR) { ty.id() } else { ty.element_id() };
        (self.ops == u64::MAX || self.ops & bit(ty.op()) != 0) && registers.unify_any(self.lane, lane)
    }
}

impl Registers {
    #[inline(always)]
    fn unify_any(&mut self, register: Option<u8>, ty: Id) -> bool {
        if let Some(register) = register { self.unify(register, ty.0) } else { true }
    }

    /// Whether the types that have passed flat patterns agree in the widths and the counts that they tie.
    #[inline(always)]
    pub fn agree(&self) -> bool {
        self.absent.shared(Form::WIDTHS) != Form::WIDTHS && self.absent.shared(Form::LANES) != Form::LANES
    }
}
