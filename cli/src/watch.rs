//! Repeats work whenever a stack file or one of its imports changes.

use std::path::{Path, PathBuf};
use std::thread::sleep;
use std::time::Duration;

use noiseloom::Loader;

use crate::{Result, messages, source};

const INTERVAL: Duration = Duration::from_millis(100);

/// The bytes of each of some files, if it can be read.
type Contents = Vec<Option<Vec<u8>>>;

/// Runs `work` now and after each change, until the process is stopped. Its errors are printed.
///
/// Reading the path afresh sees a file that an editor has replaced, a link that points elsewhere and
/// a network drive, all of which change notifications can miss.
pub fn watch(path: &Path, mut work: impl FnMut() -> Result) -> Result {
    let unreadable = || format!("cannot watch {}: it is not a readable file", path.display());
    source::contents(path).ok_or_else(unreadable)?;
    messages::note(format_args!("watching {}; press Ctrl-C to stop", path.display()));
    loop {
        // Before the work, so that a save during it counts as a change.
        let (files, current) = present_version(path);
        if let Err(error) = work() {
            messages::report(&error);
        }
        wait_for_change(&files, &current);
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
fn wait_for_change(files: &[PathBuf], current: &Contents) {
    let mut before = None;
    loop {
        sleep(INTERVAL);
        let now = contents(files);
        if now != *current && now[0].is_some() && before.as_ref() == Some(&now) {
            return;
        }
        before = Some(now);
    }
}

fn contents(files: &[PathBuf]) -> Contents {
    files.iter().map(|file| source::contents(file)).collect()
}
