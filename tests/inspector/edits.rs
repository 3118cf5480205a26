//! The very text that edits give.

use serde_json::{Value as Json, json};

use crate::client::Editor;

fn edited(file: &str, text: &str, edit: &Json) -> Result<String, String> {
    Editor::new(file, text).edit(text, edit)
}

fn set(key: &str, value: &str) -> Json {
    json!({ "kind": "set", "state": 1, "key": key, "value": value })
}

#[test]
fn a_flag_is_no_text_in_either_format() {
    let snbt = edited("a.snbt", "{ states: [{ name: a }] }", &set("final", "true"));
    assert_eq!(snbt.unwrap(), "{ states: [{ name: a, final: true }] }");
    let json = edited("a.json", r#"{ "states": [{ "name": "a" }] }"#, &set("final", "true"));
    assert_eq!(json.unwrap(), r#"{ "states": [{ "name": "a", "final": true }] }"#);
}

/// The page's state 1 would be another than the text's.
#[test]
fn a_template_that_uses_parts_is_not_edited_by_form() {
    let text = "{ parts: { p: {} }, states: [{ name: a, use: p }] }";
    assert!(edited("a.snbt", text, &set("final", "true")).unwrap_err().contains("as text"));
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
fn a_new_trigger_takes_the_place_of_the_old() {
    let text = "{ states: [{ name: a, transitions: [{ on: go, to: a }] }] }";
    for (key, value) in [("after", "20"), ("when", "\"is dark\""), ("condition", "done")] {
        let edit =
            json!({ "kind": "set_trigger", "state": 1, "item": 0, "key": key, "value": value });
        let expected = text.replace("on: go", &format!("{key}: {value}"));
        assert_eq!(edited("a.snbt", text, &edit).unwrap(), expected);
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
    let edit = json!({ "kind": "delete_state", "state": 1 });
    assert_eq!(edited("a.snbt", text, &edit).unwrap(), expected);
}

#[test]
fn continued_lines_stay_so() {
    let text = "{ \\\n  initial: \"a\", \\\n  states: [ \\\n    { name: \"a\" } \\\n  ] \\\n}\n";
    let edit = json!({ "kind": "add_state", "parent": 0, "name": "b" });
    let expected = text.replace("\" } \\", "\" }, \\\n    { name: \"b\" } \\");
    assert_eq!(edited("a.snbt", text, &edit).unwrap(), expected);
}

#[test]
fn an_empty_file_takes_a_first_state() {
    let edit = json!({ "kind": "add_state", "parent": 0, "name": "a" });
    let snbt = "{\n  initial: a,\n  states: [\n    { name: a }\n  ]\n}\n";
    assert_eq!(edited("a.snbt", "", &edit).unwrap(), snbt);
    let json: Json = serde_json::from_str(&edited("a.json", "\n", &edit).unwrap()).unwrap();
    assert_eq!(json, json!({ "initial": "a", "states": [{ "name": "a" }] }));
}
