//! `signal-flat`: a CD player with 6 states, 6 signals and 12 transitions that each count.

use fsm_runtime::{Bindings, LoadedMachine, LoadedSignal, LoadedTemplate, fsm};

use super::{Contender, digest, parse, random_sequence};

pub(crate) type Counters = [u64; 12];

#[derive(Clone, Copy)]
pub(crate) enum Button {
    Eject,
    Detect,
    Play,
    Pause,
    Stop,
    Seek,
}

impl Button {
    pub(crate) const ALL: [Self; 6] =
        [Self::Eject, Self::Detect, Self::Play, Self::Pause, Self::Stop, Self::Seek];
}

#[derive(Clone, Copy)]
enum Mode {
    Empty,
    Open,
    Stopped,
    Playing,
    Paused,
    Seeking,
}

struct ByHand {
    mode: Mode,
    counters: Counters,
    signals: Vec<Button>,
}

pub(crate) fn by_hand() -> impl Contender {
    ByHand {
        mode: Mode::Empty,
        counters: Counters::default(),
        signals: random_sequence(Button::ALL),
    }
}

#[inline]
fn press(mode: &mut Mode, button: Button, counters: &mut Counters) {
    let mut go = |counter: usize, next| {
        counters[counter] += 1;
        next
    };
    *mode = match (*mode, button) {
        (Mode::Empty, Button::Eject) => go(0, Mode::Open),
        (Mode::Empty, Button::Detect) => go(1, Mode::Stopped),
        (Mode::Open, Button::Eject) => go(2, Mode::Empty),
        (Mode::Stopped, Button::Play) => go(3, Mode::Playing),
        (Mode::Stopped, Button::Eject) => go(4, Mode::Open),
        (Mode::Playing, Button::Pause) => go(5, Mode::Paused),
        (Mode::Playing, Button::Stop) => go(6, Mode::Stopped),
        (Mode::Playing, Button::Seek) => go(7, Mode::Seeking),
        (Mode::Paused, Button::Play) => go(8, Mode::Playing),
        (Mode::Paused, Button::Stop) => go(9, Mode::Stopped),
        (Mode::Seeking, Button::Play) => go(10, Mode::Playing),
        (Mode::Seeking, Button::Eject) => go(11, Mode::Open),
        _ => return,
    };
}

impl Contender for ByHand {
    fn round(&mut self) {
        for &button in &self.signals {
            press(&mut self.mode, button, &mut self.counters);
        }
    }

    fn checksum(&self) -> u64 {
        digest(self.counters)
    }
}

fsm! {
    Player for Counters {
        initial: Empty,
        endless: true,
        signals: [Eject, Detect, Play, Pause, Stop, Seek],
        states: [
            { name: Empty, transitions: [
                { on: Eject, action: |cx| cx[0] += 1, to: Open },
                { on: Detect, action: |cx| cx[1] += 1, to: Stopped },
            ] },
            { name: Open, transitions: [{ on: Eject, action: |cx| cx[2] += 1, to: Empty }] },
            { name: Stopped, transitions: [
                { on: Play, action: |cx| cx[3] += 1, to: Playing },
                { on: Eject, action: |cx| cx[4] += 1, to: Open },
            ] },
            { name: Playing, transitions: [
                { on: Pause, action: |cx| cx[5] += 1, to: Paused },
                { on: Stop, action: |cx| cx[6] += 1, to: Stopped },
                { on: Seek, action: |cx| cx[7] += 1, to: Seeking },
            ] },
            { name: Paused, transitions: [
                { on: Play, action: |cx| cx[8] += 1, to: Playing },
                { on: Stop, action: |cx| cx[9] += 1, to: Stopped },
            ] },
            { name: Seeking, transitions: [
                { on: Play, action: |cx| cx[10] += 1, to: Playing },
                { on: Eject, action: |cx| cx[11] += 1, to: Open },
            ] },
        ],
    }
}

struct Compiled {
    player: Player,
    counters: Counters,
    signals: Vec<PlayerSignal>,
}

pub(crate) fn compiled() -> impl Contender {
    use PlayerSignal::{Detect, Eject, Pause, Play, Seek, Stop};
    let (mut counters, signals) =
        (Counters::default(), random_sequence([Eject, Detect, Play, Pause, Stop, Seek]));
    Compiled { player: Player::start(&mut counters), counters, signals }
}

impl Contender for Compiled {
    fn round(&mut self) {
        for &signal in &self.signals {
            self.player.emit(signal, &mut self.counters);
        }
    }

    fn checksum(&self) -> u64 {
        digest(self.counters)
    }
}

const PLAYER: &str = "{ initial: empty, endless: true, states: [
    { name: empty, transitions: [
        { on: eject, action: 'count 0', to: open },
        { on: detect, action: 'count 1', to: stopped },
    ] },
    { name: open, transitions: [{ on: eject, action: 'count 2', to: empty }] },
    { name: stopped, transitions: [
        { on: play, action: 'count 3', to: playing },
        { on: eject, action: 'count 4', to: open },
    ] },
    { name: playing, transitions: [
        { on: pause, action: 'count 5', to: paused },
        { on: stop, action: 'count 6', to: stopped },
        { on: seek, action: 'count 7', to: seeking },
    ] },
    { name: paused, transitions: [
        { on: play, action: 'count 8', to: playing },
        { on: stop, action: 'count 9', to: stopped },
    ] },
    { name: seeking, transitions: [
        { on: play, action: 'count 10', to: playing },
        { on: eject, action: 'count 11', to: open },
    ] },
] }";

struct Loaded {
    player: LoadedMachine<Counters>,
    counters: Counters,
    signals: Vec<LoadedSignal>,
}

pub(crate) fn loaded() -> impl Contender {
    let mut bindings = Bindings::<Counters>::new();
    bindings.command_with("count", |cx, &counter: &usize| cx[counter] += 1);
    let template = LoadedTemplate::new(&parse(PLAYER), &bindings).expect("the workload loads");
    let names = ["eject", "detect", "play", "pause", "stop", "seek"];
    let signals = random_sequence(names.map(|name| template.signal(name).expect("it is a signal")));
    let mut counters = Counters::default();
    Loaded {
        player: template.start(&mut counters).expect("counting cannot fail"),
        counters,
        signals,
    }
}

impl Contender for Loaded {
    fn round(&mut self) {
        for &signal in &self.signals {
            self.player.emit_loaded(signal, &mut self.counters).expect("counting cannot fail");
        }
    }

    fn checksum(&self) -> u64 {
        digest(self.counters)
    }
}
