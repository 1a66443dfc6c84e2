//! What a condition asks about, and the search for an environment in which some hold and others do not.

use spvet::grammar::{Capability, OperandKind, Version};
use spvet::{Api, Target};

use crate::notation::{RULES, Tokens, enumerants, split_once};

/// Vulkan comes first, since only it shows VUIDs.
const TARGETS: [&str; 8] =
    ["vulkan1.3", "vulkan1.1", "vulkan1.0", "spv1.6", "spv1.2", "opencl3.0", "opencl2.2", "opencl1.2"];

#[derive(Clone)]
pub struct Environment {
    pub target: Target,
    /// Besides Shader or Kernel.
    pub capabilities: Vec<Capability>,
    pub addressing: &'static str,
    pub memory: &'static str,
}

impl Environment {
    /// The first in which each condition has the wanted value. It has no option, extension or device.
    pub fn find(wanted: &[(Tokens, bool)]) -> Option<Self> {
        let named: Vec<_> = wanted.iter().flat_map(|&(condition, _)| capabilities_in(condition)).collect();
        let singles = named.iter().map(|&capability| vec![capability]);
        let choices: Vec<_> = [Vec::new()].into_iter().chain(singles).chain([named.clone()]).collect();
        let models = [
            ("Logical", "GLSL450"),
            ("Logical", "Vulkan"),
            ("PhysicalStorageBuffer64", "GLSL450"),
            ("Physical32", "OpenCL"),
            ("Physical64", "OpenCL"),
        ];
        for target in TARGETS.map(|name| Target::from_name(name).unwrap()) {
            for (addressing, memory) in models {
                for capabilities in &choices {
                    let environment = Self { target, capabilities: capabilities.clone(), addressing, memory };
                    if wanted.iter().all(|&(condition, value)| environment.holds(condition) == Some(value)) {
                        return Some(environment);
                    }
                }
            }
        }
        None
    }

    pub fn declared(&self) -> impl Iterator<Item = Capability> {
        let is_kernel = self.target.api() == Api::OpenCl || self.memory == "OpenCL";
        [if is_kernel { Capability::Kernel } else { Capability::Shader }].into_iter().chain(self.capabilities.clone())
    }

    /// Nothing if the condition asks about something else.
    fn holds(&self, condition: Tokens) -> Option<bool> {
        if let Some((left, right)) = split_once(condition, "or") {
            return Some(self.holds(left)? | self.holds(right)?);
        }
        if let Some((left, right)) = split_once(condition, "and") {
            return Some(self.holds(left)? & self.holds(right)?);
        }
        let version = |text: &str| Some(Version::new(text[..1].parse().ok()?, text[2..].parse().ok()?));
        Some(match condition {
            [] => true,
            ["not", rest @ ..] => !self.holds(rest)?,
            ["(", inner @ .., ")"] => self.holds(inner)?,
            ["vulkan"] => self.target.api() == Api::Vulkan,
            ["opencl"] => self.target.api() == Api::OpenCl,
            ["opengl" | "embedded" | "device"] | ["option" | "ext", "(", .., ")"] => false,
            ["spirv", ">=", least] => self.target.spirv_version() >= version(least)?,
            [_, ">=", least] => self.holds(&condition[..1])? && self.target.api_version() >= version(least)?,
            ["addressing", names @ ..] => names.contains(&self.addressing),
            ["memory", names @ ..] => names.contains(&self.memory),
            ["cap", names @ ..] => {
                let is_declared = |wanted| self.declared().any(|own| own == wanted || own.implies(wanted));
                capabilities_in(names).into_iter().any(is_declared)
            }
            [name] => self.holds(RULES.meaning("condition", name)?)?,
            _ => return None,
        })
    }
}

fn capabilities_in(condition: Tokens) -> Vec<Capability> {
    let own = enumerants(condition, OperandKind::Capability).into_iter().map(|entry| Capability(entry.value()));
    own.chain(condition.iter().filter_map(|name| RULES.meaning("condition", name)).flat_map(capabilities_in)).collect()
}
