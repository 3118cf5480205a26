//! `scout`: a character of 35 states in five regions, all of which poll. On each tick 2% of the crowd get a signal, and
//! 5% sense something else.

mod by_hand;
mod chart;

use fsm_runtime::{Bindings, Handle, Runtime};

use self::chart::{Scout, ScoutSignal};
use super::{Contender, Game, digest};

const SIGNALS: [ScoutSignal; 4] =
    [ScoutSignal::Jump, ScoutSignal::Attack, ScoutSignal::Hit, ScoutSignal::Noise];

struct World {
    /// By state: the outermost, the regions, and then the leaves in document order.
    entries: [u64; 35],
    /// By entity, five bits.
    senses: Vec<u8>,
    /// By entity.
    places: Vec<i32>,
}

impl World {
    fn new(size: u32) -> Self {
        Self { entries: [0; 35], senses: vec![0; size as usize], places: vec![0; size as usize] }
    }

    #[inline]
    fn senses(&self, entity: Option<u32>, bit: u8) -> bool {
        self.senses[entity.unwrap_or(0) as usize] >> bit & 1 == 1
    }

    #[inline]
    fn go(&mut self, entity: Option<u32>, speed: i32) {
        self.places[entity.unwrap_or(0) as usize] += speed;
    }
}

enum Scouts {
    ByHand(Vec<by_hand::Scout>, Box<World>),
    InRuntime(Vec<Handle>, Box<Game<World>>),
}

struct Played {
    scouts: Scouts,
    random: fastrand::Rng,
}

/// All begin in the same states, and the first rounds scatter them.
fn played(scouts: Scouts) -> impl Contender {
    let mut played = Played { scouts, random: fastrand::Rng::with_seed(8) };
    (0..1000).for_each(|_| played.round());
    played
}

impl Contender for Played {
    fn round(&mut self) {
        let Self { scouts, random } = self;
        let senses = match scouts {
            Scouts::ByHand(_, world) => &mut world.senses,
            Scouts::InRuntime(_, game) => &mut game.world.senses,
        };
        let size = senses.len();
        (0..size / 20).for_each(|_| senses[random.usize(..size)] ^= 1 << random.u8(..5));
        let signals = (0..size / 50).map(|_| (random.usize(..size), SIGNALS[random.usize(..4)]));
        match scouts {
            Scouts::ByHand(scouts, world) => {
                signals.for_each(|(entity, it)| scouts[entity].emit(it, &mut world.entries));
                for ((scout, &senses), place) in
                    scouts.iter_mut().zip(&world.senses).zip(&mut world.places)
                {
                    scout.tick(senses, place, &mut world.entries);
                }
            }
            Scouts::InRuntime(handles, game) => {
                for (entity, signal) in signals {
                    game.runtime
                        .emit(handles[entity], signal, &mut game.world)
                        .expect("no scout stops");
                }
                game.tick();
            }
        }
    }

    fn checksum(&self) -> u64 {
        let World { entries, places, .. } = match &self.scouts {
            Scouts::ByHand(_, world) => &**world,
            Scouts::InRuntime(_, game) => &game.world,
        };
        digest(entries.iter().copied().chain(places.iter().map(|it| it.cast_unsigned().into())))
    }
}

pub(crate) fn by_hand(size: u32) -> impl Contender {
    let mut world = World::new(size);
    let scouts = (0..size).map(|_| by_hand::Scout::new(&mut world.entries)).collect();
    played(Scouts::ByHand(scouts, Box::new(world)))
}

pub(crate) fn compiled(size: u32) -> impl Contender {
    let mut game = Game { runtime: Runtime::new(), world: World::new(size) };
    let handles = (0..size).map(|entity| game.start(entity, Scout::TEMPLATE).untyped()).collect();
    played(Scouts::InRuntime(handles, Box::new(game)))
}

pub(crate) fn loaded(size: u32) -> impl Contender {
    let mut bindings = Bindings::<World, u32>::new();
    bindings
        .command_with("count", |cx, &state: &usize| cx.entries[state] += 1)
        .command_with("move", |cx, &speed: &i32| {
            let entity = cx.fsm.entity();
            cx.go(entity, speed);
        })
        .predicate_with("senses", |cx, &bit: &u8| cx.senses(cx.fsm.entity(), bit));
    let mut game = Game { runtime: Runtime::with_bindings(bindings), world: World::new(size) };
    let template = Scout::TEMPLATE.to_value().expect("it holds no Rust");
    game.runtime.set_template("bench:ai scout", template).expect("the workload loads");
    let handles = (0..size).map(|entity| game.start(entity, "bench:ai scout")).collect();
    played(Scouts::InRuntime(handles, Box::new(game)))
}
