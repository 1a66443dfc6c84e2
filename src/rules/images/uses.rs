//! Where images, samplers and sampled images may be used as values.

use super::processing;
use super::shape::is_subpass_input;
use crate::engine::Context;
use crate::grammar::{Capability, ExecutionModel, Op, OpSet};
use crate::module::{Arg, Inst, Traits};
use crate::report::{Checked, Level};

pub fn operands<'m>(cx: &mut Context<'m>, inst: Inst<'m>) -> Checked {
    let is_image_instruction = inst.is(OpSet::IMAGE_INSTRUCTIONS);
    let is_watched = |arg: Arg| arg.def().traits().intersects(Traits::HANDLES);
    let is_plain = is_image_instruction
        && !processing::may_be_used(cx)
        && inst.args(0).all(|arg| !is_watched(arg) || arg.def().block() == cx.block);
    if is_plain || cx.function.is_none() {
        return Ok(());
    }
    inst.try_each_id(|arg| if is_watched(arg) { operand(cx, arg, is_image_instruction) } else { Ok(()) })
}

fn operand(cx: &Context, arg: Arg, is_image_instruction: bool) -> Checked {
    let (inst, def) = (arg.inst, arg.def());
    // Before legalization, a loop may carry a sampled image back to an OpPhi.
    let awaits_legalization = def.offset() > inst.offset && cx.options.before_hlsl_legalization;
    if def.op() == Op::SampledImage && !awaits_legalization {
        let is_stored = inst.op == Op::Store && cx.has(Capability::BindlessTextureNV);
        if !(is_image_instruction || inst.op == Op::CopyObject || is_stored) {
            fault!(
                "sampled-image-use",
                arg,
                "{arg} is {def}, the result of an OpSampledImage, which only image instructions take"
            )
            .help("keep the image and the sampler apart, and combine them where they are sampled")
            .see(def, "combined here")
            .cause(def.id())
            .emit()?;
        }
        if def.block() != cx.block {
            fault!("sampled-image-use", arg, "{arg} is {def}, the result of an OpSampledImage in another block")
                .help("repeat the OpSampledImage in this block")
                .see(def, "combined here")
                .cause(def.id())
                .emit()?;
        }
    }
    if is_image_instruction && inst.op != Op::SampledImage && !inst.is(OpSet::IMAGE_PROCESSING) {
        processing::ordinary_use(arg)?;
    }
    if def.op() == Op::Load
        && def.block() != cx.block
        && !inst.is_non_semantic()
        && cx.has(Capability::Shader)
        && !cx.has(Capability::BindlessTextureNV)
    {
        fault!("image-load-block", arg, "{arg} is {def}, which is loaded in another block")
            .help("repeat the OpLoad in this block")
            .see(def, "loaded here")
            .cause(def.id())
            .emit()?;
    }
    Ok(())
}

#[cold]
pub fn subpass_inputs(cx: &Context) {
    // A read of the image has drawn an error for the same cause.
    if cx.has_errors() {
        return;
    }
    let cite = rule!("execution-model").at_level(Level::Warn);
    for used in cx.global_uses.iter() {
        let Some(model) = cx.calls.models(used.function).iter().find(|&model| model != ExecutionModel::Fragment) else {
            continue;
        };
        let (variable, inst) = (cx.def(used.variable), cx.inst(used.offset));
        if is_subpass_input(variable.data_type().innermost()) {
            let _ = fault!(cite, inst, "{model} shaders cannot use the subpass input {variable}")
                .cause(variable.id())
                .emit();
        }
    }
}
