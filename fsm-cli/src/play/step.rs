//! The lines of a script.

use fsm_template::Suggester;

const VERBS: [&str; 5] = ["tick", "emit", "set", "unset", "cancel"];

/// One thing to do to a machine.
#[derive(Clone, Copy)]
pub(super) enum Step<'a> {
    Tick(u64),
    Emit(&'a str),
    Set(&'a str),
    Unset(&'a str),
    Cancel,
}

impl<'a> Step<'a> {
    /// A blank line or a comment has no step. Spaces around a name are kept, as it may have them.
    pub(super) fn parse(line: &'a str) -> Result<Option<Self>, String> {
        let line = line.trim_start();
        if line.is_empty() || line.starts_with('#') {
            return Ok(None);
        }
        let (verb, rest) = line.split_once([' ', '\t']).unwrap_or((line, ""));
        Ok(Some(match (verb, rest.trim()) {
            ("tick", "") => Self::Tick(1),
            ("tick", count) => Self::Tick(count.parse().map_err(|_| not_a_count(count))?),
            ("emit", "") => return Err("`emit` needs the name of a signal".into()),
            ("emit", _) => Self::Emit(rest),
            ("set" | "unset", "") => return Err(format!("`{verb}` needs the text of a condition")),
            ("set", _) => Self::Set(rest),
            ("unset", _) => Self::Unset(rest),
            ("cancel", "") => Self::Cancel,
            ("cancel", _) => return Err("`cancel` takes nothing after it".into()),
            _ => return Err(unknown(verb)),
        }))
    }
}

fn not_a_count(count: &str) -> String {
    format!("`tick` takes a whole number from 0 to {}, not `{count}`", u64::MAX)
}

fn unknown(verb: &str) -> String {
    match Suggester::default().nearest(verb, VERBS) {
        Some(nearest) => format!("there is no step `{verb}`; did you mean `{nearest}`?"),
        None => format!("there is no step `{verb}`; the steps are `{}`", VERBS.join("`, `")),
    }
}
