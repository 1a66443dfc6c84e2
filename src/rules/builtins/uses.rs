//! What built-ins demand of the instructions that access them, and the demands that their rows name by function.

use super::held::{Demand, Held, Rows};
use crate::engine::{Clause, Context};
use crate::facts::interface::{Listed, Part, is_varying, shader};
use crate::facts::reach::GlobalUse;
use crate::grammar::{BuiltIn, Decoration, ExecutionModel, MemoryAccess, Models, Op};
use crate::module::{Def, EntryPoint, Inst, Type};
use crate::report::{Checked, Cite};

pub fn volatile(held: Held, entry: EntryPoint, cite: Cite) -> Checked {
    if held.part.inherited(Decoration::Volatile).is_some() {
        return Ok(());
    }
    held.report(fault!(cite, held.part.site(), "{held} can change during {entry}, so it must be decorated Volatile"))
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

#[inline(never)]
pub fn accesses(cx: &Context) {
    for &used in cx.global_uses.iter() {
        let variable = cx.def(used.variable);
        if variable.ty().storage().is_some_and(is_varying) {
            let _ = access(cx, used, variable);
        }
    }
}

/// An instruction that picks a built-in from its variable.
#[derive(Clone, Copy)]
pub struct Access<'m> {
    inst: Inst<'m>,
    builtin: BuiltIn,
    ty: Type<'m>,
    /// How many indexes lead to the built-in.
    skipped: usize,
}

static FUNCTIONS: &[fn(Access, ExecutionModel, Cite) -> Checked] = &generated!(pool "builtin_access_functions");

fn access(cx: &Context, used: GlobalUse, variable: Def) -> Checked {
    let inst = cx.inst(used.offset);
    let Some((builtin, ty, skipped)) = accessed(inst, variable) else { return Ok(()) };
    for clause @ &Clause { cite, .. } in Rows::of(cx, builtin).accessed.in_force(cx) {
        let Some(model) = cx.calls.models(used.function).iter().find(|&model| clause.is_for_any(Models::of(model)))
        else {
            continue;
        };
        match clause.demand {
            Demand::Needs(condition) if !condition.holds(cx) => {
                fault!(cite, inst, "{} that accesses the built-in {builtin} needs {condition}", shader(model))
                    .cause(builtin.0)
                    .emit()?;
            }
            Demand::Call(function) => {
                FUNCTIONS[usize::from(function)](Access { inst, builtin, ty, skipped }, model, cite)?
            }
            _ => {}
        }
    }
    Ok(())
}

pub fn volatile_load(Access { inst, builtin, .. }: Access, model: ExecutionModel, cite: Cite) -> Checked {
    if inst.op != Op::Load || MemoryAccess(inst.arg(1).word()).intersects(MemoryAccess::Volatile) {
        return Ok(());
    }
    fault!(cite, inst, "the built-in {builtin} can change during {}, so its load must be Volatile", shader(model))
        .cause(builtin.0)
        .emit()
}

pub fn constant_view(Access { inst, ty, skipped, .. }: Access, _: ExecutionModel, cite: Cite) -> Checked {
    let view = inst.arg(1 + skipped + usize::from(ty.element().is_array())).present().filter(|_| is_chain(inst));
    view.map_or(Ok(()), |view| view.must_be(view.def().is_constant(), "a constant, since it selects a view", cite))
}

fn is_chain(inst: Inst) -> bool {
    matches!(inst.op, Op::AccessChain | Op::InBoundsAccessChain)
}

/// The one built-in that an instruction picks from a variable, its type, and how many indexes lead to it.
fn accessed<'m>(inst: Inst<'m>, variable: Def<'m>) -> Option<(BuiltIn, Type<'m>, usize)> {
    let data = variable.data_type();
    if let Some(decoration) = variable.decoration(Decoration::BuiltIn) {
        return (inst.op != Op::ExtInst).then(|| (BuiltIn(decoration.value()), data, 0));
    }
    let (block, depth) = (data.innermost(), usize::from(data.is_array()));
    if !block.any_member_has(Decoration::BuiltIn) || !is_chain(inst) {
        return None;
    }
    let member = u32::try_from(inst.arg(1 + depth).integer()?).ok()?;
    let builtin = BuiltIn(block.member_decoration(member, Decoration::BuiltIn)?.value());
    Some((builtin, block.member(member as usize)?, depth + 1))
}
