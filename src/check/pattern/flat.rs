//! The usual cases of a pattern as one test without recursion, worked out at compile time.
//!
//! What passes the flat form matches the pattern and binds the same variables. What fails it may still match.

use super::{Number, Pattern, Registers, Storage};
use crate::grammar::Op;
use crate::module::{Def, Scalars, Type};

#[derive(Clone, Copy)]
pub struct Flat {
    /// A [`bit`] for each opcode that may declare the type.
    ops: u64,
    /// What the type must be made of; anything if empty.
    scalars: Scalars,
    /// The opcode that must define the operand.
    definer: Option<Op>,
    /// Whether the operand names the type, rather than a value of it.
    names_type: bool,
    /// The registers for the type and for its component.
    whole: Option<u8>,
    lane: Option<u8>,
    width: Amount,
    count: Amount,
}

/// A width or a count.
#[derive(Clone, Copy)]
struct Amount {
    /// A bit for each value from 1 to 64 that it may have; all of them for any value.
    values: u64,
    register: Option<u8>,
}

const ANY_AMOUNT: Amount = Amount { values: u64::MAX, register: None };

/// The core types have a bit each; the rest share the last.
#[inline(always)]
const fn bit(op: Op) -> u64 {
    1 << if op.0 < 63 { op.0 } else { 63 }
}

const SCALAR_OPS: u64 = bit(Op::TypeBool) | bit(Op::TypeInt) | bit(Op::TypeFloat);
const SHARED: u64 = bit(Op(u16::MAX));

const ANYTHING: Flat = Flat {
    ops: u64::MAX,
    scalars: Scalars(0),
    definer: None,
    names_type: false,
    whole: None,
    lane: None,
    width: ANY_AMOUNT,
    count: ANY_AMOUNT,
};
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
            Pattern::Scalar(scalars, width) => Self { ops: SCALAR_OPS, scalars, width: Amount::of(width), ..ANYTHING },
            Pattern::Pointer(Storage::Any, Pattern::Any) => Self { ops: bit(Op::TypePointer), ..ANYTHING },
            Pattern::Named(_, inner) => Self::of(inner),
            Pattern::Type(inner) => Self { names_type: true, ..Self::of(inner) },
            Pattern::Bind(register, inner) => match Self::of(inner) {
                flat @ Self { whole: None, names_type: false, .. } => Self { whole: Some(register), ..flat },
                _ => NOTHING,
            },
            Pattern::Lanes(component, count) => Self::of(component).in_lanes(SCALAR_OPS, count),
            Pattern::Shape([Op::TypeVector, ..], component, count) => Self::of(component).in_lanes(0, count),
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

    /// A vector of such scalars, or one of `scalar_ops` itself.
    const fn in_lanes(self, scalar_ops: u64, count: Number) -> Self {
        let Self {
            definer: None,
            names_type: false,
            lane: None,
            count: Amount { values: u64::MAX, register: None },
            ..
        } = self
        else {
            return NOTHING;
        };
        if self.ops & SCALAR_OPS != SCALAR_OPS {
            return NOTHING;
        }
        let (ops, count) = (scalar_ops | bit(Op::TypeVector), Amount::of(count));
        Self { ops, whole: None, lane: self.whole, count, ..self }
    }

    const fn or(self, other: Self) -> Self {
        match (self, other) {
            (Self { ops: SCALAR_OPS, .. }, Self { ops: SCALAR_OPS, .. }) if self.is_kind() && other.is_kind() => {
                Self { scalars: Scalars(self.scalars.0 | other.scalars.0), ..self }
            }
            _ => self,
        }
    }

    const fn and(self, other: Self) -> Self {
        let (Self { definer: None, names_type: false, .. }, Self { definer: None, names_type: false, .. }) =
            (self, other)
        else {
            return NOTHING;
        };
        let (Scalars(0), Self { whole: None, lane: None, .. }, None, None) =
            (other.scalars, other, other.width.register, other.count.register)
        else {
            return NOTHING;
        };
        let width = Amount { values: self.width.values & other.width.values, ..self.width };
        let count = Amount { values: self.count.values & other.count.values, ..self.count };
        Self { ops: self.ops & other.ops, width, count, ..self }
    }

    /// Whether it asks only for a kind of scalar.
    const fn is_kind(self) -> bool {
        let Self { scalars: Scalars(1..), names_type: false, whole: None, width, .. } = self else { return false };
        width.values == u64::MAX && width.register.is_none()
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn matches(&self, def: Def, registers: &mut Registers) -> bool {
        let ty = if self.names_type { def.as_type() } else { def.ty() };
        self.definer.is_none_or(|op| def.op() == op) && (!self.names_type || ty.is_known()) && self.fits(ty, registers)
    }

    /// For a result type.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn matches_type(&self, ty: Type, registers: &mut Registers) -> bool {
        self.definer.is_none() && ty.is_known() && self.fits(ty, registers)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn fits(&self, ty: Type, registers: &mut Registers) -> bool {
        let mut fits = self.ops == u64::MAX || self.ops & bit(ty.op()) != 0;
        fits &= self.scalars == Scalars(0) || ty.is_made_of(self.scalars);
        if let Some(register) = self.whole {
            fits &= registers.unify(register, ty.id().0);
        }
        if let Some(register) = self.lane {
            fits &= registers.unify(register, ty.lane().id().0);
        }
        fits && self.width.matches(ty.width(), registers) && self.count.matches(ty.count().unwrap_or(0), registers)
    }
}

impl Amount {
    const fn of(number: Number) -> Self {
        match number {
            Number::Any => ANY_AMOUNT,
            Number::Variable(register) => Self { register: Some(register), ..ANY_AMOUNT },
            Number::OneOf([]) => Self { values: 0, register: None },
            Number::OneOf([value, rest @ ..]) => {
                Self { values: Self::bit(*value) | Self::of(Number::OneOf(rest)).values, register: None }
            }
        }
    }

    #[inline(always)]
    const fn bit(value: u32) -> u64 {
        if let 1..=64 = value { 1 << (value - 1) } else { 0 }
    }

    #[inline(always)]
    fn matches(self, value: u32, registers: &mut Registers) -> bool {
        (self.values == u64::MAX || self.values & Self::bit(value) != 0)
            && match self.register {
                Some(register) => registers.unify(register, value),
                None => true,
            }
    }
}
