//! A pool's machines, with their type erased.

use std::any::Any;
use std::convert::Infallible;
use std::ops::Range;

use fsm_core::{Input, Life, Number, StateId};
use fsm_machine::drive::{StateView, Writable};
use fsm_machine::{Context, Labels, Lent, PlaceError, Signal, Undeliverable, VarError};
use smol_str::SmolStr;

use super::batch::Batch;
use super::order::Order;
use super::pool_call::PoolCall;
use super::record::Record;
use super::schedule::{BatchSchedule, DuePages};
#[cfg(feature = "parallel")]
use super::threads::Lender;

/// What a machine is made from, besides its data.
pub(crate) struct NewMachine<'a> {
    pub(crate) seed: u64,
    /// Those to begin in, each with its elapsed ticks.
    pub(crate) states: Option<&'a [(StateId, u64)]>,
    /// Start values for the template's variables.
    pub(crate) vars: &'a [(SmolStr, Number)],
    pub(crate) now: u64,
}

impl<'a> NewMachine<'a> {
    #[inline]
    pub(crate) fn needs_writing(&self) -> bool {
        self.states.is_some() || !self.vars.is_empty()
    }

    /// Gives a machine its start values and its states.
    pub(crate) fn write(
        &self,
        machine: &mut dyn Writable,
        labels: &dyn Labels,
    ) -> Result<(), NotCreated<'a>> {
        // Placing checks `never`, which may read these.
        for (name, value) in self.vars {
            machine.start_var(labels, name, *value).map_err(|it| NotCreated::Var(name, it))?;
        }
        let Some(states) = self.states else { return Ok(()) };
        machine.place(labels, self.now, states.iter().copied()).map_err(NotCreated::Place)
    }
}

/// Why a machine was not made.
#[derive(Clone, Copy)]
pub(crate) enum NotCreated<'a> {
    NeedsData,
    Var(&'a str, VarError),
    Place(PlaceError<StateId>),
}

/// A pool's machines, as the runtime sees them. A slot that is given must be in use, unless it is for a new machine.
pub(crate) trait Machines<F: Context + ?Sized, E>: Any + Send {
    fn labels(&self) -> &dyn Labels;

    /// Puts a machine in a free slot, or changes nothing.
    fn create<'a>(
        &mut self,
        slot: usize,
        data: Box<dyn Any + Send>,
        new: &NewMachine<'a>,
    ) -> Result<(), NotCreated<'a>>;

    fn destroy(&mut self, slot: u32);

    /// An empty pool for the same template.
    fn sibling(&self) -> Box<dyn Machines<F, E>>;

    fn can_copy(&self) -> bool;

    /// Becomes a copy of a pool of the same type, and tells whether it was that. Machines that
    /// cannot be copied are left out.
    fn copy_from(&mut self, source: &dyn Machines<F, E>) -> bool;

    #[cfg(feature = "save")]
    fn savable(&self) -> &dyn super::savable::SavablePool;

    #[cfg(feature = "save")]
    fn savable_mut(&mut self) -> &mut dyn super::savable::SavablePool;

    /// Gives one machine any input but a signal.
    fn command(
        &mut self,
        slot: u32,
        input: Input<'_, Infallible>,
        context: &mut Lent<'_, '_, '_, F>,
        call: PoolCall<'_, E>,
    );

    /// Sends a signal to the machines in some slots, none of which is suspended. Tells how many took it.
    fn emit(
        &mut self,
        slots: Range<u32>,
        signal: &dyn Signal,
        context: &mut Lent<'_, '_, '_, F>,
        call: PoolCall<'_, E>,
    ) -> Result<usize, Undeliverable>;

    /// Whether a transition would take a signal at once. The slot is in use, and not suspended.
    fn can(
        &mut self,
        slot: u32,
        signal: &dyn Signal,
        context: &mut Lent<'_, '_, '_, F>,
        now_and_record: (u64, &Record<E>),
    ) -> Result<bool, Undeliverable>;

    /// Sets a variable, and gives the index of a condition in `never` that this has broken.
    fn set_var(&mut self, slot: u32, name: &str, value: Number) -> Result<Option<usize>, VarError>;

    fn life_mut(&mut self, slot: u32) -> &mut Life;

    /// Where few machines are due, serving them would wait for memory at each in turn. This asks for them all at once.
    fn fetch(&self, due: &DuePages, records: &[Record<E>]);

    /// A machine's group, and the state in its first lane. The slot may be vacant.
    fn group(&self, slot: u32) -> Option<(u16, u64)>;

    /// Ticks those of a batch that are due, with no observer.
    fn tick_batch(
        &mut self,
        batch: Batch<'_, E>,
        schedule: &mut BatchSchedule<'_>,
        order: &mut Order,
        context: &mut Lent<'_, '_, '_, F>,
    );

    #[cfg(feature = "parallel")]
    fn par_tick(&mut self, lend: &Lender<'_, '_, '_, '_, F>, call: PoolCall<'_, E>);

    fn view(&self, slot: u32, now: u64) -> StateView<'_>;

    fn age(&mut self, slot: u32, ticks: u64);
}
