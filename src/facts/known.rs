//! The facts of one module. The tables among them are filled only for a module that asks.

use super::constants::defaults::Defaults;
use super::likeness::Likenesses;
use super::pointers::Trails;
use super::sizes::Sizes;
use super::types::{TypeTable, storage_only};
use crate::module::{Module, Traits};

#[derive(Default)]
pub struct Facts {
    pub types: TypeTable,
    pub likeness: Likenesses,
    pub pointers: Trails,
    pub defaults: Defaults,
    pub sizes: Sizes,
    /// The narrow numbers that the module can store but not compute with.
    pub storage_only: Traits,
}

impl Facts {
    pub fn reset(&mut self, module: &Module) {
        self.types.clear();
        self.likeness.clear();
        self.pointers.clear();
        self.defaults.clear();
        self.sizes.clear();
        self.storage_only = storage_only(module);
    }
}
