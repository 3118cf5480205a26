//! What is settled before any size is known: the rows, and the pieces that arrows are cut into.

use super::rank::ranks;
use crate::graph::{Edge, Graph, Kind};
use crate::limits::MAX_SVG_BENDS;

/// A container's row 0 is its top border, and its last row its bottom border. Between them, states
/// take the even rows, and labels and the initial dot the odd ones.
pub(super) struct Plan {
    /// By edge, and then from top to bottom.
    pub(super) pieces: Vec<Piece>,
    /// By edge.
    pub(super) points_up: Vec<bool>,
    /// The rest is by node.
    pub(super) rows: Vec<usize>,
    pub(super) last_rows: Vec<usize>,
    pub(super) pieces_in: Vec<Vec<usize>>,
    pub(super) loops: Vec<Vec<usize>>,
    /// How many arrows meet the top, and the bottom.
    ends: Vec<[usize; 2]>,
}

/// The part of an arrow that lies directly in one container.
pub(super) struct Piece {
    pub(super) edge: usize,
    pub(super) container: usize,
    pub(super) upper: End,
    pub(super) lower: End,
    pub(super) has_label: bool,
}

#[derive(Clone, Copy)]
pub(super) enum End {
    /// The container's own border.
    Border,
    /// The arrow ends on this child.
    At(usize),
    /// The arrow goes on inside this child.
    Through(usize),
}

impl Plan {
    pub(super) fn new(graph: &Graph) -> Option<Self> {
        let (rows, count) = (rows(graph), graph.nodes.len());
        let last_row = |children: &[usize]| children.iter().map(|&it| rows[it] + 2).max();
        let mut plan = Self {
            pieces: Vec::new(),
            points_up: vec![false; graph.edges.len()],
            last_rows: graph.nodes.iter().map(|it| last_row(&it.children).unwrap_or(2)).collect(),
            rows,
            pieces_in: vec![Vec::new(); count],
            loops: vec![Vec::new(); count],
            ends: vec![[0; 2]; count],
        };
        let mut bends = 0;
        for id in 0..graph.edges.len() {
            let first = plan.pieces.len();
            plan.cut(graph, id);
            let spans = plan.pieces[first..].iter().map(|piece| plan.span(piece));
            bends += spans.map(|(top, bottom)| bottom - top).sum::<usize>();
            if bends > MAX_SVG_BENDS {
                return None;
            }
        }
        Some(plan)
    }

    /// The rows of a piece's ends.
    pub(super) fn span(&self, piece: &Piece) -> (usize, usize) {
        let row = |end: End, border| end.child().map_or(border, |child| self.rows[child]);
        (row(piece.upper, 0), row(piece.lower, self.last_rows[piece.container]))
    }

    pub(super) fn arrows_on_a_side(&self, node: usize) -> usize {
        self.ends[node][0].max(self.ends[node][1])
    }

    fn cut(&mut self, graph: &Graph, edge: usize) {
        let Edge { from, to, ref label, .. } = graph.edges[edge];
        if from == to {
            return self.loops[from].push(edge);
        }
        let around = graph.common_ancestor(from, to);
        let (mut upper, mut lower) = (ends(graph, from, around), ends(graph, to, around));
        let row = |ends: &[(usize, End)]| Some(self.rows[ends.last()?.1.child()?]);
        if row(&upper).zip(row(&lower)).is_some_and(|(from, to)| from > to) {
            self.points_up[edge] = true;
            std::mem::swap(&mut upper, &mut lower);
        }
        let outermost = |ends: &mut Vec<(usize, End)>| ends.pop().map_or(End::Border, |it| it.1);
        let middle = (around, outermost(&mut upper), outermost(&mut lower));
        let leaving = upper.into_iter().map(|(container, end)| (container, end, End::Border));
        let entering = lower.into_iter().map(|(container, end)| (container, End::Border, end));
        for (container, upper, lower) in leaving.chain([middle]).chain(entering.rev()) {
            let has_label = container == around && !label.is_empty();
            self.add(Piece { edge, container, upper, lower, has_label });
        }
    }

    fn add(&mut self, piece: Piece) {
        for (side, end) in [piece.lower, piece.upper].into_iter().enumerate() {
            if let Some(node) = end.child() {
                self.ends[node][side] += 1;
            }
        }
        self.pieces_in[piece.container].push(self.pieces.len());
        self.pieces.push(piece);
    }
}

impl End {
    pub(super) fn child(self) -> Option<usize> {
        match self {
            Self::Border => None,
            Self::At(child) | Self::Through(child) => Some(child),
        }
    }
}

/// Each container from `node` out to `around`, with what an arrow to `node` meets in it.
fn ends(graph: &Graph, node: usize, around: usize) -> Vec<(usize, End)> {
    let end = |it| if it == node { End::At(it) } else { End::Through(it) };
    let inside = graph.path(node).take_while(|&it| it != around);
    inside.map(|it| (graph.nodes[it].parent, end(it))).collect()
}

fn rows(graph: &Graph) -> Vec<usize> {
    let is_dot = |node: usize| graph.nodes[node].kind == Kind::Initial;
    let (mut successors, mut starts) = (vec![Vec::new(); graph.nodes.len()], Vec::new());
    for edge in &graph.edges {
        let around = graph.common_ancestor(edge.from, edge.to);
        let sibling = |node| graph.path(node).take_while(|&it| it != around).last();
        match sibling(edge.from).zip(sibling(edge.to)) {
            Some((from, to)) if is_dot(from) => starts.push(to),
            Some((from, to)) => successors[from].push(to),
            None => {}
        }
    }
    let ranks = ranks(&successors, starts.into_iter().chain(0..graph.nodes.len()));
    ranks.iter().zip(0..).map(|(rank, node)| if is_dot(node) { 1 } else { 2 * rank + 2 }).collect()
}
