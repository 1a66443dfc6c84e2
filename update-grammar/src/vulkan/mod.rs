//! Extracts from the Vulkan registry what it says of SPIR-V and of the devices that run it.

mod depends;
mod device;
mod vuids;

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use roxmltree::{Document, Node};
use serde_json::json;

use crate::{read, read_json};

pub fn update(registry: &Path, destination: &Path) -> Result<()> {
    let usage = read_json(&registry.join("validusage.json"))?;
    let xml = read(&registry.join("vk.xml"))?;
    let xml = Document::parse(&xml).context("vk.xml is not XML")?;

    let table = |tag| tagged(&xml, tag).map(|node| (name(node), enablers(node))).collect::<BTreeMap<_, _>>();
    let mut capabilities = table("spirvcapability");
    let old = read_json(&destination.join("spirv.json"))?;
    keep_former_names(
        &mut capabilities,
        old["capabilities"].as_object().into_iter().flatten().map(|(name, _)| &**name),
    );
    let spirv = json!({
        "release": release(&xml).context("vk.xml has no VK_HEADER_VERSION")?,
        "release_of_vuids": usage["version info"]["api version"],
        "capabilities": capabilities,
        "extensions": table("spirvextension"),
    });
    let spirv = format!("{spirv:#}\n");

    let ours = read(&destination.join("minimums.txt"))? + &read(&destination.join("wanted.txt"))?;
    let texts = vuids::texts_on_shaders(&usage).chain(ours.lines().filter(|line| !line.starts_with('#')));
    let words = texts.chain([&*spirv]).flat_map(|text| text.split(|sign: char| !sign.is_alphanumeric() && sign != '_'));
    // A member may be named with its structure's vendor suffix.
    let wanted: BTreeSet<_> = words.flat_map(|word| [word, word.trim_end_matches(char::is_uppercase)]).collect();
    let device = device::extract(&xml, &wanted);

    fs::write(destination.join("spirv.json"), &spirv)?;
    fs::write(destination.join("device.json"), format!("{device:#}\n"))?;
    vuids::update(&usage, destination)
}

/// The registry renames a capability when it is promoted, but an older grammar knows only the former name.
fn keep_former_names<'a, T: Clone>(capabilities: &mut BTreeMap<&'a str, T>, names: impl Iterator<Item = &'a str>) {
    for name in names {
        let promoted = ["", "KHR", "EXT"].map(|suffix| name.trim_end_matches(char::is_uppercase).to_owned() + suffix);
        if let Some(enablers) = promoted.iter().find_map(|name| capabilities.get(name.as_str())).cloned() {
            capabilities.entry(name).or_insert(enablers);
        }
    }
}

/// Whether an element belongs to Vulkan, rather than only to Vulkan SC or to nothing yet.
fn is_vulkan(node: &Node) -> bool {
    let apis = node.attribute("api").or(node.attribute("supported"));
    apis.is_none_or(|apis| apis.split(',').any(|api| api == "vulkan"))
}

fn tagged<'a>(xml: &'a Document, tag: &'a str) -> impl Iterator<Item = Node<'a, 'a>> {
    xml.descendants().filter(move |node| node.has_tag_name(tag) && node.has_attribute("name")).filter(is_vulkan)
}

fn children<'a>(node: Node<'a, 'a>, tag: &'a str) -> impl Iterator<Item = Node<'a, 'a>> {
    node.children().filter(move |child| child.has_tag_name(tag)).filter(is_vulkan)
}

fn name<'a>(node: Node<'a, '_>) -> &'a str {
    node.attribute("name").unwrap_or_default()
}

fn release(xml: &Document) -> Option<String> {
    let version = tagged(xml, "feature").filter_map(|node| node.attribute("number")).max()?;
    let mut names = xml.descendants().filter(|node| node.has_tag_name("name"));
    let define = names.find(|node| node.text() == Some("VK_HEADER_VERSION") && node.parent().iter().all(is_vulkan))?;
    Some(format!("{version}.{}", define.tail()?.trim()))
}

fn enablers(node: Node) -> Vec<BTreeMap<String, String>> {
    let attributes = |enable: Node| {
        enable.attributes().map(|attribute| (attribute.name().into(), attribute.value().into())).collect()
    };
    node.children().filter(|child| child.has_tag_name("enable")).map(attributes).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_promoted_capability_keeps_its_former_name() {
        let mut capabilities = [("MeshEXT", 1), ("MeshNV", 2), ("RayKHR", 3)].into();
        super::keep_former_names(&mut capabilities, ["MeshNV", "RayEXT", "GoneNV"].into_iter());
        assert_eq!(Vec::from_iter(capabilities), [("MeshEXT", 1), ("MeshNV", 2), ("RayEXT", 3), ("RayKHR", 3)]);
    }
}
