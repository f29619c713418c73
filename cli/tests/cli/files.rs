//! How outputs are replaced, and `--watch`.

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::{Child, Stdio};
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use crate::support::{Folder, raw};

/// Only a test that would otherwise hang waits this long.
const PATIENCE: Duration = Duration::from_secs(120);

/// A process that ends with the test.
struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        self.0.kill().and_then(|()| self.0.wait()).ok();
    }
}

#[test]
fn watch_redraws_after_any_kind_of_save_and_survives_a_broken_one() {
    let folder = Folder::new();
    folder.expression("a.toml", "1");
    let mut command = folder.command("render a.toml --watch --size 1x1 -o a.f32");
    let mut running = Running(command.stderr(Stdio::piped()).spawn().unwrap());
    let (stderr, (sender, lines)) = (running.0.stderr.take().unwrap(), mpsc::channel());
    thread::spawn(move || BufReader::new(stderr).lines().try_for_each(|line| sender.send(line)));
    let after = |word: &str| {
        while !lines.recv_timeout(PATIENCE).unwrap().unwrap().contains(word) {}
        folder.read("a.f32")
    };
    assert_eq!(after("wrote"), raw(&[1.0]));

    folder.expression("a.toml", "2");
    assert_eq!(after("wrote"), raw(&[2.0]));

    folder.expression("a.toml", "oops");
    assert_eq!(after("unknown name \"oops\""), raw(&[2.0]));

    for value in [3.0, 4.0] {
        folder.expression("new.toml", &value.to_string());
        fs::rename(folder.path("a.toml"), folder.path("a.toml~")).unwrap();
        fs::rename(folder.path("new.toml"), folder.path("a.toml")).unwrap();
        assert_eq!(after("wrote"), raw(&[value]));
    }
}

#[cfg(unix)]
mod unix {
    use std::os::unix::fs::{PermissionsExt, symlink};
    use std::os::unix::process::ExitStatusExt;
    use std::process::Command;
    use std::time::Instant;

    use super::*;
    use crate::support::refusal;

    #[test]
    fn an_interrupted_run_leaves_the_old_file_and_nothing_else() {
        let folder = Folder::new();
        fs::write(folder.path("a.png"), "kept").unwrap();
        let names = folder.names();
        for signal in [signal_hook::consts::SIGINT, signal_hook::consts::SIGTERM] {
            let slow =
                "render warped.toml --size 30000x30000 --backend scalar --threads 1 -o a.png";
            let mut running = Running(folder.command(slow).spawn().unwrap());
            let start = Instant::now();
            while folder.names() == names {
                assert!(start.elapsed() < PATIENCE, "no temporary file appeared");
                thread::sleep(Duration::from_millis(5));
            }
            let kill = format!("kill -{signal} {}", running.0.id());
            assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
            assert_eq!(running.0.wait().unwrap().signal(), Some(signal));
            assert_eq!((folder.names(), folder.read("a.png")), (names.clone(), b"kept".into()));
        }
    }

    #[test]
    fn a_write_that_fails_midway_leaves_the_old_file_and_nothing_else() {
        let folder = Folder::new();
        for file in ["a.png", "a.r16", "a.f32", "a.npy", "a.tif", "a.exr"] {
            fs::write(folder.path(file), "kept").unwrap();
            let names = folder.names();
            let script =
                "trap '' XFSZ; ulimit -f 8; exec \"$0\" render fbm-value.toml --size 900x900 -o $1";
            let mut command = Command::new("sh");
            command.args(["-c", script, env!("CARGO_BIN_EXE_noiseloom"), file]);
            let message = refusal(command.current_dir(folder.path("")));
            assert!(message.contains(&format!("cannot write {file}")), "{message}");
            assert_eq!((folder.names(), folder.read(file)), (names, b"kept".into()));
        }
    }

    #[test]
    fn a_new_file_has_ordinary_permissions_and_an_old_one_keeps_its_own() {
        let folder = Folder::new();
        let mode = |name| fs::metadata(folder.path(name)).unwrap().permissions().mode() & 0o777;
        folder.expression("a.toml", "1");
        folder.run("render a.toml --size 1x1 -o a.f32");
        assert_eq!(mode("a.f32"), mode("a.toml"));

        fs::set_permissions(folder.path("a.f32"), fs::Permissions::from_mode(0o640)).unwrap();
        symlink("a.f32", folder.path("link.f32")).unwrap();
        folder.run("render a.toml --size 2x1 -o link.f32");
        assert_eq!((mode("a.f32"), folder.read("a.f32")), (0o640, raw(&[1.0; 2])));
        assert!(folder.path("link.f32").is_symlink());
    }
}

#[test]
fn export_writes_the_glsl_of_the_library() {
    let folder = Folder::new();
    let stack = folder.stack("climate.toml").with_seed(4);
    assert!(
        folder.make("export climate.toml --seed 4 -o a.glsl")
            == stack.to_glsl::<3>("stack").unwrap().as_bytes()
    );
    let map = stack.with_plane(noiseloom::Plane::Xz).to_glsl::<2>("map").unwrap();
    assert!(
        folder.make("export climate.toml --seed 4 --plane xz --prefix map -o a.glsl")
            == map.as_bytes()
    );
}
