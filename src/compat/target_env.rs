//! The targets, in the form of the `spirv-tools` crate.

use core::fmt;

use super::error::SpirvResult;
use crate::target::Target;

const WEBGPU: &str = "webgpu0_DEPRECATED";

macro_rules! target_envs {
    ($($(#[$meta:meta])* $variant:ident $(= $target:ident)?,)*) => {
        /// A target environment, numbered as in `libspirv.h`.
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
        #[allow(non_camel_case_types)]
        #[repr(C)]
        pub enum TargetEnv {
            $($(#[$meta])* $(#[doc = concat!("[`Target::", stringify!($target), "`]")])? $variant,)*
        }

        impl TargetEnv {
            /// Every environment, in the order of its number.
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            /// The same target in spvet's own terms.
            pub fn target(self) -> Option<Target> {
                match self {
                    $($(Self::$variant => Some(Target::$target),)?)*
                    Self::WebGPU_0_DEPRECATED => None,
                }
            }
        }
    };
}

target_envs! {
    Universal_1_0 = SPV_1_0,
    Vulkan_1_0 = VULKAN_1_0,
    Universal_1_1 = SPV_1_1,
    OpenCL_2_1 = OPENCL_2_1,
    OpenCL_2_2 = OPENCL_2_2,
    OpenGL_4_0 = OPENGL_4_0,
    OpenGL_4_1 = OPENGL_4_1,
    OpenGL_4_2 = OPENGL_4_2,
    OpenGL_4_3 = OPENGL_4_3,
    OpenGL_4_5 = OPENGL_4_5,
    Universal_1_2 = SPV_1_2,
    OpenCL_1_2 = OPENCL_1_2,
    OpenCLEmbedded_1_2 = OPENCL_1_2_EMBEDDED,
    OpenCL_2_0 = OPENCL_2_0,
    OpenCLEmbedded_2_0 = OPENCL_2_0_EMBEDDED,
    OpenCLEmbedded_2_1 = OPENCL_2_1_EMBEDDED,
    OpenCLEmbedded_2_2 = OPENCL_2_2_EMBEDDED,
    Universal_1_3 = SPV_1_3,
    Vulkan_1_1 = VULKAN_1_1,
    /// Withdrawn by Khronos. Validating for it is an error.
    WebGPU_0_DEPRECATED,
    Universal_1_4 = SPV_1_4,
    Vulkan_1_1_Spirv_1_4 = VULKAN_1_1_SPV_1_4,
    #[default]
    Universal_1_5 = SPV_1_5,
    Vulkan_1_2 = VULKAN_1_2,
    Universal_1_6 = SPV_1_6,
    Vulkan_1_3 = VULKAN_1_3,
    Vulkan_1_4 = VULKAN_1_4,
}

impl TargetEnv {
    /// The newest SPIR-V version that it takes, as major and minor.
    pub fn spirv_version(&self) -> (u8, u8) {
        let version = self.target().unwrap_or(Target::SPV_1_3).spirv_version();
        (version.major(), version.minor())
    }

    fn name(self) -> &'static str {
        self.target().map_or(WEBGPU, Target::name)
    }
}

impl core::str::FromStr for TargetEnv {
    type Err = SpirvResult;

    fn from_str(name: &str) -> Result<Self, SpirvResult> {
        Self::ALL.iter().copied().find(|env| env.name() == name).ok_or(SpirvResult::InvalidValue)
    }
}

impl fmt::Display for TargetEnv {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(self.name())
    }
}
