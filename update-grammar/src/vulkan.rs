//! Extracts from the Vulkan registry what it says of SPIR-V.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use roxmltree::{Document, Node};
use serde_json::{Value, json};

use crate::{elements, read, read_json};

pub fn update(registry: &Path, destination: &Path) -> Result<()> {
    let usage = read_json(&registry.join("validusage.json"))?;
    let xml = read(&registry.join("vk.xml"))?;
    let xml = Document::parse(&xml).context("vk.xml is not XML")?;
    let tagged = |tag| xml.descendants().filter(move |node| node.has_tag_name(tag) && node.has_attribute("name"));

    let table = |tag| tagged(tag).map(|node| (name(node), enablers(node))).collect::<BTreeMap<_, _>>();
    let dependencies: BTreeMap<_, _> =
        tagged("extension").filter_map(|node| Some((name(node), node.attribute("depends")?))).collect();
    let enabling = tagged("spirvextension").chain(tagged("spirvcapability")).flat_map(|node| node.children());
    let named = enabling
        .flat_map(|node| node.attribute("extension").or(node.attribute("requires")))
        .flat_map(|names| names.split(','));
    let versions =
        named.filter(|name| !name.starts_with("VK_VERSION_")).map(|name| (name, lowest_version(name, &dependencies)));
    let extract = json!({
        "release": usage["version info"]["api version"],
        "capabilities": table("spirvcapability"),
        "extensions": table("spirvextension"),
        "lowest_versions": versions.map(|(name, (major, minor))| (name, format!("{major}.{minor}"))).collect::<BTreeMap<_, _>>(),
    });
    fs::write(destination.join("spirv.json"), format!("{extract:#}\n"))?;
    update_vuids(&usage, destination)
}

fn name<'a>(node: Node<'a, '_>) -> &'a str {
    node.attribute("name").unwrap_or_default()
}

fn enablers(node: Node) -> Vec<BTreeMap<String, String>> {
    let attributes = |enable: Node| {
        enable.attributes().map(|attribute| (attribute.name().into(), attribute.value().into())).collect()
    };
    node.children().filter(|child| child.has_tag_name("enable")).map(attributes).collect()
}

/// The lowest Vulkan version under which a `depends` expression can hold: `+` is "and", `,` is "or", left to right.
fn lowest_version(expression: &str, dependencies: &BTreeMap<&str, &str>) -> (u8, u8) {
    let mut depth = 0;
    let last_operator = expression.rfind(|sign| {
        depth += i32::from(sign == ')') - i32::from(sign == '(');
        depth == 0 && (sign == '+' || sign == ',')
    });
    if let Some(place) = last_operator {
        let [left, right] =
            [&expression[..place], &expression[place + 1..]].map(|side| lowest_version(side, dependencies));
        return if expression[place..].starts_with('+') { left.max(right) } else { left.min(right) };
    }
    let inner =
        expression.strip_prefix('(').and_then(|rest| rest.strip_suffix(')')).or(dependencies.get(expression).copied());
    let version = || {
        let (major, minor) = expression.strip_prefix("VK_VERSION_")?.split_once('_')?;
        major.parse().ok().zip(minor.parse().ok())
    };
    inner.map_or_else(|| version().unwrap_or((1, 0)), |inner| lowest_version(inner, dependencies))
}

/// Keeps the VUIDs about shaders: the standalone and run-time rules, and those of the built-ins.
fn update_vuids(usage: &Value, destination: &Path) -> Result<()> {
    let mut vuids = BTreeSet::new();
    for (subject, rules) in usage["validation"].as_object().context("validusage.json has no `validation`")? {
        let is_of_interfaces =
            |rule: &Value| rule["page"].as_str().is_some_and(|page| page.starts_with("chapters/interfaces"));
        let is_built_in = elements(&rules["core"]).any(is_of_interfaces) && !subject.to_lowercase().starts_with("vk");
        if is_built_in || subject == "StandaloneSpirv" || subject == "RuntimeSpirv" {
            vuids.extend(elements(&rules["core"]).filter_map(|rule| rule["vuid"].as_str()));
        }
    }
    let path = destination.join("vuids.txt");
    let old = read(&path)?;
    let old: BTreeSet<_> = old.lines().collect();
    vuids.difference(&old).for_each(|vuid| println!("new      {vuid}"));
    old.difference(&vuids).for_each(|vuid| println!("gone     {vuid}"));
    Ok(fs::write(path, vuids.iter().flat_map(|vuid| [vuid, "\n"]).collect::<String>())?)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_extension_needs_the_version_of_what_it_depends_on() {
        let dependencies = BTreeMap::from([
            ("A", "VK_VERSION_1_1+B"),
            ("B", "C,VK_VERSION_1_2"),
            ("D", "(A,VK_VERSION_1_2)+VK_VERSION_1_3"),
        ]);
        assert_eq!(["A", "B", "D"].map(|name| lowest_version(name, &dependencies)), [(1, 1), (1, 0), (1, 3)]);
    }
}
