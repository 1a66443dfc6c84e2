//! Qualcomm's image processing: weighted sampling, block matching and gather modes.

use super::shape::Image;
use crate::engine::Context;
use crate::grammar::{Capability, Decoration, Op, OperandKind};
use crate::module::{Arg, Def, Inst};
use crate::report::Checked;

const PURPOSES: [Decoration; 3] =
    [Decoration::WeightTextureQCOM, Decoration::BlockMatchTextureQCOM, Decoration::BlockMatchSamplerQCOM];

/// The values that supply the image and the sampler of a sampled image.
fn parts(value: Def<'_>) -> [Def<'_>; 2] {
    if value.op() == Op::SampledImage { [0, 1].map(|index| value.inst().arg(index).def()) } else { [value; 2] }
}

fn loaded_from(value: Def<'_>) -> Option<Def<'_>> {
    (value.op() == Op::Load).then(|| value.inst().arg(0).def())
}

pub fn sources<'m>(_: &mut Context<'m>, inst: Inst<'m>) -> Checked {
    match inst.op {
        Op::ImageBoxFilterQCOM => {}
        Op::ImageSampleWeightedQCOM => source(inst.arg(2), parts(inst.arg(2).def())[0], Decoration::WeightTextureQCOM)?,
        _ => {
            for arg in [inst.arg(0), inst.arg(2)] {
                let [image, sampler] = parts(arg.def());
                source(arg, image, Decoration::BlockMatchTextureQCOM)?;
                if matches!(inst.op, Op::ImageBlockMatchWindowSSDQCOM | Op::ImageBlockMatchWindowSADQCOM) {
                    source(arg, sampler, Decoration::BlockMatchSamplerQCOM)?;
                }
            }
        }
    }
    let mut images = inst.args(0).filter(|arg| arg.ty().op() == Op::TypeSampledImage);
    images.try_for_each(|arg| Image::of(arg).lenient().must_be_single_sampled())
}

fn source(arg: Arg, part: Def, purpose: Decoration) -> Checked {
    let variable = loaded_from(part);
    if variable.is_some_and(|variable| variable.has(purpose)) {
        return Ok(());
    }
    let origin = variable.unwrap_or(part);
    fault!("image-processing", arg, "{arg} must be loaded from a variable that is decorated {purpose}")
        .see(part, format_args!("it comes from {origin}"))
        .cause(origin.id())
        .emit()
}

/// False only if nothing is decorated for image processing.
pub fn may_be_used(cx: &Context) -> bool {
    PURPOSES.into_iter().any(|purpose| cx.may_use(purpose))
}

/// Keeps what is decorated for image processing from an operand of another image instruction.
pub fn ordinary_use(arg: Arg) -> Checked {
    for variable in parts(arg.def()).into_iter().filter_map(loaded_from) {
        if let Some(purpose) = PURPOSES.into_iter().find_map(|purpose| variable.decoration(purpose)) {
            fault!("image-processing", arg, "{arg} comes from {variable}, which is only for image processing")
                .see(purpose, format_args!("it is decorated {} here", purpose.kind()))
                .cause(variable.id())
                .emit()?;
        }
    }
    Ok(())
}

pub fn gather_mode(cx: &Context, mode: Arg) -> Checked {
    let modes = OperandKind::from_name("GatherModes");
    let Some(value) = mode.integer() else {
        return mode.must_be(mode.def().is_constant(), "a constant", rule!("operand-type"));
    };
    let Some(entry) = modes.and_then(|modes| modes.enumerant(value as u32)) else {
        return fault!("image-processing", mode, "{mode} is {value}, which names no gather mode").emit();
    };
    let needed = if entry.name() == "Gather4x1QCOM" {
        Capability::ImageGatherLinearQCOM
    } else {
        Capability::ImageGatherExtendedModesQCOM
    };
    ensure!(cx.has(needed), "image-capability", mode, "the gather mode {entry} needs the {needed} capability");
    Ok(())
}
