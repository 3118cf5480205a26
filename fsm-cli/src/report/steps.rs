//! The way to a problem, one step a line.

use fsm_template::{Diagnostic, Trace};

use crate::escape::abridge;
use crate::script_lines::lines_of;

/// The most steps that are shown for one problem.
const MAX_SHOWN: usize = 50;

/// A diagnostic's message without the steps that it ends in, and a note that lists them.
pub(super) fn set_apart(diagnostic: &Diagnostic) -> (String, Option<String>) {
    let message = &diagnostic.message;
    let Some(trace) = diagnostic.trace.as_deref().filter(|it| !it.steps.is_empty()) else {
        return (message.clone(), None);
    };
    (format!("{} after the steps below", diagnostic.cause()), Some(note(trace)))
}

fn note(trace: &Trace) -> String {
    let heading = match trace.caveat {
        None => "`fsm run` replays this script:".to_owned(),
        Some(caveat) => format!("these steps are no script, as {caveat}:"),
    };
    let lines = lines_of(trace);
    let hidden = lines.len().saturating_sub(MAX_SHOWN);
    let more = (hidden > 0).then(|| format!("and {hidden} more, which `--format json` lists"));
    let shown = lines.iter().take(MAX_SHOWN).map(|line| format!("  {}", abridge(line)));
    [heading].into_iter().chain(shown).chain(more).collect::<Vec<_>>().join("\n")
}
