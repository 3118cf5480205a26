//! The very text that edits give.

use serde_json::{Value as Json, json};

use crate::client::Editor;

fn edited(file: &str, text: &str, edit: &Json) -> Result<String, String> {
    Editor::new(file, text).edit(text, edit)
}

fn set(key: &str, value: &str) -> Json {
    json!({ "kind": "set", "path": ["states", 0, key], "value": value })
}

#[test]
fn a_flag_is_no_text_in_either_format() {
    let snbt = edited("a.snbt", "{ states: [{ name: a }] }", &set("final", "true"));
    assert_eq!(snbt.unwrap(), "{ states: [{ name: a, final: true }] }");
    let json = edited("a.json", r#"{ "states": [{ "name": "a" }] }"#, &set("final", "true"));
    assert_eq!(json.unwrap(), r#"{ "states": [{ "name": "a", "final": true }] }"#);
}

const PATROLS: &str = "{ parts: { patrol: { params: [seen], initial: walk, states: [
        { name: walk, transitions: [{ on: a, to: look }, { on: b, to: '$(seen)' }] },
        { name: look, transitions: [{ on: a, to: walk }] }] } },
    initial: yard, states: [
        { name: yard, use: patrol, with: { seen: chase }, on_enter: chase },
        { name: chase, transitions: [{ on: a, to: yard.look }, { on: b, to: yard }, { on: c, to: look }] },
        { name: look }] }";

#[test]
fn renaming_follows_arguments_and_the_names_inside_parts() {
    let renamed = |path: Json| {
        edited("a.snbt", PATROLS, &json!({ "kind": "rename", "path": path, "name": "x" })).unwrap()
    };
    let yard = PATROLS.replace("yard.look", "\"x.look\"").replace("yard", "x");
    assert_eq!(renamed(json!(["states", 0])), yard);
    assert_eq!(
        renamed(json!(["states", 1])),
        PATROLS.replacen("chase", "x", 1).replace("name: chase", "name: x")
    );
    let inner = PATROLS.replacen("look", "x", 2).replace("yard.look", "\"yard.x\"");
    assert_eq!(renamed(json!(["parts", "patrol", "states", 1])), inner);
    let outer = PATROLS.replace("c, to: look", "c, to: x").replace("{ name: look }", "{ name: x }");
    assert_eq!(renamed(json!(["states", 2])), outer);
}

#[test]
fn deleting_a_state_of_a_part_leaves_its_namesake_outside() {
    let edit = json!({ "kind": "delete_state", "path": ["parts", "patrol", "states", 1] });
    let text = edited("a.snbt", PATROLS, &edit).unwrap();
    assert!(!text.contains("on: a, to: look") && text.contains("on: c, to: look"), "{text}");
}

#[test]
fn a_null_is_replaced() {
    let text = r#"{ "states": [{ "name": "a", "on_exit": null }] }"#;
    assert_eq!(
        edited("a.json", text, &set("on_exit", "x")).unwrap(),
        text.replace("null", "\"x\"")
    );
}

#[test]
fn a_field_takes_only_one_value() {
    for value in ["true, on_exit: x", "true }, { name: b", "true # }] }\n", "[", "\"a\" \"b\""] {
        assert!(
            edited("a.snbt", "{ states: [{ name: a }] }", &set("final", value)).is_err(),
            "{value}"
        );
    }
}

#[test]
fn another_kind_keeps_what_still_fits() {
    let cases = [
        ("transitions", "[{ after: 20, to: a }]", "every", "[{ every: 20, to: a }]"),
        ("transitions", "[{ on: go, to: a }]", "after", "[{ after: 1, to: a }]"),
        ("transitions", "[{ on: go, to: a }]", "condition", "[{ condition: always, to: a }]"),
        ("transitions", "[{ on: go, when: x, to: a }]", "", "[{ when: x, to: a }]"),
        ("transitions", "[{ when: x, to: a }]", "on", "[{ on: signal, when: x, to: a }]"),
        (
            "behavior",
            "{ sequence: [a], reactive: true }",
            "selector",
            "{ selector: [a], reactive: true }",
        ),
        ("behavior", "{ sequence: [a], reactive: true }", "parallel", "{ parallel: [a] }"),
        ("behavior", "{ wait: 3 }", "sequence", "{ sequence: [{ wait: 3 }] }"),
        ("behavior", "eat", "repeat", "{ repeat: 1, do: eat }"),
        ("behavior", "{ repeat: 3, do: eat }", "timeout", "{ timeout: 1, do: eat }"),
        ("behavior", "eat", "action", "{ action: eat }"),
        ("behavior", "{ action: eat }", "", "eat"),
        ("on_enter", "go", "raise", "{ raise: go }"),
        ("on_enter", "go", "[]", "[go]"),
    ];
    for (key, before, to, after) in cases {
        let text = |value| format!("{{ states: [{{ name: a, {key}: {value} }}] }}");
        let path = if key == "transitions" {
            json!(["states", 0, key, 0])
        } else {
            json!(["states", 0, key])
        };
        let edit = json!({ "kind": "switch", "path": path, "to": to });
        assert_eq!(edited("a.snbt", &text(before), &edit).unwrap(), text(after));
    }
}

#[test]
fn deleting_a_state_leaves_the_other_targets_and_options() {
    let text = "{ initial: [b, a], states: [{ name: b }, { name: a, transitions: [
        { on: x, to: [a, b], reset: b },
        { on: y, choose: [{ to: b }, { to: a, weight: 2 }] },
        { on: z, choose: [{ to: b }] },
    ] }] }";
    let expected = "{ initial: [a], states: [{ name: a, transitions: [
        { on: x, to: [a] },
        { on: y, choose: [{ to: a, weight: 2 }] },
    ] }] }";
    let edit = json!({ "kind": "delete_state", "path": ["states", 0] });
    assert_eq!(edited("a.snbt", text, &edit).unwrap(), expected);
}

#[test]
fn continued_lines_stay_so() {
    let text = "{ \\\n  initial: \"a\", \\\n  states: [ \\\n    { name: \"a\" } \\\n  ] \\\n}\n";
    let edit = json!({ "kind": "add_state", "path": [], "name": "b" });
    let expected = text.replace("\" } \\", "\" }, \\\n    { name: \"b\" } \\");
    assert_eq!(edited("a.snbt", text, &edit).unwrap(), expected);
}

#[test]
fn an_empty_file_takes_a_first_state() {
    let edit = json!({ "kind": "add_state", "path": [], "name": "a" });
    let snbt = "{\n  initial: a,\n  states: [\n    { name: a }\n  ]\n}\n";
    assert_eq!(edited("a.snbt", "", &edit).unwrap(), snbt);
    let json: Json = serde_json::from_str(&edited("a.json", "\n", &edit).unwrap()).unwrap();
    assert_eq!(json, json!({ "initial": "a", "states": [{ "name": "a" }] }));
}
