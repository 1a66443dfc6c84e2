//! What invocations do together: atomics, barriers, group instructions, pipes and enqueued kernels.

pub mod atomics;
pub mod groups;
pub mod kernels;
mod scopes;
mod semantics;

use super::Context;
use crate::grammar::Capability;
use crate::module::{Arg, Reported};
use crate::report::Cite;
pub use scopes::scope;
pub use semantics::semantics;

/// Checks the form of a scope or semantics operand, and gives its value if that is known.
fn known_word(cx: &Context, arg: Arg, cite: Cite) -> Result<Option<u32>, Reported> {
    let (ty, value) = (arg.ty(), arg.integer());
    arg.must_be(ty.is_int() && ty.width() == 32, "a 32-bit integer", cite)?;
    if value.is_none() && cx.has(Capability::Shader) {
        if cx.has(Capability::CooperativeMatrixNV) {
            arg.must_be(arg.def().is_constant(), "a constant in a shader", cite)?;
        } else {
            arg.must_be(false, "an OpConstant in a shader", cite)?;
        }
    }
    Ok(value.map(|value| value as u32))
}
