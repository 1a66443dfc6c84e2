//! Matches operands against the patterns of the rule files. All recursion is over the pattern, never the module.

use crate::facts::pointers::is_whole_global;
use crate::grammar::{Decoration, List, Member, Pooled, Sort, StorageClasses, Str};
use crate::module::{Arg, Def, Id, Scalars, Traits, Type};
use crate::report::{Checked, Cite};

include!(generated!(path "exported_patterns"));

/// A place among the nodes. It displays as a noun phrase with its article, such as "a 32-bit integer".
#[derive(Clone, Copy)]
pub struct Pattern(pub u16);

/// `docs/rule-files.md` gives the notation of each variant.
pub enum Node {
    Any,
    Scalar(Scalars, Number),
    /// A scalar, or a vector of such scalars.
    Lanes(Pattern, Number),
    /// A type declared by one of these opcodes, with its element and count.
    Shape(List<u32>, Pattern, Number),
    /// A type whose declaration has one of these words for an argument.
    Declared(u8, List<u32>, Str),
    Struct(List<Pattern>),
    /// An untyped pointer matches every pointee.
    Pointer(Storage, Pattern),
    Holds(Traits),
    /// A type with one of these decorations.
    Decorated(List<u32>),
    /// The type in a register, which it binds if that is empty.
    Same(u8),
    Bind(u8, Pattern),
    OneOf(List<Pattern>),
    All(List<Pattern>),
    Not(Pattern),
    /// A place in [`TESTS`].
    Test(u16, Str),
    /// A pattern with its own words for messages.
    Named(Str, Pattern),
    Sort(Sort),
    /// An operand that names a type, rather than a value of it.
    Type(Pattern),
    Global,
    Constant(Pattern),
    /// A constant that cannot be specialized.
    Fixed(Pattern),
    Equal(Number),
    /// The result of an instruction with one of these serial numbers.
    DefinedBy(List<u32>),
    Rank(Number),
    /// A tensor with a size for each axis.
    Sizes(List<Number>),
    /// A tensor of the shape of the type in a register.
    Shaped(u8),
}

#[derive(Clone, Copy)]
pub enum Number {
    Any,
    OneOf(List<u32>),
    AtMost(u32),
    Variable(u8),
}

#[derive(Clone, Copy)]
pub enum Storage {
    Any,
    OneOf(StorageClasses),
    Variable(u8),
}

static TESTS: &[fn(Type) -> bool] = &generated!(pool "type_tests");

pooled!(Node, "nodes");
pooled!(Pattern, "patterns");
pooled!(Number, "pattern_numbers");

/// The variables of a row: each is 0 while unbound, then a type's id, a number, or a storage class's place plus 1.
#[derive(Clone, Copy, Default)]
pub struct Registers([u32; REGISTERS]);

impl Registers {
    #[inline]
    pub fn bind_result(&mut self, ty: Id) {
        self.0[0] = ty.0;
    }

    pub fn bound(&self, register: u8) -> Option<u32> {
        self.0.get(usize::from(register)).copied().filter(|&value| value != 0)
    }

    /// Binds a register unless it is bound, and returns what it then holds.
    #[inline]
    fn bind(&mut self, register: u8, value: u32) -> u32 {
        let held = &mut self.0[usize::from(register) % REGISTERS];
        if *held == 0 {
            *held = value;
        }
        *held
    }

    #[inline]
    fn unify(&mut self, register: u8, value: u32) -> bool {
        self.bind(register, value) == value
    }
}

impl Number {
    /// A count that waits for specialization is unknown, not unequal.
    #[inline]
    fn matches(self, value: Option<u32>, registers: &mut Registers) -> bool {
        match (self, value) {
            (Self::Any, _) | (_, None) => true,
            (Self::OneOf(values), Some(value)) => values.iter().any(|&allowed| allowed == value),
            (Self::AtMost(most), Some(value)) => value <= most,
            (Self::Variable(register), Some(value)) => registers.unify(register, value),
        }
    }

    fn matches_wide(self, value: Option<u64>, registers: &mut Registers) -> bool {
        self.matches(value.map(|value| value.try_into().unwrap_or(u32::MAX)), registers)
    }
}

impl Pattern {
    #[inline]
    pub fn node(self) -> &'static Node {
        &Node::pool()[usize::from(self.0)]
    }

    /// Whether an operand fits.
    pub fn accepts(self, def: Def) -> bool {
        self.matches(def, def.ty(), &mut Registers::default())
    }

    /// Whether a value of this type would fit.
    pub fn accepts_type(self, ty: Type) -> bool {
        self.matches(ty.def(), ty, &mut Registers::default())
    }

    /// `def` is the operand, and `ty` its type or the part of it in hand.
    #[inline]
    pub fn matches(self, def: Def, ty: Type, registers: &mut Registers) -> bool {
        match *self.node() {
            Node::Any => true,
            Node::Scalar(kinds, width) => ty.is(kinds) && width.matches(Some(ty.width()), registers),
            ref node => node.matches(def, ty, registers),
        }
    }
}

impl Node {
    fn matches(&self, def: Def, ty: Type, registers: &mut Registers) -> bool {
        let has = |values: List<u32>, value: u32| values.iter().any(|&listed| listed == value);
        match *self {
            Self::Any => true,
            Self::Scalar(kinds, width) => ty.is(kinds) && width.matches(Some(ty.width()), registers),
            Self::Same(register) => registers.unify(register, ty.id().0),
            Self::Lanes(component, count) => {
                component.matches(def, ty.lane(), registers) && count.matches(ty.count(), registers)
            }
            Self::Type(inner) => def.sort() == Sort::Type && inner.matches(def, def.as_type(), registers),
            Self::Shape(ops, element, count) => {
                has(ops, ty.op().0.into())
                    && element.matches(def, ty.element(), registers)
                    && count.matches(ty.count(), registers)
            }
            Self::Declared(place, values, _) => has(values, ty.inst().arg(place.into()).word()),
            Self::Struct(members) => {
                let is_as_long = ty.is_struct() && ty.members().len() == members.get().len();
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
            Self::Holds(traits) => ty.contains(traits),
            Self::Decorated(kinds) => kinds.iter().any(|&kind| ty.has(Decoration(kind))),
            Self::Bind(register, inner) => inner.matches(def, ty, registers) && registers.unify(register, ty.id().0),
            Self::OneOf(choices) => choices.iter().any(|choice| {
                let before = *registers;
                choice.matches(def, ty, registers) || {
                    *registers = before;
                    false
                }
            }),
            Self::All(parts) => parts.iter().all(|part| part.matches(def, ty, registers)),
            Self::Not(inner) => !inner.matches(def, ty, &mut { *registers }),
            Self::Test(test, _) => TESTS[usize::from(test)](ty),
            Self::Named(_, inner) => inner.matches(def, ty, registers),
            Self::Sort(sort) => sort == Sort::Any || sort == def.sort(),
            Self::Global => is_whole_global(def),
            Self::Constant(inner) => def.is_constant() && inner.matches(def, ty, registers),
            Self::Fixed(inner) => def.is_constant() && !def.is_spec_constant() && inner.matches(def, ty, registers),
            Self::Equal(number) => number.matches_wide(def.integer(), registers),
            Self::DefinedBy(serials) => has(serials, def.serial().into()),
            Self::Rank(rank) => rank.matches_wide(ty.rank(), registers),
            Self::Sizes(sizes) => {
                ty.rank().is_none_or(|rank| rank == sizes.get().len() as u64)
                    && sizes.iter().enumerate().all(|(axis, size)| size.matches_wide(ty.extent(axis), registers))
            }
            Self::Shaped(_) if ty.rank().is_none() => true,
            Self::Shaped(register) => {
                ty.may_have_shape_of(ty.module.def(Id(registers.bind(register, ty.id().0))).as_type())
            }
        }
    }
}

impl Arg<'_> {
    /// Demands a pattern that a rule file exports.
    #[cfg_attr(feature = "self-check", track_caller)]
    pub fn must_match(self, pattern: Pattern, cite: Cite) -> Checked {
        self.must_be(pattern.accepts(self.def()), pattern, cite)
    }
}
