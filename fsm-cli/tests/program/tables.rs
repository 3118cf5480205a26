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
        ("a,,a", "fill in `event`, `guard`, `if` or `after`"),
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

#[test]
fn variables_are_declared_tested_and_set() {
    let table = "from,event,If,after,to,action,Set,id\n\
                 [*],,,,ready,,ammo = 2; heat = 0.0; armed = true,1\n\
                 ready,fire,ammo > 0 && armed,,,bang,ammo -= 1; heat += 1,2\n\
                 ready,on_enter,,,,,heat = 0,3\n\
                 ready,,,2 * ammo,ready,,,4\n";
    let output = convert(table);
    assert_eq!(output.stderr, "");
    let template: serde_json::Value = serde_json::from_str(&output.stdout).unwrap();
    assert_eq!(template["vars"], json!({ "ammo": 2, "heat": 0.0, "armed": true }));
    let action = json!([{ "set": "ammo -= 1" }, { "set": "heat += 1" }, "bang"]);
    assert_eq!(
        template["states"][0],
        json!({ "name": "ready", "on_enter": { "set": "heat = 0" }, "transitions": [
            { "on": "fire", "if": "ammo > 0 && armed", "action": action, "internal": 1 },
            { "after": "2 * ammo", "to": "ready" },
        ] })
    );
}

#[test]
fn a_mistake_with_variables_is_placed_in_its_cell() {
    for (rows, place, said) in [
        ("[*],,,ammo = 1\na,1 < amo,a,", "3:7", "did you mean `ammo`?"),
        ("[*],,,ammo = 1\na,true,a,ammo = 1; ammo = z", "3:27", "declare it in a row from `[*]`"),
        ("[*],,,ammo += x\na,true,a,", "2:7", "gives no variable a start value"),
        ("[*],,,n = 1; n = 2\na,true,a,", "2:7", "`n` has two start values"),
        ("[*],true,a,\na,true,a,", "2:5", "takes only `to` and `set`"),
        ("a,,[*],n = 1", "2:8", "only marks its state as final"),
    ] {
        let stderr = convert(&format!("from,if,to,set\n{rows}\n")).stderr;
        assert!(stderr.contains(&format!("t.csv:{place}\n")) && stderr.contains(said), "{stderr}");
    }
}

fn to_table(name: &str, text: &str) -> Output {
    Sandbox::with(name, text).fsm(&["convert", name, "--to", "csv"], "")
}

#[test]
fn a_table_is_written_as_it_is_read() {
    let table = "from,event,if,guard,after,to,set,action,priority\n\
                 [*],,,,,ready,,,\n\
                 [*],,,,,,ammo = 2,,\n\
                 [*],,,,,,heat = 1.0,,\n\
                 [*],,,,,,armed = true,,\n\
                 ready,on_enter,,,,,heat = 0,,\n\
                 ready,fire,ammo > 0 || armed,dry,,,ammo -= 1; heat += 1,\"say \"\"a, b\"\"\",2\n\
                 ready,,,,\"random(1, 5)\",idle,,,\n\
                 idle,,,,,,,,\n\
                 gone,,,,,[*],,,\n\
                 *,,,,20,gone,,,\n";
    let output = to_table("t.json", &convert(table).stdout);
    assert_eq!((output.stderr.as_str(), output.stdout.as_str()), ("", table));
}

#[test]
fn what_a_table_cannot_hold_is_refused_at_its_place() {
    for (state, column, said) in [
        ("name: b, tags: busy", 10, "a table has no `tags`"),
        ("name: b, on_exit: { raise: go }", 21, "a table has no `raise`"),
        ("name: b, transitions: [{ every: 5, to: a }]", 26, "a table has no `every`"),
        ("name: b, transitions: [{ on: '-', to: a }]", 24, "would not read back"),
    ] {
        let output = to_table(
            "t.snbt",
            &format!("{{ initial: a, states: [{{ name: a }}, {{\n{state} }}] }}"),
        );
        assert_eq!((output.code, output.stdout.as_str()), (1, ""), "{state}");
        let is_placed = output.stderr.contains(&format!("t.snbt:2:{column}\n"));
        assert!(is_placed && output.stderr.contains(said), "{}", output.stderr);
    }
}
