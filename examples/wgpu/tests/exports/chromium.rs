//! In Chromium's WebGPU, which has a compiler of its own. `CHROMIUM` names the program.

#![cfg(unix)]

use std::io::{BufRead, BufReader};
use std::os::unix::fs::MetadataExt;
use std::process::{Command, Stdio};
use std::sync::mpsc;
use std::time::Duration;

use crate::{Job, case};

/// What the page says after running the jobs: the words of each dispatch, or an error.
fn answer(jobs: &[Job]) -> String {
    let folder = tempfile::tempdir().unwrap();
    let job = |job: &Job| {
        let dispatches = job
            .dispatches
            .iter()
            .map(|(constants, expected)| format!("[{constants:?}, {}]", expected.len()));
        format!("[{:?}, [{}]]", job.wgsl, Vec::from_iter(dispatches).join(", "))
    };
    let page =
        include_str!("page.html").replace("JOBS", &Vec::from_iter(jobs.iter().map(job)).join(", "));
    std::fs::write(folder.path().join("page.html"), page).unwrap();

    let is_root = folder.path().metadata().unwrap().uid() == 0;
    let mut browser = Command::new(std::env::var("CHROMIUM").unwrap_or("chromium".into()))
        .args(["--headless", "--enable-unsafe-webgpu", "--use-webgpu-adapter=swiftshader"])
        .args([
            "--enable-logging=stderr",
            "--disable-gpu-watchdog",
            "--no-first-run",
            "--disable-sync",
        ])
        .args(["--disable-background-networking", "--disable-component-update", "--disable-quic"])
        .args(is_root.then_some("--no-sandbox"))
        .arg(format!("--user-data-dir={}/profile", folder.path().display()))
        .arg(format!("file://{}/page.html", folder.path().display()))
        .stderr(Stdio::piped())
        .spawn()
        .expect("Chromium is missing");
    let (log, (sender, receiver)) = (browser.stderr.take().unwrap(), mpsc::channel());
    std::thread::spawn(move || {
        let mut lines = BufReader::new(log).lines().map_while(Result::ok);
        _ = sender.send(lines.find_map(|line| Some(line.split("#answer#").nth(1)?.to_owned())));
    });
    let answer = receiver.recv_timeout(Duration::from_secs(900));
    browser.kill().unwrap();
    browser.wait().unwrap();
    answer.ok().flatten().expect("the page gave no answer")
}

#[test]
fn some_cases_have_the_bits_of_the_cpu() {
    let jobs = ["perlin", "arithmetic", "olsen", "extremes", "fastnoise_lite"].map(|name| {
        let [_, flat] = Job::both(case(name));
        flat
    });

    let answer = answer(&jobs);
    let words = |text: &str| Vec::from_iter(text.split(',').map(|word| word.parse().expect(text)));
    let found =
        Vec::from_iter(answer.split(';').map(|job| Vec::from_iter(job.split(' ').map(words))));
    assert_eq!(found.len(), jobs.len());
    let faults = jobs.iter().zip(found).filter_map(|(job, found)| job.fault(&found));
    assert_eq!(Vec::from_iter(faults), [""; 0]);
}
