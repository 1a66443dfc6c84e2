//! The numbers that a device gives.

use core::fmt;

use super::shape::Shape;
use super::tables::{Bound, LIMITS, Limit, LimitRow, MINIMUMS, Member};
use crate::sorted::{Key, SortedMap};

impl Limit {
    fn row(self) -> &'static LimitRow {
        &LIMITS[usize::from(self.0)]
    }

    pub fn member(self) -> Member {
        self.row().member
    }

    pub fn bound(self) -> Bound {
        self.row().bound
    }

    /// Its place in an array or an extent.
    pub fn component(self) -> usize {
        (self.0 - self.member().row().indexes.indexes().start).into()
    }

    /// The first value that Vulkan guarantees for it, under whatever condition.
    pub fn guaranteed(self) -> Option<i64> {
        MINIMUMS.iter().find(|(_, limit, _)| *limit == self).map(|(.., value)| *value)
    }

    /// Whether its type has room for a value.
    pub fn can_be(self, value: i64) -> bool {
        (self.row().least.into()..=self.row().most).contains(&value)
    }

    /// Whether the value `offered` offers all that `needed` does.
    pub fn covers(self, offered: i64, needed: i64) -> bool {
        match self.bound() {
            Bound::Upper => offered >= needed,
            Bound::Lower => offered <= needed,
        }
    }
}

/// `maxTexelOffset`, `maxComputeWorkGroupSize[0]` or `maxBlockMatchRegion.width`; with `{:#}`, after its structure.
impl fmt::Display for Limit {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let row = self.member().row();
        self.member().fmt(out)?;
        match (row.shape, self.component()) {
            (Shape::Array, component) => write!(out, "[{component}]"),
            (Shape::Extent, 0) => out.write_str(".width"),
            (Shape::Extent, _) => out.write_str(".height"),
            _ => Ok(()),
        }
    }
}

impl fmt::Debug for Limit {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{self}")
    }
}

impl Key for Limit {
    fn number(self) -> u64 {
        self.0.into()
    }
}

/// A value for each of some limits.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct LimitValues(pub SortedMap<Limit, i64>);

impl LimitValues {
    pub fn get(&self, limit: Limit) -> Option<i64> {
        self.0.get(limit).copied()
    }

    pub fn iter(&self) -> impl Iterator<Item = (Limit, i64)> + Clone {
        self.0.entries().iter().copied()
    }

    /// Keeps whichever of the old and the new value offers more.
    pub fn widen(&mut self, limit: Limit, value: i64) {
        if self.get(limit).is_none_or(|old| limit.covers(value, old)) {
            self.0.insert(limit, value);
        }
    }
}
