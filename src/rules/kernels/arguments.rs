//! What a host can pass to a kernel.

use crate::grammar::{Decoration, FunctionParameterAttribute, Op, StorageClass};
use crate::module::{Inst, Traits, Type};
use crate::report::Checked;

pub fn check(function: Inst) {
    let header = function.body().take_while(|inst| matches!(inst.op, Op::FunctionParameter | Op::Line | Op::NoLine));
    header.filter(|inst| inst.op == Op::FunctionParameter).for_each(|parameter| _ = argument(parameter));
}

fn argument(parameter: Inst) -> Checked {
    let (name, ty) = (parameter.result(), parameter.ty());
    ensure!(
        is_kernel_argument(ty, parameter),
        "kernel-argument",
        parameter.result_type(),
        "a kernel cannot take {name}, of type {ty}"
    );
    let is_copy = ty.storage() == Some(StorageClass::Function) && name.has(Decoration::FuncParamAttr);
    let ty = if is_copy { ty.element() } else { ty };
    if ty.is_struct() && ty.contains(Traits::ARRAY) {
        fault!("kernel-argument-member", parameter, "the kernel argument {name} is {ty}, which holds an array")
            .cause(ty.id())
            .emit()?;
    }
    Ok(())
}

fn is_kernel_argument(ty: Type, parameter: Inst) -> bool {
    match ty.storage() {
        // A struct is passed by value as a pointer to a private copy.
        Some(StorageClass::Function) => {
            let mut attributes = parameter.result().decorations().filter(|it| it.kind() == Decoration::FuncParamAttr);
            attributes.any(|it| it.value() == FunctionParameterAttribute::ByVal.0)
        }
        Some(storage) => {
            matches!(storage, StorageClass::CrossWorkgroup | StorageClass::Workgroup | StorageClass::UniformConstant)
                || matches!(storage, StorageClass::DeviceOnlyALTERA | StorageClass::HostOnlyALTERA)
        }
        None => match ty.op() {
            Op::TypeInt | Op::TypeFloat | Op::TypeVector | Op::TypeStruct => {
                !ty.contains(Traits::BOOL | Traits::OPAQUE)
            }
            Op::TypeSampler | Op::TypeImage | Op::TypePipe | Op::TypeQueue => true,
            _ => !ty.is_known(),
        },
    }
}
