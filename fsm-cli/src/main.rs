//! The `fsm` program, which checks and runs templates.

mod budget;
mod commands;
mod escape;
mod explain;
mod input;
mod listing;
mod outcome;
mod output;
mod play;
mod report;
mod script_lines;
mod vocabulary;

use std::process::ExitCode;

use clap::Parser;

use self::commands::Arguments;

fn main() -> ExitCode {
    Arguments::parse().execute().unwrap_or_else(|error| error.report()).into()
}
