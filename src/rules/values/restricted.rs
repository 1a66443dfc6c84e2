//! Types that a module may declare, but not use freely for values.

use crate::engine::Context;
use crate::facts::types::Holds;
use crate::grammar::Op;
use crate::module::{Inst, Traits};
use crate::report::Checked;

pub fn moved_image<'m>(_: &mut Context<'m>, inst: Inst<'m>) -> Checked {
    inst.try_each_value(|arg| {
        let (def, ty) = (arg.def(), arg.ty());
        // `sampled-image-use` reports the result of an OpSampledImage.
        if !matches!(ty.op(), Op::TypeImage | Op::TypeSampler | Op::TypeSampledImage) || def.op() == Op::SampledImage {
            return Ok(());
        }
        fault!("image-value-use", arg, "{arg} is {ty}, which only image instructions take")
            .help("pass on a pointer to its variable, and load it where it is used")
            .cause(def.id())
            .emit()
    })
}

pub fn half<'m>(_: &mut Context<'m>, inst: Inst<'m>) -> Checked {
    let ty = if inst.op == Op::CopyMemory { inst.arg(0).ty().element() } else { inst.result().ty() };
    if !ty.contains(Traits::FLOAT16) {
        return Ok(());
    }
    fault!("half-buffer-access", inst, "{inst} of {ty} needs the Float16 capability").cause(0u8).emit()
}

/// No aggregate type passes that an intermediate object could not have, so those need no check of their own.
pub fn storable<'m>(cx: &mut Context<'m>, inst: Inst<'m>) -> Checked {
    let (name, ty) = (inst.result(), inst.result().as_type());
    let data = ty.pointee().unwrap_or(ty);
    ensure!(!data.is_void(), "unstorable-type", ty, "{name} points to void, which no variable can hold");
    if cx.facts.types.holds(data, Holds::FIXED_POINTER) {
        fault!("unstorable-type", ty, "no variable can hold {data}, since that would keep a logical pointer")
            .note("only the variable-pointer capabilities allow that, and only for StorageBuffer and Workgroup")
            .cause(data.id())
            .emit()?;
    }
    Ok(())
}
