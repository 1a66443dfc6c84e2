//! OpenCL.std.

use crate::check::Context;
use crate::grammar::AddressingModel;
use crate::module::{Checked, Inst, Type};

/// Whether it is `size_t`. Without physical addressing there is none, which the instructions' rows report.
pub fn is_size(ty: Type) -> bool {
    match ty.module.addressing() {
        AddressingModel::Physical32 => ty.is_int() && ty.width() == 32,
        AddressingModel::Physical64 => ty.is_int() && ty.width() == 64,
        _ => ty.is_int(),
    }
}

pub fn loaded_count<'m>(_: &mut Context<'m>, inst: Inst<'m>) -> Checked {
    let (count, result) = (inst.arg(2), inst.ty());
    let fits = result.count().is_none_or(|components| components == count.word());
    ensure!(fits, "operand-type", count, "{inst} loads {} components, but its result is {result}", count.word());
    Ok(())
}
