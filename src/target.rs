//! Target environments: the client API, and with it the newest SPIR-V version, that a module is meant for.

use core::fmt;

use crate::grammar::Version;

/// The API whose environment rules apply on top of the SPIR-V specification.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Api {
    /// No API: only the rules of SPIR-V itself.
    Universal,
    /// Vulkan.
    Vulkan,
    /// OpenCL, in the full or the embedded profile.
    OpenCl,
    /// OpenGL.
    OpenGl,
}

/// A target environment, as `--target-env` names it. The default is `spv1.6`.
///
/// ```
/// use spvet::Target;
///
/// assert_eq!(Target::from_name("vulkan1.3"), Some(Target::VULKAN_1_3));
/// assert_eq!(Target::VULKAN_1_1.spirv_version().to_string(), "1.3");
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Target {
    name: &'static str,
    api: Api,
    api_version: Version,
    spirv: Version,
}

macro_rules! targets {
    ($($constant:ident $name:literal $api:ident($major:literal, $minor:literal) $spirv:ident,)*) => {
        impl Target {
            $(#[doc = concat!("`", $name, "`")]
            pub const $constant: Self =
                Self { name: $name, api: Api::$api, api_version: Version::new($major, $minor), spirv: Version::$spirv };)*

            /// Every target.
            pub const ALL: &[Self] = &[$(Self::$constant),*];
        }
    };
}

targets! {
    SPV_1_0 "spv1.0" Universal(1, 0) V1_0,
    SPV_1_1 "spv1.1" Universal(1, 1) V1_1,
    SPV_1_2 "spv1.2" Universal(1, 2) V1_2,
    SPV_1_3 "spv1.3" Universal(1, 3) V1_3,
    SPV_1_4 "spv1.4" Universal(1, 4) V1_4,
    SPV_1_5 "spv1.5" Universal(1, 5) V1_5,
    SPV_1_6 "spv1.6" Universal(1, 6) V1_6,
    VULKAN_1_0 "vulkan1.0" Vulkan(1, 0) V1_0,
    VULKAN_1_1 "vulkan1.1" Vulkan(1, 1) V1_3,
    VULKAN_1_1_SPV_1_4 "vulkan1.1spv1.4" Vulkan(1, 1) V1_4,
    VULKAN_1_2 "vulkan1.2" Vulkan(1, 2) V1_5,
    VULKAN_1_3 "vulkan1.3" Vulkan(1, 3) V1_6,
    VULKAN_1_4 "vulkan1.4" Vulkan(1, 4) V1_6,
    OPENCL_1_2 "opencl1.2" OpenCl(1, 2) V1_0,
    OPENCL_1_2_EMBEDDED "opencl1.2embedded" OpenCl(1, 2) V1_0,
    OPENCL_2_0 "opencl2.0" OpenCl(2, 0) V1_0,
    OPENCL_2_0_EMBEDDED "opencl2.0embedded" OpenCl(2, 0) V1_0,
    OPENCL_2_1 "opencl2.1" OpenCl(2, 1) V1_0,
    OPENCL_2_1_EMBEDDED "opencl2.1embedded" OpenCl(2, 1) V1_0,
    OPENCL_2_2 "opencl2.2" OpenCl(2, 2) V1_2,
    OPENCL_2_2_EMBEDDED "opencl2.2embedded" OpenCl(2, 2) V1_2,
    OPENCL_3_0 "opencl3.0" OpenCl(3, 0) V1_6,
    OPENCL_3_0_EMBEDDED "opencl3.0embedded" OpenCl(3, 0) V1_6,
    OPENGL_4_0 "opengl4.0" OpenGl(4, 0) V1_0,
    OPENGL_4_1 "opengl4.1" OpenGl(4, 1) V1_0,
    OPENGL_4_2 "opengl4.2" OpenGl(4, 2) V1_0,
    OPENGL_4_3 "opengl4.3" OpenGl(4, 3) V1_0,
    OPENGL_4_5 "opengl4.5" OpenGl(4, 5) V1_0,
}

impl Target {
    /// `vulkan`: for each module, the lowest Vulkan version that takes its SPIR-V version. It is not among
    /// [`ALL`](Self::ALL), and until there is a module it has the versions of the newest Vulkan.
    pub const VULKAN: Self = Self { name: "vulkan", ..Self::VULKAN_1_4 };

    /// Looks a name such as `vulkan1.3` up, in either letter case.
    pub fn from_name(name: &str) -> Option<Self> {
        Self::nameable().find(|target| target.name.eq_ignore_ascii_case(name))
    }

    fn nameable() -> impl Iterator<Item = Self> {
        Self::ALL.iter().copied().chain([Self::VULKAN])
    }

    pub(crate) fn names() -> impl Iterator<Item = &'static str> {
        Self::nameable().map(Self::name)
    }

    /// What [`VULKAN`](Self::VULKAN) means for a module of this SPIR-V version. Any other target stays as it is.
    pub fn for_version(self, spirv: Version) -> Self {
        if self != Self::VULKAN {
            return self;
        }
        // Vulkan 1.1 takes SPIR-V 1.4 only with an extension.
        let vulkans = Self::ALL.iter().filter(|&&it| it.api == Api::Vulkan && it != Self::VULKAN_1_1_SPV_1_4);
        vulkans.copied().find(|it| it.spirv >= spirv).unwrap_or(Self::VULKAN_1_4)
    }

    /// Its name on the command line.
    pub fn name(self) -> &'static str {
        self.name
    }

    /// Its API.
    pub fn api(self) -> Api {
        self.api
    }

    /// The version of its API.
    pub fn api_version(self) -> Version {
        self.api_version
    }

    /// The newest SPIR-V version that it takes.
    pub fn spirv_version(self) -> Version {
        self.spirv
    }

    /// Whether it is an embedded profile of OpenCL.
    pub fn is_embedded(self) -> bool {
        self.name.ends_with("embedded")
    }
}

impl Default for Target {
    fn default() -> Self {
        Self::SPV_1_6
    }
}

impl fmt::Display for Target {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(self.name)
    }
}

impl fmt::Display for Api {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(match self {
            Self::Universal => "SPIR-V",
            Self::Vulkan => "Vulkan",
            Self::OpenCl => "OpenCL",
            Self::OpenGl => "OpenGL",
        })
    }
}
