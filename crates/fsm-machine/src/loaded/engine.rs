//! The engine of loaded templates.

use std::any::Any;

use fsm_core::{CellKind, Cells, CellsMut, Input, Life, Shape, SignalId, StateId, View, Wake};
use fsm_interpreter::{Interpreter, Scratch};

use super::configuration::{Configuration, LoadedData};
use super::template::{LoadedTemplate, Sent};
use crate::call::{CallEnv, Outcome};
use crate::chart::labels::Labels;
use crate::drive::copier::{Copier, copy};
use crate::drive::engine::{Engine, RunsWith};
use crate::drive::readable::Readable;
use crate::drive::writable::Writable;
use crate::hook::context::{Context, Lent};
use crate::hook::entity::EntityKey;
use crate::hook::error::HookError;
use crate::signal::{Signal, Undeliverable, admit, refuse_surplus};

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
    fn life(&self, machine: &Configuration) -> Life {
        machine.life()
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
    fn group(&self, machine: &Configuration) -> u16 {
        self.interpreter().group(machine)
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

    fn writable<'a>(&'a self, machine: &'a mut Configuration) -> impl Writable {
        Writer { interpreter: self.interpreter(), machine }
    }
}

struct Writer<'a> {
    interpreter: &'a Interpreter,
    machine: &'a mut Configuration,
}

impl Cells for Writer<'_> {
    fn get(&self, kind: CellKind, index: u32) -> u64 {
        self.interpreter.cells(self.machine).get(kind, index)
    }
}

impl CellsMut for Writer<'_> {
    fn set(&mut self, kind: CellKind, index: u32, value: u64) {
        self.interpreter.cells_mut(self.machine).set(kind, index, value);
    }
}

impl Writable for Writer<'_> {
    fn cells(&mut self) -> &mut dyn CellsMut {
        self
    }

    fn life(&mut self) -> &mut Life {
        self.machine.life_mut()
    }

    fn broken_invariant(&self) -> Option<usize> {
        self.interpreter.broken_invariant(self.machine)
    }
}

impl<F: Context + ?Sized, E: EntityKey> RunsWith<F, E> for LoadedTemplate<F, E> {
    type Entity = E;
    type Signal<'a> = Sent<'a>;

    const MAY_REUSE_MEMORY: bool = true;

    fn resolve<'a>(&self, signal: &'a dyn Signal) -> Result<Option<Sent<'a>>, Undeliverable> {
        let (interpreter, bare_name) = (self.interpreter(), signal.bare_name());
        let name = bare_name.unwrap_or_else(|| signal.name());
        let Some(id) = interpreter.signal(name) else { return Ok(None) };
        if bare_name.is_none() {
            refuse_surplus(signal, id, interpreter)?;
        }
        let fields = admit(signal, id, interpreter)?;
        Ok(Some(Sent { signal: id, payload: signal.payload(), fields }))
    }

    #[inline(always)]
    #[expect(clippy::inline_always, reason = "callers know the input")]
    fn step(
        &self,
        machine: &mut Configuration,
        scratch: &mut Scratch,
        input: Input<'_, Sent<'_>>,
        context: &mut Lent<'_, '_, '_, F>,
        env: CallEnv<'_, E>,
    ) -> Outcome<HookError> {
        self.run(machine, scratch, input, context, env)
    }

    fn signal_id(sent: &Sent<'_>) -> SignalId {
        sent.signal
    }

    fn create(&self, _: Box<dyn Any + Send>, seed: u64) -> Option<Configuration> {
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
