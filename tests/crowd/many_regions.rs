//! A loaded chart with too many combinations of states to prepare a tick for each. An observed machine takes no prepared tick.

use fsm_runtime::{Bindings, Runtime};

use crate::parse;

const CROWD: u32 = 40;
const STATES: usize = 6;

/// Every call of a hook, and the source of the answers.
struct World {
    calls: Vec<(u32, u32, u64)>,
    random: fastrand::Rng,
}

/// Each state has a hook and a guard, and in turn a delay, a signal or a guard on the next region.
fn chart(regions: usize, more_keys: &str, assignment: &str) -> String {
    let state = |region: usize, place: usize| {
        let (number, next) =
            (region * STATES + place, format!("s{region}_{}", (place + 1) % STATES));
        let trigger = match number % 3 {
            0 => format!("after: {}", 5 + number),
            1 => "on: nudge".to_owned(),
            _ => format!("when: {{ in: s{}_{place} }}", (region + 1) % regions),
        };
        let transitions =
            format!("{{ when: 'roll {number}', to: s{region}_0 }}, {{ {trigger}, to: {next} }}");
        let assignment = if number == 0 { assignment } else { "" };
        format!(
            "{{ name: s{region}_{place}, on_tick: ['work {number}', {assignment}], transitions: [{transitions}] }},"
        )
    };
    let region = |region| {
        let states: String = (0..STATES).map(|place| state(region, place)).collect();
        format!("{{ name: r{region}, initial: s{region}_0, states: [{states}] }},")
    };
    let regions: String = (0..regions).map(region).collect();
    format!(
        "{{ initial: all, endless: true, {more_keys} states: [{{ name: all, parallel: true, states: [{regions}] }}] }}"
    )
}

/// The calls of each machine, and the tick of each failure.
fn play(chart: &str, is_observed: bool) -> (Vec<(u32, u32, u64)>, Vec<u64>) {
    let mut bindings = Bindings::<World, u32>::new();
    bindings.command_with("work", |cx, &number: &u32| {
        let call = (cx.fsm.entity().unwrap(), number, cx.fsm.ticks_in_state());
        cx.calls.push(call);
        if cx.random.u8(..60) == 0 {
            cx.fsm.raise("nudge");
        }
    });
    bindings.predicate_with("roll", |cx, &number: &u32| {
        (u64::from(cx.fsm.entity().unwrap() * 7 + number) + cx.fsm.ticks_in_state()) % 41 == 0
    });
    let mut runtime = Runtime::with_bindings(bindings);
    runtime.set_template("test:fsm hero", parse(chart)).unwrap();
    if is_observed {
        runtime.set_observer(|_| {});
    }
    let mut world = World { calls: Vec::new(), random: fastrand::Rng::with_seed(1) };
    for entity in 0..CROWD {
        runtime.init_as(entity, "hero", "test:fsm hero", &mut world).unwrap();
    }
    let failures = (0..300).filter_map(|_| runtime.tick(&mut world).err()).flatten();
    let failures = failures.map(|it| it.tick).collect();
    (world.calls, failures)
}

#[test]
fn any_number_of_regions_ticks_as_it_does_when_observed() {
    for regions in 2..=8 {
        let chart = chart(regions, "", "");
        let (calls, failures) = play(&chart, false);
        assert_eq!(calls.len(), regions * 300 * CROWD as usize);
        assert!((calls, failures) == play(&chart, true), "{regions} regions");
    }
}

#[test]
fn an_assignment_in_the_first_region_breaks_an_invariant_on_the_same_tick() {
    let chart =
        chart(5, "vars: { rests: 0 }, never: [{ if: 'rests > 12' }],", "{ set: 'rests += 1' }");
    let (calls, failures) = play(&chart, false);
    assert_eq!(failures.len(), CROWD as usize);
    assert!((calls, failures) == play(&chart, true));
}
