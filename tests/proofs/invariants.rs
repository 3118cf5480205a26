//! `never`.

use fsm_runtime::template::Rule;
use fsm_runtime::template::prove::Caveat;

use crate::text::{assert_clean, check, only, rules, script_of_only};

/// A machine that `transition` takes from `a` to the forbidden `b`.
fn trip(transition: &str) -> String {
    format!(
        "{{ initial: a, never: [{{ in: b }}], states: [
            {{ name: a, transitions: [{{ {transition}, to: b }}] }}, {{ name: b, final: true }}] }}"
    )
}

#[test]
fn the_manuals_examples_give_the_manuals_errors() {
    let manual = include_str!("../../docs/proofs.md");
    let blocks = |kind| manual.split(kind).skip(1).map(|it| it.split_once("```").unwrap().0.trim());
    let examples: Vec<_> = blocks("```snbt").zip(blocks("```text")).collect();
    assert_eq!(examples.len(), 2);
    for (text, error) in examples {
        let found = only(Rule::InvariantViolated, text);
        assert_eq!(format!("error[invariant-violated]: {}", found.message), error);
    }
}

#[test]
fn a_script_sets_conditions_and_waits() {
    let script = script_of_only(Rule::InvariantViolated, &trip("after: 1000000, when: near"));
    assert_eq!(script, ["tick 999999", "set near", "tick"]);
}

#[test]
fn what_a_script_cannot_say_is_a_caveat() {
    for (transition, caveat) in [
        ("when: { chance: 0.5 }", Caveat::Chance),
        ("after: 9223372036854775807L", Caveat::UnknownDelay),
        (r#"when: { command: "a\nb" }"#, Caveat::Unwritable),
    ] {
        let trace = only(Rule::InvariantViolated, &trip(transition)).trace.unwrap();
        assert_eq!((trace.caveat, trace.script()), (Some(caveat), None));
    }
}

#[test]
fn a_script_is_preferred_to_luck() {
    let text = trip("on: go, when: { chance: 0.5 }, to: b }, { after: 9");
    assert_eq!(script_of_only(Rule::InvariantViolated, &text), ["tick 9"]);
}

#[test]
fn a_state_that_raised_signals_pass_through_does_not_count() {
    assert_clean(
        "{ initial: a, endless: true, never: [{ in: b }], states: [
            { name: a, transitions: [{ on: go, to: b }] },
            { name: b, on_enter: { raise: back }, transitions: [{ on: back, to: a }] }] }",
    );
}

#[test]
fn an_action_in_a_region_that_is_left_out_can_change_a_condition() {
    let text = "{ initial: all, endless: true, never: [{ in: c }], states: [
        { name: all, parallel: true, states: [
            { name: other, transitions: [{ on: go, internal: true, action: flip }] },
            { name: ours, initial: a, states: [
                { name: a, transitions: [{ on: go, when: lit, to: b, action: { raise: on } }] },
                { name: b, transitions: [{ on: on, when: lit, to: a }, { on: on, to: c }] },
                { name: c, transitions: [{ on: go, to: a }] }] }] }] }";
    let trace = only(Rule::InvariantViolated, text).trace.unwrap();
    assert_eq!(trace.caveat, Some(Caveat::ChangingCondition));
}

#[test]
fn a_violation_cannot_be_allowed() {
    let text = trip("on: go").replacen('{', "{ allow: [invariant-violated],", 1);
    assert!(rules(&check(&text)).contains(&Rule::InvariantViolated));
}

#[test]
fn a_malformed_never_is_one_error() {
    for (never, rule) in [
        ("{ in: b }", Rule::InvalidField),
        ("[{ in: c }]", Rule::UnknownTarget),
        ("[near]", Rule::InvalidCondition),
        ("[{ not: { chance: 0.5 } }]", Rule::InvalidCondition),
        ("[{ all: [{ in: b }, { command: x }] }]", Rule::InvalidCondition),
    ] {
        only(rule, &trip("on: go").replace("[{ in: b }]", never));
    }
}

#[test]
fn a_stray_key_is_named() {
    let text = trip("on: go").replace("{ in: b }", "{ in: b, longer_then: 5 }");
    let found = only(Rule::InvalidCondition, &text).to_string();
    assert!(found.contains("no key `longer_then`; did you mean `longer_than`?"), "{found}");
}
