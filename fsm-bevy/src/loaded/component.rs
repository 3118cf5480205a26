//! What only the component of a loaded machine has.

use bevy_asset::Handle;
use fsm_runtime::{Number, VarError};

use super::body::{Body, Source};
use crate::component::Phase;
use crate::{Loaded, MachineTemplate, StateMachine, Vocabulary};

impl<V: Vocabulary> StateMachine<Loaded<V>> {
    /// A machine that follows changes to its template. It starts when it is inserted, or if the template is still loading,
    /// with the first tick or signal after that. Signals that come before then wait for it.
    #[must_use]
    pub fn load(template: Handle<MachineTemplate>) -> Self {
        Self::with_body(Body::new(Source::Handle(template)), Phase::Unseeded)
    }

    /// Seeds the generator that `chance` draws from, in a machine that has not started.
    #[must_use]
    pub fn seed(mut self, seed: u64) -> Self {
        self.body.seed = Some(seed);
        self
    }

    /// Gives one of the template's `vars` another start value, in a machine that has not started. If the template has
    /// no such variable of that type, that is logged, and the machine waits for a version that has.
    #[must_use]
    pub fn with_var(mut self, name: &str, value: impl Into<Number>) -> Self {
        self.body.set_start_value(name, value.into());
        self
    }

    /// Sets one of the template's `vars`, within its range. The next tick or signal begins by trying `always`. While the
    /// template is loading, this does what [`with_var`](Self::with_var) does.
    ///
    /// # Errors
    ///
    /// If there is no such variable, or the value has the wrong type.
    pub fn set_var(&mut self, name: &str, value: impl Into<Number>) -> Result<(), VarError> {
        self.write_vars(|body| {
            if let Some(machine) = &mut body.machine {
                return machine.set_var(name, value);
            }
            body.set_start_value(name, value.into());
            Ok(())
        })
    }

    /// The child of a state that is active, if that state is active and not parallel.
    #[must_use]
    pub fn active_child(&self, state: &str) -> Option<&str> {
        self.started()?.view().active_child(state)
    }

    /// The first active leaf, once the machine has started.
    #[must_use]
    pub fn state(&self) -> Option<&str> {
        Some(self.started()?.view().state())
    }

    /// Whether a state is active. A paused one is not.
    #[must_use]
    pub fn is_in(&self, state: &str) -> bool {
        self.ticks_in(state).is_some()
    }

    /// The ticks spent in a state, if it is active.
    #[must_use]
    pub fn ticks_in(&self, state: &str) -> Option<u64> {
        self.started()?.view().ticks_in(state)
    }
}
