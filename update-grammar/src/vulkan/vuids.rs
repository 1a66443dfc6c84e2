//! The list of VUIDs that rules may cite.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use anyhow::{Result, ensure};
use serde_json::Value;

use crate::fragment::elements;
use crate::read;

/// The subjects whose rules are about a shader or its resources. The built-ins are such subjects too.
const ON_SHADERS: [&str; 6] = [
    "StandaloneSpirv",
    "RuntimeSpirv",
    "VkShaderModuleCreateInfo",
    "VkPipelineShaderStageCreateInfo",
    "VkPipelineLayoutCreateInfo",
    "VkPushConstantRange",
];

/// The subjects of which only some rules are about shaders.
const ON_PIPELINES: [&str; 5] = [
    "VkGraphicsPipelineCreateInfo",
    "VkComputePipelineCreateInfo",
    "VkRayTracingPipelineCreateInfoKHR",
    "VkRayTracingPipelineInterfaceCreateInfoKHR",
    "VkRayTracingShaderGroupCreateInfoKHR",
];

fn rules_on_shaders(usage: &Value) -> impl Iterator<Item = &Value> {
    let is_of_interfaces =
        |rule: &Value| rule["page"].as_str().is_some_and(|page| page.starts_with("chapters/interfaces"));
    let subjects = usage["validation"].as_object().into_iter().flatten().filter(move |(subject, rules)| {
        let is_built_in =
            elements(&rules["core"]).iter().any(is_of_interfaces) && !subject.to_lowercase().starts_with("vk");
        is_built_in || ON_SHADERS.contains(&subject.as_str())
    });
    subjects.flat_map(|(_, rules)| elements(&rules["core"]))
}

pub fn texts_on_shaders(usage: &Value) -> impl Iterator<Item = &str> {
    rules_on_shaders(usage).filter_map(|rule| rule["text"].as_str())
}

/// Rules cite a VUID by its closing number. One that has none, or shares it with another, is left out.
fn citable<'a>(vuids: impl Iterator<Item = &'a str>) -> BTreeSet<&'a str> {
    let mut by_number: BTreeMap<u32, BTreeSet<_>> = BTreeMap::new();
    for vuid in vuids {
        if let Some(number) = vuid.rsplit_once('-').and_then(|(_, number)| number.parse().ok()) {
            by_number.entry(number).or_default().insert(vuid);
        }
    }
    by_number.into_values().filter(|names| names.len() == 1).flatten().collect()
}

pub fn update(usage: &Value, destination: &Path) -> Result<()> {
    let on_pipelines = ON_PIPELINES.iter().flat_map(|subject| elements(&usage["validation"][subject]["core"]));
    let vuids = citable(rules_on_shaders(usage).chain(on_pipelines).filter_map(|rule| rule["vuid"].as_str()));
    ensure!(!vuids.is_empty(), "validusage.json has no VUID about shaders");
    let path = destination.join("vuids.txt");
    let old = read(&path)?;
    let old: BTreeSet<_> = old.lines().collect();
    vuids.difference(&old).for_each(|vuid| println!("new      {vuid}"));
    old.difference(&vuids).for_each(|vuid| println!("gone     {vuid}"));
    Ok(fs::write(path, vuids.iter().flat_map(|vuid| [vuid, "\n"]).collect::<String>())?)
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_number_names_one_vuid() {
        let vuids = ["VUID-A-x-00001", "VUID-A-y-00002", "VUID-B-y-00002", "VUID-A-sType-sType"];
        assert_eq!(Vec::from_iter(super::citable(vuids.into_iter())), ["VUID-A-x-00001"]);
    }
}
