//! What the host can send to running machines: signals, jumps and the values of variables.

use std::convert::Infallible;
use std::hint::black_box;

use fsm_core::{Input, Number, Trail};
use fsm_machine::request::{Key, Target, Template, TemplateId};
use fsm_machine::{Context, EntityKey, Lent, Signal, StateName, hand_over};

use super::runtime::Runtime;
use crate::error::Error;
use crate::scheduler::stepper::Incident;

impl<F: Context + ?Sized, E: EntityKey> Runtime<F, E> {
    /// Sends a signal to a machine, and tells whether a transition took it or `defer` kept it.
    ///
    /// # Errors
    ///
    /// If no such machine is running, it is suspended, or the signal is [`Undeliverable`](fsm_machine::Undeliverable).
    #[inline]
    pub fn emit<'t>(
        &mut self,
        target: impl Into<Target<'t, E>>,
        signal: impl Signal,
        context: &mut Lent<'_, '_, '_, F>,
    ) -> Result<bool, Error<E>> {
        let target = target.into();
        record!(self, emit(&target, &signal));
        let is_taken = hand_over(
            signal,
            #[cfg_attr(not(debug_assertions), inline(always))]
            |signal| self.deliver(target, signal, context),
        )?;
        self.end_call(context);
        Ok(is_taken)
    }

    /// Whether a transition would take a signal at once. One that would only be kept does not count. It changes
    /// nothing, so a guard that would draw or run a command counts as passing.
    ///
    /// # Errors
    ///
    /// As for [`emit`](Self::emit), and if a guard panics.
    pub fn can<'t>(
        &mut self,
        target: impl Into<Target<'t, E>>,
        signal: &impl Signal,
        context: &mut Lent<'_, '_, '_, F>,
    ) -> Result<bool, Error<E>> {
        let Key { pool, slot } = self.locate_unsuspended(target.into())?;
        self.pools[pool].can(slot, signal, context, self.tick_state.now)
    }

    /// Sends a signal to every running machine of a template, and tells how many took or kept it. For an
    /// address, that includes machines of its earlier versions.
    ///
    /// # Errors
    ///
    /// If an address has neither a template nor machines, or the signal is
    /// [`Undeliverable`](fsm_machine::Undeliverable).
    #[expect(clippy::needless_pass_by_value, reason = "signals are sent by value everywhere")]
    pub fn broadcast(
        &mut self,
        template: impl Into<TemplateId>,
        signal: impl Signal,
        context: &mut Lent<'_, '_, '_, F>,
    ) -> Result<usize, Error<E>> {
        let template = template.into();
        record!(self, broadcast(&template, &signal));
        // The machines of one version may have taken a signal that those of another refuse.
        let taken = self.deliver_to_all(&template, &signal, context);
        self.end_call(context);
        taken
    }

    /// Sends a machine to a state, with the exits and the entries on the way. It keeps its name and its handle, and the
    /// states that it need not leave.
    ///
    /// # Errors
    ///
    /// If no such machine is running or it is suspended, if it has no such state, or if that would enter a state that needs
    /// what only a transition can give it.
    #[expect(clippy::needless_pass_by_value, reason = "states are given by value everywhere")]
    pub fn go_to<'t>(
        &mut self,
        target: impl Into<Target<'t, E>>,
        state: impl StateName,
        context: &mut Lent<'_, '_, '_, F>,
    ) -> Result<(), Error<E>> {
        let (target, state) = (target.into(), state.state_name());
        record!(self, go_to(&target, state));
        let key = self.locate_unsuspended(target)?;
        let machines = &self.pools[key.pool].machines;
        let state = machines.labels().jump_target(state, &machines.view(key.slot, 0));
        self.command(key, Input::GoTo(state.map_err(Error::Place)?), context);
        self.end_call(context);
        Ok(())
    }

    /// Sets one of the template's `vars` in a machine, running or suspended, within its range. No hook runs: the next
    /// tick or signal begins by trying `always`. A machine that breaks its `never` stops, as a [failure](Self#failures).
    ///
    /// # Errors
    ///
    /// If there is no such machine or variable, or the value has the wrong type.
    pub fn set_var<'t>(
        &mut self,
        target: impl Into<Target<'t, E>>,
        name: &str,
        value: impl Into<Number>,
    ) -> Result<(), Error<E>> {
        let (target, value) = (target.into(), value.into());
        record!(self, set_var(&target, name, value));
        self.write_var(self.locate(target)?, name, value)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn deliver(
        &mut self,
        target: Target<'_, E>,
        signal: &dyn Signal,
        context: &mut Lent<'_, '_, '_, F>,
    ) -> Result<bool, Error<E>> {
        let Key { pool, slot } = self.locate(target)?;
        let entry = &mut self.pools[pool];
        if entry.slots.suspended.contains(slot) {
            std::hint::cold_path();
            return Err(Error::Suspended(self.tick_state.name_of(entry.slots.record(slot))));
        }
        let (machines, call) = entry.call(&mut self.tick_state);
        Ok(machines.emit(slot..slot + 1, signal, context, call).map_err(Error::Undeliverable)? > 0)
    }

    pub(crate) fn deliver_to_all(
        &mut self,
        template: &TemplateId,
        signal: &dyn Signal,
        context: &mut Lent<'_, '_, '_, F>,
    ) -> Result<usize, Error<E>> {
        let (template, mut taken, mut served) = (template.canonical(), 0, None);
        while let Some(pool) = self.pools.next_of(&template, served) {
            let (entry, mut from) = (&mut self.pools[pool], 0);
            while from as usize <= entry.slots.records.len() {
                let slots = entry.slots.unsuspended_from(from);
                from = slots.end + 1;
                let (machines, call) = entry.call(&mut self.tick_state);
                taken +=
                    machines.emit(slots, signal, context, call).map_err(Error::Undeliverable)?;
            }
            served = Some(pool);
        }
        if let (None, Template::Uses(uses)) = (served, &template)
            && self.pools.catalog.aliases.get(uses).is_none()
        {
            self.load(uses)?;
        }
        Ok(taken)
    }

    /// Gives a machine any input but a signal.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn command(
        &mut self,
        key: Key,
        input: Input<'_, Infallible>,
        context: &mut Lent<'_, '_, '_, F>,
    ) {
        let entry = &mut self.pools[key.pool];
        // A machine that stops needs its record next, and memory fetches that beside the machine.
        black_box(entry.slots.record(key.slot).is_in_use());
        entry.command(key.slot, input, context, &mut self.tick_state);
    }

    /// A machine that sleeps is planned again, since its guards may now pass.
    pub(crate) fn write_var(
        &mut self,
        Key { pool, slot }: Key,
        name: &str,
        value: Number,
    ) -> Result<(), Error<E>> {
        let (entry, now) = (&mut self.pools[pool], self.tick_state.now);
        let written = entry.machines.set_var(slot, name, value);
        let invariant = written.map_err(|problem| entry.var_error(name, problem))?;
        let (machines, mut call) = entry.call(&mut self.tick_state);
        let status = machines.life_mut(slot).status();
        let incident = Incident { status, invariant, labels: machines.labels(), error: None };
        call.tick_state.output.report(Key { pool, slot }, incident, &Trail::default());
        call.take_reports();
        if !entry.slots.suspended.contains(slot) {
            entry.slots.schedule.plan(slot, now, entry.machines.view(slot, now).wake());
        }
        self.unregister_stopped();
        Ok(())
    }

    fn locate_unsuspended(&self, target: Target<'_, E>) -> Result<Key, Error<E>> {
        let key = self.locate(target)?;
        if self.pools[key.pool].slots.suspended.contains(key.slot) {
            return Err(Error::Suspended(self.tick_state.name_of(self.pools.record(key))));
        }
        Ok(key)
    }
}
