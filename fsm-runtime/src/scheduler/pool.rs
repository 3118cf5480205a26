//! The machines of one template. The pool's type is erased, and never the machine's.
//!
//! What is generic over the engine is compiled again for each of a game's machines, and in a debug build so is every
//! adapter that it hands a closure to. So that code is kept small, and uses plain loops and matches.

use std::any::Any;
use std::convert::Infallible;
use std::hint::black_box;
use std::marker::PhantomData;
use std::ops::Range;

use fsm_core::{CellKind, Input, Life, Number, StateId, Wake};
use fsm_machine::drive::{RunsWith, StateView};
use fsm_machine::{Context, EntityKey, Lent, PlaceError, Signal, Undeliverable, VarError};

use super::batch::Batch;
use super::column::push;
use super::machines::{Machines, NewMachine, NotCreated};
use super::order::Order;
use super::pool_call::PoolCall;
use super::record::Record;
use super::schedule::{BLOCK, BlockSchedule, DuePages};
use super::spares::Spares;
use super::stepper::Stepper;
#[cfg(feature = "parallel")]
use super::threads::{Lender, Workers};

pub(crate) struct Pool<F: Context + ?Sized, E, G: RunsWith<F, E>> {
    pub(crate) types: PhantomData<fn(&F, E)>,
    pub(crate) engine: G,
    pub(crate) machines: Vec<Option<G::Machine>>,
    spares: Spares<G::Machine>,
    scratch: G::Scratch,
    #[cfg(feature = "parallel")]
    workers: Workers<E, G::Scratch>,
}

impl<F: Context + ?Sized, E: EntityKey, G: RunsWith<F, E>> Pool<F, E, G> {
    pub(crate) fn new(engine: G) -> Self {
        let scratch = engine.scratch();
        Self {
            types: PhantomData,
            engine,
            machines: Vec::new(),
            spares: Spares::new(G::strip),
            scratch,
            #[cfg(feature = "parallel")]
            workers: Vec::new(),
        }
    }

    /// `slot` is vacant, or the first that there is no room for yet.
    pub(crate) fn put(&mut self, slot: usize, machine: Option<G::Machine>) {
        if G::MAY_REUSE_MEMORY {
            self.spares.discard_one();
        }
        if slot < self.machines.len() {
            self.machines[slot] = machine;
        } else {
            push(&mut self.machines, machine);
        }
    }

    /// The others move up.
    #[cfg(feature = "load")]
    pub(crate) fn drop_vacant(&mut self) {
        let machines = self.machines.drain(..).flatten().map(Some).collect();
        *self = Self { machines, ..Self::new(self.engine.clone()) };
    }

    #[inline]
    fn stepper(&mut self) -> Stepper<'_, G> {
        Stepper { engine: &self.engine, scratch: &mut self.scratch, machines: &mut self.machines }
    }

    /// The machines mean nothing until each has been replaced too.
    pub(crate) fn replace_engine(&mut self, engine: G) {
        (self.scratch, self.engine) = (engine.scratch(), engine);
        self.spares = Spares::new(G::strip);
        #[cfg(feature = "parallel")]
        self.workers.clear();
    }
}

impl<F: Context + ?Sized, E: EntityKey, G: RunsWith<F, E>> Machines<F, E> for Pool<F, E, G> {
    fn labels(&self) -> &dyn fsm_machine::Labels {
        self.engine.labels()
    }

    fn create<'a>(&mut self, slot: usize, new: NewMachine<'a>) -> Result<(), NotCreated<'a>> {
        let NewMachine { data, seed, states, vars, now } = new;
        let Some(mut machine) = self.engine.create(data, seed) else {
            return Err(NotCreated::NeedsData);
        };
        // Placing checks `never`, which may read these.
        for (name, value) in vars {
            if let Err(problem) = self.engine.start_var(&mut machine, name, *value) {
                return Err(NotCreated::Var(name, problem));
            }
        }
        if let Some(states) = states {
            self.engine.place(&mut machine, now, states).map_err(NotCreated::Place)?;
        }
        self.put(slot, Some(machine));
        Ok(())
    }

    fn destroy(&mut self, slot: u32) {
        let machine = self.machines[slot as usize].take();
        if G::MAY_REUSE_MEMORY && self.engine.has_reusable_memory() {
            self.spares.keep(machine);
        }
    }

    fn sibling(&self) -> Box<dyn Machines<F, E>> {
        Box::new(Self::new(self.engine.clone()))
    }

    fn can_copy(&self) -> bool {
        self.engine.copier().is_some()
    }

    fn copy_from(&mut self, source: &dyn Machines<F, E>) -> bool {
        let Some(source) = (source as &dyn Any).downcast_ref::<Self>() else { return false };
        if !self.engine.is_same(&source.engine) {
            self.replace_engine(source.engine.clone());
        }
        if G::MAY_REUSE_MEMORY && self.engine.has_reusable_memory() {
            self.spares.even_out(&mut self.machines, &source.machines);
        }
        let copier = self.engine.copier();
        self.machines.truncate(if copier.is_some() { source.machines.len() } else { 0 });
        while self.machines.len() < source.machines.len() {
            push(&mut self.machines, None);
        }
        if let Some(copy) = copier {
            copy(&mut self.machines, &source.machines);
        }
        true
    }

    #[cfg(feature = "save")]
    fn savable(&self) -> &dyn super::savable::SavablePool {
        self
    }

    #[cfg(feature = "save")]
    fn savable_mut(&mut self) -> &mut dyn super::savable::SavablePool {
        self
    }

    fn check_jump(&self, slot: u32, target: StateId) -> Result<(), PlaceError<StateId>> {
        let Some(machine) = &self.machines[slot as usize] else {
            unreachable!("the slot is in use")
        };
        self.engine.check_jump(machine, target)
    }

    fn command(
        &mut self,
        slot: u32,
        input: Input<'_, Infallible>,
        context: &mut Lent<'_, '_, '_, F>,
        mut call: PoolCall<'_, E>,
    ) {
        // A machine that stops needs its record next, and memory fetches the two at once.
        black_box(call.slots.record(slot).is_in_use());
        let (mut stepper, slots) = (self.stepper(), slot..slot + 1);
        // The steps of a spawn and a despawn are far shorter where the compiler knows their input.
        match input {
            Input::Start if call.is_plain(slot) => {
                stepper.serve_unobserved(slots, Input::Start, context, call);
            }
            Input::Cancel if call.is_plain(slot) => {
                stepper.serve_unobserved(slots, Input::Cancel, context, call);
            }
            _ => _ = stepper.serve(slot, input.map(|never| match *never {}), context, &mut call),
        }
    }

    fn emit(
        &mut self,
        slots: Range<u32>,
        signal: &dyn Signal,
        context: &mut Lent<'_, '_, '_, F>,
        call: PoolCall<'_, E>,
    ) -> Result<usize, Undeliverable> {
        match self.engine.resolve(signal) {
            Ok(Some(signal)) => Ok(self.stepper().emit(slots, &signal, context, call)),
            Ok(None) => Ok(0),
            Err(problem) => Err(problem),
        }
    }

    fn can(
        &mut self,
        slot: u32,
        signal: &dyn Signal,
        context: &mut Lent<'_, '_, '_, F>,
        (now, record): (u64, &Record<E>),
    ) -> Result<bool, Undeliverable> {
        let Self { engine, machines, scratch, .. } = self;
        let Some(machine) = &mut machines[slot as usize] else {
            unreachable!("the slot is in use")
        };
        engine.can((machine, scratch), signal, context, (now, record.entity_as()))
    }

    fn set_var(&mut self, slot: u32, name: &str, value: Number) -> Result<Option<usize>, VarError> {
        let Some(machine) = &mut self.machines[slot as usize] else {
            unreachable!("the slot is in use")
        };
        self.engine.set_var(machine, name, value)?;
        Ok(self.engine.broken_invariant(machine))
    }

    fn life_mut(&mut self, slot: u32) -> &mut Life {
        let Some(machine) = &mut self.machines[slot as usize] else {
            unreachable!("the slot is in use")
        };
        G::life_mut(machine)
    }

    fn fetch(&self, due: &DuePages, records: &[Record<E>]) {
        for slot in due.first_slots() {
            black_box(self.machines[slot as usize].is_some());
            if size_of::<G::Entity>() > 0 {
                black_box(records[slot as usize].entity().is_some());
            }
        }
    }

    fn group(&self, slot: u32) -> Option<(u16, u64)> {
        let Some(machine) = &self.machines[slot as usize] else { return None };
        Some((self.engine.group(machine), self.engine.cell(machine, CellKind::Lane, 0)))
    }

    fn tick_block(
        &mut self,
        batch: Batch<'_, E>,
        schedule: &mut BlockSchedule<'_>,
        order: &mut Order,
        context: &mut Lent<'_, '_, '_, F>,
    ) {
        let (start, end) = (batch.first as usize, (batch.first + BLOCK) as usize);
        let end = end.min(self.machines.len());
        self.stepper().only(start, end).tick(batch, schedule, order, context);
    }

    #[cfg(feature = "parallel")]
    fn par_tick(&mut self, lend: &Lender<'_, '_, '_, '_, F>, call: PoolCall<'_, E>) {
        let Self { engine, machines, scratch, workers, .. } = self;
        Stepper { engine, scratch, machines }.par_tick(workers, lend, call);
    }

    fn view(&self, slot: u32, now: u64) -> StateView<'_> {
        let Some(machine) = &self.machines[slot as usize] else {
            unreachable!("the slot is in use")
        };
        StateView::new(&self.engine, machine, now).by_name()
    }

    fn wake(&self, slot: u32, now: u64) -> Wake {
        let Some(machine) = &self.machines[slot as usize] else { return Wake::NEVER };
        self.engine.wake(machine, now)
    }

    fn age(&mut self, slot: u32, ticks: u64) {
        if let Some(machine) = &mut self.machines[slot as usize] {
            self.engine.age(machine, ticks);
        }
    }
}
