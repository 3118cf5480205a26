//! `fsm run`.

use serde_json::json;

use crate::sandbox::{LAMP, Output, Sandbox};

const PLAY: [&str; 5] = ["run", "a", "--script", "-", "--format=json"];

fn play(template: &str, script: &str) -> Output {
    Sandbox::with("a", template).fsm(&PLAY, script)
}

/// An endless template of one state, with this transition.
fn looping(transition: &str) -> String {
    format!("{{ initial: a, endless: true, states: [{{ name: a, transitions: [{transition}] }}] }}")
}

#[test]
fn each_step_prints_a_line() {
    let wanted = r#"{"tick":0,"commands":[],"active":["off"],"running":true}
{"tick":0,"commands":["say lit"],"active":["on"],"running":true,"taken":true}
{"tick":5,"commands":[],"active":["on"],"running":true}
{"tick":5,"commands":[],"active":["on"],"running":true}
{"tick":1000000000005,"commands":[],"active":["out"],"running":false}
{"tick":1000000000005,"commands":[],"active":["out"],"running":false,"taken":false}
"#;
    let script = "emit flip \r\ntick 5\n\n# dusk\nset is dark\ntick 1000000000000\nemit flip";
    let output = play(LAMP, script);
    assert_eq!((output.code, &*output.stdout, &*output.stderr), (0, wanted, ""));
}

#[test]
fn a_script_file_may_be_utf_16() {
    let script: Vec<_> = "\u{feff}cancel\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    let output = Sandbox::with("s", script).fsm(&["run", "-", "--script", "s"], LAMP);
    let wanted =
        "start\n  tick 0, in `off`\ncancel\n  ran: say bye\n  tick 0, cancelled in `off`\n";
    assert_eq!(output.stdout, wanted);
}

#[test]
fn a_command_is_listed_as_an_action_but_not_as_a_condition() {
    for trigger in ["when: { command: c }", "condition: { type: command, wait: c }"] {
        let template = looping(&format!("{{ {trigger}, action: c, to: a }}"));
        let rows = play(&template, "tick\nset c\ntick\nunset c\ntick").json();
        let commands = [1, 3, 5].map(|row| rows[row]["commands"].clone());
        assert_eq!(commands, [json!([]), json!(["c"]), json!([])]);
    }
}

#[test]
fn a_name_of_the_users_may_be_command_or_type() {
    let template = "{ initial: a, endless: true, signals: { order: { command: int } },
        parts: { command: { params: [{ command: 'say' }], on_enter: '$(command) 1' },
            test: { params: [type, command], transitions: [{ when: '$(command)', action: 'say $(type)', internal: true }] } },
        states: [{ name: a, use: command, with: { command: shout }, transitions: [{ on: order, to: b }, { on: other, to: c }] },
            { name: c, vars: { command: 0 }, transitions: [{ on: other, to: a }] },
            { name: b, use: test, with: { type: command, command: { command: c } } }],
        transitions: [{ on: back, to: a }] }";
    let rows = play(template, "emit order {command: 1}\ntick\nset c\ntick").json();
    let commands = [0, 2, 4].map(|row| rows[row]["commands"].clone());
    assert_eq!(commands, [json!(["shout 1"]), json!([]), json!(["say command"])]);
}

#[test]
fn children_are_shown_and_not_started() {
    let template = "{ initial: a, states: [{ name: z, on_enter: { emit_owner: bye }, final: true },
        { name: a, children: [{ name: imp, uses: 'a:b c' }], transitions: [{ condition: children_ended, to: z }] }] }";
    let output = play(template, "emit a.children_ended");
    assert!(output.stdout.contains(r#"["child imp: a:b c"]"#), "{}", output.stdout);
    assert!(output.stdout.contains(r#"["emit_owner bye"],"active":["z"]"#), "{}", output.stdout);
}

#[test]
fn a_bad_line_is_named_by_its_number() {
    let output = play(LAMP, "tick\n\ntikc 3\ntick");
    assert_eq!((output.code, output.json().len()), (2, 2));
    assert_eq!(output.stderr, "error: <stdin>:3: there is no step `tikc`; did you mean `tick`?\n");
    for line in ["tick -1", "tick 1 2", "emit", "set ", "cancel now"] {
        assert_eq!(play(LAMP, line).code, 2, "{line}");
    }
    assert_eq!(play(LAMP, &format!("tick\ntick {}", u64::MAX)).code, 2);
}

#[test]
fn an_unknown_condition_is_a_warning() {
    let output = play(LAMP, "set is drak");
    let wanted = "warning: the template has no condition `is drak`; did you mean `is dark`?\n";
    assert_eq!((output.code, &*output.stderr), (0, wanted));
}

#[test]
fn only_errors_prevent_a_start() {
    let policy = play("{ initial: a, states: [{ name: a }] }", "");
    assert_eq!((policy.code, policy.json().len()), (0, 1));
    assert!(policy.stderr.contains(r#""rule":"no-final-state""#));
    let error = play("{ initial: b, states: [{ name: a }] }", "");
    assert_eq!((error.code, &*error.stdout), (1, ""));
}

#[test]
fn a_fault_fails_the_run() {
    let output = play(&looping("{ on: x, action: { raise: x }, to: a }"), "emit x\ntick");
    assert_eq!((output.code, &output.json()[2]["running"]), (1, &json!(false)));
    assert_eq!(output.stderr.matches("raised signals did not settle").count(), 1);
}

#[test]
fn the_seed_decides_chance() {
    let sandbox = Sandbox::with("a", looping("{ when: { chance: 0.5 }, action: hit, to: a }"));
    let trace = |seed| sandbox.fsm(&[&PLAY[..], &["--seed", seed]].concat(), &"tick\n".repeat(40));
    assert_eq!(trace("1").stdout, trace("1").stdout);
    assert_ne!(trace("1").stdout, trace("2").stdout);
}

#[test]
fn several_templates_need_an_address() {
    let sandbox = Sandbox::with("a", format!("{{ one: {LAMP}, two: {LAMP} }}"));
    let output = sandbox.fsm(&PLAY, "");
    assert_eq!(output.code, 2);
    assert!(output.stderr.ends_with("`--uses`: `minecraft:file one`, `minecraft:file two`\n"));
    assert_eq!(sandbox.fsm(&[&PLAY[..], &["--uses", "any:id two"]].concat(), "").code, 0);
}

#[test]
fn the_prompt_offers_steps_and_survives_a_bad_one() {
    let output = Sandbox::with("a", LAMP).fsm(&["run", "a"], "jump\nemit flip\nquit\ntick\n");
    let wanted = "\
Type `help` for the steps, and `quit` to leave.
  tick 0, in `off`
  can emit: `flip`
  can set: `is dark`
fsm> fsm>   ran: say lit
  tick 0, in `on`
  can set: `is dark`
  next delay is due after: tick 3
fsm> ";
    assert_eq!((output.code, &*output.stdout), (0, wanted));
    assert!(output.stderr.starts_with("error: there is no step `jump`"));
}

#[test]
fn a_closed_pipe_is_no_failure() {
    assert_eq!(Sandbox::with("a", LAMP).unheard(&PLAY, "tick"), Some(0));
}

const COUNTER: &str = r#"{ initial: a, endless: true, vars: { total: { start: 0, range: [0, 9] }, scale: 1.0 },
    reads: [luck], signals: { add: { amount: int } }, private: [own],
    states: [{ name: a, defer: add, transitions: [
        { on: add, if: "luck > 0.1", internal: true, action: [{ set: "total += amount" }, { raise: own }] },
        { on: own, internal: true, action: { set: "scale *= 2" } } ] }] }"#;

#[test]
fn a_script_gives_fields_inputs_and_variables_their_values() {
    let rows = play(COUNTER, "emit add {amount: 3}\nset luck = 0.5\ntick\nset total = 70").json();
    assert_eq!((&rows[1]["taken"], &rows[1]["kept"]), (&json!(true), &json!(["add"])));
    assert_eq!(rows[3]["vars"], json!({ "total": 3, "scale": 2.0 }));
    assert_eq!(rows[4]["vars"]["total"], 9);
}

#[test]
fn a_value_that_does_not_fit_is_a_bad_line() {
    for (line, cause) in [
        ("emit add", "`add` needs the field `amount`"),
        ("emit add {amount: 0.5}", "`amount`, which is an int"),
        ("emit add {amuont: 1}", "did you mean `amount`?"),
        ("emit add {amount: ", "in `{amount:`"),
        ("emit add 3", "write `emit add {amount: VALUE}`"),
        ("emit addd {amount: 3}", "did you mean `add`?"),
        ("emit own", "`own` is private"),
        ("set total = 0.5", "takes an int"),
        ("set total", "write `set total = VALUE`"),
    ] {
        let output = play(COUNTER, line);
        assert!(output.code == 2 && output.stderr.contains(cause), "{line}: {}", output.stderr);
    }
}

#[test]
fn an_expression_in_place_of_a_command_or_a_predicate_is_refused() {
    for (right, wrong, help) in [
        (r#"if: "luck > 0.1""#, r#"when: "luck > 0.1""#, "write `{ if: "),
        (r#"{ set: "scale *= 2" }"#, r#""scale *= 2""#, "write `{ set: "),
    ] {
        let output = play(&COUNTER.replace(right, wrong), "");
        assert!(output.code == 1 && output.stderr.contains(help), "{}", output.stderr);
    }
}
