//! The memory that atomics work on.

use crate::engine::Context;
use crate::grammar::Op;
use crate::module::Inst;
use crate::report::Checked;
use crate::rules::memory::writes::is_uniform_block;

/// An atomic on Uniform storage.
pub fn uniform<'m>(cx: &mut Context<'m>, inst: Inst<'m>) -> Checked {
    let (pointer, root) = (inst.arg(0), inst.arg(0).def().root());
    // In Vulkan, `read-only-storage` reports the atomics that write.
    let is_fit = !is_uniform_block(root) || inst.op != Op::AtomicLoad && cx.is_vulkan();
    ensure!(is_fit, "atomic-memory", pointer, "{inst} needs a storage buffer, but {root} is a uniform block");
    Ok(())
}
