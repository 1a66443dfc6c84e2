//! Types that a module may declare, but not use freely for values.

use super::each_value;
use crate::check::Context;
use crate::check::usage::holdings;
use crate::grammar::{Op, OpSet};
use crate::module::{Checked, Traits, Type};

pub fn images(cx: &Context) {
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

pub fn halves(cx: &Context) {
    for inst in cx.insts() {
        let ty = if inst.op == Op::CopyMemory { inst.arg(0).ty().element() } else { inst.result().ty() };
        if ty.contains(Traits::FLOAT16) {
            let _ = fault!("half-buffer-access", inst, "{inst} of {ty} needs the Float16 capability").cause(0u8).emit();
        }
    }
}

/// No aggregate type passes that an intermediate object could not have, so those need no check of their own.
pub fn storable(cx: &mut Context, ty: Type) -> Checked {
    let holder = ty.pointee().or(Some(ty).filter(|ty| ty.is_aggregate()));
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
