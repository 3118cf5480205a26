//! The forms, which follow the schema.

use serde_json::{Value as Json, json};

use crate::client::Editor;

const SOUND: [&str; 4] = [
    include_str!("../../examples/breach/breach.snbt"),
    include_str!("../../examples/needs/needs.snbt"),
    include_str!("../../fuzz/seeds/document/statechart.snbt"),
    include_str!("thinker.snbt"),
];

/// Those that are in a list of fields, at any depth.
fn all(fields: &Json) -> Vec<&Json> {
    let each = fields.as_array().into_iter().flatten();
    each.flat_map(|it| [vec![it], all(&it["fields"]), all(&it["items"])].concat()).collect()
}

#[test]
fn typing_what_a_field_shows_changes_nothing_but_quotes() {
    let editor = Editor::new("a.snbt", "");
    let parse = |text: &str| fsm_runtime::template::snbt::parse("a.snbt", text).unwrap();
    let odd = "{ states: [{ name: a, on_enter: '[x]', vars: { v: '3' }, transitions: [{ after: '3', if: 'true' }] }] }";
    for text in SOUND.into_iter().chain([odd]) {
        let mut count = 0;
        for state in editor.chart(text)["states"].as_array().unwrap() {
            let form = editor.form(text, &state["place"]["path"]);
            for field in
                all(&form).into_iter().filter(|it| it["is_set"] == true && it["value"].is_string())
            {
                let edit = json!({ "kind": "set", "path": field["path"], "value": field["value"] });
                assert_eq!(parse(&editor.edit(text, &edit).unwrap()), parse(text), "{edit}");
                count += 1;
            }
        }
        assert!(count > 3);
    }
}

#[test]
fn a_node_is_only_offered_the_keys_of_its_kind() {
    let text = "{ states: [{ name: a, behavior: { selector: [{ repeat: 2, do: x }] } }] }";
    let form = Editor::new("a.snbt", text).form(text, &json!(["states", 0]));
    let keys_at = |path: Json| {
        let group = all(&form).into_iter().find(|it| it["path"] == path).unwrap();
        let fields = group["fields"].as_array().unwrap().iter();
        fields.map(|it| it["path"].as_array().unwrap().last().unwrap().clone()).collect::<Json>()
    };
    assert_eq!(keys_at(json!(["states", 0, "behavior"])), json!(["selector", "name", "reactive"]));
    assert_eq!(
        keys_at(json!(["states", 0, "behavior", "selector", 0])),
        json!(["repeat", "name", "do"])
    );
}

#[test]
fn every_key_and_every_kind_can_be_added() {
    let text = "{ parts: { p: {} }, states: [{ name: a, behavior: x, transitions: [{ on: b, when: c, to: a }] }] }";
    let editor = Editor::new("a.snbt", text);
    for owner in [json!([]), json!(["states", 0]), json!(["parts", "p"])] {
        let form = editor.form(text, &owner);
        assert!(all(&form).iter().any(|field| field["is_set"] == false), "{owner}: {form}");
        for field in all(&form) {
            let (path, kinds) = (&field["path"], field["kinds"].as_array().unwrap().iter());
            let switches =
                kinds.map(|it| json!({ "kind": "switch", "path": path, "to": it["key"] }));
            let add = (field["is_set"] == false).then(|| json!({ "kind": "add", "path": path }));
            for edit in switches.chain(add) {
                let new = editor.edit(text, &edit).unwrap_or_else(|why| panic!("{edit}: {why}"));
                let form = editor.form(&new, &owner);
                let field = all(&form).into_iter().find(|it| it["path"] == *path).unwrap();
                let is_as_asked = edit["to"].is_null() || field["kind"] == edit["to"];
                assert!(field["is_set"] == true && is_as_asked, "{edit}: {new}");
            }
        }
    }
}
