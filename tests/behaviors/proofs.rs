//! What exploring makes of behaviors.

use fsm_runtime::template::{Diagnostics, Rule, validate};

use crate::text::parse;

fn check(text: &str) -> Diagnostics {
    validate(&parse(text))
}

fn finds(rule: Rule, text: &str) -> bool {
    check(text).iter().any(|found| found.rule == rule)
}

/// A machine whose first state has these keys, and which may end in `bad` or in `good`.
fn trip(keys: &str) -> String {
    format!(
        "{{ initial: a, never: [{{ in: bad }}], states: [
            {{ name: a, {keys} }}, {{ name: bad, final: true }}, {{ name: good, final: true }}] }}"
    )
}

const WAYS: [&str; 8] = [
    "behavior: work, transitions: [{ condition: success, to: bad }, { condition: failure, to: good }]",
    "behavior: work, transitions: [{ condition: success, to: good }, { condition: failure, to: bad }]",
    "behavior: { sequence: [work, { raise: x }] }, transitions: [{ on: x, to: bad }, { after: 9, to: good }]",
    "transitions: [{ after: 3, choose: [{ to: good, weight: 99 }, { to: bad }] }]",
    "transitions: [{ on: x, choose: [{ to: bad, score: fear }, { to: good, score: calm }] }]",
    "transitions: [{ every: 2, when: near, choose: [{ internal: true }, { to: good }, { to: bad }] }]",
    "transitions: [{ becomes: near, choose: [{ to: good }, { to: bad }] }]",
    "transitions: [{ after: 1, choose: [{ to: good, score: calm }] }, { after: 5, to: bad }]",
];

#[test]
fn a_violation_is_found_behind_an_ending_a_raise_or_a_choice() {
    for keys in WAYS {
        assert!(finds(Rule::InvariantViolated, &trip(keys)), "{keys}");
    }
}

#[test]
fn a_way_out_by_an_ending_a_raise_or_a_choice_is_no_deadlock_and_is_not_dead() {
    for keys in WAYS {
        let found = check(&trip(keys).replace("never: [{ in: bad }],", ""));
        assert!(found.is_empty(), "{found}");
    }
}

#[test]
fn what_a_tree_or_a_choice_cannot_do_is_no_violation() {
    for keys in [
        "behavior: { wait: 2 }, transitions: [{ condition: failure, to: bad }, { after: 9, to: good }]",
        "behavior: { repeat: forever, do: work }, transitions: [{ condition: success, to: bad }]",
        "transitions: [{ after: 3, choose: [{ to: good }, { to: bad, weight: 0 }] }]",
        "transitions: [{ after: 1, choose: [{ to: good }] }, { after: 5, to: bad }]",
    ] {
        assert!(!finds(Rule::InvariantViolated, &trip(keys)), "{keys}");
    }
}

/// `bad` takes `x` and then `y` within one tick, which is against the order that they are written in.
fn race(tree: &str) -> String {
    format!(
        "{{ initial: busy, endless: true, never: [{{ in: bad }}], states: [
            {{ name: busy, behavior: {tree}, initial: calm, states: [
                {{ name: calm, transitions: [{{ on: x, to: armed, action: {{ raise: reset }} }}] }},
                {{ name: armed, transitions: [{{ on: y, to: bad }}, {{ on: reset, to: calm }}] }},
                {{ name: bad }},
            ] }}] }}"
    )
}

#[test]
fn interruptions_raise_their_signals_in_the_order_that_they_happen() {
    for tree in [
        "{ utility: [{ score: a, do: { raise: y } }, { score: b, do: { action: work, on_interrupt: { raise: x } } }] }",
        "{ parallel: [{ action: work, on_interrupt: { raise: y } }, { raise: x }], needs: 1 }",
    ] {
        assert!(finds(Rule::InvariantViolated, &race(tree)), "{tree}");
    }
    assert!(!finds(Rule::InvariantViolated, &race("{ sequence: [{ raise: y }, { raise: x }] }")));
}

#[test]
fn a_tree_in_another_region_can_set_off_a_violation() {
    let text = "{ initial: both, endless: true, never: [{ in: bad }], states: [
        { name: both, parallel: true, states: [
            { name: mind, behavior: { sequence: [work, { raise: x }] } },
            { name: body, initial: calm, states: [
                { name: calm, transitions: [{ on: x, to: armed, action: { raise: reset } }] },
                { name: armed, transitions: [{ on: x, to: bad }, { on: reset, to: calm }] },
                { name: bad },
            ] },
        ] }] }";
    assert!(!finds(Rule::InvariantViolated, text));
    assert!(finds(Rule::InvariantViolated, &text.replace("work,", "{ raise: x },")));
}
