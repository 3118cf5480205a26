//! What a line does to storage and to the flow of calls.

use fsm_template::{Diagnostic, Diagnostics, Value};

use super::line::Line;
use super::words::Words;
use crate::files::notes::Region;
use crate::storage::Address;

pub(super) enum Command<'a> {
    Write(Address, Operation, Operand),
    Remove(Address),
    /// `function TARGET`
    Call(&'a str),
    /// A call that the game may or may not make, or makes later.
    MaybeCall(&'a str, &'static str),
    /// Writes that only the game can evaluate, and why.
    Unknowable(Vec<Region>, &'static str),
    Other,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Operation {
    Set,
    Merge,
    Insert(isize),
}

pub(super) enum Operand {
    Literal(Value),
    Copy(Address),
}

const MACRO: &str = "it is a macro line, which only the game can fill in";
const EXECUTE: &str = "it stands behind `execute`, which only the game can decide";
const SCHEDULE: &str = "it calls a function on a later tick";
const SOURCE: &str = "only the game can work out its value";

/// Whether nothing after this line runs.
pub(super) fn returns(line: &Line) -> bool {
    line.text().starts_with("return ")
}

pub(super) fn parse<'a>(
    line: &'a Line,
    warnings: &mut Diagnostics,
) -> Result<Command<'a>, Diagnostic> {
    if line.is_macro() {
        return Ok(unknowable(line, MACRO));
    }
    let mut words = Words::new(line);
    loop {
        return match words.next() {
            Some("return") if words.next() == Some("run") => continue,
            Some("execute") if words.clone().next() == Some("run") => {
                words.next();
                continue;
            }
            Some("execute") => Ok(unknowable(line, EXECUTE)),
            Some("schedule") => Ok(unknowable(line, SCHEDULE)),
            Some("function") => Ok(words.next().map_or(Command::Other, Command::Call)),
            Some("data") => data(&mut words, warnings),
            _ => Ok(Command::Other),
        };
    }
}

fn data<'a>(words: &mut Words<'a>, warnings: &mut Diagnostics) -> Result<Command<'a>, Diagnostic> {
    let verb = words.one_of(&["modify", "merge", "remove", "get"])?;
    if verb == "get" || words.one_of(HOLDERS)? != "storage" {
        return Ok(Command::Other);
    }
    let root = words.root()?;
    let command = match verb {
        "merge" => Command::Write(root, Operation::Merge, Operand::Literal(words.value(warnings)?)),
        "remove" => Command::Remove(words.path_under(&root)?),
        _ => {
            let (target, operation) = (words.path_under(&root)?, operation(words)?);
            match operand(words, warnings)? {
                Some(operand) => Command::Write(target, operation, operand),
                None => return Ok(Command::Unknowable(vec![Region::of(&target)], SOURCE)),
            }
        }
    };
    words.end().map(|()| command)
}

const HOLDERS: &[&str] = &["storage", "entity", "block"];

fn operation(words: &mut Words<'_>) -> Result<Operation, Diagnostic> {
    Ok(match words.one_of(&["set", "merge", "append", "prepend", "insert"])? {
        "set" => Operation::Set,
        "merge" => Operation::Merge,
        "append" => Operation::Insert(-1),
        "prepend" => Operation::Insert(0),
        _ => Operation::Insert(words.index()?),
    })
}

fn operand(
    words: &mut Words<'_>,
    warnings: &mut Diagnostics,
) -> Result<Option<Operand>, Diagnostic> {
    Ok(match words.one_of(&["value", "from", "string", "compute"])? {
        "value" => Some(Operand::Literal(words.value(warnings)?)),
        "from" if words.one_of(HOLDERS)? == "storage" => {
            let root = words.root()?;
            Some(Operand::Copy(if words.rest().is_empty() {
                root
            } else {
                words.path_under(&root)?
            }))
        }
        _ => None,
    })
}

fn unknowable<'a>(line: &'a Line, reason: &'static str) -> Command<'a> {
    let regions = written_regions(line);
    match callee(line) {
        Some(target) if regions.is_empty() => Command::MaybeCall(target, reason),
        _ => Command::Unknowable(regions, reason),
    }
}

/// The function or tag that a line names, whether or not it is sure to be called.
pub(super) fn callee(line: &Line) -> Option<&str> {
    if !line.text().contains("function ") {
        return None;
    }
    let mut words = Words::new(line);
    let mut previous = "run";
    while let Some(word) = words.next() {
        if word == "function" && matches!(previous, "run" | "schedule" | "if" | "unless") {
            return words.next();
        }
        previous = word;
    }
    None
}

/// Where a line that cannot be evaluated or parsed would write.
pub(super) fn written_regions(line: &Line) -> Vec<Region> {
    let (mut words, mut regions, mut before) = (Words::new(line), Vec::new(), ["", ""]);
    while let Some(word) = words.next() {
        if let (["data" | "store", verb], "storage") = (before, word)
            && verb != "get"
        {
            let id = words.next().unwrap_or_default();
            let path = words.next().unwrap_or_default();
            regions.push(Region::guess(id, if before[1] == "merge" { "" } else { path }));
        }
        before = [before[1], word];
    }
    regions
}
