//! From moves, which stand for many lengths of waiting, to one script.

use fsm_core::{Queue, SignalId, Status, Witnesses};

use super::graph::{Graph, Kind, Move};
use super::oracle::Conditions;
use super::prover::Prover;
use super::zone::{ZERO, Zone};
use super::{Caveat, Step, Trace};
use crate::ast::HookId;
use crate::interpret::{Hooks, Interpreter};

/// The most ticks of a trace that are tried on the whole chart.
const MOST_REHEARSED: u64 = 2_000;

impl Prover<'_> {
    /// The shortest timing of these moves, unless the whole chart cannot make them.
    pub(super) fn witness(&self, graph: &Graph, way: &[usize]) -> Option<Trace> {
        let moves: Vec<_> = way.iter().map(|&step| &graph.moves[step]).collect();
        let counts = counts(graph, &moves)?;
        let steps = self.steps(&moves, &counts);
        let unwritable = (!steps.iter().all(Step::is_writable)).then_some(Caveat::Unwritable);
        let caveat = moves.iter().map(|step| step.answers.caveat).fold(unwritable, Option::max);
        let is_real =
            graph.slice.is_whole() || caveat.is_some() || self.runs_through(&moves, &counts);
        is_real.then_some(Trace { steps, caveat })
    }

    fn steps(&self, moves: &[&Move], counts: &[u64]) -> Vec<Step> {
        let (mut steps, mut passes) = (Vec::new(), vec![false; self.conditions.texts.len()]);
        for (step, &count) in moves.iter().zip(counts) {
            for &(condition, answer) in &step.answers.conditions {
                if std::mem::replace(&mut passes[condition], answer) != answer {
                    let text = self.conditions.texts[condition].clone();
                    steps.push(if answer { Step::Set(text) } else { Step::Unset(text) });
                }
            }
            match (step.kind, steps.last_mut()) {
                (Kind::Start, _) => {}
                (Kind::Signal(id), _) => {
                    steps.push(Step::Emit(self.template.signals[id.index()].text.clone()));
                }
                (_, Some(Step::Tick(earlier))) => *earlier += count,
                _ => steps.push(Step::Tick(count)),
            }
        }
        steps
    }

    /// A part that a slice leaves out can do one thing to the rest: stop the machine with a loop.
    fn runs_through(&self, moves: &[&Move], counts: &[u64]) -> bool {
        let interpreter = Interpreter::new(self.chart.clone());
        let (mut words, mut status) = (interpreter.blank(0).collect::<Vec<_>>(), Status::Running);
        let passes = vec![false; self.conditions.texts.len()];
        let mut stage = Stage { conditions: &self.conditions, passes, raised: Queue::default() };
        let (mut scratch, mut now) = (interpreter.scratch(), 0);
        for (step, &count) in moves.iter().zip(counts) {
            step.answers.conditions.iter().for_each(|&(it, answer)| stage.passes[it] = answer);
            for _ in 0..count {
                if now > MOST_REHEARSED || !status.is_running() {
                    return status.is_running();
                }
                now += u64::from(matches!(step.kind, Kind::Tick | Kind::Wait));
                let machine = (&mut words[..], &mut status);
                interpreter.run(
                    machine,
                    &mut scratch,
                    step.kind.input(),
                    now,
                    &mut stage,
                    Witnesses::default(),
                );
            }
        }
        status.fault().is_none() || moves.last().is_some_and(|last| last.cycle.is_some())
    }
}

/// How many calls each move stands for. The zones are worked out again without widening, and then
/// one reading is followed back through them.
fn counts(graph: &Graph, moves: &[&Move]) -> Option<Vec<u64>> {
    let (mut zone, mut zones) = (Zone::start(), Vec::new());
    for step in moves {
        let runs = graph.clocks_in(step.from, step.kind);
        let restricted = |mut zone: Zone| {
            step.answers.bounds.iter().all(|&it| zone.restrict(it)).then_some(zone)
        };
        zone.advance(&runs);
        let first = restricted(zone)?;
        let mut last = first.clone();
        if step.kind == Kind::Wait {
            last.let_run(&runs);
        }
        let last = restricted(last)?;
        zone = last.select(&step.origins);
        zones.push((first, last, runs));
    }
    let (mut reading, mut counts) = (zone.lowest()?, Vec::new());
    for (step, (first, mut last, runs)) in moves.iter().zip(zones).rev() {
        let mut kept = step.origins.iter().zip(&reading).filter(|&(&origin, _)| origin != ZERO);
        reading =
            kept.all(|(&origin, &ticks)| last.fix(origin, ticks)).then(|| last.lowest())??;
        let count = 1 + first.ticks_to(&reading, &runs)?;
        reading
            .iter_mut()
            .zip(runs)
            .filter(|(_, runs)| *runs)
            .for_each(|(ticks, _)| *ticks -= count);
        counts.push(count.cast_unsigned());
    }
    counts.reverse();
    Some(counts)
}

/// Answers conditions as a script has set them.
struct Stage<'a> {
    conditions: &'a Conditions,
    passes: Vec<bool>,
    raised: Queue<SignalId>,
}

impl Hooks for Stage<'_> {
    fn call(&mut self, hook: HookId, _: u64) -> bool {
        self.conditions.of(hook).is_some_and(|condition| self.passes[condition])
    }

    fn handle_raised(&mut self, _: Option<SignalId>) {}

    fn raised(&mut self) -> &mut Queue<SignalId> {
        &mut self.raised
    }
}
