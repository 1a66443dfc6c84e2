//! Limits on types and values that mainstream compilers do not keep. Each pass runs only if its rule is turned on.

use super::{holdings, path};
use crate::check::Context;
use crate::grammar::{AddressingModel, Capability, Category, Decoration, Op, OpSet, Sort, StorageClass};
use crate::module::{Arg, Checked, Inst, Traits, Type};

pub fn check(cx: &mut Context) {
    if cx.is_enabled(rule!("image-value-use")) && !cx.has(Capability::BindlessTextureNV) {
        image_values(cx);
    }
    if cx.has(Capability::PhysicalStorageBufferAddresses) && cx.is_enabled(rule!("matrix-pointer")) {
        matrix_pointers(cx);
    }
    if cx.has(Capability::Float16Buffer) && cx.is_enabled(rule!("half-buffer-access")) && !cx.has(Capability::Float16) {
        halves(cx);
    }
    if cx.is_opencl() && cx.is_enabled(rule!("kernel-argument-member")) {
        kernel_arguments(cx);
    }
    if cx.is_enabled(rule!("unstorable-type")) && cx.has(Capability::Shader) {
        unstorable_types(cx);
    }
}

/// Calls `visit` with each operand that names a value.
pub fn each_value<'m>(inst: Inst<'m>, mut visit: impl FnMut(Arg<'m>)) {
    inst.each_operand(|operand, place, _| {
        if operand.category == Category::Id && inst.at(place).def().sort() == Sort::Value {
            visit(inst.at(place));
        }
    });
}

fn image_values(cx: &Context) {
    for inst in cx.insts().filter(|inst| inst.is(OpSet::VALUE_MOVERS)) {
        each_value(inst, |arg| {
            let (def, ty) = (arg.def(), arg.ty());
            // `sampled-image-use` reports the result of an OpSampledImage.
            if matches!(ty.op(), Op::TypeImage | Op::TypeSampler | Op::TypeSampledImage) && def.op() != Op::SampledImage
            {
                let _ = fault!("image-value-use", arg, "{arg} is {ty}, which only image instructions take")
                    .help("pass on a pointer to its variable, and load it where it is used")
                    .cause(def.id())
                    .emit();
            }
        });
    }
}

fn matrix_pointers(cx: &mut Context) {
    let mut is_marked = core::mem::take(&mut cx.scratch.usage.visited);
    is_marked.clear();
    is_marked.resize(cx.defs().len() + 1, false);
    for inst in cx.module.insts() {
        let _ = matrix_pointer_source(cx, inst, &mut is_marked);
    }
    for inst in cx.insts().filter(|inst| !inst.is(OpSet::ANNOTATIONS) && inst.op != Op::Name && !inst.is_non_semantic())
    {
        let allowed = match inst.op {
            Op::Load | Op::Store => Some(inst.arg(0)),
            Op::CopyObject => None,
            _ => path::base(inst.result()),
        };
        each_value(inst, |arg| {
            if is_marked[arg.def().index()] && allowed.is_none_or(|allowed| allowed.place != arg.place) {
                let _ = fault!(
                    "matrix-pointer",
                    arg,
                    "{arg} points to or into a matrix, so it only serves to load and store"
                )
                .help("pass on a pointer to the enclosing struct instead")
                .cause(arg.id())
                .emit();
            }
        });
    }
    cx.scratch.usage.visited = is_marked;
}

/// Marks an access chain that ends at or in a matrix, and reports any other source of a pointer to one.
fn matrix_pointer_source(cx: &mut Context, inst: Inst, is_marked: &mut [bool]) -> Checked {
    let (def, pointer) = (inst.result(), inst.result().ty());
    if def.sort() != Sort::Value || pointer.storage() != Some(StorageClass::PhysicalStorageBuffer) {
        return Ok(());
    }
    let (pointee, is_matrices) = (pointer.element(), holdings::of(cx, pointer.element()).is_matrices);
    let Some(base) = path::base(def) else {
        ensure!(
            !is_matrices,
            "matrix-pointer",
            inst,
            "{def} points to {pointee}, so it must come from an access chain into its struct"
        );
        return Ok(());
    };
    let has_element = matches!(inst.op, Op::PtrAccessChain | Op::InBoundsPtrAccessChain);
    let (mut ty, mut is_inside) = (base.ty().element(), is_matrices || is_marked[base.def().index()]);
    for index in base.plus(1 + usize::from(has_element)).rest() {
        is_inside |= ty.op() == Op::TypeMatrix;
        ty = index.integer().and_then(|member| ty.member(member as usize)).unwrap_or_else(|| ty.element());
    }
    is_marked[def.index()] = is_inside && inst.op != Op::CopyObject;
    Ok(())
}

fn halves(cx: &Context) {
    for inst in cx.insts() {
        let ty = if inst.op == Op::CopyMemory { inst.arg(0).ty().element() } else { inst.result().ty() };
        if ty.contains(Traits::FLOAT16) {
            let _ = fault!("half-buffer-access", inst, "{inst} of {ty} needs the Float16 capability").cause(0u8).emit();
        }
    }
}

fn kernel_arguments(cx: &mut Context) {
    let module = cx.module;
    cx.scratch.usage.forget_visits(module.functions.len());
    for function in module.entry_points().map(|entry| entry.function()) {
        let visited = function.as_function().and_then(|index| cx.scratch.usage.visited.get_mut(index.0 as usize));
        if visited.is_none_or(|visited| core::mem::replace(visited, true)) {
            continue;
        }
        let header = module.insts_from(function.offset()).skip(1);
        for parameter in header.take_while(|inst| matches!(inst.op, Op::FunctionParameter | Op::Line | Op::NoLine)) {
            let (name, ty) = (parameter.result(), parameter.result().ty());
            // A struct is passed by value as a pointer to a private copy.
            let is_copy = ty.storage() == Some(StorageClass::Function) && name.has(Decoration::FuncParamAttr);
            let ty = if is_copy { ty.element() } else { ty };
            if ty.is_struct() && holdings::of(cx, ty).array {
                let _ = fault!(
                    "kernel-argument-member",
                    parameter,
                    "the kernel argument {name} is {ty}, which holds an array"
                )
                .cause(ty.id())
                .emit();
            }
        }
    }
}

fn unstorable_types(cx: &mut Context) {
    let is_logical = matches!(cx.addressing(), AddressingModel::Logical | AddressingModel::PhysicalStorageBuffer64);
    if is_logical && !cx.relaxes_logical_pointers() {
        for ty in cx.module.types() {
            let _ = storable(cx, ty);
        }
    }
}

/// No aggregate type passes that an intermediate object could not have, so those need no check of their own.
fn storable(cx: &mut Context, ty: Type) -> Checked {
    let holder = ty.pointee().or(Some(ty).filter(|ty| ty.is_struct() || ty.is_array()));
    let Some(data) = holder else { return Ok(()) };
    let name = ty.def();
    ensure!(!data.is_void(), "unstorable-type", ty, "{name} points to void, which no variable can hold");
    if holdings::of(cx, data).fixed_pointer {
        fault!("unstorable-type", ty, "no variable can hold {data}, since that would keep a logical pointer")
            .note("only the variable-pointer capabilities allow that, and only for StorageBuffer and Workgroup")
            .cause(data.id())
            .emit()?;
    }
    Ok(())
}
