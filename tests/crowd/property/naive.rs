//! The obvious scheduler: a map of standalone machines, each ticked on every tick, and a queue.
//!
//! The order among the machines of one tick or broadcast is the runtime's choice. So this steps
//! them in its own order, and then sorts what they did, machine by machine, into the order that the
//! runtime chose, before it draws their requests. It takes nothing else from the runtime.

use std::collections::{BTreeMap, HashMap, VecDeque};

use fsm_runtime::LoadedTemplate;

use super::calls::{Answer, Call, Id, Kind, Position, Refusal, Script};
use super::chart::{Note, World, bindings, loaded};
use super::standalone::Standalone;

struct Member {
    machine: Standalone,
    is_suspended: bool,
}

pub(super) struct Naive {
    pub(super) world: World,
    templates: HashMap<Kind, LoadedTemplate<World, u32>>,
    members: BTreeMap<Id, Member>,
    queue: VecDeque<(Id, Call)>,
}

impl Naive {
    pub(super) fn new(script: Script) -> Self {
        let load = |kind| (kind, LoadedTemplate::new(&loaded(kind), &bindings()).unwrap());
        let templates = [Kind::Loaded, Kind::Other].map(load).into();
        let (members, queue) = Default::default();
        Self { world: World::new(script), templates, members, queue }
    }

    /// `chosen` holds the runtime's notes for the same call.
    pub(super) fn call(&mut self, call: Call, allowance: u32, chosen: &[Note]) -> Answer {
        self.world.script.allowance = allowance;
        let (result, mut failures) = (self.serve(call, chosen), Vec::new());
        while let Some((sender, request)) = self.queue.pop_front() {
            failures.extend(self.serve(request, chosen).err().map(|refusal| (sender, refusal)));
        }
        Answer { result, failures }
    }

    pub(super) fn positions(&self) -> BTreeMap<Id, Position<'_>> {
        self.members.iter().map(|(&id, it)| (id, it.machine.position(it.is_suspended))).collect()
    }

    fn serve(&mut self, call: Call, chosen: &[Note]) -> Result<usize, Refusal> {
        let first = self.world.notes.len();
        let result = self.obey(call);
        let World { notes, script, .. } = &mut self.world;
        let notes = &mut notes[first..];
        sort_like(notes, chosen.get(first..).unwrap_or_default());
        for &mut Note { machine, .. } in notes {
            self.queue.extend(script.request(machine).map(|request| (machine, request)));
            if self.members.get(&machine).is_some_and(|member| !member.machine.is_running()) {
                self.members.remove(&machine);
            }
        }
        result
    }

    fn obey(&mut self, call: Call) -> Result<usize, Refusal> {
        match call {
            Call::Tick => {
                self.tick();
                Ok(0)
            }
            Call::Init(id) => self.init(id),
            Call::Emit(id, signal) => self.emit(id, signal),
            Call::Broadcast(kind, signal) => {
                let ids: Vec<_> =
                    self.members.keys().filter(|id| id.kind == kind).copied().collect();
                Ok(ids.into_iter().filter_map(|id| self.emit(id, signal).ok()).sum())
            }
            Call::Cancel(id) => {
                let mut member = self.members.remove(&id).ok_or(Refusal::NoSuchMachine)?;
                self.world.entity = id.entity;
                Ok(member.machine.cancel(&mut self.world).into())
            }
            Call::Suspend(entity) => Ok(self.set_suspended(entity, true)),
            Call::Resume(entity) => Ok(self.set_suspended(entity, false)),
            Call::Remove(entity) => {
                Ok(ids(entity).filter_map(|id| self.members.remove(&id)).count())
            }
        }
    }

    fn tick(&mut self) {
        self.world.now += 1;
        for (id, member) in self.members.iter_mut().filter(|(_, member)| !member.is_suspended) {
            self.world.entity = id.entity;
            member.machine.tick(&mut self.world);
        }
    }

    fn init(&mut self, id: Id) -> Result<usize, Refusal> {
        if self.members.contains_key(&id) {
            return Err(Refusal::NameInUse);
        }
        self.world.entity = id.entity;
        let machine = Standalone::start(self.templates.get(&id.kind), &mut self.world);
        self.members.insert(id, Member { machine, is_suspended: false });
        Ok(1)
    }

    fn emit(&mut self, id: Id, signal: &str) -> Result<usize, Refusal> {
        let member = self.members.get_mut(&id).ok_or(Refusal::NoSuchMachine)?;
        if member.is_suspended {
            return Err(Refusal::Suspended);
        }
        self.world.entity = id.entity;
        Ok(member.machine.emit(signal, &mut self.world).into())
    }

    fn set_suspended(&mut self, entity: u32, to: bool) -> usize {
        let change = |member: &mut Member| std::mem::replace(&mut member.is_suspended, to) != to;
        ids(entity).filter(|id| self.members.get_mut(id).is_some_and(change)).count()
    }
}

fn ids(entity: u32) -> impl Iterator<Item = Id> {
    Kind::ALL.into_iter().map(move |kind| Id { entity: Some(entity), kind })
}

/// The sort is stable, so each machine's own notes keep their order.
fn sort_like(notes: &mut [Note], chosen: &[Note]) {
    let ranks: HashMap<_, _> = chosen.iter().map(|note| note.machine).zip(0..notes.len()).collect();
    notes.sort_by_cached_key(|note| ranks.get(&note.machine).copied());
}
