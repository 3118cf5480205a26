//! Templates with behaviors, in each command.

use serde_json::json;

use crate::sandbox::{Output, Sandbox};

const SOLDIER: &str = include_str!("../../../crates/fsm-diagram/tests/diagram/soldier.snbt");

const CAT: &str = r#"{ initial: up, states: [
    { name: up, transitions: [{ condition: failure, to: out }], behavior: { utility: [
        { score: "hunger=", do: { task: hunt } },
        { weight: 0.5, do: { action: nap, on_interrupt: yawn } },
    ] } },
    { name: out, final: true },
] }"#;

fn play(script: &str, format: &str) -> Output {
    Sandbox::with("a", CAT).fsm(&["run", "a", "--script", "-", "--format", format], script)
}

#[test]
fn a_script_answers_for_actions_tasks_and_inputs() {
    let script = "set nap = running\ntick\nset hunger= = 0.9\nset hunt=failure\ntick";
    let wanted = "\
start
  tick 0, in `up`
set nap = running
  tick 0, in `up`
tick
  ran: nap
  started: `nap` in `up`
  started: `utility` in `up`
  tick 1, in `up`
set hunger= = 0.9
  tick 1, in `up`
set hunt=failure
  tick 1, in `up`
tick
  ran: yawn
  interrupted: `nap` in `up`
  ran: hunt
  failed: `utility` in `up`
  tick 2, ended in `out`
";
    let output = play(script, "human");
    assert_eq!((&*output.stdout, &*output.stderr), (wanted, ""));
    let event = json!({ "change": "started", "index": 2, "label": "nap", "state": "up" });
    assert_eq!(play(script, "json").json()[2]["nodes"][0], event);
}

#[test]
fn a_wrong_value_is_an_error_and_an_unknown_text_a_warning() {
    for line in ["set nap = 3", "set nap", "unset nap", "set hunger=", "set hunger= = running"] {
        let output = play(line, "json");
        assert!(output.code == 2 && output.stderr.contains(" = VALUE`, with "), "{line}");
    }
    let wanted = "warning: the template has no variable, input, action or task `hnut`; did you mean `hunt`?\n";
    assert_eq!(play("set hnut = running", "json").stderr, wanted);
}

#[test]
fn each_option_of_a_choose_has_a_path() {
    let output = Sandbox::with("a", SOLDIER).fsm(&["paths", "a", "--format=json"], "");
    let found = &output.json()[0];
    assert_eq!((output.code, found["transitions"].as_array().unwrap().len()), (0, 4));
    assert_eq!((&found["impossible"], &found["undecided"]), (&json!([]), &json!([])));
}

#[test]
fn a_converted_template_draws_the_same_and_bookshelf_refuses_it() {
    let sandbox = Sandbox::with("a", SOLDIER);
    let drawn = |file| sandbox.fsm(&["graph", file, "--to", "dot"], "").stdout;
    assert!(drawn("a").contains("reactive selector"));
    for file in ["b.json", "b.nbt", "b.snbt"] {
        assert_eq!(sandbox.fsm(&["convert", "a", "--to", &file[2..], "-o", file], "").code, 0);
        assert_eq!(drawn(file), drawn("a"));
    }
    let output = sandbox.fsm(&["convert", "a", "--to=mcfunction", "--store-at", "a:b c"], "");
    assert!(output.code == 1 && output.stderr.contains("cannot-export"), "{}", output.stderr);
}
