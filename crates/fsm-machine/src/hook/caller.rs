//! What every hook can see and ask for, in either engine.

use core::fmt;
use core::fmt::Debug;

use fsm_core::{Cells, Shape, StateId};

use super::entity::EntityKey;
use crate::call::RequestSink;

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
