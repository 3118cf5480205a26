//! What only the component of a compiled machine has.

use std::hash::{Hash, Hasher};

use fsm_runtime::drive::Driver;
use fsm_runtime::{CompiledMachine, Machine, Number, Setup, TemplateOf, VarError};

use super::Phase;
use crate::{Chart, GlobalMachine, StateMachine};

impl<M: CompiledMachine + Chart<Body = Driver<TemplateOf<M>>>> StateMachine<M> {
    /// A machine with the data, the `vars` or the seed of a `with_data` or a `setup`. Without a seed it gets one
    /// of its own from the plugin.
    pub fn new(setup: Setup<M>) -> Self {
        let phase = if setup.has_seed() { Phase::Seeded } else { Phase::Unseeded };
        Self::with_body(Driver::compiled(setup, 0), phase)
    }

    /// Takes over a machine that has started on its own: in given states, say, or from a snapshot.
    pub fn from_started(machine: M) -> Self {
        Self::with_body(Driver::from_compiled(machine), Phase::Started)
    }

    /// The first active leaf. Until the component is inserted, it is the template's first state.
    #[inline]
    #[must_use]
    pub fn state(&self) -> <M as Machine>::State {
        self.body.view().state()
    }

    /// Whether a state is active. A paused one is not.
    #[inline]
    #[must_use]
    pub fn is_in(&self, state: <M as Machine>::State) -> bool {
        self.phase == Phase::Started && self.body.view().is_in(state)
    }

    /// The child of a state that is active, if that state is active and not parallel.
    #[must_use]
    pub fn active_child(&self, state: <M as Machine>::State) -> Option<<M as Machine>::State> {
        self.body.view().active_child(state).filter(|_| self.phase == Phase::Started)
    }

    /// The template's `vars`.
    #[inline]
    #[must_use]
    pub fn vars(&self) -> M::Vars {
        self.body.view().vars()
    }

    /// Sets the template's `vars`, each within its range. The next tick or signal begins by trying `always`.
    pub fn set_vars(&mut self, vars: M::Vars) {
        self.write_vars(|machine| machine.set_vars(vars));
    }

    /// Sets one of them by its name.
    ///
    /// # Errors
    ///
    /// If there is no such variable, or the value has the wrong type.
    pub fn set_var(&mut self, name: &str, value: impl Into<Number>) -> Result<(), VarError> {
        self.write_vars(|machine| machine.set_var(name, value))
    }

    /// The ticks spent in a state, if it is active.
    #[must_use]
    pub fn ticks_in(&self, state: <M as Machine>::State) -> Option<u64> {
        self.body.view().ticks_in(state).filter(|_| self.phase == Phase::Started)
    }

    /// The nodes of the active states' behaviors that are running, a parent before its children.
    #[cfg(feature = "behavior")]
    pub fn running_nodes(&self) -> impl Iterator<Item = fsm_runtime::behavior::NodeInfo<'_>> {
        self.body.view().running_nodes()
    }

    /// The template's `data`.
    #[inline]
    #[must_use]
    pub fn data(&self) -> &M::Data {
        self.body.view().data()
    }

    /// The template's `data`, for changing it.
    pub fn data_mut(&mut self) -> &mut M::Data {
        self.body.data_mut()
    }

    /// The `data` of the states that are active or paused.
    #[must_use]
    pub fn state_data(&self) -> &M::StateData {
        self.body.view().state_data()
    }
}

impl<M: CompiledMachine + Chart<Body = Driver<TemplateOf<M>>>> Default for StateMachine<M>
where
    Setup<M>: Default,
{
    fn default() -> Self {
        Self::new(Setup::default())
    }
}

macro_rules! compared {
    ($($component:ident),*) => {$(
        /// Two are equal if their machines will behave alike.
        impl<C: Chart<Body: PartialEq>> PartialEq for $component<C> {
            fn eq(&self, other: &Self) -> bool {
                *self.body == *other.body
            }
        }

        impl<C: Chart<Body: Eq>> Eq for $component<C> {}

        impl<C: Chart<Body: Hash>> Hash for $component<C> {
            fn hash<H: Hasher>(&self, state: &mut H) {
                self.body.hash(state);
            }
        }
    )*};
}

compared!(StateMachine, GlobalMachine);
