//! What every hook can see and ask for, in either engine.

use core::cell::Cell;
use core::fmt;
use core::fmt::Debug;
use core::ops::Range;

use fsm_core::{Cells, Listeners, Shape, StateId, Time, TransitionId, View};

use crate::entity::EntityKey;

/// Where a machine's registry requests go, and the failures that do not stop it.
#[doc(hidden)]
pub trait RequestSink<E> {
    #[cfg(feature = "std")]
    fn send(&mut self, request: crate::request::kind::Request<E>);

    /// Those of these states that are active or paused in the view are about to be exited.
    fn report_exits(&mut self, _states: Range<StateId>, _before: View<'_, dyn Cells + '_>) {}

    fn report(&mut self, spent: fsm_core::BudgetSpent);

    fn is_runtime(&self) -> bool;
}

/// Tells the sink of a machine that has children what a transition is about to exit.
#[cold]
#[inline(never)]
pub(crate) fn report_exits<E>(
    &shape: &Shape<'_>,
    cells: &dyn Cells,
    transition: TransitionId,
    sink: &mut dyn RequestSink<E>,
) {
    let before = View { shape, cells, now: 0 };
    if let Some(states) = before.exited_by(transition) {
        sink.report_exits(states, before);
    }
}

/// The domain of a jump. The sink of a machine that has children is told what that is about to exit.
pub(crate) fn begin_jump<E>(
    &shape: &Shape<'_>,
    cells: &dyn Cells,
    target: StateId,
    sink: Option<&mut (dyn RequestSink<E> + '_)>,
) -> StateId {
    let before = View { shape, cells, now: 0 };
    let domain = before.jump_domain(target);
    if let Some(sink) = sink {
        sink.report_exits(shape.inside(domain), before);
    }
    domain
}

/// What a machine's owner lends it for one call.
pub struct CallEnv<'a, E> {
    #[doc(hidden)]
    pub time: Time,
    #[doc(hidden)]
    pub entity: Option<&'a E>,
    #[doc(hidden)]
    pub sink: &'a mut dyn RequestSink<E>,
    /// Whether the sink wants to know of exits. It may come to in the middle of the call.
    #[doc(hidden)]
    pub has_children: &'a Cell<bool>,
    #[doc(hidden)]
    pub listeners: Listeners<'a>,
}

impl<E> Debug for CallEnv<'_, E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("CallEnv").field("time", &self.time).finish_non_exhaustive()
    }
}

/// The machine whose hook is running: its entity, its time, and its way to the registries.
///
/// Hooks reach these methods through `cx.fsm`. Requests are queued, and carried out in order before
/// the outer call returns. A machine that makes one outside a runtime stops with
/// [`Fault::NoRuntime`](fsm_core::Fault::NoRuntime).
///
/// ```
/// # use fsm_runtime::{Runtime, fsm};
/// # fsm! { Door for () { initial: Shut, endless: true, states: [
/// #     { name: Shut, transitions: [{ on: Push, to: Open }] },
/// #     { name: Open, transitions: [{ after: 20, to: Shut }] },
/// # ] } }
/// fsm! {
///     Key for () {
///         entity: u32,
///         initial: Turned,
///         states: [{ name: Turned, on_enter: |cx| cx.fsm.emit_local("door", "Push"), final: true }],
///     }
/// }
///
/// let mut runtime = Runtime::<(), u32>::new();
/// let door = runtime.init_as(7, "door", Door::TEMPLATE, &mut ())?;
/// runtime.init_as(7, "key", Key::TEMPLATE, &mut ())?;
/// assert_eq!(runtime.get(door)?.state(), DoorState::Open);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Caller<'a, E = ()> {
    pub(crate) entity: Option<&'a E>,
    pub(crate) ticks: u64,
    #[cfg_attr(not(feature = "std"), expect(dead_code))]
    pub(crate) state: HookState<'a>,
    pub(crate) sink: &'a mut dyn RequestSink<E>,
}

/// The state that a hook is listed on.
#[derive(Clone, Copy)]
#[cfg_attr(not(feature = "std"), expect(dead_code))]
pub(crate) enum HookState<'a> {
    Known(StateId),
    /// States that exclude each other share their clocks, and in generated code their hooks too.
    WithClock(u32, &'a Shape<'a>, &'a dyn Cells),
}

#[cfg(feature = "std")]
impl HookState<'_> {
    /// A region has the clock of its parent, which comes first.
    pub(crate) fn id(self) -> StateId {
        match self {
            Self::Known(state) => state,
            Self::WithClock(clock, &shape, cells) => {
                let view = View { shape, cells, now: 0 };
                let mut states = (0..shape.nodes.len()).map(StateId::new);
                states
                    .find(|&it| shape.node(it).clock == clock && view.is_active(it))
                    .unwrap_or_default()
            }
        }
    }
}

impl<E> Caller<'_, E> {
    /// The entity that the machine is bound to. A global or standalone machine has none.
    #[inline]
    #[must_use]
    pub fn entity(&self) -> Option<E>
    where
        E: EntityKey,
    {
        self.entity.cloned()
    }

    /// The ticks spent in the state that the hook is listed on. The template's own hooks get those
    /// of the first active leaf.
    #[inline]
    #[must_use]
    pub fn ticks_in_state(&self) -> u64 {
        self.ticks
    }

    /// Whether the machine is in a runtime, and so can make requests.
    #[inline]
    #[must_use]
    pub fn in_runtime(&self) -> bool {
        self.sink.is_runtime()
    }
}

impl<E> Debug for Caller<'_, E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Caller").field("ticks", &self.ticks).finish_non_exhaustive()
    }
}
