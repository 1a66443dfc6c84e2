//! OpImageSampleFootprintNV.

use super::shape::Image;
use crate::engine::{Context, Pattern};
use crate::grammar::{Dim, ImageOperands, Op};
use crate::module::Inst;
use crate::report::{Checked, Level};

pub fn image<'m>(_: &mut Context<'m>, inst: Inst<'m>) -> Checked {
    let image = Image::of(inst.arg(0)).lenient();
    if image.ty.op() == Op::TypeImage {
        image.must_have_dim(&[Dim::Dim2D, Dim::Dim3D])?;
        image.must(!image.is_arrayed, "not be arrayed")?;
        image.must_be_single_sampled()?;
    }
    Ok(())
}

pub fn operands<'m>(_: &mut Context<'m>, inst: Inst<'m>) -> Checked {
    let (dim, granularity, site) = (Dim(inst.arg(0).ty().element().inst().arg(1).word()), inst.arg(2), inst.arg(4));
    let (mask, is_2d) = (ImageOperands(site.word()), dim != Dim::Dim3D);
    let types = rule!("operand-type").at_level(Level::Warn);
    let is_known = |value| if is_2d { matches!(value, 1..=7 | 11..=15) } else { matches!(value, 1 | 3 | 10..=14) };
    granularity.must_be(
        granularity.integer().is_none_or(is_known),
        format_args!("one of those for {dim} images"),
        types,
    )?;
    let is_supported = match ImageOperands(mask.0 & !ImageOperands::MinLod.0) {
        ImageOperands(0) | ImageOperands::Bias => true,
        ImageOperands::Grad => is_2d,
        _ => mask == ImageOperands::Lod,
    };
    if !is_supported {
        let cite = rule!("image-operand").at_level(Level::Warn);
        return fault!(cite, site, "{inst} cannot have {mask} for a {dim} image").emit();
    }
    let gradients = if mask.intersects(ImageOperands::Grad) { 2 } else { 0 };
    for value in inst.args(5).take(gradients) {
        let fits = Pattern::IMAGE_FLOATS.accepts(value.def()) && value.ty().count() == Some(2);
        value.must_be(fits, "a vector of two 32-bit floats", types)?;
    }
    inst.args(5 + gradients).try_for_each(|value| value.must_match(Pattern::IMAGE_FLOAT, types))
}
