//! What is kept while a template is read.

use std::borrow::Cow;
use std::collections::{BTreeMap, HashMap, HashSet};

use fsm_core::{SignalId, StateId};
use fsm_value::{Compound, Diagnostics, Suggester};

use super::names::Scopes;
#[cfg(feature = "behavior")]
use super::subtree_table::Subtrees;
use super::unknown_keys::{Keys, UnknownKeys};
use crate::ast::{Name, PayloadField, Template};

/// What `fsm!` adds to the language.
#[derive(Debug, Default)]
pub struct Dialect {
    /// Keys of the template that the macro has read for itself.
    pub template_keys: &'static [&'static str],
    /// Keys of a state that only the macro has.
    pub state_keys: &'static [&'static str],
    /// The same for a transition.
    pub transition_keys: &'static [&'static str],
    /// Which unknown keys are errors.
    pub keys: Keys,
    /// The signals that `signals` declares in Rust, each with the fields that expressions can read.
    pub signals: Vec<(Name, Vec<PayloadField>)>,
}

pub(super) struct Reader<'a> {
    pub(super) template: Template,
    pub(super) diagnostics: &'a mut Diagnostics,
    pub(super) suggester: Suggester,
    pub(super) template_keys: &'static [&'static str],
    pub(super) state_keys: &'static [&'static str],
    pub(super) transition_keys: &'static [&'static str],
    pub(super) keys: Keys,
    /// The fields of each state, for the second pass.
    pub(super) bodies: Vec<&'a Compound>,
    /// A name that two states share maps to `None`.
    pub(super) states_by_name: HashMap<Cow<'a, str>, Option<StateId>>,
    /// Whether an error hides some state's name, so that an unknown name may well be right.
    pub(super) has_unread_names: bool,
    pub(super) signals_by_name: HashMap<String, SignalId>,
    pub(super) scopes: Scopes,
    /// The fields that have been reported for hiding a name.
    pub(super) hiding_fields: HashSet<(SignalId, String)>,
    /// The states that have each tag, until all are declared.
    pub(super) tags: BTreeMap<String, Vec<StateId>>,
    pub(super) unknown_keys: UnknownKeys,
    #[cfg(feature = "behavior")]
    pub(super) subtrees: Subtrees<'a>,
}

/// Where an action or a condition is listed.
#[derive(Clone, Copy)]
pub(super) struct Site {
    pub(super) state: StateId,
    pub(super) signal: Option<SignalId>,
}
