//! The constructs of structured control flow (section 2.11 of the specification), as a tree.
//!
//! The structural graph has an edge from each header to its merge block and its continue target. So if a header
//! dominates these at all, it is their immediate dominator, and likewise a switch for its cases. A block's innermost
//! construct therefore follows from that of its immediate dominator, and one walk finds them all.

use alloc::vec::Vec;

use super::cfg::Cfg;
use super::dominators::Dominators;
use super::graph::{Graph, Link, Node};
use super::search::DepthFirst;
use crate::grammar::Op;
use crate::module::Module;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum ConstructKind {
    /// Stands for the blocks outside all constructs.
    #[default]
    Function,
    Selection,
    Switch,
    Case,
    Loop,
    Continue,
}

impl ConstructKind {
    pub fn noun(self) -> &'static str {
        match self {
            Self::Function => "function",
            Self::Selection => "selection",
            Self::Switch => "switch",
            Self::Case => "case",
            Self::Loop => "loop",
            Self::Continue => "continue construct",
        }
    }
}

/// A place in [`Structure::constructs`]. A construct comes after those around it, and 0 is the function.
pub type ConstructIndex = u32;

#[derive(Clone, Copy, Default)]
pub struct Construct {
    pub kind: ConstructKind,
    /// Its first block.
    pub start: Node,
    /// The block with its merge instruction: for a case that of the switch, for a continue construct that of the loop.
    pub header: Node,
    /// For a continue construct, this is the parent of its loop.
    pub parent: ConstructIndex,
    /// The innermost loop or continue construct that is or holds it, or 0.
    pub cycle: ConstructIndex,
    /// The innermost loop, continue construct or switch that is or holds it, or 0.
    pub breakable: ConstructIndex,
    /// The innermost continue construct that is or holds it, or 0.
    pub continuing: ConstructIndex,
    /// How many headers are open within it.
    pub depth: u32,
}

/// What the merge instructions say of a block.
#[derive(Clone, Copy, Default)]
pub struct Role {
    pub merge: Link,
    /// Present for a loop header.
    pub continue_target: Link,
    /// The first header that has it as its merge block.
    pub merge_of: Link,
    /// Whether a loop that starts at another block continues here.
    pub is_continue_target: bool,
    pub ends_in_switch: bool,
    /// Whether an OpSwitch names it.
    pub is_switch_target: bool,
    /// Its innermost construct, leaving out the one that its own merge instruction opens.
    pub outer: ConstructIndex,
    /// Its innermost construct.
    pub inner: ConstructIndex,
}

impl Role {
    #[inline]
    pub fn is_loop_header(&self) -> bool {
        self.continue_target.get().is_some()
    }
}

#[derive(Default)]
pub struct Structure {
    roles: Vec<Role>,
    pub constructs: Vec<Construct>,
    successors: Graph,
    /// By node: whether an edge of `successors` leads to it.
    is_target: Vec<bool>,
    /// Structural dominance.
    pub dominators: Dominators,
    /// Filled by [`Self::search`].
    pub depth_first: DepthFirst,
    /// The greatest depth of any construct.
    pub deepest: u32,
}

impl Structure {
    /// Reads the merge instructions. Returns whether they all name blocks of the function.
    pub fn declare(&mut self, module: &Module, cfg: &Cfg) -> bool {
        self.roles.clear();
        self.roles.resize(cfg.successors.node_count(), Role::default());
        let mut is_sound = true;
        for node in cfg.nodes() {
            let merge = cfg.merge(module, node);
            let mut target = |index| {
                let target = cfg.labelled(merge.arg(index).def());
                is_sound &= target.is_some();
                target
            };
            let (merge_block, continue_target) = match merge.op {
                Op::LoopMerge => (target(0), target(1)),
                Op::SelectionMerge => (target(0), None),
                _ => (None, None),
            };
            if let Some(block) = merge_block {
                self.roles[node as usize].merge.keep_first(block);
                self.roles[block as usize].merge_of.keep_first(node);
            }
            if let Some(block) = continue_target {
                self.roles[node as usize].continue_target.keep_first(block);
                self.roles[block as usize].is_continue_target |= block != node;
            }
            let ends_in_switch = cfg.terminator(module, node).op == Op::Switch;
            self.roles[node as usize].ends_in_switch = ends_in_switch;
            if ends_in_switch {
                cfg.successors.edges(node).iter().for_each(|&case| self.roles[case as usize].is_switch_target = true);
            }
        }
        is_sound
    }

    /// Finds structural dominance and the constructs, after [`Self::declare`].
    ///
    /// The constructs are those of the specification only if each header dominates the blocks that it declares.
    pub fn analyze(&mut self, cfg: &mut Cfg) {
        self.successors.clear();
        for (node, role) in cfg.nodes().zip(&self.roles) {
            let declared = role.merge.get().into_iter().chain(role.continue_target.get());
            self.successors.push(declared.chain(cfg.successors.edges(node).iter().copied()));
        }
        self.dominators.compute(&self.successors, &mut cfg.workspace);
        if !self.dominators.is_in_order {
            self.search(cfg);
        }

        self.constructs.clear();
        self.constructs.push(Construct::default());
        for node in self.dominators.top_down() {
            let role = self.roles[node as usize];
            let mut open = |kind, header, parent| open(&mut self.constructs, kind, node, header, parent);
            let outer = match self.dominators.immediate(node).map(|above| (above, self.roles[above as usize])) {
                None => 0,
                Some((_, above)) if above.merge.get() == Some(node) => above.outer,
                Some((header, above)) if above.continue_target.get() == Some(node) => {
                    open(ConstructKind::Continue, header, above.outer)
                }
                Some((header, above))
                    if above.ends_in_switch && above.merge.get().is_some() && role.is_switch_target =>
                {
                    open(ConstructKind::Case, header, above.inner)
                }
                Some((_, above)) => above.inner,
            };
            let inner = match role.merge.get() {
                None => outer,
                Some(_) if role.is_loop_header() => open(ConstructKind::Loop, node, outer),
                Some(_) if role.ends_in_switch => open(ConstructKind::Switch, node, outer),
                Some(_) => open(ConstructKind::Selection, node, outer),
            };
            (self.roles[node as usize].outer, self.roles[node as usize].inner) = (outer, inner);
        }
        self.deepest = self.constructs.iter().fold(0, |deepest, construct| construct.depth.max(deepest));
    }

    /// Searches the structural graph, from the first block and then through all unreachable ones.
    #[cold]
    pub fn search(&mut self, cfg: &Cfg) {
        self.is_target.clear();
        self.is_target.resize(self.roles.len(), false);
        let targets = cfg.nodes().flat_map(|node| self.successors.edges(node));
        targets.for_each(|&target| self.is_target[target as usize] = true);
        let sources = cfg.nodes().filter(|&node| !self.is_target[node as usize]);
        self.depth_first.run(&self.successors, [0].into_iter().chain(sources).chain(cfg.nodes()));
    }

    /// Whether an edge closes a cycle.
    #[inline]
    pub fn retreats(&self, from: Node, to: Node) -> bool {
        if self.dominators.is_in_order { to <= from } else { self.depth_first.retreats(from, to) }
    }

    #[inline]
    pub fn role(&self, node: Node) -> &Role {
        &self.roles[node as usize]
    }

    #[inline]
    pub fn construct(&self, index: ConstructIndex) -> &Construct {
        &self.constructs[index as usize]
    }
}

fn open(all: &mut Vec<Construct>, kind: ConstructKind, start: Node, header: Node, parent: ConstructIndex) -> u32 {
    let (own, around) = (all.len() as ConstructIndex, all[parent as usize]);
    let is_cycle = matches!(kind, ConstructKind::Loop | ConstructKind::Continue);
    all.push(Construct {
        kind,
        start,
        header,
        parent,
        cycle: if is_cycle { own } else { around.cycle },
        breakable: if is_cycle || kind == ConstructKind::Switch { own } else { around.breakable },
        continuing: if kind == ConstructKind::Continue { own } else { around.continuing },
        depth: around.depth + u32::from(kind != ConstructKind::Case),
    });
    own
}
