//! `fsm schema`.

use std::collections::BTreeSet;

use boon::{Compiler, Schemas};
use fsm_formats::export;
use fsm_prove::validate;
use fsm_template::{Diagnostics, snbt};
use serde_json::{Value, json};

use crate::sandbox::{GUNNER, LAMP, Sandbox};

fn schema() -> Value {
    serde_json::from_str(&Sandbox::empty().fsm(&["schema"], "").stdout).unwrap()
}

pub(crate) fn validator(schema: Value) -> impl Fn(&Value) -> bool {
    let (mut compiler, mut schemas) = (Compiler::new(), Schemas::new());
    compiler.add_resource("urn:fsm", schema).unwrap();
    let index = compiler.compile("urn:fsm", &mut schemas).unwrap();
    move |template| schemas.validate(template, index).is_ok()
}

fn parse(text: &str) -> fsm_template::Value {
    snbt::parse("test", text).unwrap()
}

fn problems(template: &Value) -> Diagnostics {
    validate(&parse(&template.to_string()))
}

/// Checks that the schema and the reader both take a template, or both refuse it.
fn judge() -> impl Fn(&Value, bool) {
    let accepts = validator(schema());
    move |template, is_valid| {
        let verdicts = (accepts(template), problems(template).is_empty());
        assert_eq!(verdicts, (is_valid, is_valid), "{template}");
    }
}

fn with_state(state: &Value) -> Value {
    let allow = ["no-path-to-final", "unreachable-state"];
    json!({ "initial": "a", "allow": allow, "states": [state, { "name": "b", "final": true }] })
}

fn with_transition(transition: &Value) -> Value {
    with_state(&json!({ "name": "a", "transitions": [transition] }))
}

#[test]
fn it_accepts_whole_templates() {
    let accepts = validator(schema());
    let soldier = include_str!("../../../crates/fsm-diagram/tests/diagram/soldier.snbt");
    for text in [
        LAMP,
        GUNNER,
        soldier,
        include_str!("../../../crates/fsm-diagram/tests/diagram/guard.snbt"),
    ] {
        assert!(accepts(&serde_json::from_str(&export::to_json(&parse(text)).unwrap()).unwrap()));
    }
}

#[test]
fn it_judges_transitions_as_the_reader_does() {
    let valid = json!([
        { "name": "go", "condition": "manual", "to": "b" },
        { "condition": { "type": "delay", "wait": 0 }, "when": "p", "to": ["b"] },
        { "condition": { "type": "command", "wait": "say" }, "to": "b", "priority": -1 },
        { "when": { "all": ["p", { "not": { "chance": 0 } }, { "in": "a" }] }, "push": "b" },
        { "on": "go", "to": "b", "action": ["say", [{ "raise": "go" }]] },
        { "if": "ticks > 2", "to": "b" },
        { "condition": "always", "if": true, "when": "p", "to": "b" },
        { "after": "random(1, 5)", "to": "b" },
        { "when": { "if": "ticks > 9" }, "to": "b" },
        { "every": 2, "internal": 1, "action": "say" },
    ]);
    let invalid = json!([
        { "to": "b" },
        { "on": "go" },
        { "on": "go", "choose": [] },
        { "on": "go", "to": "b", "among": 1 },
        { "on": "go", "after": 1, "when": "p", "to": "b" },
        { "condition": "manual", "to": "b" },
        { "condition": "later", "to": "b" },
        { "condition": { "type": "delay", "wait": "20" }, "to": "b" },
        { "condition": { "type": "predicate", "wait": 20 }, "to": "b" },
        { "if": 1, "to": "b" },
        { "on": "go", "to": "b", "action": {} },
        { "after": -1, "to": "b" },
        { "after": 1.5, "to": "b" },
        { "when": { "chance": 2 }, "to": "b" },
        { "when": { "in": "a", "not": "p" }, "to": "b" },
        { "on": "go", "to": "b", "action": 3 },
        { "on": "go", "to": "b", "acton": "say" },
    ]);
    let assert_judged = judge();
    for (transitions, is_valid) in [(valid, true), (invalid, false)] {
        for template in transitions.as_array().unwrap().iter().map(with_transition) {
            assert_judged(&template, is_valid);
        }
    }
}

#[test]
fn it_judges_invariants_as_the_reader_does() {
    let assert_judged = judge();
    for (never, is_valid) in [
        (json!([{ "all": [{ "in": "b" }, { "not": { "any": [{ "in": "b" }] } }] }]), true),
        (json!({ "in": "b" }), false),
        (json!([{ "if": "1 > 2" }]), true),
        (json!([{ "name": "brief", "in": "b", "longer_than": 2, "allow": ["unproven"] }]), true),
        (json!([{ "name": "empty", "longer_than": 3 }]), false),
        (json!([{ "in": "a", "not": { "in": "b" } }]), false),
        (json!(["p"]), false),
        (json!([{ "not": { "chance": 1 } }]), false),
    ] {
        let mut template = with_transition(&json!({ "on": "go", "to": "b" }));
        template["never"] = never;
        assert_judged(&template, is_valid);
    }
}

fn with_behavior(node: &Value) -> Value {
    with_state(
        &json!({ "name": "a", "behavior": node, "transitions": [{ "on": "go", "to": "b" }] }),
    )
}

#[test]
fn it_judges_nodes_as_the_reader_does() {
    let valid = json!([
        "walk",
        { "raise": "go" },
        { "utility": [{ "score": { "value": "ticks * 0.1" }, "do": "b" }] },
        { "parallel": [{ "invert": "a" }, { "cooldown": 3, "do": "b" }], "needs": 1 },
        { "action": "a", "on_interrupt": ["b", { "raise": "go" }], "name": "c" },
        { "utility": [{ "score": { "input": "a", "curve": "step", "range": [0, 9], "at": 2 }, "do": "b" }] },
    ]);
    let invalid = json!([
        {},
        ["a"],
        { "sequence": [] },
        { "wait": 1, "action": "a" },
        { "action": ["a"] },
        { "repeat": 2 },
        { "utility": [{ "score": { "input": "a", "value": "1" }, "do": "b" }] },
        { "repeat": 0, "do": "a" },
        { "raise": "go", "name": "a" },
        { "utility": [{ "score": { "input": "a", "curve": "wavy" }, "do": "b" }] },
        { "plan": [{ "gives": "a", "do": "b" }], "goals": ["a"] },
    ]);
    let assert_judged = judge();
    for (nodes, is_valid) in [(valid, true), (invalid, false)] {
        for template in nodes.as_array().unwrap().iter().map(with_behavior) {
            assert_judged(&template, is_valid);
        }
    }
}

#[test]
fn it_judges_declarations_and_actions_as_the_reader_does() {
    let assert_judged = judge();
    for (key, value, is_valid) in [
        (
            "vars",
            json!({ "n": true, "to": { "start": 1, "range": [0, 2], "type": "float" } }),
            true,
        ),
        ("vars", json!({ "n": { "range": [0, 2] } }), false),
        ("vars", json!({ "ticks": 0 }), false),
        ("vars", json!({ "n": { "start": 1, "type": "long" } }), false),
        ("params", json!([{ "n": "x" }]), true),
        ("params", json!(1), false),
        ("parts", json!({ "p": { "params": ["n"], "on_enter": "$(n)" } }), true),
        ("parts", json!({ "p": 1 }), false),
        ("reads", json!("hp"), true),
        ("signals", json!({ "go": { "n": "int" } }), true),
        ("signals", json!({ "go": { "n": 1 } }), false),
        ("defer", json!([{ "signal": "go", "for": 3, "room": 2 }]), true),
        ("defer", json!({ "signal": "go", "room": 0 }), false),
        ("private", json!([1]), false),
        ("on_cancel", json!([{ "set": "v = 1" }, { "raise": "go" }]), true),
        ("on_cancel", json!({ "set": "v = 1", "raise": "go" }), false),
        ("on_cancel", json!({ "zzzzzz": "go" }), false),
    ] {
        let mut template = with_transition(&json!({ "on": "go", "to": "b" }));
        template["vars"] = json!({ "v": 0 });
        template[key] = value;
        assert_judged(&template, is_valid);
    }
}

#[test]
fn it_refuses_malformed_states() {
    let accepts = validator(schema());
    for state in [json!({}), json!({ "name": 1 }), json!({ "name": "a", "history": true })] {
        assert!(!accepts(&with_state(&state)), "{state}");
    }
    assert!(!accepts(&json!({ "initial": "a", "states": [{ "name": "a" }], "allow": ["all"] })));
}

/// The reader lists its keys when it meets one that is near none of them.
#[test]
fn its_keys_are_the_readers_and_have_descriptions() {
    let (schema, stray) = (schema(), json!({ "zzzzzz": 1 }));
    let wait = json!({ "type": "delay", "wait": 1, "zzzzzz": 1 });
    let places = [
        ("", stray.clone()),
        ("/definitions/state", with_state(&stray)),
        ("/definitions/transition", with_transition(&stray)),
        ("/definitions/target", with_transition(&json!({ "choose": [stray] }))),
        ("/definitions/option", with_behavior(&json!({ "utility": [stray] }))),
        ("/definitions/fact", with_behavior(&json!({ "plan": [], "facts": [stray] }))),
        ("/definitions/wait", with_transition(&json!({ "condition": wait }))),
        ("/definitions/condition", with_transition(&json!({ "when": stray }))),
        ("/definitions/variable", with_state(&json!({ "name": "a", "vars": { "n": stray } }))),
        ("/definitions/deferral", with_state(&json!({ "name": "a", "defer": stray }))),
    ];
    // The reader tells an action's kind by its key, and so lists only that one.
    let actions = schema["definitions"]["action"]["properties"].as_object().unwrap();
    assert_eq!(
        actions.keys().map(String::as_str).collect::<BTreeSet<_>>(),
        ["emit_owner", "raise", "set"].into()
    );
    assert!(actions.values().all(|property| property["description"].is_string()));
    for (pointer, template) in places {
        let problem = problems(&template).into_iter().find(|it| it.message.contains("zzzzzz"));
        let help = problem.unwrap().help.unwrap();
        let known: BTreeSet<_> = help.split('`').skip(1).step_by(2).collect();
        let properties = schema.pointer(pointer).unwrap()["properties"].as_object().unwrap();
        let keys = properties.keys().map(String::as_str).filter(|&key| key != "$schema");
        assert_eq!(keys.collect::<BTreeSet<_>>(), known);
        assert!(properties.values().all(|property| property["description"].is_string()));
    }
}
