//! Mermaid, DOT and SVG.

mod folding;
mod trees;

use fsm_diagram::Diagram;
use fsm_template::{Diagnostics, Rule, snbt};
use roxmltree::Document;

const NAMES: &str = include_str!("names.snbt");

const DOOR: &str = r#"{ initial: shut, transitions: [{ on: smash, to: gone }], states: [
    { name: shut, initial: locked, transitions: [{ on: open, when: { not: stuck }, push: ajar }],
      states: [
        { name: was, history: deep },
        { name: locked, on_enter: "say click", transitions: [{ every: 5, internal: true, action: hum }] },
    ] },
    { name: ajar, transitions: [{ after: 20, pop: true, action: ["say bang", { raise: smash }] }] },
    { name: gone, final: true },
] }"#;

fn try_draw(text: &str) -> Result<Diagram, Diagnostics> {
    Diagram::new(&snbt::parse("test", text).unwrap())
}

fn draw(text: &str) -> Diagram {
    try_draw(text).unwrap()
}

/// The text of each group that has this attribute.
fn texts(svg: &str, attribute: &str) -> Vec<String> {
    let document = Document::parse(svg).unwrap();
    let groups = document.descendants().filter(|node| node.has_attribute(attribute));
    let text = |group: roxmltree::Node<'_, '_>| {
        let lines = group.descendants().filter(roxmltree::Node::is_text).filter_map(|it| it.text());
        lines.collect::<Vec<_>>().join("|")
    };
    groups.map(text).collect()
}

fn ring(count: usize, targets: impl Fn(usize) -> [usize; 2]) -> Diagram {
    let state = |id| {
        let [a, b] = targets(id).map(|target| target % count);
        format!("{{ name: s{id}, transitions: [{{ on: a, to: s{a} }}, {{ on: b, to: s{b} }}] }}")
    };
    let states: Vec<_> = (0..count).map(state).collect();
    draw(&format!("{{ initial: s0, states: [{}] }}", states.join(",")))
}

#[test]
fn mermaid_shows_every_part() {
    let wanted = r#"stateDiagram-v2
  [*] --> s1
  state "shut" as s1 {
    [*] --> s3
    state "H#42; was" as s2
    state "locked" as s3
    s3 : enter / say click<br>every 5 / hum
  }
  state "ajar" as s4
  state "gone" as s5
  s5 --> [*]
  state "any state" as s7
  state "resume" as s9
  s7 --> s5 : smash
  s1 --> s4 : open [not stuck] (push)
  s4 --> s9 : after 20 / say bang#59; raise smash (pop)
"#;
    assert_eq!(draw(DOOR).to_mermaid(), wanted);
}

#[test]
fn dot_clips_edges_at_clusters() {
    let dot = draw(DOOR).to_dot();
    assert!(dot.contains("  subgraph cluster_s1 {\n    graph [label=\"shut\""));
    assert!(dot.contains(r#"s5 [label="gone", peripheries=2];"#));
    let push =
        r#"s1 -> s4 [label="open [not stuck] (push)", ltail=cluster_s1, minlen=2, style=dashed];"#;
    assert!(dot.contains(push));
}

#[test]
fn svg_has_a_group_for_each_state_and_transition() {
    let svg = draw(DOOR).to_svg().unwrap();
    let states = ["shut", "H* was", "locked|enter / say click|every 5 / hum", "ajar", "gone"];
    assert_eq!(texts(&svg, "data-state"), states);
    let labels = ["smash", "open [not stuck] (push)", "after 20|/ say bang; raise smash|(pop)"];
    assert_eq!(texts(&svg, "data-transition"), labels);
}

#[test]
fn a_large_chart_has_its_regions_and_one_output() {
    let guard = || draw(include_str!("guard.snbt"));
    let svg = guard().to_svg().unwrap();
    assert_eq!((texts(&svg, "data-state").len(), svg.matches(" region\"").count()), (29, 3));
    assert_eq!(guard().to_mermaid().lines().filter(|line| line.trim() == "--").count(), 2);
    assert_eq!(guard().to_svg().unwrap(), svg);
}

#[test]
fn names_stay_text_in_svg() {
    let names = texts(&draw(NAMES).to_svg().unwrap(), "data-state");
    let wanted =
        ["<script>&amp;", "state", r"two\nlines\u{0}\u{1b}\u{ffff}", "[*]", "巡回 🙂", "\"\""];
    assert_eq!(names[1..], wanted);
}

#[test]
fn names_stay_text_in_dot_and_mermaid() {
    let (dot, mermaid) = (draw(NAMES).to_dot(), draw(NAMES).to_mermaid());
    assert!(dot.contains(r#"[label="a \"b\" \\N\nenter"#));
    assert!(dot.contains(r#"[label="<script>&amp;amp;""#));
    assert!(mermaid.contains(r##"state "#60;script#62;#38;amp#59;" as s2 {"##));
    assert!(mermaid.contains("s1 --> s2 : #34;#45;#45;#62; #59; #58; #125;#34;\n"));
    assert!(mermaid.contains("s2 --> s7 : #100;irection LR\n"));
}

#[test]
fn a_long_name_is_cut_short() {
    let name = "x".repeat(100_000);
    let svg = draw(&format!("{{ initial: {name}, states: [{{ name: {name} }}] }}")).to_svg();
    assert_eq!(texts(&svg.unwrap(), "data-state")[0].replace('|', ""), "x".repeat(100) + "…");
}

#[test]
fn the_deepest_nesting_is_drawn() {
    let wrap = |inner, id| format!("{{ name: s{id}, initial: leaf, states: [{inner}] }}");
    let states = (0..250).fold("{ name: leaf }".to_owned(), wrap);
    let diagram = draw(&format!("{{ initial: leaf, states: [{states}] }}"));
    assert_eq!(texts(&diagram.to_svg().unwrap(), "data-state").len(), 251);
    assert_eq!(diagram.to_dot().matches("subgraph").count(), 250);
    assert_eq!(diagram.to_mermaid().matches(" {\n").count(), 250);
}

#[test]
fn only_svg_has_limits() {
    let (many, tangled) = (ring(4000, |id| [id + 1, id]), ring(600, |id| [id + 1, 0]));
    let refusal = |diagram: &Diagram| diagram.to_svg().unwrap_err().message;
    assert_eq!(refusal(&many), "the SVG would have more than 10000 boxes and arrows");
    assert_eq!(refusal(&tangled), "the SVG would have more than 200000 bends in its arrows");
    assert_eq!(many.to_dot().matches(" -> ").count(), 8001);
}

#[test]
fn a_template_that_cannot_start_is_not_drawn() {
    let problems = try_draw("{ initial: ned, states: [{ name: end, final: true }] }").unwrap_err();
    assert_eq!(problems[0].rule, Rule::UnknownInitial);
}

#[test]
fn expressions_and_declarations_are_shown_and_escaped() {
    let diagram = draw(
        r#"{ initial: a, endless: true, vars: { n: 1.0 }, states: [
        { name: a, tags: '<"b">', defer: { signal: go, for: 3 }, transitions: [
            { condition: always, if: "n<1&&n>0||n<0", to: b },
            { after: "ticks+2", action: { set: "n *= 2" }, to: b }] },
        { name: b, transitions: [{ on: go, to: a }] }] }"#,
    );
    let svg = diagram.to_svg().unwrap();
    let document = Document::parse(&svg).unwrap();
    let lines: Vec<_> = document.descendants().filter_map(|it| it.text()).collect();
    let (mermaid, dot) = (diagram.to_mermaid(), diagram.to_dot());
    for (in_svg, in_mermaid, in_dot) in [
        ("vars n = 1.0", "vars n #61; 1#46;0", "vars n = 1.0"),
        (r#"tags <"b">"#, "tags #60;#34;b#34;#62;", r#"tags <\"b\">"#),
        ("defer go for 3", "defer go for 3", "defer go for 3"),
        (
            "always [n<1&&n>0||n<0]",
            "always [n#60;1#38;#38;n#62;0#124;#124;n#60;0]",
            "always [n<1&amp;&amp;n>0||n<0]",
        ),
        (
            "after ticks+2 / n *= 2",
            "after (ticks#43;2#41; / n #42;#61; 2",
            "after ticks+2 / n *= 2",
        ),
    ] {
        assert!(lines.contains(&in_svg), "{in_svg} in {lines:?}");
        assert!(mermaid.contains(in_mermaid), "{in_mermaid} in {mermaid}");
        assert!(dot.contains(in_dot), "{in_dot} in {dot}");
    }
}

#[test]
fn a_subtree_with_parameters_reads_back_written_out() {
    let text = r#"{ initial: a, endless: true, subtrees: [{ name: hit, params: [power], sequence: [{ wait: "power * 2" }, "fire $(power)"] }],
        states: [{ name: a, behavior: { subtree: hit, with: { power: 3 } } }] }"#;
    let read = fsm_formats::files::parse("a.mmd", draw(text).to_mermaid().as_bytes()).unwrap();
    let again = Diagram::new(&read.template(None).unwrap()).unwrap();
    assert!(again.to_dot().contains("fire 3") && again.to_dot().contains("wait 6"));
}

#[test]
fn mermaid_reads_back_as_what_was_drawn() {
    let tricky = r#"{ initial: H, vars: { armed: true }, states: [
        { name: H, on_enter: ['say "a; b"', "x = 1", "raise hell", "f(x)", "a ] b ["], transitions: [
            { on: done, when: { all: ["a and b", armed, { if: armed }, { command: "a > b" }] }, to: "any state" },
            { on: exit, internal: true, action: a }, { on: "after 5", internal: true }, { on: "a/b", to: " H x" }] },
        { name: "any state", transitions: [{ becomes: { if: "4 / 2 > 1" }, to: resume }] },
        { name: " H x", parallel: true, states: [{ name: only }] }, { name: resume, final: true }] }"#;
    for text in [NAMES, DOOR, include_str!("guard.snbt"), tricky] {
        let mermaid = draw(text).to_mermaid();
        let read =
            fsm_formats::files::parse("a.mmd", mermaid.as_bytes()).and_then(|it| it.template(None));
        let again = Diagram::new(&read.unwrap()).unwrap();
        let shown = |diagram: &Diagram| {
            let svg = diagram.to_svg().unwrap();
            let mut arrows = texts(&svg, "data-transition");
            arrows.sort();
            (diagram.to_mermaid(), texts(&svg, "data-state"), arrows)
        };
        assert_eq!(shown(&again), shown(&draw(text)));
    }
}
