//! One pool, with the type of its machines erased.

use std::any::Any;
use std::convert::Infallible;

use fsm_core::{Input, StateId};
use fsm_machine::request::{Handle, StartRequest};
use fsm_machine::{Context, EntityKey, Lent, Runnable, Signal, TemplateOf, VarError};
use smol_str::SmolStr;

use super::directory::Directory;
use crate::error::Error;
use crate::scheduler::header::Header;
use crate::scheduler::machines::{Machines, NewMachine, NotCreated};
use crate::scheduler::pool::Pool;
use crate::scheduler::pool_call::PoolCall;
use crate::scheduler::report::catch;
use crate::scheduler::slots::Slots;
use crate::scheduler::tick_state::TickState;

pub(crate) struct Entry<F: Context + ?Sized, E> {
    pub(crate) header: Header,
    pub(crate) slots: Slots<E>,
    pub(crate) machines: Box<dyn Machines<F, E>>,
}

impl<F: Context + ?Sized, E> Entry<F, E> {
    pub(crate) fn call<'a>(
        &'a mut self,
        tick_state: &'a mut TickState<E>,
    ) -> (&'a mut dyn Machines<F, E>, PoolCall<'a, E>) {
        (&mut *self.machines, PoolCall { header: &self.header, slots: &mut self.slots, tick_state })
    }
}

impl<F: Context + ?Sized, E: EntityKey> Entry<F, E> {
    pub(crate) fn compiled<M: Runnable<F, E>>(&self) -> Option<&Pool<F, E, TemplateOf<M>>> {
        (&*self.machines as &dyn Any).downcast_ref()
    }

    pub(crate) fn compiled_mut<M: Runnable<F, E>>(
        &mut self,
    ) -> Option<&mut Pool<F, E, TemplateOf<M>>> {
        (&mut *self.machines as &mut dyn Any).downcast_mut()
    }

    /// Puts a machine in the next free slot, or leaves that empty. It takes the request's data.
    #[inline]
    pub(crate) fn create(
        &mut self,
        request: &mut StartRequest,
        seed: u64,
        now: u64,
    ) -> Result<(), Error<E>> {
        let states = match &request.states {
            Some(states) => Some(self.find_states(states)?),
            None => None,
        };
        let (data, seed) = (request.data.take(), request.seed.unwrap_or(seed));
        let new = NewMachine { seed, states: states.as_deref(), vars: &request.vars, now };
        let data = data.unwrap_or_else(|| Box::new(()));
        let created = self.machines.create(self.slots.next_free(), data, &new);
        created.map_err(|problem| self.not_created(request, problem))
    }

    /// Gives a name to the machine that has been put in the next free slot.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn name_machine(
        &mut self,
        entity: Option<E>,
        name: &str,
        directory: &mut Directory<E>,
        tick_state: &mut TickState<E>,
    ) -> (u32, Handle) {
        let (slot, record) = self.slots.occupy(entity, tick_state.names.acquire(name));
        let handle = self.header.handle(slot, record);
        tick_state.trace(record, &"starts");
        directory.insert(self.header.key(slot), record);
        (slot, handle)
    }

    /// Gives a machine any input but a signal.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn command(
        &mut self,
        slot: u32,
        input: Input<'_, Infallible>,
        context: &mut Lent<'_, '_, '_, F>,
        tick_state: &mut TickState<E>,
    ) {
        let (machines, call) = self.call(tick_state);
        if input.is_beginning() && call.slots.schedule.has_turns() {
            machines.life_mut(slot).leave_proof();
        }
        machines.command(slot, input, context, call);
    }

    /// Whether a transition would take a signal at once. The slot is in use, and not suspended.
    pub(crate) fn can(
        &mut self,
        slot: u32,
        signal: &dyn Signal,
        context: &mut Lent<'_, '_, '_, F>,
        now: u64,
    ) -> Result<bool, Error<E>> {
        let life = *self.machines.life_mut(slot);
        let answer =
            catch(|| self.machines.can(slot, signal, context, (now, self.slots.record(slot))));
        // A guard that panics here leaves no step half done, so the machine runs on.
        *self.machines.life_mut(slot) = life;
        answer?.map_err(Error::Undeliverable)
    }

    fn find_states(&self, states: &[(SmolStr, u64)]) -> Result<Vec<(StateId, u64)>, Error<E>> {
        let states = &mut states.iter().map(|(name, ticks)| (name.as_str(), *ticks));
        self.machines.labels().find_states(states).map_err(Error::Place)
    }

    #[cold]
    fn not_created(&self, request: &StartRequest, problem: NotCreated<'_>) -> Error<E> {
        match problem {
            NotCreated::NeedsData => Error::TemplateNotFound {
                uses: request.template.to_string(),
                reason: "it needs its data".into(),
            },
            NotCreated::Var(name, problem) => self.var_error(name, problem),
            NotCreated::Place(error) => Error::Place(self.machines.labels().name_states(error)),
        }
    }

    #[cold]
    pub(crate) fn var_error(&self, name: &str, problem: VarError) -> Error<E> {
        Error::Var { template: self.header.template.name().into(), name: name.into(), problem }
    }

    /// Rebuilds the schedule from the machines themselves, between two ticks.
    pub(crate) fn reschedule(&mut self, now: u64) {
        let mut schedule = std::mem::take(&mut self.slots.schedule);
        schedule.restart(now);
        for slot in self.slots.occupied().filter(|&slot| !self.slots.suspended.contains(slot)) {
            schedule.plan(slot, now, self.machines.view(slot, now).wake());
        }
        self.slots.schedule = schedule;
    }
}
