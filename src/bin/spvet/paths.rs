//! Paths in messages, and paths as `spvet.toml` and a baseline hold them: relative to their own folder.

use std::path::{Path, PathBuf};
use std::{env, io};

use path_clean::clean;
use pathdiff::diff_paths;

pub const STANDARD_INPUT: &str = "-";

pub fn unreadable(path: &Path, cause: &io::Error) -> String {
    format!("cannot read {}: {cause}", printable(path))
}

/// In backticks, for a message.
pub fn printable(path: &Path) -> String {
    format!("`{}`", unquoted(path))
}

/// A path that cannot steer a terminal.
pub fn unquoted(path: &Path) -> String {
    inert(&path.to_string_lossy())
}

/// Without control characters.
pub fn inert(text: &str) -> String {
    text.replace(char::is_control, "\u{fffd}")
}

/// With `/` between its parts on every system.
pub fn portable(path: &Path) -> String {
    path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}

/// The folder of a file that holds paths.
pub struct Root {
    working_folder: PathBuf,
    /// Absolute, with its links as they were given.
    folder: PathBuf,
}

impl Root {
    pub fn of(file: &Path) -> Result<Self, String> {
        let working_folder = env::current_dir().map_err(|cause| unreadable(Path::new("."), &cause))?;
        Ok(Self { folder: clean(working_folder.join(file).join("..")), working_folder })
    }

    /// A path of the file, as seen from the working folder.
    pub fn resolve(&self, path: impl AsRef<Path>) -> PathBuf {
        between(&self.working_folder, clean(self.folder.join(path)))
    }

    /// A path of the command line, as the file would hold it.
    pub fn relative(&self, path: &Path) -> PathBuf {
        let absolute = clean(self.working_folder.join(path));
        let inside = absolute.strip_prefix(&self.folder).ok().map(Path::to_path_buf);
        inside.or_else(|| self.inside_by_links(&absolute)).unwrap_or_else(|| between(&self.folder, absolute))
    }

    /// A build system may name the project through a link, and the working folder has none.
    fn inside_by_links(&self, absolute: &Path) -> Option<PathBuf> {
        let real = self.folder.canonicalize().ok()?;
        let same = absolute.ancestors().find(|folder| folder.canonicalize().is_ok_and(|folder| folder == real))?;
        absolute.strip_prefix(same).ok().map(Path::to_path_buf)
    }
}

fn between(folder: &Path, absolute: PathBuf) -> PathBuf {
    clean(diff_paths(&absolute, folder).unwrap_or(absolute))
}
