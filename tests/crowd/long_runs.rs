//! A pool's schedule holds 16-bit times, and is rebuilt whenever those run out.

use std::num::NonZeroU32;

use fsm_runtime::{Bindings, Runtime, fsm};

/// For each entity, the ticks at which it woke.
struct Log {
    now: u32,
    woken: Vec<Vec<u32>>,
}

fsm! {
    Alarm for Log {
        entity: usize,
        data: u32,
        initial: Waiting,
        endless: true,
        states: [{ name: Waiting, transitions: [{
            after: |cx| *cx.fsm.data,
            to: Waiting,
            action: |cx| { let (now, entity) = (cx.now, cx.fsm.entity().unwrap()); cx.woken[entity].push(now) },
        }] }],
    }
}

const DELAYS: [u32; 8] = [1, 7, 16_384, 32_766, 32_767, 32_768, 65_535, 70_001];
const TICKS: u32 = 140_010;

fn game() -> (Runtime<Log, usize>, Log) {
    let (mut runtime, mut log) =
        (Runtime::<Log, usize>::new(), Log { now: 0, woken: vec![Vec::new(); DELAYS.len()] });
    for (entity, delay) in DELAYS.into_iter().enumerate() {
        runtime.init_as(entity, "alarm", Alarm::with_data(delay), &mut log).unwrap();
    }
    (runtime, log)
}

fn run(runtime: &mut Runtime<Log, usize>, log: &mut Log, ticks: u32) {
    for _ in 0..ticks {
        log.now += 1;
        runtime.tick(log).unwrap();
    }
}

fn every(delay: u32) -> Vec<u32> {
    (1..=TICKS / delay).map(|count| count * delay).collect()
}

#[test]
fn delays_of_any_length_fire_on_their_tick() {
    let (mut runtime, mut log) = game();
    run(&mut runtime, &mut log, TICKS);
    assert!(log.woken == DELAYS.map(every));
}

#[test]
fn a_pool_with_nothing_due_for_long_still_wakes() {
    let (mut runtime, mut log) = game();
    (0..7).for_each(|entity| _ = runtime.remove_entity(&entity));
    run(&mut runtime, &mut log, TICKS);
    assert_eq!(log.woken[7], [70_001, 140_002]);
}

#[test]
fn a_machine_that_starts_late_in_an_empty_pool_wakes_on_time() {
    let (mut runtime, mut log) = game();
    (0..8).for_each(|entity| _ = runtime.remove_entity(&entity));
    for start in [32_760, 32_766, 32_767, 32_768, 100_000] {
        let wait = start - log.now;
        run(&mut runtime, &mut log, wait);
        let mut copy = Runtime::<Log, usize>::new();
        copy.roll_back(&runtime.checkpoint().unwrap());
        copy.init_as(0, "alarm", Alarm::with_data(9), &mut log).unwrap();
        run(&mut copy, &mut log, 10);
        assert_eq!(log.woken[0].pop(), Some(start + 9));
        log.now = start;
    }
}

#[test]
fn a_roll_back_across_a_rebuild_loses_no_delay() {
    let (mut runtime, mut log) = game();
    run(&mut runtime, &mut log, 32_760);
    let checkpoint = runtime.checkpoint().unwrap();
    run(&mut runtime, &mut Log { now: log.now, woken: log.woken.clone() }, 20);
    runtime.roll_back(&checkpoint);
    run(&mut runtime, &mut log, TICKS - 32_760);
    assert!(log.woken == DELAYS.map(every));
}

#[test]
fn a_delay_that_waits_for_its_turn_is_kept_by_a_rebuild() {
    let (mut runtime, mut log) = game();
    runtime.set_period(Alarm::TEMPLATE, NonZeroU32::new(100).unwrap());
    run(&mut runtime, &mut log, 33_000);
    assert_eq!(log.woken[3..6], [[32_803], [32_804], [32_805]]);
}

fsm! {
    Sentry for Vec<u64> {
        commands: { "look": |_| {}, "note": |cx| { let ticks = cx.fsm.ticks_in_state(); cx.push(ticks) } },
        predicates: { "late": |cx| cx.fsm.ticks_in_state() == 5 },
        initial: Both,
        endless: true,
        states: [{ name: Both, parallel: true, states: [
            { name: Eyes, on_tick: "look" },
            { name: Shift, initial: Long, states: [
                { name: Long, transitions: [{ after: 40_000, action: "note", to: Short }] },
                { name: Short, transitions: [{ after: 3, when: "late", action: "note", to: Outer }] },
                { name: Outer, initial: Inner, states: [
                    { name: Inner, transitions: [{ when: "late", action: "note", to: Long }] },
                ] },
            ] },
        ] }],
    }
}

/// The schedule tells such a machine whether to look at its clocks.
#[test]
fn a_machine_that_needs_every_tick_misses_no_delay_or_condition() {
    let mut bindings = Bindings::<Vec<u64>>::new();
    bindings
        .command("look", |_| {})
        .command("note", |cx| {
            let ticks = cx.fsm.ticks_in_state();
            cx.push(ticks);
        })
        .predicate("late", |cx| cx.fsm.ticks_in_state() == 5);
    let (mut runtime, mut notes) = (Runtime::with_bindings(bindings), Vec::new());
    runtime.set_template("test:fsm sentry", Sentry::TEMPLATE.to_value().unwrap()).unwrap();
    runtime.init("compiled", Sentry::TEMPLATE, &mut notes).unwrap();
    runtime.init("loaded", "test:fsm sentry", &mut notes).unwrap();
    (0..80_020).for_each(|_| runtime.tick(&mut notes).unwrap());
    assert_eq!(notes, [40_000, 40_000, 5, 5, 5, 5].repeat(2));
}
