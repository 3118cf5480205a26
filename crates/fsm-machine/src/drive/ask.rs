//! Whether a machine would take a signal. Only [`Asked`] is compiled again for each machine.

use fsm_core::{Cause, Life, SignalId, TransitionId, would_take};

use super::view::StateView;
use crate::call::CallEnv;
use crate::standalone::{self, Owner};

/// A machine and a signal, with all that its guards need.
pub(super) trait Asked<E> {
    fn view(&self, now: u64) -> StateView<'_>;

    fn life_mut(&mut self) -> &mut Life;

    /// Runs an [`Input::Guard`](fsm_core::Input::Guard).
    fn is_enabled(&mut self, transition: TransitionId, env: CallEnv<'_, E>) -> bool;
}

pub(super) fn ask<E>(
    mut machine: &mut dyn Asked<E>,
    signal: SignalId,
    now: u64,
    entity: Option<&E>,
) -> bool {
    would_take(
        &mut machine,
        signal,
        |machine, cause, from| listener(machine.view(now), cause, from),
        |machine, transition| {
            let owner = Owner::at(now, entity, None);
            standalone::call(
                machine,
                |it| it.life_mut(),
                owner,
                |it, env| it.is_enabled(transition, env),
            )
            .0
        },
    )
}

/// It is not generic, so no game compiles it.
fn listener(
    machine: StateView<'_>,
    cause: Cause<SignalId>,
    from: TransitionId,
) -> Option<TransitionId> {
    machine.by_id().listener(cause, from)
}
