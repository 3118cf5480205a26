//! Where a machine goes when its template is replaced.

use std::collections::{BTreeSet, HashMap};

use fsm_core::{StateId, View};
use fsm_interpreter::Interpreter;

use super::options::{Orphans, Reload};
use super::refusal::Refusal;
use crate::chart::labels::Labels;
use crate::loaded::configuration::Configuration;
use crate::portable::state::ActiveState;
use crate::portable::values::{KeptSignal, Loss, NamedVariable, Values};
use crate::portable::{ImportError, PortableState};

/// A machine on the new version, and the states that it has not been in before.
#[doc(hidden)]
pub type Moved = (Configuration, Vec<StateId>);

/// What a reload would make of a machine.
#[doc(hidden)]
#[derive(Debug)]
pub struct Carried<'a> {
    /// Nothing, if it is to be cancelled.
    pub moved: Option<Moved>,
    pub is_orphan: bool,
    /// Those of its active and paused states that are gone. One around its leaves makes no orphan.
    pub gone: Vec<&'a str>,
    /// In words, each variable and kept signal that the new version has no place for.
    pub lost: Vec<String>,
}

/// A machine on the new version, with what it has lost on the way.
type Imported<'a> = (Moved, Vec<Loss<'a>>);

/// Works out where machines go, and changes nothing.
#[doc(hidden)]
#[expect(missing_debug_implementations, reason = "users never hold one")]
pub struct ReloadPlanner<'a> {
    new: &'a Interpreter,
    by_name: HashMap<&'a str, StateId>,
    reload: &'a Reload,
}

impl<'a> ReloadPlanner<'a> {
    #[doc(hidden)]
    pub fn new(new: &'a Interpreter, reload: &'a Reload) -> Result<Self, Refusal> {
        let states = (1..new.shape().nodes.len()).map(StateId::new);
        let by_name = states.map(|state| (new.state_name(state), state)).collect();
        let destination =
            if let Orphans::MoveTo(state) = &reload.orphans { Some(state) } else { None };
        let planner = Self { new, by_name, reload };
        let is_unknown = |name: &&String| planner.find(name).is_none();
        let renamed = reload.renames.iter().filter(|(old, _)| is_unknown(old)).map(|(_, new)| new);
        if let Some(unknown) = renamed.chain(destination).filter(is_unknown).min() {
            return Err(Refusal::UnknownState(unknown.clone()));
        }
        let has_variable = |name| planner.has_variable(StateId::ROOT, name);
        let has_signal = |name| new.signal(name).is_some();
        let variables = reload.var_renames.iter().map(|((_, old), new)| (old, new));
        let variables = variables.filter(|(old, new)| !has_variable(old) && !has_variable(new));
        let signals = reload.signal_renames.iter();
        let signals = signals.filter(|(old, new)| !has_signal(old) && !has_signal(new));
        let unknown = variables.chain(signals).next();
        unknown.map_or(Ok(planner), |(_, new)| Err(Refusal::UnknownName(new.clone())))
    }

    /// Whether the new version declares it on a state, or on one around or inside that.
    fn has_variable(&self, state: StateId, name: &str) -> bool {
        let is_nested =
            |it| self.new.shape().covers(state, it) || self.new.shape().covers(it, state);
        let mut variables = self.new.chart().template().variables.iter();
        variables.any(|it| it.name.text == name && is_nested(it.owner))
    }

    /// A machine's variables and kept signals, with the names and the owners that they have in the new version.
    fn values<'v>(&'v self, old: &'v Interpreter, machine: &Configuration, now: u64) -> Values<'v> {
        let mut values = Values::export(old, &old.cells(machine), now);
        for NamedVariable { owner, name, .. } in &mut values.variables {
            let state = owner.map_or("", |it| old.state_name(it));
            *owner = owner.and_then(|it| self.convert(old, it));
            let mut renames = self.reload.var_renames.iter();
            let new = renames.find(|(it, _)| it.0 == state && it.1 == *name).map(|(_, new)| new);
            let new = new.filter(|new| owner.is_some_and(|it| self.has_variable(it, new)));
            *name = new.map_or(*name, String::as_str);
        }
        for KeptSignal { name, .. } in &mut values.kept {
            let new = self.reload.signal_renames.get(*name);
            *name = new.filter(|it| self.new.signal(it).is_some()).map_or(*name, String::as_str);
        }
        values
    }

    fn find(&self, name: &str) -> Option<StateId> {
        let can_be_active =
            |&state: &StateId| self.new.shape().node(state).kind != fsm_core::NodeKind::History;
        self.by_name.get(name).copied().filter(can_be_active)
    }

    fn convert(&self, old: &Interpreter, state: StateId) -> Option<StateId> {
        let found = self.reload.find_renamed(old.state_name(state), |name| self.find(name));
        // An edit that is half done must not end every machine that happens to be there.
        let template = self.new.chart().template();
        let is_dead_end = |state| template.ends_machine(state) && !template.state(state).is_final;
        if state == StateId::ROOT {
            Some(state)
        } else {
            found.filter(|&state| !is_dead_end(state))
        }
    }

    /// Where a machine goes.
    #[doc(hidden)]
    pub fn carry<'o>(
        &self,
        old: &'o Interpreter,
        machine: &Configuration,
        now: u64,
        seed: u64,
    ) -> Result<Carried<'o>, Refusal> {
        let values = self.values(old, machine, now);
        let (imported, cause) = match self.keep(old, machine, &values, now, seed) {
            Ok(kept) => (Some(kept), None),
            Err((gone, _)) if self.reload.orphans == Orphans::Refuse => {
                return Err(Refusal::Orphaned(old.state_name(gone).to_owned()));
            }
            Err((gone, rest)) => (self.rehome(&rest, &values, now), Some(gone)),
        };
        if let Some(index) = imported.as_ref().and_then(|it| self.broken_invariant(it)) {
            return Err(Refusal::InvariantViolated(self.new.invariant(index).to_owned()));
        }
        let (moved, losses) = imported.unzip();
        // Where nothing is lost, the rename may be meant for machines of a later version.
        if losses.as_ref().is_some_and(|it| !it.is_empty())
            && let Some(name) = self.renames_nothing(old)
        {
            return Err(Refusal::UnknownOldName(name.clone()));
        }
        let view = View { shape: old.shape(), cells: &old.cells(machine), now };
        let paused = view.paused_leaves().flat_map(|leaf| view.shape.path(leaf));
        let gone = view.active().chain(paused).filter(|&it| self.convert(old, it).is_none());
        let gone: BTreeSet<_> = gone.chain(cause).collect();
        Ok(Carried {
            moved: moved.map(|(new, entered)| (new.with_data_of(machine), entered)),
            is_orphan: cause.is_some(),
            gone: gone.into_iter().map(|state| old.state_name(state)).collect(),
            lost: losses.iter().flatten().map(Loss::to_string).collect(),
        })
    }

    /// The old name in a rename, if a version has neither that nor the new one.
    fn renames_nothing(&self, old: &Interpreter) -> Option<&'a String> {
        let declared = &old.chart().template().variables;
        let mut variables = self.reload.var_renames.iter().filter(|((state, from), to)| {
            !declared.iter().any(|it| {
                it.name.text == **to || it.name.text == *from && old.state_name(it.owner) == state
            })
        });
        let mut signals = self.reload.signal_renames.iter();
        let signal = signals.find(|(from, to)| old.signal(from).or(old.signal(to)).is_none());
        variables.next().map(|((_, from), _)| from).or(signal.map(|(from, _)| from))
    }

    /// A machine that has yet to try `always` is not at rest, and is checked once it has.
    fn broken_invariant(&self, ((machine, _), _): &Imported<'_>) -> Option<usize> {
        let is_at_rest = !self.new.shape().is_unsettled(&self.new.cells(machine));
        self.new.broken_invariant(machine).filter(|_| is_at_rest)
    }

    /// The machine where it stands, or else the state that is gone and what is left.
    fn keep<'v>(
        &'v self,
        old: &Interpreter,
        machine: &Configuration,
        values: &Values<'v>,
        now: u64,
        seed: u64,
    ) -> Result<Imported<'v>, (StateId, Box<PortableState>)> {
        let view = View { shape: old.shape(), cells: &old.cells(machine), now };
        let mut portable = PortableState::export(view);
        portable.random.get_or_insert(seed);
        if let Some(gone) = portable.renumber(old.shape(), |state| self.convert(old, state)) {
            return Err((gone, Box::new(portable)));
        }
        let unpausable = match self.import(&portable, values, now) {
            Ok(kept) => return Ok(kept),
            Err(ImportError::NeverPaused(state)) => {
                <dyn Labels>::find_state(old, self.new.state_name(state))
            }
            Err(_) => None,
        };
        Err((unpausable.unwrap_or_else(|| view.first_leaf(StateId::ROOT)), Box::new(portable)))
    }

    /// Nothing, if the orphan is to be cancelled.
    fn rehome<'v>(
        &'v self,
        rest: &PortableState,
        values: &Values<'v>,
        now: u64,
    ) -> Option<Imported<'v>> {
        let fresh = |state: Option<StateId>| {
            let active = state
                .map(|state| ActiveState { state, ..ActiveState::default() })
                .into_iter()
                .collect();
            let states = PortableState { active, random: rest.random, ..PortableState::default() };
            let ((machine, _), losses) =
                self.import(&states, &values.clone().without_states(), now).ok()?;
            let entered = View { shape: self.new.shape(), cells: &self.new.cells(&machine), now }
                .active()
                .collect();
            Some(((machine, entered), losses))
        };
        match &self.reload.orphans {
            Orphans::Refuse | Orphans::Cancel => None,
            Orphans::KeepTheRest => {
                let rest = &rest.clone().resumed_if_empty();
                let without_stack = || {
                    self.import(&PortableState { stack: Vec::new(), ..rest.clone() }, values, now)
                };
                self.import(rest, values, now)
                    .or_else(|_| without_stack())
                    .ok()
                    .filter(|it| self.broken_invariant(it).is_none())
                    .or_else(|| fresh(None))
            }
            Orphans::Restart => fresh(None),
            Orphans::MoveTo(state) => fresh(self.find(state)),
        }
    }

    fn import<'v>(
        &'v self,
        portable: &PortableState,
        values: &Values<'v>,
        now: u64,
    ) -> Result<Imported<'v>, ImportError> {
        let (shape, mut machine) = (self.new.shape(), Configuration::new(self.new, 0));
        portable.import(shape, &mut self.new.cells_mut(&mut machine), now)?;
        let losses = values.import(self.new, &mut self.new.cells_mut(&mut machine), now);
        let is_new = |&state: &StateId| portable.active.iter().all(|kept| kept.state != state);
        let entered =
            View { shape, cells: &self.new.cells(&machine), now }.active().filter(is_new).collect();
        Ok(((machine, entered), losses))
    }
}
