//! The hooks and tests that one combination of states meets in a row.

use std::cell::Cell;

use super::lanes::{States, skip_switches};
use crate::code::{Addition, Code, Instruction, Label, Position, RETURN, Stage, Step};

/// It bounds the time and the memory of a load.
const MOST_STOPS: usize = 48;

#[derive(Debug)]
pub(crate) struct Way {
    pub(crate) stops: Box<[Stop]>,
    /// Where the tick goes on after those, unless it is over.
    pub(crate) end: Option<Position>,
    /// The leg that begins there.
    pub(crate) next_leg: Option<NextLeg>,
    /// The same stops, if they only count and then compare, and no leg follows.
    pub(crate) count: Option<Box<Count>>,
    /// The same stops, if they are all hooks that see the same clock, as those of one state do.
    pub(crate) calls: Option<Calls>,
}

/// A way of hooks alone.
#[derive(Debug)]
pub(crate) struct Calls {
    pub(crate) clock: u32,
    pub(crate) hooks: Box<[Call]>,
}

/// What a tick needs of a stop that is a hook, unless it leaves there.
#[derive(Debug)]
pub(crate) struct Call {
    pub(crate) hook: u32,
    pub(crate) leaves_on: u8,
    /// Its index among the stops.
    pub(crate) stop: u8,
}

/// All that picks the next way, besides the machine's states.
#[derive(Clone, Copy, Debug)]
pub(crate) struct NextLeg {
    pub(super) index: u8,
    pub(super) may_be_due: bool,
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

impl Way {
    /// `leg_from` gives the leg that begins at a position, if there is one.
    pub(super) fn new(
        code: &Code,
        states: &States,
        start: Position,
        may_be_due: bool,
        leg_from: &mut dyn FnMut(Position) -> Option<u8>,
    ) -> Self {
        let mut stops = Vec::new();
        let later = [(Stage::Visit, code.visit), (Stage::Always, code.always)];
        let later = later.into_iter().filter(|&(stage, _)| stage > start.stage);
        let mut ends =
            [(start.stage, start.label)].into_iter().chain(later).map(|(stage, label)| {
                let label =
                    add_stops(code, states, Position { stage, label }, may_be_due, &mut stops);
                Position { stage, label }
            });
        let end = ends.find(|position| position.label != RETURN);
        // An assignment can break a `never`, which is checked once a tick has left its way.
        let is_checked = code.never != RETURN && stops.iter().any(|it| it.instruction.assigns());
        let next_leg = end.filter(|_| !is_checked).and_then(leg_from);
        let next_leg = next_leg.map(|index| NextLeg { index, may_be_due });
        let end = end.or(is_checked.then_some(Position { stage: Stage::Always, label: RETURN }));
        let count = Count::new(code, &stops).filter(|_| next_leg.is_none()).map(Box::new);
        Self { calls: Calls::new(&stops), stops: stops.into(), end, next_leg, count }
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

impl Calls {
    fn new(stops: &[Stop]) -> Option<Self> {
        let Instruction::Hook { clock: first, .. } = stops.first()?.instruction else {
            return None;
        };
        let call = |(stop, &Stop { instruction, leaves_on, .. })| match instruction {
            Instruction::Hook { hook, clock } if clock == first => {
                Some(Call { hook, leaves_on, stop })
            }
            _ => None,
        };
        Some(Self { clock: first, hooks: (0..).zip(stops).map(call).collect::<Option<_>>()? })
    }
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
