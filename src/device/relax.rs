//! The options that a device's features turn on.

use super::model::Device;
use super::tables::Feature;
use crate::options::Options;

/// An option that stands for a feature.
pub struct Relaxation {
    pub feature: Feature,
    /// A feature that allows the same and more.
    pub or_else: Option<Feature>,
    pub allows: &'static str,
    pub switch: fn(&mut Options) -> &mut bool,
}

/// Each comes before those that allow more.
pub static RELAXATIONS: [Relaxation; 7] = [
    Relaxation {
        feature: Feature::VK_KHR_relaxed_block_layout,
        or_else: Some(Feature::scalarBlockLayout),
        allows: "vectors aligned as their components",
        switch: |options| &mut options.relax_block_layout,
    },
    Relaxation {
        feature: Feature::uniformBufferStandardLayout,
        or_else: Some(Feature::scalarBlockLayout),
        allows: "a uniform block in the standard layout (std430)",
        switch: |options| &mut options.uniform_buffer_standard_layout,
    },
    Relaxation {
        feature: Feature::scalarBlockLayout,
        or_else: None,
        allows: "a block in the scalar layout",
        switch: |options| &mut options.scalar_block_layout,
    },
    Relaxation {
        feature: Feature::workgroupMemoryExplicitLayoutScalarBlockLayout,
        or_else: None,
        allows: "a Workgroup block in the scalar layout",
        switch: |options| &mut options.workgroup_scalar_block_layout,
    },
    Relaxation {
        feature: Feature::maintenance4,
        or_else: None,
        allows: "LocalSizeId",
        switch: |options| &mut options.allow_localsizeid,
    },
    Relaxation {
        feature: Feature::maintenance8,
        or_else: None,
        allows: "the image operand Offset outside gathers",
        switch: |options| &mut options.allow_offset_texture_operand,
    },
    Relaxation {
        feature: Feature::maintenance9,
        or_else: None,
        allows: "bit operations on other than 32 bits",
        switch: |options| &mut options.allow_vulkan_32_bit_bitwise,
    },
];

impl Device {
    /// Turns on each relaxation that its features allow, such as the scalar block layout. It turns none off, and leaves
    /// the [target](Self::target) alone.
    pub fn relax(&self, options: &mut Options) {
        RELAXATIONS.iter().for_each(|relaxation| *(relaxation.switch)(options) |= self.has(relaxation.feature));
    }
}
