//! The images and samplers of kernels.

use crate::engine::Context;
use crate::grammar::{AccessQualifier, Capability, Dim, ImageOperands, Op, SamplerAddressingMode, SamplerFilterMode};
use crate::module::Inst;
use crate::report::Checked;
use crate::rules::images::shape::{Image, texel};
use crate::wording::count;

/// OpTypeImage.
pub fn image_type<'m>(cx: &mut Context<'m>, inst: Inst<'m>) -> Checked {
    let (dim, depth, access) = (Dim(inst.arg(1).word()), inst.arg(2), inst.arg(7));
    let is_both = access.present().is_some_and(|access| access.word() == AccessQualifier::ReadWrite.0);
    let is_allowed = !is_both || cx.has(Capability::ImageReadWrite);
    ensure!(is_allowed, "kernel-image-capability", access, "a ReadWrite image needs the ImageReadWrite capability");
    let is_known = depth.word() <= u32::from(dim == Dim::Dim2D) || !cx.is_opencl();
    ensure!(is_known, "kernel-image", depth, "OpenCL has no {dim} image with Depth {}", depth.word());
    Ok(())
}

/// OpImageSampleExplicitLod without ImageMipmap.
pub fn level<'m>(_: &mut Context<'m>, inst: Inst<'m>) -> Checked {
    let (mask, level) = (ImageOperands(inst.arg(2).word()), inst.arg(3));
    if mask == ImageOperands::Lod && level.def().op() == Op::Constant {
        let is_zero = level.def().inst().args(0).all(|word| word.word() << 1 == 0);
        ensure!(is_zero, "kernel-image-capability", level, "a Lod other than 0 needs the ImageMipmap capability");
    }
    Ok(())
}

/// A read, a write or a sample.
pub fn opencl_access<'m>(_: &mut Context<'m>, inst: Inst<'m>) -> Checked {
    let (image, coordinate) = (Image::of(inst.arg(0)), inst.arg(1));
    let (dim, is_depth) = (image.dim, image.ty.inst().arg(2).word() == 1);
    let size = match (dim, image.is_arrayed) {
        (Dim::Dim1D | Dim::Buffer, false) => 1,
        (Dim::Dim1D, true) | (Dim::Dim2D, false) => 2,
        _ => 4,
    };
    let fits = coordinate.ty().count() == Some(size) && coordinate.ty().lane().width() == 32;
    let expected = format_args!("{} of 32 bits for this {dim} image in OpenCL", count(size, "component"));
    coordinate.must_be(fits, expected, rule!("kernel-image"))?;

    let is_whole = inst.op != Op::ImageWrite || coordinate.ty().lane().is_int();
    coordinate.must_be(is_whole, "made of integers for a write in OpenCL", rule!("kernel-image"))?;

    let (texel, ty) = texel(inst);
    let is_number = ty.lane().width() == 32 || ty.lane().is_float() && ty.lane().width() == 16;
    if is_depth {
        // A sample has four components even of a depth image.
        let is_single = ty.is_float() || inst.op == Op::ImageSampleExplicitLod && ty.lane().is_float();
        texel.must_be(is_number && is_single, "a 16-bit or 32-bit float for a depth image", rule!("kernel-image"))
    } else {
        let expected = "four 16-bit or 32-bit floats or 32-bit integers in OpenCL";
        texel.must_be(is_number && ty.count() == Some(4), expected, rule!("kernel-image"))
    }
}

/// OpImageSampleExplicitLod in OpenCL.
pub fn opencl_sampler<'m>(_: &mut Context<'m>, inst: Inst<'m>) -> Checked {
    let (pair, coordinate) = (inst.arg(0).def(), inst.arg(1));
    let sampler = pair.inst().arg(1).def();
    if pair.op() != Op::SampledImage || sampler.op() != Op::ConstantSampler || !coordinate.ty().lane().is_int() {
        return Ok(());
    }
    let [addressing, normalized, filter] = [0, 1, 2].map(|index| sampler.inst().arg(index).word());
    let fault = match SamplerAddressingMode(addressing) {
        _ if normalized != 0 => "takes normalized coordinates",
        _ if SamplerFilterMode(filter) != SamplerFilterMode::Nearest => "filters",
        SamplerAddressingMode::Repeat | SamplerAddressingMode::RepeatMirrored => "repeats the image",
        _ => return Ok(()),
    };
    fault!("kernel-image", coordinate, "{coordinate} cannot be an integer, since the sampler {sampler} {fault}")
        .see(sampler, "the sampler")
        .emit()
}

pub fn constant_sampler<'m>(_: &mut Context<'m>, inst: Inst<'m>) -> Checked {
    let (addressing, param) = (SamplerAddressingMode(inst.arg(0).word()), inst.arg(1));
    ensure!(param.word() <= 1, "constant-sampler", param, "{param} must be 0 or 1, but it is {}", param.word());
    let repeats = matches!(addressing, SamplerAddressingMode::Repeat | SamplerAddressingMode::RepeatMirrored);
    ensure!(
        !repeats || param.word() != 0,
        "constant-sampler",
        param,
        "{addressing} needs normalized coordinates, so {param} must be 1"
    );
    Ok(())
}
