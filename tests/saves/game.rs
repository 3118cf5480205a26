//! A small game with flat and nested machines, in both engines.

use std::panic::resume_unwind;
use std::sync::Mutex;

use fastrand::Rng;
use fsm_runtime::template::{Value, snbt};
use fsm_runtime::{Bindings, Caller, Host, Runtime, Shared, fsm};
use serde::{Deserialize, Serialize};

pub(crate) type Game = Runtime<Shared<World>, Mob>;

pub(crate) const LAMP: &str = include_str!("templates/lamp.snbt");
pub(crate) const SENTRY: &str = include_str!("templates/sentry.snbt");

pub(crate) const LOADED: [(&str, &str); 2] = [("game:fsm lamp", LAMP), ("game:fsm sentry", SENTRY)];
pub(crate) const ADDRESSES: [&str; 4] =
    [LOADED[0].0, LOADED[1].0, "game:built lamp", "game:built sentry"];
pub(crate) const NAMES: [&str; 4] = ["ai", "body", "light", "post"];
pub(crate) const SIGNALS: [&str; 4] = ["poke", "alarm", "pause", "unheard"];

/// Its fields are not in alphabetical order, which is the order that some formats put them in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct Mob {
    zone: u8,
    id: u32,
}

pub(crate) const fn mob(id: u32) -> Mob {
    Mob { zone: 1, id }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Bag {
    pub(crate) weight: f32,
    pub(crate) parcels: Vec<u32>,
}

fsm! {
    pub(crate) Lamp for &World { include: "tests/saves/templates/lamp.snbt", entity: Mob, others: Host }
}

fsm! {
    pub(crate) Sentry for &World { include: "tests/saves/templates/sentry.snbt", entity: Mob, others: Host }
}

fsm! {
    #[fsm(signal(derive(Serialize, Deserialize)))]
    pub(crate) Courier for &World {
        entity: Mob,
        data: Bag,
        signals: [Give(u32)],
        initial: Waiting,
        endless: true,
        states: [
            { name: Waiting, transitions: [{ on: Give, to: Carrying }, { on: "pause", push: Chatting }] },
            { name: Carrying,
              data: u32 = |_, parcel| *parcel,
              on_exit: |cx| {
                  cx.fsm.data.parcels.push(*cx.fsm.state.carrying);
                  cx.fsm.context.note(format!("delivers {:?}", cx.fsm.data));
              },
              transitions: [
                  { after: |cx| *cx.fsm.state.carrying + 3, to: Waiting },
                  { every: |cx| *cx.fsm.state.carrying / 2, internal: true, action: |cx| cx.fsm.data.weight += 0.1 },
                  { on: "pause", push: Chatting },
              ] },
            { name: Chatting, data: String = "hello".to_owned(), on_enter: "chat",
              transitions: [{ on: "poke", pop: true }, { after: 4, pop: true }] },
        ],
    }
}

/// It logs what hooks do. With dice, those also make requests, see things and panic.
#[derive(Default)]
pub(crate) struct World {
    log: Mutex<Vec<String>>,
    dice: Option<Mutex<Rng>>,
}

impl World {
    pub(crate) fn unruly(seed: u64) -> Self {
        Self { dice: Some(Mutex::new(Rng::with_seed(seed))), ..Self::default() }
    }

    pub(crate) fn note(&self, line: String) {
        self.log.lock().unwrap().push(line);
    }

    pub(crate) fn take_log(&self) -> Vec<String> {
        std::mem::take(&mut self.log.lock().unwrap())
    }

    fn roll(&self) -> Option<Rng> {
        self.dice.as_ref().map(|dice| dice.lock().unwrap().fork())
    }
}

impl Host<Mob> for &World {
    fn command(&mut self, command: &str, caller: &mut Caller<'_, Mob>) -> bool {
        let id = caller.entity().map(|mob| mob.id);
        self.note(format!("{command} {id:?} @{}", caller.ticks_in_state()));
        if let Some(mut rng) = self.roll() {
            misbehave(&mut rng, caller);
        }
        true
    }

    fn predicate(&self, _: &str, _: &Caller<'_, Mob>) -> bool {
        self.roll().is_none_or(|mut rng| rng.bool())
    }
}

fn misbehave(rng: &mut Rng, caller: &mut Caller<'_, Mob>) {
    let (other, name, signal) = (any_mob(rng), pick(rng, NAMES), pick(rng, SIGNALS));
    match rng.u8(..150) {
        // This unwinds without printing.
        0 => resume_unwind(Box::new("mishap")),
        1..4 => caller.init_as(other, name, pick(rng, ADDRESSES)),
        4 => caller.init_local(name, Courier::TEMPLATE),
        5..9 => caller.emit((other, name), signal),
        9 => caller.emit_local(name, CourierSignal::Give(rng.u32(..9))),
        10 => caller.broadcast(pick(rng, ADDRESSES), signal),
        11 => caller.cancel((other, name)),
        12 => caller.suspend_entity(other),
        13..16 => caller.resume_entity(other),
        16 => caller.remove_entity(other),
        _ => {}
    }
}

pub(crate) fn pick<T: Copy, const N: usize>(rng: &mut Rng, choices: [T; N]) -> T {
    choices[rng.usize(..N)]
}

pub(crate) fn any_mob(rng: &mut Rng) -> Mob {
    mob(rng.u32(..8))
}

pub(crate) fn parse(text: &str) -> Value {
    snbt::parse("template", text).unwrap()
}

pub(crate) fn bare_game() -> Game {
    Game::with_bindings(Bindings::for_host())
}

pub(crate) fn new_game() -> Game {
    shuffled_game(&mut Rng::with_seed(0))
}

/// A runtime that has been given the game's templates in some order.
pub(crate) fn shuffled_game(rng: &mut Rng) -> Game {
    let mut steps: [fn(&mut Game); 6] = [
        |game| _ = game.set_template(LOADED[0].0, parse(LAMP)).unwrap(),
        |game| _ = game.set_template(LOADED[1].0, parse(SENTRY)).unwrap(),
        |game| game.register_at(ADDRESSES[2], Lamp::TEMPLATE),
        |game| game.register_at(ADDRESSES[3], Sentry::TEMPLATE),
        |game| game.register(Courier::TEMPLATE),
        |game| game.register_payload::<CourierSignal>("courier"),
    ];
    rng.shuffle(&mut steps);
    let mut game = bare_game();
    for step in steps {
        step(&mut game);
    }
    game
}

/// Ticks, and gives what the hooks did.
pub(crate) fn run(game: &mut Game, ticks: u32) -> Vec<String> {
    let world = World::default();
    for tick in 0..ticks {
        world.note(format!("tick {tick}"));
        game.tick(&mut &world).unwrap();
    }
    world.take_log()
}
