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
    /// The type within all its arrays.
    pub innermost: Id,
    /// A struct within it that gives a member a Location.
    pub located: Option<Id>,
    /// A struct within it that says how a member is interpolated.
    pub interpolated: Option<Id>,
    /// Whether it holds an integer or a 64-bit floating-point number.
    pub is_discrete: bool,
    /// Whether it holds anything but numbers.
    pub is_foreign: bool,
}

/// By type. Filled when first asked for.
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

    pub fn of(&mut self, ty: Type) -> Footprint {
        if self.0.is_empty() {
            ty.module.types().for_each(|next| self.0.push(self.measure(next)));
        }
        self.known(ty)
    }

    /// The type within all of its arrays.
    pub fn innermost<'m>(&mut self, ty: Type<'m>) -> Type<'m> {
        if ty.is_array() { ty.module.def(self.of(ty).innermost).as_type() } else { ty }
    }

    fn known(&self, ty: Type) -> Footprint {
        self.0.get(ty.index()).copied().unwrap_or_default()
    }

    fn measure(&self, ty: Type) -> Footprint {
        let (empty, count) = (Footprint { innermost: ty.id(), ..Footprint::default() }, ty.count().unwrap_or(1));
        let located = ty.any_member_has(Decoration::Location).then(|| ty.id());
        let interpolated = TOP_LEVEL.iter().any(|&kind| ty.any_member_has(kind)).then(|| ty.id());
        let repeated = |element: Footprint| Footprint {
            locations: element.locations.saturating_mul(count),
            bytes: element.bytes.saturating_mul(count),
            ..element
        };
        match ty.op() {
            Op::TypeInt | Op::TypeFloat | Op::TypeVector | Op::TypeVectorIdEXT if ty.is_made_of(Scalars::NUMBER) => {
                Footprint {
                    locations: components(ty).unwrap_or(1).div_ceil(4),
                    bytes: (ty.width() / 8).saturating_mul(count),
                    is_discrete: ty.is_made_of(Scalars::INT) || ty.width() == 64,
                    ..empty
                }
            }
            Op::TypeMatrix => Footprint { innermost: ty.id(), ..repeated(self.known(ty.element())) },
            Op::TypeArray => repeated(self.known(ty.element())),
            Op::TypeRuntimeArray => Footprint { is_foreign: true, ..self.known(ty.element()) },
            Op::TypeStruct => ty.members().fold(Footprint { located, interpolated, ..empty }, |sum, member| {
                let (part, alignment) = (self.known(member), if holds_64_bits(member) { 8 } else { 1 });
                Footprint {
                    locations: sum.locations.saturating_add(part.locations),
                    bytes: sum.bytes.checked_next_multiple_of(alignment).unwrap_or(u32::MAX).saturating_add(part.bytes),
                    located: sum.located.or(part.located),
                    interpolated: sum.interpolated.or(part.interpolated),
                    is_discrete: sum.is_discrete || part.is_discrete,
                    is_foreign: sum.is_foreign || part.is_foreign,
                    ..sum
                }
            }),
            _ if ty.storage() == Some(StorageClass::PhysicalStorageBuffer) => {
                Footprint { locations: 1, bytes: 8, ..empty }
            }
            _ => Footprint { is_foreign: ty.is_known(), ..empty },
        }
    }
}
