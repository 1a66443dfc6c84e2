//! The Vulkan descriptor types that can back a variable.

use bitflags::bitflags;

use crate::grammar::{Decoration, Dim, Op, StorageClass};
use crate::module::{Def, Type};

bitflags! {
    /// Values of `VkDescriptorType`, without the mutable one. A dynamic buffer counts as a plain one.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct DescriptorTypes: u16 {
        const SAMPLER = 1;
        const COMBINED_IMAGE_SAMPLER = 1 << 1;
        const SAMPLED_IMAGE = 1 << 2;
        const STORAGE_IMAGE = 1 << 3;
        const UNIFORM_TEXEL_BUFFER = 1 << 4;
        const STORAGE_TEXEL_BUFFER = 1 << 5;
        const UNIFORM_BUFFER = 1 << 6;
        const STORAGE_BUFFER = 1 << 7;
        const INPUT_ATTACHMENT = 1 << 8;
        const INLINE_UNIFORM_BLOCK = 1 << 9;
        const ACCELERATION_STRUCTURE = 1 << 10;
        const SAMPLE_WEIGHT_IMAGE = 1 << 11;
        const BLOCK_MATCH_IMAGE = 1 << 12;
        const TENSOR = 1 << 13;
    }
}

/// Where a resource is bound.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Binding {
    pub set: u32,
    pub binding: u32,
}

impl Binding {
    pub fn of(variable: Def) -> Option<Self> {
        let value = |kind| variable.decoration(kind).map(|decoration| decoration.value());
        Some(Self { set: value(Decoration::DescriptorSet)?, binding: value(Decoration::Binding)? })
    }
}

impl DescriptorTypes {
    /// Those that fit a variable, by Vulkan's table "Shader Resource and Storage Class Correspondence". Empty if it is
    /// no resource, or does not say what it holds.
    pub fn fitting(variable: Def) -> Self {
        let held = variable.data_type().innermost();
        match variable.ty().storage() {
            Some(StorageClass::StorageBuffer) => Self::STORAGE_BUFFER,
            Some(StorageClass::Uniform) if held.has(Decoration::BufferBlock) => Self::STORAGE_BUFFER,
            Some(StorageClass::Uniform) => Self::UNIFORM_BUFFER | Self::INLINE_UNIFORM_BLOCK,
            Some(StorageClass::UniformConstant | StorageClass::TileAttachmentQCOM) => Self::of_handle(variable, held),
            _ => Self::empty(),
        }
    }

    fn of_handle(variable: Def, held: Type) -> Self {
        let processed = if variable.has(Decoration::WeightTextureQCOM) {
            Self::SAMPLE_WEIGHT_IMAGE
        } else if variable.has(Decoration::BlockMatchTextureQCOM) {
            Self::BLOCK_MATCH_IMAGE
        } else {
            Self::empty()
        };
        match held.op() {
            Op::TypeSampler => Self::SAMPLER | Self::COMBINED_IMAGE_SAMPLER,
            Op::TypeImage => Self::of_image(held) | processed,
            Op::TypeSampledImage => (Self::of_image(held.element()) - Self::SAMPLED_IMAGE) | processed,
            Op::TypeAccelerationStructureKHR => Self::ACCELERATION_STRUCTURE,
            Op::TypeTensorARM => Self::TENSOR,
            _ => Self::empty(),
        }
    }

    fn of_image(image: Type) -> Self {
        let (dim, is_storage) = (Dim(image.inst().arg(1).word()), image.inst().arg(5).word() == 2);
        match (dim, is_storage) {
            (Dim::SubpassData, _) => Self::INPUT_ATTACHMENT,
            (Dim::Buffer, true) => Self::STORAGE_TEXEL_BUFFER,
            (Dim::Buffer, false) => Self::UNIFORM_TEXEL_BUFFER,
            (_, true) => Self::STORAGE_IMAGE,
            (_, false) => Self::SAMPLED_IMAGE | Self::COMBINED_IMAGE_SAMPLER,
        }
    }

    /// Their names, as `VkDescriptorType` spells them after `VK_DESCRIPTOR_TYPE_`.
    pub fn names(self) -> impl Iterator<Item = &'static str> + Clone {
        let all = <Self as bitflags::Flags>::FLAGS.iter();
        all.filter(move |flag| self.contains(*flag.value())).map(bitflags::Flag::name)
    }
}
