//! Where everything goes.
//!
//! Each state's children are laid out as a layered graph, from the inside out. An arrow is cut at
//! every border that it crosses, and has room of its own in every row that it passes, as has its
//! label. It turns only between rows, so it cannot run through a box or a label.

mod geometry;
mod grid;
mod interior;
pub(super) mod measure;
mod order;
mod plan;
mod position;
mod rank;
#[cfg(test)]
mod tests;

use self::interior::Interior;
use self::measure::{LOOP_REACH, label_size, loop_height};
use self::plan::Plan;
use crate::graph::Graph;

pub(crate) use self::geometry::{Point, Rect, Route};

#[derive(Debug)]
pub(super) struct Layout {
    /// By node.
    pub(super) boxes: Vec<Rect>,
    /// By edge.
    pub(super) routes: Vec<Route>,
}

impl Layout {
    /// It is `None` if the arrows have too many bends.
    pub(super) fn new(graph: &Graph) -> Option<Self> {
        let plan = Plan::new(graph)?;
        let mut boxes = vec![Rect::default(); graph.nodes.len()];
        let mut pieces = vec![Route::default(); plan.pieces.len()];
        for (id, node) in graph.nodes.iter().enumerate().rev() {
            let size = if node.kind.is_container() {
                Interior::lay_out(graph, &plan, id, &mut boxes, &mut pieces)
            } else {
                measure::leaf_size(node, plan.arrows_on_a_side(id))
            };
            boxes[id].size =
                Point { y: size.y.max(measure::loops(graph, &plan.loops[id]).y), ..size };
        }
        for (id, node) in graph.nodes.iter().enumerate().skip(1) {
            boxes[id].corner = boxes[id].corner + boxes[node.parent].corner;
        }
        let mut layout = Self { boxes, routes: vec![Route::default(); graph.edges.len()] };
        layout.join(&plan, pieces);
        plan.loops.iter().zip(0..).for_each(|(edges, node)| layout.add_loops(graph, node, edges));
        Some(layout)
    }

    fn join(&mut self, plan: &Plan, routes: Vec<Route>) {
        for (piece, Route { points, label }) in plan.pieces.iter().zip(routes) {
            let (origin, whole) =
                (self.boxes[piece.container].corner, &mut self.routes[piece.edge]);
            whole.points.extend(points.into_iter().map(|point| point + origin));
            whole.label = whole.label.or(label.map(|it| Rect { corner: it.corner + origin, ..it }));
        }
        for (route, &points_up) in self.routes.iter_mut().zip(&plan.points_up) {
            route.points.dedup();
            if points_up {
                route.points.reverse();
            }
        }
    }

    /// A node's arrows to itself are stacked along its right side.
    fn add_loops(&mut self, graph: &Graph, node: usize, edges: &[usize]) {
        let Rect { corner, size } = self.boxes[node];
        let (x, mut top) =
            (corner.x + size.x, corner.y + (size.y - measure::loops(graph, edges).y) / 2);
        for &edge in edges {
            let (size, height) = (label_size(&graph.edges[edge]), loop_height(&graph.edges[edge]));
            let y = top + height / 2;
            let label = Rect { corner: Point { x: x + LOOP_REACH, y: y - size.y / 2 }, size };
            let points = vec![Point { x, y: y - 7 }, Point { x, y: y + 7 }];
            self.routes[edge] = Route { points, label: Some(label) };
            top += height;
        }
    }
}
