//! What built-ins demand of the instructions that access them, and the demands that their rows name by function.

use super::held::{Demand, Held, Rows};
use crate::engine::{Clause, Context};
use crate::facts::interface::{Listed, Part, is_varying, shader};
use crate::facts::pointers::Chain;
use crate::grammar::{BuiltIn, Decoration, ExecutionModel, MemoryAccess, Models, Op, OpSet};
use crate::module::{Decorated, Def, EntryPoint, FunctionIndex, Inst};
use crate::report::{Checked, Cite};

pub fn volatile(held: Held, entry: EntryPoint, cite: Cite) -> Checked {
    if held.part.inherited(Decoration::Volatile).is_some() {
        return Ok(());
    }
    held.report(fault!(cite, held.part.site(), "{held} can change during {entry}, so it must be decorated Volatile"))
}

/// A variable of its own has an element for each vertex or primitive exactly where the stage sees several at once.
pub fn per_vertex(held: Held, entry: EntryPoint, cite: Cite) -> Checked {
    let Some(listed) = held.listed.filter(|_| held.part.member.is_none()) else { return Ok(()) };
    let (ty, is_wanted) = (listed.data, listed.is_arrayed());
    let is_itself_an_array = matches!(
        held.builtin(),
        BuiltIn::ClipDistance | BuiltIn::CullDistance | BuiltIn::PositionPerViewNV | BuiltIn::ViewportMaskNV
    );
    let is_arrayed = ty.is_array() && (!is_itself_an_array || ty.element().is_array());
    // The check of every output of such a shader reports this.
    let is_reported = entry.model() == ExecutionModel::MeshEXT && !ty.is_array();
    if is_arrayed == is_wanted || is_reported || ty.is_suspect() {
        return Ok(());
    }
    let (demand, direction) = (if is_wanted { "needs" } else { "cannot have" }, listed.direction());
    held.report(fault!(
        cite,
        held.site(),
        "as an {direction} of {}, {held} {demand} an outer array over the vertices or primitives, but it is {ty}",
        shader(entry.model())
    ))
}

/// ViewportRelativeNV adds to a viewport index, which comes from one of two built-ins.
#[cold]
pub fn viewports<'m>(interface: impl Iterator<Item = Listed<'m>> + Clone) -> Checked {
    let outputs = interface.filter(|listed| !listed.is_input() && listed.used_at.is_some());
    let find = |builtin: BuiltIn| {
        let is_wanted = |listed: &Listed| listed.variable.builtin() == Some(builtin);
        outputs.clone().find(is_wanted)
    };
    match (find(BuiltIn::ViewportIndex), find(BuiltIn::ViewportMaskNV)) {
        (Some(index), Some(mask)) => {
            let cite = rule!("builtin-needs" @ 4674).at_most_warn();
            fault!(cite, mask.variable, "{} uses both ViewportIndex and ViewportMaskNV", mask.entry)
                .see(index.variable, "the index")
                .emit()
        }
        (None, None) => {
            let Some(layer) = outputs.clone().find(|it| it.variable.has(Decoration::ViewportRelativeNV)) else {
                return Ok(());
            };
            let in_block = |listed: Listed| listed.members().any(is_viewport);
            let cite = rule!("builtin-needs" @ 4673).at_most_warn();
            ensure!(
                outputs.clone().any(in_block),
                cite,
                layer.variable,
                "{} is ViewportRelativeNV, but {} uses no viewport built-in",
                layer.variable,
                layer.entry
            );
            Ok(())
        }
        _ => Ok(()),
    }
}

fn is_viewport(part: Part) -> bool {
    let builtin = part.own(Decoration::BuiltIn).map(|decoration| BuiltIn(decoration.value()));
    matches!(builtin, Some(BuiltIn::ViewportIndex | BuiltIn::ViewportMaskNV))
}

/// Most instructions that name a variable show which built-in they mean. Only otherwise are pointers followed.
#[inline(never)]
pub fn accesses(cx: &Context) {
    let mut must_follow = false;
    for &used in cx.global_uses.iter() {
        let (variable, inst) = (cx.def(used.variable), cx.inst(used.offset));
        if !variable.ty().storage().is_some_and(is_varying) {
            continue;
        }
        let is_link = inst.op == Op::CopyObject || inst.is(OpSet::CHAINS);
        match picked(inst, variable) {
            Some(decoration) => {
                let access = Access { inst, decoration };
                must_follow |= is_link && access.clauses(cx, used.function).any(|(clause, _)| is_call(clause));
                let _ = access.check(cx, used.function);
            }
            None => must_follow |= is_link && variable.data_type().innermost().any_member_has(Decoration::BuiltIn),
        }
    }
    if must_follow {
        derived_accesses(cx);
    }
}

fn is_call(clause: &Clause<Demand>) -> bool {
    matches!(clause.demand, Demand::Call(_))
}

/// The built-in that an instruction plainly picks from a variable.
fn picked<'m>(inst: Inst<'m>, variable: Def<'m>) -> Option<Decorated<'m>> {
    if let Some(decoration) = variable.decoration(Decoration::BuiltIn) {
        return (inst.op != Op::ExtInst).then_some(decoration);
    }
    let data = variable.data_type();
    let member = Chain::of(inst)?.indexes.plus(data.is_array().into()).integer()?;
    data.innermost().member_decoration(member.try_into().ok()?, Decoration::BuiltIn)
}

/// The instructions that reach a built-in through an access chain or a copy.
#[cold]
fn derived_accesses(cx: &Context) {
    for function in (0..).map(FunctionIndex).take(cx.functions.len()) {
        for inst in cx.body_of(function) {
            let (operand, pointer) = match Chain::of(inst) {
                Some(chain) => (chain.base.def(), inst.result()),
                None if inst.op == Op::Load => (inst.arg(0).def(), inst.arg(0).def()),
                None => continue,
            };
            if operand.root() != operand
                && operand.ty().storage().is_some_and(is_varying)
                && let Some(decoration) = cx.facts.pointers.decoration(pointer, Decoration::BuiltIn)
            {
                let _ = Access { inst, decoration }.check(cx, function);
            }
        }
    }
}

/// An instruction that reaches a built-in.
#[derive(Clone, Copy)]
pub struct Access<'m> {
    inst: Inst<'m>,
    decoration: Decorated<'m>,
}

static FUNCTIONS: &[fn(Access, ExecutionModel, Cite) -> Checked] = &generated!(pool "builtin_access_functions");

impl Access<'_> {
    fn builtin(self) -> BuiltIn {
        BuiltIn(self.decoration.value())
    }

    /// The clauses that apply in a function, each with a model that makes it so.
    fn clauses<'a>(
        self,
        cx: &'a Context,
        function: FunctionIndex,
    ) -> impl Iterator<Item = (&'a Clause<Demand>, ExecutionModel)> {
        let (clauses, models) = (Rows::of(cx, self.builtin()).accessed, cx.calls.models(function));
        clauses.in_force(cx).filter_map(move |clause| {
            Some((clause, models.iter().find(|&model| clause.is_for_any(Models::of(model)))?))
        })
    }

    fn check(self, cx: &Context, function: FunctionIndex) -> Checked {
        let builtin = self.builtin();
        for (&Clause { demand, cite, .. }, model) in self.clauses(cx, function) {
            match demand {
                Demand::Needs(condition) if !condition.holds(cx) => {
                    fault!(cite, self.inst, "{} that accesses the built-in {builtin} needs {condition}", shader(model))
                        .cause(builtin.0)
                        .emit()?;
                }
                Demand::Call(function) => FUNCTIONS[usize::from(function)](self, model, cite)?,
                _ => {}
            }
        }
        Ok(())
    }
}

pub fn volatile_load(access: Access, model: ExecutionModel, cite: Cite) -> Checked {
    let (inst, builtin) = (access.inst, access.builtin());
    if inst.op != Op::Load || MemoryAccess(inst.arg(1).word()).intersects(MemoryAccess::Volatile) {
        return Ok(());
    }
    fault!(cite, inst, "the built-in {builtin} can change during {}, so its load must be Volatile", shader(model))
        .cause(builtin.0)
        .emit()
}

/// The views are the innermost array of the built-in. Any other array on the way counts vertices.
pub fn constant_view(access: Access, _: ExecutionModel, cite: Cite) -> Checked {
    let Some(Chain { start: mut ty, indexes, .. }) = Chain::of(access.inst) else { return Ok(()) };
    for index in indexes.rest() {
        if ty.is_array() && !ty.element().is_aggregate() {
            return index.must_be(index.def().is_constant(), "a constant, since it selects a view", cite);
        }
        ty = index.integer().and_then(|number| ty.member(number.try_into().ok()?)).unwrap_or(ty.element());
    }
    Ok(())
}
