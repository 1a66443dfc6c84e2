//! Declarations of image and sampled-image types, and the agreement of formats with them.

use super::shape::{Image, SAMPLED, STORAGE, UNKNOWN_USE, storage_shape};
use crate::engine::Context;
use crate::grammar::{Capability, Dim, ImageFormat, ImageOperands, Op, Version};
use crate::module::{Arg, Inst, Scalars};
use crate::report::{Checked, Level};
use crate::target::Api;

/// Those of an OpTypeImage, short of its optional access qualifier.
fn operands(inst: Inst<'_>) -> [Arg<'_>; 7] {
    core::array::from_fn(|index| inst.arg(index))
}

pub fn image<'m>(cx: &mut Context<'m>, inst: Inst<'m>) -> Checked {
    let [component, dim, depth, arrayed, ms, sampled, format] = operands(inst);
    let (image, ty) = (Image::new(component, inst.result().as_type()), component.as_type());
    let is_long = ty.is_int() && ty.width() == 64;
    if cx.is_vulkan() {
        let is_supported = ty.is(Scalars::NUMBER) && ty.width() == 32 || is_long;
        let expected = "a 32-bit float or a 32-bit or 64-bit integer in Vulkan";
        component.must_be(is_supported, expected, rule!("image-type-environment" @ 4656))?;
    }
    component.must_be(ty.is_void() || ty.is(Scalars::NUMBER), "void or a scalar number", rule!("image-type"))?;
    for (arg, most) in [(depth, 2), (arrayed, 1), (ms, 1), (sampled, 2)] {
        ensure!(arg.word() <= most, "image-type", arg, "{arg} must be at most {most}, but it is {}", arg.word());
    }
    if matches!(image.dim, Dim::SubpassData | Dim::TileImageDataEXT) {
        let (dim, is_tile) = (image.dim, image.dim == Dim::TileImageDataEXT);
        let cite =
            if cx.is_vulkan() && !is_tile { rule!("image-type-environment" @ 6214) } else { rule!("image-type") };
        ensure!(image.sampled == STORAGE, cite, sampled, "a {dim} image must have Sampled 2, not {}", image.sampled);
        ensure!(!image.is_arrayed || !is_tile && !cx.is_vulkan(), cite, arrayed, "a {dim} image cannot be arrayed");
        let found = image.format;
        ensure!(
            found == ImageFormat::Unknown,
            "image-type",
            format,
            "a {dim} image must have the format Unknown, not {found}"
        );
        ensure!(!is_tile || depth.word() == 0, "image-type", depth, "a {dim} image must have Depth 0");
        ensure!(!is_tile || !ty.is_void(), "image-type", component, "a {dim} image cannot hold void");
    } else {
        let (applies, what) = (image.is_multisampled && image.sampled == STORAGE, "a multisampled storage image");
        image.blaming(ms).needs(applies, Capability::StorageImageMultisample, what, rule!("image-capability"))?;
    }
    if cx.is_vulkan() {
        vulkan_image(&image, inst)?;
    } else if cx.is_opencl() {
        opencl_image(cx, &image, inst)?;
    }
    let is_cube_array = image.dim == Dim::Cube && image.is_arrayed && image.sampled != STORAGE;
    let cite = rule!("image-capability").at_level(Level::Warn);
    image.needs(is_long, Capability::Int64ImageEXT, "64-bit texels", cite)?;
    let (shape, cite) = (image.blaming(dim), cite.at_level(Level::Allow));
    if image.sampled == STORAGE && cx.is_enabled(cite) {
        storage_shape(&shape, cite)?;
    }
    shape.needs(is_cube_array, Capability::SampledCubeArray, "a sampled cube array", cite)
}

fn vulkan_image(image: &Image, inst: Inst) -> Checked {
    let ([_, dim, _, _, _, sampled, format], ty) = (operands(inst), inst.arg(0).as_type());
    let (is_known, cite) = (image.sampled != UNKNOWN_USE, rule!("image-type-environment" @ 4657));
    ensure!(is_known, cite, sampled, "{sampled} must be 1 (sampled) or 2 (storage) in Vulkan");
    ensure!(image.dim != Dim::Rect, "image-type-environment" @ 9638, dim, "Vulkan has no Rect images");
    // Signedness waits for an access, which may override it.
    if let Some((kind, width, noun)) = converted(image.format) {
        let (fits, found) = (ty.is_float() == (kind == Scalars::FLOAT) && ty.width() == width, image.format);
        let cite = rule!("image-format" @ 4965);
        ensure!(fits, cite, format, "the format {found} holds {width}-bit {noun}, but the Sampled Type is {ty}");
    }
    Ok(())
}

fn opencl_image(cx: &Context, image: &Image, inst: Inst) -> Checked {
    let [component, _, _, arrayed, ms, sampled, format] = operands(inst);
    let cite = rule!("image-type-environment");
    component.must_be(component.as_type().is_void(), "void in OpenCL", cite)?;
    let may_be_arrayed = matches!(image.dim, Dim::Dim1D | Dim::Dim2D);
    ensure!(may_be_arrayed || !image.is_arrayed, cite, arrayed, "OpenCL has no arrayed {} images", image.dim);
    let is_shared = image.dim == Dim::Dim2D && cx.targets(Api::OpenCl, Version::new(3, 0));
    ensure!(
        !image.is_multisampled || is_shared,
        cite,
        ms,
        "OpenCL has multisampled images only in 2D, and from 3.0 on"
    );
    ensure!(image.sampled == UNKNOWN_USE, cite, sampled, "{sampled} must be 0 in OpenCL");
    ensure!(format.plus(1).present().is_some(), cite, inst, "{inst} needs an access qualifier in OpenCL");
    let cite = cite.at_level(Level::Warn);
    ensure!(image.format == ImageFormat::Unknown, cite, format, "{format} must be Unknown in OpenCL");
    Ok(())
}

pub fn sampled_image<'m>(cx: &mut Context<'m>, inst: Inst<'m>) -> Checked {
    let image = Image::new(inst.arg(0), inst.arg(0).as_type());
    image
        .citing(rule!("sampled-image-type" @ 4657))
        .must(image.sampled <= SAMPLED, "not be a storage image (Sampled 2)")?;
    let is_known = image.sampled == SAMPLED || !cx.is_vulkan();
    image.citing(rule!("sampled-image-type" @ 6671)).must(is_known, "have Sampled 1 in Vulkan")?;
    let is_allowed = image.dim != Dim::Buffer || cx.version < Version::V1_6;
    image.citing(rule!("sampled-image-type")).must(is_allowed, "not have the Dim Buffer since SPIR-V 1.6")
}

/// OpSampledImage.
pub fn combine<'m>(_: &mut Context<'m>, inst: Inst<'m>) -> Checked {
    const DEPTH: usize = 2;
    let (image, wanted) = (inst.arg(0), inst.ty().element());
    if image.ty() == wanted || wanted.op() != Op::TypeImage {
        return Ok(());
    }
    let words = |ty: Inst<'m>| ty.args(0).enumerate().filter(|(index, _)| *index != DEPTH).map(|(_, arg)| arg.word());
    let expected = format_args!("of the result's image type {wanted}, give or take its Depth");
    image.must_be(words(image.ty().inst()).eq(words(wanted.inst())), expected, rule!("sampled-image-type"))
}

/// The kind and width of the components that a known format converts to.
fn converted(format: ImageFormat) -> Option<(Scalars, u32, &'static str)> {
    let name = format.entry().filter(|_| format != ImageFormat::Unknown)?.name();
    let width = if matches!(format, ImageFormat::R64i | ImageFormat::R64ui) { 64 } else { 32 };
    Some(match name.as_bytes() {
        [.., b'u', b'i'] => (Scalars::UINT, width, "unsigned integers"),
        [.., b'i'] => (Scalars::SINT, width, "signed integers"),
        _ => (Scalars::FLOAT, width, "floats"),
    })
}

/// Demands that an access with these operands sees the numbers that the image's format holds.
pub fn signedness_matches(image: &Image, operands: ImageOperands) -> Checked {
    let Some((kind, width, noun)) = converted(image.format) else { return Ok(()) };
    let (Image { arg, format, .. }, ty) = (*image, image.ty.element());
    let (fits, extension) = if ty.is_int() && operands.intersects(ImageOperands::SignExtend) {
        (kind == Scalars::SINT, " under SignExtend")
    } else if ty.is_int() && operands.intersects(ImageOperands::ZeroExtend) {
        (kind == Scalars::UINT, " under ZeroExtend")
    } else {
        (ty.is(kind), "")
    };
    if fits {
        return Ok(());
    }
    let cite = rule!("image-format" @ 4965);
    fault!(cite, arg, "the format {format} holds {width}-bit {noun}, but the image is accessed as {ty}{extension}")
        .see(image.ty.inst(), "the format and the Sampled Type are declared here")
        .cause(image.ty.id())
        .emit()
}
