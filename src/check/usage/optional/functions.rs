//! What functions take and return.

use crate::check::Context;
use crate::check::usage::holdings;
use crate::grammar::{Decoration, Op, StorageClass};
use crate::module::{Checked, Inst, Traits, Type};

pub fn form(cx: &Context) {
    cx.types().filter(|ty| ty.op() == Op::TypeFunction).for_each(|ty| _ = return_type(ty));
    cx.functions.iter().for_each(|function| _ = parameters(cx.inst(function.offset)));
}

fn return_type(ty: Type) -> Checked {
    let result = ty.element();
    let is_opaque = result.pointee().unwrap_or(result).contains(Traits::OPAQUE);
    ensure!(!is_opaque, "function-form", ty.inst().arg(0), "a function cannot return the opaque type {result}");
    Ok(())
}

fn parameters(function: Inst) -> Checked {
    let mut rest = function.body().skip_while(|inst| inst.op == Op::FunctionParameter);
    match rest.find(|inst| !matches!(inst.op, Op::Line | Op::NoLine)) {
        Some(late) if late.op == Op::FunctionParameter => {
            fault!("function-form", late, "{late} must directly follow the OpFunction or another parameter").emit()
        }
        _ => Ok(()),
    }
}

pub fn kernel_arguments(cx: &mut Context) {
    let module = cx.module;
    cx.scratch.usage.marks.reset(module.functions.len());
    for function in module.entry_points().map(|entry| entry.function()) {
        if !cx.scratch.usage.marks.is_first_visit(function) {
            continue;
        }
        let header = function.inst().body();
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
