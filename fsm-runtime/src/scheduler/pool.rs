//! The machines of one template. The pool's type is erased, and never the machine's.
//!
//! What is generic over the engine is compiled again for each of a game's machines, and in a debug build so is every
//! adapter that it hands a closure to. So that code is kept small, and uses plain loops and matches. It indexes slices, as
//! indexing a `Vec` takes functions of its own.

use std::any::Any;
use std::convert::Infallible;
use std::hint::black_box;
use std::marker::PhantomData;
use std::ops::Range;

use fsm_core::{CellKind, Input, Life, Number, erased_in_debug};
use fsm_machine::drive::{ByName, RunsWith, StateView, Writable};
use fsm_machine::{Context, EntityKey, Lent, Signal, Undeliverable, VarError};

use super::batch::Batch;
use super::column::push;
use super::machines::{Machines, NewMachine, NotCreated};
use super::order::Order;
use super::pool_call::PoolCall;
use super::record::Record;
use super::schedule::{BatchSchedule, DuePages};
use super::spares::Spares;
use super::stepper::Stepper;
#[cfg(feature = "parallel")]
use super::threads::{Lender, Workers, par_tick};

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
            spares: Spares::new(),
            scratch,
            #[cfg(feature = "parallel")]
            workers: Vec::new(),
        }
    }

    pub(crate) fn boxed(engine: G) -> Box<dyn Machines<F, E>> {
        Box::new(Self::new(engine))
    }

    /// `slot` is vacant, or the first that there is no room for yet.
    pub(crate) fn put(&mut self, slot: usize, machine: Option<G::Machine>) {
        if G::MAY_REUSE_MEMORY {
            self.spares.discard_one();
        }
        if slot < self.machines.len() {
            (*self.machines)[slot] = machine;
        } else {
            push(&mut self.machines, machine);
        }
    }

    /// The others move up.
    #[cfg(feature = "load")]
    pub(crate) fn drop_vacant(&mut self) {
        let mut machines = std::mem::take(&mut self.machines);
        machines.retain(Option::is_some);
        machines.shrink_to_fit();
        *self = Self { machines, ..Self::new(self.engine.clone()) };
    }

    /// The slot must be in use.
    #[inline]
    pub(crate) fn machine(&self, slot: u32) -> &G::Machine {
        let Some(machine) = &(*self.machines)[slot as usize] else { vacant() };
        machine
    }

    /// The same, and what it takes to run it.
    #[inline]
    pub(crate) fn machine_mut(&mut self, slot: u32) -> (&G, &mut G::Machine, &mut G::Scratch) {
        let Some(machine) = &mut (*self.machines)[slot as usize] else { vacant() };
        (&self.engine, machine, &mut self.scratch)
    }

    /// Gives an input to the machines in some slots. Tells how many acted.
    #[inline(never)]
    fn serve(
        &mut self,
        slots: Range<u32>,
        input: Input<'_, G::Signal<'_>>,
        context: &mut Lent<'_, '_, '_, F>,
        call: PoolCall<'_, E>,
    ) -> usize {
        let Self { engine, scratch, machines, .. } = self;
        let stepper = &mut Stepper::<F, E, G> { engine, scratch, machines, input, context };
        call.serve(
            stepper,
            slots,
            engine.labels(),
            matches!(input, Input::Start | Input::Placed(_)),
        )
    }

    /// The same for machines that are [plain](PoolCall::is_plain). Each caller gets a copy for its own input.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn serve_plain(
        &mut self,
        slots: Range<u32>,
        input: Input<'_, G::Signal<'_>>,
        context: &mut Lent<'_, '_, '_, F>,
        call: PoolCall<'_, E>,
    ) -> usize {
        let Self { engine, scratch, machines, .. } = self;
        let machines = &mut (**machines)[0..slots.end as usize];
        let stepper = &mut Stepper::<F, E, G> { engine, scratch, machines, input, context };
        call.serve_plain(
            erased_in_debug!(stepper, &mut dyn super::stepper::Step<Entity = _>),
            slots.start,
        )
    }

    /// The machines mean nothing until each has been replaced too.
    pub(crate) fn replace_engine(&mut self, engine: G) {
        (self.scratch, self.engine) = (engine.scratch(), engine);
        self.spares = Spares::new();
        #[cfg(feature = "parallel")]
        self.workers.clear();
    }
}

#[cold]
fn vacant() -> ! {
    unreachable!("only slots that are in use are asked for")
}

/// Ticks the machines of a batch that are due.
#[inline(never)]
pub(super) fn tick_batch<F: Context + ?Sized, E: EntityKey, G: RunsWith<F, E>>(
    machines: &mut [Option<G::Machine>],
    (order, schedule): (&mut Order, &mut BatchSchedule<'_>),
    batch: Batch<'_, E>,
    context: &mut Lent<'_, '_, '_, F>,
    (engine, scratch): (&G, &mut G::Scratch),
) {
    let stepper =
        &mut Stepper::<F, E, G> { engine, scratch, machines, input: Input::Tick, context };
    let stepper = erased_in_debug!(stepper, &mut dyn super::stepper::Step<Entity = _>);
    batch.tick(stepper, engine.shape().grouping.count, schedule, order);
}

impl<F: Context + ?Sized, E: EntityKey, G: RunsWith<F, E>> Machines<F, E> for Pool<F, E, G> {
    fn labels(&self) -> &dyn fsm_machine::Labels {
        self.engine.labels()
    }

    fn create<'a>(
        &mut self,
        slot: usize,
        data: Box<dyn Any + Send>,
        new: &NewMachine<'a>,
    ) -> Result<(), NotCreated<'a>> {
        let mut created = self.engine.create(data, new.seed);
        let Some(machine) = &mut created else { return Err(NotCreated::NeedsData) };
        if new.needs_writing() {
            new.write(&mut self.engine.writable(machine), self.engine.labels())?;
        }
        self.put(slot, created);
        Ok(())
    }

    fn destroy(&mut self, slot: u32) {
        let machine = &mut (*self.machines)[slot as usize];
        if G::MAY_REUSE_MEMORY && self.engine.has_reusable_memory() {
            self.spares.keep(machine.take(), G::strip);
        } else {
            *machine = None;
        }
    }

    fn sibling(&self) -> Box<dyn Machines<F, E>> {
        Self::boxed(self.engine.clone())
    }

    fn can_copy(&self) -> bool {
        self.engine.copier().is_some()
    }

    fn copy_from(&mut self, source: &dyn Machines<F, E>) -> bool {
        let Some(source) = (source as &dyn Any).downcast_ref::<Self>() else { return false };
        // A compiled template's engine holds nothing that could differ.
        if const { size_of::<G>() > 0 } && !self.engine.is_same(&source.engine) {
            self.replace_engine(source.engine.clone());
        }
        if G::MAY_REUSE_MEMORY && self.engine.has_reusable_memory() {
            self.spares.even_out(&mut self.machines, &source.machines, G::strip);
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

    fn command(
        &mut self,
        slot: u32,
        input: Input<'_, Infallible>,
        context: &mut Lent<'_, '_, '_, F>,
        call: PoolCall<'_, E>,
    ) {
        let slots = slot..slot + 1;
        // The steps of a spawn and a despawn are far shorter where the compiler knows their input.
        match input {
            Input::Start if call.is_plain(slot) => {
                self.serve_plain(slots, Input::Start, context, call)
            }
            Input::Cancel if call.is_plain(slot) => {
                self.serve_plain(slots, Input::Cancel, context, call)
            }
            _ => self.serve(slots, input.without_signal(), context, call),
        };
    }

    fn emit(
        &mut self,
        slots: Range<u32>,
        signal: &dyn Signal,
        context: &mut Lent<'_, '_, '_, F>,
        call: PoolCall<'_, E>,
    ) -> Result<usize, Undeliverable> {
        match self.engine.resolve(signal) {
            Ok(Some(signal)) => Ok(if call.tick_state.observers.are_listening() {
                self.serve(slots, Input::Signal(&signal), context, call)
            } else {
                self.serve_plain(slots, Input::Signal(&signal), context, call)
            }),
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
        let (engine, machine, scratch) = self.machine_mut(slot);
        engine.can((machine, scratch), signal, context, (now, record.entity_as()))
    }

    fn set_var(&mut self, slot: u32, name: &str, value: Number) -> Result<Option<usize>, VarError> {
        let (engine, machine, _) = self.machine_mut(slot);
        <dyn Writable>::set_var(&mut engine.writable(machine), engine.labels(), name, value)
    }

    fn life_mut(&mut self, slot: u32) -> &mut Life {
        G::life_mut(self.machine_mut(slot).1)
    }

    fn fetch(&self, due: &DuePages, records: &[Record<E>]) {
        for slot in due.first_slots() {
            black_box((*self.machines)[slot as usize].is_some());
            if const { size_of::<G::Entity>() > 0 } {
                black_box(records[slot as usize].entity().is_some());
            }
        }
    }

    fn group(&self, slot: u32) -> Option<(u16, u64)> {
        let Some(machine) = &(*self.machines)[slot as usize] else { return None };
        Some((self.engine.group(machine), self.engine.cell(machine, CellKind::Lane, 0)))
    }

    fn tick_batch(
        &mut self,
        batch: Batch<'_, E>,
        schedule: &mut BatchSchedule<'_>,
        order: &mut Order,
        context: &mut Lent<'_, '_, '_, F>,
    ) {
        let Self { engine, scratch, machines, .. } = self;
        let slots = batch.span(machines.len());
        tick_batch(
            &mut (**machines)[slots],
            (order, schedule),
            batch,
            context,
            (&*engine, scratch),
        );
    }

    #[cfg(feature = "parallel")]
    fn par_tick(&mut self, lend: &Lender<'_, '_, '_, '_, F>, call: PoolCall<'_, E>) {
        let Self { engine, machines, workers, .. } = self;
        par_tick(&*engine, machines, workers, lend, call);
    }

    fn view(&self, slot: u32, now: u64) -> StateView<'_> {
        StateView::<dyn ByName>::new(&self.engine, self.machine(slot), now)
    }

    fn age(&mut self, slot: u32, ticks: u64) {
        let (engine, machine, _) = self.machine_mut(slot);
        engine.age(machine, ticks);
    }
}
