//! What a machine costs.

use std::collections::HashSet;

use fsm_runtime::fsm;

fsm! {
    Light for u32 {
        initial: Off,
        endless: true,
        states: [
            { name: Off, transitions: [{ on: Press, to: On }] },
            { name: On, on_enter: |cx| **cx += 1, transitions: [{ after: 3, to: Off }] },
        ],
    }
}

#[test]
fn a_flat_machine_is_a_small_plain_value() {
    assert_eq!(size_of::<Light>(), 8);
    let off = Light::start(&mut 0);
    let mut on = off.clone();
    on.emit(LightSignal::Press, &mut 0);
    assert_eq!(format!("{on:?}"), "Light { leaves: [On], ticks_in_state: 0, status: Running }");
    let mut off_again = on.clone();
    (0..3).for_each(|_| off_again.tick(&mut 0));
    assert_eq!(off, off_again);
    assert_eq!(HashSet::from([off, on, off_again]).len(), 2);
}

fsm! {
    Busy for u32 {
        initial: Both,
        endless: true,
        states: [
            { name: Both, parallel: true, transitions: [{ on: "pause", push: Menu }], states: [
                { name: Left, data: u64, transitions: [{ every: 1, internal: true, action: { raise: Beat } }] },
                { name: Right, transitions: [{ on: Beat, internal: true, action: |cx| **cx += 1 }] },
            ] },
            { name: Menu, transitions: [{ after: |_| 1, pop: true }] },
        ],
    }
}

#[test]
fn running_a_statechart_allocates_nothing() {
    let mut beats = 0;
    let allocations = allocation_counter::measure(|| {
        let mut busy = Busy::start(&mut beats);
        busy.emit(BusySignal::Beat, &mut beats);
        busy.emit_named("pause", &mut beats);
        (0..3).for_each(|_| busy.tick(&mut beats));
        busy.cancel(&mut beats);
    });
    assert_eq!((allocations.count_total, beats), (0, 3));
}
