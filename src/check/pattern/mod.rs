//! Matches operands against the patterns of the rule files. All recursion is over the pattern, never the module.

mod expected;
mod flat;
mod scheme;

use super::Condition;
use crate::grammar::{Member, Op, Sort, StorageClasses};
use crate::module::{Def, Form, Id, Scalars, Type};
pub use flat::Flat;
pub use scheme::Scheme;

include!(concat!(env!("OUT_DIR"), "/patterns.rs"));

/// `docs/rule-files.md` gives the notation of each variant.
pub enum Pattern {
    Any,
    Scalar(Scalars, Number),
    /// A scalar, or a vector of such scalars.
    Lanes(&'static Self, Number),
    /// A type declared by one of these opcodes, with its element and count.
    Shape(&'static [Op], &'static Self, Number),
    Struct(&'static [Self]),
    /// An untyped pointer matches every pointee.
    Pointer(Storage, &'static Self),
    /// The type in a register, which it binds if that is empty.
    Same(u8),
    Bind(u8, &'static Self),
    OneOf(&'static [Self]),
    All(&'static [Self]),
    Not(&'static Self),
    Test(fn(Type) -> bool, &'static str),
    /// A pattern with its own words for messages.
    Named(&'static str, &'static Self),
    /// A whole pattern for a type, with its flat form to try first.
    Quick(&'static Flat, &'static Self),
    Sort(Sort),
    /// An operand that names a type, rather than a value of it.
    Type(&'static Self),
    Constant(&'static Self),
    /// A constant that cannot be specialized.
    Fixed(&'static Self),
    /// The result of an instruction with one of these serial numbers.
    DefinedBy(&'static [u16]),
}

#[derive(Clone, Copy)]
pub enum Number {
    Any,
    OneOf(&'static [u32]),
    Variable(u8),
}

#[derive(Clone, Copy)]
pub enum Storage {
    Any,
    OneOf(StorageClasses),
    Variable(u8),
}

/// The variables of a row: each is 0 while unbound, then a type's id, a number, or a storage class's place plus 1.
#[derive(Clone, Copy, Default)]
pub struct Registers {
    values: [u32; 8],
    /// For flat patterns: the bits of tied fields that some operand's form lacks.
    absent: Form,
}

impl Registers {
    #[inline(always)]
    pub fn bind_result(&mut self, ty: Id) {
        self.values[0] = ty.0;
    }

    #[inline(always)]
    fn unify(&mut self, register: u8, value: u32) -> bool {
        let held = &mut self.values[usize::from(register) % 8];
        if *held == 0 {
            *held = value;
        }
        *held == value
    }
}

impl Number {
    /// A count that waits for specialization is unknown, not unequal.
    #[inline(always)]
    fn matches(self, value: Option<u32>, registers: &mut Registers) -> bool {
        match (self, value) {
            (Self::Any, _) | (_, None) => true,
            (Self::OneOf(values), Some(value)) => values.contains(&value),
            (Self::Variable(register), Some(value)) => registers.unify(register, value),
        }
    }
}

impl Pattern {
    /// Whether an operand fits.
    pub fn accepts(&self, def: Def) -> bool {
        self.matches(def, def.ty(), &mut Registers::default())
    }

    /// Whether a value of this type would fit.
    pub fn accepts_type(&self, ty: Type) -> bool {
        matches!(self, Self::Quick(flat, _) if flat.matches_type(ty, &mut Registers::default()))
            || self.matches(ty.def(), ty, &mut Registers::default())
    }

    /// `def` is the operand, and `ty` its type or the part of it in hand.
    pub fn matches(&self, def: Def, ty: Type, registers: &mut Registers) -> bool {
        match *self {
            Self::Any => true,
            Self::Same(register) => registers.unify(register, ty.id().0),
            Self::Scalar(kinds, width) => ty.is(kinds) && width.matches(Some(ty.width()), registers),
            Self::Lanes(component, count) => {
                component.matches(def, ty.lane(), registers) && count.matches(ty.count(), registers)
            }
            Self::Type(inner) => def.sort() == Sort::Type && inner.matches(def, def.as_type(), registers),
            Self::Shape(ops, element, count) => {
                ops.contains(&ty.op())
                    && element.matches(def, ty.element(), registers)
                    && count.matches(ty.count(), registers)
            }
            Self::Struct(members) => {
                let is_as_long = ty.is_struct() && ty.members().len() == members.len();
                is_as_long
                    && members.iter().zip(ty.members()).all(|(pattern, member)| pattern.matches(def, member, registers))
            }
            Self::Pointer(storage, pointee) => {
                let is_stored_right = ty.storage().is_some_and(|found| match storage {
                    Storage::Any => true,
                    Storage::OneOf(classes) => classes.contains(found),
                    Storage::Variable(register) => registers.unify(register, (found.place() as u32).wrapping_add(1)),
                });
                is_stored_right && ty.pointee().is_none_or(|found| pointee.matches(def, found, registers))
            }
            Self::Bind(register, inner) => inner.matches(def, ty, registers) && registers.unify(register, ty.id().0),
            Self::OneOf(choices) => choices.iter().any(|choice| {
                let mut trial = *registers;
                let fits = choice.matches(def, ty, &mut trial);
                if fits {
                    *registers = trial;
                }
                fits
            }),
            Self::All(parts) => parts.iter().all(|part| part.matches(def, ty, registers)),
            Self::Not(inner) => !inner.matches(def, ty, &mut { *registers }),
            Self::Test(test, _) => test(ty),
            Self::Named(_, inner) | Self::Quick(_, inner) => inner.matches(def, ty, registers),
            Self::Sort(sort) => sort == Sort::Any || sort == def.sort(),
            Self::Constant(inner) => def.is_constant() && inner.matches(def, ty, registers),
            Self::Fixed(inner) => def.is_constant() && !def.is_spec_constant() && inner.matches(def, ty, registers),
            Self::DefinedBy(serials) => {
                let entry = if def.sort() == Sort::Value { def.inst().entry() } else { def.op().entry() };
                entry.is_some_and(|entry| serials.contains(&entry.serial))
            }
        }
    }
}
