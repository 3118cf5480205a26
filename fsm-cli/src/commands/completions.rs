//! `fsm completions`.

use clap::Args;
use clap_complete::Shell;

use crate::outcome::{Error, Outcome};
use crate::output;

#[derive(Args)]
pub(crate) struct Completions {
    /// The shell to complete for
    shell: Shell,
}

impl Completions {
    pub(super) fn execute(&self, mut program: clap::Command) -> Result<Outcome, Error> {
        // The generator panics if it cannot write, so it is not given standard output.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut program, "fsm", &mut script);
        output::write(None, &script).map(|()| Outcome::Passed)
    }
}
