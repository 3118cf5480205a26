//! Transition tables.

use serde_json::json;

use crate::sandbox::{Output, Sandbox};

fn convert(table: &str) -> Output {
    Sandbox::with("t.csv", table).fsm(&["convert", "t.csv", "--to", "json"], "")
}

fn first_state(table: &str) -> serde_json::Value {
    serde_json::from_str::<serde_json::Value>(&convert(table).stdout).unwrap()["states"][0].take()
}

#[test]
fn a_condition_is_a_guard() {
    let state = first_state("from,event,Condition,to\na,go,has_key,a\n");
    assert_eq!(state["transitions"], json!([{ "on": "go", "when": "has_key", "to": "a" }]));
}

#[test]
fn other_keys_are_reported_and_notes_are_not() {
    let said = |heading: &str| convert(&format!("from,event,to,{heading}\na,go,a,1\n")).stderr;
    for key in ["every", "Every (ticks)", "becomes", "push", "pop", "internal", "reset", "On Enter"]
    {
        assert!(said(key).contains(&format!("the column `{key}` is not read")), "{key}");
    }
    assert!(said("conditions").contains("did you mean `condition`?"));
    for note in ["notes", "Comment", "description", "reset by whom"] {
        assert_eq!(said(note), "");
    }
}

#[test]
fn a_hook_is_read_however_its_words_are_joined() {
    for event in ["on enter", "On Enter", "on-enter", "onEnter"] {
        let state = first_state(&format!("from,event,to,action\na,{event},,hi\n"));
        assert_eq!(state, json!({ "name": "a", "on_enter": "hi" }));
    }
    let state = first_state("from,event,to,action\na,on tick,,hum\na,onExit,,bye\n");
    assert_eq!(state, json!({ "name": "a", "on_tick": "hum", "on_exit": "bye" }));
}

#[test]
fn help_speaks_of_rows_and_columns() {
    for (rows, help) in [
        ("a,,a", "fill in `event`, `guard` or `after`"),
        ("a,go,", "fill in `to`, or `action` to stay"),
        ("a,go,b\nb,,", "or to `[*]` to mark it final"),
        ("open,go,opne", "did you mean `open`? (a state exists only if it has a row under `from`)"),
    ] {
        let output =
            Sandbox::with("t.csv", format!("from,event,to\n{rows}\n")).fsm(&["check", "t.csv"], "");
        assert!(output.stderr.contains(help), "{}", output.stderr);
    }
    let snbt = "{ initial: a, states: [{ name: a, transitions: [{ on: go }] }] }";
    assert!(Sandbox::with("t", snbt).fsm(&["check", "t"], "").stderr.contains("`internal: true`"));
}
