//! The command line: the only code here that does I/O.

mod args;
mod check;
mod console;
mod files;
mod inputs;
mod walk;

use std::process::ExitCode;

use args::{Cli, Command};
use clap::Parser;
use console::{Console, Verdict};

fn main() -> ExitCode {
    let console = Console::default();
    let outcome = run(Cli::parse().command, &console);
    console.exit_code(outcome)
}

fn run(command: Command, console: &Console) -> anyhow::Result<Verdict> {
    match command {
        Command::Check(args) => check::run(&args, console),
    }
}
