//! Reading the sources and writing the generated files.

use std::path::{Path, PathBuf};
use std::{env, fs};

use proc_macro2::{Ident, TokenStream};

/// An error is a message that names its file and, for rule files, its line.
pub type Result<T> = std::result::Result<T, String>;

pub fn read(path: &Path) -> Result<String> {
    fs::read_to_string(path).map_err(|cause| format!("{}: {cause}", path.display()))
}

/// The files below a folder whose names end in `suffix`, in a fixed order.
pub fn files(folder: &Path, suffix: &str) -> Result<Vec<PathBuf>> {
    let mut paths = Vec::new();
    for entry in walkdir::WalkDir::new(folder).sort_by_file_name() {
        let path = entry.map_err(|cause| cause.to_string())?.into_path();
        paths.extend(path.to_string_lossy().ends_with(suffix).then_some(path));
    }
    Ok(paths)
}

pub fn write(name: &str, code: TokenStream) -> Result<()> {
    let path = Path::new(&env::var_os("OUT_DIR").ok_or("OUT_DIR is not set")?).join(name);
    // One item a line keeps compiler messages about generated code readable.
    let text = code.to_string().replace(" ; #", " ;\n#").replace(" } , ", " } ,\n").replace(" } #", " }\n#");
    fs::write(&path, text).map_err(|cause| format!("{}: {cause}", path.display()))
}

pub fn ident(name: &str) -> Ident {
    quote::format_ident!("{name}")
}

/// "A, B or C", with `last` before the last.
pub fn listed(items: impl IntoIterator<Item = String>, last: &str) -> String {
    let mut items: Vec<_> = items.into_iter().collect();
    let end = items.pop().unwrap_or_default();
    if items.is_empty() { end } else { format!("{} {last} {end}", items.join(", ")) }
}
