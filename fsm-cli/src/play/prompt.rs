//! The interactive prompt.

use std::io::{self, Write};

use super::lines::next_line;
use super::player::Player;
use super::step::Step;
use super::trace::{self, listing};
use crate::outcome::Error;
use crate::report::{self, Format};

const HELP: &str = "\
tick [COUNT]     advance time, by one tick or by COUNT
emit SIGNAL      send a signal, with its fields if it has any: emit hit {damage: 3}
set CONDITION    make a predicate or a command condition pass
unset CONDITION  make it fail, as they all do at first
set ACTION = HOW make an action or a task of a behavior say `running`, `failure` or `success`
set NAME = VALUE give an input or a variable a value
cancel           cancel the machine
help             show this
quit             leave, as does the end of the input
";

/// The most names in one of the lists of what can be done next.
const MAX_OFFERS: usize = 30;

/// Takes steps from standard input. Unlike a script, it carries on after a bad line.
pub(crate) fn prompt(player: &mut Player, format: Format) -> Result<(), Error> {
    say("Type `help` for the steps, and `quit` to leave.\n", format)?;
    show(player, format)?;
    loop {
        say("fsm> ", format)?;
        let line = next_line(&mut io::stdin().lock()).map_err(|it| Error::Read("-".into(), it))?;
        let Some(line) = line else { return say("\n", format) };
        match line.trim() {
            "quit" | "exit" => return Ok(()),
            "help" | "?" => say(HELP, format)?,
            _ => match Step::parse(&line)
                .and_then(|step| step.map(|it| player.apply(it)).transpose())
            {
                Ok(Some(())) => show(player, format)?,
                Ok(None) => {}
                Err(cause) => report::error(cause),
            },
        }
    }
}

fn show(player: &Player, format: Format) -> Result<(), Error> {
    trace::print(player, format)?;
    let machine = &player.machine;
    if !machine.is_running() {
        return Ok(());
    }
    let offers = [
        offer("emit", machine.signals()),
        offer("set", player.conditions(false)),
        offer("unset", player.conditions(true)),
        offer("set with `=`", player.assignable()),
        machine.ticks_until_due().map(|ticks| format!("  next delay is due after: tick {ticks}\n")),
    ];
    say(&offers.into_iter().flatten().collect::<String>(), format)
}

fn offer<'a>(verb: &str, mut names: impl Iterator<Item = &'a str>) -> Option<String> {
    let listed = listing(names.by_ref().take(MAX_OFFERS));
    let more = if names.next().is_some() { ", …" } else { "" };
    (!listed.is_empty()).then(|| format!("  can {verb}: {listed}{more}\n"))
}

/// With JSON on standard output, what is meant for a person goes to standard error.
fn say(text: &str, format: Format) -> Result<(), Error> {
    let out: &mut dyn Write = match format {
        Format::Human => &mut io::stdout(),
        Format::Json => &mut io::stderr(),
    };
    out.write_all(text.as_bytes()).and_then(|()| out.flush()).map_err(Error::Write)
}
