//! What a template means here, and Bookshelf or the game would refuse or run differently.

use std::collections::HashMap;

use fsm_template::keys::{STATE_KEYS, TEMPLATE_KEYS, TRANSITION_KEYS};
use fsm_template::{Data, Diagnostic, Field, Rule, SCHEMA_KEY, Span, Value};

/// The keys that a template, a state or a transition can have.
struct Keys {
    all: &'static [&'static str],
    /// Those that Bookshelf reads too.
    shared: &'static [&'static str],
    /// Those that change nothing, or only beside another key that Bookshelf lacks.
    harmless: &'static [&'static str],
}

const TEMPLATE: Keys = Keys {
    all: TEMPLATE_KEYS,
    shared: &["initial", "states", "on_cancel"],
    harmless: &["endless", "never", "budget", "tick_rate", "allow", "with", SCHEMA_KEY],
};
const STATE: Keys = Keys {
    all: STATE_KEYS,
    shared: &["name", "on_enter", "on_tick", "on_exit", "final", "transitions"],
    harmless: &["initial", "parallel", "ident", "with"],
};
const TRANSITION: Keys = Keys {
    all: TRANSITION_KEYS,
    shared: &["name", "condition", "to"],
    harmless: &["ident", "among"],
};
const HOOKS: [&str; 4] = ["on_enter", "on_tick", "on_exit", "on_cancel"];

impl Keys {
    /// Whether Bookshelf passes over a key without which a template does something else.
    fn is_lost(&self, key: &str) -> bool {
        self.all.contains(&key) && !self.shared.contains(&key) && !self.harmless.contains(&key)
    }

    /// What a field needs that Bookshelf does not have.
    fn missing_feature(&self, field: &Field) -> Option<String> {
        Some(match (field.key.as_str(), &field.value.data) {
            (key, _) if self.is_lost(key) => format!("`{key}` here"),
            (key, Data::List(_) | Data::Compound(_)) if HOOKS.contains(&key) => {
                "hooks other than one command".to_owned()
            }
            ("condition", Data::String(word)) if word != "manual" => format!("`condition: {word}`"),
            _ => return None,
        })
    }
}

fn differs(span: &Span, message: impl Into<String>, help: &str) -> Diagnostic {
    Diagnostic::new(Rule::GameDiffers, span, message).with_help(help)
}

/// The first use of each thing that Bookshelf does not have.
pub(super) fn shorthands(template: &Value) -> Vec<Diagnostic> {
    let states = template.list("states");
    let mut owners = vec![(template, &TEMPLATE)];
    for state in states {
        owners.push((state, &STATE));
    }
    for state in states {
        for transition in state.list("transitions") {
            owners.push((transition, &TRANSITION));
        }
    }
    let (mut seen, mut problems) = (Vec::new(), Vec::new());
    for (owner, keys) in owners {
        for field in owner.fields() {
            let Some(feature) = keys.missing_feature(field).filter(|it| !seen.contains(it)) else {
                continue;
            };
            let message = format!("this template is handed to Bookshelf, which has no {feature}");
            let help = "`fsm convert --to mcfunction` writes it as Bookshelf needs it, or says what prevents that";
            problems.push(differs(&field.key_span, message, help));
            seen.push(feature);
        }
    }
    problems
}

/// The warning for a template that `#bs.fsm:validate` would refuse because it never ends.
#[must_use]
pub fn missing_final_state(template: &Value) -> Option<Diagnostic> {
    let is_set = |it: &Value| it.as_integer() == Some(1);
    let has_final = template.list("states").iter().filter_map(|it| it.get("final")).any(is_set);
    let endless = template.get("endless").filter(|it| is_set(it) && !has_final)?;
    let message = "`#bs.fsm:validate` refuses a template with no final state";
    Some(differs(
        &endless.span,
        message,
        "it runs all the same; add a final state if you validate it in the game",
    ))
}

/// Of a state's manual transitions with one name, the first fires here and the last in the game.
pub(super) fn repeated_signals(template: &Value) -> Vec<Diagnostic> {
    let mut problems = Vec::new();
    for state in template.list("states") {
        let mut firsts = HashMap::new();
        let is_manual = |it: &&Value| it.get("condition").and_then(Value::as_str) == Some("manual");
        for name in
            state.list("transitions").iter().filter(is_manual).filter_map(|it| it.get("name"))
        {
            let Some(text) = name.as_str() else { continue };
            let first: &Value = firsts.entry(text).or_insert(name);
            if !std::ptr::eq(first, name) {
                let message = format!(
                    "in the game `{text}` takes this transition, and here the first of that name"
                );
                problems.push(
                    differs(&name.span, message, "remove one")
                        .with_related(&first.span, "the first"),
                );
            }
        }
    }
    problems
}

/// Since 1.21.5, a string that begins as a number does needs quotes.
pub(super) fn bare_digits(value: &Value, problems: &mut Vec<Diagnostic>) {
    let written = || value.span.source()?.contents()?.get(value.span.range());
    let starts_badly =
        |it: &&str| it.starts_with(|c: char| c.is_ascii_digit() || "+-.".contains(c));
    if let Some(text) = value.as_str().filter(starts_badly).filter(|&it| written() == Some(it)) {
        let message =
            format!("the game refuses `{text}` without quotes, since it begins as a number does");
        problems.push(differs(&value.span, message, &format!("write `\"{text}\"`")));
    }
    value.children().for_each(|child| bare_digits(child, problems));
}

/// The warnings for hooks that begin with `/`, which only the chat takes.
#[must_use]
pub fn leading_slashes(template: &Value) -> Vec<Diagnostic> {
    let mut problems = Vec::new();
    let mut check = |hook: Option<&Value>| {
        for command in hook.map_or(&[][..], Value::one_or_many) {
            if command.as_str().is_some_and(|it| it.starts_with('/')) {
                let message = "the game refuses a `/` before a command in a hook";
                problems.push(differs(&command.span, message, "remove it"));
            }
        }
    };
    let owners = std::iter::once(template).chain(template.list("states"));
    for owner in owners.clone() {
        for key in HOOKS {
            check(owner.get(key));
        }
    }
    for owner in owners {
        for transition in owner.list("transitions") {
            check(transition.get("action"));
        }
    }
    problems
}
