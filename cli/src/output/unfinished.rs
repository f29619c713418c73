//! The temporary file that is being written, which neither an error nor a signal leaves behind.

use std::fs::File;
use std::io;
use std::path::Path;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::Duration;

use tempfile::TempPath;

use super::signals;

/// Dropping the path deletes the file.
static PATH: Mutex<Option<TempPath>> = Mutex::new(None);

/// Deletes the file when it is dropped. There is one at a time.
pub struct Unfinished(());

impl Unfinished {
    pub fn create_in(folder: &Path) -> io::Result<(Self, File)> {
        static IS_WATCHING: AtomicBool = AtomicBool::new(false);
        if !IS_WATCHING.swap(true, Ordering::SeqCst) {
            clean_up_on_signals()?;
        }
        // Held from before the file exists, so that a signal cannot miss it.
        let mut slot = lock();
        // tempfile's own files are readable by their owner only.
        let (file, path) = tempfile::Builder::new()
            .prefix(".noiseloom-")
            .suffix(".tmp")
            .make_in(folder, |path| File::create_new(path))?
            .into_parts();
        *slot = Some(path);
        Ok((Self(()), file))
    }

    pub fn rename(self, to: &Path) -> io::Result<()> {
        let mut slot = lock();
        Ok(slot.take().expect("only the end of the process takes it").persist(to)?)
    }
}

impl Drop for Unfinished {
    fn drop(&mut self) {
        lock().take();
    }
}

fn clean_up_on_signals() -> io::Result<()> {
    let caught = Arc::new(AtomicUsize::new(0));
    let watched = caught.clone();
    thread::Builder::new().spawn(move || {
        while watched.load(Ordering::SeqCst) == 0 {
            thread::sleep(Duration::from_millis(20));
        }
        // The lock is never released, so the writer neither renames nor creates a file.
        let mut slot = lock();
        slot.take();
        let signal = watched.load(Ordering::SeqCst) as i32;
        signal_hook::low_level::emulate_default_handler(signal).ok();
        std::process::exit(128 + signal)
    })?;
    for signal in signals::fatal() {
        signal_hook::flag::register_usize(signal, caught.clone(), signal as usize)?;
    }
    // With any handler, a write past `ulimit -f` is an error and not the end of the process.
    #[cfg(unix)]
    signal_hook::flag::register(signal_hook::consts::SIGXFSZ, Arc::default())?;
    Ok(())
}

fn lock() -> MutexGuard<'static, Option<TempPath>> {
    PATH.lock().unwrap_or_else(PoisonError::into_inner)
}
