//! The cases of a structured switch, and how they fall through.

use super::blocks::Flow;
use super::structure::Tally;
use crate::facts::flow::Node;
use crate::report::{Checked, Level};

impl Flow<'_> {
    pub fn encloses_cases(self, header: Node) -> Checked {
        let dominators = &self.structure.dominators;
        let mut cases = self.cfg.successors.edges(header).iter();
        let Some(&case) = cases.find(|&&case| !dominators.dominates(header, case)) else { return Ok(()) };
        let (label, switch) = (self.label(case), self.label(header));
        fault!(
            "switch-cases",
            self.edge(header, case),
            "control can reach the case {label} without passing its switch in {switch}"
        )
        .see(switch, "the switch starts here")
        .help("give the case a block of its own, which branches there")
        .emit()
    }

    /// Notes that `block`, of the case that starts at `case`, branches to the case that starts at `next`.
    pub fn fall_through(self, block: Node, case: Node, next: Node, tallies: &mut [Tally]) -> Checked {
        if self.cfg.dominators.is_reachable(case) && !self.cfg.dominators.is_reachable(block) {
            // A branch in dead code does not tie its case to another.
            return Ok(());
        }
        let tally = &mut tallies[case as usize];
        let (first, first_block) = (tally.falls_to.keep_first(next), tally.falls_at.keep_first(block));
        if first != next {
            let (case, first, second) = (self.label(case), self.label(first), self.label(next));
            return fault!(
                "switch-cases",
                self.edge(block, next),
                "the case {case} falls through to both {first} and {second}"
            )
            .see(self.terminator(first_block), "the other branch is here")
            .see(case, "the case starts here")
            .emit();
        }
        let other = tallies[next as usize].entered_from.keep_first(first_block);
        if other != first_block {
            return fault!("switch-cases", self.edge(block, next), "two cases fall through to {}", self.label(next))
                .see(self.terminator(other), "the other branches here")
                .emit();
        }
        Ok(())
    }

    /// Demands that a switch lists each case just before the one that it falls through to.
    pub fn case_order(self, header: Node, tallies: &mut [Tally]) -> Checked {
        let role = self.structure.role(header);
        let &[default, ref cases @ ..] = self.cfg.successors.edges(header) else { return Ok(()) };
        if !role.ends_in_switch || role.merge.get().is_none() {
            return Ok(());
        }
        let is_default_listed = cases.contains(&default);
        let mut runs = cases.chunk_by(PartialEq::eq).map(|run| run[0]).peekable();
        let mut scattered = None;
        while let Some(case) = runs.next() {
            if Some(case) == role.merge.get() {
                continue;
            }
            if core::mem::replace(&mut tallies[case as usize].is_listed, true) {
                scattered = Some(case);
            }
            let fall_of = |case: Node| tallies[case as usize].falls_to.get().zip(tallies[case as usize].falls_at.get());
            let mut fall = fall_of(case);
            if !is_default_listed && fall.is_some_and(|(next, _)| next == default) {
                fall = fall_of(default);
            }
            if let Some((next, block)) = fall.filter(|(next, _)| runs.peek() != Some(next)) {
                let (from, to) = (self.label(case), self.label(next));
                return fault!(
                    "switch-cases",
                    self.edge(header, case),
                    "the case {from} falls through to {to}, so OpSwitch must list it just before {to}"
                )
                .see(self.terminator(block), "it falls through here")
                .emit();
            }
        }
        let (Some(case), cite) = (scattered, rule!("switch-cases").at_level(Level::Allow)) else { return Ok(()) };
        fault!(cite, self.edge(header, case), "OpSwitch must list the values of the case {} together", self.label(case))
            .emit()
    }
}
