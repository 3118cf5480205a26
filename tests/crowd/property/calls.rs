//! The calls that both schedulers are given, and what they answer.

use fastrand::Rng;

/// A template, and the name that its machines go by.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Kind {
    Compiled,
    Loaded,
    Other,
}

impl Kind {
    pub(super) const ALL: [Self; 3] = [Self::Compiled, Self::Loaded, Self::Other];

    pub(super) fn name(self) -> &'static str {
        ["test:fsm compiled", "test:fsm loaded", "test:fsm other"][self as usize]
    }

    pub(super) fn named(name: &str) -> Self {
        Self::ALL.into_iter().find(|kind| kind.name() == name).unwrap()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Id {
    pub(super) entity: Option<u32>,
    pub(super) kind: Kind,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Call {
    Tick,
    Init(Id),
    Emit(Id, &'static str),
    Broadcast(Kind, &'static str),
    Cancel(Id),
    Suspend(u32),
    Resume(u32),
    Remove(u32),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Refusal {
    NameInUse,
    NoSuchMachine,
    Suspended,
}

#[derive(Debug, PartialEq, Eq)]
pub(super) struct Answer {
    /// How many machines the call reports to have reached.
    pub(super) result: Result<usize, Refusal>,
    /// The requests that failed, by sender.
    pub(super) failures: Vec<(Id, Refusal)>,
}

#[derive(Debug, PartialEq, Eq)]
pub(super) struct Position<'a> {
    pub(super) state: &'a str,
    pub(super) ticks_in_state: u64,
    pub(super) deadline: Option<u64>,
    pub(super) is_suspended: bool,
}

/// A source of random calls.
#[derive(Clone)]
pub(super) struct Script {
    rng: Rng,
    entities: u32,
    /// How many more requests hooks may make. Without a limit, broadcasts would breed for ever.
    pub(super) allowance: u32,
}

impl Script {
    pub(super) fn new(seed: u64, entities: u32) -> Self {
        Self { rng: Rng::with_seed(seed), entities, allowance: 0 }
    }

    pub(super) fn call(&mut self) -> Call {
        let machine = self.machine();
        self.call_about(machine)
    }

    /// What a hook of `sender` asks for. It is often about the sender itself.
    pub(super) fn request(&mut self, sender: Id) -> Option<Call> {
        if self.allowance == 0 || self.rng.u8(..4) != 0 {
            return None;
        }
        self.allowance -= 1;
        Some(if self.rng.u8(..3) == 0 { self.call_about(sender) } else { self.call() })
    }

    fn machine(&mut self) -> Id {
        let entity = self.rng.u32(..=self.entities).checked_sub(1);
        Id { entity, kind: Kind::ALL[self.rng.usize(..Kind::ALL.len())] }
    }

    fn call_about(&mut self, machine: Id) -> Call {
        let signal = ["Next", "Next", "Poke", "Scatter"][self.rng.usize(..4)];
        let entity = machine.entity.unwrap_or(0);
        match self.rng.u8(..40) {
            0..12 => Call::Init(machine),
            12..26 => Call::Emit(machine, signal),
            26 => Call::Broadcast(machine.kind, signal),
            27..30 => Call::Cancel(machine),
            30..33 => Call::Suspend(entity),
            33..39 => Call::Resume(entity),
            _ => Call::Remove(entity),
        }
    }
}
