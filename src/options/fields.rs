//! The options as a struct, and their defaults.

use alloc::borrow::Cow;

use super::specialization::Specialization;
use crate::grammar::Version;
use crate::report::levels::Levels;
use crate::target::Target;

/// How to validate. The switches and limits are those of `spirv-val`, under the names of its flags.
/// [`set`](Self::set) takes any of them by name.
///
/// ```
/// let mut options = spvet::Options::new(spvet::Target::VULKAN_1_3);
/// options.scalar_block_layout = true;
/// options.limits.struct_members = 1024;
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Options {
    /// The environment whose rules apply.
    pub target: Target,
    /// The universal limits.
    pub limits: Limits,
    /// Which rules are errors, warnings or off.
    pub levels: Levels,
    /// How many errors, and how many warnings, a report holds. Further ones are only counted. 0 sets no limit.
    pub error_limit: usize,
    /// Lets variables hold, and functions take and return, pointers under logical addressing.
    pub relax_logical_pointer: bool,
    /// Lets OpStore write a struct to another struct type of the same layout.
    pub relax_struct_store: bool,
    /// Checks blocks as VK_KHR_relaxed_block_layout does. Vulkan 1.1 and later always do.
    pub relax_block_layout: bool,
    /// Checks uniform buffers as VK_KHR_uniform_buffer_standard_layout does.
    pub uniform_buffer_standard_layout: bool,
    /// Checks blocks as VK_EXT_scalar_block_layout does.
    pub scalar_block_layout: bool,
    /// Checks Workgroup blocks under the scalar layout.
    pub workgroup_scalar_block_layout: bool,
    /// Leaves the offsets and strides of blocks unchecked.
    pub skip_block_layout: bool,
    /// Allows the LocalSizeId execution mode before Vulkan 1.3.
    pub allow_localsizeid: bool,
    /// Allows the Offset image operand outside gathers in Vulkan.
    pub allow_offset_texture_operand: bool,
    /// Allows bit-field instructions on integers of any width in Vulkan.
    pub allow_vulkan_32_bit_bitwise: bool,
    /// Allows what HLSL compilers emit before their legalization passes. Implies `relax_logical_pointer`.
    pub before_hlsl_legalization: bool,
    /// The layout of buffer and acceleration-structure descriptors in a heap.
    pub buffer_descriptor_layout: Option<DescriptorLayout>,
    /// The layout of image descriptors in a heap.
    pub image_descriptor_layout: Option<DescriptorLayout>,
    /// The layout of sampler descriptors in a heap.
    pub sampler_descriptor_layout: Option<DescriptorLayout>,
    /// The layout of tensor descriptors in a heap.
    pub tensor_descriptor_layout: Option<DescriptorLayout>,
    /// If set, a valid module is checked a second time, as it will be with these values for its specialization constants.
    pub specialization: Option<Specialization>,
}

impl Options {
    /// The default options for a target.
    pub fn new(target: Target) -> Self {
        Self {
            target,
            limits: Limits::default(),
            levels: Levels::default(),
            error_limit: 100,
            relax_logical_pointer: false,
            relax_struct_store: false,
            relax_block_layout: false,
            uniform_buffer_standard_layout: false,
            scalar_block_layout: false,
            workgroup_scalar_block_layout: false,
            skip_block_layout: false,
            allow_localsizeid: false,
            allow_offset_texture_operand: false,
            allow_vulkan_32_bit_bitwise: false,
            before_hlsl_legalization: false,
            buffer_descriptor_layout: None,
            image_descriptor_layout: None,
            sampler_descriptor_layout: None,
            tensor_descriptor_layout: None,
            specialization: None,
        }
    }

    /// The same options, with [`Target::VULKAN`] settled for a module in the host's byte order.
    pub(crate) fn for_module(&self, words: &[u32]) -> Cow<'_, Self> {
        if self.target != Target::VULKAN {
            return Cow::Borrowed(self);
        }
        let version = Version::from_word(words.get(1).copied().unwrap_or(0));
        Cow::Owned(Self { target: self.target.for_version(version), ..self.clone() })
    }
}

impl Default for Options {
    fn default() -> Self {
        Self::new(Target::default())
    }
}

/// The universal limits of section 2.17 of the specification. Each is the largest value allowed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Limits {
    /// Members of a struct.
    pub struct_members: u32,
    /// Nesting of structs.
    pub struct_depth: u32,
    /// Variables in the Function storage class.
    pub local_variables: u32,
    /// Variables in other storage classes.
    pub global_variables: u32,
    /// Cases of an OpSwitch.
    pub switch_branches: u32,
    /// Parameters of a function.
    pub function_args: u32,
    /// Nesting of structured control flow.
    pub control_flow_nesting_depth: u32,
    /// Indexes of an access chain.
    pub access_chain_indexes: u32,
    /// The id bound in the header.
    pub id_bound: u32,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            struct_members: 16_383,
            struct_depth: 255,
            local_variables: 524_287,
            global_variables: 65_535,
            switch_branches: 16_383,
            function_args: 255,
            control_flow_nesting_depth: 1023,
            access_chain_indexes: 255,
            id_bound: 4_194_303,
        }
    }
}

/// The size and alignment, in bytes, of a kind of descriptor in a descriptor heap.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct DescriptorLayout {
    /// The size.
    pub size: u32,
    /// The alignment.
    pub alignment: u32,
}

impl DescriptorLayout {
    /// A layout of this size and alignment.
    pub fn new(size: u32, alignment: u32) -> Self {
        Self { size, alignment }
    }
}
