//! The boxes and arrows that every format draws.

use std::iter;

use fsm_core::{NodeId, NodeKind, StateId};
use fsm_template::ast::{Effect, Template, Transition};
use fsm_template::wording::{TreeLine, Wording};

use crate::text::{clip, wrap};

/// The node of the template itself.
pub(super) const ROOT: usize = 0;

/// The widths, in columns, at which text wraps.
const LABEL_COLUMNS: usize = 26;
const BOX_COLUMNS: usize = 34;

/// The width at which the line of a behavior's node is cut, and the most levels that it is indented by.
const TREE_COLUMNS: usize = 72;
const TREE_LEVELS: usize = 12;

#[derive(Debug)]
pub(super) struct Graph {
    /// The states, by their ids until some are folded, and then the markers. A parent comes before its children.
    pub(super) nodes: Vec<Node>,
    pub(super) edges: Vec<Edge>,
}

#[derive(Debug)]
pub(super) struct Node {
    pub(super) kind: Kind,
    /// The id of its state. The template and the markers have none.
    pub(super) state: Option<usize>,
    /// The number of states that are folded into it.
    pub(super) folded: usize,
    pub(super) is_folded: bool,
    pub(super) parent: usize,
    pub(super) depth: usize,
    pub(super) children: Vec<usize>,
    pub(super) is_final: bool,
    pub(super) title: Vec<String>,
    /// The hooks, and the transitions that go nowhere.
    pub(super) details: Vec<String>,
    /// The state's behavior.
    pub(super) tree: Vec<Branch>,
}

/// A line of a behavior.
#[derive(Debug)]
pub(super) struct Branch {
    /// That of its node.
    pub(super) index: Option<usize>,
    /// It is indented by dots, since some viewers drop spaces.
    pub(super) text: String,
    pub(super) is_running: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Leaf,
    Compound,
    Parallel,
    History,
    /// The dot that points to a default.
    Initial,
    /// Where the template's own transitions start, and its variables and hooks are listed.
    Any,
    /// Where a `pop` leads.
    Resume,
}

#[derive(Debug)]
pub(super) struct Edge {
    pub(super) from: usize,
    pub(super) to: usize,
    pub(super) label: Vec<String>,
    /// An arrow to a default has none.
    pub(super) transition: Option<usize>,
    pub(super) uses_stack: bool,
}

impl Graph {
    pub(super) fn new(template: &Template) -> Self {
        let wording = Wording::brief(template);
        let mut graph = Self { nodes: Vec::new(), edges: Vec::new() };
        template.state_ids().for_each(|id| graph.add_state(wording, id));
        for id in template.state_ids() {
            graph.add_defaults(template, id);
            let source = if id == StateId::ROOT { graph.add_any(wording) } else { id.index() };
            for (id, transition) in template.transitions_of(id) {
                graph.add_transition(source, id.index(), transition, wording.label(transition));
            }
        }
        graph
    }

    pub(super) fn is_region(&self, node: usize) -> bool {
        let Node { kind, parent, .. } = self.nodes[node];
        self.nodes[parent].kind == Kind::Parallel && kind.is_state() && kind != Kind::History
    }

    /// A node and its ancestors, innermost first.
    pub(super) fn path(&self, node: usize) -> impl Iterator<Item = usize> {
        iter::successors(Some(node), |&node| (node != ROOT).then(|| self.nodes[node].parent))
    }

    /// The innermost node that is, or contains, both.
    pub(super) fn common_ancestor(&self, mut a: usize, mut b: usize) -> usize {
        while a != b {
            let deeper = if self.nodes[a].depth > self.nodes[b].depth { &mut a } else { &mut b };
            *deeper = self.nodes[*deeper].parent;
        }
        a
    }

    /// Adds a node as the last child of its parent, with no children yet.
    pub(super) fn push(&mut self, node: Node) -> usize {
        let id = self.nodes.len();
        let depth = self.nodes.get_mut(node.parent).map_or(0, |parent| {
            parent.children.push(id);
            parent.depth + 1
        });
        self.nodes.push(Node { depth, children: Vec::new(), ..node });
        id
    }

    fn add(&mut self, kind: Kind, parent: usize, title: &str) -> usize {
        let (state, folded, depth, children, is_final, details, tree) = Default::default();
        let title = wrap([title], BOX_COLUMNS);
        self.push(Node {
            kind,
            state,
            folded,
            is_folded: false,
            parent,
            depth,
            children,
            is_final,
            title,
            details,
            tree,
        })
    }

    fn add_state(&mut self, wording: Wording<'_>, id: StateId) {
        let (template, name) = (wording.template, wording.name(id));
        if id == StateId::ROOT {
            self.add(Kind::Compound, ROOT, "");
            return;
        }
        let (kind, title) = match template.kind(id) {
            NodeKind::Leaf => (Kind::Leaf, name),
            NodeKind::Compound => (Kind::Compound, name),
            NodeKind::Parallel => (Kind::Parallel, name),
            NodeKind::History if template.state(id).is_deep => {
                (Kind::History, format!("H* {name}"))
            }
            NodeKind::History => (Kind::History, format!("H {name}")),
        };
        let node = self.add(kind, template.parent(id).index(), &title);
        self.nodes[node].state = Some(id.index());
        self.nodes[node].is_final = template.state(id).is_final;
        self.nodes[node].tree = wording.tree(id).iter().map(Branch::new).collect();
        self.add_hooks(node, wording, id);
    }

    fn add_hooks(&mut self, node: usize, wording: Wording<'_>, id: StateId) {
        let lines = wording.hooks(id).into_iter().flat_map(|hook| wrap([hook], BOX_COLUMNS));
        self.nodes[node].details.extend(lines);
    }

    fn add_any(&mut self, wording: Wording<'_>) -> usize {
        let template = wording.template;
        let has_transitions = !template.state(StateId::ROOT).transitions.is_empty();
        if !has_transitions && wording.hooks(StateId::ROOT).is_empty() {
            return ROOT;
        }
        let node = self.add(Kind::Any, ROOT, "any state");
        self.add_hooks(node, wording, StateId::ROOT);
        node
    }

    fn add_defaults(&mut self, template: &Template, id: StateId) {
        let targets = &template.state(id).initial;
        let from = match template.kind(id) {
            _ if targets.is_empty() => return,
            NodeKind::History => id.index(),
            _ => self.add(Kind::Initial, id.index(), ""),
        };
        let edge = |to| Edge { from, to, label: Vec::new(), transition: None, uses_stack: false };
        self.edges.extend(targets.iter().map(|target| edge(target.index())));
    }

    fn add_transition(&mut self, from: usize, id: usize, it: &Transition, mut parts: Vec<String>) {
        let targets = match it.effect {
            Effect::Stay => return self.nodes[from].details.extend(wrap(parts, BOX_COLUMNS)),
            Effect::Pop => vec![self.add(Kind::Resume, self.nodes[from].parent, "resume")],
            _ => it.targets().iter().map(|target| target.index()).collect(),
        };
        parts.extend(Wording::manner(it).map(|manner| format!("({manner})")));
        let (label, transition) = (wrap(parts, LABEL_COLUMNS), Some(id));
        let uses_stack = matches!(it.effect, Effect::Push(_) | Effect::Pop);
        let edge = |to| Edge { from, to, label: label.clone(), transition, uses_stack };
        self.edges.extend(targets.into_iter().map(edge));
    }
}

impl Node {
    /// The title, and then the details.
    pub(super) fn lines(&self) -> impl Iterator<Item = &String> {
        self.title.iter().chain(&self.details)
    }

    /// Its behavior, for the formats that cannot style one line.
    pub(super) fn marked_tree(&self) -> Vec<String> {
        let mark = |it: &Branch| format!("{}{}", it.text, if it.is_running { " ◀" } else { "" });
        self.tree.iter().map(mark).collect()
    }
}

impl Branch {
    fn new(line: &TreeLine) -> Self {
        let text = clip("· ".repeat(line.depth.min(TREE_LEVELS)) + &line.text, TREE_COLUMNS);
        Self { index: line.node.map(NodeId::index), text, is_running: false }
    }
}

impl Kind {
    /// Whether the template declares it, unlike a marker.
    pub(super) fn is_state(self) -> bool {
        !matches!(self, Self::Initial | Self::Any | Self::Resume)
    }

    pub(super) fn is_container(self) -> bool {
        matches!(self, Self::Compound | Self::Parallel)
    }
}
