//! Labels in full, so that they can be read back. Text that could be taken for anything else is in quotes.

use fsm_core::{NodeKind, Progress, StateId};
use fsm_template::ast::{
    Action, Actions, Condition, Delay, HookBody, HookId, HookKind, Template, Transition, Trigger,
};
use fsm_template::keys::hook_named;
use fsm_template::wording::{Wording, hooks_of};

/// What a trigger can begin with, or be.
const TRIGGER_WORDS: &[&str] = &[
    "after",
    "every",
    "becomes",
    "condition",
    "if",
    "when",
    "always",
    "done",
    "success",
    "failure",
    "child_ended",
    "children_ended",
    "else",
    "otherwise",
];
const CONDITION_WORDS: &[&str] = &[
    "not",
    "in",
    "tag",
    "chance",
    "command",
    "always",
    "never",
    "if",
    "when",
    "else",
    "otherwise",
    "true",
    "false",
    "ticks",
];

#[derive(Clone, Copy)]
pub(super) struct Labels<'a>(pub(super) &'a Template);

impl Labels<'_> {
    pub(super) fn title(self, state: StateId) -> String {
        let name = self.0.name(state);
        let is_marker = ["any state", "resume"].contains(&name)
            || ["H", "H*"].contains(&name.split(' ').next().unwrap_or_default());
        quoted_if(is_marker || name.starts_with('"'), name)
    }

    /// Each as `enter / action`.
    pub(super) fn hooks(self, id: StateId) -> Vec<String> {
        hooks_of(self.0, id)
            .map(|(word, actions)| (word, self.actions(actions)))
            .filter(|it| !it.1.is_empty())
            .map(|(word, actions)| format!("{word} / {}", actions.join("; ")))
            .collect()
    }

    /// `trigger [guard] / action`. For a `choose`, the guard is the one that its options share.
    pub(super) fn transition(self, transition: &Transition, is_in_box: bool) -> String {
        // With no `..`, a new field does not compile until it is drawn or passed over here.
        let Transition {
            guard,
            alternative,
            reset,
            action,
            source: _,
            name: _,
            trigger: _,
            effect: _,
            handover: _,
            priority: _,
            trigger_span: _,
            target_span: _,
        } = transition;
        let guard = match (guard, alternative) {
            (Some(Condition::All(both)), Some(_)) => both.first(),
            (guard, alternative) => guard.as_ref().filter(|_| alternative.is_none()),
        };
        let reset = reset.map(|state| format!("reset {}", word(self.0.name(state), &[])));
        let actions: Vec<_> = reset.into_iter().chain(self.actions(action)).collect();
        let manner = Wording::manner(transition).filter(|_| !is_in_box && alternative.is_none());
        let parts = [
            self.trigger(transition, is_in_box),
            guard.map(|it| format!("[{}]", self.condition(it))),
            (!actions.is_empty()).then(|| format!("/ {}", actions.join("; "))),
            manner.map(|it| format!("({it})")),
        ];
        parts.into_iter().flatten().collect::<Vec<_>>().join(" ")
    }

    fn trigger(self, transition: &Transition, is_in_box: bool) -> Option<String> {
        Some(match &transition.trigger {
            Trigger::Signal(signal) => {
                let name = &self.0.signals[signal.index()].text;
                let own = name
                    .strip_prefix(self.0.name(transition.source))
                    .and_then(|it| it.strip_prefix('.'));
                let own =
                    if transition.source == StateId::ROOT { Some(name.as_str()) } else { own };
                match own.filter(|it| ["child_ended", "children_ended"].contains(it)) {
                    Some(event) => event.to_owned(),
                    None if is_in_box && hook_named(name).is_some() => quoted(name),
                    None => word(name, TRIGGER_WORDS),
                }
            }
            Trigger::Done if self.can_end(transition.source) => "done".into(),
            // On any other state, `done` reads as a signal.
            Trigger::Done => "condition done".into(),
            Trigger::Always => "always".into(),
            Trigger::Outcome(Progress::Success) => "success".into(),
            Trigger::Outcome(_) => "failure".into(),
            Trigger::After(delay) => format!("after {}", self.delay(*delay)),
            Trigger::Every(delay) => format!("every {}", self.delay(*delay)),
            Trigger::Becomes(it) => format!("becomes {}", self.operand(it)),
            Trigger::Tick | Trigger::Broken => return None,
        })
    }

    fn can_end(self, state: StateId) -> bool {
        let is_parallel = self.0.kind(state) == NodeKind::Parallel;
        let ends = |&it: &StateId| self.0.state(it).is_final || is_parallel && self.can_end(it);
        state != StateId::ROOT && self.0.state(state).children.iter().any(ends)
    }

    fn delay(self, delay: Delay) -> String {
        match delay {
            Delay::Fixed(ticks) => ticks.to_string(),
            Delay::Constant(hook) | Delay::Computed(hook) => {
                format!(
                    "({}){}",
                    self.text(hook),
                    if self.0.hooks[hook.0].in_seconds { " seconds" } else { "" }
                )
            }
        }
    }

    fn condition(self, condition: &Condition) -> String {
        let joined = |parts: &[Condition], word, if_empty: &str| {
            let parts: Vec<_> = parts.iter().map(|it| self.operand(it)).collect();
            if parts.is_empty() { if_empty.to_owned() } else { parts.join(word) }
        };
        match condition {
            &Condition::Hook(hook) if self.0.formula(hook).is_some() => self.text(hook).to_owned(),
            &Condition::Hook(hook) if self.0.hooks[hook.0].kind == HookKind::Command => {
                format!("command {}", word(self.text(hook), &[]))
            }
            &Condition::Hook(hook) => {
                let text = self.text(hook);
                let is_variable = self.0.variables.iter().any(|it| it.name.text == text);
                if is_variable { quoted(text) } else { word(text, CONDITION_WORDS) }
            }
            Condition::Not(inner) => format!("not {}", self.operand(inner)),
            Condition::All(parts) => joined(parts, " and ", "always"),
            Condition::Any(parts) => joined(parts, " or ", "never"),
            Condition::In(state) => format!("in {}", word(self.0.name(*state), &[])),
            Condition::Tag(tag, _) => format!("tag {}", word(tag, &[])),
            Condition::Chance(probability) => format!("chance {probability}"),
            Condition::Chosen(_) | Condition::Broken => Wording::brief(self.0).condition(condition),
        }
    }

    fn operand(self, condition: &Condition) -> String {
        let is_compound = match condition {
            Condition::All(parts) | Condition::Any(parts) => !parts.is_empty(),
            &Condition::Hook(hook) => self.0.formula(hook).is_some(),
            _ => false,
        };
        let text = self.condition(condition);
        if is_compound { format!("({text})") } else { text }
    }

    /// Without its children, which are a key of their state.
    fn actions(self, actions: &Actions) -> Vec<String> {
        let action = |action: &Action| match *action {
            Action::Raise(signal, _) => {
                Some(format!("raise {}", word(&self.0.signals[signal.index()].text, &[])))
            }
            Action::Set(hook) => Some(self.text(hook).to_owned()),
            Action::Run(hook) => match &self.0.hooks[hook.0].body {
                HookBody::Child { .. } => None,
                HookBody::EmitOwner(signal) => Some(format!("emit_owner {}", word(signal, &[]))),
                _ => Some(command(self.text(hook))),
            },
        };
        actions.list.iter().filter_map(action).collect()
    }

    fn text(&self, hook: HookId) -> &str {
        match &self.0.hooks[hook.0].body {
            HookBody::Text(text) => text,
            HookBody::Expression(index) => &self.0.formulas[*index].text,
            _ => "…",
        }
    }
}

/// Always in double quotes, since a single one may be an apostrophe.
fn quoted(text: &str) -> String {
    let escaped = text.chars().map(|c| match c {
        '"' | '\\' => format!("\\{c}"),
        _ if c.is_control() => format!("\\x{:02x}", u32::from(c)),
        _ => c.to_string(),
    });
    format!("\"{}\"", escaped.collect::<String>())
}

fn quoted_if(is_ambiguous: bool, text: &str) -> String {
    let is_padded = text.is_empty() || text.trim() != text || text.contains(char::is_control);
    if is_ambiguous || is_padded { quoted(text) } else { text.to_owned() }
}

fn begins_with(text: &str, words: &[&str]) -> bool {
    let first = text.split([' ', '(']).next().unwrap_or_default();
    words.iter().any(|it| first.eq_ignore_ascii_case(it))
}

/// A name or a predicate, in a place where these words mean something.
fn word(text: &str, keywords: &[&str]) -> String {
    let is_time = |word: &str| {
        keywords == TRIGGER_WORDS && word.starts_with(|c: char| c.is_ascii_digit() || c == '.')
    };
    let is_plain = text.starts_with(|c: char| c.is_alphabetic() || c == '_')
        && text.chars().all(|c| c.is_alphanumeric() || " _-.:,#@'".contains(c))
        && !text
            .split(' ')
            .any(|it| ["and", "AND", "or", "OR", "if", "when"].contains(&it) || is_time(it));
    quoted_if(!is_plain || begins_with(text, keywords), text)
}

fn command(text: &str) -> String {
    let count = |marks: [char; 2]| text.matches(marks).count();
    let first_two = text.split_whitespace().take(2);
    let is_ambiguous = text.contains([';', '"'])
        || text.ends_with([')', '+', '-'])
        || text.contains(['<', '>', '=']) && !text.contains(['@', '{', '[', ':'])
        || count(['(', '[']) != count([')', ']'])
        || text.find([')', ']']) < text.find(['(', '['])
        || first_two.filter_map(|it| it.split('[').next()).any(|it| it.contains('='))
        || begins_with(text, &["raise", "emit_owner", "reset"]);
    quoted_if(is_ambiguous, text)
}
