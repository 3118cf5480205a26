//! The four warnings, and what they leave to the graph rules.

use fsm_runtime::template::Rule;

use crate::text::{assert_clean, only, script_of_only};

const DEADLOCK: &str =
    "{ initial: all, endless: true, states: [{ name: all, parallel: true, states: [
    { name: left, initial: a, states: [
        { name: a, transitions: [{ on: x, to: b }] },
        { name: b, transitions: [{ on: x, when: { in: c }, to: a }] }] },
    { name: right, initial: c, states: [
        { name: c, transitions: [{ on: y, to: d }] },
        { name: d, transitions: [{ on: y, when: { in: a }, to: c }] }] }] }] }";

const DEAD: &str = "{ initial: a, endless: true, states: [
    { name: a, transitions: [{ on: go, to: b }] },
    { name: b, transitions: [{ on: go, when: { in: a }, to: b }, { after: 5, to: a }] }] }";

const LOOP: &str = "{ initial: a, endless: true, states: [
    { name: a, transitions: [{ on: go, to: b }] },
    { name: b, on_enter: { raise: again }, transitions: [{ on: again, to: b }] }] }";

const FLICKER: &str = "{ initial: a, endless: true, states: [
    { name: a, transitions: [{ when: near, to: outer }] },
    { name: outer, initial: b, states: [{ name: b, transitions: [{ when: near, to: a }] }] }] }";

fn allowing(rule: Rule, text: &str) -> String {
    text.replacen('{', &format!("{{ allow: [{}],", rule.id()), 1)
}

#[test]
fn each_has_a_script_and_can_be_allowed() {
    for (rule, text, script) in [
        (Rule::Deadlock, DEADLOCK, &["emit x", "emit y"][..]),
        (Rule::DeadTransition, DEAD, &["emit go"]),
        (Rule::SignalLoop, LOOP, &["emit go"]),
        (Rule::Flicker, FLICKER, &["set near", "tick 4"]),
    ] {
        assert_eq!(script_of_only(rule, text), script);
        assert_clean(&allowing(rule, text));
    }
}

#[test]
fn the_opposite_condition_or_a_minimum_stay_does_not_flicker() {
    assert_clean(&FLICKER.replace("near, to: a", "{ not: near }, to: a"));
    assert_clean(&FLICKER.replace("near, to: a", "near, after: 2, to: a"));
}

#[test]
fn a_loop_that_luck_breaks_is_not_reported() {
    assert_clean(
        &LOOP.replace("again, to: b }", "again, when: { chance: 0.5 }, to: b }, { on: go, to: a }"),
    );
}

#[test]
fn a_machine_that_has_ended_is_not_deadlocked() {
    for endless in [true, false] {
        assert_clean(&format!(
            "{{ initial: a, endless: {endless}, states: [
                {{ name: a, transitions: [{{ on: go, to: b }}] }}, {{ name: b, final: true }}] }}"
        ));
    }
}

/// Each has one mistake, which also leaves a transition dead or the machine stuck.
const MISTAKES: [(Rule, &str); 9] = [
    (
        Rule::ShadowedTransition,
        "{ name: a, transitions: [{ on: go, to: a }, { on: go, to: end }] }, { name: end, final: true }",
    ),
    (
        Rule::ShadowedTransition,
        "{ name: a, initial: b, transitions: [{ condition: done, to: end }], states: [
            { name: b, transitions: [{ on: go, to: b }, { on: go, to: c }] },
            { name: c, final: true }] }, { name: end, final: true }",
    ),
    (
        Rule::UnreachableState,
        "{ name: a, transitions: [{ when: { in: b }, to: end }] },
         { name: b, transitions: [{ on: go, to: a }] }, { name: end, final: true }",
    ),
    (
        Rule::NoFinalState,
        "{ name: a, transitions: [{ on: go, to: b }] }, { name: b, transitions: [{ on: go, to: a }] }",
    ),
    (
        Rule::NoPathToFinal,
        "{ name: a, transitions: [{ on: go, to: b }, { on: stop, to: end }] },
         { name: b, transitions: [{ on: go, to: b }] }, { name: end, final: true }",
    ),
    (
        Rule::NoPathToFinal,
        "{ name: a, initial: b, transitions: [{ condition: done, to: end }], states: [{ name: b }] },
         { name: end, final: true }",
    ),
    (
        Rule::FinalHasTransitions,
        "{ name: a, transitions: [{ on: go, to: end }] },
         { name: end, final: true, transitions: [{ on: go, to: a }] }",
    ),
    (
        Rule::FinalHasTransitions,
        "{ name: a, initial: b, transitions: [{ condition: done, to: end }], states: [
            { name: b, transitions: [{ on: go, to: c }] },
            { name: c, final: true, transitions: [{ on: back, to: b }] }] }, { name: end, final: true }",
    ),
    (
        Rule::RefiringTransition,
        "{ name: a, initial: b, transitions: [{ when: near, to: c }, { on: stop, to: end }], states: [
            { name: b }, { name: c, transitions: [{ when: near, to: b }] }] }, { name: end, final: true }",
    ),
];

#[test]
fn what_a_graph_rule_found_is_not_repeated_even_if_allowed() {
    let dead_end = "{ initial: a, endless: true, states: [
        { name: a, transitions: [{ on: go, to: b }] }, { name: b }] }";
    let texts =
        MISTAKES.map(|(rule, states)| (rule, format!("{{ initial: a, states: [{states}] }}")));
    for (rule, text) in texts.into_iter().chain([(Rule::DeadEnd, dead_end.into())]) {
        only(rule, &text);
        assert_clean(&allowing(rule, &text));
    }
}

#[test]
fn a_patrol_that_advances_its_waypoint_does_not_flicker() {
    let patrol = |on_enter: &str, action: &str| {
        format!(
            "{{ initial: walking, endless: true, states: [
            {{ name: walking, transitions: [{{ when: arrived, {action} to: turning }}] }},
            {{ name: turning, {on_enter} transitions: [{{ after: 1, to: walking }}] }}] }}"
        )
    };
    only(Rule::Flicker, &patrol("", ""));
    assert_clean(&patrol("on_enter: next_waypoint,", ""));
    assert_clean(&patrol("", "action: next_waypoint,"));
}
