//! Repeats work whenever a stack file, one of its imports or a file of data changes.

use std::path::{Path, PathBuf};
use std::thread::sleep;
use std::time::{Duration, SystemTime};

use noiseloom::Loader;

use crate::source::{self, Source};
use crate::{Result, messages};

const INTERVAL: Duration = Duration::from_millis(100);

/// The bytes of each of some files, if it can be read.
type Contents = Vec<Option<Vec<u8>>>;

/// When a file was last changed, and its length.
type Stamp = Option<(SystemTime, u64)>;

/// Runs `work` now and after each change, until the process is stopped. Its errors are printed.
///
/// Reading the path afresh sees a file that an editor has replaced, a link that points elsewhere and
/// a network drive, all of which change notifications can miss.
pub fn watch(source: &Source, mut work: impl FnMut() -> Result) -> Result {
    let path = &source.path;
    // Data can be far too large to read at every look.
    let data = || Vec::from_iter(source.data.paths().map(stamp));
    let unreadable = || format!("cannot watch {}: it is not a readable file", path.display());
    source::contents(path).ok_or_else(unreadable)?;
    messages::note(format_args!("watching {}; press Ctrl-C to stop", path.display()));
    loop {
        // Before the work, so that a save during it counts as a change.
        let ((files, current), stamps) = (present_version(path), data());
        if let Err(error) = work() {
            messages::report(&error);
        }
        wait_for_change(|| (contents(&files), data()), &(current, stamps));
    }
}

/// The stack file and all that it imports or fails to, with their contents.
fn present_version(path: &Path) -> (Vec<PathBuf>, Contents) {
    let mut files = vec![path.to_owned()];
    loop {
        // The contents come first: if a later save changes the imports, they are out of date too.
        let current = contents(&files);
        let mut loader = Loader::new();
        // A fault is reported by the work.
        loader.load(path).ok();
        if files[1..] == *loader.imports() {
            return (files, current);
        }
        files.splice(1.., loader.imports().iter().cloned());
    }
}

/// Waits for other contents that stay the same for a moment, since a save may take several steps.
/// The stack file, which is the first, must be there.
fn wait_for_change(look: impl Fn() -> (Contents, Vec<Stamp>), current: &(Contents, Vec<Stamp>)) {
    let mut before = None;
    loop {
        sleep(INTERVAL);
        let now = look();
        if now != *current && now.0[0].is_some() && before.as_ref() == Some(&now) {
            return;
        }
        before = Some(now);
    }
}

fn contents(files: &[PathBuf]) -> Contents {
    files.iter().map(|file| source::contents(file)).collect()
}

fn stamp(file: &Path) -> Stamp {
    let metadata = file.metadata().ok()?;
    Some((metadata.modified().ok()?, metadata.len()))
}
