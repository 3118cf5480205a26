//! `sleepy` and `churn`: a crowd that goes round 6 states, each of which counts its entries and waits.
//! And `idle`: a crowd that only waits for signals.

use fsm_runtime::{Runtime, State, Uses, fsm};

use super::{Contender, digest, parse};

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
    /// With the ticks that are left, and the count of entries.
    crowd: Vec<(Mode, u32, u32)>,
}

impl<const IS_SLEEPY: bool> ByHand<IS_SLEEPY> {
    const DELAYS: [u32; 6] = if IS_SLEEPY { SLEEPY } else { CHURN };

    fn new(size: u32) -> Self {
        let all = [Mode::Blink, Mode::Stretch, Mode::Look, Mode::Stroll, Mode::Eat, Mode::Sleep];
        let member =
            |(state, elapsed): (usize, u32)| (all[state], Self::DELAYS[state] - elapsed, 0);
        Self { crowd: crowd(size, Self::DELAYS).map(member).collect() }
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
        for (mode, left, entries) in &mut self.crowd {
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
                *entries += 1;
            }
        }
    }

    fn checksum(&self) -> u64 {
        digest(
            self.crowd
                .iter()
                .flat_map(|&(mode, left, entries)| [mode as u64, left.into(), entries.into()]),
        )
    }
}

struct Compiled {
    runtime: Runtime<(), u32>,
    checksum: fn(&Runtime<(), u32>) -> u64,
}

impl Contender for Compiled {
    fn round(&mut self) {
        self.runtime.tick(&mut ()).expect("no hook can fail");
    }

    fn checksum(&self) -> u64 {
        (self.checksum)(&self.runtime)
    }
}

macro_rules! timed {
    ($function:ident, $start:ident, $machine:ident, $state:ident, $delays:ident) => {
        fsm! {
            pub(crate) $machine for () {
                initial: Blink,
                endless: true,
                data: u32,
                states: [
                    { name: Blink, on_enter: |cx| *cx.fsm.data += 1, transitions: [{ after: $delays[0], to: Stretch }] },
                    { name: Stretch, on_enter: |cx| *cx.fsm.data += 1, transitions: [{ after: $delays[1], to: Look }] },
                    { name: Look, on_enter: |cx| *cx.fsm.data += 1, transitions: [{ after: $delays[2], to: Stroll }] },
                    { name: Stroll, on_enter: |cx| *cx.fsm.data += 1, transitions: [{ after: $delays[3], to: Eat }] },
                    { name: Eat, on_enter: |cx| *cx.fsm.data += 1, transitions: [{ after: $delays[4], to: Sleep }] },
                    { name: Sleep, on_enter: |cx| *cx.fsm.data += 1, transitions: [{ after: $delays[5], to: Blink }] },
                ],
            }
        }

        pub(crate) fn $function(size: u32) -> impl Contender {
            let mut runtime = Runtime::<(), u32>::new();
            for (entity, member) in (0..).zip(crowd(size, $delays)) {
                $start(&mut runtime, entity, member, &mut ());
            }
            let checksum = |runtime: &Runtime<(), u32>| {
                digest(runtime.get_all($machine::TEMPLATE).flat_map(|(_, it)| {
                    let left = it.ticks_until_due().unwrap_or(0);
                    [it.state().index() as u64, left, (*it.data()).into()]
                }))
            };
            Compiled { runtime, checksum }
        }

        pub(crate) fn $start(
            runtime: &mut Runtime<(), u32>,
            entity: u32,
            (state, elapsed): (usize, u32),
            context: &mut (),
        ) {
            let machine = $machine::setup().in_states([($state::ALL[state], elapsed.into())]);
            runtime.init_as(entity, "routine", machine, context).expect("the name is free");
        }
    };
}

timed!(sleepy, start_sleeper, Sleeper, SleeperState, SLEEPY);
timed!(churn, start_churner, Churner, ChurnerState, CHURN);

/// A runtime that has the template of `sleepy` in loaded form.
pub(crate) fn loaded_runtime() -> Runtime<(), u32> {
    let names = SleeperState::NAMES;
    let state = |index: usize| {
        let (name, delay, next) = (names[index], SLEEPY[index], names[(index + 1) % 6]);
        format!("{{ name: {name}, transitions: [{{ after: {delay}, to: {next} }}] }}")
    };
    let states = [0, 1, 2, 3, 4, 5].map(state).join(", ");
    let template = parse(&format!("{{ initial: Blink, endless: true, states: [{states}] }}"));
    let mut runtime = Runtime::<(), u32>::new();
    runtime.set_template("bench:ai routine", template).expect("the workload loads");
    runtime
}

pub(crate) fn start_loaded(
    runtime: &mut Runtime<(), u32>,
    entity: u32,
    (state, elapsed): (usize, u32),
    context: &mut (),
) {
    let states = [(SleeperState::NAMES[state], elapsed.into())];
    let machine = Uses::new("bench:ai routine").in_states(states);
    runtime.init_as(entity, "routine", machine, context).expect("the name is free");
}

fsm! {
    Door for () {
        initial: Closed,
        endless: true,
        states: [
            { name: Closed, transitions: [{ on: Push, to: Open }] },
            { name: Open, transitions: [{ on: Pull, to: Closed }] },
        ],
    }
}

pub(crate) fn idle(size: u32) -> impl Contender {
    let mut runtime = Runtime::<(), u32>::new();
    for entity in 0..size {
        runtime.init_as(entity, "door", Door::TEMPLATE, &mut ()).expect("the name is free");
    }
    Compiled { runtime, checksum: |runtime| runtime.len() as u64 }
}
