//! Where the invocations of one function part and meet again.
//!
//! They meet at a block that every path from the parting passes: at the merge block of a construct that nothing else
//! leaves, or at a continue target. A return or a kill on the way keeps them apart, and so does a divergent exit from
//! a loop, for all of its iterations.

use alloc::vec::Vec;

use crate::facts::flow::{Cfg, Dominators, Graph, Node};
use crate::grammar::Op;
use crate::limits::FOLLOWED_BLOCKS;
use crate::module::{Function, Module};

/// How invocations come to a block.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Entry {
    /// From its predecessors, each by its own branch.
    #[default]
    Apart,
    /// All that have passed this earlier block come.
    With(Node),
    /// All that have entered the loop of this header come.
    AfterLoop(Node),
}

#[derive(Clone, Copy, Default)]
struct Place {
    entry: Entry,
    /// The header that names it as its merge block.
    header: Option<Node>,
    /// Of a loop header: its merge block.
    loop_merge: Option<Node>,
    /// The header of the innermost loop that holds it, other than its own.
    loop_around: Option<Node>,
    /// Its predecessor, if it has just one besides a back edge.
    only_parent: Option<Node>,
}

/// Something that decides which invocations reach a block.
#[derive(Clone, Copy)]
pub enum Decider {
    /// The branch that ends this block.
    Branch(Node),
    /// The iteration in which each comes to this merge block of a loop.
    LoopExit(Node),
    /// Anything that decides it for this block.
    Everything(Node),
}

#[derive(Default)]
pub struct Control {
    pub cfg: Cfg,
    places: Vec<Place>,
    /// The graph with the function's exit as node 0, so that each block is one higher; and the same reversed.
    to_exit: Graph,
    from_exit: Graph,
    post_dominators: Dominators,
}

impl Control {
    /// `cfg` must have been reset for the module.
    pub fn build(&mut self, module: &Module, function: &Function) {
        self.cfg.build(module, function);
        self.cfg.link_back();
        self.places.clear();
        self.places.resize(self.cfg.nodes().len(), Place::default());
        for node in self.cfg.dominators.top_down() {
            let merge = self.cfg.merge(module, node);
            if let Some(target) = merge.arg(0).present().and_then(|label| self.cfg.labelled(label.def())) {
                self.places[target as usize].header = Some(node);
                self.places[node as usize].loop_merge = (merge.op == Op::LoopMerge).then_some(target);
            }
        }
        self.find_post_dominators(module);
        for node in self.cfg.dominators.top_down() {
            let first = self.parents(node).next();
            let only_parent = first.filter(|&first| self.parents(node).all(|parent| parent == first));
            let (entry, loop_around) = (self.find_entry(node), self.find_loop_around(node));
            self.places[node as usize] = Place { entry, loop_around, only_parent, ..self.place(node) };
        }
    }

    /// A loop can always end, so that its blocks lead to the exit. No path ends in an OpUnreachable.
    fn find_post_dominators(&mut self, module: &Module) {
        self.to_exit.clear();
        self.to_exit.push([]);
        for node in self.cfg.nodes() {
            let (successors, place) = (self.cfg.successors.edges(node), self.place(node));
            let is_dead_end = self.cfg.terminator(module, node).op == Op::Unreachable && place.header.is_none();
            let exit = (successors.is_empty() && !is_dead_end).then_some(0);
            self.to_exit.push(successors.iter().chain(&place.loop_merge).map(|next| next + 1).chain(exit));
        }
        self.from_exit.reverse(&self.to_exit);
        self.post_dominators.compute(&self.from_exit, &mut self.cfg.workspace);
    }

    fn find_entry(&self, node: Node) -> Entry {
        let follows = |earlier: &Node| self.post_dominators.dominates(node + 1, earlier + 1);
        match (self.place(node).header.filter(follows), self.cfg.dominators.immediate(node).filter(follows)) {
            (Some(header), _) if self.is_loop(header) => Entry::AfterLoop(header),
            (Some(earlier), _) => Entry::With(earlier),
            (None, Some(earlier)) if self.ended_loop(node).is_none() => Entry::With(earlier),
            _ => Entry::Apart,
        }
    }

    fn find_loop_around(&self, node: Node) -> Option<Node> {
        match self.ended_loop(node) {
            Some(header) => self.place(header).loop_around,
            None => self.innermost_loop(self.cfg.dominators.immediate(node)?),
        }
    }

    fn innermost_loop(&self, node: Node) -> Option<Node> {
        if self.is_loop(node) { Some(node) } else { self.place(node).loop_around }
    }

    fn place(&self, node: Node) -> Place {
        self.places.get(node as usize).copied().unwrap_or_default()
    }

    fn is_loop(&self, node: Node) -> bool {
        self.place(node).loop_merge.is_some()
    }

    pub fn entry(&self, node: Node) -> Entry {
        self.place(node).entry
    }

    /// The header of the loop whose merge block this is.
    pub fn ended_loop(&self, node: Node) -> Option<Node> {
        self.place(node).header.filter(|&header| self.is_loop(header))
    }

    /// Its reachable predecessors, without those of back edges.
    pub fn parents(&self, node: Node) -> impl Iterator<Item = Node> {
        let tree = &self.cfg.dominators;
        let predecessors = self.cfg.predecessors.edges(node).iter().copied();
        predecessors.filter(move |&parent| tree.is_reachable(parent) && !tree.dominates(node, parent))
    }

    /// The blocks that branch back to it.
    pub fn latches(&self, node: Node) -> impl Iterator<Item = Node> {
        self.cfg.predecessors.edges(node).iter().copied().filter(move |&it| self.cfg.dominators.dominates(node, it))
    }

    /// The merge blocks of the loops that hold `inner` and that have ended before `later`.
    pub fn loops_left(&self, inner: Node, later: Node) -> impl Iterator<Item = Node> {
        let loops = core::iter::successors(self.innermost_loop(inner), |&header| self.place(header).loop_around);
        let merges = loops.take(FOLLOWED_BLOCKS).filter_map(|header| self.place(header).loop_merge);
        merges.take_while(move |&merge| self.cfg.dominators.dominates(merge, later))
    }

    /// Whether `outer` dominates `inner`, with no loop ending in between.
    fn encloses(&self, outer: Node, inner: Node) -> bool {
        self.cfg.dominators.dominates(outer, inner) && self.loops_left(outer, inner).next().is_none()
    }

    /// A block that encloses both: the nearest, if that is near.
    pub fn enclosing(&self, one: Node, other: Node) -> Node {
        let outward = |&node: &Node| match self.entry(node) {
            Entry::With(earlier) | Entry::AfterLoop(earlier) => Some(earlier),
            Entry::Apart => self.cfg.dominators.immediate(node),
        };
        let mut candidates = core::iter::successors(Some(one), outward).take(FOLLOWED_BLOCKS);
        candidates.find(|&node| self.encloses(node, other) && self.encloses(node, one)).unwrap_or(0)
    }

    /// What decides which of the invocations that meet at `home` have passed `node`.
    ///
    /// A break does not count while `home` is in its loop, since those who take it do not come.
    pub fn deciders(&self, mut node: Node, home: Node, mut visit: impl FnMut(Decider)) {
        let mut has_passed_loop = false;
        for _ in 0..FOLLOWED_BLOCKS {
            if !has_passed_loop && self.encloses(node, home) {
                return;
            }
            let Place { entry, loop_merge, only_parent, .. } = self.place(node);
            if let Some(merge) = loop_merge.filter(|_| !has_passed_loop) {
                visit(Decider::LoopExit(merge));
            }
            has_passed_loop = matches!(entry, Entry::AfterLoop(_));
            node = match (entry, only_parent) {
                (Entry::With(earlier) | Entry::AfterLoop(earlier), _) => earlier,
                (Entry::Apart, Some(parent)) => {
                    if !self.only_breaks_off(parent, node) {
                        visit(Decider::Branch(parent));
                    }
                    parent
                }
                (Entry::Apart, None) => break,
            };
        }
        visit(Decider::Everything(node));
    }

    /// Whether `block` chooses between `next` and leaving its loop.
    fn only_breaks_off(&self, block: Node, next: Node) -> bool {
        let Some(merge) = self.innermost_loop(block).and_then(|header| self.place(header).loop_merge) else {
            return false;
        };
        let leaves = |node: Node| node == merge || self.cfg.successors.edges(node) == [merge];
        matches!(*self.cfg.successors.edges(block), [one, other] if !leaves(next) && (leaves(one) || leaves(other)))
    }
}
