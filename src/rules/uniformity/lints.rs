//! Runs the analysis for the lints that are on, and judges derivatives and barriers.

use super::chain::with_chain;
use super::descriptors::Choices;
use crate::engine::Context;
use crate::facts::uniformity::{Divergence, Groups, StepKind, Uniformity};
use crate::grammar::{Capability, Op, OpSet, Scope};
use crate::limits::MOST_LABELS;
use crate::module::{BlockIndex, FunctionIndex, Inst};
use crate::report::{Cite, Finding};

/// Something that all invocations of a group execute together.
struct Collective {
    cite: Cite,
    group: Groups,
    is_one: fn(Inst) -> bool,
    who: &'static str,
    help: &'static str,
}

const COLLECTIVES: [Collective; 2] = [
    Collective {
        cite: rule!("divergent-derivative"),
        group: Groups::QUAD,
        is_one: |inst| inst.is(OpSet::DERIVATIVES),
        who: "takes derivatives, but only some invocations of a quad",
        help: "move it before the branch, or take the gradients there and sample with those or an explicit level",
    },
    Collective {
        cite: rule!("divergent-barrier"),
        group: Groups::WORKGROUP,
        is_one: |inst| inst.is(OpSet::CONTROL_BARRIERS) && inst.arg(0).integer() == Some(Scope::Workgroup.0.into()),
        who: "waits for the whole workgroup, but only some of its invocations",
        help: "let every invocation come here, and put only the work around the barrier under the condition",
    },
];

/// The analysis trusts the module, and needs structured control flow.
#[cold]
pub fn check(cx: &Context, analysis: &mut Uniformity, choices: &mut Choices) {
    let checks_indexes = cx.is_enabled(rule!("nonuniform-missing"));
    let collectives = COLLECTIVES.iter().filter(|collective| cx.is_enabled(collective.cite));
    if !checks_indexes && collectives.clone().next().is_none() || cx.has_errors() || !cx.has(Capability::Shader) {
        return;
    }
    analysis.build(cx.module);
    for collective in collectives {
        analysis.search(collective.group);
        for (block, inst) in reached_instructions(cx).filter(|&(_, inst)| (collective.is_one)(inst)) {
            analysis.of_block(cx.module, block).into_iter().for_each(|divergence| collective.report(inst, divergence));
        }
    }
    if checks_indexes {
        analysis.search(Groups::SUBGROUP);
        choices.check_unmarked(cx, analysis);
    }
}

/// Those of the functions that some entry point reaches, each with its block.
fn reached_instructions<'m>(cx: &Context<'m>) -> impl Iterator<Item = (BlockIndex, Inst<'m>)> {
    let (module, calls) = (cx.module, cx.calls);
    let functions = (0..module.functions.len() as u32).map(FunctionIndex);
    let bodies = functions.filter(|&index| !calls.models(index).is_empty()).flat_map(|index| module.body_of(index));
    bodies.scan(BlockIndex::MODULE, |block, inst| {
        *block = if inst.op == Op::Label { inst.result().block() } else { *block };
        Some((*block, inst))
    })
}

impl Collective {
    /// All that lie under one branch are one finding.
    fn report(&self, inst: Inst, divergence: Divergence) {
        let branch = divergence.steps().take(MOST_LABELS).find(|step| step.kind == StepKind::Branch);
        let who = self.who;
        let message = text!("{inst} {who} may come here");
        let fault = Finding::new(self.cite, inst.into(), &message).help(self.help);
        let _ = with_chain(fault, inst.module, divergence).cause(branch.map_or(inst.offset, |it| it.at).0).emit();
    }
}
