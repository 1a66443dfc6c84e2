//! Where each instruction may stand in the section of graphs.

use crate::grammar::Op;
use crate::module::{Inst, Offset};
use crate::report::Checked;

/// The latest part of the current graph.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
enum Part {
    #[default]
    Outside,
    Inputs,
    Body,
    Outputs,
}

#[derive(Default)]
pub struct GraphPlace {
    part: Part,
    /// The latest OpGraphARM.
    graph: Offset,
}

impl GraphPlace {
    /// The OpGraphARM that has not ended yet.
    pub fn open(&self) -> Option<Offset> {
        (self.part != Part::Outside).then_some(self.graph)
    }

    pub fn take(&mut self, inst: Inst) -> Checked {
        let before = self.part;
        let part = match inst.op {
            Op::GraphARM | Op::GraphEntryPointARM => {
                if inst.op == Op::GraphARM {
                    (self.part, self.graph) = (Part::Inputs, inst.offset);
                }
                ensure!(before == Part::Outside, "graph-layout", inst, "{inst} cannot be inside a graph");
                return Ok(());
            }
            Op::GraphEndARM => {
                self.part = Part::Outside;
                ensure!(
                    before == Part::Outputs,
                    "graph-layout",
                    inst,
                    "{inst} must come just after an OpGraphSetOutputARM"
                );
                return Ok(());
            }
            Op::GraphInputARM => Part::Inputs,
            Op::ExtInst | Op::CompositeExtract => Part::Body,
            Op::GraphSetOutputARM => Part::Outputs,
            _ => return fault!("graph-layout", inst, "{inst} cannot be used in or between graphs").emit(),
        };
        ensure!(before != Part::Outside, "graph-layout", inst, "{inst} must be inside a graph");
        let later = if before == Part::Body { "body" } else { "outputs" };
        ensure!(before <= part, "graph-layout", inst, "{inst} must come before the {later} of its graph");
        self.part = part;
        Ok(())
    }
}
