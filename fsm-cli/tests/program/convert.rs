//! `fsm convert`.

use serde_json::json;

use crate::sandbox::Sandbox;

const ODD: &str = r#"{ initial: "a \"b\" \\", on_cancel: "say 'é'\n# \\", transitions: [{ on: smash, to: "1" }, { when: wet, to: "1" }],
  states: [
    { name: "a \"b\" \\", on_tick: ["tick"], transitions: [
        { after: 5000000000L, to: "1", action: "leave" },
        { every: 2, priority: 1, to: "$x", action: "leave" }] },
    { name: "$x", on_exit: "out", transitions: [{ when: { any: [p, { command: "q" }] }, to: "a \"b\" \\" }] },
    { name: "1", on_enter: "end", final: 1b },
] }"#;

const SCRIPT: &str = "tick 2\ntick\nset q\ntick\ntick\nemit smash\n";

fn trace(sandbox: &Sandbox, file: &str) -> String {
    let output = sandbox.fsm(&["run", file, "--script", "-", "--format", "json"], SCRIPT);
    assert_eq!(output.code, 0, "{}", output.stderr);
    output.stdout
}

#[test]
fn every_format_gives_the_same_trace() {
    let sandbox = Sandbox::with("odd.snbt", ODD.replace(r#", action: "leave""#, ""));
    for format in ["snbt", "nbt", "json", "mcfunction"] {
        let file = format!("out.{format}");
        let mut arguments = vec!["convert", "odd.snbt", "--to", format, "-o", &file];
        arguments.extend(if format == "mcfunction" { &["--uses", "a:fsm odd"][..] } else { &[] });
        assert_eq!(sandbox.fsm(&arguments, "").stderr, "");
        assert_eq!(trace(&sandbox, &file), trace(&sandbox, "odd.snbt"), "{format}");
    }
}

#[test]
fn an_action_becomes_a_hook_where_the_trace_allows() {
    let lamp = "{ initial: a, states: [{ name: a, transitions: [{ on: go, action: click, to: b }] }, { name: b, final: true }] }";
    let arguments = ["convert", "lamp.snbt", "--to", "mcfunction", "--store-at", "a:fsm lamp"];
    let function = Sandbox::with("lamp.snbt", lamp).fsm(&arguments, "").stdout;
    assert!(function.starts_with("data modify storage a:fsm lamp set value { \\\n"), "{function}");
    assert!(
        function.contains(r#"on_exit: "click", transitions: [{name: "go", condition: "manual""#)
    );
}

#[test]
fn a_refusal_names_each_feature_and_leaves_the_file_alone() {
    let sandbox = Sandbox::with("odd.snbt", ODD.replace("when: wet", "becomes: wet"))
        .and("out.snbt", "{old: 1}");
    let output = sandbox.fsm(&["convert", "odd.snbt", "--to", "mcfunction", "-o", "out.snbt"], "");
    assert_eq!(output.code, 1);
    for expected in ["no `becomes`", "no `action` on a transition", "odd.snbt:4:"] {
        assert!(output.stderr.contains(expected), "{}", output.stderr);
    }
    assert_eq!(sandbox.fsm(&["convert", "out.snbt", "--to", "snbt"], "").stdout, "{old: 1}\n");
}

#[test]
fn json_holds_any_value_exactly() {
    let sandbox = Sandbox::with(
        "any.snbt",
        r#"{b: -1b, a: [L; 9223372036854775807L], f: 0.1f, s: "\x01", e: [{}]}"#,
    );
    let printed = sandbox.fsm(&["convert", "any.snbt", "--to", "json"], "").stdout;
    let parsed: serde_json::Value = serde_json::from_str(&printed).unwrap();
    assert_eq!((&parsed["b"], &parsed["a"]), (&json!(-1), &json!([i64::MAX])));
    assert_eq!((&parsed["s"], &parsed["e"]), (&json!("\u{1}"), &json!([{}])));
    assert!(printed.contains("0.10000000149011612"));
}

#[test]
fn nan_is_refused_by_its_path() {
    let sandbox = Sandbox::with("nan.nbt", b"\x0a\0\0\x05\0\x01n\x7f\xc0\0\0\0");
    for format in ["json", "snbt"] {
        let output = sandbox.fsm(&["convert", "nan.nbt", "--to", format], "");
        assert_eq!((output.code, output.stdout.as_str()), (1, ""));
        assert!(output.stderr.contains("cannot hold the number NaN"), "{}", output.stderr);
    }
}

#[test]
fn what_could_not_be_read_again_is_not_written() {
    let length = u32::try_from(fsm_template::MAX_VALUES + 1).unwrap();
    let bytes = vec![0; length as usize + 1];
    let sandbox = Sandbox::with(
        "big.nbt",
        [b"\x0a\0\0\x07\0\x01n", &length.to_be_bytes()[..], &bytes].concat(),
    );
    for format in ["json", "snbt"] {
        let output = sandbox.fsm(&["convert", "big.nbt", "--to", format], "");
        assert_eq!((output.code, output.stdout.len()), (1, 0), "{format}");
        assert!(output.stderr.contains("could not be read again"), "{}", output.stderr);
    }
}

#[test]
fn only_a_template_that_cannot_start_is_refused() {
    for (text, code) in [
        ("{ initial: b, states: [{ name: a }] }", 1),
        ("{ states: [{ name: a }] }", 1),
        ("{ initial: a, sates: [{ name: a }] }", 1),
        ("{ initial: a, states: [{ name: a }] }", 0),
        ("{ name: stone, states: { age: 1 } }", 0),
        ("{ inside: { initial: b, states: [{ name: a }] } }", 0),
    ] {
        let sandbox = Sandbox::with("in.snbt", text);
        let output = sandbox.fsm(&["convert", "in.snbt", "--to", "json", "-o", "out"], "");
        assert_eq!((output.code, sandbox.path("out").exists()), (code, code == 0), "{text}");
        assert_eq!(output.stderr.starts_with("error["), code == 1, "{}", output.stderr);
    }
}
