//! `fsm convert`.

use serde_json::json;

use crate::sandbox::{GUNNER, LAMP, Sandbox};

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
    for format in ["snbt", "nbt", "json", "mcfunction"] {
        // Bookshelf takes no name with a quote.
        let name = if format == "mcfunction" { "a b" } else { r#"a \"b\" \\"# };
        let odd = ODD.replace(r#", action: "leave""#, "").replace(r#"a \"b\" \\"#, name);
        let sandbox = Sandbox::with("odd.snbt", odd);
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

#[test]
fn variables_keep_their_types_and_values_through_every_format() {
    let sandbox = Sandbox::with("0.snbt", GUNNER);
    let run = |file: &str| {
        let script =
            "set health = 1\nemit fire\nemit fire\ntick 4\nemit hit {damage: 3}\ntick 13\n";
        let output = sandbox.fsm(&["run", file, "--script", "-", "--format", "json"], script);
        assert_eq!(output.code, 0, "{file}: {}", output.stderr);
        output.stdout
    };
    let expected = run("0.snbt");
    for value in [r#""heat":1.0"#, r#""armed":true"#, r#""aim":0.1,"#, r#""luck":1.0"#] {
        assert!(expected.contains(value), "{value} in {expected}");
    }
    for files in ["0.snbt", "1.nbt", "2.json", "3.nbt", "4.snbt"].windows(2) {
        let output =
            sandbox.fsm(&["convert", files[0], "--to", &files[1][2..], "-o", files[1]], "");
        assert_eq!((output.stderr.as_str(), &run(files[1])), ("", &expected), "{}", files[1]);
    }
}

#[test]
fn serde_keeps_types_as_json_does() {
    let template = fsm_template::snbt::parse("test", GUNNER).unwrap();
    let written = serde_json::to_value(&template).unwrap();
    assert_eq!(written["params"], json!({ "coward": 0.3, "hard": true, "pause": 6 }));
    assert_eq!(written["vars"]["aim"], json!({ "start": 0.1, "range": [0.1, 1] }));
    let other = fsm_template::snbt::parse("test", "{ vars: { lit: 1b } }").unwrap();
    assert_eq!(serde_json::to_value(&other).unwrap(), json!({ "vars": { "lit": 1 } }));
}

fn to_function(head: &str, state: &str) -> crate::sandbox::Output {
    let text = format!(
        "{{ initial: a,\n{head}\nstates: [{{ name: a,\n{state} }}, {{ name: b, final: true }}] }}"
    );
    let arguments = ["convert", "t.snbt", "--to", "mcfunction", "--store-at", "a:fsm t"];
    Sandbox::with("t.snbt", text).fsm(&arguments, "")
}

#[test]
fn bookshelf_is_refused_each_key_that_it_cannot_run() {
    let go = "transitions: [{ on: go, to: b }]";
    for (head, state, refusals) in [
        ("vars: { n: 0 },", go, &[("`vars`", "2:1")][..]),
        ("reads: [hp],", go, &[("`reads`", "2:1")]),
        ("signals: { go: { n: int } },", go, &[("fields in `signals`", "2:18")]),
        ("private: go,", go, &[("`private`", "2:1")]),
        ("defer: go,", go, &[("`defer`", "2:1")]),
        ("never: [{ if: false }],", go, &[("`if`", "2:15")]),
        ("", "defer: go, transitions: [{ on: go, to: b }]", &[("`defer`", "4:1")]),
        ("", "transitions: [{ if: 'ticks > 2', to: b }]", &[("`if`", "4:21")]),
        ("", "transitions: [{ on: go, if: 'ticks > 2', to: b }]", &[("`if`", "4:29")]),
        ("", "transitions: [{ after: 'random(1, 5)', to: b }]", &[("computed delays", "4:24")]),
        (
            "",
            "transitions: [{ condition: always, when: p, to: b }]",
            &[("`condition: always`", "4:28")],
        ),
        (
            "",
            "tags: t, transitions: [{ when: { tag: t }, to: b }]",
            &[("`tags`", "4:1"), ("`tag`", "4:32")],
        ),
        (
            "",
            "vars: { n: 0 }, on_exit: { set: 'n = 1' }, transitions: [{ on: go, to: b }]",
            &[("`vars`", "4:1"), ("`set`", "4:33")],
        ),
    ] {
        let output = to_function(head, state);
        assert_eq!((output.code, output.stdout.as_str()), (1, ""), "{head}{state}");
        let errors: Vec<_> = output.stderr.split("error[cannot-export]").skip(1).collect();
        assert_eq!(errors.len(), refusals.len(), "{}", output.stderr);
        for (error, (feature, place)) in errors.iter().zip(refusals) {
            assert!(error.contains(&format!("Bookshelf has no {feature}")), "{error}");
            assert!(error.contains(&format!("t.snbt:{place}\n")), "{place}{error}");
        }
    }
}

#[test]
fn bookshelf_gets_the_delay_that_parameters_give() {
    let output =
        to_function("params: { fuse: 20 },", "transitions: [{ after: 'fuse * 2', to: b }]");
    assert!(output.stdout.contains(r#"{type: "delay", wait: 40}"#), "{}", output.stderr);
}

#[test]
fn a_read_only_file_is_not_replaced() {
    let sandbox = Sandbox::with("lamp.snbt", LAMP).and("out.json", "kept");
    let mut permissions = std::fs::metadata(sandbox.path("out.json")).unwrap().permissions();
    permissions.set_readonly(true);
    std::fs::set_permissions(sandbox.path("out.json"), permissions).unwrap();
    let output = sandbox.fsm(&["convert", "lamp.snbt", "--to", "json", "-o", "out.json"], "");
    assert!(output.code == 2 && output.stderr.contains("read-only"), "{}", output.stderr);
    assert_eq!(std::fs::read_to_string(sandbox.path("out.json")).unwrap(), "kept");
}

#[test]
fn exporting_an_endless_template_says_that_bookshelf_would_not_validate_it() {
    let sandbox = Sandbox::with("a.mmd", "stateDiagram-v2\nA --> A : after 3");
    let output = sandbox.fsm(&["convert", "a.mmd", "--to", "mcfunction", "--uses", "p:fsm a"], "");
    assert!(output.code == 0 && output.stderr.contains("no final state"), "{}", output.stderr);
}
