//! Drawing a state, with all that is inside it, as one box.

use std::collections::{BTreeMap, HashSet};
use std::{fmt, mem};

use fsm_template::Suggester;
use fsm_template::ast::Template;
use fsm_template::wording::visible;

use crate::graph::{Edge, Graph, Kind, Node, ROOT};

/// A name that [`Diagram::fold`](crate::Diagram::fold) could not find.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FoldError {
    name: String,
    nearest: Option<String>,
}

impl fmt::Display for FoldError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "cannot fold `{}`: no state has that name, or uses such a part",
            visible(&self.name)
        )?;
        self.nearest.iter().try_for_each(|name| write!(f, "; did you mean `{}`?", visible(name)))
    }
}

impl std::error::Error for FoldError {}

/// The states that each name stands for: the one that has it, and those that use a part of that name.
#[derive(Debug)]
pub(super) struct Foldable(BTreeMap<String, Vec<usize>>);

impl Foldable {
    pub(super) fn new(template: &Template) -> Self {
        let mut by_name = BTreeMap::<_, Vec<_>>::new();
        for (index, state) in template.states.iter().enumerate().skip(1) {
            for name in [&state.name.text].into_iter().chain(template.parts_of(state)) {
                by_name.entry(name.clone()).or_default().push(index);
            }
        }
        Self(by_name)
    }

    pub(super) fn states(&self, name: &str) -> Result<&[usize], FoldError> {
        self.0.get(name).map(Vec::as_slice).ok_or_else(|| {
            let nearest = Suggester::default().nearest(name, self.0.keys().map(String::as_str));
            FoldError { name: name.to_owned(), nearest: nearest.map(str::to_owned) }
        })
    }
}

impl Graph {
    /// Empties these states, and moves the arrows of what was inside to them. It takes linear time.
    pub(super) fn fold(&mut self, states: &HashSet<usize>) {
        let is_folded = |node: &Node| node.state.is_some_and(|state| states.contains(&state));
        // By old index: the node that stands for it, and whether it is hidden inside that.
        let mut places: Vec<(usize, bool)> = Vec::new();
        for mut node in mem::take(&mut self.nodes) {
            let (parent, _) = places.get(node.parent).copied().unwrap_or((ROOT, false));
            let around = self.nodes.get_mut(parent).filter(|it| is_folded(it));
            node.parent = match around {
                // A `pop` leaves the box, so its arrow stays.
                Some(around) if node.kind == Kind::Resume => around.parent,
                Some(around) => {
                    around.folded += usize::from(node.state.is_some()) + node.folded;
                    places.push((parent, true));
                    continue;
                }
                None => parent,
            };
            places.push((self.push(node), false));
        }
        self.nodes.iter_mut().filter(|node| is_folded(node)).for_each(Node::close);
        self.move_edges(&places);
    }

    /// Drops those within one box, and those that have come to repeat another.
    fn move_edges(&mut self, places: &[(usize, bool)]) {
        let mut seen = HashSet::new();
        self.edges.retain_mut(|Edge { from, to, label, .. }| {
            let ((source, leaves), (target, enters)) = (places[*from], places[*to]);
            (*from, *to) = (source, target);
            let is_new = seen.insert((source, target, label.clone()));
            !(leaves || enters) || is_new && source != target
        });
    }
}

impl Node {
    fn close(&mut self) {
        if self.kind.is_container() {
            self.kind = Kind::Leaf;
        }
        self.is_folded = true;
        self.tree.clear();
        self.details = vec![match self.folded {
            0 => "folded".into(),
            1 => "1 state folded".into(),
            count => format!("{count} states folded"),
        }];
    }
}
