//! Mermaid's state diagrams.

use std::fmt;
use std::fmt::{Display, Formatter, Write};

use crate::graph::{Edge, Graph, Kind, ROOT};

/// Words that Mermaid acts on wherever they stand in a line.
const KEYWORDS: [&str; 5] = ["direction", "style", "classDef", "www.", "as "];

pub(super) struct Mermaid<'a>(pub(super) &'a Graph);

impl Display for Mermaid<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let graph = self.0;
        let mut defaults = vec![Vec::new(); graph.nodes.len()];
        let is_default = |edge: &&Edge| graph.nodes[edge.from].kind == Kind::Initial;
        for edge in graph.edges.iter().filter(is_default) {
            defaults[graph.nodes[edge.from].parent].push(edge.to);
        }
        writeln!(f, "stateDiagram-v2")?;
        self.children(f, ROOT, &defaults)?;
        // Only at the top level can a state be mentioned without moving it there.
        for Edge { from, to, label, .. } in graph.edges.iter().filter(|edge| !is_default(edge)) {
            let colon = if label.is_empty() { "" } else { " : " };
            writeln!(f, "  s{from} --> s{to}{colon}{}", escape(label))?;
        }
        Ok(())
    }
}

impl Mermaid<'_> {
    /// A state belongs where it is last mentioned, so the defaults come first.
    fn children(&self, f: &mut Formatter<'_>, id: usize, defaults: &[Vec<usize>]) -> fmt::Result {
        let graph = self.0;
        let indent = "  ".repeat(graph.nodes[id].depth.min(8) + 1);
        for target in &defaults[id] {
            writeln!(f, "{indent}[*] --> s{target}")?;
        }
        let mut has_region = false;
        for &child in &graph.nodes[id].children {
            if graph.is_region(child) && std::mem::replace(&mut has_region, true) {
                writeln!(f, "{indent}--")?;
            }
            self.state(f, child, &indent, defaults)?;
        }
        Ok(())
    }

    fn state(
        &self,
        f: &mut Formatter<'_>,
        id: usize,
        indent: &str,
        defaults: &[Vec<usize>],
    ) -> fmt::Result {
        let node = &self.0.nodes[id];
        let tree = node.marked_tree();
        if node.kind.is_container() {
            writeln!(f, "{indent}state \"{}\" as s{id} {{", escape(node.lines().chain(&tree)))?;
            self.children(f, id, defaults)?;
            writeln!(f, "{indent}}}")?;
        } else if node.kind != Kind::Initial {
            writeln!(f, "{indent}state \"{}\" as s{id}", escape(&node.title))?;
            if !node.details.is_empty() || !tree.is_empty() {
                writeln!(f, "{indent}s{id} : {}", escape(node.details.iter().chain(&tree)))?;
            }
        }
        if node.is_final {
            writeln!(f, "{indent}s{id} --> [*]")?;
        }
        Ok(())
    }
}

fn escape<'a>(lines: impl IntoIterator<Item = &'a String>) -> String {
    let lines = lines.into_iter().map(|line| Escaped(line).to_string());
    lines.collect::<Vec<_>>().join("<br>")
}

/// Text passes through Mermaid's grammar, Markdown and HTML, so all but the harmless is an entity.
struct Escaped<'a>(&'a str);

impl Display for Escaped<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        for (at, c) in self.0.char_indices() {
            let (before, rest) = self.0.split_at(at);
            let is_harmless = match c {
                '_' => before.ends_with(char::is_alphanumeric),
                '.' | ')' => before.ends_with(char::is_alphabetic),
                '[' | '(' => !before.ends_with(['[', ']']),
                ' ' => !before.is_empty(),
                ']' | '/' | ',' => true,
                _ => c.is_alphanumeric() && !starts_with_keyword(rest),
            };
            if is_harmless { f.write_char(c) } else { write!(f, "#{};", u32::from(c)) }?;
        }
        Ok(())
    }
}

fn starts_with_keyword(text: &str) -> bool {
    KEYWORDS
        .iter()
        .any(|word| text.get(..word.len()).is_some_and(|it| it.eq_ignore_ascii_case(word)))
}
