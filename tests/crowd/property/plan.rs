//! Random sequences of calls.

use super::calls::{Call, Id, Kind, Script};

/// The most requests that hooks make during one call of a busy spell.
const ALLOWANCE: u32 = 24;

pub(super) struct Plan {
    pub(super) seed: u64,
    pub(super) entities: u32,
    /// Each call, and how many requests hooks may make during it.
    pub(super) calls: Vec<(Call, u32)>,
    script: Script,
}

impl Plan {
    /// Starts a machine of each kind on each entity.
    pub(super) fn crowd(seed: u64, entities: u32) -> Self {
        let init =
            |entity| Kind::ALL.map(|kind| (Call::Init(Id { entity: Some(entity), kind }), 0));
        let calls = (0..entities).flat_map(init).collect();
        Self { seed, entities, calls, script: Script::new(!seed, entities) }
    }

    /// What hooks draw their requests from.
    pub(super) fn requests(&self) -> Script {
        Script::new(self.seed, self.entities)
    }

    /// Removes all but each `nth` entity, which leaves holes in the pools.
    pub(super) fn thin_out(mut self, nth: u32) -> Self {
        let leavers = (0..self.entities).filter(|entity| entity % nth != 0);
        self.calls.extend(leavers.map(|entity| (Call::Remove(entity), 0)));
        self
    }

    /// Ticks with random calls between them, and random requests from hooks.
    pub(super) fn busy(mut self, ticks: u32) -> Self {
        for _ in 0..ticks {
            self.calls.extend([(); 4].map(|()| (self.script.call(), ALLOWANCE)));
            self.calls.push((Call::Tick, ALLOWANCE));
        }
        self
    }

    /// Puts most machines to sleep, and has them set their timers many times over.
    pub(super) fn storm(mut self) -> Self {
        for signal in std::iter::once("Scatter").chain(["Poke"; 12]) {
            self.calls.extend(Kind::ALL.map(|kind| (Call::Broadcast(kind, signal), 0)));
        }
        self
    }

    /// Ticks in which nothing disturbs the long delays.
    pub(super) fn quiet(mut self, ticks: usize) -> Self {
        self.calls.extend(std::iter::repeat_n((Call::Tick, 0), ticks));
        self
    }
}
