//! The lifetimes and sizes of objects.

use crate::engine::Context;
use crate::grammar::{Capability, Op};
use crate::module::{Inst, Traits};
use crate::report::{Checked, Level};

pub fn lifetime<'m>(cx: &mut Context<'m>, inst: Inst<'m>) -> Checked {
    let size = inst.arg(1);
    if size.word() == 0 {
        return Ok(());
    }
    ensure!(cx.has(Capability::Addresses), "lifetime-size", size, "{size} must be 0 without the capability Addresses");
    // Compilers for OpenCL have no void pointers, and use pointers to bytes.
    let typed = inst.arg(0).ty().pointee().filter(|ty| !(ty.is_void() || ty.is_int() && ty.width() == 8));
    let (Some(pointee), cite) = (typed, rule!("lifetime-size").at_level(Level::Allow)) else { return Ok(()) };
    fault!(cite, size, "{size} must be 0 for a pointer to {pointee}, but it is {}", size.word()).emit()
}

pub fn size_of<'m>(_: &mut Context<'m>, inst: Inst<'m>) -> Checked {
    let is_function = matches!(inst.arg(0).def().op(), Op::Function | Op::TypeFunction);
    inst.arg(0).must_be(!is_function, "a pointer", rule!("operand-type"))?;
    let is_concrete =
        inst.arg(0).ty().pointee().is_some_and(|ty| !ty.contains(Traits::VOID | Traits::OPAQUE | Traits::BOOL));
    inst.arg(0).must_be(is_concrete, "a pointer to a type that has a size", rule!("operand-type").at_level(Level::Warn))
}
