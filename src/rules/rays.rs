//! The operands of hit objects.

use crate::engine::Context;
use crate::module::Inst;
use crate::report::Checked;

/// Hint and Bits are the last two operands of the grammar.
pub fn hint<'m>(_: &mut Context<'m>, inst: Inst<'m>) -> Checked {
    let given = inst.arg_count();
    let lacks_bits = inst.entry().is_some_and(|entry| given + 1 == entry.arguments().len());
    ensure!(!lacks_bits, "reorder-hint", inst.arg(given.saturating_sub(1)), "{inst} has a Hint, but no Bits");
    Ok(())
}
