//! The subcommands, one a file.

mod check;
mod completions;
mod convert;
mod explain;
mod graph;
mod inspect;
mod paths;
mod run;
mod schema;

use clap::{CommandFactory, Parser, Subcommand};

use crate::outcome::{Error, Outcome};

/// Checks and runs state machine templates.
#[derive(Parser)]
#[command(name = "fsm", version)]
pub(crate) struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Report every problem of the templates in some files
    ///
    /// Exits with 0 if there is no error, 1 if there is one, and 2 if a file cannot be read.
    Check(check::Check),
    /// Start a machine, and drive it from a script or a prompt
    ///
    /// Exits with 1 if the template cannot start or the machine faults, and with 2 if a file cannot
    /// be read or the script has a bad line.
    Run(run::Run),
    /// Find short scripts that between them fire every transition
    ///
    /// Exits with 1 if the template cannot start or the budget leaves a transition undecided, and
    /// with 2 if a file cannot be read or written.
    Paths(paths::Paths),
    /// Write a template, or any NBT value, in another format
    ///
    /// Exits with 1 if the input is broken, is a template that cannot start, or does not fit the
    /// format, and with 2 if a file cannot be read or written.
    Convert(convert::Convert),
    /// Draw a template as Mermaid, DOT or SVG
    ///
    /// Exits with 1 if the template cannot start or is too large to draw, and with 2 if a file
    /// cannot be read or written.
    Graph(graph::Graph),
    /// See, step and edit a template in the browser
    ///
    /// Prints the address of the page, and serves it until it is interrupted.
    Inspect(inspect::Inspect),
    /// Explain a rule, with a broken and a fixed example
    Explain(explain::Explain),
    /// Print a JSON Schema of templates, for editors
    Schema(schema::Schema),
    /// Print a script that completes these commands in a shell
    Completions(completions::Completions),
}

impl Arguments {
    pub(crate) fn execute(&self) -> Result<Outcome, Error> {
        match &self.command {
            Command::Check(check) => check.execute(),
            Command::Run(run) => run.execute(),
            Command::Paths(paths) => paths.execute(),
            Command::Convert(convert) => convert.execute(),
            Command::Graph(graph) => graph.execute(),
            Command::Inspect(inspect) => inspect.execute(),
            Command::Explain(explain) => explain.execute(),
            Command::Schema(schema) => schema.execute(),
            Command::Completions(completions) => completions.execute(Self::command()),
        }
    }
}
