//! Structured control flow. Each stage runs only if the ones before it pass, and looks at each edge once.
//!
//! Post-dominance is never computed. The back-edge block post-dominates its continue target just if no other block
//! leaves the continue construct or ends the function within it.

use alloc::vec::Vec;

use super::blocks::{Flow, all};
use crate::facts::flow::{Construct, ConstructIndex, ConstructKind, Link, Node};
use crate::limits::SEARCHED_BRANCHES;
use crate::report::{Checked, Finding};

/// What the checks have learnt of a block.
#[derive(Clone, Copy, Default)]
pub struct Tally {
    /// For a loop header: the block that branches back to it.
    latch: Link,
    /// Whether an earlier conditional branch or switch leads to it.
    is_chosen: bool,
    /// For the start of a case: the case that it falls through to.
    pub falls_to: Link,
    /// For the start of a case: its block that branches to `falls_to`.
    pub falls_at: Link,
    /// For the start of a case: the block of another case that branches to it.
    pub entered_from: Link,
    /// For the start of a case: whether its switch has listed it among the targets with a value.
    pub is_listed: bool,
}

impl Flow<'_> {
    pub fn check_structure(self, tallies: &mut Vec<Tally>) -> Checked {
        tallies.clear();
        tallies.resize(self.cfg.nodes().len(), Tally::default());
        self.cfg.nodes().try_for_each(|node| self.back_edges(node, tallies))?;
        self.cfg.nodes().try_for_each(|node| self.header(node, tallies))?;
        all(self.cfg.nodes().filter(|&node| self.is_reachable(node)).map(|node| self.exits(node, tallies)))?;
        let switches = self.cfg.nodes().filter(|&node| self.structure.role(node).ends_in_switch);
        all(switches.filter(|&node| self.is_reachable(node)).map(|node| self.case_order(node, tallies)))
    }

    /// In the structural graph, where a header also leads to its merge block and its continue target.
    fn is_reachable(self, node: Node) -> bool {
        self.structure.dominators.is_reachable(node)
    }

    pub fn has_loose_choice(self) -> bool {
        self.cfg.nodes().any(|node| self.is_loose_choice(node))
    }

    /// After [`Structure::search`](crate::facts::flow::Structure::search).
    #[cold]
    pub fn check_choices(self, tallies: &mut [Tally]) -> Checked {
        let in_order = self.structure.depth_first.reverse_postorder();
        all(in_order.filter(|&node| self.is_reachable(node)).map(|node| self.choice(node, tallies)))
    }

    pub fn check_depths(self) -> Checked {
        if self.structure.deepest <= self.module.options.limits.control_flow_nesting_depth {
            return Ok(());
        }
        self.cfg.nodes().filter(|&node| self.is_reachable(node)).try_for_each(|node| self.depth(node))
    }

    fn back_edges(self, node: Node, tallies: &mut [Tally]) -> Checked {
        for &target in self.cfg.successors.edges(node).iter().filter(|&&to| self.structure.retreats(node, to)) {
            if self.structure.role(target).continue_target.get().is_none() {
                let (block, header) = (self.label(node), self.label(target));
                return fault!(
                    "back-edge",
                    self.edge(node, target),
                    "{block} branches back to {header}, which is not a loop header"
                )
                .see(block, "the branching block")
                .help(format_args!("declare the loop with an OpLoopMerge in {header}"))
                .emit();
            }
            let first = tallies[target as usize].latch.keep_first(node);
            if first != node && self.is_reachable(target) {
                return self.second_back_edge(target, first, node);
            }
        }
        Ok(())
    }

    /// Blames the branch that is not in the continue construct, or else the later one.
    #[cold]
    fn second_back_edge(self, header: Node, first: Node, second: Node) -> Checked {
        let target = self.structure.role(header).continue_target.get();
        let is_proper = |node| target.is_some_and(|target| self.structure.dominators.dominates(target, node));
        let (kept, blamed) = if is_proper(second) && !is_proper(first) { (second, first) } else { (first, second) };
        let (block, start) = (self.label(blamed), self.label(header));
        fault!(
            "back-edge",
            self.edge(blamed, header),
            "{block} branches back to {start}, but a loop has only one back edge"
        )
        .see(self.terminator(kept), "the loop's back edge")
        .help("branch to the loop's continue target instead")
        .emit()
    }

    /// Demands that a header dominates what it declares, and that a loop closes through its continue target.
    fn header(self, node: Node, tallies: &[Tally]) -> Checked {
        let (role, dominators) = (self.structure.role(node), &self.structure.dominators);
        let Some(merge) = role.merge.get() else { return Ok(()) };
        let site = |index| self.merge(node).arg(index);
        if !dominators.is_reachable(node) {
            let is_reached = role.continue_target.get().is_some_and(|target| dominators.is_reachable(target));
            let header = self.label(node);
            ensure!(
                !is_reached,
                "merge-block",
                site(1),
                "control reaches {}, but not its loop {header}",
                site(1).def()
            );
            return Ok(());
        }
        ensure!(merge != node, "merge-block", site(0), "{} cannot be its own merge block", self.label(node));
        self.encloses(node, merge, 0, "merge block")?;
        if role.ends_in_switch {
            self.encloses_cases(node)?;
        }
        let Some(target) = role.continue_target.get() else { return Ok(()) };
        self.encloses(node, target, 1, "continue target")?;
        let Some(latch) = tallies[node as usize].latch.get() else {
            return fault!("back-edge", site(1), "no block branches back to the loop header {}", self.label(node))
                .see(self.label(node), "the loop starts here")
                .help("end the continue construct with a branch to the header, even if it is never reached")
                .emit();
        };
        if !dominators.dominates(target, latch) {
            let (block, target) = (self.label(latch), self.label(target));
            return fault!(
                "back-edge",
                self.edge(latch, node),
                "{block} branches back to its loop's header without passing the continue target {target}"
            )
            .see(target, "the continue target")
            .see(block, "the branching block")
            .emit();
        }
        if target == node && latch != node {
            let header = self.label(node);
            return fault!(
                "continue-construct",
                site(1),
                "{header} is its own continue target, but its loop has more than one block"
            )
            .see(self.label(latch), "make this block the continue target")
            .emit();
        }
        Ok(())
    }

    fn encloses(self, header: Node, declared: Node, operand: usize, noun: &str) -> Checked {
        let dominators = &self.structure.dominators;
        if dominators.dominates(header, declared) {
            return Ok(());
        }
        let is_outside = |&&source: &&Node| dominators.is_reachable(source) && !dominators.dominates(header, source);
        let (block, start) = (self.label(declared), self.label(header));
        let sources = self.cfg.predecessors.edges(declared);
        let intruder = sources.iter().take(SEARCHED_BRANCHES).find(is_outside);
        let site = intruder.map_or(self.merge(header).arg(operand), |&source| self.edge(source, declared));
        fault!("merge-block", site, "control can reach {block}, the {noun} of {start}, without passing {start}")
            .see(self.merge(header), format_args!("the {noun} is declared here"))
            .see(start, "the construct starts here")
            .emit()
    }

    /// The header that has this merge block, if control can reach it.
    fn merged_header(self, node: Node) -> Option<Node> {
        self.structure.role(node).merge_of.get().filter(|&header| self.is_reachable(header))
    }

    /// Judges each way in which control leaves a block.
    fn exits(self, node: Node, tallies: &mut [Tally]) -> Checked {
        let (role, targets) = (self.structure.role(node), self.cfg.successors.edges(node));
        let inside = self.structure.construct(role.inner);
        if targets.is_empty() && inside.continuing != 0 {
            let (end, around) = (self.terminator(node), self.structure.construct(inside.continuing));
            return fault!(
                "continue-construct",
                end,
                "{end} ends a path through the continue construct at {} before its back edge",
                self.label(around.start)
            )
            .see(
                self.label(tallies[around.header as usize].latch.get().unwrap_or(around.start)),
                "every path must lead to this block",
            )
            .emit();
        }
        if let Some(&header) = targets.iter().find(|&&target| tallies[target as usize].latch.get() == Some(node)) {
            return self.latch(node, header);
        }
        for &target in targets {
            let goal = self.structure.role(target);
            let entered = self.structure.construct(goal.outer);
            let is_cycle_of = |header| inside.cycle != 0 && inside.cycle == self.structure.role(header).inner;
            let is_structured = match self.merged_header(target) {
                Some(header) => {
                    [role.inner, inside.breakable, inside.cycle].contains(&self.structure.role(header).inner)
                }
                None if entered.start != target || goal.outer == 0 => goal.outer == role.inner,
                None if entered.kind == ConstructKind::Continue => is_cycle_of(entered.header),
                None if inside.kind == ConstructKind::Case && inside.header == entered.header => {
                    self.fall_through(node, inside.start, target, tallies)?;
                    true
                }
                None => entered.header == node,
            };
            if !is_structured {
                return self.unstructured(node, target, tallies);
            }
        }
        Ok(())
    }

    /// The block with the back edge stands directly in the continue construct, and ends it.
    fn latch(self, node: Node, header: Node) -> Checked {
        let inside = self.structure.construct(self.structure.role(node).inner);
        let merge = self.structure.role(header).merge.get();
        if node != header && (inside.kind != ConstructKind::Continue || inside.header != header) {
            let (noun, start) = (inside.kind.noun(), self.label(inside.start));
            return fault!(
                "continue-construct",
                self.edge(node, header),
                "the branch back to {} is inside the {noun} at {start}",
                self.label(header)
            )
            .see(self.label(node), "the branching block")
            .help(format_args!("branch back after the merge block of the {noun}"))
            .emit();
        }
        let mut targets = self.cfg.successors.edges(node).iter();
        let Some(&other) = targets.find(|&&target| target != header && Some(target) != merge) else { return Ok(()) };
        let (block, target) = (self.label(node), self.label(other));
        fault!(
            "continue-construct",
            self.edge(node, other),
            "{block} has a loop's back edge, so it can branch only to the merge block, not to {target}"
        )
        .see(block, "the branching block")
        .see(self.merge(header), "the loop is declared here")
        .emit()
    }

    #[cold]
    fn unstructured(self, node: Node, target: Node, tallies: &[Tally]) -> Checked {
        let (from, to) = (self.structure.role(node).inner, self.structure.role(target).outer);
        let (site, block, goal) = (self.edge(node, target), self.label(node), self.label(target));
        let is_entry = self.is_around(from, to);
        let crossed = self.structure.construct(if is_entry { to } else { from });
        let (noun, start) = (crossed.kind.noun(), self.label(crossed.start));
        if is_entry && from != to {
            let whole = if crossed.start == target {
                self.structure.construct(self.structure.role(crossed.header).inner)
            } else {
                crossed
            };
            let (noun, start) = (whole.kind.noun(), self.label(whole.start));
            return fault!(
                "construct-exit",
                site,
                "{block} branches to {goal}, which enters the {noun} at {start} from outside"
            )
            .see(block, "the branching block")
            .see(self.merge(crossed.header), "the construct is declared here")
            .emit();
        }
        let is_continue = crossed.kind == ConstructKind::Continue;
        let cite = if is_continue { rule!("continue-construct") } else { rule!("construct-exit") };
        let latch = tallies[crossed.header as usize].latch.get().filter(|_| is_continue);
        let message = text!("{block} branches to {goal}, which is no structured way out of the {noun} at {start}");
        let fault = Finding::new(cite, site.into(), &message)
            .see(block, "the branching block")
            .see(start, format_args!("the {noun} starts here"));
        match latch {
            Some(latch) => fault.see(self.label(latch), "only this block may leave it").emit(),
            None => fault.help(format_args!("leave through its merge block {}", self.merge_block(crossed))).emit(),
        }
    }

    fn merge_block(self, construct: &Construct) -> impl core::fmt::Display {
        self.merge(construct.header).arg(0).def()
    }

    /// Whether one construct is or holds another, going by dominance of their first blocks.
    fn is_around(self, outer: ConstructIndex, inner: ConstructIndex) -> bool {
        let (around, within) = (self.structure.construct(outer), self.structure.construct(inner));
        let dominates = |above| self.structure.dominators.dominates(above, within.start);
        let is_past = self.structure.role(around.header).merge.get().is_some_and(dominates);
        outer == 0 || outer <= inner && dominates(around.start) && !is_past
    }

    /// Whether a block ends in a real choice without a merge instruction for it.
    #[inline]
    fn is_loose_choice(self, node: Node) -> bool {
        let (role, targets) = (self.structure.role(node), self.cfg.successors.edges(node));
        let is_declared =
            |&target: &Node| self.merged_header(target).is_some() || self.structure.role(target).is_continue_target;
        let is_selection = role.merge.get().is_some() && role.continue_target.get().is_none();
        !is_selection && (role.ends_in_switch || targets.first() != targets.last() && !targets.iter().any(is_declared))
    }

    /// Demands a merge instruction for a branch that is a real choice.
    fn choice(self, node: Node, tallies: &mut [Tally]) -> Checked {
        let (role, targets) = (self.structure.role(node), self.cfg.successors.edges(node));
        if targets.len() < 2 && !role.ends_in_switch {
            return Ok(());
        }
        let was_chosen = targets.iter().any(|&target| tallies[target as usize].is_chosen);
        targets.iter().for_each(|&target| tallies[target as usize].is_chosen = true);
        if !self.is_loose_choice(node) {
            return Ok(());
        }
        // A conditional branch into the other arm of a selection, or into the next case, is widely tolerated.
        let cite = rule!("unstructured-selection").error_if(!was_chosen || role.ends_in_switch);
        let branch = self.terminator(node);
        let help = match role.merge.get() {
            Some(_) => "move the branch to a block of its own, with an OpSelectionMerge",
            None => "name the block where the paths meet again in an OpSelectionMerge just before it",
        };
        fault!(cite, branch, "{branch} starts a selection that has no OpSelectionMerge").help(help).emit()
    }

    fn depth(self, node: Node) -> Checked {
        let depth = self.structure.construct(self.structure.role(node).outer).depth;
        let limit = self.module.options.limits.control_flow_nesting_depth;
        ensure!(
            depth <= limit,
            "limit-nesting-depth",
            self.label(node),
            "{} is nested {depth} constructs deep, but the limit is {limit}",
            self.label(node)
        );
        Ok(())
    }
}
