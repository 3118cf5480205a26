//! `counting`: a crowd of turrets that count and compare in expressions.

use fsm_runtime::{Bindings, Runtime, fsm};

use super::{Contender, Game, digest, warmed_up};

#[derive(Default)]
pub(crate) struct World {
    entries: [u64; 3],
}

/// From 3 to 18, with no pattern.
fn rate_of(entity: u32) -> i32 {
    let seed = entity.wrapping_mul(0x9E37_79B9);
    3 + ((seed ^ seed >> 15).wrapping_mul(0xC2B2_AE35) >> 28).cast_signed()
}

#[derive(Clone, Copy)]
enum State {
    Charging,
    Firing,
    Reloading,
}

struct HandTurret {
    state: State,
    rate: i32,
    charge: i32,
    ammo: i32,
    left: i32,
}

struct ByHand {
    crowd: Vec<HandTurret>,
    world: World,
}

pub(crate) fn by_hand(size: u32) -> impl Contender {
    let turret =
        |it| HandTurret { state: State::Charging, rate: rate_of(it), charge: 0, ammo: 3, left: 0 };
    let world = World { entries: [size.into(), 0, 0] };
    warmed_up(ByHand { crowd: (0..size).map(turret).collect(), world })
}

impl Contender for ByHand {
    fn round(&mut self) {
        let entries = &mut self.world.entries;
        for turret in &mut self.crowd {
            match turret.state {
                State::Charging => {
                    turret.charge = (turret.charge + turret.rate).min(100);
                    if turret.charge >= 90 {
                        entries[1] += 1;
                        turret.ammo -= 1;
                        turret.state = State::Firing;
                    }
                }
                State::Firing => {
                    turret.charge = (turret.charge - (25 - turret.rate)).max(0);
                    if turret.charge < 10 && turret.ammo == 0 {
                        entries[2] += 1;
                        (turret.state, turret.left) = (State::Reloading, 4 + turret.rate);
                    } else if turret.charge < 10 {
                        entries[0] += 1;
                        turret.state = State::Charging;
                    }
                }
                State::Reloading => {
                    turret.left -= 1;
                    if turret.left == 0 {
                        entries[0] += 1;
                        (turret.state, turret.ammo) = (State::Charging, 3);
                    }
                }
            }
        }
    }

    fn checksum(&self) -> u64 {
        digest(self.world.entries)
    }
}

fsm! {
    Turret for World {
        entity: u32,
        commands: { "count"(usize): |cx, state| cx.entries[*state] += 1 },
        inputs: { "own_rate": |cx| f64::from(rate_of(cx.fsm.entity().unwrap_or(0))) },
        reads: [own_rate],
        params: { full: 90, spent: 10 },
        vars: { rate: 0, charge: { start: 0, range: [0, 100] }, ammo: 3 },
        initial: Alive,
        endless: true,
        states: [{ name: Alive, on_enter: { set: rate = floor(own_rate) }, initial: Charging, states: [
            { name: Charging, on_enter: "count 0", on_tick: { set: charge += rate },
              transitions: [{ if: charge >= full, to: Firing }] },
            { name: Firing, on_enter: ["count 1", { set: ammo -= 1 }], on_tick: { set: charge -= 25 - rate },
              transitions: [{ if: charge < spent && ammo == 0, to: Reloading }, { if: charge < spent, to: Charging }] },
            { name: Reloading, on_enter: "count 2",
              transitions: [{ after: "4 + rate", action: { set: ammo = 3 }, to: Charging }] },
        ] }],
    }
}

pub(crate) fn compiled(size: u32) -> impl Contender {
    let mut game = Game { runtime: Runtime::new(), world: World::default() };
    (0..size).for_each(|entity| _ = game.start(entity, Turret::TEMPLATE));
    warmed_up(game)
}

pub(crate) fn loaded(size: u32) -> impl Contender {
    let mut bindings = Bindings::<World, u32>::new();
    bindings
        .command_with("count", |cx, &state: &usize| cx.entries[state] += 1)
        .input("own_rate", |cx| f64::from(rate_of(cx.fsm.entity().unwrap_or(0))));
    let mut game = Game { runtime: Runtime::with_bindings(bindings), world: World::default() };
    let template = Turret::TEMPLATE.to_value().expect("it holds no Rust");
    game.runtime.set_template("bench:ai turret", template).expect("the workload loads");
    (0..size).for_each(|entity| _ = game.start(entity, "bench:ai turret"));
    warmed_up(game)
}

impl Contender for Game<World> {
    fn round(&mut self) {
        self.tick();
    }

    fn checksum(&self) -> u64 {
        digest(self.world.entries)
    }
}
