//! Qualcomm's image processing: weighted sampling, block matching and gather modes.

use super::shape::Image;
use crate::engine::Context;
use crate::facts::pointers::loaded_from;
use crate::grammar::{Capability, Decoration, Dim, Op, OperandKind};
use crate::module::{Arg, Def, Inst};
use crate::report::{Checked, Cite, Level};

const PURPOSES: [Decoration; 3] =
    [Decoration::WeightTextureQCOM, Decoration::BlockMatchTextureQCOM, Decoration::BlockMatchSamplerQCOM];

/// The values that supply the image and the sampler of a sampled image.
fn parts(value: Def<'_>) -> [Def<'_>; 2] {
    if value.op() == Op::SampledImage { [0, 1].map(|index| value.inst().arg(index).def()) } else { [value; 2] }
}

pub fn sources<'m>(cx: &mut Context<'m>, inst: Inst<'m>) -> Checked {
    match inst.op {
        Op::ImageBoxFilterQCOM => box_size(cx, inst.arg(2))?,
        Op::ImageSampleWeightedQCOM => weights(cx, inst.arg(2))?,
        _ => return [inst.arg(0), inst.arg(2)].into_iter().try_for_each(|arg| block(cx, arg)),
    }
    Image::of(inst.arg(0)).lenient().must_be_single_sampled()
}

fn box_size(cx: &Context, size: Arg) -> Checked {
    let Some(height) = size.def().float_at(1).filter(|&height| height < 1.0 && cx.is_vulkan()) else { return Ok(()) };
    let cite = rule!("image-processing" @ 6989).at_level(Level::Warn);
    fault!(cite, size, "{size} must have a height of at least 1, not {height}").emit()
}

fn weights(cx: &Context, arg: Arg) -> Checked {
    source(arg, parts(arg.def())[0], Decoration::WeightTextureQCOM, rule!("image-processing" @ 6981))?;
    // The VUID names only 2D, but the extension's separable filters have 1D weights.
    shape(cx, arg, &[Dim::Dim1D, Dim::Dim2D], true, rule!("image-processing" @ 6980))
}

/// The target or the reference of a block match.
fn block(cx: &Context, arg: Arg) -> Checked {
    let (decorated, shaped) = match arg.inst.op {
        Op::ImageBlockMatchSSDQCOM | Op::ImageBlockMatchSADQCOM => {
            (rule!("image-processing" @ 6984), rule!("image-processing" @ 6983))
        }
        _ => (rule!("image-processing" @ 9221), rule!("image-processing" @ 9220)),
    };
    let [image, sampler] = parts(arg.def());
    source(arg, image, Decoration::BlockMatchTextureQCOM, decorated)?;
    if matches!(arg.inst.op, Op::ImageBlockMatchWindowSSDQCOM | Op::ImageBlockMatchWindowSADQCOM) {
        source(arg, sampler, Decoration::BlockMatchSamplerQCOM, rule!("image-processing"))?;
    }
    shape(cx, arg, &[Dim::Dim2D], false, shaped)
}

fn shape(cx: &Context, arg: Arg, dims: &[Dim], is_arrayed: bool, cite: Cite) -> Checked {
    if arg.ty().op() != Op::TypeSampledImage {
        return Ok(());
    }
    let image = Image::of(arg).citing(cite.at_level(Level::Warn));
    image.must_be_single_sampled()?;
    if !cx.is_vulkan() {
        return Ok(());
    }
    image.must_have_dim(dims)?;
    image.must(!image.is_depth, "have Depth 0")?;
    image.must(image.is_arrayed == is_arrayed, if is_arrayed { "be arrayed" } else { "not be arrayed" })
}

fn source(arg: Arg, part: Def, purpose: Decoration, cite: Cite) -> Checked {
    let variable = loaded_from(part).filter(|_| part.op() == Op::Load);
    if variable.is_some_and(|variable| variable.has(purpose)) {
        return Ok(());
    }
    let origin = variable.unwrap_or(part);
    fault!(cite, arg, "{arg} must be loaded from a variable that is decorated {purpose}")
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
    for (part, pointer) in parts(arg.def().root()).into_iter().filter_map(|part| Some((part, loaded_from(part)?))) {
        let purpose_of = |variable| PURPOSES.into_iter().find_map(|purpose| Def::decoration(variable, purpose));
        if let Some(purpose) = purpose_of(pointer).or_else(|| purpose_of(pointer.root())) {
            let variable = purpose.target();
            let is_direct = variable == pointer && part.op() == Op::Load && arg.def().root() == arg.def();
            let cite = rule!("image-processing").error_if(is_direct);
            fault!(cite, arg, "{arg} comes from {variable}, which is only for image processing")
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
