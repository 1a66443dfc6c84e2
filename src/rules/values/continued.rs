//! The constituents of a composite that goes on in further instructions, or whose struct does.

use crate::grammar::Op;
use crate::module::{Arg, Inst, Module};
use crate::report::{Checked, Level};

/// The arguments of `head` and of the instructions of the opcode `more` that follow it.
fn operands(head: Inst<'_>, more: Op) -> impl Iterator<Item = Arg<'_>> {
    let rest = head.module.insts_from(head.offset).skip(1);
    head.args(0)
        .chain(rest.take_while(move |inst| inst.op == more && inst.arg_count() != 0).flat_map(|inst| inst.args(0)))
}

#[cold]
pub fn check(module: &Module) {
    for (before, inst) in module.insts().zip(module.insts().skip(1)) {
        if let Some(head) = continued(inst.op).filter(|&head| before.op != head && before.op != inst.op) {
            let _ =
                fault!("continued-instruction", inst, "{inst} must follow {head} or itself, but it follows {before}")
                    .emit();
        }
        let more = match inst.op {
            Op::ConstantComposite => Op::ConstantCompositeContinuedINTEL,
            Op::SpecConstantComposite => Op::SpecConstantCompositeContinuedINTEL,
            Op::CompositeConstruct => Op::CompositeConstructContinuedINTEL,
            _ => continue,
        };
        let ty = inst.ty();
        let is_long = inst.next().op == more || ty.inst().next().op == Op::TypeStructContinuedINTEL;
        if is_long && (ty.is_struct() || matches!(ty.op(), Op::TypeArray | Op::TypeMatrix)) {
            let _ = constituents(inst, more);
        }
    }
}

fn constituents(head: Inst, more: Op) -> Checked {
    let (ty, cite) = (head.ty(), rule!("constituents").at_level(Level::Warn));
    let (mut members, mut elements) =
        (operands(ty.inst(), Op::TypeStructContinuedINTEL), 0..ty.count().unwrap_or(u32::MAX));
    let mut next_part =
        || if ty.is_struct() { members.next().map(Arg::as_type) } else { elements.next().map(|_| ty.element()) };
    for arg in operands(head, more) {
        let Some(part) = next_part() else {
            return fault!(cite, arg, "{} has more constituents than {ty} has parts", head.result()).emit();
        };
        // The first instruction has been held against the first part of the type.
        if arg.inst.offset != head.offset || arg.place - head.arg(0).place >= ty.members().len() && ty.is_struct() {
            arg.must_be(arg.ty() == part, format_args!("of the type {part}"), cite)?;
        }
    }
    let is_whole = ty.count().is_none() || next_part().is_none();
    ensure!(is_whole, cite, head, "{} has fewer constituents than {ty} has parts", head.result());
    Ok(())
}

/// The instruction whose operands this one continues.
fn continued(op: Op) -> Option<Op> {
    match op {
        Op::TypeStructContinuedINTEL => Some(Op::TypeStruct),
        Op::ConstantCompositeContinuedINTEL => Some(Op::ConstantComposite),
        Op::SpecConstantCompositeContinuedINTEL => Some(Op::SpecConstantComposite),
        Op::CompositeConstructContinuedINTEL => Some(Op::CompositeConstruct),
        _ => None,
    }
}

/// Whether more operands follow in the next instruction.
pub fn is_continued(inst: Inst) -> bool {
    continued(inst.next().op) == Some(inst.op)
}
