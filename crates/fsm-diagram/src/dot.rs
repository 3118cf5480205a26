//! Graphviz's DOT.

use std::collections::HashSet;
use std::fmt;
use std::fmt::{Display, Formatter};

use crate::graph::{Edge, Graph, Kind, Node, ROOT};

const PREAMBLE: &str = r#"digraph {
  graph [compound=true, fontname="Helvetica", fontsize=12, labeljust=l, newrank=true, nodesep=0.4];
  node [shape=box, style=rounded, fontname="Helvetica", fontsize=12];
  edge [fontname="Helvetica", fontsize=10];
"#;

pub(super) struct Dot<'a>(pub(super) &'a Graph);

impl Display for Dot<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let graph = self.0;
        let around = |edge: &Edge| graph.common_ancestor(edge.from, edge.to);
        let tabs = graph.edges.iter().filter(|edge| [edge.from, edge.to].contains(&around(edge)));
        let tabs = tabs.map(around).collect();
        f.write_str(PREAMBLE)?;
        graph.nodes[ROOT].children.iter().try_for_each(|&child| self.node(f, child, &tabs))?;
        graph.edges.iter().try_for_each(|edge| self.edge(f, edge))?;
        writeln!(f, "}}")
    }
}

impl Dot<'_> {
    fn node(&self, f: &mut Formatter<'_>, id: usize, tabs: &HashSet<usize>) -> fmt::Result {
        let node = &self.0.nodes[id];
        let shape = match node.kind {
            Kind::Compound | Kind::Parallel => return self.cluster(f, id, tabs),
            Kind::Initial => ", shape=point, width=0.15",
            Kind::History => ", shape=ellipse",
            Kind::Any | Kind::Resume => ", style=\"rounded,dotted\"",
            Kind::Leaf if node.is_final => ", peripheries=2",
            Kind::Leaf if self.0.is_region(id) => ", style=\"rounded,dashed\"",
            Kind::Leaf => "",
        };
        writeln!(f, "{}s{id} [label={}{shape}];", self.indent(id), label(node))
    }

    /// An edge can only end on a node, so each cluster has one to stand for it. That is hidden,
    /// except in the `tabs`, which have edges that Graphviz cannot clip at their borders.
    fn cluster(&self, f: &mut Formatter<'_>, id: usize, tabs: &HashSet<usize>) -> fmt::Result {
        let (node, indent) = (&self.0.nodes[id], self.indent(id));
        let style = if self.0.is_region(id) { "dashed" } else { "solid" };
        let width = if node.is_final { 3 } else { 1 };
        let label = label(node);
        writeln!(f, "{indent}subgraph cluster_s{id} {{")?;
        writeln!(
            f,
            "{indent}  graph [label={label}, style=\"rounded,{style}\", penwidth={width}];"
        )?;
        if tabs.contains(&id) {
            writeln!(f, "{indent}  s{id} [label={}, shape=tab, style=solid];", quote(&node.title))?;
        } else {
            writeln!(f, "{indent}  s{id} [label=\"\", shape=point, style=invis];")?;
        }
        node.children.iter().try_for_each(|&child| self.node(f, child, tabs))?;
        writeln!(f, "{indent}}}")
    }

    fn edge(&self, f: &mut Formatter<'_>, edge: &Edge) -> fmt::Result {
        write!(f, "  s{} -> s{} [label={}", edge.from, edge.to, quote(&edge.label))?;
        let around = self.0.common_ancestor(edge.from, edge.to);
        for (key, end) in [("ltail", edge.from), ("lhead", edge.to)] {
            if self.0.nodes[end].kind.is_container() && end != around {
                write!(f, ", {key}=cluster_s{end}, minlen=2")?;
            }
        }
        writeln!(f, "{}];", if edge.uses_stack { ", style=dashed" } else { "" })
    }

    fn indent(&self, id: usize) -> String {
        "  ".repeat(self.0.nodes[id].depth.min(8))
    }
}

/// The lines of a tree are flush left.
fn label(node: &Node) -> String {
    if node.tree.is_empty() {
        return quote(node.lines());
    }
    let centred = node.lines().map(|line| escape(line) + r"\n");
    let tree = node.marked_tree().into_iter().map(|line| escape(&line) + r"\l");
    format!("\"{}\"", centred.chain(tree).collect::<String>())
}

fn quote<'a>(lines: impl IntoIterator<Item = &'a String>) -> String {
    format!("\"{}\"", lines.into_iter().map(|it| escape(it)).collect::<Vec<_>>().join(r"\n"))
}

/// Graphviz expands entities and backslashes even inside quotes.
fn escape(text: &str) -> String {
    text.replace('\\', r"\\").replace('"', "\\\"").replace('&', "&amp;")
}
