//! Reads modules, and the files that say how to check them.

use std::fs::File;
use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};

use spvet::MAX_MODULE_BYTES;
use spvet::input::{self, Input};

use crate::paths::{printable, unreadable};

/// A file to check.
pub struct Found {
    pub path: PathBuf,
    pub source: Source,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Source {
    /// Its folder lists it as a regular file.
    Regular,
    /// It may be a pipe or a device.
    Named,
    StandardInput,
}

impl Found {
    /// Reads a regular file of whole words that is shorter than `room`, and returns how many it has. That takes one
    /// call, since a read from a regular file falls short only at its end.
    pub fn read_small(&self, room: &mut [u32]) -> Option<usize> {
        let mut file = File::open(&self.path).ok()?;
        let length = file.read(bytemuck::cast_slice_mut(room)).ok()?;
        (length < size_of_val(room) && length % 4 == 0).then_some(length / 4)
    }

    /// Reads as much into `buffer` as the report needs. Gives nothing for a file beyond the size limit.
    pub fn read<'a>(&self, buffer: &'a mut Vec<u8>) -> io::Result<Option<&'a [u8]>> {
        let fits = if self.source == Source::StandardInput {
            read_from(io::stdin().lock(), || 0, buffer)?
        } else {
            let file = File::open(&self.path)?;
            read_from(&file, || file.metadata().map_or(0, |metadata| metadata.len()), buffer)?
        };
        Ok(fits.then_some(buffer))
    }
}

/// Reads a configuration, a baseline or a device. The file may be in UTF-16, as PowerShell writes it.
pub fn read_text(path: &Path) -> Result<String, String> {
    const MOST_BYTES: u64 = 64 << 20;
    let mut bytes = Vec::new();
    let read = File::open(path).and_then(|file| file.take(MOST_BYTES).read_to_end(&mut bytes));
    match read.map_err(|cause| unreadable(path, &cause))? as u64 {
        MOST_BYTES => Err(format!("cannot read {}: it has {} MiB or more", printable(path), MOST_BYTES >> 20)),
        _ => Ok(input::decode_text(&bytes).into_owned()),
    }
}

/// Sorted by name, and without those of the folders below.
pub fn json_files_in(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let mut paths = folder.read_dir()?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
    paths.retain(|path| path.extension().is_some_and(|it| it.eq_ignore_ascii_case("json")) && path.is_file());
    paths.sort();
    Ok(paths)
}

/// The texts of the `.json` files in a file's folder, by name. Nothing is read before it is asked for.
pub fn json_texts_beside(path: &Path) -> impl Iterator<Item = String> {
    let list = || json_files_in(&path.with_file_name(".")).unwrap_or_default();
    std::iter::once_with(list).flatten().filter_map(|path| read_text(&path).ok())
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
