//! Sorts and a map that take little code. Each use of a slice's own sort, and each type of B-tree, adds 4 to 9 KB to the
//! library, which only long and hot lists earn.

use alloc::collections::BinaryHeap;
use alloc::vec::Vec;
use core::cmp::Ordering;

use crate::module::ids::{Id, Offset};

/// Allocates nothing, and is not stable.
#[inline]
pub fn heap_sort<T: Ord>(list: &mut Vec<T>) {
    if !list.is_sorted() {
        *list = BinaryHeap::from(core::mem::take(list)).into_sorted_vec();
    }
}

/// Sorts instructions by `order`, and equal ones by their places.
#[inline(never)]
pub fn sort_instructions(offsets: &mut [Offset], order: &dyn Fn(Offset, Offset) -> Ordering) {
    offsets.sort_unstable_by(|&a, &b| order(a, b).then(a.cmp(&b)));
}

/// What is ordered as a number.
pub trait Key: Copy {
    fn number(self) -> u64;
}

impl Key for bool {
    fn number(self) -> u64 {
        self.into()
    }
}

impl Key for u32 {
    fn number(self) -> u64 {
        self.into()
    }
}

impl Key for u64 {
    fn number(self) -> u64 {
        self
    }
}

impl Key for usize {
    fn number(self) -> u64 {
        self as u64
    }
}

impl Key for Id {
    fn number(self) -> u64 {
        self.into()
    }
}

/// Both must fit 32 bits.
impl<A: Key, B: Key> Key for (A, B) {
    fn number(self) -> u64 {
        self.0.number() << 32 | self.1.number()
    }
}

/// A stable sort. It allocates, since it sorts the keys, in code that all callers share, and then moves the items.
pub fn sort_by_key<T, K: Key>(items: &mut [T], key: impl Fn(&T) -> K) {
    items.sort_by_cached_key(|item| key(item).number());
}

/// A map that is filled at once, since each addition goes through all of it. Of entries with one key, the last stays.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SortedMap<K, V>(Vec<(K, V)>);

impl<K: Key, V> SortedMap<K, V> {
    pub fn get(&self, key: K) -> Option<&V> {
        self.place(key).ok().map(|place| &self.0[place].1)
    }

    pub fn insert(&mut self, key: K, value: V) {
        match self.place(key) {
            Ok(place) => self.0[place].1 = value,
            Err(place) => self.0.insert(place, (key, value)),
        }
    }

    pub fn append(&mut self, other: Self) {
        *self = self.0.drain(..).chain(other.0).collect();
    }

    /// By rising key.
    pub fn entries(&self) -> &[(K, V)] {
        &self.0
    }

    fn place(&self, key: K) -> Result<usize, usize> {
        self.0.binary_search_by_key(&key.number(), |(known, _)| known.number())
    }
}

impl<K: Key, V> From<Vec<(K, V)>> for SortedMap<K, V> {
    fn from(mut entries: Vec<(K, V)>) -> Self {
        // The sort is stable, and `dedup` keeps the first.
        entries.reverse();
        sort_by_key(&mut entries, |(key, _)| *key);
        entries.dedup_by_key(|(key, _)| key.number());
        Self(entries)
    }
}

impl<K: Key, V> FromIterator<(K, V)> for SortedMap<K, V> {
    fn from_iter<T: IntoIterator<Item = (K, V)>>(entries: T) -> Self {
        Vec::from_iter(entries).into()
    }
}

impl<K, V> Default for SortedMap<K, V> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

#[cfg(test)]
mod tests {
    use super::SortedMap;

    #[test]
    fn the_last_entry_for_a_key_stays() {
        let mut map = SortedMap::from_iter([(3_u32, 'a'), (1, 'b'), (3, 'c'), (5, 'd')]);
        map.append(SortedMap::from_iter([(1, 'e'), (0, 'f')]));
        map.insert(5, 'g');
        map.insert(2, 'h');
        assert_eq!(map.entries(), [(0, 'f'), (1, 'e'), (2, 'h'), (3, 'c'), (5, 'g')]);
        assert_eq!([map.get(3), map.get(4)], [Some(&'c'), None]);
    }
}
