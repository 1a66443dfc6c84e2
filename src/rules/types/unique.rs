//! Finds types that are declared twice, by sorting their declarations.

use alloc::vec::Vec;

use crate::grammar::{Extension, Op};
use crate::module::{Flags, Module, Offset};

#[derive(Clone, Copy)]
pub struct Declaration {
    /// The opcode, the length and the low bits of the first two operands, which settle most comparisons.
    key: u64,
    offset: Offset,
}

/// Runs before the instructions are checked, so that what follows from a repeat is known to be an echo.
pub fn check(module: &Module, declarations: &mut Vec<Declaration>) {
    if !module.may_repeat_type || module.has_extension(Extension::SPV_VALIDATOR_ignore_type_decl_unique) {
        return;
    }
    let unique = module.types().filter(|ty| {
        let may_repeat = ty.is_pointer() || ty.is_array() || ty.is_struct() || ty.op() == Op::TypeNodePayloadArrayAMDX;
        ty.is_known() && !may_repeat
    });
    declarations.clear();
    declarations.extend(unique.map(|ty| {
        let inst = ty.inst();
        Declaration {
            key: u64::from(inst.word(0)) << 32 | u64::from(inst.word(2) << 16 ^ inst.word(3)),
            offset: inst.offset,
        }
    }));
    let operands = |declaration: &Declaration| module.inst(declaration.offset).words.get(2..);
    let order = |a: &Declaration, b: &Declaration| a.key.cmp(&b.key).then_with(|| operands(a).cmp(&operands(b)));
    declarations.sort_unstable_by(|a, b| order(a, b).then(a.offset.cmp(&b.offset)));
    for same in declarations.chunk_by(|a, b| order(a, b).is_eq()) {
        let [first, repeats @ ..] = same else { continue };
        for repeat in repeats {
            let (first, repeat) = (module.inst(first.offset).result(), module.inst(repeat.offset).result());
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
