//! Judges the control flow of one function.

use alloc::vec::Vec;

use super::blocks::Flow;
use super::reconvergence;
use super::structure::Tally;
use crate::engine::{Context, Method};
use crate::facts::flow::{Nesting, Structure};
use crate::grammar::{Capability, Extension};
use crate::module::FunctionIndex;
use crate::report::Checked;

#[derive(Default)]
pub struct ControlFlow {
    nesting: Nesting,
    structure: Structure,
    tallies: Vec<Tally>,
}

impl ControlFlow {
    /// Judges nothing if a label or a terminator is amiss, which has its own error.
    #[inline]
    pub fn check(&mut self, cx: &mut Context, index: FunctionIndex) {
        let is_whole = cx.cfg.is_sound && !cx.cfg.nodes().is_empty() && !cx.scratch.layout.has_broken_block;
        if cx.cfg.is_straight || !is_whole || cx.method == Method::Quick && self.is_plainly_structured(cx) {
            return;
        }
        cx.cfg.link_back();
        if self.structure.declare(cx.module, cx.cfg) {
            let _ = self.constructs(cx, index);
        }
    }

    /// True only if [`Self::constructs`] would find nothing.
    fn is_plainly_structured(&mut self, cx: &Context) -> bool {
        let nesting_suffices =
            cx.has(Capability::Shader) && !cx.has_extension(Extension::SPV_KHR_maximal_reconvergence);
        nesting_suffices && self.nesting.check(cx, cx.cfg, cx.options.limits.control_flow_nesting_depth).is_some()
    }

    fn constructs(&mut self, cx: &mut Context, index: FunctionIndex) -> Checked {
        let (module, Self { structure, tallies, .. }) = (cx.module, self);
        Flow { module, cfg: cx.cfg, structure }.check_blocks()?;
        if !module.has(Capability::Shader) {
            return Ok(());
        }
        structure.analyze(cx.cfg);
        let flow = Flow { module, cfg: cx.cfg, structure };
        flow.check_structure(tallies)?;
        if flow.has_loose_choice() {
            structure.search(cx.cfg);
            Flow { module, cfg: cx.cfg, structure }.check_choices(tallies)?;
        }
        let flow = Flow { module, cfg: cx.cfg, structure };
        flow.check_depths()?;
        reconvergence::joins(cx, flow, index);
        Ok(())
    }
}
