//! One invariant over two of twelve regions is decided.

use fsm_runtime::template::Rule;

use crate::game::Game;
use crate::text::{assert_clean, check, each, only, parse};

/// What is added to twelve rings of four states. `#` stands for the number of a region.
#[derive(Clone, Copy, Default)]
struct Extras {
    template: &'static str,
    parallel: &'static str,
    /// Further transitions of the third state of the first region, and of every one.
    first: &'static str,
    every: &'static str,
    /// A further state in every region, and at the top level.
    inner: &'static str,
    outer: &'static str,
}

const END: &str = "{ name: end, final: true }";

/// Regions 5 and 11 take turns in their `b` and `c`, unless the second forgets to look.
fn twelve(extras: Extras, is_safe: bool, delay: u64) -> String {
    let Extras { template, parallel, first, every, inner, outer } = extras;
    let regions = each(12, |n| {
        let guard = match n {
            5 => ", when: { in: a11 }",
            11 if is_safe => ", when: { in: a5 }",
            _ => "",
        };
        let first = if n == 0 { first } else { "" };
        format!(
            "{{ name: r#, initial: a#, states: [
                {{ name: a#, transitions: [{{ on: go#, to: b# {guard} }}] }},
                {{ name: b#, transitions: [{{ after: {delay}, to: c# }}] }},
                {{ name: c#, transitions: [{{ when: p#, to: d# }}, {first} {every}] }},
                {{ name: d#, transitions: [{{ on: rest, to: a# }}, {{ after: 7, to: a# }}] }},
                {inner}] }}"
        )
        .replace('#', &n.to_string())
    });
    format!(
        "{{ initial: all, endless: {}, never: [{{ all: [{{ in: c5 }}, {{ in: c11 }}] }}],
            transitions: [{template}], states: [
            {{ name: all, parallel: true, transitions: [{parallel}], states: [{regions}] }},
            {outer}] }}",
        outer.is_empty()
    )
}

#[track_caller]
fn assert_decided(extras: Extras) {
    assert_clean(&twelve(extras, true, 5));
    let text = twelve(extras, false, 5);
    let trace = only(Rule::InvariantViolated, &text).trace.unwrap();
    let machine = Game::start(&parse(&text)).after(&trace).machine;
    assert!(machine.is_in("c5") && machine.is_in("c11"), "{trace}");
    assert_eq!(trace.length(), 7, "{trace}");
}

#[test]
fn with_no_way_out() {
    assert_decided(Extras::default());
}

#[test]
fn with_a_way_out_of_the_parallel_state_or_the_template() {
    for exit in [
        "{ on: quit, to: end }",
        "{ on: rest, to: end }",
        "{ after: 1000, to: end }",
        "{ when: dead, to: end }",
    ] {
        assert_decided(Extras { parallel: exit, outer: END, ..Extras::default() });
        assert_decided(Extras { template: exit, outer: END, ..Extras::default() });
    }
}

#[test]
fn with_a_way_out_of_one_region_or_all() {
    for exit in ["{ on: quit, to: end }", "{ after: 30, to: end }", "{ when: dead#, to: end }"] {
        assert_decided(Extras { first: exit, outer: END, ..Extras::default() });
        assert_decided(Extras { every: exit, outer: END, ..Extras::default() });
    }
}

#[test]
fn with_a_way_out_that_takes_a_while() {
    let outer =
        "{ name: dying, transitions: [{ after: 20, to: end }] }, { name: end, final: true }";
    assert_decided(Extras { every: "{ when: dead#, to: dying }", outer, ..Extras::default() });
}

#[test]
fn with_regions_that_complete() {
    assert_decided(Extras {
        parallel: "{ condition: done, to: end }",
        every: "{ on: finish#, to: f# }",
        inner: "{ name: f#, final: true }",
        outer: END,
        ..Extras::default()
    });
}

#[test]
fn with_a_pause_menu() {
    assert_decided(Extras {
        parallel: "{ on: pause, push: menu }",
        outer: "{ name: menu, transitions: [{ on: pause, pop: true }, { on: quit, to: end }] },
                { name: end, final: true }",
        ..Extras::default()
    });
}

#[test]
fn with_long_delays() {
    let exits = Extras { every: "{ when: dead#, to: end }", outer: END, ..Extras::default() };
    for extras in [Extras::default(), exits] {
        assert_clean(&twelve(extras, true, 1_000_000));
        let found = only(Rule::InvariantViolated, &twelve(extras, false, 1_000_000));
        assert_eq!(
            found.trace.unwrap().script().unwrap(),
            ["emit go5", "emit go11", "tick 1000000"]
        );
    }
}

#[test]
fn a_way_out_that_always_comes_first_keeps_an_invariant() {
    assert_clean(
        "{ initial: all, never: [{ in: late }], allow: [dead-transition], states: [
            { name: all, parallel: true, states: [
                { name: fuse, transitions: [{ after: 999999, to: end }] },
                { name: work, initial: early, states: [
                    { name: early, transitions: [{ after: 1000000, to: late }] },
                    { name: late }] }] },
            { name: end, final: true }] }",
    );
}

#[test]
fn with_always_and_kept_signals_in_every_region() {
    assert_decided(Extras {
        every: "{ condition: always, when: q#, to: k# }",
        inner: "{ name: k#, defer: { signal: go#, for: 3 }, transitions: [{ after: 4, to: a# }] }",
        ..Extras::default()
    });
}

#[test]
fn a_step_of_another_region_lets_always_fire_with_no_time_passing() {
    let text = "{ initial: all, endless: true, never: [{ in: late }], states: [{ name: all, parallel: true, states: [
        { name: switch, initial: off, states: [{ name: off, transitions: [{ on: flip, to: on }] }, { name: on }] },
        { name: lamp, initial: dark, states: [
            { name: dark, transitions: [{ on: arm, when: { in: off }, to: armed }] },
            { name: armed, transitions: [{ after: 1, to: dark }, { condition: always, when: { in: on }, to: late }] },
            { name: late, transitions: [{ after: 1, to: dark }] }] }] }] }";
    let found = check(text);
    let violation = found.iter().find(|it| it.rule == Rule::InvariantViolated).unwrap();
    assert_eq!(violation.trace.as_ref().unwrap().script().unwrap(), ["emit arm", "emit flip"]);
}
