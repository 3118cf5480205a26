//! A runtime that has warmed up leaves the allocator alone.

use std::fmt::Write;

use allocation_counter::measure;
use fsm_runtime::{Bindings, Runtime, fsm};

use crate::parse;

const CROWD: u32 = 1100;
const LOADED: &str = "test:fsm loaded";

fsm! {
    Poller for u64 {
        initial: Left,
        endless: true,
        states: [
            { name: Left, on_tick: |cx| **cx += 1, transitions: [{ when: |_| true, to: Right }] },
            { name: Right, on_tick: |cx| **cx += 1, transitions: [{ after: 2, to: Left }] },
        ],
    }
}

fsm! {
    Sleeper for u64 {
        initial: Asleep,
        endless: true,
        data: u64 = 10,
        states: [{ name: Asleep, transitions: [
            { after: |cx| *cx.fsm.data, to: Asleep, action: |cx| **cx += 1 },
            { on: Poke, to: Asleep, action: |cx| **cx += 1 },
        ] }],
    }
}

fsm! {
    Talker for u64 {
        initial: Talking,
        endless: true,
        states: [{ name: Talking, on_tick: |cx| cx.fsm.raise(TalkerSignal::Speak), transitions: [
            { on: Speak, internal: true, action: |cx| {
                cx.fsm.emit("listener", SleeperSignal::Poke);
                cx.fsm.emit("listener", "Poke");
            } },
        ] }],
    }
}

fn runtime() -> Runtime<u64, u32> {
    let mut bindings = Bindings::<u64, u32>::new();
    bindings.command("count", |cx| **cx += 1).command("poke", |cx| cx.fsm.emit("listener", "Poke"));
    Runtime::with_bindings(bindings)
}

fn crowd(init: impl Fn(&mut Runtime<u64, u32>, u32)) -> Runtime<u64, u32> {
    let mut runtime = runtime();
    (0..CROWD).for_each(|entity| init(&mut runtime, entity));
    runtime
}

fn add_listener(runtime: &mut Runtime<u64, u32>) {
    runtime.init("listener", Sleeper::with_data(5000), &mut 0).unwrap();
}

/// Warms up for `ticks`, and returns the allocations and the hooks' count in as many more.
fn steady_state(mut runtime: Runtime<u64, u32>, ticks: u32) -> (u64, u64) {
    let mut run = |count: &mut u64| (0..ticks).for_each(|_| runtime.tick(count).unwrap());
    run(&mut 0);
    let mut count = 0;
    (measure(|| run(&mut count)).count_total, count)
}

#[test]
fn polling_allocates_nothing() {
    let runtime =
        crowd(|it, entity| _ = it.init_as(entity, "ai", Poller::TEMPLATE, &mut 0).unwrap());
    assert_eq!(steady_state(runtime, 30), (0, 30 * 1100));
}

#[test]
fn sleeping_allocates_nothing() {
    let runtime = crowd(|it, entity| {
        let delay = [100, 1000, 5000, 5000][entity as usize % 4];
        it.init_as(entity, "ai", Sleeper::with_data(delay), &mut 0).unwrap();
    });
    assert_eq!(steady_state(runtime, 10_000), (0, 275 * (100 + 10 + 2 + 2)));
}

#[test]
fn hooks_that_raise_and_emit_allocate_nothing() {
    let mut runtime =
        crowd(|it, entity| _ = it.init_as(entity, "ai", Talker::TEMPLATE, &mut 0).unwrap());
    add_listener(&mut runtime);
    assert_eq!(steady_state(runtime, 10), (0, 10 * 2 * 1100));
}

#[test]
fn loaded_machines_allocate_nothing() {
    let text = "{ initial: a, endless: true, states: [
        { name: a, on_tick: [count, { raise: go }], transitions: [{ on: go, to: b, action: poke }] },
        { name: b, transitions: [{ after: 4, to: a }] },
    ] }";
    let mut runtime = runtime();
    runtime.set_template(LOADED, parse(text)).unwrap();
    (0..CROWD).for_each(|entity| _ = runtime.init_as(entity, "ai", LOADED, &mut 0).unwrap());
    add_listener(&mut runtime);
    assert_eq!(steady_state(runtime, 20), (0, 4 * 2 * 1100));
}

#[test]
fn emit_by_handle_allocates_nothing() {
    let (mut runtime, mut count) = (runtime(), 0);
    let text = "{ initial: a, endless: true, states: [
        { name: a, transitions: [{ on: Poke, to: a, action: count }, { after: 9000, to: a }] },
    ] }";
    runtime.set_template(LOADED, parse(text)).unwrap();
    let compiled = runtime.init("compiled", Sleeper::TEMPLATE, &mut 0).unwrap();
    let loaded = runtime.init("loaded", LOADED, &mut 0).unwrap();
    let mut poke = |times| {
        for _ in 0..times {
            runtime.emit(compiled, SleeperSignal::Poke, &mut count).unwrap();
            runtime.emit(loaded, "Poke", &mut count).unwrap();
        }
    };
    poke(200);
    assert_eq!(measure(|| poke(5000)).count_total, 0);
    assert_eq!(count, 2 * 5200);
}

#[test]
fn memory_stays_flat_for_a_million_ticks_of_churn() {
    let (mut runtime, mut pokes, mut name) = (runtime(), 0, String::new());
    let mut start = |runtime: &mut Runtime<u64, u32>, tick: u32| {
        name.clear();
        write!(name, "a name that is too long to be stored inline, {tick:07}").unwrap();
        let delay = [4000, 5_000_000_000][tick as usize / 16 % 2];
        runtime.init_as(tick, &name, Sleeper::with_data(delay), &mut 0).unwrap()
    };
    let mut handles = [0, 1, 2].map(|entity| start(&mut runtime, entity));
    let mut churn = |ticks: std::ops::Range<u32>| {
        for tick in ticks {
            let handle = &mut handles[tick as usize % 3];
            if tick % 16 == 0 {
                runtime.cancel(*handle, &mut pokes).unwrap();
                *handle = start(&mut runtime, tick);
            } else if tick % 4 == 0 {
                runtime.emit(*handle, SleeperSignal::Poke, &mut pokes).unwrap();
            }
            runtime.tick(&mut pokes).unwrap();
        }
    };
    churn(16..20_000);
    let growth = measure(|| churn(20_000..1_020_000)).bytes_max;
    assert!(growth < 4096, "it grew by {growth} bytes");
    assert_eq!((runtime.len(), pokes), (3, (1_020_000 - 16) / 16 * 3));
}

#[test]
fn memory_stays_flat_when_an_entity_comes_and_goes_between_two_ticks() {
    let mut runtime = runtime();
    runtime.init_as(7, "ai", Sleeper::with_data(5000), &mut 0).unwrap();
    let mut flicker = |times| {
        for _ in 0..times {
            assert_eq!((runtime.suspend_entity(&7), runtime.resume_entity(&7)), (1, 1));
        }
    };
    flicker(200);
    assert_eq!(measure(|| flicker(10_000)).bytes_max, 0);
}

#[test]
fn a_delay_of_five_billion_ticks_is_kept_exactly_and_takes_no_room() {
    let mut runtime = runtime();
    let text = "{ initial: a, endless: true, states: [
        { name: a, transitions: [{ after: 5000000000L, to: a, action: count }] },
    ] }";
    runtime.set_template(LOADED, parse(text)).unwrap();
    let start = measure(|| {
        runtime.init("compiled", Sleeper::with_data(5_000_000_000), &mut 0).unwrap();
        runtime.init("loaded", LOADED, &mut 0).unwrap();
    });
    assert!(start.bytes_max < 16_384, "it took {} bytes", start.bytes_max);
    let mut count = 0;
    (0..5000).for_each(|_| runtime.tick(&mut count).unwrap());
    let deadlines: Vec<_> = runtime.machines().map(|machine| machine.ticks_until_due()).collect();
    assert_eq!((deadlines, count), (vec![Some(4_999_995_000); 2], 0));
}
