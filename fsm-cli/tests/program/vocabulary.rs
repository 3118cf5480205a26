//! `--vocabulary`, with the file that a game writes.

use serde_json::{Value, json};

use crate::sandbox::Sandbox;
use crate::schema::validator;

enum Element {
    Fire,
    BlackIce,
}

fsm_runtime::fsm_vocabulary! {
    Combat for () {
        types: { Element: { "fire": Element::Fire, "black ice": Element::BlackIce } },
        commands: {
            /// Casts a "spell".
            "cast"(Element, u8): |_, _| {},
            "say"(str): |_, _| {},
            "blink"(Vec<u8>): |_, _| {},
        },
        predicates: { "health below"(u32): |_, _| true },
        inputs: { "hunger": |_| 1 },
        tasks: { "ask": |_| async {} },
    }
}

const MAGE: &str = r#"{ initial: a, endless: true, states: [
  { name: a, on_enter: ["cast fire 3", "say a b", "blink 1 2"], transitions: [{ when: "health below 30", to: a }],
    behavior: { utility: [{ score: hunger, do: { task: ask } }] } },
] }"#;

fn check(vocabulary: &str, template: &str) -> (i32, String) {
    let sandbox = Sandbox::with("words", vocabulary).and("mage.snbt", template);
    let output = sandbox.fsm(&["check", "--vocabulary", "words", "mage.snbt"], "");
    (output.code, output.stderr)
}

#[test]
fn check_finds_misspelt_names_and_bad_arguments() {
    assert_eq!(check(Combat::SNBT, MAGE), (0, "mage.snbt: ok\n".into()));
    for (right, wrong, expected) in [
        ("health", "helth", "did you mean `health below`?"),
        ("30", "low", "the predicate `health below` cannot run: `low` does not fit"),
        ("fire", "fier", "`fier` is no `Element`; did you mean `fire`?"),
        ("fire 3", "fire 300", "`300` does not fit"),
        ("1 2", "1 x", "`x` does not fit"),
        ("hunger", "thirst", "the vocabulary has no input `thirst`"),
        ("task: ask", "task: say", "the vocabulary has no task `say`"),
    ] {
        let (code, report) = check(Combat::SNBT, &MAGE.replace(right, wrong));
        assert_eq!(code, 1, "{wrong}");
        for part in [expected, "unbound-command", "--> mage.snbt:", "mage.snbt: 1 error"] {
            assert!(report.contains(part), "{report}");
        }
    }
}

#[test]
fn a_broken_vocabulary_is_reported_where_it_is() {
    for (vocabulary, expected) in [
        ("{ commands: ", "syntax"),
        (MAGE, "a vocabulary has no key `initial`"),
        ("{ commands: [] }", "`commands` must be a compound"),
        ("{ commands: { a: { take: [u8] } } }", "did you mean `takes`?"),
        ("{ commands: { a: { takes: [Mood] } } }", "there is no type `Mood`"),
        ("{ commands: { a: { repeats: [] } } }", "a list of one or more"),
        ("{ commands: { a: { takes: text, repeats: [u8] } } }", "cannot stand beside"),
        ("{ types: { u8: [a] } }", "`u8` is Rust's type"),
        ("{ types: { Mood: [1] } }", "a word must be a string"),
    ] {
        let (code, report) = check(vocabulary, MAGE);
        assert_eq!(code, 2, "{report}");
        assert!(report.contains(expected) && report.contains("--> words:1:"), "{report}");
    }
}

#[test]
fn the_schema_offers_the_names_and_still_takes_arguments() {
    let output = Sandbox::with("words", Combat::SNBT).fsm(&["schema", "--vocabulary", "words"], "");
    let schema: Value = serde_json::from_str(&output.stdout).unwrap();
    let choices = |kind: &str| schema["definitions"][kind]["anyOf"].as_array().unwrap();
    let offered =
        |kind| choices(kind).iter().filter_map(|it| it["const"].as_str()).collect::<Vec<_>>();
    assert_eq!(offered("commands"), ["cast", "cast fire", "cast \"black ice\"", "say", "blink"]);
    assert_eq!(
        ["predicates", "inputs", "tasks"].map(offered),
        [["health below"], ["hunger"], ["ask"]]
    );
    assert_eq!(choices("commands")[0]["description"], "cast <Element> <u8>\n\nCasts a \"spell\".");
    assert_eq!(schema["definitions"]["condition"]["allOf"][1]["$ref"], "#/definitions/predicates");

    let is_valid = validator(schema);
    let accepts = |action: Value| {
        is_valid(&json!({ "initial": "a", "states": [{ "name": "a", "on_enter": action }] }))
    };
    assert!(accepts(json!(["cast fire 3", { "raise": "go" }])));
    assert!(!accepts(json!(3)));
}
