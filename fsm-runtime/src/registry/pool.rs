//! The machines of one template. The pool's type is erased, and never the machine's.

use std::any::Any;
use std::convert::Infallible;

use fsm_core::{CellKind, Cells, Input, Wake};

use super::Error;
use super::block::Bench;
use super::engine::Engine;
#[cfg(feature = "parallel")]
use super::parallel::{Lender, Workers};
use super::slots::push;
use super::source::Order;
use super::spares::Spares;
use super::stepper::{Stepper, Visit};
use crate::labels::Labels;
use crate::{Context, EntityKey, Lent, Signal, Undeliverable};

/// A pool's machines, as the runtime sees them.
pub(super) trait Machines<F: Context + ?Sized, E>: Any + Send {
    fn labels(&self) -> &dyn Labels;

    /// Puts a machine in a free slot, or changes nothing.
    fn create(&mut self, slot: usize, order: Order, seed: u64, now: u64) -> Result<(), Error<E>>;

    fn destroy(&mut self, slot: u32);

    /// An empty pool for the same template.
    fn sibling(&self) -> Box<dyn Machines<F, E>>;

    fn can_copy(&self) -> bool;

    /// Becomes a copy of a pool of the same type, and tells whether it was that. Machines that
    /// cannot be copied are left out.
    fn copy_from(&mut self, source: &dyn Machines<F, E>) -> bool;

    #[cfg(feature = "save")]
    fn shelf(&self) -> &dyn super::saving::Shelf;

    #[cfg(feature = "save")]
    fn shelf_mut(&mut self) -> &mut dyn super::saving::Shelf;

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
    ) -> Result<usize, Undeliverable>;

    /// Has the `never` of every machine checked from now on, whatever was proved.
    fn leave_proof(&mut self);

    fn tick(
        &mut self,
        bench: &mut Bench<E>,
        context: &mut Lent<'_, '_, '_, F>,
        visit: Visit<'_, E>,
    );

    #[cfg(feature = "parallel")]
    fn par_tick(&mut self, lend: &Lender<'_, '_, '_, '_, F>, visit: Visit<'_, E>);

    fn cell(&self, slot: u32, kind: CellKind, index: u32) -> u64;

    fn wake(&self, slot: u32, now: u64) -> Wake;

    fn age(&mut self, slot: u32, ticks: u64);
}

pub(super) struct Pool<F: Context + ?Sized, E, G: Engine<F, E>> {
    pub(super) engine: G,
    pub(super) machines: Vec<Option<G::Machine>>,
    spares: Spares<G::Machine>,
    scratch: G::Scratch,
    #[cfg(feature = "parallel")]
    workers: Workers<E, G::Scratch>,
}

impl<F: Context + ?Sized, E: EntityKey, G: Engine<F, E>> Pool<F, E, G> {
    pub(super) fn new(engine: G) -> Self {
        let scratch = engine.scratch();
        Self {
            engine,
            machines: Vec::new(),
            spares: Spares::new(G::strip),
            scratch,
            #[cfg(feature = "parallel")]
            workers: Vec::new(),
        }
    }

    /// `slot` is vacant, or the first that there is no room for yet.
    pub(super) fn put(&mut self, slot: usize, machine: Option<G::Machine>) {
        self.spares.discard_one();
        match self.machines.get_mut(slot) {
            Some(vacant) => *vacant = machine,
            None => _ = push(&mut self.machines, machine),
        }
    }

    /// The machines mean nothing until each has been replaced too.
    pub(super) fn replace_engine(&mut self, engine: G) {
        (self.scratch, self.engine) = (engine.scratch(), engine);
        self.spares = Spares::new(G::strip);
        #[cfg(feature = "parallel")]
        self.workers.clear();
    }
}

impl<F: Context + ?Sized, E: EntityKey, G: Engine<F, E>> Machines<F, E> for Pool<F, E, G> {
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
        self.put(slot, Some(machine));
        Ok(())
    }

    fn destroy(&mut self, slot: u32) {
        let machine = self.machines[slot as usize].take();
        self.spares.keep(machine.filter(|_| self.engine.has_reusable_memory()));
    }

    fn sibling(&self) -> Box<dyn Machines<F, E>> {
        Box::new(Self::new(self.engine.clone()))
    }

    fn can_copy(&self) -> bool {
        self.engine.copier().is_some()
    }

    fn copy_from(&mut self, source: &dyn Machines<F, E>) -> bool {
        let Some(source) = (source as &dyn Any).downcast_ref::<Self>() else { return false };
        if !self.engine.is(&source.engine) {
            self.replace_engine(source.engine.clone());
        }
        if self.engine.has_reusable_memory() {
            self.spares.even_out(&mut self.machines, &source.machines);
        }
        if let Some(copy) = self.engine.copier() {
            copy(&mut self.machines, &source.machines);
        } else {
            self.machines.clear();
            self.machines.resize_with(source.machines.len(), || None);
        }
        true
    }

    #[cfg(feature = "save")]
    fn shelf(&self) -> &dyn super::saving::Shelf {
        self
    }

    #[cfg(feature = "save")]
    fn shelf_mut(&mut self) -> &mut dyn super::saving::Shelf {
        self
    }

    fn command(
        &mut self,
        slot: u32,
        input: Input<'_, Infallible>,
        context: &mut Lent<'_, '_, '_, F>,
        visit: Visit<'_, E>,
    ) {
        let Self { engine, machines, scratch, .. } = self;
        Stepper { engine, machines, scratch, visit }.serve(
            slot,
            input.map(|never| match *never {}),
            context,
        );
    }

    fn emit(
        &mut self,
        slot: Option<u32>,
        signal: &dyn Signal,
        context: &mut Lent<'_, '_, '_, F>,
        visit: Visit<'_, E>,
    ) -> Result<usize, Undeliverable> {
        let Self { engine, machines, scratch, .. } = self;
        let Some(signal) = engine.resolve(signal)? else { return Ok(0) };
        let everyone = 0..u32::try_from(machines.len()).unwrap_or(u32::MAX);
        let mut stepper = Stepper { engine, machines, scratch, visit };
        let slots = slot.map_or(everyone, |slot| slot..slot + 1);
        Ok(slots.filter(|&slot| stepper.serve(slot, Input::Signal(&signal), context)).count())
    }

    fn leave_proof(&mut self) {
        self.machines.iter_mut().flatten().for_each(G::leave_proof);
    }

    fn tick(
        &mut self,
        bench: &mut Bench<E>,
        context: &mut Lent<'_, '_, '_, F>,
        visit: Visit<'_, E>,
    ) {
        let Self { engine, machines, scratch, .. } = self;
        Stepper { engine, machines, scratch, visit }.tick(bench, context);
    }

    #[cfg(feature = "parallel")]
    fn par_tick(&mut self, lend: &Lender<'_, '_, '_, '_, F>, visit: Visit<'_, E>) {
        let Self { engine, machines, scratch, workers, .. } = self;
        Stepper { engine, machines, scratch, visit }.par_tick(workers, lend);
    }

    fn cell(&self, slot: u32, kind: CellKind, index: u32) -> u64 {
        self.machines[slot as usize]
            .as_ref()
            .map_or(0, |machine| self.engine.cells(machine).get(kind, index))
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
