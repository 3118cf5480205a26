//! Checking the parts and subtrees that nothing uses, as far as that goes without arguments.

use std::collections::HashSet;
use std::sync::Arc;

use fsm_value::{Compound, Data, Diagnostic, Diagnostics, Field, Level, Rule, Span, Value};

use super::keys::is_library;
use super::library::{Definition, Library, has_parameters};
use super::writer::Writer;

/// What a part may have if a template is a variant of it.
const OF_TEMPLATES: [&str; 8] =
    ["endless", "never", "budget", "on_cancel", "tick_rate", "signals", "private", "allow"];

/// For each that a template has and does not use, a template that does.
pub(crate) fn trials(
    template: &Value,
    used: &[(&str, String)],
    problems: &mut Diagnostics,
) -> Vec<Value> {
    let Some(fields) = template.as_compound() else { return Vec::new() };
    let library = Library::new(fields, &mut Diagnostics::default());

    let mut writer = Writer::new(&library, Diagnostics::default());
    let unknown = |name: &str| (name.to_owned(), Value { span: Span::UNKNOWN, .."".into() });
    let parameters = writer.parameters(fields.get("params")).unwrap_or_default();
    (writer.is_trial, writer.arguments) =
        (true, Arc::new(parameters.iter().map(|it| unknown(it.name)).collect()));
    let mut trials = Vec::new();
    let own = [
        ("use", &library.parts.all[..library.own.0]),
        ("subtree", &library.subtrees.all[..library.own.1]),
    ];
    for (kind, definitions) in own {
        let used: HashSet<_> = used.iter().filter(|it| it.0 == kind).map(|it| &*it.1).collect();
        for &definition in definitions.iter().filter(|it| !used.contains(it.name)) {
            if kind == "use" || has_parameters(definition.body) || is_library(template) {
                trials.extend(trial(&mut writer, kind, definition));
            }
        }
    }
    problems.extend(writer.problems);
    trials
}

fn trial(
    writer: &mut Writer<'_>,
    kind: &str,
    Definition { name, body, .. }: Definition<'_>,
) -> Option<Value> {
    let unknown = |key, data: Value| Field::new(key, Value { span: Span::UNKNOWN, ..data });
    let usage = match kind {
        "use" => unknown("use", name.into()),
        _ if has_parameters(body) => {
            unknown("behavior", Compound::from_iter([unknown("subtree", name.into())]).into())
        }
        _ => Field::new("behavior", body.clone()),
    };
    let mut state = Compound::from_iter([unknown("name", name.into()), usage]);
    let known = writer.problems.len();
    writer.state(&mut state, Some(name), 2);
    if writer.has_overflowed || writer.problems[known..].iter().any(|it| it.level() == Level::Error)
    {
        return None;
    }
    state.fields_mut().retain(|it| !OF_TEMPLATES.contains(&&*it.key));
    let states = Data::List(vec![state.into()]).into();
    let fields = [("initial", name.into()), ("tick_rate", 1.into()), ("states", states)];
    Some(Compound::from_iter(fields.map(|(key, value)| unknown(key, value))).into())
}

/// Whether a trial's problem would be one for any use.
pub(crate) fn is_certain(problem: &Diagnostic) -> bool {
    use Rule::{InvalidStructure, TooLarge, UnknownName, UnknownSubtree};
    // A subtree names the states of whichever template uses it.
    let is_in_subtree = problem.span.within().is_none_or(|it| it.name.0 == "subtree");
    let depends_on_use =
        matches!(problem.rule, UnknownName | UnknownSubtree | InvalidStructure | TooLarge)
            || problem.rule == Rule::UnknownTarget && is_in_subtree;
    !problem.span.is_unknown() && !depends_on_use
}
