//! What the keys of a template mean to `fsm!`.

use fsm_template::keys;

/// The keys of a template that only `fsm!` has.
pub(crate) const TEMPLATE_KEYS: &[&str] = &[
    "data",
    "entity",
    "error",
    "template",
    "include",
    "vocabulary",
    "commands",
    "predicates",
    "inputs",
    "tasks",
    "others",
];

/// Those of a state.
pub(crate) const STATE_KEYS: &[&str] = &["data", "future", fsm_template::ATTRIBUTES_KEY];

/// Whether a state may have this key.
pub(super) fn is_state_key(key: &str) -> bool {
    keys::STATE_KEYS.contains(&key) || STATE_KEYS.contains(&key)
}

/// Whether a transition may have this key, and a state may not.
pub(super) fn is_transition_key(key: &str) -> bool {
    keys::TRANSITION_KEYS.contains(&key) && !is_state_key(key)
}

/// Whether the value of a key is a Rust type.
pub(super) fn takes_type(key: &str) -> bool {
    matches!(key, "data" | "entity" | "error")
}

/// Whether the value of a key is an expression.
pub(super) fn takes_formula(key: &str) -> bool {
    matches!(key, "if" | "set" | "value")
}

/// Whose the keys of a compound are.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum KeysOf {
    Language,
    /// They are names of the user's, which mean nothing to `fsm!`, and so are all the keys inside them.
    User,
    /// The same, but their values are in the language again.
    Arguments,
}

impl KeysOf {
    /// Those under one of these keys.
    pub(crate) fn under(self, key: &str) -> Self {
        match (self, key) {
            (Self::User, _) | (Self::Language, "vars" | "signals") => Self::User,
            (Self::Language, "params" | "with" | "parts") => Self::Arguments,
            _ => Self::Language,
        }
    }
}
