//! How much of an interface each type takes.

use alloc::vec::Vec;

use super::varyings::TOP_LEVEL;
use crate::grammar::{Decoration, Op, StorageClass};
use crate::module::{Id, Scalars, Traits, Type};

#[derive(Clone, Copy, Default)]
pub struct Footprint {
    /// An array whose length waits for specialization counts as one element.
    pub locations: u32,
    /// Its size when captured by transform feedback.
    pub bytes: u32,
    /// A struct within it that gives a member a Location.
    pub located: Option<Id>,
    /// A struct within it that says how a member is interpolated.
    pub interpolated: Option<Id>,
    /// Whether it holds an integer or a 64-bit floating-point number.
    pub is_discrete: bool,
    /// Whether it holds anything but numbers.
    pub is_foreign: bool,
}

/// By type, for arrays and structs. Filled when first asked for.
#[derive(Default)]
pub struct Footprints(Vec<Footprint>);

pub fn holds_64_bits(ty: Type) -> bool {
    ty.contains(Traits::INT64 | Traits::FLOAT64)
}

/// How many 32-bit components a scalar or vector takes.
pub fn components(ty: Type) -> Option<u32> {
    let count = ty.count().filter(|_| ty.lane().is(Scalars::NUMBER))?;
    Some(count.saturating_mul(if ty.width() == 64 { 2 } else { 1 }))
}

impl Footprints {
    pub fn clear(&mut self) {
        self.0.clear();
    }

    #[inline]
    pub fn of(&mut self, ty: Type) -> Footprint {
        if ty.is_aggregate() && self.0.is_empty() {
            self.0.resize(ty.module.types().len(), Footprint::default());
            ty.module.aggregates().for_each(|next| self.0[next.index()] = self.measure(next));
        }
        self.known(ty)
    }

    fn known(&self, ty: Type) -> Footprint {
        match ty.op() {
            _ if ty.is_aggregate() => self.0.get(ty.index()).copied().unwrap_or_default(),
            Op::TypeMatrix => Footprint::plain(ty.element()).repeated(ty),
            _ => Footprint::plain(ty),
        }
    }

    fn measure(&self, aggregate: Type) -> Footprint {
        match aggregate.op() {
            Op::TypeArray => return self.known(aggregate.element()).repeated(aggregate),
            Op::TypeRuntimeArray => return Footprint { is_foreign: true, ..self.known(aggregate.element()) },
            _ => {}
        }
        let located = aggregate.any_member_has(Decoration::Location).then(|| aggregate.id());
        let interpolated = TOP_LEVEL.iter().any(|&kind| aggregate.any_member_has(kind)).then(|| aggregate.id());
        aggregate.members().fold(Footprint { located, interpolated, ..Footprint::default() }, |sum, member| {
            let (part, alignment) = (self.known(member), if holds_64_bits(member) { 8 } else { 1 });
            Footprint {
                locations: sum.locations.saturating_add(part.locations),
                bytes: sum.bytes.checked_next_multiple_of(alignment).unwrap_or(u32::MAX).saturating_add(part.bytes),
                located: sum.located.or(part.located),
                interpolated: sum.interpolated.or(part.interpolated),
                is_discrete: sum.is_discrete || part.is_discrete,
                is_foreign: sum.is_foreign || part.is_foreign,
            }
        })
    }
}

impl Footprint {
    /// Of a type without columns, elements or members.
    fn plain(ty: Type) -> Self {
        match ty.op() {
            Op::TypeInt | Op::TypeFloat | Op::TypeVector | Op::TypeVectorIdEXT if ty.is_made_of(Scalars::NUMBER) => {
                Self {
                    locations: components(ty).unwrap_or(1).div_ceil(4),
                    bytes: (ty.width() / 8).saturating_mul(ty.count().unwrap_or(1)),
                    is_discrete: ty.is_made_of(Scalars::INT) || ty.width() == 64,
                    ..Self::default()
                }
            }
            _ if ty.storage() == Some(StorageClass::PhysicalStorageBuffer) => {
                Self { locations: 1, bytes: 8, ..Self::default() }
            }
            _ => Self { is_foreign: ty.is_known(), ..Self::default() },
        }
    }

    /// Once for each column or element of `whole`.
    fn repeated(self, whole: Type) -> Self {
        let count = whole.count().unwrap_or(1);
        Self { locations: self.locations.saturating_mul(count), bytes: self.bytes.saturating_mul(count), ..self }
    }
}
