//! Side tables with an entry for each type, filled only for a module that asks.

use alloc::vec::Vec;

use crate::module::Type;

/// The entry of `ty`. An empty table is filled first: `new` makes each entry, given those of the earlier types.
#[inline]
pub fn look_up<T: Copy + Default>(table: &mut Vec<T>, ty: Type, new: impl Fn(Type, &[T]) -> T) -> T {
    if table.is_empty() {
        ty.module.types().for_each(|ty| table.push(new(ty, table)));
    }
    entry(table, ty)
}

/// The default for a type that the table has not reached, which only a pointee can be.
#[inline]
pub fn entry<T: Copy + Default>(table: &[T], ty: Type) -> T {
    table.get(ty.index()).copied().unwrap_or_default()
}
