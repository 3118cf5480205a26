//! Unknown keys, and missing keys that turn out to be misspelt.

use std::ptr;

use fsm_value::{Compound, Diagnostic, Rule, is_near_miss};

use super::reader::Reader;
use super::unknown_keys::{Keys, UnknownKeys};

/// The keys that the ways through the states depend on.
const STRUCTURE: [&str; 4] = ["transitions", "states", "final", "endless"];

impl Reader<'_> {
    /// Notes the keys that are in none of the `known` lists.
    pub(super) fn check_keys(&mut self, fields: &Compound, owner: &str, known: &[&[&'static str]]) {
        let is_known = |key: &str| known.iter().any(|keys| keys.contains(&key));
        let UnknownKeys { warnings, by_intent } = &mut self.unknown_keys;
        for field in fields.iter().filter(|field| !is_known(&field.key)) {
            let known = known.concat();
            let message = format!("{owner} has no key `{}`", field.key);
            let problem = Diagnostic::new(Rule::UnknownKey, &field.key_span, message);
            let translated = translations(&field.key).iter().copied().find(|key| is_known(key));
            let nearest =
                translated.or_else(|| self.suggester.nearest(&field.key, known.iter().copied()));
            let misplaced = misplaced(&field.key).find(|(key, _)| is_known(key));
            let meant = misplaced.as_ref().map(|&(key, _)| key).or(nearest);
            if let Some(key) = meant {
                by_intent.insert((ptr::from_ref(fields), key), warnings.len());
            }
            let problem = match (misplaced, nearest) {
                (Some((key, value)), _) => problem.with_help(format!("write `{key}: {value}`")),
                (None, Some(_)) => problem.with_suggestion(nearest),
                (None, None) => problem.with_help(format!("its keys are {}", listing(known))),
            };
            let is_error = self.dialect.keys == Keys::Known
                || self.dialect.keys == Keys::Open
                    && nearest.is_some_and(|key| is_near_miss(&field.key, key));
            self.template.has_misspelt_structure |=
                is_error && nearest.is_some_and(|key| STRUCTURE.contains(&key));
            warnings.push(Some(if is_error { problem.into_error() } else { problem }));
        }
    }

    /// Whether one of the unknown keys of `fields` was probably meant to be `key`.
    pub(super) fn is_misspelt(&self, fields: &Compound, key: &'static str) -> bool {
        self.unknown_keys.by_intent.contains_key(&(ptr::from_ref(fields), key))
    }

    /// Reports that `fields` has none of `keys`. If one is there but misspelt, that is the one
    /// mistake: the error points to it, in place of its warning.
    pub(super) fn missing<T>(
        &mut self,
        fields: &Compound,
        keys: &[&'static str],
        problem: Diagnostic,
    ) -> Option<T> {
        let problem = self.unknown_keys.explain(fields, keys, problem);
        self.fail(problem)
    }
}

/// The keys that stand here for one that other libraries have.
fn translations(word: &str) -> &'static [&'static str] {
    match word.to_lowercase().replace('_', "").as_str() {
        "guard" | "guards" | "cond" | "conditions" => &["when"],
        "target" | "dest" | "destination" | "next" | "goto" => &["to"],
        "entry" | "enter" | "onentry" | "entryaction" => &["on_enter"],
        "exit" | "leave" | "exitaction" => &["on_exit"],
        "update" | "onupdate" | "tick" => &["on_tick"],
        "event" | "trigger" | "input" | "signal" => &["on"],
        "events" => &["signals"],
        "effect" | "output" => &["action"],
        "delay" | "timeout" => &["after"],
        "substates" | "regions" => &["states"],
        "id" => &["name"],
        "invoke" => &["future", "behavior"],
        _ => &[],
    }
}

/// For a word that belongs in the value of a key, each such key with that value.
fn misplaced(word: &str) -> impl Iterator<Item = (&'static str, String)> {
    let (keys, value): (&[_], _) = match word {
        "set" | "raise" | "emit_owner" => (&["action", "on_enter"], format!("{{ {word}: … }}")),
        "always" | "done" | "success" | "failure" | "child_ended" | "children_ended" => {
            (&["condition"], word.to_owned())
        }
        _ => (&[], String::new()),
    };
    keys.iter().map(move |&key| (key, value.clone()))
}

fn listing(mut keys: Vec<&str>) -> String {
    keys.retain(|key| key.starts_with(char::is_alphabetic));
    format!("`{}`", keys.join("`, `"))
}
