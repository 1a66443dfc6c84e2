//! What is wrong with an instruction that does not fit the grammar, or with an id where it is defined or used.

use crate::engine::Context;
use crate::grammar::walk::Malformed;
use crate::grammar::{Category, Entry, Op, Operand, Sort};
use crate::module::{Arg, BlockIndex, Def, Flags, Inst};
use crate::report::Checked;
use crate::wording::{count, may_be_newer};

#[cold]
pub fn id_use(cx: &Context, arg: Arg, operand: &Operand) -> Checked {
    let def = arg.def();
    if !def.is_defined() {
        return fault!("undefined-id", arg, "{arg} is {}, which is never defined", cx.name(arg.id()))
            .cause(arg.id())
            .emit();
    }
    if !def.sort().fits(operand.sort) {
        let (expected, found) = (operand.sort.noun(), def.description());
        return fault!("id-sort", arg, "{arg} must be {expected}, but {found}")
            .wanting(expected)
            .cause(def.id())
            .emit();
    }
    let may_be_later = operand.forward || def.sort() == Sort::Label && operand.sort == Sort::Label;
    if def.offset() >= arg.inst.offset && !may_be_later && !is_announced(arg, def) {
        return fault!("use-before-definition", arg, "{arg} is {def}, which is not defined until later")
            .cause(def.id())
            .emit();
    }
    if def.block() == BlockIndex::MODULE || def.block() == cx.block || cx.function.is_none() {
        return Ok(());
    }
    if cx.cfg.node(def.block()).is_none() {
        return fault!("id-of-other-function", arg, "{arg} is {def}, which belongs to another function")
            .cause(def.id())
            .emit();
    }
    if may_be_later || !cx.cfg.is_sound || !cx.cfg.is_reachable(cx.block) || cx.cfg.dominates(def.block(), cx.block) {
        return Ok(());
    }
    fault!("dominance", arg, "{arg} is {def}, but control can reach this block without passing its definition")
        .see(cx.inst(cx.blocks[cx.block.0 as usize].label), "the block of the use")
        .help("merge the value with an OpPhi, or define it in a block that dominates this one")
        .cause(def.id())
        .emit()
}

/// Whether a type may name this later id: a pointer that has been announced, or the set of forward references.
fn is_announced(arg: Arg, def: Def) -> bool {
    let declares_type = arg.inst.op.entry().is_some_and(|entry| entry.result == Sort::Type);
    let is_announced = declares_type
        && def.flags().intersects(Flags::FORWARD)
        && def.as_type().index() <= arg.inst.result().as_type().index();
    is_announced || arg.inst.op == Op::ExtInstWithForwardRefsKHR && arg.place > 4
}

#[cold]
pub fn bad_result(arg: Arg) -> Checked {
    let (id, bound) = (arg.inst.module.number(arg.id()), arg.inst.module.bound);
    ensure!(id != 0, "id-bound", arg, "{} defines the id 0, but ids start at 1", arg.inst);
    if id >= bound {
        return fault!("id-bound", arg, "{} defines the id {id}, but the header bounds ids below {bound}", arg.inst)
            .cause(0u8)
            .emit();
    }
    fault!("duplicate-id", arg, "{} is defined a second time", arg.def()).see(arg.def(), "first defined here").emit()
}

#[cold]
pub fn unknown_opcode(inst: Inst) -> Checked {
    fault!("unknown-opcode", inst, "no instruction has the {}", inst.op).note(may_be_newer()).cause(inst.op.0).emit()
}

#[cold]
pub fn malformed(inst: Inst, cause: Malformed, owner: Option<&Entry>) -> Checked {
    match cause {
        Malformed::Missing(operand) => {
            match owner.filter(|owner| owner.operands().as_ptr_range().contains(&&raw const *operand)) {
                Some(owner) => {
                    fault!("operand-count", inst, "{inst} ends before its operand {} of {owner}", operand.name()).emit()
                }
                None => fault!("operand-count", inst, "{inst} ends before its operand {}", operand.name()).emit(),
            }
        }
        Malformed::Surplus(place) => fault!(
            "operand-count",
            inst.at(place),
            "{inst} has {} after its last operand",
            count(inst.words.len() - place, "word")
        )
        .emit(),
        Malformed::Unterminated(operand, place) => {
            fault!("unterminated-string", inst.at(place), "{} of {inst} lacks its closing zero byte", operand.name())
                .emit()
        }
        Malformed::Unknown(operand, place, value) => {
            let family = match operand.category {
                Category::Opcode => "instruction with a typed result",
                Category::ExtendedInstruction => "instruction of its set",
                _ => operand.kind.name(),
            };
            fault!("unknown-enumerant", inst.at(place), "{inst} has the value {value}, which names no {family}")
                .note(may_be_newer())
                .emit()
        }
    }
}
