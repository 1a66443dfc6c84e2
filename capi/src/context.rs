//! Target environments and contexts. A context is only its target, so any number of threads may share one.

use std::ffi::{c_char, c_int};
use std::mem::MaybeUninit;

use spvet::compat::TargetEnv;
use spvet::grammar::Version;
use spvet::{Api, Target};

/// The targets that `libspirv.h` lacks, numbered far above its own.
const OWN_TARGETS: [(c_int, Target); 2] = [(0x1_0000, Target::OPENCL_3_0), (0x1_0001, Target::OPENCL_3_0_EMBEDDED)];

fn targets() -> impl Iterator<Item = (c_int, Target)> {
    TargetEnv::ALL.iter().filter_map(|&env| Some((env as c_int, env.target()?))).chain(OWN_TARGETS)
}

/// Stores the number of a target that was found, and says whether there was one.
fn answer(found: Option<(c_int, Target)>, env: Option<&mut MaybeUninit<c_int>>) -> bool {
    env.map(|env| env.write(found.map_or(0, |(number, _)| number))).is_some() && found.is_some()
}

export! {
    fn spvet_parse_target_env or spvParseTargetEnv(name: *const c_char, env: Option<&mut MaybeUninit<c_int>>) -> bool {
        // SAFETY: the header asks for null or a terminated string.
        let wanted = unsafe { crate::text(name) }.and_then(Target::from_name);
        answer(targets().find(|&(_, target)| Some(target) == wanted), env)
    }

    fn spvet_parse_vulkan_env or spvParseVulkanEnv(vulkan: u32, spirv: u32, env: Option<&mut MaybeUninit<c_int>>) -> bool {
        let vulkan = Version::new((vulkan >> 22 & 0x7F) as u8, (vulkan >> 12 & 0x3FF).min(0xFF) as u8);
        let spirv = Version::new((spirv >> 16) as u8, (spirv >> 8) as u8);
        let suffices = |target: Target| target.api() == Api::Vulkan && target.api_version() >= vulkan && target.spirv_version() >= spirv;
        answer(targets().find(|&(_, target)| suffices(target)), env)
    }

    fn spvet_context_create or spvContextCreate(env: c_int) -> Option<Box<Target>> {
        targets().find(|&(number, _)| number == env).map(|(_, target)| Box::new(target))
    }

    fn spvet_context_destroy or spvContextDestroy(context: Option<Box<Target>>) {
        drop(context);
    }
}
