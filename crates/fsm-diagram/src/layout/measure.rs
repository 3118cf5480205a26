//! The sizes of things, in pixels.

use super::geometry::{Point, signed};
use crate::graph::{Edge, Graph, Kind, Node};
use crate::text::columns;

pub(crate) const TITLE_LINE: i64 = 18;
pub(crate) const SMALL_LINE: i64 = 14;
/// Between a box's border and its text.
pub(crate) const PADDING: Point = Point { x: 12, y: 8 };
/// How far an arrow from a state to itself stands out.
pub(crate) const LOOP_REACH: i64 = 26;
/// Between arrows that meet one side of a box.
pub(super) const PORT_GAP: i64 = 14;

/// A little over 0.6 em, in tenths of a pixel.
const TITLE_COLUMN: i64 = 80;
const SMALL_COLUMN: i64 = 67;

/// A node's text with its padding.
pub(super) fn text_size(node: &Node) -> Point {
    let small = || node.details.iter().chain(node.tree.iter().map(|branch| &branch.text));
    let x = width(&node.title, TITLE_COLUMN).max(width(small(), SMALL_COLUMN));
    let y = signed(node.title.len()) * TITLE_LINE + signed(small().count()) * SMALL_LINE;
    Point { x, y } + PADDING + PADDING
}

pub(super) fn leaf_size(node: &Node, arrows: usize) -> Point {
    if node.kind == Kind::Initial {
        return Point { x: 12, y: 12 };
    }
    let text = text_size(node);
    Point { x: text.x.max((signed(arrows) + 1) * PORT_GAP).max(56), ..text }
}

pub(super) fn label_size(edge: &Edge) -> Point {
    Point { x: width(&edge.label, SMALL_COLUMN) + 10, y: signed(edge.label.len()) * SMALL_LINE + 4 }
}

pub(super) fn loop_height(edge: &Edge) -> i64 {
    label_size(edge).y + 8
}

/// The room that a node's arrows to itself take beside it.
pub(super) fn loops(graph: &Graph, edges: &[usize]) -> Point {
    edges.iter().map(|&edge| &graph.edges[edge]).fold(Point::default(), |room, edge| Point {
        x: room.x.max(LOOP_REACH + label_size(edge).x),
        y: room.y + loop_height(edge),
    })
}

fn width<'a>(lines: impl IntoIterator<Item = &'a String>, column: i64) -> i64 {
    signed(lines.into_iter().map(|line| columns(line)).max().unwrap_or(0)) * column / 10
}
