//! Making calls on a `Runtime`.

use std::collections::BTreeMap;

use fsm_runtime::{Caller, Error, Failure, MachineView, Runtime, Target};

use super::calls::{Answer, Call, Id, Kind, Position, Refusal, Script};
use super::chart::{Ring, World, bindings, loaded};

pub(super) struct Tuned {
    pub(super) runtime: Runtime<World, u32>,
    pub(super) world: World,
}

impl Tuned {
    pub(super) fn new(script: Script) -> Self {
        let mut runtime = Runtime::with_bindings(bindings());
        runtime.register_at(Kind::Compiled.name(), Ring::TEMPLATE);
        for kind in [Kind::Loaded, Kind::Other] {
            runtime.set_template(kind.name(), loaded(kind)).unwrap();
        }
        Self { runtime, world: World::new(script) }
    }

    pub(super) fn call(&mut self, call: Call, allowance: u32) -> Answer {
        let Self { runtime, world } = self;
        world.script.allowance = allowance;
        let mut failures = None;
        let result = match call {
            Call::Tick => {
                world.now += 1;
                failures = runtime.tick(world).err();
                Ok(0)
            }
            Call::Init(Id { entity: Some(entity), kind }) => {
                runtime.init_as(entity, kind.name(), kind.name(), world).map(|_| 1)
            }
            Call::Init(Id { kind, .. }) => runtime.init(kind.name(), kind.name(), world).map(|_| 1),
            Call::Emit(id, signal) => runtime.emit(target(id), signal, world).map(usize::from),
            Call::Broadcast(kind, signal) => runtime.broadcast(kind.name(), signal, world),
            Call::Cancel(id) => runtime.cancel(target(id), world).map(|()| 1),
            Call::Suspend(entity) => Ok(runtime.suspend_entity(&entity)),
            Call::Resume(entity) => Ok(runtime.resume_entity(&entity)),
            Call::Remove(entity) => Ok(runtime.remove_entity(&entity)),
        };
        let failures = failures.unwrap_or_else(|| runtime.take_failures());
        Answer {
            result: result.map_err(|error| refusal(&error)),
            failures: failures.iter().map(blame).collect(),
        }
    }

    pub(super) fn positions(&self) -> BTreeMap<Id, Position<'_>> {
        self.runtime.machines().map(|machine| position(&machine)).collect()
    }
}

pub(super) fn request(call: Call, caller: &mut Caller<'_, u32>) {
    match call {
        Call::Tick => unreachable!("hooks cannot tick"),
        Call::Init(Id { entity: Some(entity), kind }) => {
            caller.init_as(entity, kind.name(), kind.name());
        }
        Call::Init(Id { kind, .. }) => caller.init(kind.name(), kind.name()),
        Call::Emit(id, signal) => caller.emit(target(id), signal),
        Call::Broadcast(kind, signal) => caller.broadcast(kind.name(), signal),
        Call::Cancel(id) => caller.cancel(target(id)),
        Call::Suspend(entity) => caller.suspend_entity(entity),
        Call::Resume(entity) => caller.resume_entity(entity),
        Call::Remove(entity) => caller.remove_entity(entity),
    }
}

fn target(Id { entity, kind }: Id) -> Target<'static, u32> {
    entity.map_or(kind.name().into(), |entity| (entity, kind.name()).into())
}

fn position<'a>(machine: &MachineView<'a, World, u32>) -> (Id, Position<'a>) {
    let position = Position {
        state: machine.state(),
        ticks_in_state: machine.ticks_in_state(),
        deadline: machine.ticks_until_due(),
        is_suspended: machine.is_suspended(),
    };
    (Id { entity: machine.entity().copied(), kind: Kind::named(machine.name()) }, position)
}

fn blame(Failure { machine, error, .. }: &Failure<u32>) -> (Id, Refusal) {
    (Id { entity: machine.entity, kind: Kind::named(&machine.name) }, refusal(error))
}

fn refusal(error: &Error<u32>) -> Refusal {
    match error {
        Error::NameInUse(_) => Refusal::NameInUse,
        Error::NoSuchMachine(_) => Refusal::NoSuchMachine,
        Error::Suspended(_) => Refusal::Suspended,
        other => panic!("no call should fail like this: {other}"),
    }
}
