//! A directed graph, and the two searches that the rules need. Neither recurses.

/// A vertex of a [`Graph`], by its index.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Vertex(pub(super) usize);

pub(super) struct Graph {
    successors: Vec<Vec<Vertex>>,
}

impl Graph {
    pub(super) fn new(vertices: usize) -> Self {
        Self { successors: vec![Vec::new(); vertices] }
    }

    pub(super) fn vertices(&self) -> impl Iterator<Item = Vertex> + use<> {
        (0..self.successors.len()).map(Vertex)
    }

    pub(super) fn add_vertex(&mut self) -> Vertex {
        self.successors.push(Vec::new());
        Vertex(self.successors.len() - 1)
    }

    pub(super) fn add_edge(&mut self, from: Vertex, to: Vertex) {
        self.successors[from.0].push(to);
    }

    /// A mark for each vertex, for [`search`](Self::search).
    pub(super) fn nothing_seen(&self) -> Vec<bool> {
        vec![false; self.successors.len()]
    }

    /// Marks what can be reached from `start` through vertices that are not yet `seen`, and lists it
    /// in depth-first postorder. Linear in what it lists.
    pub(super) fn search(&self, start: Vertex, seen: &mut [bool]) -> Vec<Vertex> {
        let mut open = |vertex: Vertex| {
            let was_seen = std::mem::replace(&mut seen[vertex.0], true);
            (!was_seen).then(|| (vertex, self.successors[vertex.0].iter()))
        };
        let (mut path, mut found) = (Vec::from_iter(open(start)), Vec::new());
        while let Some((vertex, successors)) = path.last_mut() {
            if let Some(&next) = successors.next() {
                path.extend(open(next));
            } else {
                found.push(*vertex);
                path.pop();
            }
        }
        found
    }

    /// The strongly connected components, each before those that it leads to. This is Kosaraju's
    /// algorithm, in O(vertices + edges).
    pub(super) fn components(&self) -> Vec<Vec<Vertex>> {
        let mut reversed = Self::new(self.successors.len());
        for from in self.vertices() {
            self.successors[from.0].iter().for_each(|&to| reversed.add_edge(to, from));
        }
        let seen = &mut self.nothing_seen();
        let (mut order, mut components) = (Vec::new(), Vec::new());
        self.vertices().for_each(|start| order.append(&mut reversed.search(start, seen)));
        seen.fill(false);
        while let Some(start) = order.pop() {
            if !seen[start.0] {
                components.push(self.search(start, seen));
            }
        }
        components.reverse();
        components
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn components_are_what_reaches_each_other_and_come_in_order() {
        for seed in 0..500 {
            let mut random = fastrand::Rng::with_seed(seed);
            let size = random.usize(1..10);
            let (mut graph, mut reaches) = (Graph::new(size), vec![vec![false; size]; size]);
            (0..size).for_each(|at| reaches[at][at] = true);
            for _ in 0..random.usize(..15) {
                let (from, to) = (random.usize(..size), random.usize(..size));
                graph.add_edge(Vertex(from), Vertex(to));
                let onward = reaches[to].clone();
                for row in reaches.iter_mut().filter(|row| row[from]) {
                    row.iter_mut().zip(&onward).for_each(|(has, gains)| *has |= gains);
                }
            }
            let components = graph.components();
            let place = |at| components.iter().position(|it| it.contains(&Vertex(at))).unwrap();
            for (a, b) in (0..size).flat_map(|a| (0..size).map(move |b| (a, b))) {
                assert_eq!(place(a) == place(b), reaches[a][b] && reaches[b][a], "seed {seed}");
                assert!(!reaches[a][b] || place(a) <= place(b), "seed {seed}");
            }
        }
    }
}
