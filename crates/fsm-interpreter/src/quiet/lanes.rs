//! Numbering the combinations of states that some lanes can hold.

use fsm_core::{Node, NodeKind, Shape};

use crate::code::{Code, Instruction, Label};
use crate::memory::Word;

/// The most of one set. It bounds the time and the memory of a load.
const MOST_COMBINATIONS: usize = 512;

/// Lanes, each with the state that it holds.
pub(super) type States = [(u32, u64)];

/// The number of the states in each set of lanes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Combinations([u16; 2]);

impl Combinations {
    /// Its ways are good for any states, and end at the first switch.
    pub(crate) const UNKNOWN: Self = Self([0; 2]);

    pub(super) fn of([first, second]: &[LaneSet; 2], words: &[impl Word]) -> Self {
        Self([first.number(words), second.number(words)])
    }

    #[inline]
    pub(super) fn index(self, is_of_second_set: bool) -> usize {
        let Self([first, second]) = self;
        if is_of_second_set { second } else { first }.into()
    }
}

/// Lanes that are combined, each with what its values add to the number of a combination.
#[derive(Debug)]
pub(super) struct LaneSet(Vec<(u32, Box<[usize]>)>);

impl LaneSet {
    /// As many of the first of `lanes` as there is room for. It also gives the states of each combination, by its number.
    pub(super) fn new(shape: Shape<'_>, lanes: &[u32]) -> (Self, Vec<Vec<(u32, u64)>>) {
        let (mut combined, mut known) = (Vec::new(), vec![Vec::new()]);
        for &lane in lanes {
            let is_held = |node: &Node| {
                let is_region = shape.node(node.parent).kind == NodeKind::Parallel;
                node.lane == lane
                    && !is_region
                    && matches!(node.kind, NodeKind::Leaf | NodeKind::Parallel)
            };
            let states: Vec<_> =
                (0..shape.nodes.len()).filter(|&it| is_held(&shape.nodes[it])).collect();
            if states.is_empty() || known.len() * states.len() > MOST_COMBINATIONS {
                break;
            }
            let mut weights = vec![0; shape.nodes.len()];
            let mut longer = Vec::new();
            for &state in &states {
                weights[state] = longer.len();
                for others in &known {
                    longer.push([others, &[(lane, state as u64)][..]].concat());
                }
            }
            combined.push((lane, weights.into()));
            known = longer;
        }
        known.insert(0, Vec::new());
        (Self(combined), known)
    }

    pub(super) fn len(&self) -> usize {
        self.0.len()
    }

    /// Whether a step is a switch on one of its lanes.
    pub(super) fn decides(&self, code: &Code, label: Label) -> bool {
        switched_lane(code, label).is_some_and(|lane| self.0.iter().any(|it| it.0 == lane))
    }

    /// A lane that is not in use counts as holding its first state. No switch asks about it.
    #[expect(
        clippy::cast_possible_truncation,
        reason = "a lane holds a 32-bit id, and combinations are few"
    )]
    fn number(&self, words: &[impl Word]) -> u16 {
        let weights =
            self.0.iter().map(|(lane, weights)| weights[words[*lane as usize].get() as usize]);
        weights.sum::<usize>() as u16 + 1
    }
}

fn switched_lane(code: &Code, label: Label) -> Option<u32> {
    match code.steps.get(label as usize)?.instruction {
        Instruction::Table { lane, .. } | Instruction::Search { lane, .. } => Some(lane),
        _ => None,
    }
}

pub(super) fn state_in(states: &States, lane: u32) -> Option<u64> {
    states.iter().find(|it| it.0 == lane).map(|it| it.1)
}

/// Goes past the switches on lanes whose states are known.
pub(super) fn skip_switches(code: &Code, states: &States, mut label: Label) -> Label {
    while let Some(lane) = switched_lane(code, label)
        && let Some(state) = state_in(states, lane)
    {
        label = code.skip_switch(label, lane, state);
    }
    label
}
