//! `emit-by-name`, `respawn` and `broadcast`: calls to a crowd in three states, each of which counts its entries.

use std::collections::HashMap;

use fsm_runtime::{Runtime, State, fsm};

use super::{Contender, Game, digest};

/// The calls in a round of `emit-by-name` or `respawn`.
const CALLS: usize = 100_000;

/// How often each state has been entered.
pub(crate) type Entries = [u64; 3];

/// What a round does.
#[derive(Clone, Copy)]
pub(crate) enum Work {
    /// Sends a signal to random entities.
    Emit,
    /// Replaces the machines of random entities.
    Respawn,
    /// Sends one signal to all.
    Broadcast,
}

/// Each member's first state, as an index.
pub(crate) fn crowd(size: u32) -> impl Iterator<Item = usize> {
    let mut random = fastrand::Rng::with_seed(5);
    (0..size).map(move |_| random.usize(..3))
}

/// The entities that each round's calls are for.
pub(crate) fn targets(size: u32) -> Vec<u32> {
    let mut random = fastrand::Rng::with_seed(6);
    (0..CALLS).map(|_| random.u32(..size)).collect()
}

#[derive(Clone, Copy)]
enum Mood {
    Calm,
    Wary,
    Angry,
}

impl Mood {
    #[inline]
    fn enter(self, entries: &mut Entries) -> Self {
        entries[self as usize] += 1;
        self
    }

    #[inline]
    fn provoke(&mut self, entries: &mut Entries) {
        *self = match self {
            Self::Calm => Self::Wary.enter(entries),
            Self::Wary => Self::Angry.enter(entries),
            Self::Angry => Self::Calm.enter(entries),
        };
    }
}

struct ByHand {
    work: Work,
    targets: Vec<u32>,
    /// A broadcast is to the list, and the other calls are to the map.
    list: Vec<Mood>,
    map: HashMap<u32, Mood, foldhash::fast::RandomState>,
    entries: Entries,
}

pub(crate) fn by_hand(size: u32, work: Work) -> impl Contender {
    let list: Vec<_> = crowd(size).map(|it| [Mood::Calm, Mood::Wary, Mood::Angry][it]).collect();
    let map = (0..).zip(list.iter().copied()).collect();
    ByHand { work, targets: targets(size), list, map, entries: Entries::default() }
}

impl Contender for ByHand {
    fn round(&mut self) {
        let Self { work, targets, list, map, entries } = self;
        match work {
            Work::Emit => {
                for entity in &*targets {
                    map.get_mut(entity).expect("it is there").provoke(entries);
                }
            }
            Work::Respawn => {
                for entity in &*targets {
                    map.remove(entity).expect("it is there");
                    map.insert(*entity, Mood::Calm.enter(entries));
                }
            }
            Work::Broadcast => list.iter_mut().for_each(|mood| mood.provoke(entries)),
        }
    }

    fn checksum(&self) -> u64 {
        digest(self.entries)
    }
}

fsm! {
    Temper for Entries {
        initial: Calm,
        endless: true,
        states: [
            { name: Calm, on_enter: |cx| cx[0] += 1, transitions: [{ on: Provoke, to: Wary }] },
            { name: Wary, on_enter: |cx| cx[1] += 1, transitions: [{ on: Provoke, to: Angry }] },
            { name: Angry, on_enter: |cx| cx[2] += 1, transitions: [{ on: Provoke, to: Calm }] },
        ],
    }
}

struct Compiled {
    work: Work,
    targets: Vec<u32>,
    game: Game<Entries>,
}

pub(crate) fn compiled(size: u32, work: Work) -> impl Contender {
    let mut game = Game { runtime: Runtime::new(), world: Entries::default() };
    for (entity, state) in (0..).zip(crowd(size)) {
        game.start(entity, Temper::setup().in_states([(TemperState::ALL[state], 0)]));
    }
    Compiled { work, targets: targets(size), game }
}

impl Contender for Compiled {
    fn round(&mut self) {
        let Game { runtime, world } = &mut self.game;
        match self.work {
            Work::Emit => {
                for &entity in &self.targets {
                    runtime
                        .emit((entity, "ai"), TemperSignal::Provoke, world)
                        .expect("it is there");
                }
            }
            Work::Respawn => {
                for &entity in &self.targets {
                    runtime.cancel((entity, "ai"), world).expect("it is there");
                    runtime
                        .init_as(entity, "ai", Temper::TEMPLATE, world)
                        .expect("its name is free");
                }
            }
            Work::Broadcast => {
                runtime
                    .broadcast(Temper::TEMPLATE, TemperSignal::Provoke, world)
                    .expect("it is known");
            }
        }
    }

    fn checksum(&self) -> u64 {
        digest(self.game.world)
    }
}
