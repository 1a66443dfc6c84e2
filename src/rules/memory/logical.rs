//! Which instructions may give, take and keep a logical pointer.

use core::fmt::{self, Display};

use crate::engine::{Condition, Context};
use crate::facts::pointers::{has_logical_pointers, logical_class, variable_pointers_for};
use crate::grammar::{Capability, Op, OpSet, StorageClass};
use crate::module::{Arg, Def, Flags, Inst, Module, Traits, Type};
use crate::report::Checked;

/// Why a pointer into `class` cannot be a variable pointer, if it cannot.
fn obstacle(module: &Module, class: StorageClass) -> Option<impl Display> {
    let capability = variable_pointers_for(class);
    let reason = fmt::from_fn(move |out| match capability {
        Some(capability) => write!(out, "needs the {capability} capability"),
        None => write!(out, "is possible only for StorageBuffer and Workgroup"),
    });
    capability.is_none_or(|capability| !module.has(capability)).then_some(reason)
}

/// The operands of an instruction that does not take every pointer.
pub fn operands<'m>(cx: &mut Context<'m>, inst: Inst<'m>) -> Checked {
    let inst = inst.embedded();
    if inst.is(OpSet::POINTER_TAKERS) || is_untyped_cast(cx, inst) {
        return Ok(());
    }
    let is_conditional = inst.is(OpSet::VARIABLE_POINTER_TAKERS);
    inst.try_each_id(|arg| match logical_class(arg.ty()).filter(|_| arg.def().as_function().is_none()) {
        None => Ok(()),
        Some(class) if is_conditional => obstacle(cx, class).map_or(Ok(()), |obstacle| {
            fault!("logical-pointer", arg, "{inst} takes a pointer into {class}, which {obstacle}")
                .cause(class.0)
                .emit()
        }),
        Some(_) => {
            fault!("logical-pointer", arg, "{arg} is the logical pointer {}, which {inst} cannot take", arg.def())
                .help("load the value first")
                .emit()
        }
    })
}

/// Untyped pointers bring casts between pointer types.
fn is_untyped_cast(module: &Module, inst: Inst) -> bool {
    let is_between_pointers = inst.ty().is_pointer() && inst.arg(0).ty().is_pointer();
    inst.op == Op::Bitcast && is_between_pointers && module.has(Capability::UntypedPointersKHR)
}

/// Checks every result that is a logical pointer. Returns whether any is a variable pointer.
#[cold]
pub fn results(cx: &Context) -> bool {
    let mut is_any_variable = false;
    for def in cx.defs().filter(|def| def.traits().intersects(Traits::POINTER) || def.op() == Op::Function) {
        if def.op().is(OpSet::POINTER_MAKERS) || def.op() == Op::Undef || def.flags().intersects(Flags::SUSPECT) {
            continue;
        }
        let (inst, Some(class)) = (def.inst().embedded(), logical_class(def.ty())) else { continue };
        let site = inst.result_type();
        let _ = match obstacle(cx, class) {
            _ if inst.is(OpSet::POINTER_MAKERS) || is_untyped_cast(cx, inst) => continue,
            _ if !inst.is(OpSet::VARIABLE_POINTER_MAKERS) => {
                fault!("logical-pointer", site, "{inst} cannot give a logical pointer, but its type is {}", def.ty())
                    .emit()
            }
            Some(obstacle) => fault!("logical-pointer", site, "{inst} gives a pointer into {class}, which {obstacle}")
                .cause(class.0)
                .emit(),
            None => {
                is_any_variable = true;
                continue;
            }
        };
    }
    is_any_variable
}

/// The pointer of a load or store under logical addressing, if it comes from no variable, access chain or parameter.
pub fn dereferenced(cx: &Context, pointer: Arg) -> Checked {
    let def = pointer.def();
    let is_variable = def.op().is(OpSet::VARIABLE_POINTER_MAKERS) && cx.has(Capability::VariablePointersStorageBuffer);
    let is_reported_at_source =
        Condition::STRICT_POINTERS.holds(cx) && def.op() != Op::Undef && def.op() != Op::Bitcast;
    if is_variable || is_reported_at_source && logical_class(def.ty()).is_some() {
        return Ok(());
    }
    fault!("logical-pointer", pointer, "{pointer} comes from {}, which gives no usable logical pointer", def.op())
        .cause(def.id())
        .emit()
}

/// A variable whose data is or contains a logical pointer.
pub fn held(cx: &Context, variable: Def, class: StorageClass, data: Type) -> Checked {
    let (cite, Some(target)) = (rule!("logical-pointer"), cx.facts.types.of(data).logical_pointer) else {
        return Ok(());
    };
    if let Some(obstacle) = obstacle(cx, target) {
        return fault!(cite, variable, "{variable} holds a pointer into {target}, which {obstacle}")
            .cause(target.0)
            .emit();
    }
    let is_private = matches!(class, StorageClass::Function | StorageClass::Private);
    ensure!(
        is_private,
        cite,
        variable,
        "{variable} holds a logical pointer, so it must be Function or Private, not {class}"
    );
    Ok(())
}

pub fn comparison<'m>(cx: &mut Context<'m>, inst: Inst<'m>) -> Checked {
    let (pointer, Some(class)) = (inst.arg(0), inst.arg(0).ty().storage()) else { return Ok(()) };
    if class == StorageClass::PhysicalStorageBuffer {
        return fault!("operand-type", pointer, "{inst} cannot take PhysicalStorageBuffer pointers")
            .help("convert them to integers with OpConvertPtrToU")
            .emit();
    }
    match obstacle(cx, class).filter(|_| has_logical_pointers(cx)) {
        Some(obstacle) => {
            fault!("logical-pointer", pointer, "{inst} compares pointers into {class}, which {obstacle}").emit()
        }
        None => Ok(()),
    }
}
