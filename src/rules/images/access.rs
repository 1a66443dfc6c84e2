//! Instructions that sample, read, write or query an image. Their rows have checked the kinds of their operands.

use super::shape::{Image, MIPMAPPED, SAMPLED, STORAGE, storage_shape, texel};
use super::{operands, processing};
use crate::engine::{Context, Pattern};
use crate::facts::pointers::loaded_from;
use crate::grammar::{AccessQualifier, Capability, Dim, ExecutionModel, ImageFormat, Models, Op, StorageClass};
use crate::module::{Arg, Def, Inst};
use crate::report::{Checked, Level};
use crate::wording::count;

pub fn reserved<'m>(_: &mut Context<'m>, inst: Inst<'m>) -> Checked {
    fault!("reserved-instruction", inst, "{inst} is reserved and cannot be used")
        .help("divide the coordinate by its last component, and sample without projection")
        .emit()
}

pub fn sample<'m>(cx: &mut Context<'m>, inst: Inst<'m>) -> Checked {
    let image = Image::of(inst.arg(0));
    sampling(cx, &image, image.coordinate_size())?;
    if cx.has(Capability::Kernel) {
        must_not_be(image, AccessQualifier::WriteOnly)?;
    }
    image.lenient().must_not_have_dim(&[Dim::Buffer])
}

pub fn project<'m>(cx: &mut Context<'m>, inst: Inst<'m>) -> Checked {
    let image = Image::of(inst.arg(0));
    image.must_have_dim(&[Dim::Dim1D, Dim::Dim2D, Dim::Dim3D, Dim::Rect])?;
    image.must(!image.is_arrayed, "not be arrayed")?;
    sampling(cx, &image, image.plane_size() + 1)
}

pub fn gather<'m>(cx: &mut Context<'m>, inst: Inst<'m>) -> Checked {
    let image = Image::of(inst.arg(0));
    let is_3d_comparison = image.dim == Dim::Dim3D && compares(inst);
    let cite = if is_3d_comparison { rule!("image-shape" @ 4777) } else { rule!("image-shape") };
    image.citing(cite).must_have_dim(&[Dim::Dim2D, Dim::Cube, Dim::Rect])?;
    if inst.op == Op::ImageGatherQCOM {
        processing::gather_mode(cx, inst.arg(3))?;
    }
    sampling(cx, &image, image.coordinate_size())
}

/// Whether a sampling instruction has a reference depth.
fn compares(inst: Inst) -> bool {
    inst.arg(2).place < operands::mask(inst).place && inst.arg(2).ty().is_float()
}

fn sampling(cx: &Context, image: &Image, coordinate_size: u32) -> Checked {
    let inst = image.arg.inst;
    image.must_be_single_sampled()?;
    if compares(inst) {
        let component = image.ty.element();
        image.must(!component.is_void(), "have a number as its Sampled Type to be compared, but has void")?;
        if cx.is_vulkan() {
            image.citing(rule!("image-shape" @ 4777)).must_not_have_dim(&[Dim::Dim3D])?;
        }
    }
    transfer(cx, image, coordinate_size)
}

pub fn fetch<'m>(cx: &mut Context<'m>, inst: Inst<'m>) -> Checked {
    let image = Image::of(inst.arg(0));
    image.must_not_have_dim(&[Dim::Cube])?;
    image.must_be_sampled()?;
    transfer(cx, &image, image.coordinate_size())
}

pub fn read<'m>(cx: &mut Context<'m>, inst: Inst<'m>) -> Checked {
    let (image, (result, texel)) = (Image::of(inst.arg(0)), texel(inst));
    let has_four = texel.count().is_none_or(|components| components == 4);
    if cx.is_opencl() && image.is_depth {
        ensure!(texel.is_float(), "image-texel", result, "OpenCL reads one float from a depth image, not {texel}");
    } else if cx.is_opencl() || cx.is_vulkan() {
        ensure!(has_four, "image-texel" @ 4780, result, "{inst} must read a texel of 4 components, not {texel}");
    }
    image.must_not_have_dim(&[Dim::TileImageDataEXT])?;
    if image.dim == Dim::SubpassData {
        image.must(inst.op != Op::ImageSparseRead, "not have the Dim SubpassData")?;
        cx.limit_models(inst, "a subpass input", Models::of(ExecutionModel::Fragment), rule!("execution-model"))?;
        let expected = "the constant (0, 0) for a subpass input";
        inst.arg(1).must_be(is_origin(inst.arg(1).def()), expected, rule!("image-coordinate" @ 4660))?;
    }
    storage(cx, &image, Capability::StorageImageReadWithoutFormat)?;
    image
        .lenient()
        .must(image.sampled == STORAGE || inst.op != Op::ImageSparseRead, "be a storage image (Sampled 2)")?;
    must_not_be(image, AccessQualifier::WriteOnly)
}

fn is_origin(coordinate: Def) -> bool {
    let is_zero = |component: Arg| component.integer() == Some(0);
    coordinate.op() == Op::ConstantNull
        || coordinate.op() == Op::ConstantComposite && coordinate.inst().args(0).take(2).all(is_zero)
        || coordinate.op() == Op::ConstantCompositeReplicateEXT && is_zero(coordinate.inst().arg(0))
}

pub fn write<'m>(cx: &mut Context<'m>, inst: Inst<'m>) -> Checked {
    let image = Image::of(inst.arg(0));
    image.must_not_have_dim(&[Dim::SubpassData, Dim::TileImageDataEXT])?;
    storage(cx, &image, Capability::StorageImageWriteWithoutFormat)?;
    if cx.is_vulkan() {
        fills_format(&image, inst.arg(2))?;
    }
    must_not_be(image, AccessQualifier::ReadOnly)
}

fn fills_format(image: &Image, texel: Arg) -> Checked {
    // A format's name has a letter for each component, as in Rg16f or Rgb10A2.
    let name = image.format.entry().map_or("", |entry| entry.name());
    let least = name.trim_end_matches("Snorm").chars().filter(|&letter| "RGBArgba".contains(letter)).count() as u32;
    let Some(given) = texel.ty().count().filter(|&given| given < least) else { return Ok(()) };
    let cite = rule!("image-texel" @ 7112).at_level(Level::Warn);
    fault!(cite, texel, "{texel} has {}, but the format {name} has {least}", count(given, "component"))
        .see(image.ty.inst(), "the format is declared here")
        .emit()
}

fn must_not_be(image: Image, access: AccessQualifier) -> Checked {
    let qualifier = image.ty.inst().arg(7).present();
    image.lenient().must(qualifier.is_none_or(|found| found.word() != access.0), format_args!("not be {access}"))
}

fn storage(cx: &Context, image: &Image, without_format: Capability) -> Checked {
    image.must(image.sampled != SAMPLED, "be a storage image (Sampled 2), but has Sampled 1")?;
    let cite = rule!("image-capability");
    if image.sampled == STORAGE {
        storage_shape(image, cite)?;
    }
    let lacks_format = image.format == ImageFormat::Unknown && image.dim != Dim::SubpassData;
    let applies = lacks_format && (cx.is_vulkan() || !cx.has(Capability::Kernel));
    let cite = if cx.is_vulkan() { cite } else { cite.at_level(Level::Allow) };
    image.needs(applies, without_format, "an image of Unknown format", cite)?;
    transfer(cx, image, image.storage_coordinate_size())
}

/// What holds wherever a texel moves: its type, the coordinate and the image operands suit the image.
fn transfer(cx: &Context, image: &Image, coordinate_size: u32) -> Checked {
    texel_matches(image)?;
    coordinate(image, coordinate_size)?;
    operands::check(cx, image)
}

fn texel_matches(image: &Image) -> Checked {
    let (arg, texel) = texel(image.arg.inst);
    let (found, wanted) = (texel.lane(), image.ty.element());
    if found == wanted || wanted.is_void() {
        return Ok(());
    }
    fault!("image-texel", arg, "{arg} has components of {found}, but the image's Sampled Type is {wanted}")
        .see(image.ty.inst(), "the image's type is declared here")
        .emit()
}

fn coordinate(image: &Image, least: u32) -> Checked {
    let arg = image.arg.plus(1);
    let expected = format_args!("a coordinate of at least {} for this {} image", count(least, "component"), image.dim);
    arg.must_be(arg.ty().count().is_none_or(|found| found >= least), expected, rule!("image-coordinate"))
}

pub fn read_attachment<'m>(_: &mut Context<'m>, inst: Inst<'m>) -> Checked {
    let image = Image::of(inst.arg(0));
    image.must_have_dim(&[Dim::TileImageDataEXT])?;
    texel_matches(&image)
}

pub fn fetch_fragment<'m>(_: &mut Context<'m>, inst: Inst<'m>) -> Checked {
    let image = Image::of(inst.arg(0)).lenient();
    if image.ty.op() == Op::TypeImage {
        image.must_have_dim(&[Dim::Dim2D, Dim::SubpassData])?;
        image.must(image.is_multisampled, "be multisampled")?;
    }
    Ok(())
}

pub fn texel_pointer<'m>(cx: &mut Context<'m>, inst: Inst<'m>) -> Checked {
    let is_untyped = inst.op == Op::UntypedImageTexelPointerEXT;
    let (first, result) = (inst.arg(0), inst.result_type());
    let image = Image::new(first, if is_untyped { first.as_type() } else { first.ty().element() });
    first.must_be(image.ty.op() == Op::TypeImage, "a typed pointer to an image", rule!("operand-type"))?;
    let pointee = inst.ty().pointee();

    let is_half_vector = pointee.is_some_and(|ty| {
        let format = if ty.count() == Some(2) { ImageFormat::Rg16f } else { ImageFormat::Rgba16f };
        cx.has(Capability::AtomicFloat16VectorNV)
            && Pattern::ATOMIC_HALVES.accepts_type(ty)
            && image.ty.element().is_float()
            && image.format == format
    });
    if let Some(pointee) = pointee.filter(|&ty| !is_half_vector && ty != image.ty.element()) {
        let wanted = image.ty.element();
        fault!("image-texel", result, "{result} must point to the image's Sampled Type {wanted}, not {pointee}")
            .emit()?;
    }
    image.must_not_have_dim(&[Dim::SubpassData, Dim::TileImageDataEXT])?;
    image.must(
        !image.is_arrayed || matches!(image.dim, Dim::Dim1D | Dim::Dim2D | Dim::Cube),
        "be 1D, 2D or Cube to be arrayed",
    )?;

    let (coordinate, size) = (inst.arg(1 + usize::from(is_untyped)), image.storage_coordinate_size());
    let expected = format_args!("a coordinate of {} for this {} image", count(size, "component"), image.dim);
    coordinate.must_be(
        coordinate.ty().count().is_none_or(|found| found == size),
        expected,
        rule!("image-coordinate"),
    )?;
    let (sample, expected) = (coordinate.plus(1), "the constant 0 for a single-sampled image");
    sample.must_be(image.is_multisampled || sample.integer() == Some(0), expected, rule!("image-coordinate"))?;

    use ImageFormat as F;
    let is_atomic = is_half_vector || matches!(image.format, F::R32f | F::R32i | F::R32ui | F::R64i | F::R64ui);
    let cite = if is_untyped { rule!("image-format" @ 11416) } else { rule!("image-format" @ 4658) };
    let demand = format_args!("have the format R32f, R32i, R32ui, R64i or R64ui for atomics, but has {}", image.format);
    image.citing(cite).must(is_atomic || !cx.is_vulkan(), demand)
}

pub fn query<'m>(cx: &mut Context<'m>, inst: Inst<'m>) -> Checked {
    let image = Image::of(inst.arg(0));
    let pointer = loaded_from(image.arg.def());
    if let Some(pointer) = pointer.filter(|pointer| pointer.ty().storage() == Some(StorageClass::TileAttachmentQCOM)) {
        let cite = rule!("image-shape" @ 10697).error_if(image.arg.def().op() == Op::Load);
        fault!(cite, image.arg, "{inst} cannot query a tile attachment")
            .see(pointer, "the image is loaded from here")
            .emit()?;
    }
    match inst.op {
        Op::ImageQuerySize => {
            image.must_not_have_dim(&[Dim::SubpassData, Dim::TileImageDataEXT])?;
            let has_levels = MIPMAPPED.contains(&image.dim) && !image.is_multisampled && image.sampled == SAMPLED;
            image.must(!has_levels, "not have levels of detail; such an image takes OpImageQuerySizeLod")?;
            size(&image)
        }
        Op::ImageQuerySizeLod => {
            levels(cx, &image)?;
            image.must_be_single_sampled()?;
            size(&image)
        }
        Op::ImageQueryLod => {
            levels(cx, &image)?;
            coordinate(&image, image.plane_size())?;
            image.lenient().must_be_single_sampled()
        }
        Op::ImageQueryLevels => levels(cx, &image).and_then(|()| image.lenient().must_be_single_sampled()),
        Op::ImageQuerySamples => {
            image.must_have_dim(&[Dim::Dim2D])?;
            image.must(image.is_multisampled, "be multisampled")
        }
        _ => image.must_not_have_dim(&[Dim::TileImageDataEXT]),
    }
}

fn levels(cx: &Context, image: &Image) -> Checked {
    image.must_have_dim(MIPMAPPED)?;
    if cx.is_vulkan() { image.citing(rule!("image-shape" @ 4659)).must_be_sampled() } else { Ok(()) }
}

fn size(image: &Image) -> Checked {
    let (inst, size) = (image.arg.inst, image.coordinate_size() - u32::from(image.dim == Dim::Cube));
    let expected = format_args!("a size of {} for this {} image", count(size, "component"), image.dim);
    inst.result_type().must_be(inst.ty().count().is_none_or(|found| found == size), expected, rule!("operand-type"))
}
