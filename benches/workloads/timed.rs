//! `sleepy`, `busy` and `churn`: a crowd that goes round 6 states, each of which counts its entries and waits.
//! And `idle`: a crowd that only waits for signals.

use fsm_runtime::{Bindings, Runtime, State, Uses, fsm};

use super::{Contender, Game, digest, parse};

/// The delays of `sleepy`, with which 0.2% of the crowd change state on each tick.
pub(crate) const SLEEPY: [u32; 6] = [20, 50, 100, 200, 400, 2000];
/// The delays of `busy`, with which 9% do.
pub(crate) const BUSY: [u32; 6] = [4, 7, 9, 12, 16, 20];
/// The delays of `churn`.
pub(crate) const CHURN: [u32; 6] = [1; 6];

/// How often each state has been entered.
pub(crate) type Entries = [u64; 6];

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

/// Of the entries, and of each member's state and the ticks that it has left.
pub(crate) fn checksum(entries: Entries, crowd: impl Iterator<Item = [u64; 2]>) -> u64 {
    digest(entries.into_iter().chain(crowd.flatten()))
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

/// The crowd by hand: each member's mode, and the ticks that it has left.
#[derive(Default)]
pub(crate) struct Countdown(Vec<(Mode, u32)>, Entries);

impl Countdown {
    pub(crate) fn new(size: u32, delays: [u32; 6]) -> Self {
        let all = [Mode::Blink, Mode::Stretch, Mode::Look, Mode::Stroll, Mode::Eat, Mode::Sleep];
        let member = |(state, elapsed): (usize, u32)| (all[state], delays[state] - elapsed);
        Self(crowd(size, delays).map(member).collect(), Entries::default())
    }

    pub(crate) fn copy_from(&mut self, source: &Self) {
        self.0.clone_from(&source.0);
    }

    /// Of what [`Self::copy_from`] copies.
    pub(crate) fn digest(&self) -> u64 {
        digest(self.0.iter().flat_map(|&(mode, left)| [mode as u64, left.into()]))
    }

    #[inline(always)]
    #[expect(clippy::inline_always, reason = "the delays are constants, as they are in `fsm!`")]
    pub(crate) fn tick(&mut self, delays: [u32; 6]) {
        let Self(crowd, entries) = self;
        let mut enter = |mode: Mode| {
            entries[mode as usize] += 1;
            (mode, delays[mode as usize])
        };
        for (mode, left) in crowd {
            *left -= 1;
            if *left == 0 {
                (*mode, *left) = match mode {
                    Mode::Blink => enter(Mode::Stretch),
                    Mode::Stretch => enter(Mode::Look),
                    Mode::Look => enter(Mode::Stroll),
                    Mode::Stroll => enter(Mode::Eat),
                    Mode::Eat => enter(Mode::Sleep),
                    Mode::Sleep => enter(Mode::Blink),
                };
            }
        }
    }
}

macro_rules! timed {
    ($module:ident, $delays:ident) => {
        pub(crate) mod $module {
            use super::{Contender, Countdown, Entries, Game, Runtime, State, crowd, fsm, $delays};

            fsm! {
                Routine for Entries {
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

            struct ByHand(Countdown);

            pub(crate) fn by_hand(size: u32) -> impl Contender {
                ByHand(Countdown::new(size, $delays))
            }

            impl Contender for ByHand {
                fn round(&mut self) {
                    self.0.tick($delays);
                }

                fn checksum(&self) -> u64 {
                    let Countdown(crowd, entries) = &self.0;
                    super::checksum(*entries, crowd.iter().map(|&(mode, left)| [mode as u64, left.into()]))
                }
            }

            pub(crate) fn compiled(size: u32) -> impl Contender {
                let mut game = Game { runtime: Runtime::new(), world: Entries::default() };
                for (entity, member) in (0..).zip(crowd(size, $delays)) {
                    start(&mut game, entity, member);
                }
                game
            }

            pub(crate) fn start(game: &mut Game<Entries>, entity: u32, (state, elapsed): (usize, u32)) {
                game.start(entity, Routine::setup().in_states([(RoutineState::ALL[state], elapsed.into())]));
            }
        }
    };
}

timed!(sleepy, SLEEPY);
timed!(busy, BUSY);
timed!(churn, CHURN);

const NAMES: [&str; 6] = ["Blink", "Stretch", "Look", "Stroll", "Eat", "Sleep"];

impl Contender for Game<Entries> {
    fn round(&mut self) {
        self.tick();
    }

    fn checksum(&self) -> u64 {
        let crowd = self.runtime.machines().map(|it| {
            let state = NAMES.iter().position(|&name| name == it.state()).unwrap_or(0);
            [state as u64, it.ticks_until_due().unwrap_or(0)]
        });
        checksum(self.world, crowd)
    }
}

/// A game that has the template of `sleepy` in loaded form, and no machines.
pub(crate) fn loaded_game() -> Game<Entries> {
    let state = |index: usize| {
        let (name, delay, next) = (NAMES[index], SLEEPY[index], NAMES[(index + 1) % 6]);
        let transition = format!("{{ after: {delay}, to: {next} }}");
        format!("{{ name: {name}, on_enter: 'count {index}', transitions: [{transition}] }}")
    };
    let states = [0, 1, 2, 3, 4, 5].map(state).join(", ");
    let template = parse(&format!("{{ initial: Blink, endless: true, states: [{states}] }}"));
    let mut bindings = Bindings::<Entries, u32>::new();
    bindings.command_with("count", |cx, &state: &usize| cx[state] += 1);
    let mut runtime = Runtime::with_bindings(bindings);
    runtime.set_template("bench:ai routine", template).expect("the workload loads");
    Game { runtime, world: Entries::default() }
}

pub(crate) fn start_loaded(game: &mut Game<Entries>, entity: u32, (state, elapsed): (usize, u32)) {
    game.start(entity, Uses::new("bench:ai routine").in_states([(NAMES[state], elapsed.into())]));
}

fsm! {
    Door for Entries {
        initial: Closed,
        endless: true,
        states: [
            { name: Closed, on_enter: |cx| cx[0] += 1, transitions: [{ on: Push, to: Open }] },
            { name: Open, on_enter: |cx| cx[1] += 1, transitions: [{ on: Pull, to: Closed }] },
        ],
    }
}

pub(crate) fn idle(size: u32) -> impl Contender {
    let mut game = Game { runtime: Runtime::new(), world: Entries::default() };
    (0..size).for_each(|entity| _ = game.start(entity, Door::TEMPLATE));
    game
}
