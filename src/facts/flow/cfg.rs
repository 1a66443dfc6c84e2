//! The control-flow graph of one function. Its nodes are the function's blocks, numbered from 0.

use alloc::vec::Vec;
use core::ops::Range;

use super::dominators::{Dominators, Workspace};
use super::graph::{Graph, Node};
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
    /// By block of the module: the positions of the blocks that it dominates. The module's own scope dominates all.
    spans: Vec<Span>,
    /// That of the current block.
    position: u32,
}

#[derive(Clone, Copy, Default)]
struct Span {
    start: u32,
    size: u32,
}

/// The position outside functions, and in unreachable blocks.
const NOWHERE: u32 = u32::MAX - 1;

/// The label operands of a terminator.
#[inline]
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
    pub fn reset(&mut self, module: &Module) {
        self.spans.clear();
        self.spans.resize(module.blocks.len(), Span::default());
        self.spans[0].size = u32::MAX;
        self.leave();
    }

    /// Makes a block of this function the current one.
    #[inline]
    pub fn enter(&mut self, block: BlockIndex) {
        self.position =
            self.spans.get(block.0 as usize).filter(|span| span.size != 0).map_or(NOWHERE, |span| span.start);
    }

    pub fn leave(&mut self) {
        self.position = NOWHERE;
    }

    /// Whether a block of any function dominates the current one, or stands for the module's scope.
    #[inline]
    pub fn dominates_current(&self, block: BlockIndex) -> bool {
        self.spans.get(block.0 as usize).is_some_and(|span| self.position.wrapping_sub(span.start) < span.size)
    }

    /// Its first block becomes the current one.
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
        let spans = &mut self.spans[self.blocks.start as usize..self.blocks.end as usize];
        for (span, (start, size)) in spans.iter_mut().zip(self.dominators.intervals()) {
            *span = Span { start: start.wrapping_add(self.blocks.start), size };
        }
        self.enter(BlockIndex(self.blocks.start));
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
