//! Asking after the futures of a machine's active states.

use fsm_core::View;

use super::traits::Awaited;
use super::traits::Compiled;

/// Those that are pending. The future of a paused state waits until that is resumed.
#[inline]
pub(super) fn pending<'a, M: Compiled<Signal: 'a>>(
    cells: &'a M::Cells,
    data: &'a M::StateData,
) -> impl Iterator<Item = &'a dyn Awaited<M::Signal>> + use<'a, M> {
    let view = View { shape: *M::SHAPE, cells, now: 0 };
    let active = M::FUTURES.iter().enumerate().filter(move |&(_, &state)| view.is_active(state));
    active.filter_map(|(place, _)| M::future(data, place)).filter(|it| it.is_pending())
}

/// Polls each that has been woken, until one gives its signal. That has to be handled before any other is taken, since it
/// may leave their states. The oldest goes first, so that none can starve another.
pub fn next_result<M: Compiled>(cells: &M::Cells, data: &M::StateData) -> Option<M::Signal> {
    let mut from = 0;
    loop {
        let woken = pending::<M>(cells, data).filter(|it| it.is_woken() && it.serial() >= from);
        let oldest = woken.min_by_key(|it| it.serial())?;
        if let Some(signal) = oldest.poll() {
            return Some(signal);
        }
        from = oldest.serial() + 1;
    }
}
