//! Paths as scripts. All that is not a step is a comment.

use std::collections::BTreeSet;

use fsm_prove::{Path, Paths};

use crate::escape::escape;
use crate::script_lines::lines_of;

const ESCAPED: &str =
    "# Control characters are spelt out here. `-o` and `--format json` keep them.";

/// The text of each script, for a file of its own.
pub(crate) fn files(found: &Paths) -> Vec<String> {
    scripts(found).map(|lines| paragraphs([lines])).collect()
}

/// The scripts and what they leave out, fit for a terminal.
pub(crate) fn everything(found: &Paths) -> String {
    paragraphs(scripts(found).map(escaped).chain(left_out(found)))
}

/// What the scripts leave out.
pub(crate) fn gaps(found: &Paths) -> String {
    paragraphs(left_out(found))
}

/// One line, such as "2 scripts cover 5 of 6 transitions; 1 impossible".
pub(crate) fn summary(found: &Paths) -> String {
    let (covered, all) = (scripted(found).len(), found.transitions.len());
    let (impossible, undecided) = (found.impossible.len(), found.undecided.len());
    let scripts = match runnable(found).count() {
        1 => "1 script covers".to_owned(),
        count => format!("{count} scripts cover"),
    };
    let start =
        format!("{scripts} {covered} of {all} transition{}", if all == 1 { "" } else { "s" });
    let rest = [
        (all.saturating_sub(covered + impossible + undecided), "with a caveat"),
        (impossible, "impossible"),
        (undecided, "undecided"),
    ];
    let rest = rest.iter().filter(|(count, _)| *count > 0).map(|(it, how)| format!("{it} {how}"));
    [start].into_iter().chain(rest).collect::<Vec<_>>().join("; ")
}

fn runnable(found: &Paths) -> impl Iterator<Item = &Path> {
    found.paths.iter().filter(|path| path.trace.caveat.is_none())
}

fn scripted(found: &Paths) -> BTreeSet<usize> {
    runnable(found).flat_map(|path| &path.covers).copied().collect()
}

fn scripts(found: &Paths) -> impl Iterator<Item = Vec<String>> {
    runnable(found).zip(1..).map(|(path, number)| {
        let mut lines = section(found, &format!("Script {number} covers"), &path.covers);
        lines.extend(lines_of(&path.trace));
        lines
    })
}

fn escaped(script: Vec<String>) -> Vec<String> {
    let shown: Vec<_> = script.iter().map(|line| escape(line)).collect();
    if shown == script { script } else { [ESCAPED.to_owned()].into_iter().chain(shown).collect() }
}

fn left_out(found: &Paths) -> impl Iterator<Item = Vec<String>> {
    let rest = [
        ("These can never fire", &found.impossible),
        ("No way to these was found; try a larger `--budget`", &found.undecided),
    ];
    let rest = rest.into_iter().filter(|(_, transitions)| !transitions.is_empty());
    caveats(found).chain(rest.map(|(heading, transitions)| section(found, heading, transitions)))
}

fn caveats(found: &Paths) -> impl Iterator<Item = Vec<String>> {
    let scripted = scripted(found);
    found.paths.iter().filter_map(move |path| {
        let heading = format!("No script covers these, as {}", path.trace.caveat?);
        let own: Vec<_> = path.covers.iter().copied().filter(|it| !scripted.contains(it)).collect();
        let steps = lines_of(&path.trace).into_iter().map(|line| format!("# {}", escape(&line)));
        Some(section(found, &heading, &own).into_iter().chain(steps).collect())
    })
}

fn section(found: &Paths, heading: &str, transitions: &[usize]) -> Vec<String> {
    let line = |&index: &usize| {
        let transition = &found.transitions[index];
        let place = transition.span.location().map(|it| format!(" ({it})")).unwrap_or_default();
        escape(&format!("#   {transition}{place}"))
    };
    [format!("# {heading}:")].into_iter().chain(transitions.iter().map(line)).collect()
}

fn paragraphs(all: impl IntoIterator<Item = Vec<String>>) -> String {
    all.into_iter().map(|lines| lines.join("\n") + "\n").collect::<Vec<_>>().join("\n")
}
