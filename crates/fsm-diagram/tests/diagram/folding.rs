//! States and parts that are drawn as one box.

use crate::{draw, texts};

const GUARD: &str = r#"{ initial: yard.look, endless: true,
    parts: {
        alert: { on_enter: "listen" },
        patrol: { use: alert, params: [spotted], initial: walk, states: [
            { name: walk, transitions: [{ on: arrive, to: look }, { on: see, to: "$(spotted)" }] },
            { name: look, transitions: [{ after: 9, to: walk }, { on: see, to: "$(spotted)" }] },
        ] },
    },
    states: [
        { name: yard, use: patrol, with: { spotted: chase }, transitions: [{ on: bell, to: yard }] },
        { name: wall, use: patrol, with: { spotted: chase } },
        { name: chase, transitions: [{ after: 20, to: wall.look }, { on: pause, push: menu }] },
        { name: menu, initial: open, states: [{ name: open, transitions: [{ on: close, pop: true }] }] },
    ] }"#;

#[test]
fn a_part_is_one_box_wherever_it_is_used() {
    let mut diagram = draw(GUARD);
    diagram.fold(["patrol", "menu"]).unwrap();
    let wanted = r#"stateDiagram-v2
  [*] --> s1
  state "yard" as s1
  s1 : 2 states folded
  state "wall" as s2
  s2 : 2 states folded
  state "chase" as s3
  state "menu" as s4
  s4 : 1 state folded
  state "resume" as s6
  s1 --> s1 : bell
  s1 --> s3 : see
  s2 --> s3 : see
  s3 --> s2 : after 20
  s3 --> s4 : pause (push)
  s4 --> s6 : close (pop)
"#;
    assert_eq!(diagram.to_mermaid(), wanted);
    let dot = diagram.to_dot();
    assert!(dot.contains("s3 -> s2 [label=\"after 20\"];") && !dot.contains("cluster"), "{dot}");
}

#[test]
fn the_svg_keeps_the_numbers_of_the_states_that_remain() {
    let mut diagram = draw(GUARD);
    diagram.fold(["yard"]).unwrap();
    let svg = diagram.to_svg().unwrap();
    assert_eq!(
        texts(&svg, "data-state")[..3],
        ["yard|2 states folded", "wall|enter / listen", "wall.walk"]
    );
    assert!(svg.contains("data-state=\"4\"") && !svg.contains("data-state=\"2\""));
}

#[test]
fn folds_add_up_in_any_order() {
    let fold = |rounds: &[&[&str]]| {
        let mut diagram = draw(GUARD);
        for names in rounds {
            diagram.fold(*names).unwrap();
        }
        diagram.to_mermaid()
    };
    let whole = fold(&[&["patrol"]]);
    assert_eq!(fold(&[&["alert"]]), whole);
    assert_eq!(fold(&[&["yard.walk", "wall"], &["yard"], &["wall", "wall.look"]]), whole);
}

#[test]
fn an_unknown_name_is_an_error_and_folds_nothing() {
    let mut diagram = draw(GUARD);
    let error = diagram.fold(["menu", "patorl"]).unwrap_err().to_string();
    let wanted =
        "cannot fold `patorl`: no state has that name, or uses such a part; did you mean `patrol`?";
    assert_eq!(error, wanted);
    assert_eq!(diagram.to_mermaid(), draw(GUARD).to_mermaid());
}
