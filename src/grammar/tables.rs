//! The grammar's tables, and the records that only they use.

use core::fmt;

use phf_shared::PhfBorrow;

use super::entry::{Category, Entry, Operand, Quantity};
use super::enum_set::{EnumSet, Member};
use super::names::{self, Capability, ExecutionModel, Extension, Op, OperandKind, StorageClass};
use super::pool::{List, Pooled, Str};
use super::version::Version;

/// The core instructions, those of an extended set, or the enumerants of a kind.
#[derive(Clone, Copy)]
pub struct Family {
    /// Sorted by value.
    pub entries: List<Entry>,
    /// The serial numbers of the lowest values, which need no search.
    pub low: List<u16>,
    /// Its place in `BY_NAME`.
    pub by_name: u16,
}

/// The key that finds an entry by name.
pub struct EntryName {
    pub serial: u16,
    /// Counts its aliases from 1; 0 is its current name.
    alias: u8,
}

impl PhfBorrow<str> for EntryName {
    fn borrow(&self) -> &str {
        let entry = &ENTRIES[usize::from(self.serial)];
        self.alias.checked_sub(1).map_or(entry.name(), |alias| entry.aliases()[usize::from(alias)])
    }
}

/// The key that finds an extension: its place in `EXTENSIONS`.
pub struct ExtensionName(pub u16);

impl PhfBorrow<str> for ExtensionName {
    fn borrow(&self) -> &str {
        EXTENSIONS[usize::from(self.0)].get()
    }
}

pub struct KindInfo {
    pub name: Str,
    pub category: Category,
    pub enumerants: Family,
}

pub struct SetInfo {
    pub name: Str,
    /// Whether an import adds a version to `name`.
    pub versioned: bool,
    /// Whether `name` comes from the grammar's file name, which has no capitals.
    pub guessed: bool,
    pub revision: u32,
    pub instructions: Family,
}

/// A `list` of opcodes in the rule files, as its place in [`OP_SETS`].
#[derive(Clone, Copy)]
pub struct OpSet(pub u16);

pub static OP_SETS: &[EnumSet<Op, { INSTRUCTION_COUNT.div_ceil(64) }>] = &generated!(pool "op_sets");

pub type Capabilities = EnumSet<Capability, { Capability::COUNT.div_ceil(64) }>;
pub type Extensions = EnumSet<Extension, { Extension::COUNT.div_ceil(64) }>;
pub type Models = EnumSet<ExecutionModel, { ExecutionModel::COUNT.div_ceil(64) }>;
pub type StorageClasses = EnumSet<StorageClass, { StorageClass::COUNT.div_ceil(64) }>;

impl Pooled for Entry {
    #[inline]
    fn pool() -> &'static [Self] {
        ENTRIES
    }
}

pooled!(Operand, "operands");
pooled!(Capability, "capabilities");
pooled!(Extension, "extensions");
pooled!(&'static str, "aliases");
pooled!(u16, "serials");

impl Member for Extension {
    const COUNT: usize = EXTENSIONS.len();

    #[inline]
    fn place(self) -> usize {
        self.0.into()
    }

    fn at(place: usize) -> Self {
        Self(place as u16)
    }
}

macro_rules! value_methods {
    ($name:ident) => {
        impl names::$name {
            /// Looks a name or an alias up.
            pub fn from_name(name: &str) -> Option<Self> {
                OperandKind::$name.enumerant_named(name).map(|entry| Self(entry.value))
            }

            /// What the grammar says of this value, if it knows it.
            #[inline]
            pub fn entry(self) -> Option<&'static Entry> {
                OperandKind::$name.enumerant(self.0)
            }
        }

        impl fmt::Display for names::$name {
            fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
                OperandKind::$name.write(self.0, out)
            }
        }

        impl fmt::Debug for names::$name {
            fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
                OperandKind::$name.write(self.0, out)
            }
        }
    };
}

macro_rules! set_member {
    ($name:ident, $count:literal, $places:expr) => {
        impl Member for $name {
            const COUNT: usize = $count;

            #[inline]
            fn place(self) -> usize {
                static PLACES: &[u16] = &$places;
                PLACES.get(self.0 as usize).map_or(u16::MAX, |&place| place).into()
            }

            fn at(place: usize) -> Self {
                Self(OperandKind::$name.enumerants()[place].value)
            }
        }
    };
}

include!(generated!(path "tables"));
include!(generated!(path "exported_lists"));
