//! Painting a layout as SVG.

use std::fmt;
use std::fmt::{Display, Formatter};

use crate::graph::{Branch, Edge, Graph, Kind, ROOT};
use crate::layout::measure::{LOOP_REACH, PADDING, SMALL_LINE, TITLE_LINE};
use crate::layout::{Layout, Point, Rect, Route};

const STYLE: &str = include_str!("svg.css");

pub(super) struct Svg<'a> {
    pub(super) graph: &'a Graph,
    pub(super) layout: &'a Layout,
}

impl Display for Svg<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let Point { x, y } = self.layout.boxes[ROOT].size;
        write!(f, r#"<svg xmlns="http://www.w3.org/2000/svg" class="fsm" "#)?;
        writeln!(f, r#"width="{x}" height="{y}" viewBox="0 0 {x} {y}">"#)?;
        writeln!(f, "<title>State diagram</title>\n<style>\n{STYLE}</style>")?;
        rect(f, "page", self.layout.boxes[ROOT], 0)?;
        (1..self.graph.nodes.len()).try_for_each(|id| self.node(f, id))?;
        let mut edges = self.graph.edges.iter().zip(&self.layout.routes);
        edges.try_for_each(|(edge, route)| arrow(f, edge, route))?;
        writeln!(f, "\n</svg>")
    }
}

impl Svg<'_> {
    fn node(&self, f: &mut Formatter<'_>, id: usize) -> fmt::Result {
        let (node, Rect { corner, size }) = (&self.graph.nodes[id], self.layout.boxes[id]);
        group(f, "state", node.state)?;
        self.outline(f, id)?;
        let is_plain = node.details.is_empty() && node.tree.is_empty() && !node.kind.is_container();
        let mut at = corner + if is_plain { Point { x: size.x / 2, ..PADDING } } else { PADDING };
        let style = if node.kind.is_state() { r#" class="title""# } else { "" };
        let anchor = if is_plain { r#" text-anchor="middle""# } else { "" };
        lines(f, &node.title, &format!("{style}{anchor}"), &mut at, TITLE_LINE)?;
        lines(f, &node.details, "", &mut at, SMALL_LINE)?;
        node.tree.iter().try_for_each(|it| branch(f, it, &mut at))?;
        f.write_str("</g>")
    }

    fn outline(&self, f: &mut Formatter<'_>, id: usize) -> fmt::Result {
        let (node, place) = (&self.graph.nodes[id], self.layout.boxes[id]);
        let (class, radius) = match node.kind {
            Kind::Initial => ("solid", 6),
            Kind::Leaf => ("box", 7),
            Kind::Compound | Kind::Parallel => ("box container", 10),
            Kind::History => ("box history", 16),
            Kind::Any | Kind::Resume => ("box marker", 12),
        };
        let region = if self.graph.is_region(id) { " region" } else { "" };
        rect(f, &format!("{class}{region}"), place, radius)?;
        if node.is_final {
            let corner = place.corner + Point { x: 3, y: 3 };
            rect(f, "box ring", Rect { corner, size: place.size + Point { x: -6, y: -6 } }, 4)?;
        }
        Ok(())
    }
}

fn branch(f: &mut Formatter<'_>, branch: &Branch, at: &mut Point) -> fmt::Result {
    let index = branch.index.map(|index| format!(r#" data-node="{index}""#)).unwrap_or_default();
    let class = if branch.is_running { r#" class="running""# } else { "" };
    lines(f, std::slice::from_ref(&branch.text), &(index + class), at, SMALL_LINE)
}

fn arrow(f: &mut Formatter<'_>, edge: &Edge, route: &Route) -> fmt::Result {
    let [start, ..] = route.points[..] else { return Ok(()) };
    let [.., before, tip] = route.points[..] else { return Ok(()) };
    group(f, "transition", edge.transition)?;
    let stack = if edge.uses_stack { " stack" } else { "" };
    write!(f, r#"<path class="arrow{stack}" d="M{start}"#)?;
    let head = if edge.from == edge.to {
        write!(f, "h{}a7 7 0 0 1 0 14H{}", LOOP_REACH - 7, tip.x)?;
        "l8 -4v8z"
    } else {
        route.points.windows(2).try_for_each(|pair| curve(f, pair[0], pair[1]))?;
        if before.y < tip.y { "l-4 -8h8z" } else { "l-4 8h8z" }
    };
    write!(f, r#""/><path class="solid" d="M{tip}{head}"/>"#)?;
    route.label.map_or(Ok(()), |place| label(f, &edge.label, place))?;
    f.write_str("</g>")
}

fn curve(f: &mut Formatter<'_>, from: Point, to: Point) -> fmt::Result {
    if from.x == to.x {
        return write!(f, "V{}", to.y);
    }
    let lead = (to.y - from.y) * 2 / 3;
    write!(f, "C{} {} {to}", from + Point { x: 0, y: lead }, to + Point { x: 0, y: -lead })
}

fn label(f: &mut Formatter<'_>, text: &[String], place: Rect) -> fmt::Result {
    f.write_str(r#"<g class="label" text-anchor="middle">"#)?;
    rect(f, "chip", place, 4)?;
    lines(f, text, "", &mut (place.corner + Point { x: place.size.x / 2, y: 2 }), SMALL_LINE)?;
    f.write_str("</g>")
}

fn group(f: &mut Formatter<'_>, key: &str, id: Option<usize>) -> fmt::Result {
    match id {
        Some(id) => write!(f, "\n<g data-{key}=\"{id}\">"),
        None => f.write_str("\n<g>"),
    }
}

fn rect(
    f: &mut Formatter<'_>,
    class: &str,
    Rect { corner, size }: Rect,
    radius: i64,
) -> fmt::Result {
    write!(f, r#"<rect class="{class}" x="{}" y="{}" "#, corner.x, corner.y)?;
    write!(f, r#"width="{}" height="{}" rx="{radius}"/>"#, size.x, size.y)
}

/// Moves `at` to below the last line.
fn lines(
    f: &mut Formatter<'_>,
    text: &[String],
    attributes: &str,
    at: &mut Point,
    height: i64,
) -> fmt::Result {
    text.iter().try_for_each(|line| {
        let escaped = line.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
        at.y += height;
        write!(f, r#"<text{attributes} x="{}" y="{}">{escaped}</text>"#, at.x, at.y - height / 4)
    })
}

impl Display for Point {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.x, self.y)
    }
}
