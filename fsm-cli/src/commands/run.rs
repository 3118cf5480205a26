//! `fsm run`.

use std::path::PathBuf;

use clap::Args;
use fsm_formats::Address;
use fsm_template::{Dialect, Level, check};

use crate::input::is_stdin;
use crate::outcome::{Error, Outcome, ignore_closed_pipe};
use crate::play::{Player, Script, Verbosity, prompt};
use crate::report::Format;
use crate::{input, output};

#[derive(Args)]
pub(crate) struct Run {
    /// A template file, a datapack or a world; `-` is standard input
    file: PathBuf,
    /// Run the template at this address, such as `my_pack:fsm lamp`
    #[arg(long, value_name = "ADDRESS")]
    uses: Option<Address>,
    /// Play this file instead of prompting; `-` is standard input
    ///
    /// Each line is `tick`, `tick COUNT`, `emit SIGNAL`, `set CONDITION`, `unset CONDITION` or
    /// `cancel`. For a behavior there are `set ACTION = running` (or `success` or `failure`) and
    /// `set INPUT = NUMBER`. Blank lines and lines that start with `#` are skipped.
    #[arg(long)]
    script: Option<PathBuf>,
    /// The seed of the generator that `chance` and choices draw from
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// How to print the trace and diagnostics
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

impl Run {
    pub(super) fn execute(&self) -> Result<Outcome, Error> {
        if is_stdin(&self.file) && self.script.as_deref().is_none_or(is_stdin) {
            let message = "the template takes standard input, so name a file with `--script`";
            return Err(Error::Usage(message.into()));
        }
        let script = self.script.as_deref().map(Script::open).transpose()?;
        let Some(mut player) = self.start()? else { return Ok(Outcome::Failed) };
        ignore_closed_pipe(match script {
            Some(script) => script.play(&mut player, self.format),
            None => prompt(&mut player, self.format),
        })?;
        Ok(if player.has_faulted() { Outcome::Failed } else { Outcome::Passed })
    }

    /// Prints the template's diagnostics, and starts its machine unless they prevent that.
    fn start(&self) -> Result<Option<Player>, Error> {
        let input = input::read(&self.file, self.uses.as_ref())?;
        let functions = input.functions();
        let (template, mut diagnostics) = input.only()?;
        let player = template.and_then(|value| {
            let checked = check(&value, Dialect::default(), &mut diagnostics);
            let value = (!diagnostics.prevents_start()).then_some(value)?;
            let loaded = Player::load(value, &functions).map_err(|mut problems| {
                problems.retain(|problem| problem.level() == Level::Error);
                diagnostics.extend(problems);
            });
            Some(Player::start(&loaded.ok()?, &checked, self.seed, Verbosity::Normal))
        });
        output::diagnostics(&diagnostics, self.format)?;
        player.transpose()
    }
}
