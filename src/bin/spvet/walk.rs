//! Finds the files to check, in a fixed order.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use crate::config::Config;
use crate::files::{Found, Source};
use crate::globs::Pattern;
use crate::paths::{STANDARD_INPUT, printable, unreadable};

/// Those of the files that a folder yields.
pub const EXTENSIONS: &[&str] = &["spv", "spirv", "spvasm"];

const LARGEST_BATCH: usize = 64;

/// A file to check, or why a path yields none.
pub type Entry = Result<Found, String>;

#[derive(Clone, Copy)]
pub struct Walk<'a> {
    pub extensions: &'static [&'static str],
    pub config: Option<&'a Config>,
    pub stdin_filename: Option<&'a Path>,
}

impl<'a> Walk<'a> {
    /// The path itself, or the modules below it if it is a folder.
    pub fn of(self, path: &'a Path) -> impl Iterator<Item = Entry> + Send {
        let is_stdin = path == Path::new(STANDARD_INPUT);
        let is_folder = !is_stdin && path.is_dir();
        let modules = || self.below(path, move |file| has_extension(file, self.extensions));
        let mut modules = is_folder.then(modules).into_iter().flatten();
        let first = modules.next().unwrap_or_else(|| match (is_folder, is_stdin) {
            (true, _) => Err(self.nothing_in(path)),
            (_, true) => Ok(Found { path: self.stdin_filename.unwrap_or(path).into(), source: Source::StandardInput }),
            _ => Ok(Found { path: path.into(), source: Source::Named }),
        });
        [first].into_iter().chain(modules)
    }

    fn nothing_in(self, folder: &Path) -> String {
        let excluder = self.config.filter(|config| !config.exclude.is_empty());
        let proviso = excluder.map(|config| format!(" that {} does not exclude", printable(&config.path)));
        let (extensions, proviso) = (self.extensions.join(" or ."), proviso.unwrap_or_default());
        format!("the folder {} holds no .{extensions} file{proviso}", printable(folder))
    }

    /// What `include` names, each file once. The paths that cannot be read come first.
    pub fn project(self, config: &'a Config) -> Vec<Result<PathBuf, String>> {
        let is_included = |pattern: &Pattern, file: &Path| {
            let relative = config.root.relative(file);
            pattern.names(&relative) || has_extension(file, self.extensions) && pattern.covers(&relative)
        };
        let (mut failures, mut files) = (BTreeSet::new(), BTreeSet::new());
        for pattern in &config.include {
            for entry in self.below(&pattern.start, |file| is_included(pattern, file)) {
                match entry {
                    Ok(Found { path, .. }) => files.insert(path_clean::clean(path)),
                    Err(message) => failures.insert(message),
                };
            }
        }
        if failures.is_empty() && files.is_empty() {
            failures.insert(format!("{} includes no module; are the shaders built?", printable(&config.path)));
        }
        failures.into_iter().map(Err).chain(files.into_iter().map(Ok)).collect()
    }

    /// The wanted files that are not excluded, sorted by name. Links are followed to files, but not to folders.
    fn below(self, folder: &'a Path, is_wanted: impl Fn(&Path) -> bool + Send) -> impl Iterator<Item = Entry> + Send {
        let is_kept = move |entry: &DirEntry| !self.config.is_some_and(|config| config.excludes(entry.path()));
        WalkDir::new(folder).sort_by_file_name().into_iter().filter_entry(is_kept).filter_map(move |entry| {
            let entry = match entry {
                Ok(entry) => entry,
                Err(error) => return Some(Err(unreadable(error.path().unwrap_or(folder), error.io_error()?))),
            };
            let kind = entry.file_type();
            // A broken link is kept, to be reported.
            let links_to_file = || kind.is_symlink() && fs::metadata(entry.path()).map_or(true, |to| to.is_file());
            let is_module = is_wanted(entry.path()) && (kind.is_file() || links_to_file());
            is_module.then(|| Ok(Found { path: entry.into_path(), source: Source::Regular }))
        })
    }
}

pub fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    // `Path::extension` parses the path, which costs 400 instructions a file.
    let mut parts = path.as_os_str().as_encoded_bytes().rsplitn(2, |&byte| byte == b'.');
    let extension = parts.next().filter(|_| parts.next().is_some()).unwrap_or_default();
    extensions.iter().any(|wanted| extension.eq_ignore_ascii_case(wanted.as_bytes()))
}

/// Groups the entries. Batches start small and grow with the run, so that a few large files still spread over threads.
pub fn batches(mut entries: impl Iterator<Item = Entry> + Send) -> impl Iterator<Item = Vec<Entry>> + Send {
    let sizes = (0..).map(|batch: usize| (1 + batch / 2).min(LARGEST_BATCH));
    sizes.map(move |size| entries.by_ref().take(size).collect::<Vec<_>>()).take_while(|batch| !batch.is_empty())
}
