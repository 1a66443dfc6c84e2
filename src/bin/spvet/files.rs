//! Finds the files to check, in a fixed order, and reads them.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};

use spvet::MAX_MODULE_BYTES;
use spvet::input::{self, Input};
use spvet::requirements::Device;
use walkdir::WalkDir;

pub const STANDARD_INPUT: &str = "-";

const LARGEST_BATCH: usize = 64;

/// A file to check, or why a path yields none.
pub type Entry = Result<Found, String>;

pub struct Found {
    pub path: PathBuf,
    /// Whether its folder lists it as a regular file, rather than a pipe or a device.
    is_regular: bool,
}

impl Found {
    /// Reads a regular file of whole words that is shorter than `room`, and returns how many it has. That takes one
    /// call, since a read from a regular file falls short only at its end.
    pub fn read_small(&self, room: &mut [u32]) -> Option<usize> {
        let mut file = self.is_regular.then(|| File::open(&self.path))?.ok()?;
        let length = file.read(bytemuck::cast_slice_mut(room)).ok()?;
        (length < size_of_val(room) && length % 4 == 0).then_some(length / 4)
    }
}

/// The paths as given, with each folder replaced by the modules below it, sorted by name.
pub fn walk(paths: &[PathBuf], extensions: &'static [&str]) -> impl Iterator<Item = Entry> + Send {
    paths.iter().flat_map(move |path| {
        let is_folder = path != Path::new(STANDARD_INPUT) && path.is_dir();
        let mut below = is_folder.then(|| modules_below(path, extensions)).into_iter().flatten();
        let first = below.next().unwrap_or_else(|| match is_folder {
            true => Err(format!("the folder {} holds no .{} file", printable(path), extensions.join(" or ."))),
            false => Ok(Found { path: path.clone(), is_regular: false }),
        });
        [first].into_iter().chain(below)
    })
}

/// Follows links to files, but not to folders.
fn modules_below(folder: &Path, extensions: &'static [&str]) -> impl Iterator<Item = Entry> + Send {
    WalkDir::new(folder).sort_by_file_name().into_iter().filter_map(move |entry| {
        let entry = match entry {
            Ok(entry) => entry,
            Err(error) => return Some(Err(unreadable(error.path().unwrap_or(folder), error.io_error()?))),
        };
        let (kind, extension) = (entry.file_type(), Path::new(entry.file_name()).extension()?);
        // A broken link is kept, to be reported.
        let links_to_file = || kind.is_symlink() && fs::metadata(entry.path()).map_or(true, |to| to.is_file());
        let is_module = extensions.iter().any(|wanted| extension.eq_ignore_ascii_case(wanted));
        (is_module && (kind.is_file() || links_to_file()))
            .then(|| Ok(Found { path: entry.into_path(), is_regular: true }))
    })
}

/// Groups the entries. Batches start small and grow with the run, so that a few large files still spread over threads.
pub fn batches(mut entries: impl Iterator<Item = Entry> + Send) -> impl Iterator<Item = Vec<Entry>> + Send {
    let sizes = (0..).map(|batch: usize| (1 + batch / 2).min(LARGEST_BATCH));
    sizes.map(move |size| entries.by_ref().take(size).collect::<Vec<_>>()).take_while(|batch| !batch.is_empty())
}

pub fn unreadable(path: &Path, cause: &io::Error) -> String {
    format!("cannot read {}: {cause}", printable(path))
}

fn printable(path: &Path) -> String {
    format!("`{}`", plain(path))
}

/// A path that cannot steer a terminal.
pub fn plain(path: &Path) -> String {
    path.to_string_lossy().replace(char::is_control, "\u{fffd}")
}

/// Reads a device's profile. The file may be in UTF-16, as PowerShell redirects `vulkaninfo`.
pub fn read_device(path: &Path, profile: Option<&str>) -> Result<Device, String> {
    const MOST_BYTES: u64 = 64 << 20;
    let mut bytes = Vec::new();
    let read = File::open(path).and_then(|file| file.take(MOST_BYTES).read_to_end(&mut bytes));
    let device = match read.map_err(|cause| unreadable(path, &cause))? as u64 {
        MOST_BYTES => Err(format!("it has {} MiB or more", MOST_BYTES >> 20)),
        _ => Device::from_profiles(&input::decode_text(&bytes), profile).map_err(|error| error.to_string()),
    };
    device.map_err(|cause| format!("cannot take a device from {}: {cause}", printable(path)))
}

/// Reads as much of a file into `buffer` as its report needs. Gives nothing for a file beyond the size limit.
pub fn read<'a>(path: &Path, buffer: &'a mut Vec<u8>) -> io::Result<Option<&'a [u8]>> {
    let fits = if path == Path::new(STANDARD_INPUT) {
        read_from(io::stdin().lock(), || 0, buffer)?
    } else {
        let file = File::open(path)?;
        read_from(&file, || file.metadata().map_or(0, |metadata| metadata.len()), buffer)?
    };
    Ok(fits.then_some(buffer))
}

/// Only a file longer than its head is asked for its `size`, which may be 0 for unknown.
fn read_from(source: impl Read, size: impl FnOnce() -> u64, buffer: &mut Vec<u8>) -> io::Result<bool> {
    buffer.clear();
    buffer.reserve(Input::HEAD_BYTES);
    let mut source = source.take(MAX_MODULE_BYTES as u64 + 1);
    if source.by_ref().take(Input::HEAD_BYTES as u64).read_to_end(buffer)? < Input::HEAD_BYTES {
        return Ok(true);
    }
    let size = size();
    if size > MAX_MODULE_BYTES as u64 {
        return Ok(false);
    }
    if !Input::may_be_module(buffer) {
        return Ok(true);
    }
    buffer.try_reserve_exact((size as usize).saturating_sub(buffer.len()))?;
    match source.read_to_end(buffer) {
        // An endless stream is too large however little memory there is.
        Err(cause) if cause.kind() == ErrorKind::OutOfMemory => {
            *buffer = Vec::new();
            io::copy(&mut source, &mut io::sink())?;
            if source.limit() == 0 { Ok(false) } else { Err(cause) }
        }
        outcome => outcome.map(|_| source.limit() != 0),
    }
}
