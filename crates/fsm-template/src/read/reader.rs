//! What is kept while a template is read.

use std::borrow::Cow;
use std::collections::{BTreeMap, HashMap, HashSet};

use fsm_core::{Number, SignalId, StateId};
use fsm_value::{Compound, Diagnostics, Span, Suggester};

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
    pub(super) dialect: &'a Dialect,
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
    pub(super) subtrees: Subtrees<'a>,
}

/// Where an action or a condition is listed.
#[derive(Clone, Copy)]
pub(super) struct Site {
    pub(super) state: StateId,
    pub(super) signal: Option<SignalId>,
}

/// What each name means, in the state that declares it.
#[derive(Default)]
pub(super) struct Scopes {
    pub(super) by_state: Vec<BTreeMap<String, (Meaning, Span)>>,
    /// Whether an error hides some name, so that an unknown one may well be right.
    pub(super) has_unread_names: bool,
}

#[derive(Clone, Copy)]
pub(super) enum Meaning {
    Variable(usize),
    Parameter(Number),
    Input,
    /// An error was reported about its declaration.
    Broken,
}
