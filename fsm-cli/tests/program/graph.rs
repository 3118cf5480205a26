//! `fsm graph`.

use std::fs;

use fsm_diagram::Diagram;
use fsm_runtime::fsm;

use crate::sandbox::{LAMP, Sandbox};

#[test]
fn the_format_comes_from_a_flag_or_the_extension() {
    let sandbox = Sandbox::with("lamp", LAMP);
    let drawn = |flags: &[&str]| sandbox.fsm(&[&["graph", "lamp"], flags].concat(), "").stdout;
    assert!(drawn(&[]).contains("  s2 --> s3 : after 3 [is dark]\n"));
    assert!(drawn(&["--to", "dot"]).starts_with("digraph {"));
    assert_eq!(drawn(&["-o", "lamp.SVG"]), "");
    assert_eq!(fs::read_to_string(sandbox.path("lamp.SVG")).unwrap(), drawn(&["--format", "svg"]));
    assert_eq!(sandbox.unheard(&["graph", "lamp"], ""), Some(0));
}

#[test]
fn fold_takes_states_and_parts() {
    let text = "{ initial: a, endless: true, parts: { pair: { initial: x, states: [{ name: x }, { name: y }] } },
        states: [{ name: a, use: pair }, { name: b, initial: c, states: [{ name: c }] }] }";
    let sandbox = Sandbox::with("chart", text);
    let drawn = sandbox.fsm(&["graph", "chart", "--fold", "pair", "--fold", "b"], "").stdout;
    assert!(
        drawn.contains("s1 : 2 states folded") && drawn.contains("s2 : 1 state folded"),
        "{drawn}"
    );
    let unknown = sandbox.fsm(&["graph", "chart", "--fold", "pier"], "");
    assert_eq!((unknown.code, &*unknown.stdout), (2, ""));
    assert!(unknown.stderr.starts_with("error: cannot fold `pier`"), "{}", unknown.stderr);
}

#[test]
fn uses_picks_one_of_several() {
    let sandbox =
        Sandbox::with("both", format!("{{ a: {LAMP}, b: {} }}", LAMP.replace("flip", "poke")));
    assert_eq!(sandbox.fsm(&["graph", "both"], "").code, 2);
    assert!(sandbox.fsm(&["graph", "both", "--uses", "my:fsm b"], "").stdout.contains(": poke\n"));
}

#[test]
fn a_failure_leaves_the_output_alone() {
    let sandbox = Sandbox::with("bad", LAMP.replace("to: out", "to: oot")).and("old.svg", "old");
    let broken = sandbox.fsm(&["graph", "bad", "-o", "old.svg"], "");
    assert!(broken.stderr.starts_with("error[unknown-target]"));
    assert_eq!((broken.code, fs::read(sandbox.path("old.svg")).unwrap()), (1, b"old".into()));
    let nowhere = sandbox.fsm(&["graph", "-", "-o", "absent/new.svg"], LAMP);
    assert!(nowhere.stderr.starts_with("error: cannot write `absent/new.svg`"));
    assert_eq!(nowhere.code, 2);
}

#[test]
fn the_manuals_picture_is_current() {
    let manual = include_str!("../../../docs/program.md");
    let (_, rest) = manual.split_once("```snbt").unwrap();
    let sandbox = Sandbox::with("door", rest.split_once("```").unwrap().0);
    let drawn = sandbox.fsm(&["graph", "door", "--to", "svg"], "");
    assert_eq!(drawn.stdout, include_str!("../../../docs/door.svg"));
}

#[test]
fn a_compiled_machine_is_drawn_with_its_rust() {
    const WAIT: u64 = 3;
    fsm! {
        Fuse for u32 {
            initial: Lit,
            signals: [Douse { litres: u32 }],
            states: [
                { name: Lit, transitions: [
                    { after: WAIT, to: Out, action: |cx| **cx += 1 },
                    { on: Douse, when: |_, n| *n > 2, to: Out },
                ] },
                { name: Out, final: true },
            ],
        }
    }
    let dot = Diagram::new(&Fuse::TEMPLATE.to_sketch()).unwrap().to_dot().replace(r"\n", "");
    let dot = dot.replace(' ', "");
    assert!(dot.contains(r#"s1->s2[label="afterWAIT/|cx|**cx+=1"]"#), "{dot}");
    assert!(dot.contains(r#"s1->s2[label="Douse[|_,n|*n>2]"]"#), "{dot}");
}

#[test]
fn an_extension_that_cannot_be_written_is_refused() {
    let sandbox = Sandbox::with("lamp", LAMP);
    let refused = sandbox.fsm(&["graph", "lamp", "-o", "g.png"], "");
    assert_eq!((refused.code, sandbox.path("g.png").exists()), (2, false));
    assert!(refused.stderr.contains("mermaid (`.mmd`), dot (`.dot`, `.gv`) and svg (`.svg`)"));
    let mermaid = sandbox.fsm(&["graph", "lamp"], "").stdout;
    for flags in [&["g.mmd"][..], &["g"], &["g.txt", "--to", "mermaid"]] {
        assert_eq!(sandbox.fsm(&[&["graph", "lamp", "-o"], flags].concat(), "").code, 0);
        assert_eq!(fs::read_to_string(sandbox.path(flags[0])).unwrap(), mermaid);
    }
}
