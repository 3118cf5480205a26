//! The machines of one template. The pool's type is erased, and never the machine's.

use std::any::Any;
use std::convert::Infallible;

use fsm_core::{CellKind, Input, Wake};

use super::Error;
use super::desk::{Desk, Sender};
use super::engine::{Engine, Fits};
use super::pools::Header;
use super::schedule::{BLOCK, Batch};
use super::slots::{Slots, push};
use super::source::Order;
use crate::caller::Link;
use crate::labels::Labels;
use crate::machine::Outcome;
use crate::{Context, Entity, Lent, Signal};

/// All of a pool but its machines, for the length of one call.
pub(super) struct Visit<'a, E> {
    pub(super) header: &'a Header,
    pub(super) slots: &'a mut Slots<E>,
    pub(super) desk: &'a mut Desk<E>,
}

/// A pool's machines, as the runtime sees them.
pub(super) trait Machines<F: Context + ?Sized, E>: Any + Send {
    fn labels(&self) -> &dyn Labels;

    /// Puts a machine in a free slot, or changes nothing.
    fn create(&mut self, slot: usize, order: Order, seed: u64, now: u64) -> Result<(), Error<E>>;

    fn destroy(&mut self, slot: u32);

    /// Starts or cancels a machine.
    fn command(
        &mut self,
        slot: u32,
        input: Input<'_, Infallible>,
        context: &mut Lent<'_, '_, '_, F>,
        visit: Visit<'_, E>,
    );

    /// Sends a signal to one machine, or to all that are not suspended. Tells how many took it.
    fn emit(
        &mut self,
        slot: Option<u32>,
        signal: &dyn Signal,
        context: &mut Lent<'_, '_, '_, F>,
        visit: Visit<'_, E>,
    ) -> usize;

    fn tick(&mut self, context: &mut Lent<'_, '_, '_, F>, visit: Visit<'_, E>);

    fn cell(&self, slot: u32, kind: CellKind, index: u32) -> u64;

    fn wake(&self, slot: u32, now: u64) -> Wake;

    fn age(&mut self, slot: u32, ticks: u64);
}

/// How many groups the machines of a block are sorted into, by their state.
const GROUPS: usize = 16;

pub(super) struct Pool<F: Context + ?Sized, E, G: Engine<F, E>> {
    pub(super) engine: G,
    pub(super) machines: Vec<Option<G::Machine>>,
    scratch: G::Scratch,
    /// The slots of the block that is being served, by group.
    groups: [Vec<u32>; GROUPS],
}

impl<F: Context + ?Sized, E: Entity, G: Engine<F, E>> Machines<F, E> for Pool<F, E, G> {
    fn labels(&self) -> &dyn Labels {
        self.engine.labels()
    }

    fn create(&mut self, slot: usize, order: Order, seed: u64, now: u64) -> Result<(), Error<E>> {
        let Order { template, seed: own_seed, states, data } = order;
        let mut machine = self.engine.create(data, own_seed.unwrap_or(seed)).ok_or_else(|| {
            Error::TemplateNotFound {
                uses: template.to_string(),
                reason: "it needs its data".into(),
            }
        })?;
        if let Some(states) = states {
            let names = &mut states.iter().map(|(name, ticks)| (name.as_str(), *ticks));
            let place = &mut |states: &[_]| self.engine.place(&mut machine, now, states);
            self.engine.labels().place_by_name(names, place).map_err(Error::Place)?;
        }
        match self.machines.get_mut(slot) {
            Some(vacant) => *vacant = Some(machine),
            None => _ = push(&mut self.machines, Some(machine)),
        }
        Ok(())
    }

    fn destroy(&mut self, slot: u32) {
        self.machines[slot as usize] = None;
    }

    fn command(
        &mut self,
        slot: u32,
        input: Input<'_, Infallible>,
        context: &mut Lent<'_, '_, '_, F>,
        mut visit: Visit<'_, E>,
    ) {
        self.serve(slot, input.map(|never| match *never {}), context, &mut visit);
    }

    fn emit(
        &mut self,
        slot: Option<u32>,
        signal: &dyn Signal,
        context: &mut Lent<'_, '_, '_, F>,
        mut visit: Visit<'_, E>,
    ) -> usize {
        let Some(signal) = self.engine.resolve(signal) else { return 0 };
        let slots = slot
            .map_or(0..u32::try_from(self.machines.len()).unwrap_or(u32::MAX), |slot| {
                slot..slot + 1
            });
        let takes = |&slot: &u32| self.serve(slot, Input::Signal(&signal), context, &mut visit);
        slots.filter(takes).count()
    }

    fn tick(&mut self, context: &mut Lent<'_, '_, '_, F>, mut visit: Visit<'_, E>) {
        let (is_observed, mut batches) = (visit.desk.observers.are_listening(), Batch::NONE);
        let mut groups = std::mem::take(&mut self.groups);
        for block in 0..visit.slots.schedule.blocks() {
            let count = visit.slots.schedule.take(block, &mut batches);
            if count == 0 {
                continue;
            }
            self.group(&batches[..count], &visit, &mut groups);
            for group in &mut groups {
                for slot in group.drain(..) {
                    if is_observed {
                        self.serve(slot, Input::Tick, context, &mut visit);
                    } else {
                        self.step(slot, Input::Tick, context, &mut visit, false);
                    }
                }
            }
        }
        self.groups = groups;
    }

    fn cell(&self, slot: u32, kind: CellKind, index: u32) -> u64 {
        self.machines[slot as usize]
            .as_ref()
            .map_or(0, |machine| self.engine.cell(machine, kind, index))
    }

    fn wake(&self, slot: u32, now: u64) -> Wake {
        let machine = self.machines[slot as usize].as_ref();
        machine.map(|machine| self.engine.wake(machine, now)).unwrap_or_default()
    }

    fn age(&mut self, slot: u32, ticks: u64) {
        if let Some(machine) = &mut self.machines[slot as usize] {
            self.engine.age(machine, ticks);
        }
    }
}

impl<F: Context + ?Sized, E: Entity, G: Engine<F, E>> Pool<F, E, G> {
    pub(super) fn new(engine: G) -> Self {
        Self { scratch: engine.scratch(), engine, machines: Vec::new(), groups: Default::default() }
    }

    /// Machines in one state run the same branches, so serving them in a row is what predicts well.
    #[inline]
    fn group(&self, batches: &[Batch], visit: &Visit<'_, E>, groups: &mut [Vec<u32>; GROUPS]) {
        let room = self.machines.len().min(BLOCK as usize);
        for group in &mut *groups {
            group.reserve(room);
        }
        for slot in batches.iter().flat_map(|batch| batch.iter()) {
            if let Some(machine) = &self.machines[slot as usize]
                && !visit.slots.suspended.contains(slot)
            {
                let state = self.engine.cell(machine, CellKind::Lane, 0);
                groups[usize::from(state.to_le_bytes()[0]) % GROUPS].push(slot);
            }
        }
    }

    /// Steps a machine, off the hot path of a tick.
    #[inline(never)]
    fn serve(
        &mut self,
        slot: u32,
        input: Input<'_, G::Signal<'_>>,
        context: &mut Lent<'_, '_, '_, F>,
        visit: &mut Visit<'_, E>,
    ) -> bool {
        let is_observed = visit.desk.observers.are_listening();
        let is_heard = matches!(input, Input::Cancel) || !visit.slots.suspended.contains(slot);
        is_heard && self.step(slot, input, context, visit, is_observed)
    }

    #[inline(always)]
    #[expect(clippy::inline_always, reason = "the tick's loop knows the input and the observer")]
    fn step(
        &mut self,
        slot: u32,
        input: Input<'_, G::Signal<'_>>,
        context: &mut Lent<'_, '_, '_, F>,
        visit: &mut Visit<'_, E>,
        is_observed: bool,
    ) -> bool {
        let Some(machine) = &mut self.machines[slot as usize] else { return false };
        let Visit { header, slots, desk } = visit;
        let (record, is_tick) = (slots.record(slot), matches!(input, Input::Tick));
        let is_new = matches!(input, Input::Start | Input::Placed);
        let now = if is_tick { desk.now } else { slots.time(slot, desk.now) };
        let mut observe = |taken| {
            let transition = self.engine.labels().describe(taken);
            desk.observers.tell(&header.observation(
                slot,
                record,
                &desk.names,
                desk.now,
                transition,
            ));
        };
        let link = Link {
            now,
            entity: record.entity.as_ref().and_then(Fits::from_runtime),
            post: &mut Sender { requests: &mut desk.requests, names: &desk.names, record },
            observer: if is_observed { Some(&mut observe) } else { None },
        };
        let Outcome { acted, error } =
            self.engine.step(machine, &mut self.scratch, input, context, link);
        let status = G::status(machine);
        if error.is_some() || !status.is_running() {
            desk.report(header.key(slot), record, status, error);
        }
        if acted || is_new {
            slots.schedule.plan(slot, now, self.engine.wake(machine, now));
        } else if is_tick
            && !slots.schedule.is_polling(slot)
            && self.engine.wake(machine, now).ticks() == Some(1)
        {
            slots.schedule.look_again(slot);
        }
        acted
    }
}
