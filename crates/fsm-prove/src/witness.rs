//! From moves, which stand for many lengths of waiting, to one script.

use fsm_core::TransitionId;
use fsm_template::{Caveat, MAX_INPUT_BYTES, Step, Trace};

use crate::fuel::price;
use crate::graph::{Graph, Kind, Move};
use crate::prover::Prover;
use crate::zone::{LENGTH, ZERO, Zone};

/// Why moves give no trace.
#[derive(Clone, Copy, Debug)]
pub(super) enum FalseTrace {
    /// No timing fits them all.
    Timing,
    /// In the whole chart, this muted transition fires on the way.
    Exit(TransitionId),
    /// The whole chart goes another way, or the fuel did not last to show that it does not.
    Other,
}

impl Prover<'_> {
    /// The way from the start up to and including a move.
    pub(super) fn witness_to(&mut self, graph: &Graph, last: usize) -> Result<Trace, FalseTrace> {
        if self.reserve.is_left() {
            self.witness(graph, &graph.way_to(last))
        } else {
            Err(FalseTrace::Other)
        }
    }

    /// The shortest timing of these moves.
    pub(super) fn witness(&mut self, graph: &Graph, way: &[usize]) -> Result<Trace, FalseTrace> {
        let moves: Vec<_> = way.iter().map(|&step| &graph.moves[step]).collect();
        let has_waits = moves.iter().any(|step| !graph.bounds[step.bounds].is_empty());
        self.reserve.spend(moves.iter().map(|step| cost(graph, step, has_waits)).sum());
        let counts = if has_waits { counts(graph, &moves) } else { Some(vec![1; moves.len()]) };
        let timed: Vec<_> = moves.into_iter().zip(counts.ok_or(FalseTrace::Timing)?).collect();
        let caveat = timed.iter().filter_map(|(step, _)| step.caveat).max();
        self.rehearse(graph, &timed, caveat)?;
        let steps = self.steps(graph, &timed).ok_or(FalseTrace::Other)?;
        let unwritable = (!steps.iter().all(Step::is_writable)).then_some(Caveat::Unwritable);
        let mut trace = Trace::new(steps, caveat.max(unwritable));
        for (step, _) in timed {
            if let Kind::Signal(id) = step.kind {
                trace.declare(&self.template.signals[id.index()].text, self.template.payload(id));
            }
        }
        Ok(trace)
    }

    /// Nothing, if long texts would make the script too large to read back.
    fn steps(&mut self, graph: &Graph, moves: &[(&Move, u64)]) -> Option<Vec<Step>> {
        let (mut steps, mut passes) = (Vec::new(), vec![false; self.conditions.texts.len()]);
        let mut bytes = 0;
        let mut copy = |text: &String| {
            self.reserve.spend(text.len() / 4);
            bytes += text.len();
            (bytes <= MAX_INPUT_BYTES).then(|| text.clone())
        };
        for &(step, count) in moves {
            for &(condition, answer) in &graph.conditions[step.conditions] {
                if std::mem::replace(&mut passes[condition], answer) != answer {
                    let text = copy(&self.conditions.texts[condition])?;
                    steps.push(if answer { Step::Set(text) } else { Step::Unset(text) });
                }
            }
            match (step.kind, steps.last_mut()) {
                (Kind::Start, _) => {}
                (Kind::Signal(id), _) => {
                    steps.push(Step::Emit(copy(&self.template.signals[id.index()].text)?));
                }
                (_, Some(Step::Tick(earlier))) => *earlier += count,
                _ => steps.push(Step::Tick(count)),
            }
        }
        Some(steps)
    }
}

/// Whether a trace may be no way that any game can go.
pub(super) fn is_guess(trace: &Trace) -> bool {
    trace.caveat == Some(Caveat::Expression)
}

fn cost(graph: &Graph, step: &Move, has_waits: bool) -> usize {
    let clocks = graph.origins[step.origins].len();
    let timing = if has_waits { price::CALL + clocks.pow(2) * (8 + clocks) } else { 0 };
    price::QUERY + timing + graph.conditions[step.conditions].len() * price::INSTRUCTION
}

/// The readings on the first call of a move and on its last, and which clocks it adds to.
struct Passage {
    first: Zone,
    last: Zone,
    runs: Vec<bool>,
}

/// How many calls each move stands for. The zones are worked out again without widening, and then
/// one reading is followed back through them.
fn counts(graph: &Graph, moves: &[&Move]) -> Option<Vec<u64>> {
    let (mut zone, mut passages) = (Zone::start(), Vec::new());
    for step in moves {
        let passage = passage(graph, step, &zone)?;
        zone.select(&passage.last, &graph.origins[step.origins]);
        passages.push(passage);
    }
    let (mut reading, mut counts) = (zone.lowest()?, Vec::new());
    for (step, Passage { first, mut last, runs }) in moves.iter().zip(passages).rev() {
        let origins = graph.origins[step.origins].iter();
        let mut kept = origins.zip(&reading).filter(|&(&origin, _)| origin != ZERO);
        reading =
            kept.all(|(&origin, &ticks)| last.fix(origin, ticks)).then(|| last.lowest())??;
        let count = 1 + first.ticks_to(&reading, &runs)?;
        for (ticks, _) in reading.iter_mut().zip(runs).filter(|(_, runs)| *runs) {
            *ticks -= count;
        }
        counts.push(count.cast_unsigned());
    }
    counts.reverse();
    Some(counts)
}

fn passage(graph: &Graph, step: &Move, before: &Zone) -> Option<Passage> {
    let restricted = |mut zone: Zone| {
        graph.bounds[step.bounds].iter().all(|&bound| zone.restrict(bound)).then_some(zone)
    };
    let (mut first, mut runs) = (Zone::start(), vec![false; 2]);
    if let Some(from) = step.from {
        runs = graph.configuration(from).runs.to_vec();
        if !step.kind.takes_time() {
            runs[LENGTH + 1..].fill(false);
        }
        first.advance(before, Some(&runs));
    }
    let first = restricted(first)?;
    let mut last = first.clone();
    if step.kind == Kind::Wait {
        last.let_run(&runs);
    }
    Some(Passage { first, last: restricted(last)?, runs })
}
