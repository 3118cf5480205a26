//! What only compiled trees have: Rust in place of text, and no allocation.

use fsm_runtime::save::Save;
use fsm_runtime::{Progress, fsm};

#[derive(Default)]
struct Body {
    time: u32,
    delay: u32,
    steps: u32,
    done: Vec<u32>,
}

fsm! {
    Busy for Body {
        initial: Working,
        endless: true,
        states: [
            { name: Working,
              behavior: { parallel: [
                  { utility: [
                      { score: { input: |cx| cx.time % 9, range: [0, 8], curve: logistic }, do: { wait: 2 } },
                      { score: { input: |cx| cx.time % 5, range: [0, 4], curve: exponential },
                        do: { timeout: 2, do: { action: |_| Progress::Running, on_interrupt: |cx| cx.steps += 1 } } },
                      { weight: 0.3, do: { cooldown: 4, do: { repeat: 2, do: |cx| cx.steps += 1 } } },
                  ], among: 2, margin: 0.1 },
                  { reactive: true, selector: [{ condition: { chance: 0.2 } }, { until_fail: |cx| cx.time % 7 > 0 }] },
              ] },
              transitions: [{ condition: success, choose: [{ to: Working }, { to: Resting }] }] },
            { name: Resting, transitions: [{ after: 1, to: Working }] },
        ],
    }
}

#[test]
fn a_compiled_tree_ticks_without_allocating() {
    let body = &mut Body::default();
    let allocations = allocation_counter::measure(|| {
        let mut busy = Busy::start(body);
        for time in 0..1_000 {
            body.time = time;
            busy.tick(body);
        }
    });
    assert_eq!(allocations.count_total, 0);
    assert!(body.steps > 20);
}

fsm! {
    Planner for Body {
        initial: Planning,
        endless: true,
        states: [
            { name: Planning, behavior: {
                plan: [
                    { gives: near, do: { sequence: [{ wait: 3 }, |cx| cx.steps = 1] } },
                    { needs: near, gives: there, do: { sequence: [{ wait: 3 }, |cx| cx.steps = 2] } },
                ],
                facts: [{ name: near, when: |cx| cx.steps > 0 }, { name: there, when: |cx| cx.steps > 1 }],
                goals: [there],
            } },
        ],
    }
}

#[test]
fn following_a_plan_does_not_allocate() {
    let body = &mut Body::default();
    let mut planner = Planner::start(body);
    planner.tick(body);
    let allocations = allocation_counter::measure(|| (0..20).for_each(|_| planner.tick(body)));
    assert_eq!((allocations.count_total, body.steps), (0, 2));
}

const SHORT: u32 = 2;

fsm! {
    Timed for Body {
        initial: Waiting,
        endless: true,
        tick_rate: 10,
        states: [
            { name: Waiting, behavior: { cooldown: |cx| cx.delay * 2, do: { sequence: [
                { wait: |cx| cx.delay },
                |cx| cx.fsm.context.done.push(cx.fsm.context.time),
                { wait: SHORT },
                { invert: { timeout: { seconds: 0.3 }, do: |_| Progress::Running } },
                |cx| cx.fsm.context.done.push(cx.fsm.context.time),
            ] } } },
        ],
    }
}

#[test]
fn delays_in_rust_are_read_once_and_are_saved() {
    let body = &mut Body::default();
    let mut timed = Timed::start(body);
    for time in 1..=25 {
        (body.time, body.delay) = (
            time,
            if time == 1 {
                4
            } else if time == 10 {
                3
            } else {
                1
            },
        );
        timed.tick(body);
        let restored = Timed::restore(&timed.snapshot().unwrap()).unwrap();
        assert_eq!(restored, timed);
    }
    assert_eq!(body.done, [5, 10, 17, 22, 25]);
}

fsm! {
    Hasty for Body {
        initial: Rushing,
        endless: true,
        states: [
            { name: Rushing, behavior: { timeout: |cx| cx.delay, do: |cx| {
                cx.steps += 1;
                Progress::Running
            } } },
        ],
    }
}

#[test]
fn a_timeout_of_nothing_still_gives_its_child_a_tick() {
    let body = &mut Body::default();
    let mut hasty = Hasty::start(body);
    (0..2).for_each(|_| hasty.tick(body));
    assert_eq!((body.steps, hasty.running_nodes().count()), (1, 0));
}

fsm! {
    Target for Body {
        initial: Calm,
        signals: [Hit(u32)],
        states: [
            { name: Calm, transitions: [
                { on: Hit, action: |cx, damage| cx.done.push(*damage), choose: [
                    { to: Angry, score: { input: |_, damage| *damage, range: [0, 10], curve: inverse } },
                    { to: Hurt, score: { input: |_, damage| *damage, range: [0, 10] } },
                ] },
            ] },
            { name: Angry, final: true },
            { name: Hurt, final: true },
        ],
    }
}

#[test]
fn a_choice_can_score_the_payload_of_its_signal() {
    let body = &mut Body::default();
    let states = [2, 9].map(|damage| {
        let mut target = Target::start(body);
        target.emit(TargetSignal::Hit(damage), body);
        target.state()
    });
    assert_eq!((states, &body.done[..]), ([TargetState::Angry, TargetState::Hurt], &[2, 9][..]));
}
