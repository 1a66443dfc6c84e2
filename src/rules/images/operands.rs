//! The optional image operands of an access.

use core::fmt::Display;

use super::shape::{Image, MIPMAPPED, STORAGE, texel};
use super::types::signedness_matches;
use crate::engine::Context;
use crate::grammar::{Dim, ImageOperands, OpSet};
use crate::module::{Arg, Inst, Scalars};
use crate::report::{Checked, Cite, Level};
use crate::wording::count;

/// Where the mask is, or would be: it is the last operand in the grammar.
pub fn mask(inst: Inst<'_>) -> Arg<'_> {
    inst.at(inst.op.entry().map_or(0, |entry| entry.operands().len()))
}

pub fn check(cx: &Context, image: &Image) -> Checked {
    let (inst, site) = (image.arg.inst, mask(image.arg.inst));
    let bits = ImageOperands(site.word());
    if cx.is_vulkan() {
        signedness_matches(image, bits)?;
    }
    let has_sample = bits.intersects(ImageOperands::Sample);
    ensure!(
        has_sample || !image.is_multisampled,
        "image-operand",
        site,
        "{inst} needs the Sample operand for a multisampled image"
    );
    if inst.is(OpSet::IMAGE_EXPLICIT_LOD) {
        let cite = rule!("image-operand").at_level(Level::Warn);
        let has_level = bits.intersects(ImageOperands::Lod | ImageOperands::Grad);
        ensure!(has_level, cite, site, "{inst} needs the Lod or Grad operand");
    }
    let offsets =
        ImageOperands::ConstOffset | ImageOperands::Offset | ImageOperands::ConstOffsets | ImageOperands::Offsets;
    if bits.intersects(offsets) && cx.is_vulkan() && image.sampled == STORAGE {
        let cite = rule!("image-operand" @ 4865).at_level(Level::Warn);
        fault!(cite, site, "Vulkan takes no offset for a storage image").help("add it to the coordinate").emit()?;
    }
    Ok(())
}

/// The image of an instruction whose arguments are the parameters of one of its image operands.
fn image(operand: Inst) -> Image {
    Image::of(operand.whole().arg(0))
}

/// Demands something of the instruction for the sake of an operand's first parameter.
fn needs(operand: Inst, holds: bool, what: impl Display, cite: Cite) -> Checked {
    if holds { Ok(()) } else { lacks(operand, &what, cite) }
}

#[cold]
fn lacks(operand: Inst, what: &dyn Display, cite: Cite) -> Checked {
    fault!(cite, mask(operand), "{} needs {what}", operand.arg(0)).emit()
}

/// An operand that picks a level of detail.
pub fn level<'m>(_: &mut Context<'m>, inst: Inst<'m>) -> Checked {
    let (Image { dim, is_multisampled, .. }, cite) = (image(inst), rule!("image-operand"));
    needs(inst, MIPMAPPED.contains(&dim), text!("an image with levels of detail, which {dim} images lack"), cite)?;
    needs(inst, !is_multisampled, "a single-sampled image", cite)
}

pub fn gradients<'m>(_: &mut Context<'m>, inst: Inst<'m>) -> Checked {
    inst.args(0).take(2).try_for_each(in_plane)
}

pub fn offset<'m>(_: &mut Context<'m>, inst: Inst<'m>) -> Checked {
    not_cube(inst, rule!("image-operand"))?;
    in_plane(inst.arg(0))
}

pub fn constant_offsets<'m>(_: &mut Context<'m>, inst: Inst<'m>) -> Checked {
    not_cube(inst, rule!("image-operand"))
}

pub fn offsets<'m>(_: &mut Context<'m>, inst: Inst<'m>) -> Checked {
    not_cube(inst, rule!("image-operand").at_level(Level::Warn))
}

fn not_cube(inst: Inst, cite: Cite) -> Checked {
    needs(inst, image(inst).dim != Dim::Cube, "an image that is not a cube", cite)
}

/// A parameter with a component for each dimension.
fn in_plane(value: Arg) -> Checked {
    let (size, dim) = (image(value.inst).plane_size(), image(value.inst).dim);
    let expected = text!("of {} for a {dim} image", count(size, "component"));
    value.must_be(value.ty().count().is_none_or(|found| found == size), expected, rule!("operand-type"))
}

pub fn sample<'m>(_: &mut Context<'m>, inst: Inst<'m>) -> Checked {
    needs(inst, image(inst).is_multisampled, "a multisampled image", rule!("image-operand"))
}

/// SignExtend and ZeroExtend.
pub fn extension<'m>(_: &mut Context<'m>, inst: Inst<'m>) -> Checked {
    let (site, texel) = (mask(inst), texel(inst.whole()).1);
    let is_zero = ImageOperands(site.word()).intersects(ImageOperands::ZeroExtend);
    let (bit, kinds, what) =
        if is_zero { ("ZeroExtend", Scalars::UINT, "an unsigned") } else { ("SignExtend", Scalars::INT, "an integer") };
    ensure!(
        texel.is_made_of(kinds),
        "image-operand",
        site,
        "the {bit} operand of {inst} needs {what} texel, not {texel}"
    );
    Ok(())
}
