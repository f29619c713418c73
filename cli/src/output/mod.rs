//! Files that appear whole or not at all.

mod signals;
mod unfinished;

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use indicatif::HumanBytes;

use crate::Result;
use unfinished::Unfinished;

pub type Writer = BufWriter<File>;

/// The entry of `formats` for the extension of `path`.
pub fn format_of<F: Copy>(path: &Path, formats: &[(&str, F)]) -> Result<F> {
    let extension = path.extension().unwrap_or_default();
    let found = formats.iter().find(|(name, _)| extension.eq_ignore_ascii_case(name));
    found.map(|&(_, format)| format).ok_or_else(|| {
        let known: Vec<&str> = formats.iter().map(|&(name, _)| name).collect();
        let (path, known) = (path.display(), known.join(", ."));
        format!("cannot tell the format of {path}: its name must end in one of .{known}").into()
    })
}

/// Lets `fill` write at least `least_bytes` to a temporary file, and renames that to `path`.
pub fn write(
    path: &Path,
    least_bytes: u64,
    fill: impl FnOnce(&mut Writer) -> io::Result<()>,
) -> Result {
    replace(path, least_bytes, fill)
        .map_err(|error| format!("cannot write {}: {error}", path.display()).into())
}

/// Like [`write()`], for contents that are ready.
pub fn write_bytes(path: &Path, bytes: &[u8]) -> Result {
    write(path, bytes.len() as u64, |file| file.write_all(bytes))
}

fn replace(
    path: &Path,
    least_bytes: u64,
    fill: impl FnOnce(&mut Writer) -> io::Result<()>,
) -> io::Result<()> {
    let path = follow_links(path)?;
    let old = match fs::metadata(&path) {
        Ok(old) if !old.is_file() => return Err(io::Error::other("it exists, and is not a file")),
        // Renaming would replace it all the same.
        Ok(old) if old.permissions().readonly() => return Err(io::Error::other("it is read-only")),
        Ok(old) => Some(old),
        Err(error) if error.kind() == io::ErrorKind::NotFound => None,
        Err(error) => return Err(error),
    };
    let folder = path.parent().filter(|folder| folder.is_dir());
    let folder = folder.ok_or_else(|| io::Error::other("its folder does not exist"))?;
    check_space(folder, least_bytes)?;

    let (unfinished, file) = Unfinished::create_in(folder)?;
    let mut writer = BufWriter::with_capacity(1 << 20, file);
    fill(&mut writer)?;
    let file = writer.into_inner()?;
    if let Some(old) = old {
        file.set_permissions(old.permissions())?;
    }
    file.sync_all()?;
    drop(file);
    unfinished.rename(&path)
}

/// Where `path` leads, whether or not a file is there yet, so that a link stays a link.
fn follow_links(path: &Path) -> io::Result<PathBuf> {
    /// As many as Linux follows.
    const MOST_LINKS: usize = 40;
    let mut path = std::path::absolute(path)?;
    for _ in 0..=MOST_LINKS {
        match fs::read_link(&path) {
            Ok(target) => path = path.with_file_name("").join(target),
            Err(_) => return Ok(path),
        }
    }
    Err(io::Error::other("it is a loop of symbolic links"))
}

/// A slip in `--size` should not fill the disk before it fails.
fn check_space(folder: &Path, bytes: u64) -> io::Result<()> {
    // Some network file systems report no size at all.
    let stats = fs4::statvfs(folder).ok().filter(|stats| stats.total_space() > 0);
    match stats.map(|stats| stats.available_space()) {
        Some(free) if free < bytes => Err(io::Error::other(format!(
            "it needs {}, and the disk has {} free",
            HumanBytes(bytes),
            HumanBytes(free)
        ))),
        _ => Ok(()),
    }
}
