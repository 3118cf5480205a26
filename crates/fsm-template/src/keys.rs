//! The keys of the language.
//!
//! A writer lists the keys that it can express, and takes the rest from here. So a new key is kept or reported, and never lost.

use fsm_value::SCHEMA_KEY;

/// The keys of a template.
pub const TEMPLATE_KEYS: &[&str] = &[
    "initial",
    "states",
    "transitions",
    "on_cancel",
    "endless",
    "never",
    "budget",
    "tick_rate",
    "subtrees",
    "params",
    "vars",
    "reads",
    "signals",
    "private",
    "defer",
    "allow",
    "parts",
    "import",
    "use",
    "with",
    SCHEMA_KEY,
];

/// The keys of a state.
pub const STATE_KEYS: &[&str] = &[
    "name",
    "on_enter",
    "on_tick",
    "on_exit",
    "final",
    "transitions",
    "initial",
    "states",
    "parallel",
    "history",
    "on_pause",
    "on_resume",
    "behavior",
    "children",
    "vars",
    "tags",
    "defer",
    "ident",
    "use",
    "with",
];

/// The keys of a transition, with its triggers first.
pub const TRANSITION_KEYS: &[&str] = &[
    "condition",
    "on",
    "after",
    "every",
    "becomes",
    "if",
    "when",
    "to",
    "name",
    "action",
    "internal",
    "priority",
    "push",
    "pop",
    "reset",
    "ident",
    "choose",
    "among",
];

/// The keys of which a transition has at most one.
pub(crate) const TRIGGER_KEYS: &[&str] = TRANSITION_KEYS.split_at(5).0;

/// The keys under which a text is an expression, or a parameter in place of a number.
pub const NUMERIC_KEYS: &[&str] = &[
    "if",
    "set",
    "value",
    "wait",
    "timeout",
    "cooldown",
    "seconds",
    "start",
    "range",
    "for",
    "room",
    "longer_than",
];

/// Each hook's key, and the words for it in a diagram. The first is the one that is written.
pub const HOOKS: [(&str, &[&str]); 6] = [
    ("on_enter", &["enter", "entry"]),
    ("on_tick", &["tick", "do"]),
    ("on_exit", &["exit"]),
    ("on_pause", &["pause"]),
    ("on_resume", &["resume"]),
    ("on_cancel", &["cancel"]),
];

/// The place in [`HOOKS`] of the hook that a word names, in any letter case. `on` may come first, however it is joined.
#[must_use]
pub fn hook_named(word: &str) -> Option<usize> {
    let word = word.to_lowercase().replace([' ', '_', '-'], "");
    HOOKS.iter().position(|(_, words)| words.contains(&word.strip_prefix("on").unwrap_or(&word)))
}

#[cfg(test)]
mod tests {
    use super::{HOOKS, STATE_KEYS, TEMPLATE_KEYS};

    #[test]
    fn every_hook_has_a_word() {
        let keys = STATE_KEYS.iter().chain(TEMPLATE_KEYS).filter(|it| it.starts_with("on_"));
        assert_eq!(keys.copied().collect::<Vec<_>>(), HOOKS.map(|(key, _)| key));
    }
}
