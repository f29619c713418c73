//! Finds and reads files. An import must lie in or below the folder of the file that names it.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};

use super::check_size;
use super::error::{FileError, Result};
use crate::limits::MAX_FILE_BYTES;

const OUTSIDE: &str = "a file may import only what lies in or below its own folder";

/// Why a path or a file cannot be imported. It completes "cannot import PATH:".
type Refusal = String;

/// Refuses a path that would not mean the same on every system, or could not be printed.
pub(super) fn check_spelling(written: &str) -> std::result::Result<(), Refusal> {
    if written.is_empty() {
        Err("the path is empty".into())
    } else if written.contains('\\') {
        Err("write a path with / and not \\, on every system".into())
    } else if written.contains(char::is_control) {
        Err("the path has a control character; write it with / and not \\".into())
    } else {
        Ok(())
    }
}

/// The path without `.`, and without each `..` that follows a name.
pub(super) fn normalised(path: &Path) -> PathBuf {
    let mut plain = PathBuf::new();
    for component in path.components().filter(|&component| component != Component::CurDir) {
        let follows_name = matches!(plain.components().next_back(), Some(Component::Normal(_)));
        if component == Component::ParentDir && follows_name {
            plain.pop();
        } else {
            plain.push(component);
        }
    }
    plain
}

/// The folder of a file that imports.
pub(super) struct Folder {
    /// As the user would write it.
    shown: PathBuf,
    /// With every link followed.
    real: PathBuf,
}

impl Folder {
    /// If `file` is a link, this is the folder of what it leads to.
    pub fn of(file: &Path) -> std::result::Result<Self, Refusal> {
        let real = file.canonicalize().ok().filter(|real| real.is_file());
        let real = real.ok_or("the importing file is not a regular one, and so has no folder")?;
        let parent = |path: &Path| PathBuf::from(path.parent().unwrap_or(path));
        Ok(Self {
            shown: parent(if file.is_symlink() { &real } else { file }),
            real: parent(&real),
        })
    }

    /// The path of the import that is `written` so, if its text stays inside the folder.
    pub fn join(&self, written: &str) -> std::result::Result<PathBuf, Refusal> {
        let path = normalised(Path::new(written));
        let is_name = |component| matches!(component, Component::Normal(_));
        if written.contains(':') {
            Err(format!("on Windows a colon names a drive or a stream, and {OUTSIDE}"))
        } else if path.components().all(is_name) {
            Ok(self.shown.join(path))
        } else {
            Err(OUTSIDE.into())
        }
    }

    /// The real path of a [joined](Self::join) one, if it is a regular file inside the folder.
    /// Opening a pipe or a device could wait for ever.
    pub fn admit(&self, path: &Path) -> std::result::Result<PathBuf, Refusal> {
        let real = path.canonicalize().map_err(|error| error.to_string())?;
        if !real.starts_with(&self.real) {
            Err(format!("a link leads elsewhere, and {OUTSIDE}"))
        } else if !real.is_file() {
            Err("it is not a regular file".into())
        } else {
            Ok(real)
        }
    }
}

/// The bytes of a file, or enough of them to tell that it is too large.
pub(super) fn read(path: &Path) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    File::open(path)?.take(MAX_FILE_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// The text of a file. An error has its line, and no path yet.
pub(super) fn decode(bytes: Vec<u8>) -> Result<String> {
    check_size(bytes.len())?;
    String::from_utf8(bytes).map_err(|error| {
        let end = error.utf8_error().valid_up_to();
        FileError::at(end..end, "the file is not UTF-8 text; save it as UTF-8")
            .located_in(&String::from_utf8_lossy(&error.as_bytes()[..end]))
    })
}
