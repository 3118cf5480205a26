//! The way through a tick in which no transition fires, worked out in advance for each combination of states.
//!
//! That is most ticks. Such a way has no switches, and its hooks and tests lie in a row. A machine leaves it at the
//! first test that goes the other way, and carries on in the steps.

use fsm_core::{NodeKind, Shape};

use super::code::{Code, Instruction, Label, Step};
use super::memory::Word;

/// The most combinations, and the most probes of one way. They bound the time and the memory of a load.
const MOST_COMBINATIONS: usize = 512;
const MOST_PROBES: usize = 32;

/// The states in the lanes that are combined.
#[derive(Clone, Copy, Debug)]
pub(super) struct Combination(u16);

impl Combination {
    /// Its way is good for any states, and ends at the first switch.
    pub(super) const UNKNOWN: Self = Self(0);
}

#[derive(Debug)]
pub(super) struct QuietTicks {
    /// The lanes that are combined, each with what its values add to the number of a combination.
    lanes: Vec<(usize, Box<[usize]>)>,
    combinations: Vec<QuietTick>,
}

#[derive(Debug)]
pub(super) struct QuietTick {
    pub(super) on_tick: Way,
    pub(super) visit: Way,
    pub(super) always: Way,
    /// Whether it is sure to run a hook or an assignment.
    pub(super) polls: bool,
}

#[derive(Debug)]
pub(super) struct Way {
    pub(super) probes: Vec<Probe>,
    /// Where the routine goes on after those.
    pub(super) end: Label,
}

/// A hook, a test or an assignment.
#[derive(Debug)]
pub(super) struct Probe {
    pub(super) instruction: Instruction,
    /// The result that leaves the way, as 0 or 1. For an action it is neither.
    pub(super) leaves_on: u8,
    /// Where that goes on.
    pub(super) exit: Label,
}

impl QuietTicks {
    /// `lanes` are those to combine, as far as there is room.
    pub(super) fn new(code: &Code, shape: Shape<'_>, lanes: &[u32]) -> Self {
        let (mut combined, mut known) = (Vec::new(), vec![Vec::new()]);
        for &lane in lanes {
            let is_held = |node: &fsm_core::Node| {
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
            (0..)
                .step_by(known.len())
                .zip(&states)
                .for_each(|(weight, &state)| weights[state] = weight);
            combined.push((lane as usize, weights.into()));
            let with = |&state: &usize| {
                known.iter().map(move |others| [others, &[(lane, state as u64)][..]].concat())
            };
            known = states.iter().flat_map(with).collect();
        }
        known.insert(0, Vec::new());
        Self {
            lanes: combined,
            combinations: known.iter().map(|known| QuietTick::new(code, known)).collect(),
        }
    }

    /// A lane that is not in use counts as holding its first state. No switch asks about it.
    #[expect(
        clippy::cast_possible_truncation,
        reason = "a lane holds a 32-bit id, and combinations are few"
    )]
    pub(super) fn combination(&self, words: &[impl Word]) -> Combination {
        let weights = self.lanes.iter().map(|(lane, weights)| weights[words[*lane].get() as usize]);
        Combination(weights.sum::<usize>() as u16 + 1)
    }

    #[inline]
    pub(super) fn of(&self, Combination(index): Combination) -> &QuietTick {
        &self.combinations[usize::from(index)]
    }
}

impl QuietTick {
    fn new(code: &Code, known: &[(u32, u64)]) -> Self {
        let (on_tick, visit) =
            (Way::new(code, code.tick, known, false), Way::new(code, code.visit, known, true));
        let polls = on_tick.probes.iter().chain(&visit.probes).any(|it| {
            matches!(
                it.instruction,
                Instruction::Hook { .. } | Instruction::Add { .. } | Instruction::Assign { .. }
            )
        });
        Self { on_tick, visit, always: Way::new(code, code.always, known, true), polls }
    }
}

impl Way {
    /// A visit that has got this far has set no mark and chosen no transition.
    fn new(code: &Code, mut label: Label, known: &[(u32, u64)], is_visit: bool) -> Self {
        let mut probes = Vec::new();
        while let Some(&Step { instruction, next, otherwise }) = code.steps.get(label as usize) {
            label = match instruction {
                Instruction::Table { lane, .. } | Instruction::Search { lane, .. } => {
                    let Some(&(_, state)) = known.iter().find(|it| it.0 == lane) else { break };
                    code.skip_switch(label, lane, state)
                }
                Instruction::IsMarked { .. }
                | Instruction::WillExit(_)
                | Instruction::Tried(..)
                    if is_visit =>
                {
                    otherwise
                }
                _ if instruction.is_probe() && probes.len() < MOST_PROBES => {
                    let expected = code.steps.get(otherwise as usize).is_some_and(Step::fires);
                    let (onward, exit) =
                        if expected { (next, otherwise) } else { (otherwise, next) };
                    probes.push(Probe {
                        instruction,
                        leaves_on: if exit == onward { u8::MAX } else { u8::from(!expected) },
                        exit,
                    });
                    onward
                }
                _ => break,
            };
        }
        Self { probes, end: label }
    }
}

impl Instruction {
    fn is_probe(self) -> bool {
        matches!(
            self,
            Self::Hook { .. }
                | Self::IsDue { .. }
                | Self::IsListedDue { .. }
                | Self::IsWithin { .. }
                | Self::IsSet { .. }
                | Self::IsComputedDue { .. }
                | Self::IsBetween { .. }
                | Self::Holds(_)
                | Self::Add { .. }
                | Self::Assign { .. }
        )
    }
}

impl Step {
    fn fires(&self) -> bool {
        use Instruction::{Choose, Offer, Take, Tried};
        matches!(self.instruction, Take(_) | Choose(_) | Offer(_) | Tried(_, true))
    }
}
