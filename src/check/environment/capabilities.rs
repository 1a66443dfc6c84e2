//! The capabilities and extensions that a module may declare for its target.

use crate::Api;
use crate::check::{Condition, Context};
use crate::grammar::{Capabilities, Capability, Extension, Version};
use crate::module::{Checked, Inst, Module};
use crate::report::Cite;
use crate::wording::any_of;

include!(concat!(env!("OUT_DIR"), "/environment.rs"));

/// The [core bits](Capabilities::core_bits) of the capabilities that every version of Vulkan permits.
pub const IN_ALL_VULKAN: u64 = {
    let (mut bits, mut rest) = (0, PERMITS);
    while let [(permitted, condition), later @ ..] = rest {
        if let Condition::Api(Api::Vulkan, Version::V1_0) = condition {
            bits |= permitted.core_bits();
        }
        rest = later;
    }
    bits
};

fn conditions(capability: Capability) -> impl DoubleEndedIterator<Item = &'static Condition> + Clone {
    PERMITS.iter().filter(move |(permitted, _)| permitted.contains(capability)).map(|(_, condition)| condition)
}

pub fn is_permitted(module: &Module, capability: Capability) -> bool {
    let extensions = capability.entry().map_or(&[][..], |entry| entry.extensions);
    !(module.is_vulkan() || module.is_opencl())
        || extensions.iter().any(|&extension| module.has_extension(extension))
        || conditions(capability).any(|condition| condition.holds(module))
}

pub fn permitted<'m>(cx: &mut Context<'m>, inst: Inst<'m>) -> Checked {
    let Some(arg) = inst.args(0).next_back().filter(|arg| !is_permitted(cx, Capability(arg.word()))) else {
        return Ok(());
    };
    let (capability, target) = (Capability(arg.word()), cx.options.target);
    let extensions = capability.entry().map_or(&[][..], |entry| entry.extensions);
    let is_of_this_api = |condition: &&Condition| match condition {
        Condition::Api(api, _) | Condition::All([Condition::Api(api, _), ..]) => *api == cx.api(),
        _ => false,
    };
    let help = core::fmt::from_fn(|out| match (conditions(capability).rfind(is_of_this_api), extensions) {
        (Some(condition), []) => write!(out, "it needs {condition}"),
        (Some(condition), _) => write!(out, "it needs {condition}, or the extension {}", any_of(extensions)),
        (None, []) => write!(out, "no version of {} has it: is the module meant for another API?", cx.api()),
        (None, _) => write!(out, "declare the extension {}", any_of(extensions)),
    });
    fault!("capability-not-in-target", arg, "{target} does not permit the {capability} capability").help(help).emit()
}

/// Whether [`extension_needs`] could have anything to say of it.
pub fn has_needs(extension: Extension) -> bool {
    EXTENSION_NEEDS.iter().any(|&(needy, ..)| needy == extension)
}

pub fn extension_needs<'m>(cx: &mut Context<'m>, inst: Inst<'m>) -> Checked {
    let (declared, version) = (inst.arg(0).text().extension(), cx.version);
    for &(extension, ref condition, cite) in
        EXTENSION_NEEDS.iter().filter(|(extension, ..)| Some(*extension) == declared)
    {
        ensure!(
            cx.holds(condition),
            cite,
            inst.arg(0),
            "{extension} needs {condition}; the module is SPIR-V {version}"
        );
    }
    Ok(())
}
