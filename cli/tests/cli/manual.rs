//! The commands that the README, the manual and the sample stacks show are real.

use std::collections::BTreeSet;
use std::fs;

use crate::support::{Folder, refusal, repository};

/// Flags that set the amount of work, each with a value that is quick.
const SMALL: [(&str, &str); 3] = [("--size", "16x16"), ("--side", "8"), ("--chunks", "1")];

/// The arguments of each command on a line of its own, in a comment or between backticks.
fn shown() -> BTreeSet<String> {
    let root = repository();
    let entries =
        ["docs", "stacks"].into_iter().flat_map(|name| fs::read_dir(root.join(name)).unwrap());
    let mut commands = BTreeSet::new();
    for path in entries.map(|entry| entry.unwrap().path()).chain([root.join("README.md")]) {
        if !path.extension().is_some_and(|extension| extension == "md" || extension == "toml") {
            continue;
        }
        let text = fs::read_to_string(path).unwrap().replace("\r\n", "\n");
        let text = text.replace("\\\n#", "").replace("\\\n", "");
        for part in text.split(['\n', '`']) {
            let by_cargo = part.split_once("-p noiseloom-cli -- ").map(|(_, arguments)| arguments);
            let arguments =
                part.trim_start_matches(['#', ' ']).strip_prefix("noiseloom ").or(by_cargo);
            // Not a dependency in Cargo.toml.
            if let Some(arguments) = arguments.filter(|rest| rest.starts_with(char::is_alphabetic))
            {
                let arguments = arguments.split(" #").next().unwrap();
                commands.insert(
                    arguments.replace("STACK", "stacks/fbm-value.toml").replace("FILE", "a.png"),
                );
            }
        }
    }
    commands
}

fn made_small(arguments: &str) -> String {
    let mut words: Vec<&str> = arguments.split_whitespace().collect();
    for (flag, value) in SMALL {
        if let Some(index) = words.iter().position(|&word| word == flag) {
            let is_volume = flag == "--size" && words[index + 1].matches('x').count() == 2;
            words[index + 1] = if is_volume { "16x16x4" } else { value };
        }
    }
    words.join(" ").replace("stacks/", "")
}

#[test]
fn each_command_parses_as_shown_and_runs_at_a_small_size() {
    let (folder, commands) = (Folder::new(), shown());
    assert!(commands.len() >= 20, "{commands:#?}");
    for arguments in commands {
        if !arguments.contains("stacks/") {
            // Just a command's name, or one that other tests run.
            folder.run(&format!("{arguments} --help"));
            continue;
        }
        // The folder has no `stacks/`, so this ends once the flags have been accepted.
        let message = refusal(&mut folder.command(&arguments));
        assert!(message.contains("cannot read the file"), "{arguments}: {message}");

        let output = folder.without_driver(&made_small(&arguments)).output().unwrap();
        let message = String::from_utf8_lossy(&output.stderr);
        let lacks_compiler = !cfg!(feature = "vulkan") && message.contains("the shader compiler");
        assert!(output.status.success() || lacks_compiler, "{arguments}: {message}");
    }
}
