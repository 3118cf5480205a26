//! The variables, expressions, tags and kept signals of a template, none of which Bookshelf has.

use fsm_template::ast::{HookKind, Template};
use fsm_template::{Compound, Span, Value};

/// `params` is not among them: what uses a parameter is either a constant, or refused itself.
const DECLARATIONS: [(&str, &str); 5] = [
    ("vars", "`vars`"),
    ("reads", "`reads`"),
    ("private", "`private` signals"),
    ("defer", "`defer`"),
    ("tags", "`tags`"),
];

/// Each declaration and each expression, as its place and the name of its feature.
pub(super) fn uses<'a>(value: &'a Value, template: &'a Template) -> Vec<(&'a Span, &'static str)> {
    let fields = template.payloads.iter().filter_map(|fields| fields.first());
    let fields = fields.map(|first| (&first.name.span, "fields in `signals`"));
    let formulas = template.hooks.iter().filter(|hook| template.formula_of(hook).is_some());
    let mut uses = fields.chain(formulas.map(|hook| (&hook.span, feature(hook.kind)))).collect();
    add_declarations(value, &mut uses);
    uses
}

fn feature(kind: HookKind) -> &'static str {
    match kind {
        HookKind::Predicate | HookKind::Command => "`if`",
        HookKind::Action | HookKind::Leaf | HookKind::Task => "`set`",
        HookKind::Constant | HookKind::Delay => "computed delays",
        HookKind::Input => "`value` in a score",
    }
}

fn add_declarations<'a>(state: &'a Value, uses: &mut Vec<(&'a Span, &'static str)>) {
    uses.extend(DECLARATIONS.into_iter().filter_map(|(key, feature)| {
        let field = state.as_compound()?.field(key).filter(|it| !is_empty(&it.value))?;
        Some((&field.key_span, feature))
    }));
    for child in state.list("states") {
        add_declarations(child, uses);
    }
}

fn is_empty(value: &Value) -> bool {
    value.as_list().is_some_and(<[_]>::is_empty)
        || value.as_compound().is_some_and(Compound::is_empty)
}
