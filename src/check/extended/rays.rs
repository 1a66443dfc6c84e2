//! Ray flags and reordering hints.

use crate::check::Context;
use crate::grammar::{Capability, RayFlags};
use crate::module::{Arg, Checked, Inst, Scalars};

pub fn trace_flags<'m>(cx: &mut Context<'m>, inst: Inst<'m>) -> Checked {
    flags(cx, inst.arg(1))
}

pub fn query_flags<'m>(cx: &mut Context<'m>, inst: Inst<'m>) -> Checked {
    flags(cx, inst.arg(2))
}

fn flags(cx: &Context, flags: Arg) -> Checked {
    let (flag, needed) = (RayFlags::ForceOpacityMicromap2StateEXT, Capability::RayTracingOpacityMicromapEXT);
    if flags.integer().is_none_or(|bits| bits & u64::from(flag.0) == 0) || cx.has(needed) {
        return Ok(());
    }
    fault!("ray-flags", flags, "{flags} sets {flag}, which needs the capability {needed}")
        .help(format_args!("add `OpCapability {needed}`"))
        .cause(0u8)
        .emit()
}

/// Hint and Bits are the last two operands of the grammar.
pub fn hint<'m>(_: &mut Context<'m>, inst: Inst<'m>) -> Checked {
    let given = inst.arg_count();
    let lacks_bits = inst.entry().is_some_and(|entry| given + 1 == entry.arguments().len());
    ensure!(!lacks_bits, "reorder-hint", inst.arg(given.saturating_sub(1)), "{inst} has a Hint, but no Bits");
    Ok(())
}

/// Only later grammars have this operand, so that no row can name it.
pub fn recorded_hit_kind<'m>(_: &mut Context<'m>, inst: Inst<'m>) -> Checked {
    let Some(kind) = inst.arg(4).present() else { return Ok(()) };
    let ty = kind.ty();
    kind.must_be(ty.is(Scalars::UINT) && ty.width() == 32, "a 32-bit unsigned integer", rule!("operand-type"))
}
