//! Judges the operands of any instruction, and reports what is wrong with them.

use super::Seen;
use crate::check::{Context, GlobalUse, environment};
use crate::grammar::walk::{Malformed, Visitor, walk};
use crate::grammar::{Category, Entry, Op, Operand, Sort};
use crate::module::{Arg, BlockIndex, Checked, Def, Flags, Id, Inst, Reported};
use crate::wording::count;

struct Walker<'a, 'm> {
    cx: &'a mut Context<'m>,
    inst: Inst<'m>,
    seen: Seen,
}

/// Fails if the rows of the instruction cannot run.
#[inline(never)]
pub fn judge<'m>(cx: &mut Context<'m>, inst: Inst<'m>, entry: &'static Entry) -> Result<Seen, Reported> {
    if entry.gated {
        let _ = environment::availability(cx, inst.at(0), entry);
    }
    let mut walker = Walker { cx, inst, seen: Seen::default() };
    let (walked, seen) = (walk(entry, inst.words, inst.module, &mut walker), walker.seen);
    if walked.is_err() || seen.flags.intersects(Flags::BROKEN | Flags::SUSPECT) {
        troubled(inst, walked, seen.flags)?;
    }
    Ok(seen)
}

/// Deals with an instruction that does not fit the grammar, or that names a broken or suspect id.
#[cold]
fn troubled(inst: Inst, walked: Result<(), Malformed>, flags: Flags) -> Checked {
    let Err(cause) = walked else { return inherit(inst, flags) };
    poison(inst);
    // The length of a literal follows from a type, which may be what is wrong.
    if flags.intersects(Flags::BROKEN | Flags::SUSPECT) { Err(Reported) } else { malformed(inst, cause) }
}

impl Visitor for Walker<'_, '_> {
    fn id(&mut self, operand: &'static Operand, place: usize, word: u32) {
        let def = self.cx.module.def(Id(word));
        self.seen.add(operand, def);
        if id_use(self.cx, self.inst.at(place), def, operand).is_err() {
            self.seen.flags = self.seen.flags | Flags::BROKEN;
        }
        if operand.sort != Sort::Type
            && def.flags().intersects(Flags::GLOBAL)
            && let Some(function) = self.cx.function
        {
            self.cx.global_uses.push(GlobalUse { function, variable: def.id(), offset: self.inst.offset });
        }
    }

    fn literal(&mut self, operand: &'static Operand, place: usize, _: usize) {
        if operand.category == Category::ResultId && self.cx.has_bad_result {
            let (module, id) = (self.inst.module, Id(self.inst.word(place)));
            let is_in_bounds = module.number(id) < module.bound;
            if module.def(id).offset() != self.inst.offset || !is_in_bounds {
                let _ = bad_result(self.inst.at(place));
                self.seen.flags = self.seen.flags | if is_in_bounds { Flags::BROKEN } else { Flags(0) };
            }
        }
    }

    fn entry(&mut self, entry: &'static Entry, operand: &'static Operand, place: usize, _: usize) {
        if matches!(operand.category, Category::ExtendedInstruction | Category::Opcode) {
            self.seen.embedded = Some(entry).filter(|entry| entry.stepped);
        } else {
            self.seen.has_nested |= entry.stepped;
        }
        if entry.gated {
            let _ = environment::availability(self.cx, self.inst.at(place), entry);
        }
    }
}

fn id_use(cx: &Context, arg: Arg, def: Def, operand: &Operand) -> Checked {
    if !def.is_defined() {
        return fault!("undefined-id", arg, "{arg} is {}, which is never defined", cx.name(arg.id()))
            .cause(arg.id())
            .emit();
    }
    if operand.sort != Sort::Any && operand.sort != def.sort() {
        let (expected, found) = (operand.sort.noun(), def.description());
        return fault!("id-sort", arg, "{arg} must be {expected}, but {found}").cause(def.id()).emit();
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
fn bad_result(arg: Arg) -> Checked {
    let (id, bound) = (arg.inst.module.number(arg.id()), arg.inst.module.bound);
    ensure!(id != 0, "id-bound", arg, "{} defines the id 0, but ids start at 1", arg.inst);
    if id >= bound {
        return fault!("id-bound", arg, "{} defines the id {id}, but the header bounds ids below {bound}", arg.inst)
            .cause(0u8)
            .emit();
    }
    fault!("duplicate-id", arg, "{} is defined a second time", arg.def()).see(arg.def(), "first defined here").emit()
}

/// Passes the state of the operands on to the result, as far as the result's type depends on them.
#[cold]
fn inherit(inst: Inst, flags: Flags) -> Checked {
    let result = inst.result();
    if result.offset() == inst.offset {
        let source = match result.sort() {
            Sort::Type => flags,
            Sort::Value | Sort::Function if result.ty().is_known() => result.ty().def().flags(),
            Sort::Value | Sort::Function => Flags::BROKEN,
            _ => Flags(0),
        };
        result.mark(Flags(source.0 & (Flags::BROKEN | Flags::SUSPECT).0));
    }
    if flags.intersects(Flags::BROKEN) { Err(Reported) } else { Ok(()) }
}

fn poison(inst: Inst) {
    if inst.result().offset() == inst.offset {
        inst.result().mark(Flags::BROKEN);
    }
}

#[cold]
pub fn unknown_opcode(inst: Inst) -> Checked {
    let release = crate::grammar::RELEASE;
    fault!("unknown-opcode", inst, "no instruction has the {}", inst.op)
        .note(format_args!("this build knows the grammar of SPIRV-Headers {release}"))
        .cause(inst.op.0)
        .emit()
}

#[cold]
fn malformed(inst: Inst, cause: Malformed) -> Checked {
    match cause {
        Malformed::Missing(operand) => {
            fault!("operand-count", inst, "{inst} ends before its operand {}", operand.full_name()).emit()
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
            fault!("unknown-enumerant", inst.at(place), "{inst} has the value {value}, which names no {family}").emit()
        }
    }
}
