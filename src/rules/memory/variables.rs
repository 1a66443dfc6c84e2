//! OpVariable and OpUntypedVariableKHR: where they stand, how they start, and what they may hold.

use super::storage::Storage;
use super::{logical, pointer_vectors};
use crate::engine::{Clause, Condition, Context};
use crate::facts::interface::is_varying;
use crate::facts::pointers::heap_of;
use crate::facts::types::Holds;
use crate::grammar::{Capability, Decoration, ExecutionMode, Op, StorageClass};
use crate::module::{Arg, Def, Flags, Inst, Traits, Type};
use crate::report::{Checked, Level, Reported};
use crate::wording::any_of;

#[inline(always)]
pub fn typed<'m>(cx: &mut Context<'m>, inst: Inst<'m>) -> Checked {
    if inst.ty().op() != Op::TypePointer {
        return pointer_vectors::variable(inst.whole());
    }
    let class = storage_class(cx, inst)?;
    declaration(cx, inst, class, inst.ty().element(), inst.arg(1))
}

pub fn untyped<'m>(cx: &mut Context<'m>, inst: Inst<'m>) -> Checked {
    let (class, variable) = (storage_class(cx, inst)?, inst.result());
    if let Some(data) = inst.arg(1).present() {
        return declaration(cx, inst, class, data.as_type(), inst.arg(2));
    }
    let cite = match class {
        StorageClass::UniformConstant if cx.is_vulkan() && heap_of(variable).is_none() => {
            rule!("variable-data-type" @ 11347)
        }
        StorageClass::UniformConstant => return Ok(()),
        StorageClass::Function | StorageClass::Private | StorageClass::Workgroup => rule!("variable-data-type" @ 11167),
        _ if cx.is_vulkan() => rule!("variable-data-type" @ 11167),
        _ => return Ok(()),
    };
    fault!(cite, inst, "the untyped {class} variable {variable} needs a Data Type").emit()
}

/// The untyped Workgroup variables that shaders use are laid out explicitly.
#[cold]
pub fn untyped_workgroup_blocks(cx: &Context) {
    let listed = cx.entry_points().flat_map(|entry| entry.interface()).map(|arg| arg.def());
    for def in listed.filter(|def| def.op() == Op::UntypedVariableKHR) {
        let data = def.data_type();
        if def.ty().storage() == Some(StorageClass::Workgroup) && data.is_known() && !data.is_block() {
            let _ = fault!(
                "variable-type",
                def,
                "the untyped Workgroup variable {def} must hold a Block struct, not {data}"
            )
            .cause(def.id())
            .emit();
        }
    }
}

#[inline(always)]
fn storage_class(cx: &Context, inst: Inst) -> Result<StorageClass, Reported> {
    let (arg, variable, limits) = (inst.arg(0), inst.result(), &cx.module.options.limits);
    let class = StorageClass(arg.word());
    let cite = rule!("variable-storage-class");
    if inst.ty().storage() != Some(class) {
        return other_class(cx, inst.arg(0));
    }
    let (kind, limit) = if cx.function.is_some() {
        ensure!(
            class == StorageClass::Function,
            cite,
            arg,
            "{variable} is in a function, so it must be Function, not {class}"
        );
        ("local", limits.local_variables)
    } else {
        ensure!(
            class != StorageClass::Function,
            cite,
            arg,
            "{variable} is outside all functions, so it cannot be Function"
        );
        let is_allocatable = !matches!(class, StorageClass::Generic | StorageClass::PhysicalStorageBuffer);
        ensure!(
            is_allocatable,
            cite,
            arg,
            "{variable} is in {class} storage, which is only for pointers, not variables"
        );
        ("global", limits.global_variables)
    };
    if variable.earlier_variables() >= limit {
        fault!("limit-variables", inst, "the module has more than the limit of {limit} {kind} variables")
            .cause(cx.function.is_some())
            .emit()?;
    }
    Ok(class)
}

/// A variable's storage class is not that of its type. One that the module lacks has been reported already.
#[cold]
fn other_class(cx: &Context, arg: Arg) -> Result<StorageClass, Reported> {
    let (class, variable, ty) = (StorageClass(arg.word()), arg.inst.result(), arg.inst.ty());
    let is_lacking = |class: StorageClass| {
        let needed = class.entry().map_or(&[][..], |entry| entry.capabilities());
        !needed.is_empty() && !needed.iter().any(|&capability| cx.has(capability))
    };
    if cx.has_errors() && (is_lacking(class) || ty.storage().is_some_and(is_lacking)) {
        variable.mark(Flags::SUSPECT);
        return Err(Reported);
    }
    fault!("variable-storage-class", arg, "{variable} is declared in {class} storage, but its type is {ty}")
        .see(ty, "the pointer type")
        .cause(ty.id())
        .emit()
        .map(|()| class)
}

#[inline(always)]
fn declaration<'m>(cx: &mut Context<'m>, inst: Inst<'m>, class: StorageClass, data: Type<'m>, first: Arg) -> Checked {
    if first.present().is_some() {
        initializer(cx, inst.at(first.place), class, data)?;
    }
    let def = inst.result();
    let variable = Variable { def, class, data };
    if data.contains(Traits::BOOL) {
        variable.bools(cx)?;
    }
    if data.contains(Traits::POINTER) && Condition::STRICT_POINTERS.holds(cx) {
        logical::held(cx, variable.def, class, data)?;
    }
    for &Clause { demand: expected, cite, .. } in Storage::of(class).data.in_force(cx) {
        let fits = expected.accepts_type(data) || heap_of(def).is_some();
        ensure!(fits, cite, def, "the {class} variable {def} must hold {expected}, not {data}");
    }
    if data.contains(Traits::DEVICE_POINTER) && is_varying(class) && cx.is_vulkan() {
        fault!("interface-type" @ 9557, def, "the {class} variable {def} holds a PhysicalStorageBuffer pointer")
            .help("pass the address as a 64-bit integer, or as two 32-bit ones")
            .emit()?;
    }
    if data.contains(Traits::RUNTIME_ARRAY) && cx.is_vulkan() {
        variable.runtime_array(cx)?;
    }
    if data.contains(PRIVATE_TYPES) && !matches!(class, StorageClass::Function | StorageClass::Private) {
        variable.private_types(cx)?;
    }
    match data.storage().filter(|_| !data.def().flags().intersects(Flags::FORWARD)) {
        Some(class) => Variable { class, data: data.element(), ..variable }.narrow_numbers(cx)?,
        None if data.contains(cx.facts.storage_only) => variable.narrow_numbers(cx)?,
        None => {}
    }
    let cite = rule!("variable-type").at_level(Level::Warn);
    let has_values = !data.contains(Traits::VOID | Traits::FUNCTION);
    ensure!(has_values, cite, def, "{def} cannot hold {data}, which has no values");
    Ok(())
}

fn initializer(cx: &Context, value: Arg, class: StorageClass, data: Type) -> Checked {
    let (def, cite) = (value.def(), rule!("variable-initializer"));
    value.must_be(def.flags().intersects(Flags::CONSTANT | Flags::GLOBAL), "a constant or a global variable", cite)?;
    value.must_be(def.ty() == data, data, cite)?;
    for limit in Storage::of(class).initializers.in_force(cx) {
        let cite = limit.cite;
        match limit.demand {
            Some(pattern) => value.must_be(pattern.accepts(def), format_args!("{pattern} in {class} storage"), cite)?,
            None => {
                fault!(cite, value, "the {class} variable {} cannot have an initializer", value.inst.result()).emit()?
            }
        }
    }
    Ok(())
}

/// Whether some node takes several payloads at once.
#[cold]
fn coalesces(cx: &Context, payload: Def) -> bool {
    !cx.affords(cx.entry_points().len(), payload)
        || cx.entry_points().any(|entry| entry.mode(ExecutionMode::CoalescingAMDX).is_some())
}

/// What [`Variable::private_types`] looks for.
const PRIVATE_TYPES: Traits =
    Traits::COOPERATIVE_MATRIX.union(Traits::VECTOR_ID).union(Traits::ENCODED).union(Traits::SPEC_SIZED);

#[derive(Clone, Copy)]
struct Variable<'m> {
    def: Def<'m>,
    class: StorageClass,
    data: Type<'m>,
}

impl Variable<'_> {
    #[inline(never)]
    fn bools(self, cx: &Context) -> Checked {
        let Self { def, class, data } = self;
        if Storage::of(class).holds_bools {
            return Ok(());
        }
        let is_varying = matches!(class, StorageClass::Input | StorageClass::Output);
        if is_varying && (def.has(Decoration::BuiltIn) || !cx.facts.types.holds(data, Holds::PLAIN_BOOL)) {
            return Ok(());
        }
        let cite = if is_varying { rule!("variable-bool" @ 7290) } else { rule!("variable-bool") };
        fault!(cite, def, "{def} holds a Boolean, which has no representation in {class} storage")
            .help("use a 32-bit integer, and compare it with 0")
            .emit()
    }

    fn runtime_array(self, cx: &Context) -> Checked {
        let Self { def, class, data } = self;
        let is_buffer = matches!(class, StorageClass::StorageBuffer | StorageClass::Uniform);
        let cite = rule!("variable-runtime-array" @ 4680);
        if data.op() == Op::TypeRuntimeArray {
            let is_descriptor = is_buffer || class == StorageClass::UniformConstant;
            ensure!(is_descriptor, cite, def, "{def} is a runtime array, which {class} storage cannot hold");
            let is_enabled = cx.has(Capability::RuntimeDescriptorArray);
            ensure!(
                is_enabled,
                cite,
                def,
                "{def} is a runtime array, which needs the RuntimeDescriptorArray capability"
            );
        } else if !is_buffer && !(class == StorageClass::NodePayloadAMDX && (!data.is_struct() || coalesces(cx, def))) {
            fault!(cite, def, "{def} contains a runtime array, which {class} storage cannot hold").emit()?;
        } else if data.is_struct() && is_buffer {
            let is_fit = if class == StorageClass::Uniform { data.is_block() } else { data.has(Decoration::Block) };
            ensure!(is_fit, cite, def, "{def} contains a runtime array, so its type {data} must be decorated Block");
        }
        Ok(())
    }

    /// The types that need no layout in Function and Private storage, and so are limited elsewhere.
    #[inline(never)]
    fn private_types(self, cx: &Context) -> Checked {
        let Self { def, class, data } = self;
        let refuse = |cite, what| {
            fault!(cite, def, "{def} holds {what}, which {class} storage cannot hold")
                .help("keep it in a Function or Private variable")
                .emit()
        };
        if data.contains(Traits::COOPERATIVE_MATRIX) {
            refuse(rule!("variable-type"), "a cooperative matrix")?;
        }
        if data.contains(Traits::VECTOR_ID) && !cx.has(Capability::LongVectorEXT) {
            refuse(rule!("variable-type"), "a cooperative vector")?;
        }
        if data.contains(Traits::FLOAT8) && cx.facts.types.holds(data, Holds::SUB_BYTE_FLOAT) {
            refuse(rule!("variable-type"), "a 4- or 6-bit float")?;
        }
        if matches!(class, StorageClass::Input | StorageClass::Output) && cx.is_vulkan() {
            if data.contains(Traits::BFLOAT16) {
                refuse(rule!("variable-type" @ 10370), "a bfloat16")?;
            }
            if data.contains(Traits::FLOAT8) {
                refuse(rule!("variable-type" @ 10823), "an 8-bit float")?;
            }
        }
        if data.contains(Traits::SPEC_SIZED) && cx.is_vulkan() {
            self.specialized_part(cx)?;
        }
        Ok(())
    }

    /// Only the outermost size may depend on specialization, or the next one in an arrayed interface.
    fn specialized_part(self, cx: &Context) -> Checked {
        let Self { def, class, data } = self;
        let is_sequence = |ty: Type| ty.is_array() || ty.is_vector();
        let inner = |ty| if is_sequence(ty) { Type::element(ty) } else { ty };
        let rest = match class {
            StorageClass::Workgroup if !data.is_block() => return Ok(()),
            StorageClass::Input | StorageClass::Output => inner(inner(data)),
            _ => inner(data),
        };
        let cite = if cx.facts.types.holds(rest, Holds::SPEC_SIZED_VECTOR) {
            rule!("variable-type" @ 12294)
        } else {
            rule!("variable-type" @ 4681).at_level(Level::Allow)
        };
        let is_fixed = !rest.contains(Traits::SPEC_SIZED);
        ensure!(is_fixed, cite, def, "a part of the {class} variable {def} is sized by a specialization constant");
        Ok(())
    }

    #[inline(never)]
    fn narrow_numbers(self, cx: &Context) -> Checked {
        let Self { def, class, data } = self;
        let limited = |traits: Traits| data.contains(traits & cx.facts.storage_only);
        let is_buffer_block = class == StorageClass::Uniform && data.unarrayed().has(Decoration::BufferBlock);
        let storage = Storage::of(if is_buffer_block { StorageClass::StorageBuffer } else { class });
        let kinds = [
            (Traits::INT16, "16-bit integers", Capability::Int16, storage.bits16),
            (Traits::FLOAT16, "16-bit floats", Capability::Float16, storage.bits16),
            (Traits::INT8, "8-bit integers", Capability::Int8, storage.bits8),
        ];
        for (traits, what, arithmetic, access) in kinds {
            if limited(traits) && !access.is_some_and(|condition| condition.holds(cx)) {
                let or = if access.is_none() { "" } else { " or " };
                let access = any_of(access);
                fault!(
                    "narrow-storage",
                    def,
                    "{def} keeps {what} in {class} storage, which needs {access}{or}the {arithmetic} capability"
                )
                .cause(u64::from(class.0) << 32 | u64::from(traits.bits()))
                .emit()?;
            }
        }
        Ok(())
    }
}
