//! The operands of an image type, and the demands that instructions make of them.

use core::fmt::Display;

use crate::grammar::{Capability, Dim, ImageFormat, Op};
use crate::module::{Arg, Inst, Type};
use crate::report::{Checked, Cite, Level};
use crate::wording::any_of;

/// The values of the Sampled operand.
pub const UNKNOWN_USE: u32 = 0;
pub const SAMPLED: u32 = 1;
pub const STORAGE: u32 = 2;

/// The dimensionalities that have levels of detail.
pub const MIPMAPPED: &[Dim] = &[Dim::Dim1D, Dim::Dim2D, Dim::Dim3D, Dim::Cube];

/// Whether it is the image type of a subpass input.
pub fn is_subpass_input(ty: Type) -> bool {
    ty.op() == Op::TypeImage && Dim(ty.inst().arg(1).word()) == Dim::SubpassData
}

/// An image type as an operand names it.
#[derive(Clone, Copy)]
pub struct Image<'m> {
    /// The operand to blame.
    pub arg: Arg<'m>,
    pub ty: Type<'m>,
    pub dim: Dim,
    /// Whether it holds depths, or may.
    pub is_depth: bool,
    pub is_arrayed: bool,
    pub is_multisampled: bool,
    pub sampled: u32,
    pub format: ImageFormat,
    cite: Cite,
}

impl<'m> Image<'m> {
    /// `ty` is an image or sampled-image type.
    #[inline]
    pub fn new(arg: Arg<'m>, ty: Type<'m>) -> Self {
        let ty = if ty.op() == Op::TypeSampledImage { ty.element() } else { ty };
        let declaration = ty.inst();
        let word = |index| declaration.arg(index).word();
        Self {
            arg,
            ty,
            dim: Dim(word(1)),
            is_depth: word(2) != 0,
            is_arrayed: word(3) != 0,
            is_multisampled: word(4) != 0,
            sampled: word(5),
            format: ImageFormat(word(6)),
            cite: rule!("image-shape"),
        }
    }

    #[inline]
    pub fn of(arg: Arg<'m>) -> Self {
        Self::new(arg, arg.ty())
    }

    /// The same, with its demands made under another rule, VUID or level.
    pub fn citing(self, cite: Cite) -> Self {
        Self { cite, ..self }
    }

    /// The same, with another operand to blame.
    pub fn blaming(self, arg: Arg<'m>) -> Self {
        Self { arg, ..self }
    }

    /// The same, for demands that only warn.
    pub fn lenient(self) -> Self {
        self.citing(rule!("image-shape").at_level(Level::Warn))
    }

    /// How many components address a texel within one layer.
    pub fn plane_size(&self) -> u32 {
        match self.dim {
            Dim::Dim1D | Dim::Buffer => 1,
            Dim::Dim3D | Dim::Cube => 3,
            _ => 2,
        }
    }

    pub fn coordinate_size(&self) -> u32 {
        self.plane_size() + u32::from(self.is_arrayed)
    }

    /// The same without a sampler, where the face and the layer of a cube share a component.
    pub fn storage_coordinate_size(&self) -> u32 {
        if self.dim == Dim::Cube { self.plane_size() } else { self.coordinate_size() }
    }

    /// Unless `holds`, reports "X of OpY must `demand`".
    #[inline]
    pub fn must(&self, holds: bool, demand: impl Display) -> Checked {
        if holds { Ok(()) } else { self.refuse(&demand) }
    }

    #[cold]
    fn refuse(&self, demand: &dyn Display) -> Checked {
        let Self { arg, ty, cite, .. } = *self;
        fault!(cite, arg, "{arg} must {demand}")
            .see(ty.inst(), "its type is declared here")
            .wanting(demand)
            .cause(arg.id())
            .emit()
    }

    #[inline]
    pub fn must_have_dim(&self, dims: &[Dim]) -> Checked {
        self.must(dims.contains(&self.dim), format_args!("have the Dim {}, but has {}", any_of(dims), self.dim))
    }

    #[inline]
    pub fn must_not_have_dim(&self, dims: &[Dim]) -> Checked {
        self.must(!dims.contains(&self.dim), format_args!("not have the Dim {}", self.dim))
    }

    #[inline]
    pub fn must_be_single_sampled(&self) -> Checked {
        self.must(!self.is_multisampled, "not be multisampled")
    }

    #[inline]
    pub fn must_be_sampled(&self) -> Checked {
        self.must(
            self.sampled == SAMPLED,
            format_args!("be made for sampling (Sampled 1), but has Sampled {}", self.sampled),
        )
    }

    /// If `applies`, demands a capability for what the operand is.
    #[inline]
    pub fn needs(&self, applies: bool, capability: Capability, what: &str, cite: Cite) -> Checked {
        let arg = self.arg;
        if !applies || arg.inst.module.has(capability) {
            return Ok(());
        }
        fault!(cite, arg, "{} needs the {capability} capability for {what}", arg.inst)
            .help(format_args!("add `OpCapability {capability}`"))
            .cause(capability.0)
            .emit()
    }
}

/// The capabilities that the shape of a storage image needs.
pub fn storage_shape(image: &Image, cite: Cite) -> Checked {
    let Image { dim, is_arrayed, is_multisampled, .. } = *image;
    image.needs(dim == Dim::Dim1D, Capability::Image1D, "a 1D storage image", cite)?;
    image.needs(dim == Dim::Rect, Capability::ImageRect, "a Rect storage image", cite)?;
    image.needs(dim == Dim::Buffer, Capability::ImageBuffer, "a storage texel buffer", cite)?;
    image.needs(dim == Dim::Cube && is_arrayed, Capability::ImageCubeArray, "a storage cube array", cite)?;
    image.needs(is_multisampled && is_arrayed, Capability::ImageMSArray, "a multisampled storage array", cite)
}

/// The operand that gives the texel's type, and that type.
pub fn texel(inst: Inst<'_>) -> (Arg<'_>, Type<'_>) {
    match inst.op {
        Op::ImageWrite => (inst.arg(2), inst.arg(2).ty()),
        _ => (inst.result_type(), inst.ty().member(1).unwrap_or(inst.ty())),
    }
}
