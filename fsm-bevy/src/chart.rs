//! What the plugin needs of a template, compiled or loaded.

use std::fmt::Debug;

use bevy_app::App;
use bevy_ecs::schedule::InternedScheduleLabel;
use fsm_runtime::__private::{Compiled, StateId};
use fsm_runtime::State;
use fsm_runtime::embedded::{Embedded, Guest};

/// What a [`StateMachine`](crate::StateMachine) runs: a machine from [`fsm!`](crate::fsm) whose data
/// and signals are `Send` and `Sync`, or `Loaded` for templates that are assets.
pub trait Chart: Sized + Send + Sync + 'static {
    /// A state: the generated enum, or a name.
    type State: Clone + Debug + Send + Sync;
    /// A signal: the generated enum, or `NamedSignal`.
    type Signal: Send + Sync;

    #[doc(hidden)]
    type Guest: Guest;
    /// What the component keeps.
    #[doc(hidden)]
    type Body: Send + Sync;
    #[cfg(feature = "inspect")]
    #[doc(hidden)]
    type Catalog: crate::inspect::Catalog<Self>;

    /// The ticks in a second that its delays were written for.
    #[doc(hidden)]
    const TICK_RATE: Option<f64>;

    /// Nothing, while the template is still loading.
    #[doc(hidden)]
    fn machine(body: &Self::Body) -> Option<&Embedded<Self::Guest>>;

    #[doc(hidden)]
    fn machine_mut(body: &mut Self::Body) -> Option<&mut Embedded<Self::Guest>>;

    #[doc(hidden)]
    fn state(machine: &Embedded<Self::Guest>, state: StateId) -> Self::State;

    #[doc(hidden)]
    fn name(state: &Self::State) -> &str;

    /// Adds what only this kind of chart needs.
    #[doc(hidden)]
    fn install(_: &mut App, _: InternedScheduleLabel) {}
}

impl<M: Compiled<Signal: Send + Sync> + Send + Sync + 'static> Chart for M {
    type State = M::State;
    type Signal = M::Signal;
    type Guest = M;
    type Body = Embedded<M>;
    #[cfg(feature = "inspect")]
    type Catalog = crate::inspect::Single;

    const TICK_RATE: Option<f64> = M::TICK_RATE;

    #[inline]
    fn machine(body: &Embedded<M>) -> Option<&Embedded<M>> {
        Some(body)
    }

    #[inline]
    fn machine_mut(body: &mut Embedded<M>) -> Option<&mut Embedded<M>> {
        Some(body)
    }

    fn state(_: &Embedded<M>, state: StateId) -> M::State {
        M::State::ALL[state.index() - 1]
    }

    fn name(state: &M::State) -> &str {
        M::State::NAMES[state.index()]
    }
}
