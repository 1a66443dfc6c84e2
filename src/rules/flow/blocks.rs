//! The rules on a function's blocks that hold with or without structured control flow.

use crate::facts::flow::{Cfg, Node, Structure, branch_targets};
use crate::module::{Arg, Def, Inst, Module};
use crate::report::Checked;

/// A function whose branches and merge instructions all name its own blocks.
#[derive(Clone, Copy)]
pub struct Flow<'a> {
    pub module: &'a Module<'a>,
    pub cfg: &'a Cfg,
    pub structure: &'a Structure,
}

/// Runs every check, and fails if one does.
pub fn all(checks: impl Iterator<Item = Checked>) -> Checked {
    checks.fold(Ok(()), Result::and)
}

impl<'a> Flow<'a> {
    pub fn label(self, node: Node) -> Def<'a> {
        self.cfg.label(self.module, node)
    }

    pub fn merge(self, node: Node) -> Inst<'a> {
        self.cfg.merge(self.module, node)
    }

    pub fn terminator(self, node: Node) -> Inst<'a> {
        self.cfg.terminator(self.module, node)
    }

    /// The operand that makes an edge.
    pub fn edge(self, from: Node, to: Node) -> Arg<'a> {
        let (terminator, label) = (self.terminator(from), self.label(to).id());
        branch_targets(terminator).find(|target| target.id() == label).unwrap_or(terminator.at(0))
    }

    pub fn check_blocks(self) -> Checked {
        if let Some(&source) = self.cfg.predecessors.edges(0).first() {
            let first = self.label(0);
            fault!(
                "branch-to-entry",
                self.edge(source, 0),
                "{first} is the function's first block, so no branch may lead to it"
            )
            .help("start the function with a new block that branches to it")
            .emit()?;
        }
        all(self.cfg.nodes().map(|node| self.declarations(node)))?;
        let _ = self.cfg.nodes().try_for_each(|node| self.order(node));
        Ok(())
    }

    fn order(self, node: Node) -> Checked {
        let Some(above) = self.cfg.dominators.immediate(node).filter(|&above| above > node) else { return Ok(()) };
        let (block, dominator) = (self.label(node), self.label(above));
        fault!("block-order", block, "the block {block} is listed before {dominator}, which dominates it")
            .see(dominator, "move the block after this one")
            .emit()
    }

    fn declarations(self, node: Node) -> Checked {
        let role = self.structure.role(node);
        let Some(merge) = role.merge.get() else { return Ok(()) };
        if let Some(first) = self.structure.role(merge).merge_of.get().filter(|&first| first != node) {
            let site = self.merge(node).arg(0);
            fault!("merge-block", site, "{} is already the merge block of {}", site.def(), self.label(first))
                .see(self.merge(first), "first declared here")
                .help("give the inner construct a merge block of its own, which branches to this one")
                .emit()?;
        }
        if role.continue_target.get().is_some_and(|target| merge == target || merge == node) {
            let (site, other) = (self.merge(node).arg(0), if merge == node { "header" } else { "continue target" });
            fault!("merge-block", site, "{} is both the merge block and the {other} of a loop", site.def()).emit()?;
        }
        Ok(())
    }
}
