//! The engine of loaded templates.

use std::any::Any;

use fsm_core::{CellKind, Cells, CellsMut, Input, Life, Shape, StateId, Status, View, Wake, place};
use fsm_template::interpret::Scratch;

use super::configuration::{Configuration, LoadedData};
use super::reload::{Refusal, Reload, ReloadPlanner};
use super::template::{LoadedTemplate, Sent};
use crate::caller::{CallEnv, Caller, RequestSink};
use crate::context::{Context, Lent};
use crate::drive::copier::{Copier, copy};
use crate::drive::driver::Driver;
use crate::drive::engine::{Engine, RunsWith, Turn};
use crate::drive::readable::Readable;
use crate::entity::EntityKey;
use crate::hook_error::HookError;
use crate::labels::Labels;
use crate::outcome::Outcome;
use crate::place_error::PlaceError;
use crate::signal::{Signal, Undeliverable};

impl<F: Context + ?Sized, E: EntityKey> Driver<LoadedTemplate<F, E>> {
    /// A loaded machine that is yet to start. `chance` draws from `seed`, so give each machine its own.
    #[must_use]
    pub fn loaded(template: &LoadedTemplate<F, E>, seed: u64) -> Self {
        Self::unstarted(template.clone(), Configuration::new(template.interpreter(), seed))
    }

    /// Moves the machine onto a new version, as a runtime's reload does. It gives the states to send
    /// as [`Input::Placed`], or nothing if the machine is to be cancelled instead. `seed` is for a machine whose
    /// old version drew no random numbers.
    ///
    /// # Errors
    ///
    /// If `reload` refuses the machine, which is then unchanged.
    pub fn reload(
        &mut self,
        new: &LoadedTemplate<F, E>,
        reload: &Reload,
        seed: u64,
    ) -> Result<Option<Vec<StateId>>, Refusal> {
        let planner = ReloadPlanner::new(new.interpreter(), reload)?;
        let (moved, _) = planner.carry(self.engine.interpreter(), &self.machine, self.now, seed)?;
        Ok(moved.map(|(machine, entered)| {
            self.replace(new.clone(), machine);
            entered
        }))
    }
}

impl<F: Context + ?Sized, E: EntityKey> Readable for LoadedTemplate<F, E> {
    type Machine = Configuration;
    type State<'a> = &'a str;

    fn labels(&self) -> &dyn Labels {
        self.interpreter()
    }

    #[inline]
    fn shape(&self) -> Shape<'_> {
        self.interpreter().chart().shape()
    }

    fn state(&self, id: StateId) -> &str {
        self.interpreter().state_name(id)
    }

    fn find_active(&self, view: View<'_, impl Cells>, name: &str) -> Option<StateId> {
        view.active().find(|&id| self.state(id) == name)
    }

    #[inline]
    fn cell(&self, machine: &Configuration, kind: CellKind, index: u32) -> u64 {
        self.interpreter().cells(machine).get(kind, index)
    }

    #[inline]
    fn status(&self, machine: &Configuration) -> Status {
        machine.status()
    }

    #[inline]
    fn wake(&self, machine: &Configuration, now: u64) -> Wake {
        self.interpreter().wake(machine, now)
    }

    fn broken_invariant(&self, machine: &Configuration) -> Option<usize> {
        self.interpreter().broken_invariant(machine)
    }
}

impl<F: Context + ?Sized, E: EntityKey> Engine for LoadedTemplate<F, E> {
    type Scratch = Scratch;

    fn scratch(&self) -> Scratch {
        self.interpreter().scratch()
    }

    #[inline]
    fn life_mut(machine: &mut Configuration) -> &mut Life {
        machine.life_mut()
    }

    #[inline]
    fn group(&self, machine: &Configuration) -> u8 {
        self.interpreter().group(machine)
    }

    #[inline]
    fn ticks_until_work(&self, machine: &Configuration, now: u64) -> Option<u64> {
        self.interpreter().ticks_until_work(machine, now)
    }

    fn seed(&self, machine: &mut Configuration, seed: u64) {
        if let Some(word) = self.interpreter().chart().sizes().random {
            self.interpreter().cells_mut(machine).set(CellKind::Word, word, seed);
        }
    }

    #[inline]
    fn age(&self, machine: &mut Configuration, ticks: u64) {
        self.interpreter().age(machine, ticks);
    }

    fn place(
        &self,
        machine: &mut Configuration,
        now: u64,
        states: &[(StateId, u64)],
    ) -> Result<(), PlaceError<StateId>> {
        let cells = &mut self.interpreter().cells_mut(machine);
        place(self.shape(), cells, now, states.iter().copied()).map_err(PlaceError::new)?;
        self.broken_invariant(machine).map(PlaceError::InvariantViolated).map_or(Ok(()), Err)
    }
}

impl<F: Context + ?Sized, E: EntityKey> RunsWith<F, E> for LoadedTemplate<F, E> {
    type Entity = E;
    type Signal<'a> = Sent<'a>;

    const MAY_REUSE_MEMORY: bool = true;

    fn resolve<'a>(&self, signal: &'a dyn Signal) -> Result<Option<Sent<'a>>, Undeliverable> {
        let payload = signal.payload();
        Ok(self.interpreter().signal(signal.name()).map(|signal| Sent { signal, payload }))
    }

    #[inline(always)]
    #[expect(clippy::inline_always, reason = "callers know the input")]
    fn step(
        &self,
        machine: &mut Configuration,
        scratch: &mut Scratch,
        input: Input<'_, Sent<'_>>,
        context: &mut Lent<'_, '_, '_, F>,
        CallEnv { now, entity, sink, listeners }: CallEnv<'_, E>,
    ) -> Outcome<HookError> {
        self.stepper(scratch, context, sink)(machine, Turn { input, now, entity, listeners })
    }

    #[inline]
    fn stepper<'x, 's: 'x>(
        &'x self,
        scratch: &'x mut Scratch,
        context: &'x mut Lent<'_, '_, '_, F>,
        sink: &'x mut dyn RequestSink<E>,
    ) -> impl FnMut(&mut Configuration, Turn<'x, '_, Sent<'s>, E>) -> Outcome<HookError> {
        let mut host = self.dispatch(context, Caller { entity: None, ticks: 0, sink });
        #[inline(always)]
        move |machine, Turn { input, now, entity, listeners }| {
            host.call.fsm.caller.entity = entity;
            if let Input::Signal(sent) = input {
                (host.call.fsm.signal, host.call.fsm.payload) = (Some(sent.signal), sent.payload);
            }
            let input = input.map(|sent| &sent.signal);
            let acted = host.step(machine, scratch, input, now, listeners);
            Outcome { acted, error: host.call.fsm.error.take() }
        }
    }

    fn create(&self, _: Option<Box<dyn Any + Send>>, seed: u64) -> Option<Configuration> {
        Some(Configuration::new(self.interpreter(), seed))
    }

    fn is_same(&self, other: &Self) -> bool {
        self.version_id() == other.version_id()
    }

    fn copier(&self) -> Option<Copier<Configuration>> {
        Some(copy)
    }

    fn has_reusable_memory(&self) -> bool {
        self.interpreter().needs_heap()
    }

    fn strip(machine: &mut Configuration) {
        machine.data = LoadedData::default();
    }

    #[cfg(feature = "save")]
    fn codec(&self) -> &dyn crate::save::codec::MachineCodec<Configuration> {
        self.interpreter()
    }
}
