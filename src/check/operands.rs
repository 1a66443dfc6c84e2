//! The generic checks of every instruction: that it fits the grammar, and that each id is defined, of the right
//! sort, and available where it is used.

use super::{Context, GlobalUse, environment, extended, images, memory, steps, sync, types};
use crate::grammar::walk::{Malformed, Visitor, walk, walk_unrolled};
use crate::grammar::{Category, Entry, ExtSet, Op, Operand, OperandKind, Sort};
use crate::module::{Arg, BlockIndex, Checked, Def, Flags, Id, Inst, Reported, Traits};
use crate::wording::count;

struct Walker<'a, 'm> {
    cx: &'a mut Context<'m>,
    inst: &'a Inst<'m>,
    seen: Seen,
}

/// What the operands of an instruction add up to.
#[derive(Clone, Copy, Default)]
struct Seen {
    flags: Flags,
    traits: Traits,
    /// Whether it has a scope or semantics operand, or names an entry that has rows.
    has_nested: bool,
}

/// With `UNROLLED`, the caller's `entry` is a constant.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn check<'m, const UNROLLED: bool>(cx: &mut Context<'m>, inst: Inst<'m>, entry: &'static Entry) -> Checked {
    if entry.gated {
        environment::availability(cx, &inst, 0, entry);
    }
    let mut walker = Walker { cx, inst: &inst, seen: Seen::default() };
    let walked =
        if UNROLLED { walk_unrolled(entry, inst.words, &mut walker) } else { walk(entry, inst.words, &mut walker) };
    let Seen { flags, traits, has_nested } = walker.seen;
    if walked.is_err() || flags.intersects(Flags::BROKEN | Flags::SUSPECT) {
        troubled(&inst, walked, flags)?;
    }
    if entry.stepped {
        let own = inst.with_arguments_at(1 + usize::from(entry.leading));
        if UNROLLED { steps::run_unrolled(cx, own, entry) } else { steps::run(cx, own, entry) }?;
    }
    if has_nested {
        nested(cx, inst, entry)?;
    }
    if flags.intersects(Flags::NON_SEMANTIC) {
        extended::non_semantic_operands(cx, inst)?;
    }
    if traits.intersects(types::WATCHED) {
        types::watched_operands(cx, inst, traits)?;
    }
    if traits.intersects(images::WATCHED) {
        images::watched_operands(cx, inst, traits)?;
    }
    if traits.intersects(memory::WATCHED) {
        memory::watched_operands(cx, inst, traits)?;
    }
    Ok(())
}

/// Whether `def` is an earlier, dominating definition of just this sort.
#[inline(always)]
fn is_plain_use(cx: &Context, inst: &Inst, def: Def, sort: Sort) -> bool {
    let is_in_scope =
        || def.block() == cx.block || def.block() == BlockIndex::MODULE || cx.cfg.dominates(def.block(), cx.block);
    def.sort() == sort && def.offset() < inst.offset && is_in_scope()
}

/// Deals with an instruction that does not fit the grammar, or that names a broken or suspect id.
#[cold]
fn troubled(&inst: &Inst, walked: Result<(), Malformed>, flags: Flags) -> Checked {
    let Err(cause) = walked else { return inherit(inst, flags) };
    poison(inst);
    // The length of a literal follows from a type, which may be what is wrong.
    if flags.intersects(Flags::BROKEN | Flags::SUSPECT) { Err(Reported) } else { malformed(inst, cause) }
}

impl Visitor for Walker<'_, '_> {
    #[inline]
    fn number_words(&self) -> usize {
        self.inst.number_words()
    }

    #[inline]
    fn ext_set(&self, import: u32) -> Option<ExtSet> {
        self.inst.module.def(Id(import)).ext_set()
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn id(&mut self, operand: &'static Operand, place: usize, word: u32) {
        let (def, seen) = (self.cx.module.def(Id(word)), &mut self.seen);
        (seen.flags, seen.traits) = (seen.flags | def.flags(), seen.traits | def.traits());
        seen.has_nested |= matches!(operand.kind, OperandKind::IdScope | OperandKind::IdMemorySemantics);
        let sort = if operand.sort == Sort::Any && def.is_defined() { def.sort() } else { operand.sort };
        let is_fine = if operand.forward || operand.sort == Sort::Label {
            let is_near = self.cx.function.is_none()
                || def.block() == BlockIndex::MODULE
                || self.cx.cfg.node(def.block()).is_some();
            def.sort() == sort && is_near
        } else {
            is_plain_use(self.cx, self.inst, def, sort)
        };
        if !is_fine && unusual_use(self.cx, self.inst, place, operand).is_err() {
            seen.flags = seen.flags | Flags::BROKEN;
        }
        if operand.sort != Sort::Type
            && def.flags().intersects(Flags::GLOBAL)
            && let Some(function) = self.cx.function
        {
            self.cx.global_uses.push(GlobalUse { function, variable: def.id(), offset: self.inst.offset });
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn literal(&mut self, operand: &'static Operand, place: usize, _: usize) {
        if operand.category == Category::ResultId && self.cx.has_bad_result {
            let (module, id) = (self.inst.module, Id(self.inst.word(place)));
            if module.def(id).offset() != self.inst.offset || id.0 >= module.bound {
                let _ = bad_result(self.inst.at(place));
                self.seen.flags = self.seen.flags | if id.0 < module.bound { Flags::BROKEN } else { Flags(0) };
            }
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn entry(&mut self, entry: &'static Entry, _: &'static Operand, place: usize, _: usize) {
        self.seen.has_nested |= entry.stepped;
        if entry.gated {
            environment::availability(self.cx, self.inst, place, entry);
        }
    }
}

/// Any use other than that of an earlier, dominating definition of just the sort asked for.
#[cold]
fn unusual_use(cx: &Context, inst: &Inst, place: usize, operand: &Operand) -> Checked {
    let (arg, def) = (inst.at(place), inst.at(place).def());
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
    let (id, bound) = (arg.id(), arg.inst.module.bound);
    ensure!(id != Id(0), "id-bound", arg, "{} defines the id 0, but ids start at 1", arg.inst);
    if id.0 >= bound {
        return fault!(
            "id-bound",
            arg,
            "{} defines the id {}, but the header bounds ids below {bound}",
            arg.inst,
            id.0
        )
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

/// Runs the rows of the enumerants and embedded instructions that `inst` names, and checks scopes and semantics.
#[inline(never)]
fn nested<'m>(cx: &mut Context<'m>, inst: Inst<'m>, entry: &'static Entry) -> Checked {
    let mut nested = Nested { cx, inst, outcome: Ok(()) };
    // It was walked before, so it fits the grammar.
    let _ = walk(entry, inst.words, &mut nested);
    nested.outcome
}

struct Nested<'a, 'm> {
    cx: &'a mut Context<'m>,
    inst: Inst<'m>,
    outcome: Checked,
}

impl Visitor for Nested<'_, '_> {
    fn number_words(&self) -> usize {
        self.inst.number_words()
    }

    fn ext_set(&self, import: u32) -> Option<ExtSet> {
        self.inst.module.def(Id(import)).ext_set()
    }

    fn id(&mut self, operand: &'static Operand, place: usize, _: u32) {
        match operand.kind {
            _ if self.outcome.is_err() => {}
            OperandKind::IdScope => self.outcome = sync::scope(self.cx, self.inst.at(place), operand),
            OperandKind::IdMemorySemantics => self.outcome = sync::semantics(self.cx, self.inst.at(place), operand),
            _ => {}
        }
    }

    fn entry(&mut self, entry: &'static Entry, operand: &'static Operand, _: usize, next: usize) {
        if entry.stepped && self.outcome.is_ok() {
            let view = if operand.category == Category::Opcode {
                self.inst.embedded()
            } else {
                self.inst.with_arguments_at(next)
            };
            self.outcome = steps::run(self.cx, view, entry);
        }
    }
}
