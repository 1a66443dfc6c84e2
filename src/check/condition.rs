//! The conditions of the rule files: facts about the whole module and its target.

use alloc::vec::Vec;
use core::fmt;

use crate::grammar::{AddressingModel, Capability, Entry, Extension, MemoryModel, Version};
use crate::module::Module;
use crate::wording::{all_of, any_of};
use crate::{Api, Options};

/// Displays as a noun phrase that can follow "needs".
pub enum Condition {
    /// The target's API, from this version on.
    Api(Api, Version),
    /// The module's version, from this one on.
    Spirv(Version),
    Capability(Capability),
    Extension(Extension),
    AddressingModel(AddressingModel),
    MemoryModel(MemoryModel),
    /// A switch, with its flag.
    Option(&'static str, fn(&Options) -> bool),
    /// An embedded profile of OpenCL.
    Embedded,
    Not(&'static Self),
    All(&'static [Self]),
    Any(&'static [Self]),
}

impl Condition {
    /// The enumerant that it asks for, and what that is.
    fn enumerant(&self) -> Option<(&'static Entry, &'static str)> {
        match *self {
            Self::Capability(capability) => Some((capability.entry()?, "capability")),
            Self::AddressingModel(model) => Some((model.entry()?, "addressing model")),
            _ => None,
        }
    }

    /// Recurses over the rule's text, never over the module.
    #[inline(never)]
    pub fn holds(&self, module: &Module) -> bool {
        match *self {
            Self::Not(inner) => !inner.holds(module),
            Self::All(parts) => parts.iter().all(|part| part.holds(module)),
            Self::Any(parts) => parts.iter().any(|part| part.holds(module)),
            Self::Api(api, least) => module.api() == api && module.options.target.api_version() >= least,
            Self::Capability(capability) => module.has(capability),
            Self::Spirv(least) => module.version >= least,
            Self::Extension(extension) => module.has_extension(extension),
            Self::AddressingModel(model) => module.addressing() == model,
            Self::MemoryModel(model) => module.memory_model() == model,
            Self::Option(_, is_set) => is_set(module.options),
            Self::Embedded => module.options.target.is_embedded(),
        }
    }
}

impl fmt::Display for Condition {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Self::Api(api, Version::V1_0) => write!(out, "a target of {api}"),
            Self::Api(api, least) => write!(out, "{api} {least}"),
            Self::Spirv(least) => write!(out, "SPIR-V {least}"),
            Self::Capability(capability) => write!(out, "the {capability} capability"),
            Self::Extension(extension) => write!(out, "the extension {extension}"),
            Self::AddressingModel(model) => write!(out, "the {model} addressing model"),
            Self::MemoryModel(model) => write!(out, "the {model} memory model"),
            Self::Option(flag, _) => write!(out, "`--{flag}`"),
            Self::Not(Self::Api(api, Version::V1_0)) => write!(out, "a target other than {api}"),
            Self::Embedded => out.write_str("the embedded profile"),
            Self::Not(Self::Embedded) => out.write_str("the full profile"),
            Self::Not(Self::Spirv(least)) => write!(out, "a SPIR-V version before {least}"),
            Self::Not(inner) => write!(out, "a module without {inner}"),
            Self::All(parts) => all_of(parts).fmt(out),
            Self::Any([]) => out.write_str("a later grammar"),
            Self::Any(parts) => match parts.iter().map(Self::enumerant).collect::<Option<Vec<_>>>().as_deref() {
                Some(named @ [(_, noun), ..]) if named.iter().all(|(_, other)| other == noun) => {
                    write!(out, "the {} {noun}", any_of(named.iter().map(|(entry, _)| entry)))
                }
                _ => any_of(parts).fmt(out),
            },
        }
    }
}
