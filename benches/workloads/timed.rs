//! `sleepy` and `churn`: a crowd that goes round 6 states, each of which only waits, and counts
//! its entries. And `idle`: a crowd that only waits for signals.

use fsm_runtime::{Runtime, State, fsm};

use super::{Contender, digest};

pub(crate) type Entries = [u64; 6];

/// The delays of `sleepy`, with which 0.2% of the crowd change state on each tick.
pub(crate) const SLEEPY: [u32; 6] = [20, 50, 100, 200, 400, 2000];
/// The delays of `churn`.
pub(crate) const CHURN: [u32; 6] = [1; 6];

/// Each member's state, as an index, and its ticks there: a random moment of the whole round.
pub(crate) fn crowd(size: u32, delays: [u32; 6]) -> impl Iterator<Item = (usize, u32)> {
    let mut random = fastrand::Rng::with_seed(3);
    (0..size).map(move |_| {
        let (mut state, mut elapsed) = (0, random.u32(..delays.iter().sum::<u32>()));
        while elapsed >= delays[state] {
            (state, elapsed) = (state + 1, elapsed - delays[state]);
        }
        (state, elapsed)
    })
}

#[derive(Clone, Copy)]
enum Mode {
    Blink,
    Stretch,
    Look,
    Stroll,
    Eat,
    Sleep,
}

struct ByHand<const IS_SLEEPY: bool> {
    crowd: Vec<(Mode, u32)>,
    entries: Entries,
}

impl<const IS_SLEEPY: bool> ByHand<IS_SLEEPY> {
    const DELAYS: [u32; 6] = if IS_SLEEPY { SLEEPY } else { CHURN };

    fn new(size: u32) -> Self {
        let all = [Mode::Blink, Mode::Stretch, Mode::Look, Mode::Stroll, Mode::Eat, Mode::Sleep];
        let member = |(state, elapsed): (usize, u32)| (all[state], Self::DELAYS[state] - elapsed);
        Self { crowd: crowd(size, Self::DELAYS).map(member).collect(), entries: Entries::default() }
    }
}

pub(crate) fn sleepy_by_hand(size: u32) -> impl Contender {
    ByHand::<true>::new(size)
}

pub(crate) fn churn_by_hand(size: u32) -> impl Contender {
    ByHand::<false>::new(size)
}

impl<const IS_SLEEPY: bool> Contender for ByHand<IS_SLEEPY> {
    fn round(&mut self) {
        for (mode, left) in &mut self.crowd {
            *left -= 1;
            if *left == 0 {
                *mode = match mode {
                    Mode::Blink => Mode::Stretch,
                    Mode::Stretch => Mode::Look,
                    Mode::Look => Mode::Stroll,
                    Mode::Stroll => Mode::Eat,
                    Mode::Eat => Mode::Sleep,
                    Mode::Sleep => Mode::Blink,
                };
                *left = Self::DELAYS[*mode as usize];
                self.entries[*mode as usize] += 1;
            }
        }
    }

    fn checksum(&self) -> u64 {
        digest(self.entries)
    }
}

struct Compiled {
    runtime: Runtime<Entries, u32>,
    entries: Entries,
}

impl Contender for Compiled {
    fn round(&mut self) {
        self.runtime.tick(&mut self.entries).expect("no hook can fail");
    }

    fn checksum(&self) -> u64 {
        digest(self.entries)
    }
}

macro_rules! timed {
    ($function:ident, $machine:ident, $state:ident, $delays:ident) => {
        fsm! {
            $machine for Entries {
                initial: Blink,
                endless: true,
                states: [
                    { name: Blink, on_enter: |cx| cx[0] += 1, transitions: [{ after: $delays[0], to: Stretch }] },
                    { name: Stretch, on_enter: |cx| cx[1] += 1, transitions: [{ after: $delays[1], to: Look }] },
                    { name: Look, on_enter: |cx| cx[2] += 1, transitions: [{ after: $delays[2], to: Stroll }] },
                    { name: Stroll, on_enter: |cx| cx[3] += 1, transitions: [{ after: $delays[3], to: Eat }] },
                    { name: Eat, on_enter: |cx| cx[4] += 1, transitions: [{ after: $delays[4], to: Sleep }] },
                    { name: Sleep, on_enter: |cx| cx[5] += 1, transitions: [{ after: $delays[5], to: Blink }] },
                ],
            }
        }

        pub(crate) fn $function(size: u32) -> impl Contender {
            let (mut runtime, mut entries) = (Runtime::<Entries, u32>::new(), Entries::default());
            for (entity, (state, elapsed)) in (0..).zip(crowd(size, $delays)) {
                let machine = $machine::setup().in_states([($state::ALL[state], elapsed.into())]);
                runtime.init_as(entity, "routine", machine, &mut entries).expect("the name is free");
            }
            Compiled { runtime, entries }
        }
    };
}

timed!(sleepy, Sleeper, SleeperState, SLEEPY);
timed!(churn, Churner, ChurnerState, CHURN);

fsm! {
    Door for Entries {
        initial: Closed,
        endless: true,
        states: [
            { name: Closed, transitions: [{ on: Push, to: Open }] },
            { name: Open, transitions: [{ on: Pull, to: Closed }] },
        ],
    }
}

pub(crate) fn idle(size: u32) -> impl Contender {
    let (mut runtime, mut entries) = (Runtime::<Entries, u32>::new(), Entries::default());
    for entity in 0..size {
        runtime.init_as(entity, "door", Door::TEMPLATE, &mut entries).expect("the name is free");
    }
    Compiled { runtime, entries }
}
