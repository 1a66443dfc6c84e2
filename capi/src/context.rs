//! Target environments and contexts. A context is only its target, so any number of threads may share one.

use std::ffi::{c_char, c_int};
use std::mem::MaybeUninit;
use std::sync::LazyLock;

use spvet::grammar::Version;
use spvet::{Api, Target};
use spvet_c_common::{TargetTexts, numbered_targets, text};

/// Stores the number of a target that was found, and says whether there was one.
fn answer(found: Option<(c_int, Target)>, env: Option<&mut MaybeUninit<c_int>>) -> bool {
    env.map(|env| env.write(found.map_or(0, |(number, _)| number))).is_some() && found.is_some()
}

fn description(target: Target) -> String {
    let (spirv, api, version) = (target.spirv_version(), target.api(), target.api_version());
    let profile = match api {
        Api::Universal => return format!("SPIR-V {spirv}"),
        Api::OpenCl if target.is_embedded() => " Embedded Profile",
        Api::OpenCl => " Full Profile",
        _ => "",
    };
    format!("SPIR-V {spirv} (under {api} {version}{profile} semantics)")
}

export! {
    fn spvet_target_env_description or spvTargetEnvDescription(env: c_int) -> *const c_char {
        static DESCRIPTIONS: LazyLock<TargetTexts> = LazyLock::new(|| TargetTexts::new(description));
        DESCRIPTIONS.get(env).unwrap_or_default().as_ptr()
    }

    fn spvet_parse_target_env or spvParseTargetEnv(name: *const c_char, env: Option<&mut MaybeUninit<c_int>>) -> bool {
        // SAFETY: the header asks for null or a terminated string.
        let wanted = unsafe { text(name) }.and_then(Target::from_name);
        answer(numbered_targets().find(|&(_, target)| Some(target) == wanted), env)
    }

    fn spvet_parse_vulkan_env or spvParseVulkanEnv(vulkan: u32, spirv: u32, env: Option<&mut MaybeUninit<c_int>>) -> bool {
        let vulkan = Version::new((vulkan >> 22 & 0x7F) as u8, (vulkan >> 12 & 0x3FF).min(0xFF) as u8);
        let spirv = Version::new((spirv >> 16) as u8, (spirv >> 8) as u8);
        let suffices = |target: Target| target.api() == Api::Vulkan && target.api_version() >= vulkan && target.spirv_version() >= spirv;
        answer(numbered_targets().find(|&(_, target)| suffices(target)), env)
    }

    fn spvet_context_create or spvContextCreate(env: c_int) -> Option<Box<Target>> {
        numbered_targets().find(|&(number, _)| number == env).map(|(_, target)| Box::new(target))
    }

    fn spvet_context_destroy or spvContextDestroy(context: Option<Box<Target>>) {
        drop(context);
    }
}
