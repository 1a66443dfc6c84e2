//! The blocks whose definitions are at hand, as the checks go through a function.

use alloc::vec::Vec;

use super::Cfg;
use crate::module::{BlockIndex, Module};

/// Holds the module's own scope, the current block and blocks that dominate it. It lacks a dominator only if a block
/// which that does not dominate is listed between the two.
#[derive(Default)]
pub struct Scope {
    /// By block.
    members: Vec<bool>,
    /// Each dominates the next.
    stack: Vec<BlockIndex>,
}

impl Scope {
    pub fn reset(&mut self, module: &Module) {
        self.members.clear();
        self.members.resize(module.blocks.len(), false);
        self.stack.clear();
        self.mark(BlockIndex::MODULE, true);
    }

    #[inline(always)]
    pub fn contains(&self, block: BlockIndex) -> bool {
        self.members.get(block.0 as usize) == Some(&true)
    }

    /// Goes on to a block of the function of `cfg`.
    #[inline]
    pub fn enter(&mut self, block: BlockIndex, cfg: &Cfg) {
        while let Some(left) = self.stack.pop_if(|&mut above| !cfg.dominates(above, block)) {
            self.mark(left, false);
        }
        self.stack.push(block);
        self.mark(block, true);
    }

    #[inline]
    pub fn leave_function(&mut self) {
        while let Some(left) = self.stack.pop() {
            self.mark(left, false);
        }
    }

    #[inline]
    fn mark(&mut self, block: BlockIndex, is_member: bool) {
        if let Some(slot) = self.members.get_mut(block.0 as usize) {
            *slot = is_member;
        }
    }
}
