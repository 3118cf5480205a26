//! Mermaid's state diagrams, written so that they can be read back as the template.
//!
//! What no box or arrow can say is in `%% fsm` comments. A line in a box that begins with `·` only shows some of that.

mod comment;
mod escape;
mod label;

use std::collections::HashMap;
use std::fmt;
use std::fmt::{Display, Formatter};

use fsm_core::{StateId, TransitionId};
use fsm_template::ast::{Condition, Template, Transition, Trigger};
use fsm_template::wording::Wording;
use fsm_template::{Field, Value};

use self::comment::{comment, is_undrawn, keys};
use self::escape::escape;
use self::label::Labels;
use crate::graph::{Edge, Graph, Kind, Node, ROOT};

pub(super) struct Mermaid<'a> {
    graph: &'a Graph,
    template: &'a Template,
    /// Each state's value, by its name.
    written: HashMap<&'a str, &'a Value>,
    root: &'a Value,
    /// By node, where its `[*]` leads.
    defaults: Vec<Vec<usize>>,
    /// By transition, its arrows.
    edges: Vec<Vec<&'a Edge>>,
}

impl Display for Mermaid<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        writeln!(f, "stateDiagram-v2")?;
        self.children(f, ROOT)?;
        // Only at the top level can a state be mentioned without moving it there.
        let is_history =
            |it: &&Edge| it.transition.is_none() && self.graph.nodes[it.from].kind != Kind::Initial;
        for Edge { from, to, .. } in self.graph.edges.iter().filter(is_history) {
            writeln!(f, "  s{from} --> s{to}")?;
        }
        let nodes = self.graph.nodes.iter().enumerate();
        let open: HashMap<_, _> =
            nodes.clone().filter_map(|(id, it)| Some((state_of(it)?, id))).collect();
        self.template
            .state_ids()
            .try_for_each(|state| self.arrows(f, state, open.get(&state).copied()))?;
        let has_final = self
            .template
            .state(StateId::ROOT)
            .children
            .iter()
            .any(|&it| self.template.state(it).is_final);
        let endless =
            (self.template.endless == has_final).then(|| Field::new("endless", has_final));
        comment(f, "", keys(Some(self.root), is_undrawn).chain(endless))?;
        for (id, node) in nodes.filter(|(_, it)| it.kind.is_state()) {
            state_of(node).map_or(Ok(()), |state| self.state_comment(f, id, state))?;
        }
        Ok(())
    }
}

impl<'a> Mermaid<'a> {
    /// `root` is the template's value, with its parts written out.
    pub(super) fn new(graph: &'a Graph, template: &'a Template, root: &'a Value) -> Self {
        let (mut defaults, mut edges) =
            (vec![Vec::new(); graph.nodes.len()], vec![Vec::new(); template.transitions.len()]);
        for edge in &graph.edges {
            match (edge.transition, &graph.nodes[edge.from]) {
                (Some(transition), _) => edges[transition].push(edge),
                (None, &Node { kind: Kind::Initial, parent, .. })
                    if graph.nodes[parent].kind != Kind::Parallel =>
                {
                    defaults[parent].push(edge.to);
                }
                (None, _) => {}
            }
        }
        let (mut written, mut open) = (HashMap::new(), Vec::from_iter(root.list("states")));
        while let Some(state) = open.pop() {
            written.extend(state.get("name").and_then(Value::as_str).map(|name| (name, state)));
            open.extend(state.list("states"));
        }
        Self { graph, template, written, root, defaults, edges }
    }

    fn value_of(&self, state: StateId) -> Option<&'a Value> {
        if state == StateId::ROOT {
            Some(self.root)
        } else {
            self.written.get(self.template.name(state)).copied()
        }
    }

    /// A state belongs where it is last mentioned, so the defaults come first.
    fn children(&self, f: &mut Formatter<'_>, id: usize) -> fmt::Result {
        let graph = self.graph;
        let indent = "  ".repeat(graph.nodes[id].depth.min(8) + 1);
        for target in &self.defaults[id] {
            writeln!(f, "{indent}[*] --> s{target}")?;
        }
        let mut has_region = false;
        for &child in &graph.nodes[id].children {
            if graph.is_region(child) && std::mem::replace(&mut has_region, true) {
                writeln!(f, "{indent}--")?;
            }
            self.state(f, child, &indent)?;
        }
        Ok(())
    }

    fn state(&self, f: &mut Formatter<'_>, id: usize, indent: &str) -> fmt::Result {
        let node = &self.graph.nodes[id];
        let (title, lines) = (self.title(node), self.lines(node));
        if node.kind.is_container() {
            writeln!(
                f,
                "{indent}state \"{}\" as s{id} {{",
                escape([&title].into_iter().chain(&lines))
            )?;
            self.children(f, id)?;
            writeln!(f, "{indent}}}")?;
        } else if node.kind != Kind::Initial {
            writeln!(f, "{indent}state \"{}\" as s{id}", escape([title]))?;
            if !lines.is_empty() {
                writeln!(f, "{indent}s{id} : {}", escape(lines))?;
            }
        }
        if node.is_final {
            writeln!(f, "{indent}s{id} --> [*]")?;
        }
        Ok(())
    }

    fn title(&self, node: &Node) -> String {
        let Some(state) = node.state.map(StateId::new) else { return node.title.concat() };
        let name = Labels(self.template).title(state);
        match node.kind {
            Kind::History if self.template.state(state).is_deep => format!("H* {name}"),
            Kind::History => format!("H {name}"),
            _ => name,
        }
    }

    fn lines(&self, node: &Node) -> Vec<String> {
        let Some(state) = state_of(node) else { return node.details.clone() };
        let (labels, wording) = (Labels(self.template), Wording::brief(self.template));
        let children = self.value_of(state).into_iter().flat_map(|it| it.list("children"));
        let children =
            children.filter_map(|it| Some(format!("child {}", it.get("name")?.as_str()?)));
        let shown = |line: String| format!("· {line}");
        let stays =
            self.transitions(state).filter(|it| it.2).map(|(_, it, _)| labels.transition(it, true));
        let declarations = wording.declarations(state).chain(children).map(shown);
        declarations
            .chain(labels.hooks(state))
            .chain(stays)
            .chain(node.marked_tree().into_iter().map(shown))
            .collect()
    }

    /// A state's transitions in order, with one for each `choose`, and whether each is a line in its box. Those are read
    /// before its arrows, so one that has to come after an arrow is an arrow too.
    fn transitions(
        &self,
        state: StateId,
    ) -> impl Iterator<Item = (TransitionId, &'a Transition, bool)> {
        let mut drawn = std::collections::HashSet::new();
        self.template.transitions_of(state).filter(|(_, it)| !it.is_follower()).map(
            move |(id, it)| {
                let rivals =
                    if let Trigger::Signal(signal) = it.trigger { Some(signal) } else { None };
                let is_line = it.stays()
                    && it.alternative.is_none()
                    && !it.action.list.is_empty()
                    && !drawn.contains(&rivals);
                drawn.extend((!is_line).then_some(rivals));
                (id, it, is_line)
            },
        )
    }

    /// `node` is the state's box, unless that is folded.
    fn arrows(&self, f: &mut Formatter<'_>, state: StateId, node: Option<usize>) -> fmt::Result {
        let choices = self.choices(state);
        for (id, transition, _) in self.transitions(state).filter(|it| !it.2) {
            let label = escape([Labels(self.template).transition(transition, false)]);
            let edges: Vec<_> = self
                .template
                .with_alternatives(id)
                .flat_map(|it| &self.edges[it.index()])
                .collect();
            let Some(from) =
                edges.first().map(|it| it.from).or(node.filter(|_| transition.stays()))
            else {
                continue;
            };
            if edges.len() <= 1 && transition.alternative.is_none() {
                writeln!(f, "  s{from} --> s{} : {label}", edges.first().map_or(from, |it| it.to))?;
                continue;
            }
            let via = format!("t{}", id.index());
            let kind = if transition.alternative.is_some() { "choice" } else { "fork" };
            writeln!(f, "  state {via} <<{kind}>>\n  s{from} --> {via} : {label}")?;
            for edge in edges {
                writeln!(
                    f,
                    "  {via} --> s{}{}",
                    edge.to,
                    self.option_label(edge).unwrap_or_default()
                )?;
            }
            let written = choices.get(&id).copied();
            comment(f, &via, keys(written, |key| matches!(key, "choose" | "among")))?;
        }
        Ok(())
    }

    /// The value of each of a state's transitions that has a `choose`, by the id of its first option.
    fn choices(&self, state: StateId) -> HashMap<TransitionId, &'a Value> {
        let mut firsts = self.template.state(state).transitions.clone();
        firsts
            .retain(|&it| self.template.transition(it).alternative.is_some_and(|it| it.place == 0));
        firsts.sort_unstable();
        let written = self.value_of(state).into_iter().flat_map(|it| it.list("transitions"));
        firsts.into_iter().zip(written.filter(|it| it.get("choose").is_some())).collect()
    }

    /// The label of an arrow from a choice, with the colon before it. One from a fork has none.
    fn option_label(&self, edge: &Edge) -> Option<String> {
        let option = self.template.transitions[edge.transition?].alternative?;
        let text = Wording::brief(self.template).condition(&Condition::Chosen(option));
        Some(format!(" : {}", escape([text])))
    }

    /// A drawing cannot tell one region from one child, or a final state with children from one that is `done`.
    fn state_comment(&self, f: &mut Formatter<'_>, id: usize, state: StateId) -> fmt::Result {
        let node = &self.graph.nodes[id];
        let regions = node.children.iter().filter(|&&it| self.graph.is_region(it)).count();
        let flags =
            [("parallel", regions == 1), ("final", node.is_final && node.kind.is_container())];
        let flags = flags.into_iter().filter(|it| it.1).map(|it| Field::new(it.0, true));
        comment(f, &format!("s{id}"), keys(self.value_of(state), is_undrawn).chain(flags))
    }
}

/// The state whose hooks a box shows.
fn state_of(node: &Node) -> Option<StateId> {
    let state = node.state.filter(|_| !node.is_folded).map(StateId::new);
    state.or((node.kind == Kind::Any).then_some(StateId::ROOT))
}
