//! What the plugin needs of a template, compiled or loaded.

pub(crate) mod context;
pub(crate) mod shared_param;
pub(crate) mod takes;

use std::fmt::Debug;

use bevy_app::App;
use bevy_ecs::schedule::InternedScheduleLabel;
use bevy_ecs::system::{SystemParam, SystemParamItem};
use fsm_runtime::drive::{Driver, Engine, Readable};
use fsm_runtime::{CompiledMachine, Signal, State, TemplateId, TemplateOf};

use crate::StateMachine;

pub(crate) type TemplatesOf<'w, 's, C> = SystemParamItem<'w, 's, <C as Chart>::Templates>;

type Compiled<C> =
    (TemplateId, <C as Chart>::Engine, fn(Driver<<C as Chart>::Engine>) -> <C as Chart>::Body);

/// What a [`StateMachine`](crate::StateMachine) runs: a machine from [`fsm!`](crate::fsm) whose data
/// and signals are `Send` and `Sync`, or `Loaded` for templates that are assets.
pub trait Chart: Sized + Send + Sync + 'static {
    /// A state: the generated enum, or a name.
    type State: Clone + Debug + Send + Sync;
    /// A signal: the generated enum, or `NamedSignal`.
    type Signal: Signal + Send + Sync;

    #[doc(hidden)]
    type Engine: Engine + Readable<Machine: 'static> + 'static;
    /// What the component keeps.
    #[doc(hidden)]
    type Body: Send + Sync;
    /// Where its machines find their templates.
    #[doc(hidden)]
    type Templates: SystemParam + 'static;
    #[cfg(feature = "inspect")]
    #[doc(hidden)]
    type Catalog: crate::inspect::catalog::Catalog<Self::Engine>;

    /// The ticks in a second that its delays were written for.
    #[doc(hidden)]
    #[must_use]
    fn tick_rate() -> Option<f64> {
        None
    }

    /// Nothing, while the template is still loading.
    #[doc(hidden)]
    fn machine(body: &Self::Body) -> Option<&Driver<Self::Engine>>;

    #[doc(hidden)]
    fn machine_mut(body: &mut Self::Body) -> Option<&mut Driver<Self::Engine>>;

    #[doc(hidden)]
    fn owned(state: <Self::Engine as Readable>::State<'_>) -> Self::State;

    #[doc(hidden)]
    fn name(state: &Self::State) -> &str;

    /// For a compiled chart, its template and how to make the component of one of its machines.
    #[doc(hidden)]
    #[must_use]
    fn compiled() -> Option<Compiled<Self>> {
        None
    }

    /// The name that a machine answers to if it was given none.
    #[doc(hidden)]
    fn default_name(body: &Self::Body) -> Option<&str>;

    #[doc(hidden)]
    fn try_clone(body: &Self::Body) -> Option<Self::Body>;

    /// Replaces the bits of each entity in its data.
    #[doc(hidden)]
    fn map_entities(_: &mut Self::Body, _map: &mut dyn FnMut(u64) -> u64) {}

    /// Whether it comes from a scene, and is waiting for its template.
    #[doc(hidden)]
    #[must_use]
    fn is_being_restored(_: &Self::Body) -> bool {
        false
    }

    /// Ends that wait for a machine that is being removed, if the template is there or will never be.
    #[doc(hidden)]
    fn restore_removed(_: &mut StateMachine<Self>, _: &mut TemplatesOf<'_, '_, Self>) {}

    /// Adds what only this kind of chart needs.
    #[doc(hidden)]
    fn install(_: &mut App, _: InternedScheduleLabel) {}
}

impl<M: CompiledMachine<OwnSignal: Signal + Send + Sync> + Send + Sync + 'static> Chart for M {
    type State = M::State;
    type Signal = M::OwnSignal;
    type Engine = TemplateOf<M>;
    type Body = Driver<TemplateOf<M>>;
    type Templates = ();
    #[cfg(feature = "inspect")]
    type Catalog = crate::inspect::catalog::OneTemplate;

    fn tick_rate() -> Option<f64> {
        TemplateOf::<M>::default().tick_rate()
    }

    fn compiled() -> Option<Compiled<Self>> {
        Some((TemplateOf::<M>::default().into(), TemplateOf::default(), std::convert::identity))
    }

    #[inline]
    fn machine(body: &Self::Body) -> Option<&Self::Body> {
        Some(body)
    }

    #[inline]
    fn machine_mut(body: &mut Self::Body) -> Option<&mut Self::Body> {
        Some(body)
    }

    fn default_name(_: &Self::Body) -> Option<&str> {
        Some(M::NAME)
    }

    fn try_clone(body: &Self::Body) -> Option<Self::Body> {
        body.try_clone()
    }

    fn map_entities(body: &mut Self::Body, map: &mut dyn FnMut(u64) -> u64) {
        body.map_entities(map);
    }

    fn owned(state: M::State) -> M::State {
        state
    }

    fn name(state: &M::State) -> &str {
        M::State::NAMES[state.index()]
    }
}
