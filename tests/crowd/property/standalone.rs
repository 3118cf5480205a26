//! A machine that runs on its own, in either engine.

use fsm_runtime::{LoadedMachine, LoadedTemplate};

use super::calls::Position;
use super::chart::{Ring, World};

pub(super) enum Standalone {
    Compiled(Ring),
    Loaded(Box<LoadedMachine<World, u32>>),
}

impl Standalone {
    pub(super) fn start(template: Option<&LoadedTemplate<World, u32>>, world: &mut World) -> Self {
        match template {
            Some(template) => Self::Loaded(Box::new(template.start(world).unwrap())),
            None => Self::Compiled(Ring::start(world)),
        }
    }

    pub(super) fn tick(&mut self, world: &mut World) {
        match self {
            Self::Compiled(machine) => machine.tick(world),
            Self::Loaded(machine) => machine.tick(world).unwrap(),
        }
    }

    pub(super) fn emit(&mut self, signal: &str, world: &mut World) -> bool {
        match self {
            Self::Compiled(machine) => machine.emit_named(signal, world),
            Self::Loaded(machine) => machine.emit(signal, world).unwrap(),
        }
    }

    pub(super) fn cancel(&mut self, world: &mut World) -> bool {
        match self {
            Self::Compiled(machine) => machine.cancel(world),
            Self::Loaded(machine) => machine.cancel(world).unwrap(),
        }
    }

    pub(super) fn is_running(&self) -> bool {
        match self {
            Self::Compiled(machine) => machine.is_running(),
            Self::Loaded(machine) => machine.is_running(),
        }
    }

    pub(super) fn position(&self, is_suspended: bool) -> Position<'_> {
        let (state, ticks_in_state, deadline) = match self {
            Self::Compiled(it) => (it.state().name(), it.ticks_in_state(), it.ticks_until_due()),
            Self::Loaded(it) => (it.state(), it.ticks_in_state(), it.ticks_until_due()),
        };
        Position { state, ticks_in_state, deadline, is_suspended }
    }
}
