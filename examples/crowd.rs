//! How long does a tick take with a million machines?
//!
//! Villagers work for a few ticks and then sleep for many. A tick only looks at those who are
//! awake or due. Run it with `cargo run --release --example crowd`.

use std::time::Instant;

use fsm_runtime::{Runtime, fsm};

const VILLAGERS: u32 = 1_000_000;
const TICKS: u32 = 600;

#[derive(Default)]
struct Village {
    harvest: u64,
}

fsm! {
    Villager for Village {
        initial: Sleeping,
        endless: true,
        // How long this villager sleeps.
        data: u32,
        states: [
            { name: Sleeping, transitions: [{ after: |cx| *cx.fsm.data, to: Working }] },
            { name: Working, on_tick: |village| village.harvest += 1,
              transitions: [{ after: 5, to: Sleeping }] },
        ],
    }
}

fn populate(villagers: u32, village: &mut Village) -> Runtime<Village, u32> {
    let mut runtime = Runtime::<Village, u32>::new();
    for id in 0..villagers {
        let villager = Villager::with_data(50 + id % 100);
        runtime.init_as(id, "routine", villager, village).expect("each id is new");
    }
    runtime
}

fn run(runtime: &mut Runtime<Village, u32>, village: &mut Village) {
    for _ in 0..TICKS {
        runtime.tick(village).expect("no hook can fail");
    }
}

fn main() {
    let mut village = Village::default();
    let mut runtime = populate(VILLAGERS, &mut village);
    let start = Instant::now();
    run(&mut runtime, &mut village);
    let per_tick = start.elapsed() / TICKS;
    println!("{} machines, {TICKS} ticks: {per_tick:.2?} a tick", runtime.len());
    println!("harvest: {}", village.harvest);
}

#[test]
fn every_villager_works_five_ticks_after_each_sleep() {
    let mut village = Village::default();
    run(&mut populate(2000, &mut village), &mut village);
    let worked = |sleep: u32| (0..TICKS).filter(|tick| tick % (sleep + 5) >= sleep).count() as u64;
    assert_eq!(village.harvest, 20 * (50..150).map(worked).sum::<u64>());
}
