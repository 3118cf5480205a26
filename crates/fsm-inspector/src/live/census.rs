//! How many machines of a template are in each state, and a page of those that a filter lets through.

use fsm_core::{CellKind, NodeKind, StateId};
use serde::{Deserialize, Serialize};

use super::{Game, Id, Key};
use crate::Machine;

const ROWS: usize = 50;

#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
pub(super) struct Filter {
    pub(super) template: Id,
    state: Option<u32>,
    /// Words that the name or the entity has to contain.
    text: String,
    skip: usize,
}

#[derive(Clone, Debug, Default, Serialize)]
pub(super) struct Census {
    /// By state.
    counts: Vec<usize>,
    matches: usize,
    rows: Vec<Row>,
}

#[derive(Clone, Debug, Serialize)]
pub(super) struct Row {
    key: Key,
    title: String,
    leaves: String,
}

impl Row {
    fn new(template: u64, machine: &Machine<'_>) -> Self {
        let key = Key { template, machine: machine.id };
        Self { key, title: machine.title(), leaves: machine.leaf_names() }
    }

    pub(super) fn find(game: &mut dyn Game, key: Key) -> Option<Self> {
        let mut row = None;
        game.one(key, &mut |machine| row = Some(Self::new(key.template, &machine)));
        row
    }
}

impl Census {
    /// O(machines).
    pub(super) fn take(game: &mut dyn Game, filter: &Filter) -> Self {
        let (mut census, text, mut parents) =
            (Self::default(), filter.text.to_lowercase(), Vec::new());
        game.each(filter.template.0, &mut |machine| {
            let (view, nodes) = (machine.view, machine.view.shape.nodes);
            if parents.is_empty() {
                parents = nodes.iter().map(|node| node.parent.index()).collect();
                census.counts = vec![0; nodes.len()];
            }
            census.count(&machine);
            let is_in =
                |state: u32| (state as usize) < nodes.len() && view.is_active(StateId(state));
            let has_words = || {
                let title = machine.title().to_lowercase();
                text.split_whitespace().all(|word| title.contains(word))
            };
            if filter.state.is_none_or(is_in) && (text.is_empty() || has_words()) {
                census.list(&machine, filter);
            }
        });
        for (state, parent) in parents.into_iter().enumerate().skip(1).rev() {
            census.counts[parent] = census.counts[parent].wrapping_add(census.counts[state]);
        }
        census
    }

    /// Only notes what the machine adds to a state over the sum of its children, which for most is
    /// 1 in one leaf.
    fn count(&mut self, Machine { view, .. }: &Machine<'_>) {
        let innermost = view.cells.state(CellKind::Lane, 0);
        if view.shape.node(innermost).kind == NodeKind::Leaf {
            self.counts[innermost.index()] = self.counts[innermost.index()].wrapping_add(1);
            return;
        }
        self.counts[0] = self.counts[0].wrapping_add(1);
        for state in view.active() {
            let parent = view.shape.node(state).parent.index();
            self.counts[state.index()] = self.counts[state.index()].wrapping_add(1);
            self.counts[parent] = self.counts[parent].wrapping_sub(1);
        }
    }

    fn list(&mut self, machine: &Machine<'_>, filter: &Filter) {
        self.matches += 1;
        if self.matches > filter.skip && self.rows.len() < ROWS {
            self.rows.push(Row::new(filter.template.0, machine));
        }
    }
}
