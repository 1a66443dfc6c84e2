//! The properties that are sets of shader stages.

use super::tables::{Feature, Member};
use crate::grammar::ExecutionModel;

impl Member {
    /// Of a property of stage flags: the bit of an execution model, if Vulkan has that stage.
    pub fn stage(self, model: ExecutionModel) -> Option<Feature> {
        use ExecutionModel as Model;
        // The values of VkShaderStageFlagBits.
        let bit = match model {
            Model::Vertex => 0x1,
            Model::TessellationControl => 0x2,
            Model::TessellationEvaluation => 0x4,
            Model::Geometry => 0x8,
            Model::Fragment => 0x10,
            Model::GLCompute => 0x20,
            Model::TaskEXT | Model::TaskNV => 0x40,
            Model::MeshEXT | Model::MeshNV => 0x80,
            Model::RayGenerationKHR => 0x100,
            Model::AnyHitKHR => 0x200,
            Model::ClosestHitKHR => 0x400,
            Model::MissKHR => 0x800,
            Model::IntersectionKHR => 0x1000,
            Model::CallableKHR => 0x2000,
            _ => return None,
        };
        self.bits(bit).next()
    }
}
