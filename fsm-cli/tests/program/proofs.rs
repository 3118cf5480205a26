//! What `fsm check` finds by exploring, and replaying it.

use serde_json::{Value, json};

use crate::sandbox::Sandbox;

const KNIGHT: &str = "{ initial: alive, endless: true,
  never: [{ all: [{ in: dead }, { in: attacking }] }],
  states: [{ name: alive, parallel: true, states: [
    { name: body, initial: well, states: [
      { name: well, transitions: [{ on: hit, to: dead }] },
      { name: dead, transitions: [{ after: 100, to: well }] }] },
    { name: arms, initial: resting, states: [
      { name: resting, transitions: [{ on: swing, when: { in: well }, to: attacking }] },
      { name: attacking, transitions: [{ after: 20, to: resting }] }] }] }] }";

/// A template in which `trigger` leads to a state that is forbidden.
fn forbidding(trigger: &str) -> String {
    format!(
        "{{ initial: a, never: [{{ in: 'the end' }}], states: [\
         {{ name: a, transitions: [{{ {trigger}, to: 'the end' }}] }}, \
         {{ name: 'the end', final: true }}] }}"
    )
}

fn only_problem(sandbox: &Sandbox, flags: &[&str]) -> Value {
    let found = sandbox.fsm(&[&["check", "a", "--format", "json"], flags].concat(), "").json();
    let [problem] = &found[..] else { panic!("{found:?}") };
    problem.clone()
}

#[test]
fn the_script_is_shown_under_the_excerpt() {
    let wanted = "\
error[invariant-violated]: this must never hold, but the machine is in `dead` and `attacking` after the steps below
 --> a:2:11
  |
2 |   never: [{ all: [{ in: dead }, { in: attacking }] }],
  |           ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^
  |
  = note: `fsm run` replays this script:
            emit swing
            emit hit

a: 1 error
";
    let checked = Sandbox::with("a", KNIGHT).fsm(&["check", "a"], "");
    assert_eq!((checked.code, &*checked.stderr), (1, wanted));
}

#[test]
fn the_script_of_a_violation_replays_to_it() {
    let sandbox = Sandbox::with("a", KNIGHT);
    let script = &only_problem(&sandbox, &[])["script"];
    assert_eq!(*script, json!(["emit swing", "emit hit"]));
    assert_eq!(sandbox.replay(&["a"], script)["active"], json!(["dead", "attacking"]));
}

#[test]
fn scripts_replay_whatever_the_trigger() {
    for trigger in [
        "on: 'open the # door'",
        "on: ' padded '",
        r"on: 'a\tb\u001b[31m'",
        "when: 'is it dark'",
        "becomes: { all: ['a b', { not: 'a' }] }",
        "after: 7, when: { command: 'execute if entity @p[distance=..3]' }",
        "condition: { type: command, wait: 'say hi' }",
        "after: 10000001",
    ] {
        let sandbox = Sandbox::with("a", forbidding(trigger));
        let script = &only_problem(&sandbox, &[])["script"];
        assert_eq!(sandbox.replay(&["a"], script)["active"], json!(["the end"]), "{trigger}");
    }
}

#[test]
fn the_scripts_of_warnings_replay() {
    for (rule, state) in [
        ("deadlock", Some("lost")),
        ("dead-transition", Some("lit")),
        ("flicker", None),
        ("signal-loop", None),
    ] {
        let lesson = Sandbox::empty().fsm(&["explain", rule], "").stdout;
        let broken = lesson.split("Broken:").nth(1).unwrap().split("Fixed:").next().unwrap();
        let sandbox = Sandbox::with("a", broken);
        let end = sandbox.replay(&["a"], &only_problem(&sandbox, &[])["script"]);
        assert_eq!(end["running"], rule != "signal-loop");
        assert!(state.is_none_or(|state| end["active"][0] == state), "{rule}: {end}");
    }
}

#[test]
fn in_a_pack_a_script_says_which_template_it_is_for() {
    let store = |name, trigger| {
        format!("data modify storage a:fsm {name} set value {}\n", forbidding(trigger))
    };
    let text = store("bell", "on: ring") + &store("'old door'", "after: 3");
    let sandbox = Sandbox::with("a.mcfunction", text);
    let found = sandbox.fsm(&["check", "a.mcfunction", "--format", "json"], "").json();
    assert_eq!((found.len(), &found[0]["uses"]), (2, &json!("a:fsm bell")));
    for problem in found {
        let source = ["a.mcfunction", "--uses", problem["uses"].as_str().unwrap()];
        assert_eq!(sandbox.replay(&source, &problem["script"])["active"], json!(["the end"]));
    }
}

#[test]
fn a_trace_that_needs_luck_has_a_caveat_and_no_script() {
    let sandbox = Sandbox::with("a", forbidding("on: roll, when: { chance: 0.5 }"));
    let problem = only_problem(&sandbox, &[]);
    assert_eq!(problem.get("script"), None);
    assert_eq!(problem["caveat"], "this depends on `chance`");
    assert_eq!(problem["steps"], json!(["emit roll"]));
    assert!(sandbox.fsm(&["check", "a"], "").stderr.contains("depends on `chance`:\n"));
}

#[test]
fn steps_cannot_restyle_the_terminal() {
    let sandbox = Sandbox::with("a", forbidding(r"on: 'x\u001b[31m\ny'"));
    assert!(sandbox.fsm(&["check", "a"], "").stderr.contains(r"  emit x\u{1b}[31m\ny"));
}

#[test]
fn the_budget_decides_how_far_it_looks() {
    let sandbox = Sandbox::with("a", KNIGHT);
    assert_eq!(only_problem(&sandbox, &["--budget", "0"])["rule"], "unproven");
    assert_eq!(sandbox.fsm(&["check", "a", "--budget", "0"], "").code, 1);
    let most = u64::MAX.to_string();
    assert_eq!(only_problem(&sandbox, &["--budget", &most])["rule"], "invariant-violated");
    assert_eq!(sandbox.fsm(&["check", "a", "--budget", "lots"], "").code, 2);
}

#[test]
fn a_violation_stops_no_other_command() {
    let sandbox = Sandbox::with("a", forbidding("on: go"));
    for arguments in [
        &["graph", "a"][..],
        &["paths", "a"],
        &["run", "a", "--script", "-"],
        &["convert", "a", "--to", "json"],
        &["convert", "a", "--to", "mcfunction", "--store-at", "a:fsm a"],
    ] {
        let output = sandbox.fsm(arguments, "");
        assert_eq!(output.code, 0, "{arguments:?}: {}", output.stderr);
    }
}
