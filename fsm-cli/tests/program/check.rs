//! `fsm check`.

use fsm_formats::export;
use fsm_template::snbt;
use serde_json::json;

use crate::sandbox::{LAMP, Sandbox};

const TYPO: &str = "{ initial: ned,\n  states: [{ name: end, final: true }] }";

fn binary(text: &str) -> Vec<u8> {
    export::to_nbt(&snbt::parse("test", text).unwrap()).unwrap()
}

#[test]
fn the_worst_file_decides_the_exit_status() {
    let sandbox = Sandbox::with("good", LAMP).and("bad", TYPO);
    let good = sandbox.fsm(&["check", "good"], "");
    assert_eq!((good.code, &*good.stderr), (0, "good: ok\n"));
    assert_eq!(sandbox.fsm(&["check", "bad", "good"], "").code, 1);
    let missing = sandbox.fsm(&["check", "absent", "bad"], "");
    assert_eq!(missing.code, 2);
    assert!(missing.stderr.starts_with("error: cannot read `absent`"));
    assert!(missing.stderr.ends_with("bad: 1 error\n"));
}

#[test]
fn a_file_of_parts_is_checked_alone_and_through_its_importers() {
    let parts =
        "{ parts: { nap: { params: [next], transitions: [{ after: 9, to: '$(next)' }] } } }";
    let cat = "{ import: ['parts.snbt'], initial: sofa, endless: true, states: [{ name: sofa, use: nap, with: { next: sofa } }] }";
    let check = |parts: &str| {
        Sandbox::with("parts.snbt", parts)
            .and("cat.snbt", cat)
            .fsm(&["check", "parts.snbt", "cat.snbt"], "")
            .stderr
    };
    assert_eq!(check(parts), "parts.snbt: ok\ncat.snbt: ok\n");
    let broken = check(&parts.replace("after: 9", "after: -9"));
    assert_eq!(broken.matches("--> parts.snbt:1:58").count(), 2, "{broken}");
    assert!(broken.contains("in `nap`, which `sofa` uses"), "{broken}");
}

#[test]
fn a_diagnostic_looks_like_rustcs() {
    let wanted = "\
error[unknown-initial]: no state is named `ned`
 --> a.snbt:1:12
  |
1 | { initial: ned,
  |            ^^^
  |
  = help: did you mean `end`?

a.snbt: 1 error
";
    assert_eq!(Sandbox::with("a.snbt", TYPO).fsm(&["check", "a.snbt"], "").stderr, wanted);
}

#[test]
fn json_has_the_place_the_help_and_the_related_place() {
    let text = "{ initial: a, states: [{ name: a, final: true },\n{ name: a }] }";
    let wanted = json!({
        "severity": "error", "rule": "duplicate-state", "message": "two states are named `a`",
        "help": "rename one: names are unique across the whole template",
        "file": "<stdin>", "line": 2, "column": 9,
        "related": { "message": "first used here", "file": "<stdin>", "line": 1, "column": 32 },
    });
    assert_eq!(Sandbox::empty().fsm(&["check", "-", "--format=json"], text).json(), [wanted]);
}

#[test]
fn binary_is_known_by_its_contents_and_placed_by_path() {
    let sandbox = Sandbox::with("a.snbt", binary(TYPO)).and("text.NBT", LAMP);
    assert!(sandbox.fsm(&["check", "a.snbt"], "").stderr.contains("--> a.snbt, at initial\n"));
    assert_eq!(sandbox.fsm(&["check", "a.snbt", "--format=json"], "").json()[0]["path"], "initial");
    assert_eq!(sandbox.fsm(&["check", "text.NBT"], "").code, 0);
}

#[test]
fn uses_picks_one_template_out_of_command_storage() {
    let file = "command_storage_pack.dat";
    let text = format!("{{ data: {{ contents: {{ fsm: {{ lamp: {LAMP}, typo: {TYPO} }} }} }} }}");
    let sandbox = Sandbox::with(file, binary(&text));
    let check = |uses| sandbox.fsm(&["check", file, "--format=json", "--uses", uses], "");
    assert_eq!(sandbox.fsm(&["check", file], "").code, 1);
    assert_eq!((check("pack:fsm lamp").code, check("pack:fsm typo").code), (0, 1));
    let miss = &check("pack:fsm lmap").json()[0];
    assert_eq!(miss["rule"], "unknown-template");
    assert_eq!(
        miss["message"],
        "there is nothing at `pack:fsm lmap`; did you mean `pack:fsm lamp`?"
    );
    assert_eq!(check("Not An Address").code, 2);
}

#[test]
fn allow_silences_only_its_own_template() {
    let plain = "{ initial: a, initial: a, states: [{ name: a, final: true }] }";
    let allowing = plain.replacen('{', "{ allow: [duplicate-key],", 1);
    let sandbox = Sandbox::with("a", format!("{{ one: {allowing},\ntwo: {plain} }}"));
    let found = sandbox.fsm(&["check", "a", "--format=json"], "").json();
    assert_eq!(found.iter().map(|it| &it["line"]).collect::<Vec<_>>(), [2]);
}

#[test]
fn control_characters_are_escaped() {
    let sandbox = Sandbox::with("a", TYPO.replace("ned", "'\u{1b}[2J\u{9b}'"));
    let shown = sandbox.fsm(&["check", "a"], "").stderr;
    assert!(shown.contains(r"1 | { initial: '\u{1b}[2J\u{9b}',"), "{shown}");
    assert!(!shown.contains(|c: char| c.is_control() && c != '\n'));
}

#[test]
fn thousands_of_mistakes_on_one_line() {
    let text = format!("{{ initial: 'é', states: [{}], endless: true }}", "{}, ".repeat(5000));
    let sandbox = Sandbox::with("a", text);
    let found = sandbox.fsm(&["check", "a", "--format=json"], "").json();
    assert_eq!((found.len(), &found[4999]["column"]), (5000, &json!(26 + 4 * 4999)));
    let shown = sandbox.fsm(&["check", "a"], "").stderr;
    assert!(shown.contains("--> a:1:422\n") && shown.contains("4900 more not shown"));
    assert!(shown.lines().all(|line| line.len() < 250));
}

#[test]
fn a_closed_pipe_keeps_the_verdict() {
    let sandbox = Sandbox::with("a", TYPO);
    assert_eq!(sandbox.unheard(&["check", "a"], ""), Some(1));
    assert_eq!(sandbox.unheard(&["check", "a", "--format=json"], ""), Some(1));
}

#[test]
fn warnings_fail_only_when_they_are_denied() {
    let text = "{ initial: a, states: [{ name: a, final: true, on_enter: { raise: x } }] }";
    let sandbox = Sandbox::with("a", text);
    assert_eq!(sandbox.unheard(&["check", "a"], ""), Some(0));
    assert_eq!(sandbox.unheard(&["check", "a", "--deny-warnings"], ""), Some(1));
}
