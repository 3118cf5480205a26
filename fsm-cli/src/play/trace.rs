//! Printing what a step did.

use std::io::{self, BufWriter, Write};

use fsm_runtime::Status;

use super::Player;
use crate::escape::escape;
use crate::outcome::Error;
use crate::report::Format;

/// Flushes each time, so that a program at the other end of a pipe can take turns with this one.
pub(super) fn print(player: &Player, format: Format) -> Result<(), Error> {
    let mut out = BufWriter::new(io::stdout().lock());
    let written = match format {
        Format::Human => human(&mut out, player),
        Format::Json => json(&mut out, player),
    };
    written.and_then(|()| out.flush()).map_err(Error::Write)
}

fn human(out: &mut impl Write, player: &Player) -> io::Result<()> {
    for command in player.commands() {
        writeln!(out, "  ran: {}", escape(command))?;
    }
    if player.taken() == Some(false) {
        writeln!(out, "  not taken")?;
    }
    let status = match player.machine().status() {
        Status::Running => "in",
        Status::Cancelled => "cancelled in",
        Status::Faulted(_) => "faulted in",
        _ => "ended in",
    };
    writeln!(out, "  tick {}, {status} {}", player.tick(), listing(player.machine().leaves()))
}

fn json(out: &mut impl Write, player: &Player) -> io::Result<()> {
    write!(out, r#"{{"tick":{},"commands":"#, player.tick())?;
    array(out, player.commands().iter().map(|command| &**command))?;
    write!(out, r#","active":"#)?;
    array(out, player.machine().leaves())?;
    write!(out, r#","running":{}"#, player.machine().is_running())?;
    if let Some(taken) = player.taken() {
        write!(out, r#","taken":{taken}"#)?;
    }
    writeln!(out, "}}")
}

fn array<'a>(out: &mut impl Write, texts: impl Iterator<Item = &'a str>) -> io::Result<()> {
    Ok(serde_json::to_writer(out, &texts.collect::<Vec<_>>())?)
}

pub(super) fn listing<'a>(names: impl Iterator<Item = &'a str>) -> String {
    names.map(|name| format!("`{}`", escape(name))).collect::<Vec<_>>().join(", ")
}
