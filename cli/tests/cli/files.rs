//! How outputs are replaced, and `--watch`.

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::{Child, Stdio};
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use crate::support::{Folder, raw, refusal};

/// Only a test that would otherwise hang waits this long.
const PATIENCE: Duration = Duration::from_secs(120);

/// A process that ends with the test.
struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        self.0.kill().and_then(|()| self.0.wait()).ok();
    }
}

/// Watches `a.toml`. The function waits for a line with some words, and gives the file `a.f32`.
fn watching(folder: &Folder) -> (Running, impl Fn(&str) -> Vec<u8>) {
    let mut command = folder.command("render a.toml --watch --size 1x1 -o a.f32");
    let mut running = Running(command.stderr(Stdio::piped()).spawn().unwrap());
    let (stderr, (sender, lines)) = (running.0.stderr.take().unwrap(), mpsc::channel());
    thread::spawn(move || BufReader::new(stderr).lines().try_for_each(|line| sender.send(line)));
    let after = move |words: &str| {
        while !lines.recv_timeout(PATIENCE).unwrap().unwrap().contains(words) {}
        folder.read("a.f32")
    };
    (running, after)
}

fn importing(file: &str) -> String {
    format!(
        "version = 1\noutput = 'v'\nimports.lib = '{file}'\n\
         nodes.v = {{ type = 'expr', value = 'lib.v + 10' }}"
    )
}

#[test]
fn watch_redraws_after_any_kind_of_save_and_survives_a_broken_one() {
    let folder = Folder::new();
    folder.expression("a.toml", "1");
    let (_running, after) = watching(&folder);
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

#[test]
fn watch_follows_imports_that_change_break_or_are_yet_to_appear() {
    let folder = Folder::new();
    fs::write(folder.path("a.toml"), importing("b.toml")).unwrap();
    folder.expression("b.toml", "1");
    let (_running, after) = watching(&folder);
    assert_eq!(after("wrote"), raw(&[11.0]));

    folder.expression("b.toml", "oops");
    assert_eq!(after("b.toml, line 5, column 10: unknown name \"oops\""), raw(&[11.0]));
    folder.expression("b.toml", "2");
    assert_eq!(after("wrote"), raw(&[12.0]));

    fs::write(folder.path("b.toml"), importing("new/c.toml")).unwrap();
    assert_eq!(after("cannot import \"new/c.toml\""), raw(&[12.0]));
    fs::create_dir(folder.path("new")).unwrap();
    for value in [3.0, 4.0] {
        folder.expression("new/c.toml", &value.to_string());
        assert_eq!(after("wrote"), raw(&[value + 20.0]));
    }
}

#[test]
fn any_named_node_can_be_the_output() {
    let folder = Folder::new();
    fs::write(folder.path("a.toml"), importing("b.toml")).unwrap();
    fs::write(folder.path("b.toml"), "version = 1\nnodes.v = { type = 'constant', value = 2 }")
        .unwrap();
    let render = |arguments: &str| folder.make(&format!("render {arguments} --size 1x1 -o a.f32"));
    assert_eq!(render("a.toml --output lib.v"), raw(&[2.0]));
    assert_eq!(render("b.toml --output v"), raw(&[2.0]));
    let message = refusal(&mut folder.command("render a.toml --output w -o a.f32"));
    assert!(message.contains("--output: the stack has no output \"w\"; it has \"v\""), "{message}");
}

#[cfg(unix)]
mod unix {
    use std::os::unix::fs::{PermissionsExt, symlink};
    use std::os::unix::process::ExitStatusExt;
    use std::process::Command;
    use std::sync::Arc;
    use std::time::Instant;

    use signal_hook::consts::{SIGALRM, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGXCPU};

    use super::*;

    const SLOW: &str =
        "render warped.toml --size 30000x30000 --backend scalar --threads 1 -o a.png";

    /// Starts a command, and waits for its temporary file.
    fn writing(folder: &Folder, command: &mut Command) -> Running {
        let (names, start) = (folder.names(), Instant::now());
        let running = Running(command.spawn().unwrap());
        while folder.names() == names {
            assert!(start.elapsed() < PATIENCE, "no temporary file appeared");
            thread::sleep(Duration::from_millis(5));
        }
        running
    }

    fn send(signal: i32, to: &Running) {
        let kill = format!("kill -{signal} {}", to.0.id());
        assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
    }

    #[test]
    fn an_interrupted_run_leaves_the_old_file_and_nothing_else() {
        let folder = Folder::new();
        fs::write(folder.path("a.png"), "kept").unwrap();
        let names = folder.names();
        for signal in [SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGALRM, SIGUSR1, SIGXCPU] {
            // If this process ignored the signal, as in the background, so would its child.
            signal_hook::flag::register_conditional_default(signal, Arc::new(true.into())).unwrap();
            let mut running = writing(&folder, &mut folder.limited("-c 0", SLOW));
            send(signal, &running);
            assert_eq!(running.0.wait().unwrap().signal(), Some(signal));
            assert_eq!((folder.names(), folder.read("a.png")), (names.clone(), b"kept".into()));
        }
    }

    #[test]
    fn a_run_under_nohup_outlives_its_terminal() {
        let folder = Folder::new();
        let mut nohup = Command::new("nohup");
        nohup.arg(env!("CARGO_BIN_EXE_noiseloom")).args(SLOW.split(' '));
        let mut running =
            writing(&folder, nohup.current_dir(folder.path("")).stdout(Stdio::null()));
        send(SIGHUP, &running);
        // A caught signal ends the process within 20 ms.
        thread::sleep(Duration::from_millis(500));
        send(SIGTERM, &running);
        assert_eq!(running.0.wait().unwrap().signal(), Some(SIGTERM));
    }

    #[test]
    fn a_write_that_fails_midway_leaves_the_old_file_and_nothing_else() {
        let folder = Folder::new();
        for file in ["a.png", "a.r16", "a.f32", "a.npy", "a.tif", "a.exr"] {
            fs::write(folder.path(file), "kept").unwrap();
            let names = folder.names();
            let arguments = format!("render fbm-value.toml --size 900x900 -o {file}");
            let message = refusal(&mut folder.limited("-f 8", &arguments));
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

    #[test]
    fn links_are_followed_to_their_end_but_not_in_a_loop_or_onto_the_stack() {
        let folder = Folder::new();
        folder.expression("a.toml", "1");
        let links = [
            ("a.f32", "b.f32"),
            ("b.f32", "c.f32"),
            ("loop.f32", "loop.f32"),
            ("a.glsl", "a.toml"),
        ];
        links.iter().for_each(|(link, target)| symlink(target, folder.path(link)).unwrap());
        folder.run("render a.toml --size 1x1 -o a.f32");
        assert_eq!(folder.read("c.f32"), raw(&[1.0]));
        assert!(refusal(&mut folder.command("render a.toml -o loop.f32")).contains("a loop"));
        assert!(refusal(&mut folder.command("export a.toml -o a.glsl")).contains("the stack file"));
        assert!(links.iter().all(|(link, _)| folder.path(link).is_symlink()));
    }

    #[cfg(target_os = "linux")]
    #[test]
    fn a_path_need_not_be_ascii_or_utf8() {
        use std::os::unix::ffi::OsStrExt;

        let folder = Folder::new();
        folder.expression("a.toml", "1");
        for name in ["höhe ☃".as_bytes(), b"h\xf6he"] {
            let stack = folder.path("").join(std::ffi::OsStr::from_bytes(name));
            let file = stack.with_extension("F32");
            fs::copy(folder.path("a.toml"), &stack).unwrap();
            let mut command = folder.command("render --size 1x1 -o");
            assert!(command.args([&file, &stack]).output().unwrap().status.success());
            assert_eq!(fs::read(file).unwrap(), raw(&[1.0]));
        }
    }
}
