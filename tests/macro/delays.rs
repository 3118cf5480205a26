//! Delays written in Rust, and what a machine tells about time.

use fsm_runtime::fsm;

const SECOND: u16 = 20;

#[expect(clippy::trivially_copy_pass_by_ref, reason = "hooks get the context by reference")]
fn patience(stat: &i32) -> i32 {
    *stat
}

fsm! {
    Retry for i32 {
        initial: Warm,
        endless: true,
        data: u32,
        states: [
            { name: Warm, transitions: [{ after: 2 * SECOND, to: Wait }, { on: Skip, to: Wait }] },
            { name: Wait, transitions: [
                { after: |cx| 1_u64 << *cx.fsm.data, to: Wait, action: |cx| *cx.fsm.data += 1 },
                { on: Rest, to: Rest },
            ] },
            { name: Rest, transitions: [{ after: patience, to: Idle }] },
            { name: Idle, on_tick: |cx| **cx = cx.fsm.ticks_in_state().try_into().unwrap(),
              transitions: [{ on: Skip, to: Warm }] },
        ],
    }
}

fn started_in(state: RetryState, mut stat: i32) -> Retry {
    Retry::start_in(&[(state, 0)], &mut stat).unwrap()
}

#[test]
fn a_constant_delay_counts_down() {
    let mut retry = Retry::start(&mut 0);
    (0..39).for_each(|_| retry.tick(&mut 0));
    assert_eq!((retry.ticks_in_state(), retry.ticks_until_due()), (39, Some(1)));
    assert_eq!(retry.ticks_in(RetryState::Wait), None);
    retry.tick(&mut 0);
    assert_eq!((retry.state(), retry.ticks_in_state()), (RetryState::Wait, 0));
}

#[test]
fn a_computed_delay_is_read_on_each_entry() {
    let mut retry = started_in(RetryState::Wait, 0);
    let deadlines = [(); 7].map(|()| {
        retry.tick(&mut 0);
        retry.ticks_until_due().unwrap()
    });
    assert_eq!(deadlines, [2, 1, 4, 3, 2, 1, 8]);
}

#[test]
fn a_computed_delay_is_not_read_again_and_is_at_least_one() {
    let mut retry = started_in(RetryState::Rest, 5);
    retry.tick(&mut 1);
    assert_eq!(retry.ticks_until_due(), Some(4));
    assert_eq!(started_in(RetryState::Rest, -3).ticks_until_due(), Some(1));
}

#[test]
fn a_hook_knows_its_ticks_in_state() {
    let (mut retry, mut seen) = (started_in(RetryState::Idle, 0), 0);
    (0..3).for_each(|_| retry.tick(&mut seen));
    assert_eq!((seen, retry.ticks_until_due()), (3, None));
}

#[test]
fn seconds_become_the_nearest_number_of_ticks() {
    const BLINK: f32 = 0.26;
    fsm! {
        Beacon for std::time::Duration {
            tick_rate: 20,
            initial: Written,
            endless: true,
            states: [
                { name: Written, transitions: [{ after: { seconds: 1.5 }, to: Constant }] },
                { name: Constant, transitions: [{ after: { seconds: BLINK }, to: Computed }] },
                { name: Computed, transitions: [{ every: { seconds: |cx| **cx }, to: Instant }] },
                { name: Instant, transitions: [{ after: { seconds: 0 }, to: Written }] },
            ],
        }
    }
    let mut pause = std::time::Duration::from_millis(480);
    let deadlines = <BeaconState as fsm_runtime::State>::ALL.iter();
    let deadlines =
        deadlines.map(|&it| Beacon::start_in(&[(it, 0)], &mut pause).unwrap().ticks_until_due());
    assert_eq!(deadlines.collect::<Vec<_>>(), [30, 5, 10, 1].map(Some));
}
