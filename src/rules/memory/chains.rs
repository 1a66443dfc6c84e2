//! Access chains and the lengths of runtime arrays.

use super::pointer_vectors;
use crate::engine::Context;
use crate::facts::pointers::has_logical_pointers;
use crate::facts::types::is_block_array;
use crate::grammar::{AddressingModel, Capability, Decoration, Op, RawAccessChainOperands, StorageClass};
use crate::module::{Arg, Flags, Inst, Type};
use crate::report::{Checked, Cite, Level, Reported};
use crate::wording::count;

const ELEMENT_STRIDE: Cite = rule!("pointer-step").at_level(Level::Allow);

#[inline(always)]
pub fn typed<'m>(cx: &mut Context<'m>, inst: Inst<'m>) -> Checked {
    let base = inst.arg(0);
    if inst.ty().op() != Op::TypePointer {
        return pointer_vectors::chain(inst.arg(0));
    }
    base.must_be(base.ty().op() == Op::TypePointer, "a typed pointer", rule!("operand-type"))?;
    let has_element = matches!(inst.op, Op::PtrAccessChain | Op::InBoundsPtrAccessChain);
    let (reached, declared) = (chain(cx, base, base.ty().element(), has_element)?, inst.ty().element());
    if reached != declared && reached.is_known() {
        let site = inst.result_type();
        let cite = graded(inst, rule!("access-chain-type"));
        fault!(cite, site, "the indexes of {inst} reach {reached}, but its result points to {declared}")
            .see(base.def(), "the base comes from here")
            .wanting(reached)
            .cause(declared.id())
            .emit()?;
    }
    Ok(())
}

pub fn untyped<'m>(cx: &mut Context<'m>, inst: Inst<'m>) -> Checked {
    let (viewed, base) = (inst.arg(0).as_type(), inst.arg(1));
    inst.arg(0).must_be(!viewed.is_pointer(), "a type other than a pointer", rule!("operand-type"))?;
    let root = if base.def().op() == Op::CopyObject { base.def().inst().arg(0).def() } else { base.def() };
    let actual = root.data_type();
    if actual != viewed && (is_block_array(actual) || is_block_array(viewed)) {
        fault!(
            "block-array-access",
            inst.arg(0),
            "{inst} reads {root} as {viewed}, but an array of blocks has only its own type"
        )
        .see(root, "the base")
        .emit()?;
    }
    let has_element = matches!(inst.op, Op::UntypedPtrAccessChainKHR | Op::UntypedInBoundsPtrAccessChainKHR);
    chain(cx, base, viewed, has_element).map(drop)
}

/// spirv-val does not follow the indexes of an OpSpecConstantOp.
fn graded(inst: Inst, cite: Cite) -> Cite {
    cite.error_if(!inst.is_embedded())
}

/// Follows the operands after `base`, which points to `start`, and returns the type that they reach.
#[inline(always)]
fn chain<'m>(cx: &mut Context<'m>, base: Arg<'m>, start: Type<'m>, has_element: bool) -> Result<Type<'m>, Reported> {
    let (inst, class) = (base.inst, base.ty().storage().unwrap_or(StorageClass::Generic));
    if inst.ty().storage() != Some(class) {
        let (site, given, base) = (inst.result_type(), inst.ty(), base.def());
        let cite = graded(inst, rule!("access-chain-type"));
        fault!(cite, site, "{inst} gives {given}, but its base {base} points into {class}")
            .see(base, "the base comes from here")
            .wanting(class)
            .cause(given.id())
            .emit()?;
    }
    if has_element {
        step(cx, inst.at(base.place), class, start)?;
    }
    let indexes = base.plus(1 + usize::from(has_element)).rest();
    let (number, limit) = (indexes.len(), cx.options.limits.access_chain_indexes);
    ensure!(
        number <= limit as usize,
        "limit-access-chain-indexes",
        inst,
        "{inst} has {number} indexes, but the limit is {limit}"
    );
    let (mut container, mut ty) = (start, start);
    for index in indexes {
        index.must_be(index.ty().is_int(), "an integer scalar", rule!("access-chain-index"))?;
        container = ty;
        ty = if ty.is_struct() { member(index, ty)? } else { element(cx, index, ty, class)? };
    }
    if container.is_array() && number != 0 && inst.result_type().def().is_decorated() {
        element_stride(inst.result_type(), container)?;
    }
    Ok(ty)
}

#[inline(always)]
fn member<'m>(index: Arg<'m>, ty: Type<'m>) -> Result<Type<'m>, Reported> {
    let found = index.integer().and_then(|number| ty.member(number.try_into().ok()?));
    found.map_or_else(|| no_member(index.inst.at(index.place), ty).map(|()| ty.element()), Ok)
}

#[cold]
fn no_member(index: Arg, ty: Type) -> Checked {
    let Some(number) = index.def().signed_integer() else {
        return index.must_be(
            false,
            format_args!("an OpConstant to choose a member of {ty}"),
            rule!("access-chain-index"),
        );
    };
    let members = count(ty.members().len(), "member");
    fault!("access-chain-index", index, "{} asks for member {number} of {ty}, which has {members}", index.inst)
        .see(ty, "the struct is declared here")
        .wanting(number)
        .cause(ty.id())
        .emit()
}

#[inline(always)]
fn element<'m>(cx: &Context, index: Arg, ty: Type<'m>, class: StorageClass) -> Result<Type<'m>, Reported> {
    let inst = index.inst;
    let has_elements = ty.is_array()
        || ty.is_vector()
        || ty.is_cooperative_matrix()
        || matches!(ty.op(), Op::TypeMatrix | Op::TypeNodePayloadArrayAMDX);
    if !has_elements {
        let cite = graded(inst, rule!("access-chain-index"));
        fault!(cite, index, "{inst} has an index too many: it has reached {ty}, which has no parts")
            .cause(ty.id())
            .emit()?;
    }
    if let Some(number) = index.def().signed_integer()
        && (number < 0 || ty.count().is_some_and(|length| number >= length.into()))
        && has_logical_pointers(cx)
        && class != StorageClass::PhysicalStorageBuffer
    {
        ensure!(number >= 0, "access-chain-index", index, "{inst} has the negative index {number} into {ty}");
        let level = if cx.options.specialization.is_some() { Level::Warn } else { Level::Allow };
        let cite = rule!("index-out-of-bounds").at_level(level);
        fault!(cite, index, "{inst} has the index {number}, which is past the end of {ty}").emit()?;
    }
    Ok(ty.element())
}

/// A pointer to an element has the stride of its array, if it has one at all.
fn element_stride(Arg { inst, .. }: Arg, array: Type) -> Checked {
    let Some(own) = inst.ty().decoration(Decoration::ArrayStride) else { return Ok(()) };
    if array.decoration(Decoration::ArrayStride).is_some_and(|stride| stride.value() == own.value()) {
        return Ok(());
    }
    fault!(
        ELEMENT_STRIDE,
        inst.result_type(),
        "the result of {inst} has the ArrayStride {}, but {array} does not",
        own.value()
    )
    .see(own, "the pointer's stride")
    .cause(array.id())
    .emit()
}

/// The Element operand, which follows `base`.
fn step(cx: &Context, base: Arg, class: StorageClass, pointee: Type) -> Checked {
    let (inst, element) = (base.inst, base.plus(1));
    let is_in_bounds = matches!(inst.op, Op::InBoundsPtrAccessChain | Op::UntypedInBoundsPtrAccessChainKHR);
    element.must_be(element.ty().is_int(), "an integer scalar", rule!("access-chain-index").error_if(!is_in_bounds))?;
    if pointee.is_block() && element.integer().is_some_and(|steps| steps != 0) {
        let cite = rule!("pointer-step").error_if(!is_in_bounds);
        fault!(cite, element, "{element} must be 0, since {pointee} is a block and no element of memory").emit()?;
    }
    let is_explicit = match class {
        StorageClass::Workgroup => cx.has(Capability::WorkgroupMemoryExplicitLayoutKHR),
        StorageClass::Uniform | StorageClass::StorageBuffer | StorageClass::PhysicalStorageBuffer => true,
        _ => class == StorageClass::PushConstant,
    };
    let has_stride = base.ty().has(Decoration::ArrayStride) || base.ty().has(Decoration::ArrayStrideIdEXT);
    if is_explicit && !has_stride && cx.has(Capability::Shader) {
        let cite = rule!("pointer-step").error_if(inst.op != Op::InBoundsPtrAccessChain);
        fault!(cite, base, "{inst} steps through {class} storage, but the type of its base has no ArrayStride")
            .see(base.ty(), "decorate this type")
            .cause(base.ty().id())
            .emit()?;
    }
    if is_in_bounds {
        return Ok(());
    }
    let can_step =
        matches!(class, StorageClass::Workgroup | StorageClass::StorageBuffer | StorageClass::PhysicalStorageBuffer);
    // Untyped pointers reach further storage classes.
    if cx.is_vulkan() && !can_step && !cx.has(Capability::UntypedPointersKHR) {
        inst.result().mark(Flags::SUSPECT);
        let cite = graded(inst, rule!("pointer-step" @ 7650));
        fault!(cite, base, "in Vulkan, {inst} steps only through buffers and Workgroup storage, not through {class}")
            .emit()?;
    }
    let (cite, capability) = match class {
        StorageClass::Workgroup if cx.is_vulkan() => (rule!("pointer-step" @ 7651), Capability::VariablePointers),
        StorageClass::StorageBuffer if cx.is_vulkan() => {
            (rule!("pointer-step" @ 7652), Capability::VariablePointersStorageBuffer)
        }
        _ if cx.addressing() == AddressingModel::Logical => {
            (rule!("pointer-step"), Capability::VariablePointersStorageBuffer)
        }
        _ => return Ok(()),
    };
    if !cx.has(capability) {
        inst.result().mark(Flags::SUSPECT);
        fault!(cite, inst, "{inst} in {class} storage needs the {capability} capability").cause(capability.0).emit()?;
    }
    Ok(())
}

pub fn raw<'m>(_: &mut Context<'m>, inst: Inst<'m>) -> Checked {
    let (stride, mask) = (inst.arg(1), inst.arg(4));
    let robustness = RawAccessChainOperands(mask.word());
    if robustness.intersects(RawAccessChainOperands::RobustnessPerElementNV) {
        let is_both = robustness.intersects(RawAccessChainOperands::RobustnessPerComponentNV);
        ensure!(!is_both, "raw-access-chain", mask, "{inst} is robust either per component or per element, not both");
        ensure!(
            stride.integer() != Some(0),
            "raw-access-chain",
            stride,
            "{stride} cannot be 0 with robustness per element"
        );
    }
    let (base, cite) = (inst.arg(0), rule!("raw-access-chain").at_level(Level::Warn));
    let marker = match base.ty().storage() {
        Some(StorageClass::Uniform) => Decoration::BufferBlock,
        Some(StorageClass::StorageBuffer) => Decoration::Block,
        _ => {
            ensure!(
                robustness.0 == 0,
                cite,
                mask,
                "{inst} cannot be robust in PhysicalStorageBuffer, which has no bounds"
            );
            return Ok(());
        }
    };
    let is_buffer = base.ty().pointee().is_some_and(|pointee| pointee.unarrayed().has(marker));
    base.must_be(is_buffer, format_args!("a pointer to a {marker} struct"), cite)
}

pub fn array_length<'m>(cx: &mut Context<'m>, inst: Inst<'m>) -> Checked {
    let (block, pointer) = match inst.op {
        Op::ArrayLength => (inst.arg(0).ty().element(), inst.arg(0)),
        _ => (inst.arg(0).as_type(), inst.arg(1)),
    };
    let (member, cite) = (pointer.plus(1), rule!("array-length-member"));
    let Some((last, _)) = block.members().enumerate().next_back().filter(|(_, ty)| ty.op() == Op::TypeRuntimeArray)
    else {
        return fault!(cite, inst.arg(0), "{inst} needs a struct that ends in a runtime array, but {block} does not")
            .emit();
    };
    let (number, last) = (member.word(), last as u32);
    ensure!(
        number == last,
        cite,
        member,
        "{inst} names {}, but the runtime array is {}",
        block.member_label(number),
        block.member_label(last)
    );
    let is_uniform = pointer.ty().storage() == Some(StorageClass::Uniform) && block.has(Decoration::Block);
    ensure!(
        !(is_uniform && cx.is_vulkan()),
        "array-length-member" @ 11805,
        pointer,
        "{inst} cannot measure an array in the uniform block {block}"
    );
    Ok(())
}

/// OpPtrDiff counts the steps of an OpPtrAccessChain.
pub fn difference<'m>(cx: &mut Context<'m>, inst: Inst<'m>) -> Checked {
    let (pointer, ty, cite) = (inst.arg(0), inst.arg(0).ty(), rule!("pointer-step").at_level(Level::Warn));
    pointer.must_be(!ty.element().is_void(), "a pointer to a type that an array can hold", cite)?;
    let is_explicit = match ty.storage() {
        Some(StorageClass::Workgroup) => cx.has(Capability::WorkgroupMemoryExplicitLayoutKHR),
        class => class == Some(StorageClass::StorageBuffer),
    };
    let has_stride = ty.has(Decoration::ArrayStride) || ty.has(Decoration::ArrayStrideIdEXT);
    ensure!(!is_explicit || has_stride, cite, pointer, "{inst} counts elements, but {ty} has no ArrayStride");
    Ok(())
}
