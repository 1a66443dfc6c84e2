//! Sorts that take little code. Each use of a slice's own sort adds 4 to 9 KB, which only long, hot lists earn.

use alloc::collections::BinaryHeap;
use alloc::vec::Vec;
use core::cmp::Ordering;

use super::ids::Offset;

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
