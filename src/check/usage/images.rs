//! The images of kernels, image footprints, and the handles of bindless textures.

use crate::check::{Context, Pattern};
use crate::grammar::{AccessQualifier, Capability, Dim, ImageOperands, Op, SamplerAddressingMode, SamplerFilterMode};
use crate::module::{Checked, Inst};
use crate::report::Level;
use crate::wording::count;

/// Holds the conversions after an OpSamplerImageAddressingModeNV against it.
pub fn handle_widths<'m>(cx: &mut Context<'m>, mode: Inst<'m>) -> Checked {
    let wanted = mode.arg(0).word();
    for inst in cx.insts_from(mode.offset).skip(1).take_while(|inst| inst.op != mode.op) {
        let (handle, ty) = match inst.op {
            Op::ConvertUToImageNV | Op::ConvertUToSamplerNV | Op::ConvertUToSampledImageNV => {
                (inst.arg(0), inst.arg(0).ty())
            }
            Op::ConvertImageToUNV | Op::ConvertSamplerToUNV | Op::ConvertSampledImageToUNV => {
                (inst.result_type(), inst.ty())
            }
            _ => continue,
        };
        let found = ty.lane().width().saturating_mul(ty.count().unwrap_or(0));
        if ty.lane().is_int() && matches!((found, wanted), (32, 64) | (64, 32)) {
            let _ = fault!("bindless-handle-width", handle, "{handle} has {found} bits, but handles have {wanted}")
                .see(mode, "the addressing mode")
                .emit();
        }
    }
    Ok(())
}

/// OpTypeImage.
pub fn kernel_type<'m>(cx: &mut Context<'m>, inst: Inst<'m>) -> Checked {
    let (dim, depth, access) = (Dim(inst.arg(1).word()), inst.arg(2), inst.arg(7));
    let is_both = access.present().is_some_and(|access| access.word() == AccessQualifier::ReadWrite.0);
    let is_allowed = !is_both || cx.has(Capability::ImageReadWrite);
    ensure!(is_allowed, "kernel-image-capability", access, "a ReadWrite image needs the ImageReadWrite capability");
    let is_known = depth.word() <= u32::from(dim == Dim::Dim2D) || !cx.is_opencl();
    ensure!(is_known, "kernel-image", depth, "OpenCL has no {dim} image with Depth {}", depth.word());
    Ok(())
}

/// OpImageSampleExplicitLod without ImageMipmap.
pub fn kernel_level<'m>(_: &mut Context<'m>, inst: Inst<'m>) -> Checked {
    let (mask, level) = (ImageOperands(inst.arg(2).word()), inst.arg(3));
    if mask == ImageOperands::Lod && level.def().op() == Op::Constant {
        let is_zero = level.def().inst().args(0).all(|word| word.word() << 1 == 0);
        ensure!(is_zero, "kernel-image-capability", level, "a Lod other than 0 needs the ImageMipmap capability");
    }
    Ok(())
}

/// A read, a write or a sample.
pub fn opencl_access<'m>(_: &mut Context<'m>, inst: Inst<'m>) -> Checked {
    let (ty, coordinate) = (inst.arg(0).ty(), inst.arg(1));
    let image = if ty.op() == Op::TypeSampledImage { ty.element() } else { ty }.inst();
    let (dim, is_depth, is_arrayed) = (Dim(image.arg(1).word()), image.arg(2).word() == 1, image.arg(3).word() != 0);
    let size = match (dim, is_arrayed) {
        (Dim::Dim1D | Dim::Buffer, false) => 1,
        (Dim::Dim1D, true) | (Dim::Dim2D, false) => 2,
        _ => 4,
    };
    let fits = coordinate.ty().count() == Some(size) && coordinate.ty().lane().width() == 32;
    let expected = format_args!("{} of 32 bits for this {dim} image in OpenCL", count(size, "component"));
    coordinate.must_be(fits, expected, rule!("kernel-image"))?;

    let is_whole = inst.op != Op::ImageWrite || coordinate.ty().lane().is_int();
    coordinate.must_be(is_whole, "made of integers for a write in OpenCL", rule!("kernel-image"))?;

    let (texel, ty) =
        if inst.op == Op::ImageWrite { (inst.arg(2), inst.arg(2).ty()) } else { (inst.result_type(), inst.ty()) };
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

/// OpImageSampleFootprintNV.
pub fn footprint_operands<'m>(_: &mut Context<'m>, inst: Inst<'m>) -> Checked {
    use ImageOperands as Operands;
    let (dim, granularity, site) = (Dim(inst.arg(0).ty().element().inst().arg(1).word()), inst.arg(2), inst.arg(4));
    let (mask, is_flat) = (Operands(site.word()), dim != Dim::Dim3D);
    let types = rule!("operand-type").at_level(Level::Warn);
    let is_known = |value| if is_flat { matches!(value, 1..=7 | 11..=15) } else { matches!(value, 1 | 3 | 10..=14) };
    granularity.must_be(
        granularity.integer().is_none_or(is_known),
        format_args!("one of those for {dim} images"),
        types,
    )?;
    let is_supported = match Operands(mask.0 & !Operands::MinLod.0) {
        Operands(0) | Operands::Bias => true,
        Operands::Grad => is_flat,
        _ => mask == Operands::Lod,
    };
    if !is_supported {
        let cite = rule!("image-operand").at_level(Level::Warn);
        return fault!(cite, site, "{inst} cannot have {mask} for a {dim} image").emit();
    }
    let gradients = if mask.intersects(Operands::Grad) { 2 } else { 0 };
    for value in inst.args(5).take(gradients) {
        let fits = Pattern::IMAGE_FLOATS.accepts(value.def()) && value.ty().count() == Some(2);
        value.must_be(fits, "a vector of two 32-bit floats", types)?;
    }
    inst.args(5 + gradients).try_for_each(|value| value.must_match(Pattern::IMAGE_FLOAT, types))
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
