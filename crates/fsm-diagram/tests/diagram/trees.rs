//! Behaviors, in their states' boxes.

use super::{draw, texts};

const SOLDIER: &str = include_str!("soldier.snbt");

#[test]
fn svg_has_a_line_for_each_node() {
    let svg = draw(SOLDIER).to_svg().unwrap();
    let wanted = [
        "repeat forever",
        "· find <path>",
        "reactive selector",
        "· shoot: sequence",
        "· · [has ammo]",
        "· · wait 2",
        "· · fire",
        "· utility",
        "· · hide (quadratic(danger) × cover)",
        "· · timeout 40 (weight 0.2)",
        "· · · reload \"gun\"",
        "plan for inside",
        "· walk (→ at_door)",
        "· open (at_door, not locked → inside, cost 2)",
    ];
    assert_eq!(texts(&svg, "data-node"), wanted);
    assert!(svg.contains(r#"<text data-node="13" x"#));
    assert_eq!(texts(&svg, "data-transition").len(), 4);
}

#[test]
fn running_nodes_are_lit_in_every_format() {
    let mut diagram = draw(SOLDIER);
    diagram.set_running([0]);
    diagram.set_running([1, 99]);
    let svg = diagram.to_svg().unwrap();
    assert!(svg.contains(r#"data-node="1" class="running""#));
    assert_eq!(svg.replacen(r#" class="running""#, "", 1), draw(SOLDIER).to_svg().unwrap());
    assert!(diagram.to_dot().contains(r"holster\nrepeat forever\l· find <path> ◀\l"));
    assert!(diagram.to_mermaid().contains("forever<br>#183; #183; find #60;path#62; #9664;\n"));
}

#[test]
fn a_long_tree_loses_its_deepest_nodes_and_the_ends_of_its_lines() {
    let (many, long) = ("step,".repeat(100), "x".repeat(80));
    let tree = format!("{{ selector: [{{ sequence: [{many}] }}, {long}] }}");
    let diagram = draw(&format!("{{ initial: a, states: [{{ name: a, behavior: {tree} }}] }}"));
    let text = &texts(&diagram.to_svg().unwrap(), "data-state")[0];
    assert!(text.ends_with(&format!("|· · step|· {}…|… and 43 more", &long[..69])), "{text}");
}
