//! `hero`: a character of 35 states in five regions, each of which counts its entries. On each tick 2% of the
//! crowd get a signal, and their controls change.

mod by_hand;
mod chart;

use fsm_runtime::{Bindings, Handle, LoadedCx, Runtime};

use self::chart::{Hero, HeroSignal};
use super::{Contender, Game, digest};

/// Each with its share of 64.
const SIGNALS: [(HeroSignal, usize); 9] = [
    (HeroSignal::Attack, 18),
    (HeroSignal::Jump, 10),
    (HeroSignal::Roll, 8),
    (HeroSignal::Hit, 8),
    (HeroSignal::Release, 8),
    (HeroSignal::Block, 5),
    (HeroSignal::Cast, 4),
    (HeroSignal::Smash, 2),
    (HeroSignal::Kill, 1),
];

#[derive(Clone, Copy, Default)]
struct Controls {
    stick: bool,
    ground: bool,
}

struct World {
    /// By state, in document order.
    entries: [u64; 35],
    /// By entity.
    controls: Vec<Controls>,
}

impl World {
    fn new(size: u32) -> Self {
        Self { entries: [0; 35], controls: vec![Controls::default(); size as usize] }
    }

    #[inline]
    fn controls(&self, entity: Option<u32>) -> Controls {
        self.controls[entity.unwrap_or(0) as usize]
    }
}

/// One way to run the heroes.
trait Heroes {
    fn world(&mut self) -> &mut World;

    fn entries(&self) -> [u64; 35];

    fn emit(&mut self, entity: usize, signal: HeroSignal);

    fn tick(&mut self);
}

struct Played<H> {
    heroes: H,
    random: fastrand::Rng,
    signals: Vec<HeroSignal>,
}

/// All begin in the same states, and the first rounds scatter them.
fn played(heroes: impl Heroes) -> impl Contender {
    let signals = SIGNALS.iter().flat_map(|&(signal, count)| vec![signal; count]).collect();
    let mut played = Played { heroes, random: fastrand::Rng::with_seed(7), signals };
    (0..1000).for_each(|_| played.round());
    played
}

impl<H: Heroes> Contender for Played<H> {
    fn round(&mut self) {
        let Self { heroes, random, signals } = self;
        let size = heroes.world().controls.len();
        for _ in 0..size / 50 {
            let (entity, bits) = (random.usize(..size), random.u8(..));
            heroes.world().controls[entity] = Controls { stick: bits < 128, ground: bits & 3 != 0 };
            heroes.emit(entity, signals[random.usize(..signals.len())]);
        }
        heroes.tick();
    }

    fn checksum(&self) -> u64 {
        digest(self.heroes.entries())
    }
}

pub(crate) fn by_hand(size: u32) -> impl Contender {
    played(by_hand::Crowd::new(size))
}

struct InRuntime {
    game: Game<World>,
    handles: Vec<Handle>,
}

pub(crate) fn compiled(size: u32) -> impl Contender {
    let mut game = Game { runtime: Runtime::new(), world: World::new(size) };
    let handles = (0..size).map(|entity| game.start(entity, Hero::TEMPLATE).untyped()).collect();
    played(InRuntime { game, handles })
}

pub(crate) fn loaded(size: u32) -> impl Contender {
    fn controls(cx: &LoadedCx<'_, World, u32>) -> Controls {
        cx.controls(cx.fsm.entity())
    }
    let mut bindings = Bindings::<World, u32>::new();
    bindings
        .command_with("count", |cx, &state: &usize| cx.entries[state] += 1)
        .predicate("stick", |cx| controls(cx).stick)
        .predicate("ground", |cx| controls(cx).ground);
    let mut game = Game { runtime: Runtime::with_bindings(bindings), world: World::new(size) };
    let template = Hero::TEMPLATE.to_value().expect("it holds no Rust");
    game.runtime.set_template("bench:ai hero", template).expect("the workload loads");
    let handles = (0..size).map(|entity| game.start(entity, "bench:ai hero")).collect();
    played(InRuntime { game, handles })
}

impl Heroes for InRuntime {
    fn world(&mut self) -> &mut World {
        &mut self.game.world
    }

    fn entries(&self) -> [u64; 35] {
        self.game.world.entries
    }

    fn emit(&mut self, entity: usize, signal: HeroSignal) {
        let Game { runtime, world } = &mut self.game;
        runtime.emit(self.handles[entity], signal, world).expect("no hero stops");
    }

    fn tick(&mut self) {
        self.game.tick();
    }
}
