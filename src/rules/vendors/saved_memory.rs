//! An OpSaveMemoryINTEL dominates each variable-length array.

use core::iter::successors;

use crate::engine::Context;
use crate::grammar::Op;
use crate::module::Inst;
use crate::report::Checked;

/// Either instruction. A block comes after those that dominate it, so what is known of them is final.
pub fn track<'m>(cx: &mut Context<'m>, inst: Inst<'m>) -> Checked {
    if cx.function.is_none() || !cx.cfg.is_sound || !cx.cfg.is_reachable(cx.block) {
        return Ok(());
    }
    let (cfg, saved) = (&*cx.cfg, &mut cx.scratch.saved);
    saved.resize(cx.module.blocks.len(), None);
    if inst.op == Op::SaveMemoryINTEL {
        saved[cx.block.0 as usize] = Some(true);
        return Ok(());
    }
    let upwards = successors(cfg.node(cx.block), |&node| cfg.dominators.immediate(node).filter(|&above| above != node));
    let upwards = upwards.map(|node| cfg.block(node).0 as usize);
    let is_saved = upwards.clone().find_map(|block| saved[block]) == Some(true);
    for block in upwards {
        if saved[block].replace(is_saved).is_some() {
            break;
        }
    }
    ensure!(is_saved, "array-unsaved", inst, "control can reach {inst} without passing an OpSaveMemoryINTEL");
    Ok(())
}
