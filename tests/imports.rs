//! No file imports, even through others, a file that imports it. So the code can be read from the bottom up.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

/// The file of a module, given as a path without an extension.
fn file_of(module: &Path) -> Option<PathBuf> {
    let roots = ["mod.rs", "lib.rs", "main.rs"].map(|name| module.join(name));
    roots.into_iter().chain([module.with_extension("rs")]).find(|file| file.is_file())
}

/// The file that a path such as `super::rule::Level` leads to, if it is one of ours.
fn imported_by(file: &Path, path: &str) -> Option<PathBuf> {
    let is_root = ["mod.rs", "lib.rs", "main.rs"].iter().any(|name| file.ends_with(name));
    let mut module = if is_root { file.parent()?.to_owned() } else { file.with_extension("") };
    for segment in path.split("::") {
        match segment {
            "crate" => module = ["src/bin/spvet", "src", ""].iter().find(|root| file.starts_with(root))?.into(),
            "super" => _ = module.pop(),
            _ if file_of(&module.join(segment)).is_some() => module.push(segment),
            _ => break,
        }
    }
    file_of(&module).filter(|imported| imported != file)
}

fn imports(file: &Path) -> BTreeSet<PathBuf> {
    let source = fs::read_to_string(file).unwrap();
    let statements = ["\nuse ", "\npub use ", "\npub(crate) use "].iter().flat_map(|start| source.split(start).skip(1));
    let paths = statements.flat_map(|rest| {
        let statement = rest.split(';').next().unwrap();
        let (prefix, names) = statement.split_once('{').unwrap_or(("", statement));
        names
            .split([',', '}'])
            .filter_map(|name| name.split_whitespace().next())
            .map(move |name| [prefix, name].concat())
    });
    paths.filter_map(|path| imported_by(file, &path)).collect()
}

#[test]
fn imports_have_no_cycle() {
    let entries = ["src", "codegen"].iter().flat_map(WalkDir::new).map(|entry| entry.unwrap().into_path());
    let files = entries.filter(|path| path.extension().is_some_and(|extension| extension == "rs"));
    let mut graph: BTreeMap<_, _> = files.map(|file| (file.clone(), imports(&file))).collect();
    assert!(graph[Path::new("src/validator.rs")].contains(Path::new("src/report/mod.rs")));

    // Only cycles, and what joins them, outlast the removal of files that import nothing or that nothing imports.
    let is_on_a_path = |graph: &BTreeMap<PathBuf, BTreeSet<PathBuf>>, file: &PathBuf| {
        graph[file].iter().any(|next| graph.contains_key(next)) && graph.values().any(|imports| imports.contains(file))
    };
    while let Some(end) = graph.keys().find(|file| !is_on_a_path(&graph, file)).cloned() {
        graph.remove(&end);
    }
    assert!(graph.is_empty(), "these files import each other; import from the defining file: {:#?}", graph.keys());
}
