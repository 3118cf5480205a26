//! Printing what a step did.

use std::io::{self, BufWriter, Write};

use fsm_runtime::{Number, Status};
use serde_json::{Value, json};

use super::journal::Entry;
use super::player::Player;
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
    for entry in player.entries() {
        match entry {
            Entry::Ran(command) => writeln!(out, "  ran: {}", escape(command)),
            Entry::Node(index, change) => {
                let (state, label) = &player.nodes[*index];
                writeln!(out, "  {change}: `{}` in `{}`", escape(label), escape(state))
            }
        }?;
    }
    if player.taken == Some(false) {
        writeln!(out, "  not taken")?;
    }
    let status = match player.machine.status() {
        Status::Running => "in",
        Status::Cancelled => "cancelled in",
        Status::Faulted(_) => "faulted in",
        _ => "ended in",
    };
    write!(out, "  tick {}, {status} {}", player.tick, listing(player.machine.leaves()))?;
    let view = player.machine.view();
    for (count, (name, value)) in view.variables().enumerate() {
        write!(out, "{} {name} = {value}", if count == 0 { ";" } else { "," })?;
    }
    if view.kept().next().is_some() {
        write!(out, "; keeps {}", listing(view.kept()))?;
    }
    writeln!(out)
}

fn json(out: &mut impl Write, player: &Player) -> io::Result<()> {
    write!(out, r#"{{"tick":{},"commands":"#, player.tick)?;
    array(out, player.entries().iter().filter_map(Entry::command))?;
    write!(out, r#","active":"#)?;
    array(out, player.machine.leaves())?;
    write!(out, r#","running":{}"#, player.machine.is_running())?;
    if let Some(taken) = player.taken {
        write!(out, r#","taken":{taken}"#)?;
    }
    let view = player.machine.view();
    if view.variables().next().is_some() {
        let variables = view.variables().map(|(name, value)| (name.to_owned(), json_number(value)));
        write!(out, r#","vars":{}"#, Value::Object(variables.collect()))?;
    }
    if view.kept().next().is_some() {
        write!(out, r#","kept":"#)?;
        array(out, view.kept())?;
    }
    if !player.nodes.is_empty() {
        nodes(out, player)?;
    }
    writeln!(out, "}}")
}

/// JSON has no infinities, so they are text.
fn json_number(number: Number) -> Value {
    match number {
        Number::Bool(value) => value.into(),
        Number::Int(value) => value.into(),
        Number::Float(value) if value.is_finite() => value.into(),
        Number::Float(value) => value.to_string().into(),
    }
}

fn nodes(out: &mut impl Write, player: &Player) -> io::Result<()> {
    write!(out, r#","nodes":["#)?;
    for (count, (index, change)) in player.entries().iter().filter_map(Entry::node).enumerate() {
        let ((state, label), change) = (&player.nodes[index], change.to_string());
        let event = json!({ "change": change, "index": index, "label": label, "state": state });
        write!(out, "{}{event}", if count == 0 { "" } else { "," })?;
    }
    write!(out, "]")
}

fn array<'a>(out: &mut impl Write, texts: impl Iterator<Item = &'a str>) -> io::Result<()> {
    Ok(serde_json::to_writer(out, &texts.collect::<Vec<_>>())?)
}

pub(super) fn listing<'a>(names: impl Iterator<Item = &'a str>) -> String {
    names.map(|name| format!("`{}`", escape(name))).collect::<Vec<_>>().join(", ")
}
