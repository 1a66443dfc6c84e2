//! Recognizes control flow that is plainly structured: loops, selections and switches whose blocks are listed as they nest.
//!
//! Each construct is then a range of blocks that ends before its merge block, and one pass with a stack shows that
//! every edge is a structured one. It reports nothing, and what fails it may still be valid.

use alloc::vec::Vec;

use super::cfg::Cfg;
use super::graph::Node;
use crate::grammar::Op;
use crate::module::{Module, Offset};
use crate::sorted::heap_sort;

const NONE: Node = Node::MAX;

/// The function, a selection, a case, the body of a loop, or a continue construct.
#[derive(Clone, Copy)]
struct Region {
    /// The first block after it. No two regions have the same.
    end: Node,
    /// Whether any of its blocks may branch to `end`.
    is_open: bool,
    /// Where else they may branch: the merge block of a switch, and the merge block and continue target of a loop.
    exits: [Node; 3],
    /// For a continue construct, the header that its last block branches back to.
    header: Node,
    /// Whether it is or lies in a continue construct.
    continues: bool,
}

#[derive(Default)]
pub struct Nesting {
    /// The regions around the current one.
    around: Vec<Region>,
    /// By node: the end of the region that must hold it, once an edge or a merge instruction has named it.
    homes: Vec<Node>,
    /// The first blocks of the cases of one switch.
    cases: Vec<Node>,
}

impl Nesting {
    /// Succeeds only for a sound graph that breaks no rule of structured control flow, within a limit on its depth.
    pub fn check(&mut self, module: &Module, cfg: &Cfg, deepest: u32) -> Option<()> {
        let mut region =
            Region { end: cfg.nodes().end, is_open: true, exits: [NONE; 3], header: NONE, continues: false };
        self.around.clear();
        self.homes.clear();
        self.homes.resize(cfg.nodes().len(), NONE);
        *self.homes.first_mut()? = region.end;
        for (node, block) in cfg.nodes().zip(cfg.blocks(module)) {
            if node == region.end {
                region = self.around.pop()?;
            }
            let is_switch = Op(*module.words.get(block.terminator.0 as usize)? as u16) == Op::Switch;
            (self.homes[node as usize] == region.end).then_some(())?;
            let mut is_selection = false;
            if block.merge != Offset::NONE {
                let merge = module.inst(block.merge);
                let target = |place| cfg.labelled(merge.at(place).def());
                is_selection = merge.op == Op::SelectionMerge;
                let next = if is_selection { None } else { Some(target(2)?) };
                region = self.open(region, node, target(1)?, next)?;
                (self.around.len() <= deepest as usize).then_some(())?;
            }
            let targets = cfg.successors.edges(node);
            if is_switch {
                region = self.split(is_selection.then_some(region)?, node, targets)?;
            } else {
                self.leave(region, node, targets, is_selection)?;
            }
        }
        Some(())
    }

    /// Gives the region that a header opens. A loop has a continue target, `next`.
    #[inline]
    fn open(&mut self, outer: Region, header: Node, merge: Node, next: Option<Node>) -> Option<Region> {
        self.suspend(outer, header, merge)?;
        let Some(next) = next else { return Some(Region { end: merge, is_open: true, header: NONE, ..outer }) };
        let tail = Region { end: merge, is_open: false, exits: [NONE; 3], header, continues: true };
        (header != 0).then_some(())?;
        if next == header {
            return (merge == header + 1).then_some(tail);
        }
        self.suspend(tail, header, next)?;
        Some(Region { end: next, is_open: true, exits: [NONE, merge, next], header: NONE, ..outer })
    }

    /// Cuts the selection of a switch into cases, of which none may fall through. Gives what is left before the first.
    fn split(&mut self, selection: Region, header: Node, targets: &[Node]) -> Option<Region> {
        let (&default, listed) = targets.split_first()?;
        let mut cases = core::mem::take(&mut self.cases);
        cases.clear();
        // A case whose values are not listed together comes twice, and so fails.
        cases.extend(listed.chunk_by(PartialEq::eq).map(|run| run[0]));
        cases.extend(Some(default).filter(|default| !listed.contains(default)));
        heap_sort(&mut cases);
        let [_, merge, next] = selection.exits;
        let last = Region { is_open: false, exits: [selection.end, merge, next], ..selection };
        let mut starts = cases.iter().rev().filter(|&&start| start != selection.end);
        let rest = starts
            .try_fold(last, |case, &start| self.suspend(case, header, start).map(|()| Region { end: start, ..case }));
        self.cases = cases;
        rest
    }

    /// Sets a region aside from after `node` until `resumed`, which nothing has named yet.
    #[inline]
    fn suspend(&mut self, region: Region, node: Node, resumed: Node) -> Option<()> {
        let home = self.homes.get_mut(resumed as usize)?;
        (node < resumed && resumed < region.end && core::mem::replace(home, region.end) == NONE).then_some(())?;
        self.around.push(region);
        Some(())
    }

    /// Takes the edges that leave a block.
    #[inline]
    fn leave(&mut self, region: Region, node: Node, targets: &[Node], is_selection: bool) -> Option<()> {
        if region.header != NONE && node + 1 == region.end {
            let is_known = |&target: &Node| target == region.header || target == region.end;
            return (targets.contains(&region.header) && targets.iter().all(is_known)).then_some(());
        }
        let mut steps = 0;
        for &target in targets {
            if !(target == region.end && region.is_open || region.exits.contains(&target)) {
                let home = core::mem::replace(self.homes.get_mut(target as usize)?, region.end);
                (node < target && target < region.end && (home == NONE || home == region.end)).then_some(())?;
                steps += 1;
            }
        }
        ((steps < 2 || is_selection) && !(targets.is_empty() && region.continues)).then_some(())
    }
}
