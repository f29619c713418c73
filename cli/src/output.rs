//! Files that appear whole or not at all.

use std::fs::{self, File};
use std::io::{self, BufWriter};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, Once, PoisonError};
use std::thread;
use std::time::Duration;

use indicatif::HumanBytes;
use signal_hook::consts::{SIGINT, SIGTERM};
use tempfile::TempPath;

use crate::Result;

pub type Writer = BufWriter<File>;

/// The file being written. Dropping it deletes it.
static UNFINISHED: Mutex<Option<TempPath>> = Mutex::new(None);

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
    let result = replace(path, least_bytes, fill);
    unfinished().take();
    result.map_err(|error| format!("cannot write {}: {error}", path.display()).into())
}

fn replace(
    path: &Path,
    least_bytes: u64,
    fill: impl FnOnce(&mut Writer) -> io::Result<()>,
) -> io::Result<()> {
    // A link stays a link, to the new file.
    let path: PathBuf = path.canonicalize().or_else(|_| {
        let dangling = fs::read_link(path).map(|target| path.with_file_name("").join(target));
        std::path::absolute(dangling.as_deref().unwrap_or(path))
    })?;
    let old = fs::metadata(&path).ok();
    if old.as_ref().is_some_and(|old| !old.is_file()) {
        return Err(io::Error::other("it exists, and is not a file"));
    }
    let folder = path.parent().filter(|folder| folder.is_dir());
    let folder = folder.ok_or_else(|| io::Error::other("its folder does not exist"))?;
    check_space(folder, least_bytes)?;

    let mut writer = BufWriter::with_capacity(1 << 20, create_in(folder)?);
    fill(&mut writer)?;
    let file = writer.into_inner()?;
    if let Some(old) = old {
        file.set_permissions(old.permissions())?;
    }
    file.sync_all()?;
    drop(file);
    let mut unfinished = unfinished();
    Ok(unfinished.take().expect("only the end of the process takes it").persist(&path)?)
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

fn create_in(folder: &Path) -> io::Result<File> {
    static SIGNALS: Once = Once::new();
    SIGNALS.call_once(clean_up_on_signals);
    // Held from before the file exists, so that a signal cannot miss it.
    let mut unfinished = unfinished();
    // tempfile's own files are readable by their owner only.
    let (file, path) = tempfile::Builder::new()
        .prefix(".noiseloom-")
        .suffix(".tmp")
        .make_in(folder, |path| File::create_new(path))?
        .into_parts();
    *unfinished = Some(path);
    Ok(file)
}

/// SIGHUP is left alone: a handler for it would defeat `nohup`.
fn clean_up_on_signals() {
    let caught = Arc::new(AtomicUsize::new(0));
    for signal in [SIGINT, SIGTERM] {
        signal_hook::flag::register_usize(signal, caught.clone(), signal as usize)
            .expect("both signals can be caught");
    }
    thread::spawn(move || {
        while caught.load(Ordering::SeqCst) == 0 {
            thread::sleep(Duration::from_millis(20));
        }
        // The lock is never released, so the writer neither renames nor creates a file.
        let mut unfinished = unfinished();
        unfinished.take();
        let signal = caught.load(Ordering::SeqCst) as i32;
        signal_hook::low_level::emulate_default_handler(signal).ok();
        std::process::exit(128 + signal)
    });
}

fn unfinished() -> MutexGuard<'static, Option<TempPath>> {
    UNFINISHED.lock().unwrap_or_else(PoisonError::into_inner)
}
