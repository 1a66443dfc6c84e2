//! Validator options. Their target is that of the context in each call.

use std::ffi::{c_char, c_int};

use spvet::compat::SpirvResult;
use spvet::{Level, LevelError, OptionError, Options};
use spvet_c_common::text;

/// The setters of `libspirv.h` have no result, so a layout with a size or alignment of 0 changes nothing.
fn set(options: Option<&mut Options>, name: &str, value: &str) {
    let outcome = options.map(|options| options.set(name, value));
    debug_assert!(!matches!(outcome, Some(Err(OptionError::Unknown { .. }))), "{outcome:?}");
}

macro_rules! switches {
    ($($option:literal: $name:ident or $alias:ident,)*) => {
        export!($(fn $name or $alias(options: Option<&mut Options>, value: bool) {
            set(options, $option, if value { "true" } else { "false" });
        })*);
    };
}

switches! {
    "relax-struct-store": spvet_options_set_relax_struct_store or spvValidatorOptionsSetRelaxStoreStruct,
    "relax-logical-pointer": spvet_options_set_relax_logical_pointer or spvValidatorOptionsSetRelaxLogicalPointer,
    "before-hlsl-legalization": spvet_options_set_before_hlsl_legalization or spvValidatorOptionsSetBeforeHlslLegalization,
    "relax-block-layout": spvet_options_set_relax_block_layout or spvValidatorOptionsSetRelaxBlockLayout,
    "uniform-buffer-standard-layout": spvet_options_set_uniform_buffer_standard_layout or spvValidatorOptionsSetUniformBufferStandardLayout,
    "scalar-block-layout": spvet_options_set_scalar_block_layout or spvValidatorOptionsSetScalarBlockLayout,
    "workgroup-scalar-block-layout": spvet_options_set_workgroup_scalar_block_layout or spvValidatorOptionsSetWorkgroupScalarBlockLayout,
    "skip-block-layout": spvet_options_set_skip_block_layout or spvValidatorOptionsSetSkipBlockLayout,
    "allow-localsizeid": spvet_options_set_allow_localsizeid or spvValidatorOptionsSetAllowLocalSizeId,
    "allow-offset-texture-operand": spvet_options_set_allow_offset_texture_operand or spvValidatorOptionsSetAllowOffsetTextureOperand,
    "allow-vulkan-32-bit-bitwise": spvet_options_set_allow_vulkan_32_bit_bitwise or spvValidatorOptionsSetAllowVulkan32BitBitwise,
}

macro_rules! descriptor_layouts {
    ($($option:literal: $name:ident or $alias:ident,)*) => {
        export!($(fn $name or $alias(options: Option<&mut Options>, size: u32, alignment: u32) {
            set(options, $option, &format!("{size}:{alignment}"));
        })*);
    };
}

descriptor_layouts! {
    "buffer-descriptor-layout": spvet_options_set_buffer_descriptor_layout or spvValidatorOptionsSetBufferDescriptorLayout,
    "image-descriptor-layout": spvet_options_set_image_descriptor_layout or spvValidatorOptionsSetImageDescriptorLayout,
    "sampler-descriptor-layout": spvet_options_set_sampler_descriptor_layout or spvValidatorOptionsSetSamplerDescriptorLayout,
    "tensor-descriptor-layout": spvet_options_set_tensor_descriptor_layout or spvValidatorOptionsSetTensorDescriptorLayout,
}

export! {
    fn spvet_options_create or spvValidatorOptionsCreate() -> Box<Options> {
        Box::default()
    }

    fn spvet_options_destroy or spvValidatorOptionsDestroy(options: Option<Box<Options>>) {
        drop(options);
    }

    fn spvet_options_set_universal_limit or spvValidatorOptionsSetUniversalLimit(options: Option<&mut Options>, limit: c_int, value: u32) {
        options.and_then(|options| options.limits.by_number(limit as usize)).into_iter().for_each(|limit| *limit = value);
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
        match options.levels.set(unsafe { text(rule) }.unwrap_or_default(), level) {
            Ok(()) => SpirvResult::Success,
            Err(LevelError::Unknown(_)) => SpirvResult::InvalidLookup,
            Err(_) => SpirvResult::InvalidValue,
        }
    }
}
