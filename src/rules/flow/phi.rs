//! OpPhi.

use crate::engine::Context;
use crate::facts::flow::Node;
use crate::grammar::{AddressingModel, Capability, Op};
use crate::module::{Arg, BlockIndex, Inst, Offset};
use crate::report::Checked;

pub fn phi<'m>(cx: &mut Context<'m>, inst: Inst<'m>) -> Checked {
    result_type(cx, inst)?;
    let ty = inst.ty();
    for value in inst.args(0).step_by(2) {
        value.must_be(value.ty() == ty, text!("{ty}, like the result"), rule!("phi-type"))?;
    }
    // An OpPhi in the first block is out of place, whatever its parents.
    match cx.cfg.node(cx.block) {
        Some(node @ 1..) if cx.cfg.is_sound => parents(cx, inst, node),
        _ => Ok(()),
    }
}

fn result_type(cx: &Context, inst: Inst) -> Checked {
    let (site, ty) = (inst.result_type(), inst.ty());
    let merges_handles = || cx.options.before_hlsl_legalization || cx.has(Capability::BindlessTextureNV);
    let is_allowed = match ty.op() {
        Op::TypeVoid => false,
        Op::TypeSampledImage => merges_handles(),
        Op::TypeImage | Op::TypeSampler => merges_handles() || !cx.has(Capability::Shader),
        Op::TypePointer | Op::TypeUntypedPointerKHR => {
            ensure!(
                cx.addressing() != AddressingModel::Logical || cx.has(Capability::VariablePointersStorageBuffer),
                "phi-type",
                site,
                "under logical addressing, {inst} of pointers needs VariablePointers or VariablePointersStorageBuffer"
            );
            true
        }
        _ => true,
    };
    ensure!(is_allowed, "phi-type", site, "{inst} cannot choose between values of type {ty}");
    Ok(())
}

fn parents(cx: &mut Context, inst: Inst, node: Node) -> Checked {
    cx.cfg.link_back();
    let (cfg, phis) = (&*cx.cfg, &mut cx.scratch.phis);
    if phis.block != cx.block {
        phis.block = cx.block;
        phis.parents.clear();
        phis.parents.extend(cfg.predecessors.edges(node));
        phis.parents.dedup();
        phis.named_by.resize(phis.named_by.len().max(cfg.predecessors.node_count()), Offset::NONE);
    }
    let module = cx.module;
    let block = || cfg.label(module, node);
    for parent in inst.args(1).step_by(2) {
        let label = parent.def();
        let Some(source) = cfg.labelled(label).filter(|source| phis.parents.binary_search(source).is_ok()) else {
            let block = block();
            return fault!("phi-parents", parent, "{inst} names the parent {label}, which does not branch to {block}")
                .wanting(label)
                .cause(block.id())
                .emit();
        };
        let is_first = core::mem::replace(&mut phis.named_by[source as usize], inst.offset) != inst.offset;
        ensure!(is_first, "phi-parents", parent, "{inst} names the parent {label} twice");
        let value = inst.at(parent.place - 1);
        let home = value.def().block();
        let is_checked = home != BlockIndex::MODULE && cfg.is_reachable(label.block());
        if is_checked && !cfg.dominates(home, label.block()) {
            return undominated(value, parent);
        }
    }
    let is_missing = |&&source: &&Node| phis.named_by[source as usize] != inst.offset;
    let Some(&missing) = phis.parents.iter().find(is_missing) else { return Ok(()) };
    let (parent, block) = (cfg.label(module, missing), block());
    fault!("phi-parents", inst, "{inst} has no value for {parent}, which branches to {block}")
        .see(cfg.terminator(cx.module, missing), "the branch is here")
        .wanting(parent)
        .cause(block.id())
        .emit()
}

#[cold]
fn undominated(value: Arg, parent: Arg) -> Checked {
    let (def, label) = (value.def(), parent.def());
    fault!(
        "dominance",
        value,
        "OpPhi takes {def} from {label}, but control can reach that block without passing its definition"
    )
    .see(label, "the parent block")
    .cause(def.id())
    .emit()
}
