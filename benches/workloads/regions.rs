//! `regions`: a crowd with two regions of three states, which mix `on_tick`, predicates on the entity and short delays.

use fsm_runtime::{Bindings, LoadedCx, Runtime, fsm};

use super::{Contender, Game, digest, warmed_up};

pub(crate) struct World {
    now: u32,
    entries: [u64; 6],
    /// By entity.
    positions: Vec<u32>,
    aiming: u64,
}

impl World {
    fn new(size: u32) -> Self {
        Self { now: 0, entries: [0; 6], positions: vec![0; size as usize], aiming: 0 }
    }

    #[inline]
    fn count(&mut self, state: usize) {
        self.entries[state] += 1;
    }

    #[inline]
    fn advance(&mut self, entity: u32, speed: u32) {
        let position = &mut self.positions[entity as usize];
        *position = position.wrapping_add(speed);
    }

    /// True on one tick in eight, with no pattern.
    #[inline]
    fn senses(&self, entity: u32, sense: u32) -> bool {
        let seed = entity.wrapping_mul(0x9E37_79B9) ^ (self.now + sense).wrapping_mul(0x85EB_CA6B);
        (seed ^ seed >> 15).wrapping_mul(0xC2B2_AE35) >> 29 == 0
    }

    fn checksum(&self) -> u64 {
        let positions = self.positions.iter().map(|&it| it.into());
        digest(self.entries.into_iter().chain(positions).chain([self.aiming]))
    }
}

const NOISE: u32 = 1000;
const DANGER: u32 = 2000;
const TARGET: u32 = 3000;

#[derive(Clone, Copy)]
enum Legs {
    Stand,
    Walk,
    Run,
}

#[derive(Clone, Copy)]
enum Arms {
    Idle,
    Aim,
    Fire,
}

struct ByHand {
    /// Each region's state, and the ticks that it has left.
    crowd: Vec<(Legs, u8, Arms, u8)>,
    world: World,
}

pub(crate) fn by_hand(size: u32) -> impl Contender {
    let mut world = World::new(size);
    world.entries = [size.into(), 0, 0, size.into(), 0, 0];
    warmed_up(ByHand { crowd: vec![(Legs::Stand, 0, Arms::Idle, 0); size as usize], world })
}

fn count_down(left: &mut u8) -> bool {
    *left -= 1;
    *left == 0
}

impl Contender for ByHand {
    fn round(&mut self) {
        let world = &mut self.world;
        world.now += 1;
        for (entity, (legs, legs_left, arms, arms_left)) in (0..).zip(&mut self.crowd) {
            match legs {
                Legs::Stand => {
                    if world.senses(entity, NOISE) {
                        world.count(1);
                        (*legs, *legs_left) = (Legs::Walk, 12);
                    }
                }
                Legs::Walk => {
                    world.advance(entity, 1);
                    if world.senses(entity, DANGER) {
                        world.count(2);
                        (*legs, *legs_left) = (Legs::Run, 8);
                    } else if count_down(legs_left) {
                        world.count(0);
                        *legs = Legs::Stand;
                    }
                }
                Legs::Run => {
                    world.advance(entity, 3);
                    if count_down(legs_left) {
                        world.count(0);
                        *legs = Legs::Stand;
                    }
                }
            }
            match arms {
                Arms::Idle => {
                    if world.senses(entity, TARGET) {
                        world.count(4);
                        (*arms, *arms_left) = (Arms::Aim, 10);
                    }
                }
                Arms::Aim => {
                    world.aiming += 1;
                    if count_down(arms_left) {
                        world.count(5);
                        (*arms, *arms_left) = (Arms::Fire, 5);
                    }
                }
                Arms::Fire => {
                    if count_down(arms_left) {
                        world.count(3);
                        *arms = Arms::Idle;
                    }
                }
            }
        }
    }

    fn checksum(&self) -> u64 {
        self.world.checksum()
    }
}

fsm! {
    Soldier for World {
        entity: u32,
        commands: {
            "count"(usize): |cx, state| cx.count(*state),
            "advance"(u32): |cx, speed| { let me = cx.fsm.entity().unwrap_or(0); cx.advance(me, *speed) },
            "aim": |cx| cx.aiming += 1,
        },
        predicates: { "senses"(u32): |cx, sense| cx.senses(cx.fsm.entity().unwrap_or(0), *sense) },
        initial: Alive,
        endless: true,
        states: [{ name: Alive, parallel: true, states: [
            { name: Legs, initial: Stand, states: [
                { name: Stand, on_enter: "count 0", transitions: [{ when: "senses 1000", to: Walk }] },
                { name: Walk, on_enter: "count 1", on_tick: "advance 1",
                  transitions: [{ when: "senses 2000", to: Run }, { after: 12, to: Stand }] },
                { name: Run, on_enter: "count 2", on_tick: "advance 3", transitions: [{ after: 8, to: Stand }] },
            ] },
            { name: Arms, initial: Idle, states: [
                { name: Idle, on_enter: "count 3", transitions: [{ when: "senses 3000", to: Aim }] },
                { name: Aim, on_enter: "count 4", on_tick: "aim", transitions: [{ after: 10, to: Fire }] },
                { name: Fire, on_enter: "count 5", transitions: [{ after: 5, to: Idle }] },
            ] },
        ] }],
    }
}

pub(crate) fn compiled(size: u32) -> impl Contender {
    let mut game = Game { runtime: Runtime::new(), world: World::new(size) };
    (0..size).for_each(|entity| _ = game.start(entity, Soldier::TEMPLATE));
    warmed_up(game)
}

pub(crate) fn loaded(size: u32) -> impl Contender {
    fn me(cx: &LoadedCx<'_, World, u32>) -> u32 {
        cx.fsm.entity().unwrap_or(0)
    }
    let mut bindings = Bindings::<World, u32>::new();
    bindings
        .command_with("count", |cx, &state: &usize| cx.count(state))
        .command_with("advance", |cx, &speed: &u32| {
            let me = me(cx);
            cx.advance(me, speed);
        })
        .command("aim", |cx| cx.aiming += 1)
        .predicate_with("senses", |cx, &sense: &u32| cx.senses(me(cx), sense));
    let mut game = Game { runtime: Runtime::with_bindings(bindings), world: World::new(size) };
    let template = Soldier::TEMPLATE.to_value().expect("it holds no Rust");
    game.runtime.set_template("bench:ai soldier", template).expect("the workload loads");
    (0..size).for_each(|entity| _ = game.start(entity, "bench:ai soldier"));
    warmed_up(game)
}

impl Contender for Game<World> {
    fn round(&mut self) {
        self.world.now += 1;
        self.tick();
    }

    fn checksum(&self) -> u64 {
        self.world.checksum()
    }
}
