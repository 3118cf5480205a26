//! Datapacks in a runtime.

use std::fmt::Write;

use fsm_runtime::template::files::{self, Contents};
use fsm_runtime::template::{Rule, bookshelf};
use fsm_runtime::{Bindings, Runtime};

use crate::disk;

type Chat = Vec<String>;

const TEMPLATES: &str = r#"
data modify storage t:fsm bell set value {initial: still, endless: true, on_cancel: "say gone", states: [ \
  {name: still, transitions: [{name: ring, condition: manual, to: rung}]}, \
  {name: rung, on_enter: "say dong", transitions: [{after: 9, to: still}]}]}
data modify storage t:fsm main set value {initial: a, states: [{name: a, on_enter: "function t:main", final: true}]}
"#;

fn pack<S: AsRef<str>>(functions: &[(S, S)]) -> Contents {
    let folder = tempfile::tempdir().unwrap();
    let write = |path: &str, text: &str| disk::write(folder.path(), &[(path, text)]);
    write("pack.mcmeta", r#"{"pack": {"pack_format": 71, "description": ""}}"#);
    write("data/minecraft/tags/function/load.json", r#"{"values": ["t:load"]}"#);
    write(
        "data/t/tags/function/both.json",
        r#"{"values": ["t:main", {"id": "other:f", "required": false}]}"#,
    );
    write("data/t/function/load.mcfunction", TEMPLATES);
    for (name, text) in functions {
        write(&format!("data/t/function/{}.mcfunction", name.as_ref()), text.as_ref());
    }
    files::read(folder.path()).unwrap()
}

fn runtime() -> Runtime<Chat, u32> {
    let mut bindings = Bindings::<Chat, u32>::new();
    bindings.other_commands(|chat, text| {
        let line = format!("{text} as {:?}", chat.fsm.entity());
        chat.push(line);
    });
    Runtime::with_bindings(bindings)
}

#[test]
fn calls_act_on_the_runtime_after_the_function_has_run() {
    let main = r#"
        function #bs.fsm:init { name: "bell", uses: "t:fsm bell" }
        function #bs.fsm:init_as { name: "bell", uses: "t:fsm bell" }
        function #bs.fsm:validate { uses: "t:fsm bell" }
        function #bs.fsm:emit { name: "bell", signal: "ring", bind: "local" }
        function #bs.fsm:cancel { name: "bell", bind: "global" }
        function t:early
        function other:f"#;
    let (mut runtime, mut chat) = (runtime(), Chat::new());
    runtime.load_pack(&pack(&[("main", main), ("early", "return run say one\nsay two")])).unwrap();
    runtime.init_as(7, "main", "t:fsm main", &mut chat).unwrap();
    assert_eq!(
        chat,
        [
            "say one as Some(7)",
            "function other:f as Some(7)",
            "say dong as Some(7)",
            "say gone as None"
        ]
    );
    assert_eq!(runtime.machine((7, "bell")).unwrap().state(), "rung");
}

#[test]
fn what_cannot_run_is_refused_at_its_line() {
    for (main, expected) in [
        ("say a\n$say $(b)", "main.mcfunction:2:2: error[invalid-call]: only the game can fill"),
        ("function #t:both", "never end: `t:main` calls `#t:both` calls `t:main`"),
        ("execute if entity @s run return 1", "main.mcfunction:1:1: error[invalid-call]"),
        ("function #bs.fsm:emit with storage t:args", "arguments from `with`"),
    ] {
        let mut runtime = runtime();
        let problems = runtime.load_pack(&pack(&[("main", main)])).unwrap_err().to_string();
        assert!(problems.contains(expected), "{problems}");
        assert_eq!(runtime.storage().roots().count(), 0);
    }
}

#[test]
fn a_binding_replaces_a_function() {
    let (mut runtime, mut chat) = (runtime(), Chat::new());
    runtime.bindings_mut().command("function t:main", |chat| chat.push("rust".into()));
    runtime.load_pack(&pack(&[("main", "$say $(b)")])).unwrap();
    runtime.init("main", "t:fsm main", &mut chat).unwrap();
    assert_eq!(chat, ["rust"]);
}

#[test]
fn wide_and_deep_call_trees_are_cut_once() {
    for (levels, calls, expected) in [(60, 2, "65536 commands"), (200, 1, "128 levels")] {
        let level =
            |at: usize| (format!("f{at}"), format!("function t:f{}\n", at + 1).repeat(calls));
        let mut functions: Vec<_> = (0..levels).map(level).collect();
        functions.push(("main".into(), "function t:f0".into()));
        let mut problems = runtime().load_pack(&pack(&functions)).unwrap_err();
        problems.retain(|problem| problem.rule == Rule::TooLarge);
        assert!(matches!(&problems[..], [only] if only.message.contains(expected)), "{problems}");
    }
}

#[test]
fn calls_are_checked_against_the_pack() {
    let main = r#"function #bs.fsm:init {name: a, uses: "t:fsm bel"}
execute as @e run function #bs.fsm:emit {name: a, signal: rign, bind: local}
function #bs.fsm:cancel {name: a, bind: globl}
function #bs.fsm:cancel {nmae: a, bind: local}
function #bs.fsm:emti {}
$function #bs.fsm:emit $(all)"#;
    let mut found = String::new();
    for problem in bookshelf::check(&pack(&[("main", main)]), None) {
        writeln!(found, "{}", problem.to_string().split_once(".mcfunction:").unwrap().1).unwrap();
    }
    assert_eq!(
        found,
        "1:39: error[unknown-template]: there is no template at `t:fsm bel`; did you mean `t:fsm bell`?
2:59: warning[unknown-signal]: no template listens to `rign`; did you mean `ring`?
3:41: error[invalid-call]: `bind` must be `global` or `local`, not `globl`; did you mean `global`?
4:26: error[invalid-call]: this call has no `name`; did you mean `name`?
5:10: error[invalid-call]: `bs.fsm` has no function `emti`; did you mean `emit`?
"
    );
}

#[test]
fn a_condition_runs_as_the_game_runs_it_behind_return() {
    for (command, main, passes, lines) in [
        ("t:main", "say a", false, 1),
        ("t:main", "say a\nreturn 1", true, 1),
        ("t:main", "return run function t:quiet", false, 1),
        ("t:main", "function t:quiet\nreturn run say b", true, 2),
        ("#t:both", "return fail", false, 0),
        ("#t:both", "say a", true, 2),
    ] {
        let template = format!(
            "data modify storage t:fsm gate set value {{initial: a, states: [{{name: b, final: true}}, \
             {{name: a, transitions: [{{condition: {{type: command, wait: 'function {command}'}}, to: b}}]}}]}}"
        );
        let (mut runtime, mut chat) = (runtime(), Chat::new());
        runtime
            .load_pack(&pack(&[("main", main), ("quiet", "say q"), ("gate", &template)]))
            .unwrap();
        runtime.init("gate", "t:fsm gate", &mut chat).unwrap();
        runtime.tick(&mut chat).unwrap();
        assert_eq!((runtime.machine("gate").is_err(), chat.len()), (passes, lines), "{main}");
    }
}

#[test]
fn a_tag_in_a_function_runs_on_past_a_member_that_returns() {
    let hook = "data modify storage t:fsm go set value {initial: a, states: [{name: a, on_enter: 'function t:all', final: true}]}";
    let (mut runtime, mut chat) = (runtime(), Chat::new());
    runtime
        .load_pack(&pack(&[("main", "return 1"), ("all", "function #t:both"), ("go", hook)]))
        .unwrap();
    runtime.init("go", "t:fsm go", &mut chat).unwrap();
    assert_eq!(chat, ["function other:f as None"]);
}
