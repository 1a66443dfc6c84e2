//! The options that a device's features turn on.

use super::model::Device;
use super::tables::Feature;
use crate::Options;

impl Device {
    /// Turns on each relaxation that its features allow, such as the scalar block layout. It turns none off, and leaves
    /// the [target](Self::target) alone.
    pub fn relax(&self, options: &mut Options) {
        options.relax_block_layout |= self.has(Feature::VK_KHR_relaxed_block_layout);
        options.uniform_buffer_standard_layout |= self.has(Feature::uniformBufferStandardLayout);
        options.scalar_block_layout |= self.has(Feature::scalarBlockLayout);
        options.workgroup_scalar_block_layout |= self.has(Feature::workgroupMemoryExplicitLayoutScalarBlockLayout);
        options.allow_localsizeid |= self.has(Feature::maintenance4);
        options.allow_offset_texture_operand |= self.has(Feature::maintenance8);
        options.allow_vulkan_32_bit_bitwise |= self.has(Feature::maintenance9);
    }
}
