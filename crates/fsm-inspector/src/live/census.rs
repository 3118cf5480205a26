//! How many machines of a template are in each state, and a page of those that a filter lets through.

use fsm_core::{CellKind, NodeKind, StateId};
use serde::{Deserialize, Serialize};

use super::{Game, Id, Machine};

const ROWS: usize = 50;

#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
pub(super) struct Filter {
    pub(super) template: Id,
    state: Option<u32>,
    /// A part of the name or the entity.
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
struct Row {
    id: Id,
    title: String,
    leaves: Vec<u32>,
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
            if filter.state.is_none_or(is_in)
                && (text.is_empty() || machine.title().to_lowercase().contains(&text))
            {
                census.list(&machine, filter.skip);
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

    fn list(&mut self, machine: &Machine<'_>, skip: usize) {
        self.matches += 1;
        if self.matches > skip && self.rows.len() < ROWS {
            let leaves = machine.view.leaves().map(|it| it.0).collect();
            self.rows.push(Row { id: Id(machine.id), title: machine.title(), leaves });
        }
    }
}
