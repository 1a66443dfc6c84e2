//! The patterns of `include`, `exclude` and `files`.

use std::path::{Path, PathBuf};

use globset::{GlobBuilder, GlobMatcher};

use crate::paths::{Root, portable};

const WILDCARDS: [char; 4] = ['*', '?', '[', '{'];

/// globset panics if the regular expression that it makes is too large or nests too deeply.
const MOST_BYTES: usize = 16 << 10;
const MOST_BRACES: usize = 64;

/// It is matched against paths relative to the configuration file.
pub struct Pattern {
    matcher: GlobMatcher,
    /// The path up to the first wildcard, as seen from the working folder.
    pub start: PathBuf,
}

impl Pattern {
    pub fn new(text: &str, root: &Root) -> Result<Self, String> {
        if text.is_empty() {
            return Err("a pattern cannot be empty".into());
        } else if text.starts_with('!') {
            return Err("a pattern cannot be negated; list it under `exclude`".into());
        } else if text.len() > MOST_BYTES || text.matches('{').count() > MOST_BRACES {
            return Err(format!("a pattern has at most {MOST_BYTES} bytes and {MOST_BRACES} `{{`; list several"));
        }
        let text = text.replace('\\', "/");
        let relative = root.relative(&root.resolve(&text));
        let glob = match portable(&relative) {
            whole if whole.is_empty() => "**".into(),
            name if !text.trim_end_matches('/').contains('/') => format!("**/{name}"),
            path => path,
        };
        let glob = GlobBuilder::new(&glob).literal_separator(true).build().map_err(|error| error.kind().to_string())?;
        let literal = relative.iter().take_while(|part| !part.to_string_lossy().contains(WILDCARDS));
        Ok(Self { matcher: glob.compile_matcher(), start: root.resolve(literal.collect::<PathBuf>()) })
    }

    /// Whether it matches the path or a folder above it.
    pub fn covers(&self, relative: &Path) -> bool {
        relative.ancestors().any(|path| !path.as_os_str().is_empty() && self.matcher.is_match(path))
    }

    /// Whether it matches the file and says how its name ends, as `*.h` does and `shaders/*` does not.
    pub fn names(&self, relative: &Path) -> bool {
        !self.matcher.glob().glob().ends_with('*') && self.matcher.is_match(relative)
    }
}

pub fn any_covers(patterns: &[Pattern], relative: &Path) -> bool {
    patterns.iter().any(|pattern| pattern.covers(relative))
}
