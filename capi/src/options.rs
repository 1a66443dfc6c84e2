//! Validator options. Their target is that of the context in each call.

use std::ffi::{c_char, c_int};

use spvet::compat::SpirvResult;
use spvet::{DescriptorLayout, Level, LevelError, Levels};

/// The levels stand apart, so that copying the rest allocates nothing.
#[derive(Default)]
pub struct Options {
    pub switches: spvet::Options,
    pub levels: Levels,
}

macro_rules! switches {
    ($($field:ident: $name:ident or $alias:ident,)*) => {
        export!($(fn $name or $alias(options: Option<&mut Options>, value: bool) {
            options.into_iter().for_each(|options| options.switches.$field = value);
        })*);
    };
}

switches! {
    relax_struct_store: spvet_options_set_relax_struct_store or spvValidatorOptionsSetRelaxStoreStruct,
    relax_logical_pointer: spvet_options_set_relax_logical_pointer or spvValidatorOptionsSetRelaxLogicalPointer,
    before_hlsl_legalization: spvet_options_set_before_hlsl_legalization or spvValidatorOptionsSetBeforeHlslLegalization,
    relax_block_layout: spvet_options_set_relax_block_layout or spvValidatorOptionsSetRelaxBlockLayout,
    uniform_buffer_standard_layout: spvet_options_set_uniform_buffer_standard_layout or spvValidatorOptionsSetUniformBufferStandardLayout,
    scalar_block_layout: spvet_options_set_scalar_block_layout or spvValidatorOptionsSetScalarBlockLayout,
    workgroup_scalar_block_layout: spvet_options_set_workgroup_scalar_block_layout or spvValidatorOptionsSetWorkgroupScalarBlockLayout,
    skip_block_layout: spvet_options_set_skip_block_layout or spvValidatorOptionsSetSkipBlockLayout,
    allow_localsizeid: spvet_options_set_allow_localsizeid or spvValidatorOptionsSetAllowLocalSizeId,
    allow_offset_texture_operand: spvet_options_set_allow_offset_texture_operand or spvValidatorOptionsSetAllowOffsetTextureOperand,
    allow_vulkan_32_bit_bitwise: spvet_options_set_allow_vulkan_32_bit_bitwise or spvValidatorOptionsSetAllowVulkan32BitBitwise,
}

macro_rules! descriptor_layouts {
    ($($field:ident: $name:ident or $alias:ident,)*) => {
        export!($(fn $name or $alias(options: Option<&mut Options>, size: u32, alignment: u32) {
            options.into_iter().for_each(|options| options.switches.$field = Some(DescriptorLayout::new(size, alignment)));
        })*);
    };
}

descriptor_layouts! {
    buffer_descriptor_layout: spvet_options_set_buffer_descriptor_layout or spvValidatorOptionsSetBufferDescriptorLayout,
    image_descriptor_layout: spvet_options_set_image_descriptor_layout or spvValidatorOptionsSetImageDescriptorLayout,
    sampler_descriptor_layout: spvet_options_set_sampler_descriptor_layout or spvValidatorOptionsSetSamplerDescriptorLayout,
    tensor_descriptor_layout: spvet_options_set_tensor_descriptor_layout or spvValidatorOptionsSetTensorDescriptorLayout,
}

export! {
    fn spvet_options_create or spvValidatorOptionsCreate() -> Box<Options> {
        Box::default()
    }

    fn spvet_options_destroy or spvValidatorOptionsDestroy(options: Option<Box<Options>>) {
        drop(options);
    }

    fn spvet_options_set_universal_limit or spvValidatorOptionsSetUniversalLimit(options: Option<&mut Options>, limit: c_int, value: u32) {
        options.and_then(|options| options.switches.limits.by_number(limit as usize)).into_iter().for_each(|limit| *limit = value);
    }

    // Names cost nothing until there is an error, so messages always use them.
    fn spvet_options_set_friendly_names or spvValidatorOptionsSetFriendlyNames(_options: Option<&mut Options>, _value: bool) {}

    fn spvet_options_set_strict(options: Option<&mut Options>, value: bool) {
        options.into_iter().for_each(|options| options.levels.strict = value);
    }

    fn spvet_options_set_rule_level(options: Option<&mut Options>, rule: *const c_char, level: c_int) -> SpirvResult {
        let Some(options) = options.filter(|_| !rule.is_null()) else { return SpirvResult::InvalidPointer };
        let Some(&level) = [Level::Allow, Level::Warn, Level::Error].get(level as usize) else { return SpirvResult::InvalidValue };
        // SAFETY: the header asks for null or a terminated string.
        match options.levels.set(unsafe { crate::text(rule) }.unwrap_or_default(), level) {
            Ok(()) => SpirvResult::Success,
            Err(LevelError::Unknown(_)) => SpirvResult::InvalidLookup,
            Err(_) => SpirvResult::InvalidValue,
        }
    }
}
