//! What holds of every layout, tried on random charts.

use fastrand::Rng;
use fsm_template::snbt;

use super::geometry::{Point, Rect};
use super::{Layout, measure};
use crate::Diagram;
use crate::graph::Graph;

const STATES: usize = 24;

fn transitions(rng: &mut Rng) -> String {
    let one = |_| {
        let effect = match rng.u8(..10) {
            0 => "pop: true".into(),
            1 => "internal: true".into(),
            _ => format!("to: s{}", rng.usize(..STATES)),
        };
        format!("{{ on: {}, {effect} }}", "x".repeat(rng.usize(1..40)))
    };
    (0..2).map(one).collect::<Vec<_>>().join(",")
}

/// The keys of a state whose descendants are numbered from `first` up to `end`.
fn body(rng: &mut Rng, first: usize, end: usize) -> String {
    let (mut states, mut next) = (Vec::new(), first);
    while next < end {
        let after = if rng.bool() { next + 1 } else { rng.usize(next + 1..=end) };
        let is_parallel = after > next + 1 && rng.u8(..4) == 0;
        states.push(format!(
            "{{ name: s{next}, parallel: {is_parallel}, {} }}",
            body(rng, next + 1, after)
        ));
        next = after;
    }
    let initial =
        if first < end { format!("initial: s{},", rng.usize(first..end)) } else { String::new() };
    format!("{initial} states: [{}], transitions: [{}]", states.join(","), transitions(rng))
}

fn overlap(a: Rect, b: Rect) -> bool {
    let (a_end, b_end) = (a.corner + a.size, b.corner + b.size);
    a.corner.x < b_end.x && b.corner.x < a_end.x && a.corner.y < b_end.y && b.corner.y < a_end.y
}

fn contains(outer: Rect, point: Point) -> bool {
    let end = outer.corner + outer.size;
    (outer.corner.x..=end.x).contains(&point.x) && (outer.corner.y..=end.y).contains(&point.y)
}

/// A curve stays within the rectangle of its ends.
fn bounds(a: Point, b: Point) -> Rect {
    let size = Point { x: (a.x - b.x).abs(), y: (a.y - b.y).abs() };
    Rect { corner: Point { x: a.x.min(b.x), y: a.y.min(b.y) }, size }
}

fn check(graph: &Graph, Layout { boxes, routes }: &Layout) {
    let mut solids = Vec::new();
    for (node, &rect) in graph.nodes.iter().zip(boxes).skip(1) {
        assert!(contains(boxes[node.parent], rect.corner + rect.size));
        let title = measure::text_size(node) + Point { x: 0, y: -measure::PADDING.y };
        solids.push((
            None,
            if node.kind.is_container() { Rect { size: title, ..rect } } else { rect },
        ));
    }
    solids.extend(routes.iter().enumerate().filter_map(|(id, it)| Some((Some(id), it.label?))));
    for (index, &(_, a)) in solids.iter().enumerate() {
        assert!(solids[..index].iter().all(|&(_, b)| !overlap(a, b)), "{a:?} is covered");
    }
    for (id, (edge, route)) in graph.edges.iter().zip(routes).enumerate() {
        assert_eq!(route.label.is_some(), !edge.label.is_empty());
        assert!(contains(boxes[edge.from], route.points[0]));
        assert!(contains(boxes[edge.to], *route.points.last().unwrap()));
        for step in route.points.windows(2).map(|pair| bounds(pair[0], pair[1])) {
            assert!(solids.iter().all(|&(owner, it)| owner == Some(id) || !overlap(it, step)));
        }
    }
}

#[test]
fn arrows_join_their_states_and_nothing_covers_anything() {
    for seed in 0..60 {
        let text = format!("{{ {} }}", body(&mut Rng::with_seed(seed), 0, STATES));
        let template = snbt::parse("random", &text).unwrap();
        let graph = Diagram::new(&template).unwrap().graph;
        check(&graph, &Layout::new(&graph).unwrap());
    }
}
