//! What a game says about a reload.

use std::collections::BTreeMap;

use fsm_core::StateId;
use fsm_template::parts::name_splits;
use fsm_template::{Diagnostics, Level, Rule};

/// What a reload does with a machine whose state is gone.
///
/// That is one with an active or paused leaf that the new version lacks, or that is now a dead
/// end, or whose states can no longer be active together, or paused.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Orphans {
    /// The reload fails with `Error::Orphaned`, and nothing changes.
    #[default]
    Refuse,
    /// It keeps the states that remain, and enters the rest by default, or resumes the paused
    /// states if no active one remains. If those do not fit
    /// together, or break a `never`, it restarts.
    KeepTheRest,
    /// It enters the initial states, with no history.
    Restart,
    /// It enters this state, with no history.
    MoveTo(String),
    /// It is cancelled, which runs the old version's `on_cancel`.
    Cancel,
}

/// How running machines move to a new version. It converts from [`Orphans`].
///
/// ```
/// use fsm_runtime::{Orphans, Reload};
///
/// let reload = Reload::new(Orphans::Restart).rename_state("resting", "napping").rename_var("hp", "health");
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[must_use]
pub struct Reload {
    #[doc(hidden)]
    pub orphans: Orphans,
    #[doc(hidden)]
    pub renames: BTreeMap<String, String>,
    /// By the state that declares each, which for the template's own is the empty name.
    #[doc(hidden)]
    pub var_renames: BTreeMap<(String, String), String>,
    #[doc(hidden)]
    pub signal_renames: BTreeMap<String, String>,
    #[doc(hidden)]
    pub is_lenient: bool,
}

impl Reload {
    /// States map by name, and `orphans` says where the other machines go.
    pub fn new(orphans: Orphans) -> Self {
        Self { orphans, ..Self::default() }
    }

    /// Treats a state that is called `new` in the new version as the one that was called `old`. It
    /// does nothing while the new version has only `old`, so it can be given ahead of the edit. The states of a part that it uses follow it.
    pub fn rename_state(mut self, old: &str, new: &str) -> Self {
        self.renames.insert(old.to_owned(), new.to_owned());
        self
    }

    /// The same for one of the template's own variables, which keeps its value.
    pub fn rename_var(self, old: &str, new: &str) -> Self {
        self.rename_state_var("", old, new)
    }

    /// The same for a variable of a state, which is given by its name in the old version.
    pub fn rename_state_var(mut self, state: &str, old: &str, new: &str) -> Self {
        self.var_renames.insert((state.to_owned(), old.to_owned()), new.to_owned());
        self
    }

    /// The same for a signal that `defer` has kept.
    pub fn rename_signal(mut self, old: &str, new: &str) -> Self {
        self.signal_renames.insert(old.to_owned(), new.to_owned());
        self
    }

    /// Takes any version that can start. Without this, one is refused that has more unknown keys than
    /// the version before it, or breaks a policy rule more often: a misspelt `transitions` would
    /// otherwise end every machine that gets to its state.
    pub fn lenient(self) -> Self {
        Self { is_lenient: true, ..self }
    }

    /// Checks a new version's problems against those of the one that it replaces.
    ///
    /// # Errors
    ///
    /// The new ones, if they bring in a mistake and this is not [lenient](Self::lenient).
    pub fn vet(&self, old: &Diagnostics, new: &Diagnostics) -> Result<(), Diagnostics> {
        let count = |among: &Diagnostics, rule| among.iter().filter(|it| it.rule == rule).count();
        let is_mistake = |rule: &Rule| rule.level() == Level::Policy || *rule == Rule::UnknownKey;
        let mut mistakes = Rule::ALL.iter().copied().filter(is_mistake);
        if !self.is_lenient && mistakes.any(|rule| count(new, rule) > count(old, rule)) {
            return Err(new.clone());
        }
        Ok(())
    }

    /// The state that had this name in the old version. `find` looks a name up in the new one.
    pub(super) fn find_renamed(
        &self,
        name: &str,
        find: impl Fn(&str) -> Option<StateId>,
    ) -> Option<StateId> {
        name_splits(name)
            .find_map(|(user, rest)| find(&format!("{}{rest}", self.renames.get(user)?)))
            .or_else(|| find(name))
    }
}

impl From<Orphans> for Reload {
    fn from(orphans: Orphans) -> Self {
        Self::new(orphans)
    }
}
