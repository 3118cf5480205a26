//! The way through a tick in which no transition fires, worked out in advance for each combination of states.
//!
//! That is most ticks. Such a way has no switches, and its hooks and tests lie in a row. A machine leaves it at the
//! first test that goes the other way, and carries on in the steps.

use std::cell::Cell;

use fsm_core::{NodeKind, Shape};

use crate::code::{Addition, Code, Instruction, Label, Position, RETURN, Stage, Step};
use crate::memory::Word;

/// The most combinations, and the most stops of one way. They bound the time and the memory of a load.
const MOST_COMBINATIONS: usize = 512;
const MOST_STOPS: usize = 48;

/// The states in the lanes that are combined.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Combination(u16);

impl Combination {
    /// Its way is good for any states, and ends at the first switch.
    pub(crate) const UNKNOWN: Self = Self(0);
}

#[derive(Debug)]
pub(crate) struct QuietTicks {
    /// The lanes that are combined, each with what its values add to the number of a combination.
    lanes: Vec<(usize, Box<[usize]>)>,
    /// By combination, and then by [`Time::may_be_due`](fsm_core::Time::may_be_due).
    ways: Vec<[Way; 2]>,
    /// By combination.
    waits: Vec<Waits>,
}

#[derive(Debug)]
pub(crate) struct Way {
    pub(crate) stops: Box<[Stop]>,
    /// Where the tick goes on after those, unless it is over.
    pub(crate) end: Option<Position>,
    /// The same stops, if they only count and then compare.
    pub(crate) count: Option<Box<Count>>,
}

/// A way that needs no hooks, and no telling one kind of stop from another.
#[derive(Debug)]
pub(crate) struct Count {
    additions: Box<[Addition]>,
    comparisons: Box<[Comparison]>,
}

/// A word that is at most `span` above `low` leaves the way.
#[derive(Debug)]
struct Comparison {
    cell: u32,
    low: u64,
    span: u64,
    exit: Position,
}

/// A hook, a test or an assignment on a way.
#[derive(Debug)]
pub(crate) struct Stop {
    pub(crate) instruction: Instruction,
    /// The result that leaves the way, as 0 or 1. For an action it is neither.
    pub(crate) leaves_on: u8,
    stage: Stage,
    /// The step that it is.
    label: Label,
}

/// What a machine waits for, as far as the combination tells.
#[derive(Debug)]
pub(crate) struct Waits {
    pub(crate) polls: bool,
    /// The clock and the ticks of each.
    pub(crate) delays: Box<[(u32, u64)]>,
    /// Where the routine goes on after those.
    pub(crate) end: Label,
}

/// Lanes, each with the state that it holds.
type States = [(u32, u64)];

impl QuietTicks {
    /// `lanes` are those to combine, as far as there is room.
    pub(crate) fn new(code: &Code, shape: Shape<'_>, lanes: &[u32]) -> Self {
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
            let mut longer = Vec::new();
            for &state in &states {
                weights[state] = longer.len();
                for others in &known {
                    longer.push([others, &[(lane, state as u64)][..]].concat());
                }
            }
            combined.push((lane as usize, weights.into()));
            known = longer;
        }
        known.insert(0, Vec::new());
        Self {
            lanes: combined,
            ways: known
                .iter()
                .map(|states| [false, true].map(|may_be_due| Way::new(code, states, may_be_due)))
                .collect(),
            waits: known.iter().map(|states| Waits::new(code, states)).collect(),
        }
    }

    /// A lane that is not in use counts as holding its first state. No switch asks about it.
    #[expect(
        clippy::cast_possible_truncation,
        reason = "a lane holds a 32-bit id, and combinations are few"
    )]
    pub(crate) fn combination(&self, words: &[impl Word]) -> Combination {
        let weights = self.lanes.iter().map(|(lane, weights)| weights[words[*lane].get() as usize]);
        Combination(weights.sum::<usize>() as u16 + 1)
    }

    #[inline]
    pub(crate) fn way(&self, Combination(index): Combination, may_be_due: bool) -> &Way {
        &self.ways[usize::from(index)][usize::from(may_be_due)]
    }

    #[inline]
    pub(crate) fn waits(&self, Combination(index): Combination) -> &Waits {
        &self.waits[usize::from(index)]
    }
}

impl Way {
    fn new(code: &Code, states: &States, may_be_due: bool) -> Self {
        let mut stops = Vec::new();
        let starts =
            [(Stage::First, code.tick), (Stage::Visit, code.visit), (Stage::Always, code.always)];
        let mut ends = starts.into_iter().map(|(stage, label)| {
            let label = add_stops(code, states, Position { stage, label }, may_be_due, &mut stops);
            Position { stage, label }
        });
        let end = ends.find(|position| position.label != RETURN);
        // An assignment can break a `never`, which is checked once a tick has left its way.
        let is_checked = code.never != RETURN && stops.iter().any(|it| it.instruction.assigns());
        let end = end.or(is_checked.then_some(Position { stage: Stage::Always, label: RETURN }));
        Self { count: Count::new(code, &stops).map(Box::new), stops: stops.into(), end }
    }
}

/// Tells where it had to stop. A step that has got this far has set no mark and chosen no transition.
fn add_stops(
    code: &Code,
    states: &States,
    Position { stage, mut label }: Position,
    may_be_due: bool,
    stops: &mut Vec<Stop>,
) -> Label {
    use Instruction::{IsComputedDue, IsDue, IsListedDue, IsMarked, WillExit};
    loop {
        label = skip_switches(code, states, label);
        let Some(&Step { instruction, next, otherwise }) = code.steps.get(label as usize) else {
            return label;
        };
        label = match instruction {
            IsMarked { .. } | WillExit(_) if stage != Stage::First => otherwise,
            IsDue { .. } | IsListedDue { .. } | IsComputedDue { .. }
                if stage == Stage::Visit && !may_be_due =>
            {
                otherwise
            }
            _ if instruction.is_stop() && stops.len() < MOST_STOPS => {
                let expected = nearness(code, next) < nearness(code, otherwise);
                let leaves_on = if next == otherwise { u8::MAX } else { u8::from(!expected) };
                stops.push(Stop { instruction, leaves_on, stage, label });
                if expected { next } else { otherwise }
            }
            _ => return label,
        };
    }
}

/// How near to firing a transition a step is. Steps are assembled from the end, so the one at which a failed guard goes on has
/// a lower label than the rest of that guard.
fn nearness(code: &Code, label: Label) -> Option<(bool, Label)> {
    code.steps.get(label as usize).map(|step| (step.fires(), label))
}

impl Count {
    fn new(code: &Code, stops: &[Stop]) -> Option<Self> {
        let addition = |stop: &Stop| match stop.instruction {
            Instruction::Add(addition) => Some(code.additions[addition as usize]),
            _ => None,
        };
        let additions: Box<[_]> = stops.iter().map_while(addition).collect();
        let comparison = |stop: &Stop| {
            let (cell, low, span) = match stop.instruction {
                Instruction::IsBetween { cell, low, span } => (cell, low, span),
                Instruction::IsWithin { cell, first, len } => {
                    (cell, first.into(), len.checked_sub(1)?.into())
                }
                Instruction::IsSet { cell } => (cell, 1, u64::MAX - 1),
                _ => return None,
            };
            // The numbers outside a span are one too, since they wrap.
            let (low, span) = match stop.leaves_on {
                1 => (low, span),
                0 => (low.wrapping_add(span).wrapping_add(1), (!span).checked_sub(1)?),
                _ => return None,
            };
            Some(Comparison { cell, low, span, exit: stop.position(code, stop.leaves_on == 1) })
        };
        let comparisons = stops[additions.len()..].iter().map(comparison).collect::<Option<_>>()?;
        Some(Self { additions, comparisons })
    }

    /// Tells where a tick leaves the way, if it does before its end.
    #[inline(always)]
    #[expect(clippy::inline_always, reason = "a call costs as much as the work")]
    pub(crate) fn follow(&self, words: &[Cell<u64>]) -> Option<Position> {
        for addition in &self.additions {
            addition.run(words);
        }
        let leaves =
            |it: &&Comparison| words[it.cell as usize].get().wrapping_sub(it.low) <= it.span;
        self.comparisons.iter().find(leaves).map(|it| it.exit)
    }
}

impl Stop {
    /// Where a tick goes on that leaves its way here.
    #[inline]
    pub(crate) fn position(&self, code: &Code, passes: bool) -> Position {
        let step = &code.steps[self.label as usize];
        Position { stage: self.stage, label: if passes { step.next } else { step.otherwise } }
    }
}

impl Waits {
    fn new(code: &Code, states: &States) -> Self {
        let (mut polls, mut delays, mut end) =
            (false, Vec::new(), skip_switches(code, states, code.wake));
        while let Some(step) = code.steps.get(end as usize).filter(|_| delays.len() < MOST_STOPS) {
            match step.instruction {
                Instruction::Poll => polls = true,
                Instruction::Await { clock, wait } => delays.push((clock, wait)),
                Instruction::AwaitListed { clock, table }
                    if let timetable = &code.timetables[table as usize]
                        && let Some(state) = state_in(states, timetable.lane) =>
                {
                    let wait = timetable.of(state);
                    delays.extend((wait != 0 && wait != u64::MAX).then_some((clock, wait)));
                }
                _ => break,
            }
            end = skip_switches(code, states, step.next);
        }
        Self { polls, delays: delays.into(), end }
    }
}

fn state_in(states: &States, lane: u32) -> Option<u64> {
    states.iter().find(|it| it.0 == lane).map(|it| it.1)
}

/// Goes past the switches on lanes whose states are known.
fn skip_switches(code: &Code, states: &States, mut label: Label) -> Label {
    while let Some(step) = code.steps.get(label as usize)
        && let Instruction::Table { lane, .. } | Instruction::Search { lane, .. } = step.instruction
        && let Some(state) = state_in(states, lane)
    {
        label = code.skip_switch(label, lane, state);
    }
    label
}

impl Instruction {
    fn is_stop(self) -> bool {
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
        ) || self.assigns()
    }

    fn assigns(self) -> bool {
        matches!(self, Self::Add(_) | Self::Assign { .. })
    }
}

impl Step {
    fn fires(&self) -> bool {
        use Instruction::{Choose, Offer, Take};
        matches!(self.instruction, Take(_) | Choose(_) | Offer(_))
    }
}
