//! Finds types that are declared twice, by sorting their declarations.

use alloc::vec::Vec;

use crate::grammar::{Extension, Op};
use crate::module::{Flags, Module, Offset};
use crate::sorted::sort_instructions;

/// Runs before the instructions are checked, so that what follows from a repeat is known to be an echo.
pub fn check(module: &Module, declarations: &mut Vec<Offset>) {
    if !module.may_repeat_type || module.has_extension(Extension::SPV_VALIDATOR_ignore_type_decl_unique) {
        return;
    }
    let unique = module.types().filter(|ty| {
        let may_repeat = ty.is_pointer() || ty.is_array() || ty.is_struct() || ty.op() == Op::TypeNodePayloadArrayAMDX;
        ty.is_known() && !may_repeat
    });
    declarations.clear();
    declarations.extend(unique.map(|ty| ty.def().offset()));
    let without_result = |offset| (module.inst(offset).op.0, module.inst(offset).words.get(2..));
    sort_instructions(declarations, &|a, b| without_result(a).cmp(&without_result(b)));
    for same in declarations.chunk_by(|&a, &b| without_result(a) == without_result(b)) {
        let [first, repeats @ ..] = same else { continue };
        for repeat in repeats {
            let (first, repeat) = (module.inst(*first).result(), module.inst(*repeat).result());
            let outcome = fault!("duplicate-type", repeat, "{repeat} declares {} a second time", repeat.as_type())
                .see(first, "first declared here")
                .help(format_args!("use {first} in its place"))
                .emit();
            if outcome.is_err() {
                first.mark(Flags::SUSPECT);
            }
        }
    }
}
