//! `signal-nested`: 9 states on three levels, 12 transitions of which 3 are on parents, and a
//! counter on every entry and exit.

use fsm_runtime::fsm;

use super::{Contender, digest, random_sequence};

pub(crate) const ALIVE: usize = 0;
pub(crate) const CALM: usize = 1;
pub(crate) const IDLE: usize = 2;
pub(crate) const WALK: usize = 3;
pub(crate) const FIGHT: usize = 4;
pub(crate) const DOWN: usize = 5;
pub(crate) const STUNNED: usize = 6;
pub(crate) const CRAWL: usize = 7;
pub(crate) const GONE: usize = 8;

#[derive(Default)]
pub(crate) struct Counters {
    pub(crate) entries: [u64; 9],
    pub(crate) exits: [u64; 9],
}

impl Counters {
    pub(crate) fn checksum(&self) -> u64 {
        digest(self.entries.into_iter().chain(self.exits))
    }

    #[inline]
    fn pass<const EXITS: usize, const ENTRIES: usize>(
        &mut self,
        exits: [usize; EXITS],
        entries: [usize; ENTRIES],
    ) {
        for state in exits {
            self.exits[state] += 1;
        }
        for state in entries {
            self.entries[state] += 1;
        }
    }
}

#[derive(Clone, Copy)]
pub(crate) enum Event {
    Move,
    Look,
    Trip,
    Turn,
    Threat,
    Hit,
}

impl Event {
    pub(crate) const ALL: [Self; 6] =
        [Self::Move, Self::Look, Self::Trip, Self::Turn, Self::Threat, Self::Hit];
}

#[derive(Clone, Copy)]
enum Leaf {
    Idle,
    Walk,
    Fight,
    Stunned,
    Crawl,
    Gone,
}

struct ByHand {
    leaf: Leaf,
    counters: Counters,
    signals: Vec<Event>,
}

pub(crate) fn by_hand() -> impl Contender {
    let mut counters = Counters::default();
    counters.pass([], [ALIVE, CALM, IDLE]);
    ByHand { leaf: Leaf::Idle, counters, signals: random_sequence(Event::ALL) }
}

#[inline]
fn handle(leaf: &mut Leaf, event: Event, counters: &mut Counters) {
    ((), *leaf) = match (*leaf, event) {
        (Leaf::Idle, Event::Move) => (counters.pass([IDLE], [WALK]), Leaf::Walk),
        (Leaf::Idle, Event::Look | Event::Threat) => {
            (counters.pass([IDLE, CALM], [FIGHT]), Leaf::Fight)
        }
        (Leaf::Idle, Event::Hit) => {
            (counters.pass([IDLE, CALM, ALIVE], [DOWN, STUNNED]), Leaf::Stunned)
        }
        (Leaf::Walk, Event::Move) => (counters.pass([WALK], [IDLE]), Leaf::Idle),
        (Leaf::Walk, Event::Threat) => (counters.pass([WALK, CALM], [FIGHT]), Leaf::Fight),
        (Leaf::Walk, Event::Trip | Event::Hit) => {
            (counters.pass([WALK, CALM, ALIVE], [DOWN, STUNNED]), Leaf::Stunned)
        }
        (Leaf::Fight, Event::Look) => (counters.pass([FIGHT], [CALM, IDLE]), Leaf::Idle),
        (Leaf::Fight, Event::Turn) => (counters.pass([FIGHT, ALIVE], [GONE]), Leaf::Gone),
        (Leaf::Fight, Event::Hit) => {
            (counters.pass([FIGHT, ALIVE], [DOWN, STUNNED]), Leaf::Stunned)
        }
        (Leaf::Stunned, Event::Move) => (counters.pass([STUNNED], [CRAWL]), Leaf::Crawl),
        (Leaf::Stunned, Event::Turn) => {
            (counters.pass([STUNNED, DOWN], [ALIVE, CALM, IDLE]), Leaf::Idle)
        }
        (Leaf::Crawl, Event::Look) => (counters.pass([CRAWL], [STUNNED]), Leaf::Stunned),
        (Leaf::Crawl, Event::Turn) => {
            (counters.pass([CRAWL, DOWN], [ALIVE, CALM, IDLE]), Leaf::Idle)
        }
        (Leaf::Gone, Event::Trip) => (counters.pass([GONE], [ALIVE, CALM, IDLE]), Leaf::Idle),
        _ => return,
    };
}

impl Contender for ByHand {
    fn round(&mut self) {
        for &event in &self.signals {
            handle(&mut self.leaf, event, &mut self.counters);
        }
    }

    fn checksum(&self) -> u64 {
        self.counters.checksum()
    }
}

fsm! {
    Hero for Counters {
        initial: Alive,
        endless: true,
        signals: [Move, Look, Trip, Turn, Threat, Hit],
        states: [
            { name: Alive, initial: Calm,
              on_enter: |cx| cx.entries[ALIVE] += 1, on_exit: |cx| cx.exits[ALIVE] += 1,
              transitions: [{ on: Hit, to: Down }],
              states: [
                  { name: Calm, initial: Idle,
                    on_enter: |cx| cx.entries[CALM] += 1, on_exit: |cx| cx.exits[CALM] += 1,
                    transitions: [{ on: Threat, to: Fight }],
                    states: [
                        { name: Idle,
                          on_enter: |cx| cx.entries[IDLE] += 1, on_exit: |cx| cx.exits[IDLE] += 1,
                          transitions: [{ on: Move, to: Walk }, { on: Look, to: Fight }] },
                        { name: Walk,
                          on_enter: |cx| cx.entries[WALK] += 1, on_exit: |cx| cx.exits[WALK] += 1,
                          transitions: [{ on: Move, to: Idle }, { on: Trip, to: Stunned }] },
                    ] },
                  { name: Fight,
                    on_enter: |cx| cx.entries[FIGHT] += 1, on_exit: |cx| cx.exits[FIGHT] += 1,
                    transitions: [{ on: Look, to: Calm }, { on: Turn, to: Gone }] },
              ] },
            { name: Down, initial: Stunned,
              on_enter: |cx| cx.entries[DOWN] += 1, on_exit: |cx| cx.exits[DOWN] += 1,
              transitions: [{ on: Turn, to: Alive }],
              states: [
                  { name: Stunned,
                    on_enter: |cx| cx.entries[STUNNED] += 1, on_exit: |cx| cx.exits[STUNNED] += 1,
                    transitions: [{ on: Move, to: Crawl }] },
                  { name: Crawl,
                    on_enter: |cx| cx.entries[CRAWL] += 1, on_exit: |cx| cx.exits[CRAWL] += 1,
                    transitions: [{ on: Look, to: Stunned }] },
              ] },
            { name: Gone,
              on_enter: |cx| cx.entries[GONE] += 1, on_exit: |cx| cx.exits[GONE] += 1,
              transitions: [{ on: Trip, to: Alive }] },
        ],
    }
}

struct Compiled {
    hero: Hero,
    counters: Counters,
    signals: Vec<HeroSignal>,
}

pub(crate) fn compiled() -> impl Contender {
    use HeroSignal::{Hit, Look, Move, Threat, Trip, Turn};
    let (mut counters, signals) =
        (Counters::default(), random_sequence([Move, Look, Trip, Turn, Threat, Hit]));
    Compiled { hero: Hero::start(&mut counters), counters, signals }
}

impl Contender for Compiled {
    fn round(&mut self) {
        for &signal in &self.signals {
            self.hero.emit(signal, &mut self.counters);
        }
    }

    fn checksum(&self) -> u64 {
        self.counters.checksum()
    }
}
