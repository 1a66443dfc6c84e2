//! Accesses through a parameter that is NoWrite or NoReadWrite.

use crate::engine::Context;
use crate::grammar::{Decoration, FunctionParameterAttribute as Attribute, Op};
use crate::module::{Arg, Inst};
use crate::report::Checked;

/// An instruction of a kernel that reads or writes through its pointer operands.
pub fn access<'m>(cx: &mut Context<'m>, inst: Inst<'m>) -> Checked {
    match inst.op {
        Op::Load | Op::AtomicLoad => through_parameter(cx, inst.arg(0), false),
        Op::CopyMemory | Op::CopyMemorySized => {
            through_parameter(cx, inst.arg(0), true)?;
            through_parameter(cx, inst.arg(1), false)
        }
        // Of OpenCL.std, only the vector loads read.
        Op::ExtInst => {
            let is_load = inst.entry().is_some_and(|entry| entry.name().starts_with("vload"));
            inst.args(1)
                .take(2)
                .find(|arg| arg.ty().is_pointer())
                .map_or(Ok(()), |arg| through_parameter(cx, arg, !is_load))
        }
        _ => through_parameter(cx, inst.arg(0), true),
    }
}

fn through_parameter<'m>(cx: &mut Context<'m>, pointer: Arg<'m>, writes: bool) -> Checked {
    let (inst, root) = (pointer.inst, pointer.def().root());
    if root.op() != Op::FunctionParameter || !cx.affords_for(rule!("parameter-access"), root.decorations().len(), inst)
    {
        return Ok(());
    }
    for decoration in root.decorations().filter(|it| it.kind() == Decoration::FuncParamAttr) {
        let attribute = Attribute(decoration.value());
        if attribute == Attribute::NoReadWrite || attribute == Attribute::NoWrite && writes {
            fault!("parameter-access", pointer, "{inst} goes through the parameter {root}, which is {attribute}")
                .see(decoration.inst(), "the attribute")
                .cause(root.id())
                .emit()?;
        }
    }
    Ok(())
}
