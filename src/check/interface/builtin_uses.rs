//! What built-ins demand of the instructions that access them, and the demands that their rows name by function.

use super::builtins::{Held, clauses};
use super::entry_points::shader;
use super::listed::{Listed, Part, is_varying};
use super::tables::{BuiltinClause, Demand, applies};
use crate::check::{Context, GlobalUse};
use crate::grammar::{BuiltIn, Capability, Decoration, MemoryAccess, Op};
use crate::module::{Checked, Def, EntryPoint, Inst, Type};
use crate::report::Cite;

/// The most views that a subpass can have.
const MOST_VIEWS: u32 = 32;

pub fn fits_views(ty: Type) -> bool {
    ty.is_array() && !ty.element().is_array() && ty.count().is_none_or(|length| length <= MOST_VIEWS)
}

pub fn volatile(held: Held, entry: EntryPoint, cite: Cite) -> Checked {
    if entry.inst.module.has(Capability::VulkanMemoryModel) || held.part.inherited(Decoration::Volatile).is_some() {
        return Ok(());
    }
    held.report(fault!(cite, held.part.site(), "{held} can change during {entry}, so it must be decorated Volatile"))
}

/// ViewportRelativeNV adds to a viewport index, which comes from one of two built-ins.
#[cold]
pub fn viewports<'m>(interface: impl Iterator<Item = Listed<'m>> + Clone) -> Checked {
    let outputs = interface.filter(|listed| !listed.is_input() && listed.used_at.is_some());
    let find = |builtin: BuiltIn| {
        let is_wanted =
            |listed: &Listed| listed.variable.decoration(Decoration::BuiltIn).is_some_and(|it| it.value() == builtin.0);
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

/// Whether [`accesses`] could find fault with an access to a built-in that has these clauses.
pub fn is_access_limited(builtin: BuiltIn, clauses: &[BuiltinClause]) -> bool {
    matches!(builtin, BuiltIn::PositionPerViewNV | BuiltIn::ViewportMaskPerViewNV)
        || clauses.iter().any(|clause| matches!(clause.demand, Demand::AccessNeeds(_) | Demand::Meets(_)))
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

fn access(cx: &Context, used: GlobalUse, variable: Def) -> Checked {
    let inst = cx.inst(used.offset);
    let Some((builtin, ty, skipped)) = accessed(inst, variable) else { return Ok(()) };
    let models = cx.calls.models(used.function);
    for clause in clauses(cx, builtin) {
        let Some(model) = clause.models.and_then(|stages| models.without(models.without(stages)).iter().next()) else {
            continue;
        };
        let cite = clause.cite;
        match &clause.demand {
            Demand::AccessNeeds(condition) if applies(clause.when, cx) && !cx.holds(condition) => {
                fault!(cite, inst, "{} that accesses the built-in {builtin} needs {condition}", shader(model))
                    .cause(builtin.0)
                    .emit()?;
            }
            Demand::Meets(_) if cite.rule == rule!("builtin-volatile").rule && is_plain_load(inst) => {
                fault!(
                    "builtin-volatile" @ 4679,
                    inst,
                    "the built-in {builtin} can change during {}, so its load must be Volatile",
                    shader(model)
                )
                .cause(builtin.0)
                .emit()?;
            }
            _ => {}
        }
    }
    let cite = match builtin {
        BuiltIn::PositionPerViewNV => rule!("builtin-index" @ 4326),
        BuiltIn::ViewportMaskPerViewNV => rule!("builtin-index" @ 4417),
        _ => return Ok(()),
    };
    let view = inst.arg(1 + skipped + usize::from(ty.element().is_array())).present().filter(|_| is_chain(inst));
    view.map_or(Ok(()), |view| view.must_be(view.def().is_constant(), "a constant, since it selects a view", cite))
}

fn is_chain(inst: Inst) -> bool {
    matches!(inst.op, Op::AccessChain | Op::InBoundsAccessChain)
}

fn is_plain_load(inst: Inst) -> bool {
    inst.op == Op::Load
        && inst.module.has(Capability::VulkanMemoryModel)
        && !MemoryAccess(inst.arg(1).word()).intersects(MemoryAccess::Volatile)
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
