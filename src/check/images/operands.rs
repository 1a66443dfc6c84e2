//! The optional image operands of an access.

use core::fmt::Display;

use super::access::texel;
use super::shape::{Image, MIPMAPPED, STORAGE};
use super::types::signedness_matches;
use crate::check::{Context, Pattern};
use crate::grammar::{Capability, Dim, ImageOperands, Op, OpSet, Version};
use crate::module::{Arg, Checked, Inst, Scalars};
use crate::report::{Cite, Level};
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
    if site.present().is_none() {
        return Ok(());
    }
    if cx.is_opencl() {
        let is_allowed = inst.op != Op::ImageWrite || cx.is_opencl_3();
        ensure!(is_allowed, "image-operand", site, "{inst} takes no image operands before OpenCL 3.0");
        let is_offset = bits.intersects(ImageOperands::ConstOffset);
        ensure!(!is_offset, "image-operand", site, "OpenCL has no ConstOffset operand");
    }
    let offsets =
        ImageOperands::ConstOffset | ImageOperands::Offset | ImageOperands::ConstOffsets | ImageOperands::Offsets;
    for rivals in
        [offsets, ImageOperands::Lod | ImageOperands::Grad, ImageOperands::SignExtend | ImageOperands::ZeroExtend]
    {
        let given = ImageOperands(bits.0 & rivals.0);
        ensure!(given.0.count_ones() <= 1, "image-operand", site, "{inst} can have only one of {given}");
    }
    if cx.is_vulkan() && bits.intersects(offsets) && image.sampled == STORAGE {
        let cite = rule!("image-operand" @ 4865).at_level(Level::Warn);
        fault!(cite, site, "Vulkan takes no offset for a storage image").help("add it to the coordinate").emit()?;
    }
    let (mut rest, mut value) = (bits.0, site.plus(1));
    while rest != 0 {
        let bit = ImageOperands(1 << rest.trailing_zeros());
        rest &= !bit.0;
        Operand { image, site, bit, cite: rule!("image-operand") }.check(cx, value)?;
        value = value.plus(bit.entry().map_or(0, |entry| entry.operands().len()));
    }
    Ok(())
}

impl Context<'_> {
    /// Whether the target takes what OpenCL's extensions and optional features add.
    pub(super) fn is_opencl_3(&self) -> bool {
        self.is_opencl() && self.options.target.api_version() >= Version::new(3, 0)
    }
}

/// One bit of the mask at `site`.
#[derive(Clone, Copy)]
struct Operand<'a, 'm> {
    image: &'a Image<'m>,
    site: Arg<'m>,
    bit: ImageOperands,
    cite: Cite,
}

impl Operand<'_, '_> {
    /// `value` is its first parameter.
    fn check(self, cx: &Context, value: Arg) -> Checked {
        let (inst, bits, types) = (self.site.inst, ImageOperands(self.site.word()), rule!("operand-type"));
        let (is_implicit, is_explicit) = (inst.is(OpSet::IMAGE_IMPLICIT_LOD), inst.is(OpSet::IMAGE_EXPLICIT_LOD));
        let is_gather = inst.is(OpSet::IMAGE_GATHERS);
        let is_lod_gather =
            matches!(inst.op, Op::ImageGather | Op::ImageSparseGather) && cx.has(Capability::ImageGatherBiasLodAMD);
        let is_fetch = matches!(inst.op, Op::ImageFetch | Op::ImageSparseFetch);
        let (is_read, is_write) = (matches!(inst.op, Op::ImageRead | Op::ImageSparseRead), inst.op == Op::ImageWrite);
        match self.bit {
            ImageOperands::Bias => {
                self.only_for(is_implicit || is_lod_gather, "sampling with an implicit level of detail")?;
                self.level(value, Pattern::IMAGE_FLOAT)
            }
            ImageOperands::Lod if is_explicit || is_lod_gather => self.level(value, Pattern::IMAGE_FLOAT),
            ImageOperands::Lod => {
                let is_mipmap = cx.is_opencl_3() && cx.has(Capability::ImageMipmap);
                let is_allowed =
                    is_fetch || (is_read || is_write) && (cx.has(Capability::ImageReadWriteLodAMD) || is_mipmap);
                self.only_for(is_allowed, "fetching, and sampling with an explicit level of detail")?;
                self.level(value, Pattern::IMAGE_INT)
            }
            ImageOperands::MinLod => {
                let is_allowed = is_implicit || bits.intersects(ImageOperands::Grad);
                self.only_for(is_allowed, "sampling with an implicit level of detail or with Grad")?;
                self.level(value, Pattern::IMAGE_FLOAT)
            }
            ImageOperands::Grad => {
                self.only_for(is_explicit, "sampling with an explicit level of detail")?;
                self.in_plane(value, Pattern::IMAGE_FLOATS)?;
                self.in_plane(value.plus(1), Pattern::IMAGE_FLOATS)
            }
            ImageOperands::ConstOffset => {
                self.offset(value)?;
                value.must_be(value.def().is_constant(), "a constant", types)
            }
            ImageOperands::Offset => {
                self.offset(value)?;
                let is_free =
                    !cx.is_vulkan() || cx.options.allow_offset_texture_operand || cx.options.before_hlsl_legalization;
                let uses = "gathers in Vulkan, unless --allow-offset-texture-operand is given";
                Self { cite: rule!("image-operand" @ 10213), ..self }.only_for(is_gather || is_free, uses)
            }
            ImageOperands::ConstOffsets | ImageOperands::Offsets => {
                let is_constant = self.bit == ImageOperands::ConstOffsets;
                let this = Self { cite: self.cite.error_if(is_constant), ..self };
                this.only_for(is_gather, "gathers")?;
                this.needs(self.image.dim != Dim::Cube, "an image that is not a cube")?;
                value.must_match(Pattern::IMAGE_OFFSETS, types.error_if(is_constant))?;
                value.must_be(value.def().is_constant() || !is_constant, "a constant", types)
            }
            ImageOperands::Sample => {
                self.only_for(is_fetch || is_read || is_write, "fetching, reading and writing")?;
                self.needs(self.image.is_multisampled, "a multisampled image")?;
                value.must_match(Pattern::IMAGE_INT, types)
            }
            ImageOperands::MakeTexelAvailable | ImageOperands::MakeTexelVisible => {
                match self.bit {
                    ImageOperands::MakeTexelAvailable => self.only_for(is_write, "writing")?,
                    _ => self.only_for(is_read, "reading")?,
                }
                self.needs(bits.intersects(ImageOperands::NonPrivateTexel), "NonPrivateTexel beside it")
            }
            ImageOperands::SignExtend | ImageOperands::ZeroExtend => {
                let texel = texel(inst).1;
                let is_zero_extended = self.bit == ImageOperands::ZeroExtend;
                self.needs(!(is_zero_extended && texel.is_signed()), format_args!("an unsigned texel, not {texel}"))?;
                self.needs(texel.is_made_of(Scalars::INT), format_args!("an integer texel, not {texel}"))
            }
            _ => Ok(()),
        }
    }

    fn only_for(self, holds: bool, uses: &str) -> Checked {
        let Self { site, bit, cite, .. } = self;
        ensure!(holds, cite, site, "{} cannot have the {bit} operand, which is only for {uses}", site.inst);
        Ok(())
    }

    fn needs(self, holds: bool, what: impl Display) -> Checked {
        let Self { site, bit, cite, .. } = self;
        ensure!(holds, cite, site, "the {bit} operand of {} needs {what}", site.inst);
        Ok(())
    }

    /// An operand that picks a level of detail.
    fn level(self, value: Arg, pattern: &'static Pattern) -> Checked {
        value.must_match(pattern, rule!("operand-type"))?;
        let dim = self.image.dim;
        self.needs(MIPMAPPED.contains(&dim), format_args!("an image with levels of detail, which {dim} images lack"))?;
        self.needs(!self.image.is_multisampled, "a single-sampled image")
    }

    fn offset(self, value: Arg) -> Checked {
        self.needs(self.image.dim != Dim::Cube, "an image that is not a cube")?;
        self.in_plane(value, Pattern::IMAGE_INTS)
    }

    /// An operand with a component for each dimension.
    fn in_plane(self, value: Arg, pattern: &'static Pattern) -> Checked {
        value.must_match(pattern, rule!("operand-type"))?;
        let (size, dim) = (self.image.plane_size(), self.image.dim);
        let expected = format_args!("of {} for a {dim} image", count(size, "component"));
        value.must_be(value.ty().count().is_none_or(|found| found == size), expected, rule!("operand-type"))
    }
}
