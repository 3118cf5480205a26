//! Playing a script.

use std::fmt::Display;
use std::io::{self, BufRead, Cursor, Write};
use std::path::Path;

use fsm_template::{Diagnostic, text};

use super::lines::next_line;
use super::player::Player;
use super::step::Step;
use super::trace;
use crate::escape::escape;
use crate::input::{is_stdin, name_of, read_bytes};
use crate::outcome::Error;
use crate::report::Format;

pub(crate) struct Script {
    name: String,
    lines: Box<dyn BufRead>,
}

impl Script {
    pub(crate) fn open(path: &Path) -> Result<Self, Error> {
        let name = name_of(path);
        if is_stdin(path) {
            return Ok(Self { name, lines: Box::new(io::stdin().lock()) });
        }
        let text = text::decode(&name, &read_bytes(path)?).map_err(|it| not_text(&name, &it))?;
        Ok(Self { name, lines: Box::new(Cursor::new(text)) })
    }

    /// Prints the start and then each step, up to the end or the first bad line.
    pub(crate) fn play(mut self, player: &mut Player, format: Format) -> Result<(), Error> {
        echo("start", format)?;
        trace::print(player, format)?;
        for number in 1_u64.. {
            let bad =
                |cause: &dyn Display| Error::Usage(format!("{}:{number}: {cause}", self.name));
            let Some(line) = next_line(&mut self.lines).map_err(|it| bad(&it))? else { break };
            let Some(step) = Step::parse(&line).map_err(|it| bad(&it))? else { continue };
            echo(line.trim(), format)?;
            player.apply(step).map_err(|it| bad(&it))?;
            trace::print(player, format)?;
        }
        Ok(())
    }
}

fn echo(line: &str, format: Format) -> Result<(), Error> {
    match format {
        Format::Human => writeln!(io::stdout(), "{}", escape(line)).map_err(Error::Write),
        Format::Json => Ok(()),
    }
}

fn not_text(name: &str, problem: &Diagnostic) -> Error {
    let place = problem.location().map_or_else(|| name.to_owned(), |place| place.to_string());
    Error::Usage(format!("{place}: {}", problem.message))
}
