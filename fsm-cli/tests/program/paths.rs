//! `fsm paths`.

use std::fs;

use serde_json::json;

use crate::sandbox::{LAMP, Sandbox};

const DIE: &str = "{ initial: held, states: [
{ name: held, transitions: [{ on: drop, to: lost }, { on: roll, to: rolling }] },
{ name: rolling, transitions: [{ when: { chance: 0.5 }, to: lost }, { when: { in: held }, to: held }] },
{ name: lost, final: true }] }";

#[test]
fn a_script_says_what_it_covers_and_runs_as_it_is() {
    let wanted = "\
# Script 1 covers:
#   off -> on: flip (a:2:38)
#   on -> out: after 3 [is dark] (a:3:61)
emit flip
";
    let sandbox = Sandbox::with("a", LAMP);
    let found = sandbox.fsm(&["paths", "a"], "");
    assert!(found.stdout.starts_with(wanted), "{}", found.stdout);
    assert_eq!((found.code, &*found.stderr), (0, "1 script covers 2 of 2 transitions\n"));
    let played = sandbox.fsm(&["run", "a", "--script", "-"], &found.stdout);
    assert!(played.stdout.ends_with("tick 3, ended in `out`\n"), "{}", played.stdout);
}

#[test]
fn it_lists_what_no_script_covers() {
    let wanted = "\
# No script covers these, as this depends on `chance`:
#   rolling -> lost: [chance 0.5] (a:3:40)
# emit roll
# tick

# These can never fire:
#   rolling -> held: [in held] (a:3:77)
";
    let found = Sandbox::with("a", DIE).fsm(&["paths", "a"], "");
    assert!(found.stdout.ends_with(wanted), "{}", found.stdout);
    let summary = "2 scripts cover 2 of 4 transitions; 1 with a caveat; 1 impossible\n";
    assert_eq!((found.code, &*found.stderr), (0, summary));
}

#[test]
fn json_numbers_the_transitions() {
    let sandbox = Sandbox::with("a", DIE);
    let found = sandbox.fsm(&["paths", "a", "--format", "json"], "").json().remove(0);
    let first = json!({ "from": "held", "to": ["lost"], "label": "drop", "file": "a", "line": 2, "column": 35 });
    assert_eq!(found["transitions"][0], first);
    let paths = json!([
        { "covers": [0], "script": ["emit drop"] },
        { "covers": [1], "script": ["emit roll"] },
        { "covers": [1, 2], "steps": ["emit roll", "tick"], "caveat": "this depends on `chance`" },
    ]);
    assert_eq!(found["paths"], paths);
    assert_eq!((&found["impossible"], &found["undecided"]), (&json!([3]), &json!([])));
    assert_eq!(sandbox.replay(&["a"], &found["paths"][0]["script"])["active"], json!(["lost"]));
}

#[test]
fn a_folder_gets_a_file_for_each_script() {
    let sandbox = Sandbox::with("a", DIE).and("lamp", LAMP);
    let found = sandbox.fsm(&["paths", "a", "-o", "out/die"], "");
    assert!(found.stdout.starts_with("# No script covers"), "{}", found.stdout);
    assert_eq!(fs::read_dir(sandbox.path("out/die")).unwrap().count(), 2);
    let played = sandbox.fsm(&["run", "a", "--script", "out/die/path-2.txt"], "");
    assert!(played.stdout.ends_with("in `rolling`\n"), "{}", played.stdout);

    let fewer = sandbox.fsm(&["paths", "lamp", "-o", "out/die"], "");
    assert!(fewer.stderr.contains("path-2.txt` and any after it are not from this run"));
    assert_eq!(sandbox.fsm(&["paths", "a", "-o", "lamp"], "").code, 2);
}

#[test]
fn names_stay_text() {
    let text = r"{ initial: 'a\ncancel', states: [{ name: z, final: true },
        { name: 'a\ncancel', transitions: [{ on: '\u001b[2J', to: z }, { on: 'x\ncancel', to: z }] }] }";
    let sandbox = Sandbox::with("a", text);
    let shown = sandbox.fsm(&["paths", "a"], "").stdout;
    let steps: Vec<_> = shown.lines().filter(|it| !it.is_empty() && !it.starts_with('#')).collect();
    assert_eq!(steps, [r"emit \u{1b}[2J"]);
    assert!(shown.starts_with("# Control characters") && !shown.contains('\u{1b}'), "{shown}");

    sandbox.fsm(&["paths", "a", "-o", "out"], "");
    let played = sandbox.fsm(&["run", "a", "--script", "out/path-1.txt"], "");
    assert!(played.stdout.ends_with("ended in `z`\n"), "{}", played.stderr);
}

#[test]
fn it_fails_if_the_budget_runs_out_or_the_template_is_broken() {
    let sandbox = Sandbox::with("a", LAMP).and("bad", "{ initial: a, states: [{ name: b }] }");
    let starved = sandbox.fsm(&["paths", "a", "--budget", "0"], "");
    assert!(starved.stdout.starts_with("# No way to these was found"), "{}", starved.stdout);
    assert_eq!(starved.code, 1);
    let broken = sandbox.fsm(&["paths", "bad"], "");
    assert!(broken.stderr.contains("error[unknown-initial]"), "{}", broken.stderr);
    assert_eq!((broken.code, &*broken.stdout), (1, ""));
    assert_eq!(sandbox.fsm(&["paths", "absent"], "").code, 2);
    assert_eq!(sandbox.unheard(&["paths", "a"], ""), Some(0));
}

#[test]
fn uses_picks_one_of_several() {
    let store = |name, text: &str| {
        format!("data modify storage a:fsm {name} set value {}\n", text.replace('\n', " "))
    };
    let sandbox = Sandbox::with("a.mcfunction", store("lamp", LAMP) + &store("die", DIE));
    assert_eq!(sandbox.fsm(&["paths", "a.mcfunction"], "").code, 2);
    let found = sandbox.fsm(&["paths", "a.mcfunction", "--uses", "a:fsm lamp"], "");
    assert_eq!(found.stderr, "1 script covers 2 of 2 transitions\n");
}
