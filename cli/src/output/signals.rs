//! The signals that would end the process, and so must first remove an unfinished file.

use std::ffi::c_int;

use signal_hook::consts::{SIGINT, SIGTERM};

/// The signals to catch.
pub fn fatal() -> Vec<c_int> {
    let mut signals = vec![SIGINT, SIGTERM];
    #[cfg(unix)]
    {
        use signal_hook::consts::{SIGALRM, SIGHUP, SIGQUIT, SIGUSR1, SIGUSR2, SIGVTALRM, SIGXCPU};
        // SIGPROF is left to profilers, and the signals of a crash leave no time to clean up.
        let others = [SIGHUP, SIGQUIT, SIGALRM, SIGUSR1, SIGUSR2, SIGVTALRM, SIGXCPU];
        // Catching one that the process was told to ignore would defeat `nohup`.
        signals.extend(others.into_iter().filter(|&signal| !is_ignored(signal)));
    }
    signals
}

#[cfg(unix)]
#[expect(unsafe_code, reason = "no safe interface reads a signal's action")]
fn is_ignored(signal: c_int) -> bool {
    // SAFETY: zeroes are a valid `sigaction`, and without a new action the call only fills it in.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut action);
        action.sa_sigaction == libc::SIG_IGN
    }
}
