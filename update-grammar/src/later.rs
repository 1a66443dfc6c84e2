//! Compares the fragments of `grammar/later` with new files of Khronos, and drops those that they cover.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use serde_json::Value;

use crate::fragment::{self, CORE, set_of};
use crate::{grammar_files, read_json};

pub struct Fragment {
    path: PathBuf,
    /// The names for which it says more than Khronos's files do.
    uncovered: Vec<String>,
}

/// Fails if a fragment disagrees with the files in `khronos`.
pub fn compare(later: &Path, khronos: &Path) -> Result<Vec<Fragment>> {
    let (mut fragments, mut disagreements) = (Vec::new(), Vec::new());
    // Git does not keep the folder once its last fragment is gone.
    let paths = if later.is_dir() { grammar_files(later)? } else { Vec::new() };
    for path in paths {
        let own_name = set_of(&path).and(path.file_name());
        let counterpart = khronos.join(own_name.unwrap_or(CORE.as_ref()));
        let mut grammar = if counterpart.is_file() { read_json(&counterpart)? } else { Value::Null };
        let outcome = fragment::merge(&mut grammar, &read_json(&path)?);
        disagreements.extend(outcome.disagreements.iter().map(|cause| format!("{}: {cause}", path.display())));
        fragments.push(Fragment { path, uncovered: outcome.changed });
    }
    ensure!(disagreements.is_empty(), "mend or delete what the new grammar contradicts:\n{}", disagreements.join("\n"));
    Ok(fragments)
}

pub fn drop_covered(fragments: &[Fragment]) -> Result<()> {
    for Fragment { path, uncovered } in fragments {
        let name = path.file_name().unwrap_or_default().display();
        if uncovered.is_empty() {
            fs::remove_file(path)?;
            println!("dropped  fragment {name}");
        } else {
            println!("kept     fragment {name}, for {}", uncovered.join(", "));
        }
    }
    Ok(())
}
