//! OpenCL.std.

use crate::engine::Context;
use crate::module::Inst;
use crate::report::Checked;

pub fn loaded_count<'m>(_: &mut Context<'m>, inst: Inst<'m>) -> Checked {
    let (count, result) = (inst.arg(2), inst.ty());
    let fits = result.count().is_none_or(|components| components == count.word());
    ensure!(fits, "operand-type", count, "{inst} loads {} components, but its result is {result}", count.word());
    Ok(())
}
