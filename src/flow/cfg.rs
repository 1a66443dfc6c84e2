//! The control-flow graph of one function. Its nodes are the function's blocks, numbered from 0.

use core::ops::Range;

use super::{Dominators, Graph, Node, Workspace};
use crate::grammar::{Op, Sort};
use crate::module::{Arg, Block, BlockIndex, Def, Function, Inst, Module, Offset};

#[derive(Default)]
pub struct Cfg {
    blocks: Range<u32>,
    pub successors: Graph,
    /// Empty until [`Self::link_back`].
    pub predecessors: Graph,
    pub dominators: Dominators,
    pub workspace: Workspace,
    /// Whether every block has a terminator, and every branch leads to a block of this function.
    pub is_sound: bool,
    /// Whether it is one block that returns.
    pub is_straight: bool,
}

/// The label operands of a terminator.
#[inline(always)]
pub fn branch_targets(terminator: Inst<'_>) -> impl Iterator<Item = Arg<'_>> + Clone {
    let (first, end, step) = match terminator.op {
        Op::Branch => (1, 2, 1),
        Op::BranchConditional => (2, 4, 1),
        Op::Switch => (2, terminator.words.len(), 1 + terminator.number_words()),
        _ => (0, 0, 1),
    };
    (first..end).step_by(step).map(move |place| terminator.at(place))
}

impl Cfg {
    pub fn build(&mut self, module: &Module, function: &Function) {
        (self.blocks, self.is_sound) = (function.blocks.clone(), true);
        let is_straight = match *self.blocks(module) {
            [Block { merge: Offset::NONE, terminator, .. }] => {
                matches!(module.inst(terminator).op, Op::Return | Op::ReturnValue)
            }
            _ => false,
        };
        // Most functions are straight, and they all have the same graph.
        if !(core::mem::replace(&mut self.is_straight, is_straight) && is_straight) {
            self.connect(module);
        }
    }

    #[inline(never)]
    fn connect(&mut self, module: &Module) {
        self.successors.clear();
        for block in self.blocks(module) {
            let terminator = module.inst(block.terminator);
            self.is_sound &= !terminator.words.is_empty();
            self.successors.push(branch_targets(terminator).filter_map(|target| {
                let node = labelled(&self.blocks, target.def());
                self.is_sound &= node.is_some();
                node
            }));
        }
        self.predecessors.clear();
        self.dominators.compute(&self.successors, &mut self.workspace);
    }

    /// Finds the predecessors, which few functions need.
    #[inline]
    pub fn link_back(&mut self) {
        if self.predecessors.node_count() == 0 {
            self.predecessors.reverse(&self.successors);
        }
    }

    /// By node.
    #[inline]
    pub fn blocks<'m>(&self, module: &'m Module) -> &'m [Block] {
        &module.blocks[self.blocks.start as usize..self.blocks.end as usize]
    }

    /// The node of a block, if it belongs to this function.
    #[inline]
    pub fn node(&self, block: BlockIndex) -> Option<Node> {
        self.blocks.contains(&block.0).then(|| block.0 - self.blocks.start)
    }

    /// The node that an id labels, if it is a label of this function.
    #[inline]
    pub fn labelled(&self, label: Def) -> Option<Node> {
        labelled(&self.blocks, label)
    }

    #[inline]
    pub fn block(&self, node: Node) -> BlockIndex {
        BlockIndex(self.blocks.start + node)
    }

    #[inline]
    pub fn nodes(&self) -> Range<Node> {
        0..self.blocks.end - self.blocks.start
    }

    #[inline]
    fn record(&self, module: &Module, node: Node) -> Block {
        module.blocks.get(self.block(node).0 as usize).copied().unwrap_or_default()
    }

    pub fn label<'m>(&self, module: &'m Module, node: Node) -> Def<'m> {
        module.inst(self.record(module, node).label).result()
    }

    /// The merge instruction of a block; one without words if it has none.
    #[inline]
    pub fn merge<'m>(&self, module: &'m Module, node: Node) -> Inst<'m> {
        module.inst(self.record(module, node).merge)
    }

    #[inline]
    pub fn terminator<'m>(&self, module: &'m Module, node: Node) -> Inst<'m> {
        module.inst(self.record(module, node).terminator)
    }

    /// False if either block is unreachable or belongs to another function.
    #[inline]
    pub fn dominates(&self, above: BlockIndex, below: BlockIndex) -> bool {
        self.dominators.dominates(above.0.wrapping_sub(self.blocks.start), below.0.wrapping_sub(self.blocks.start))
    }

    #[inline]
    pub fn is_reachable(&self, block: BlockIndex) -> bool {
        self.dominators.is_reachable(block.0.wrapping_sub(self.blocks.start))
    }
}

#[inline]
fn labelled(blocks: &Range<u32>, label: Def) -> Option<Node> {
    (label.sort() == Sort::Label && blocks.contains(&label.block().0)).then(|| label.block().0 - blocks.start)
}
