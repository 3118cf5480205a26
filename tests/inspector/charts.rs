//! Drafts, which are broken most of the time.

use fastrand::Rng;
use fsm_runtime::template::{export, files};
use serde_json::{Value as Json, json};

use crate::client::Editor;
use crate::generate;

const SOUND: [&str; 3] = [
    include_str!("../../examples/inspect/villager.snbt"),
    include_str!("../../fuzz/seeds/document/statechart.snbt"),
    include_str!("../../fuzz/seeds/document/behavior.snbt"),
];

const KEYS: [&str; 16] = [
    "name",
    "states",
    "initial",
    "parallel",
    "history",
    "final",
    "transitions",
    "to",
    "push",
    "choose",
    "after",
    "when",
    "behavior",
    "never",
    "reset",
    "internal",
];

const KINDS: [&str; 10] = [
    "add_state",
    "rename",
    "nest",
    "delete_state",
    "add_transition",
    "move",
    "remove",
    "add",
    "set",
    "switch",
];

#[test]
fn a_violated_never_is_pinned_to_the_states_that_it_names() {
    let text = "{ initial: p, endless: true, never: [{ all: [{ in: a }, { in: b }] }],
        states: [{ name: p, parallel: true, states: [{ name: a }, { name: c }, { name: b }] }] }";
    let chart = Editor::new("a.snbt", text).chart(text);
    let mut problems = chart["problems"].as_array().unwrap().iter();
    assert_eq!(
        problems.find(|it| it["rule"] == "invariant-violated").unwrap()["states"],
        json!([2, 4])
    );
}

#[test]
fn no_draft_and_no_edit_of_one_panics() {
    let editor = Editor::new("a.json", "");
    let sound = SOUND.map(|text| {
        let template = files::parse("a.snbt", text.as_bytes()).unwrap().template(None).unwrap();
        serde_json::from_str::<Json>(&export::to_json(&template).unwrap()).unwrap()
    });
    for seed in 0..150 {
        let rng = &mut Rng::with_seed(seed);
        let mut template =
            sound.get(rng.usize(..5)).cloned().unwrap_or_else(|| generate::template(rng));
        (0..rng.u8(1..4)).for_each(|_| mutate(rng, &mut template));
        let text = template.to_string();
        let chart = editor.chart(&text);
        for state in
            chart["states"].as_array().unwrap().iter().skip(1).filter(|_| !chart["svg"].is_null())
        {
            let is_named =
                state["name"].as_str().is_some_and(|name| name.contains(char::is_alphabetic));
            let steps = state["place"]["path"].as_array().unwrap().iter();
            let written = steps.fold(&template, |it, step| {
                step.as_str()
                    .map_or_else(|| &it[step.to_string().parse::<usize>().unwrap()], |key| &it[key])
            });
            assert!(!is_named || written["name"] == state["name"], "{state} in {text}");
        }
        editor.form(&text, &wild_path(rng, &template));
        (0..6).for_each(|_| _ = editor.edit(&text, &wild_edit(rng, &template)));
    }
}

fn wild_edit(rng: &mut Rng, template: &Json) -> Json {
    let text = rng.choice(["", "a", "null", "[]", "{", "1 //", "\"", "\r", "\u{feff}", "é\n"]);
    let kind = rng.choice(KINDS).unwrap();
    let to = match kind {
        "move" => json!([0, 1, usize::MAX][rng.usize(..3)]),
        _ => {
            json!(rng.choice(["", "[]", "every", "not", "plan", "repeat", "sequence", "set", "to"]))
        }
    };
    json!({
        "kind": kind, "path": wild_path(rng, template), "parent": wild_path(rng, template), "to": to,
        "name": text, "signal": text, "value": text,
    })
}

/// One that leads to a value, or a step past one.
fn wild_path(rng: &mut Rng, template: &Json) -> Json {
    let pointer = rng.choice(pointers(template, "")).unwrap();
    let steps =
        pointer.split('/').skip(1).map(|it| it.parse::<usize>().map_or(json!(it), |it| json!(it)));
    let past = [json!(rng.choice(KEYS)), json!(0), json!(usize::MAX)];
    steps.chain(past.get(rng.usize(..9)).cloned()).collect()
}

/// Puts something odd, or another part of the template, in a place or under a new key.
fn mutate(rng: &mut Rng, template: &mut Json) {
    let pointers = pointers(template, "");
    let [from, to] = [(); 2].map(|()| rng.choice(&pointers).unwrap());
    let odd = [json!([]), json!({}), json!(true), json!(-1), json!(""), json!("deep"), json!([[]])];
    let new = odd.get(rng.usize(..12)).or(template.pointer(from)).unwrap().clone();
    match (template.pointer_mut(to).unwrap(), rng.u8(..3)) {
        (Json::Object(fields), 0) => _ = fields.remove(rng.choice(KEYS).unwrap()),
        (Json::Object(fields), 1) => _ = fields.insert(rng.choice(KEYS).unwrap().into(), new),
        (Json::Array(items), 0 | 1) => items.insert(0, new),
        (old, _) => *old = new,
    }
}

fn pointers(value: &Json, own: &str) -> Vec<String> {
    let items = value.as_array().into_iter().flatten().enumerate();
    let items = items.flat_map(|(index, item)| pointers(item, &format!("{own}/{index}")));
    let fields = value.as_object().into_iter().flatten();
    let fields = fields.flat_map(|(key, field)| pointers(field, &format!("{own}/{key}")));
    items.chain(fields).chain([own.into()]).collect()
}
