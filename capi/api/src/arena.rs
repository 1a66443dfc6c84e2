//! Owns what the pointers of a report point to.

use std::any::Any;
use std::ffi::c_char;

use spvet_c_common::c_string;

/// Each item stays at its address until the arena is dropped.
#[derive(Default)]
pub struct Arena(Vec<Box<dyn Any>>);

impl Arena {
    fn array<T: 'static>(&mut self, items: Vec<T>) -> *const T {
        let start = items.as_ptr();
        self.0.push(Box::new(items));
        start
    }

    pub fn one<T: 'static>(&mut self, item: T) -> *const T {
        self.array(vec![item])
    }

    pub fn string(&mut self, text: &str) -> *const c_char {
        self.array(c_string(text).into_bytes_with_nul()).cast()
    }

    /// A pointer for each item, and then a null.
    pub fn list<Item, T: 'static>(
        &mut self,
        items: impl IntoIterator<Item = Item>,
        mut keep: impl FnMut(&mut Self, Item) -> *const T,
    ) -> *const *const T {
        let pointers = items.into_iter().map(|item| keep(self, item)).chain([std::ptr::null()]).collect();
        self.array(pointers)
    }
}
