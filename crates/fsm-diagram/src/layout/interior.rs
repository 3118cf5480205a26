//! Laying out what lies directly in one container, whose children already have their sizes.

use std::collections::HashMap;
use std::ops::Range;

use super::geometry::{Point, Rect, Route, signed};
use super::grid::{BOTTOM, Grid, Port, TOP};
use super::measure::PORT_GAP;
use super::plan::{End, Plan};
use super::{measure, order, position};
use crate::graph::{Graph, Kind, ROOT};

const MARGIN: i64 = 16;

/// The straight stretch beside a box, for an arrowhead.
const STUB: i64 = 8;

pub(super) struct Interior<'a> {
    graph: &'a Graph,
    plan: &'a Plan,
    grid: Grid,
    /// The middle of each child.
    children: HashMap<usize, Port>,
    /// The heights that each row spans.
    bands: Vec<Range<i64>>,
    /// Regions hang from the top of their row. Other states are centred in theirs.
    has_regions: bool,
}

/// A piece of an arrow in the grid.
struct Chain {
    links: Vec<usize>,
    label: Option<usize>,
}

impl<'a> Interior<'a> {
    /// Places the children and the pieces, relative to the container, and gives its size.
    pub(super) fn lay_out(
        graph: &'a Graph,
        plan: &'a Plan,
        id: usize,
        boxes: &mut [Rect],
        routes: &mut [Route],
    ) -> Point {
        let (node, grid) = (&graph.nodes[id], Grid::new(plan.last_rows[id] + 1));
        let (children, bands, has_regions) =
            (HashMap::new(), Vec::new(), node.kind == Kind::Parallel);
        let mut this = Self { graph, plan, grid, children, bands, has_regions };
        node.children.iter().for_each(|&child| this.add_child(child, boxes[child].size));
        let chains: Vec<_> =
            plan.pieces_in[id].iter().map(|&it| this.add_piece(it, routes)).collect();
        let header = if id == ROOT { Point::default() } else { measure::text_size(node) };
        let width = this.place_across(header.x, (signed(plan.arrows_on_a_side(id)) + 1) * PORT_GAP);
        node.children.iter().for_each(|&child| this.spread_ports(child, boxes[child].size.x));
        position::smooth(&mut this.grid);
        let height = this.place_down(header.y, measure::loops(graph, &plan.loops[id]).y);
        for &child in &node.children {
            boxes[child].corner = this.rect(this.children[&child].cell).corner;
        }
        for (&piece, chain) in plan.pieces_in[id].iter().zip(chains) {
            routes[piece] = this.route(&chain);
        }
        Point { x: width, y: height }
    }

    fn add_child(&mut self, child: usize, size: Point) {
        let x = size.x + measure::loops(self.graph, &self.plan.loops[child]).x;
        let port = self.grid.add(self.plan.rows[child], Point { x, ..size }, true);
        let is_free = self.graph.nodes[child].kind != Kind::Initial;
        self.children.insert(child, Port { offset: size.x / 2, is_free, ..port });
    }

    fn add_piece(&mut self, id: usize, routes: &[Route]) -> Chain {
        let piece = &self.plan.pieces[id];
        let (top, bottom) = self.plan.span(piece);
        let near_source = if self.plan.points_up[piece.edge] { bottom - 1 } else { top + 1 };
        let mut chain = Chain { links: Vec::new(), label: None };
        let mut upper = self.port(piece.upper, top, || routes[id - 1].points.last());
        for row in top + 1..bottom {
            let has_label = piece.has_label && row == near_source;
            let size = has_label.then(|| measure::label_size(&self.graph.edges[piece.edge]));
            let next = self.grid.add(row, size.unwrap_or_default(), false);
            chain.label = chain.label.or(has_label.then_some(next.cell));
            chain.links.push(self.grid.link(upper, next));
            upper = next;
        }
        let lower = self.port(piece.lower, bottom, || routes[id + 1].points.first());
        chain.links.push(self.grid.link(upper, lower));
        chain
    }

    /// `crossing` is where the piece inside a child meets that child's border.
    fn port<'r>(&mut self, end: End, row: usize, crossing: impl Fn() -> Option<&'r Point>) -> Port {
        match end {
            End::Border => self.grid.add(row, Point::default(), false),
            End::At(child) => self.children[&child],
            End::Through(child) => {
                let offset = crossing().map_or(0, |point| point.x);
                Port { offset, is_free: false, ..self.children[&child] }
            }
        }
    }

    /// Gives the width.
    fn place_across(&mut self, header: i64, least: i64) -> i64 {
        let grid = &mut self.grid;
        order::untangle(grid);
        position::align(grid);
        let right = |grid: &Grid| grid.cells.iter().map(|it| it.x + it.size.x).max().unwrap_or(0);
        let indent = MARGIN.max((header.max(least) - right(grid)) / 2);
        grid.cells.iter_mut().for_each(|cell| cell.x += indent);
        // Arrows come in to the right of the title.
        let mut free = header;
        for &cell in &grid.rows[0] {
            grid.cells[cell].x = grid.cells[cell].x.max(free);
            free = grid.cells[cell].x + PORT_GAP;
        }
        (right(grid) + MARGIN).max(header).max(least)
    }

    fn spread_ports(&mut self, child: usize, width: i64) {
        for side in [TOP, BOTTOM] {
            position::spread_ports(&mut self.grid, self.children[&child].cell, side, width);
        }
    }

    /// Gives the height.
    fn place_down(&mut self, header: i64, least: i64) -> i64 {
        let mut y = 0;
        for (index, row) in self.grid.rows.iter().enumerate() {
            let cells = row.iter().map(|&cell| &self.grid.cells[cell]);
            let stubs = if index % 2 == 0 { 2 * STUB } else { 0 };
            let tallest = cells.map(|cell| cell.size.y + if cell.is_box { stubs } else { 0 }).max();
            let height = if index == 0 { (header - STUB).max(STUB) } else { tallest.unwrap_or(0) };
            self.bands.push(y..y + height);
            y += height + self.gap_below(row);
        }
        let height = (y + STUB).max(least);
        self.bands.last_mut().into_iter().for_each(|band| band.end = height);
        height
    }

    /// The further that arrows go sideways, the more room they get to do it in.
    fn gap_below(&self, row: &[usize]) -> i64 {
        let links = row.iter().flat_map(|&cell| self.grid.ports(cell, BOTTOM));
        let reach = links.map(|(near, far)| (self.grid.x(near) - self.grid.x(far)).abs()).max();
        reach.map_or(0, |reach| (8 + reach.min(48) / 4 + reach / 8).min(80))
    }

    fn rect(&self, cell: usize) -> Rect {
        let cell = &self.grid.cells[cell];
        let band = &self.bands[cell.row];
        let centred = (band.start + band.end - cell.size.y) / 2;
        let y = if self.has_regions { centred.min(band.start + STUB) } else { centred };
        Rect { corner: Point { x: cell.x, y }, size: cell.size }
    }

    fn route(&self, chain: &Chain) -> Route {
        let mut points = Vec::new();
        for &link in &chain.links {
            let [upper, lower] = self.grid.links[link];
            let ((_, from, out), (into, to, _)) = (self.heights(upper), self.heights(lower));
            let (start, end) = (self.grid.x(upper), self.grid.x(lower));
            points.extend(points.is_empty().then_some(Point { x: start, y: from.end }));
            points.extend([Point { x: start, y: out }, Point { x: end, y: into }]);
            points.extend(
                (Some(&link) == chain.links.last()).then_some(Point { x: end, y: to.start }),
            );
        }
        Route { points, label: chain.label.map(|cell| self.rect(cell)) }
    }

    /// The top of a port's row, the heights at which arrows stop, and the bottom of the row.
    fn heights(&self, port: Port) -> (i64, Range<i64>, i64) {
        let (cell, Rect { corner, size }) = (&self.grid.cells[port.cell], self.rect(port.cell));
        let Range { start, end } = self.bands[cell.row];
        let border = if cell.row == 0 { start } else { end };
        (start, if cell.is_box { corner.y..corner.y + size.y } else { border..border }, end)
    }
}
