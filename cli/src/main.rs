//! The `noiseloom` command. Each subcommand is a module of [`commands`].

mod area;
mod backend;
mod commands;
mod data;
mod excerpt;
mod glb;
mod memory;
mod messages;
mod names;
mod options;
mod output;
mod parse;
mod points;
mod preview;
mod render;
mod source;
mod watch;

use std::process::ExitCode;

use clap::Parser;

/// An error is only ever printed, so any message will do.
type Error = Box<dyn std::error::Error + Send + Sync>;
type Result<T = (), E = Error> = std::result::Result<T, E>;

/// Procedural noise, with the same bits from SIMD and from Vulkan
#[derive(Parser)]
#[command(name = "noiseloom", version)]
struct Cli {
    #[command(subcommand)]
    command: commands::Command,
}

fn main() -> ExitCode {
    match Cli::parse().command.run() {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => messages::report(&error),
    }
}
