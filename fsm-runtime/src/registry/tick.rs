//! Advancing time.

use std::num::NonZeroU32;

use fsm_machine::request::TemplateId;
use fsm_machine::{Context, EntityKey, Lent};

use super::runtime::Runtime;
use crate::error::failure::Failures;
use crate::scheduler::machines::Machines;
use crate::scheduler::pool_call::PoolCall;
use crate::scheduler::tick::tick;
use crate::scheduler::tick_state::TickState;

impl<F: Context + ?Sized, E: EntityKey> Runtime<F, E> {
    /// Advances time by one tick. Every machine that is due steps, and then the requests that their
    /// hooks made are carried out.
    ///
    /// # Errors
    ///
    /// The tick is always completed. The error holds every failure that has not been returned yet.
    pub fn tick(&mut self, context: &mut Lent<'_, '_, '_, F>) -> Result<(), Failures<E>> {
        let mut order = self.spare_order.take().unwrap_or_default();
        let result = self
            .run_tick(context, |machines, call, context| tick(machines, call, &mut order, context));
        self.spare_order = Some(order);
        result
    }

    /// Advances time by that many ticks. Those on which every machine only waits take no time.
    ///
    /// # Errors
    ///
    /// As for [`tick`](Self::tick), once all of them are over.
    pub fn advance(
        &mut self,
        mut ticks: u64,
        context: &mut Lent<'_, '_, '_, F>,
    ) -> Result<(), Failures<E>> {
        while ticks > 0 {
            let idle = self.idle_ticks().min(ticks - 1);
            self.tick_state.now += idle;
            if let Err(failures) = self.tick(context) {
                self.tick_state.failures = failures;
            }
            ticks -= idle + 1;
        }
        self.failures_as_result()
    }

    /// Makes a template's machines step only on every `period`th tick, a share of them on each: 6
    /// gives AI at 10 Hz in a game at 60. Signals still reach them at once. Delays still count the
    /// runtime's ticks, and fire on the machine's first turn once they are due.
    ///
    /// For an address this holds for every version of its template, later ones too.
    pub fn set_period(&mut self, template: impl Into<TemplateId>, period: NonZeroU32) {
        let template = template.into();
        record!(self, set_period(&template, period));
        self.pools.set_period(&template.canonical(), period);
    }

    /// Every failure that has not been returned yet.
    pub fn take_failures(&mut self) -> Failures<E> {
        std::mem::take(&mut self.tick_state.failures)
    }

    /// How many of the next ticks would do nothing. A recording and the inspector see every tick.
    fn idle_ticks(&self) -> u64 {
        #[cfg(feature = "save")]
        if self.is_recording() {
            return 0;
        }
        let TickState { observers, families, output, .. } = &self.tick_state;
        let is_busy =
            observers.inspector.is_some() || families.has_work || !output.requests.is_empty();
        let first_due = self.pools.idle_until.iter().copied().min().unwrap_or(u64::MAX);
        if is_busy { 0 } else { first_due.saturating_sub(self.tick_state.now + 1) }
    }

    /// Runs a tick, in which `step` ticks each pool.
    pub(crate) fn run_tick<'r, 'a, 'b>(
        &mut self,
        context: &mut Lent<'r, 'a, 'b, F>,
        mut step: impl FnMut(&mut dyn Machines<F, E>, PoolCall<'_, E>, &mut Lent<'r, 'a, 'b, F>),
    ) -> Result<(), Failures<E>> {
        #[cfg(feature = "inspect")]
        if !self.serve_inspector(context) {
            return Ok(());
        }
        record!(self, tick());
        // A call that has no context may have left children to cancel.
        self.end_call(context);
        self.tick_state.now += 1;
        self.pools.each_due(self.tick_state.now, |entry| {
            #[cfg(feature = "load")]
            entry.shrink_if_sparse(&mut self.directory, &self.tick_state, self.tick_state.now - 1);
            let (machines, call) = entry.call(&mut self.tick_state);
            step(machines, call, context);
        });
        self.end_call(context);
        self.failures_as_result()
    }

    #[inline]
    fn failures_as_result(&mut self) -> Result<(), Failures<E>> {
        if self.tick_state.failures.is_empty() { Ok(()) } else { Err(self.take_failures()) }
    }
}
