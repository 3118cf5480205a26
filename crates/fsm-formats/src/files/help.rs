//! Help in the terms of a transition table or of a drawing.

use fsm_template::{Detail, Diagnostic, Diagnostics, Rule};

use super::format::Format;
use super::notation::has_diagram;
use super::notation::markdown::sections;

/// The diagnostics of one input. If it is a transition table, their help speaks of rows and columns
/// instead of the language's keys, and if it is a Mermaid diagram, of arrows.
#[must_use]
pub fn with_table_help(diagnostics: &Diagnostics) -> Diagnostics {
    let source = diagnostics.iter().find_map(|it| it.span.source());
    let format = source.and_then(|it| Some(Format::of(it.name(), it.contents()?.as_bytes())));
    let text = source.and_then(|it| it.contents()).filter(|_| format == Some(Format::Page));
    let text = text.unwrap_or_default();
    let mut diagrams = sections(text);
    diagrams.retain(|it| has_diagram(text, it));
    let is_drawn = |problem: &Diagnostic| {
        let at = problem.span.range().start;
        diagrams.get(diagrams.partition_point(|it| it.end <= at)).is_some_and(|it| it.contains(&at))
    };
    let mut reworded = Diagnostics::default();
    reworded.extend(diagnostics.iter().cloned().map(|problem| {
        let help = match format {
            _ if is_drawn(&problem) => drawing_help(&problem).map(String::from),
            Some(Format::Table | Format::Page) => table_help(&problem),
            _ => None,
        };
        help.into_iter().fold(problem, Diagnostic::with_help)
    }));
    reworded
}

fn table_help(problem: &Diagnostic) -> Option<String> {
    let help = match problem.rule {
        Rule::InvalidCondition if problem.detail() == Some(Detail::NoTrigger) => {
            "fill in `event`, `guard`, `if` or `after`"
        }
        Rule::InvalidCondition if problem.detail() == Some(Detail::TwoTriggers) => {
            "use two rows; only `guard` and `if` can go with `event` or `after`"
        }
        Rule::MissingTarget => "fill in `to`, or `action` to stay in the state",
        Rule::DeadEnd => "add a row from it to another state, or to `[*]` to mark it final",
        Rule::FinalHasTransitions => "remove its row to `[*]`, or its transitions",
        Rule::NoPathToFinal => "add a row that leads towards a state with a row to `[*]`",
        Rule::UnknownName if problem.help.as_ref().is_some_and(|it| it.contains("`vars`")) => {
            "declare it in a row from `[*]`, with a `set` such as `ammo = 6`"
        }
        Rule::UnknownTarget | Rule::UnknownInitial => {
            let fact = "a state exists only if it has a row under `from`";
            return Some(
                problem
                    .help
                    .as_ref()
                    .map_or_else(|| fact.into(), |guess| format!("{guess} ({fact})")),
            );
        }
        _ => return None,
    };
    Some(help.into())
}

fn drawing_help(problem: &Diagnostic) -> Option<&'static str> {
    Some(match problem.rule {
        Rule::DeadEnd => "draw an arrow from it to another state, or to `[*]` to mark it final",
        Rule::FinalHasTransitions => {
            "label its arrow to `[*]` with what ends the machine, or remove its other arrows"
        }
        Rule::NoPathToFinal => "draw an arrow towards a state that has one to `[*]`",
        Rule::UnknownName if problem.help.as_ref().is_some_and(|it| it.contains("`vars`")) => {
            "declare it in a comment, such as `%% fsm: { vars: { ammo: 6 }, reads: [health] }`"
        }
        _ => return None,
    })
}
