//! A machine inside another scheduler, such as an ECS. `fsm-bevy` is built on this, and none of it
//! is stable.

mod crossings;
mod guest;
mod loaded;

use fsm_core::{CellKind, Cells, Input, Seen, Shape, StateId, Status, View};

pub use self::crossings::{Crossing, Crossings};
pub use self::guest::{Guest, Guided};
use crate::machine::{Compiled, Outcome};
pub use crate::standalone::Visit;
use crate::{Context, HookError, Lent, MachineRef, Setup};

/// A machine with a tick count of its own, which knows on which tick it next has anything to do.
#[derive(Clone, Debug)]
pub struct Embedded<G> {
    guest: G,
    now: u64,
    due: u64,
}

impl<G: Guest> Embedded<G> {
    /// Takes over a machine that ran on its own, or one that is yet to start.
    pub fn new(guest: G) -> Self {
        let mut embedded = Self { guest, now: crate::standalone::NOW, due: 0 };
        embedded.plan();
        embedded
    }

    /// Counts a tick, and tells whether the machine must be given it.
    #[inline]
    pub fn advance(&mut self) -> bool {
        self.now += 1;
        self.now >= self.due
    }

    /// A small number that machines in the same state share.
    #[inline]
    pub fn group(&self) -> usize {
        self.look(|view| view.cells.get(CellKind::Lane, 0)).to_le_bytes()[0].into()
    }

    /// Runs one input. `crossings` gets the states that it exits and enters.
    #[inline(always)]
    #[expect(clippy::inline_always, reason = "callers know the input")]
    pub fn call<F: Context + ?Sized, E, S>(
        &mut self,
        input: Input<'_, S>,
        context: &mut Lent<'_, '_, '_, F>,
        entity: &E,
        crossings: Option<&mut Crossings>,
    ) -> Outcome<HookError>
    where
        G: Guided<F, E, S>,
    {
        let (now, entity) = (self.now, Some(entity));
        let is_new = matches!(input, Input::Start | Input::Placed(_));
        let outcome = match crossings {
            Some(crossings) => self.call_watched(input, context, entity, crossings, |_, _, _| {}),
            None if matches!(input, Input::Tick) && self.guest.hop(now) => {
                Outcome { acted: true, error: None }
            }
            None => self.guest.step(input, context, Visit { now, entity, observer: None }),
        };
        self.plan_after(outcome.acted || is_new);
        outcome
    }

    /// The same, while `listener` is told all that an observer is, with the machine's own time.
    #[cfg(feature = "inspect")]
    pub fn call_overheard<F: Context + ?Sized, E, S>(
        &mut self,
        input: Input<'_, S>,
        context: &mut Lent<'_, '_, '_, F>,
        entity: &E,
        crossings: &mut Crossings,
        listener: impl FnMut(u64, Shape<'_>, Seen<'_>),
    ) -> Outcome<HookError>
    where
        G: Guided<F, E, S>,
    {
        let is_new = matches!(input, Input::Start | Input::Placed(_));
        let outcome = self.call_watched(input, context, Some(entity), crossings, listener);
        self.plan_after(outcome.acted || is_new);
        outcome
    }

    #[inline(never)]
    fn call_watched<F: Context + ?Sized, E, S>(
        &mut self,
        input: Input<'_, S>,
        context: &mut Lent<'_, '_, '_, F>,
        entity: Option<&E>,
        crossings: &mut Crossings,
        mut listener: impl FnMut(u64, Shape<'_>, Seen<'_>),
    ) -> Outcome<HookError>
    where
        G: Guided<F, E, S>,
    {
        crossings.begin(matches!(input, Input::Start));
        let (chart, now) = (self.guest.chart(), self.now);
        let observer = &mut |seen: Seen<'_>| {
            listener(now, G::shape(&chart), seen);
            if let Seen::Taken(taken) = seen {
                crossings.take(G::shape(&chart), taken);
            }
        };
        let visit = Visit { now, entity, observer: Some(observer) };
        let outcome = self.guest.step(input, context, visit);
        self.look(|view| crossings.finish(view));
        outcome
    }

    #[inline(always)]
    #[expect(clippy::inline_always, reason = "most calls change nothing")]
    fn plan_after(&mut self, has_moved: bool) {
        if has_moved || !self.status().is_running() {
            self.plan();
        }
    }

    #[inline]
    fn plan(&mut self) {
        let guest = &self.guest;
        let ticks = guest
            .hop_wait()
            .filter(|_| self.look(|view| view.cells.clock(0).elapsed(view.now) == 0));
        let ticks =
            ticks.or_else(|| guest.wake(self.now).ticks()).filter(|_| guest.status().is_running());
        self.due = self.now.saturating_add(ticks.unwrap_or(u64::MAX));
    }

    /// Asks about the configuration.
    #[inline]
    pub fn look<T>(&self, ask: impl FnOnce(View<'_, dyn Cells + '_>) -> T) -> T {
        self.guest.look(self.now, ask)
    }

    /// A state's name.
    pub fn name(&self, state: StateId) -> &str {
        self.guest.state_name(state)
    }

    /// The active state with this name, if there is one.
    pub fn find_active(&self, name: &str) -> Option<StateId> {
        self.look(|view| view.active().find(|&state| self.name(state) == name))
    }

    /// Whether the machine runs, and why not.
    #[inline]
    pub fn status(&self) -> Status {
        self.guest.status()
    }

    /// The ticks until the next delay is due.
    pub fn ticks_until_due(&self) -> Option<u64> {
        self.guest.wake(self.now).deadline.filter(|_| self.status().is_running())
    }

    /// Seeds the generator of a machine that is yet to start.
    pub fn seed(&mut self, seed: u64) {
        self.guest.seed(seed);
    }
}

impl<M: Compiled> Embedded<M> {
    /// A machine that is yet to start, and whether it was given a seed.
    pub fn unstarted(setup: Setup<M>) -> (Self, bool) {
        let is_seeded = setup.seed.is_some();
        (Self::new(setup.build(M::StateData::default(), 0)), is_seeded)
    }

    /// The machine, with its types.
    #[inline]
    pub fn get(&self) -> MachineRef<'_, M> {
        MachineRef::new(&self.guest, self.now)
    }

    /// The template's `data`.
    pub fn data_mut(&mut self) -> &mut M::Data {
        &mut self.guest.instance_mut().data
    }

    /// As [`Save::snapshot`](crate::save::Save::snapshot).
    #[cfg(feature = "save")]
    pub fn snapshot(&self) -> Result<crate::save::MachineSnapshot, crate::save::SaveError>
    where
        M: crate::save::Save + Clone,
    {
        let mut alone = self.guest.clone();
        alone.age(self.now);
        alone.snapshot()
    }
}
