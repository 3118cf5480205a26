//! Trying a slice's way on the whole chart, where what was left out may loop or leave first.

use fsm_core::{Life, Listeners, Queue, Seen, SignalId, Stamp};
use fsm_interpreter::{Hooks, Interpreter, Scratch};
use fsm_template::Caveat;
use fsm_template::ast::HookId;

use crate::conditions::Conditions;
use crate::expressions::{Expressions, Verdict};
use crate::fuel::{Fuel, price};
use crate::graph::{Graph, Kind, Move};
use crate::oracle::Meter;
use crate::prover::Prover;
use crate::witness::FalseTrace;

impl Prover<'_> {
    /// Whether the whole chart makes these moves, each so many times. Where only a loop could stop
    /// it, a way that cannot be tried to its end gets the benefit of the doubt.
    pub(super) fn rehearse(
        &mut self,
        graph: &Graph,
        moves: &[(&Move, u64)],
        caveat: Option<Caveat>,
    ) -> Result<(), FalseTrace> {
        let is_exact = graph.slice.muted.is_empty();
        let untried = if is_exact { Ok(()) } else { Err(FalseTrace::Other) };
        if graph.slice.is_whole() || is_exact && !self.queues || caveat.is_some() {
            return untried;
        }
        let (whole, mut fuel) = (self.whole(true), self.reserve.split_off(2));
        fuel.spend(self.bulk / price::INSTRUCTION);
        let outcome = Rehearsal::new(&whole, self, &mut fuel).play(graph, moves);
        self.reserve.add(fuel);
        outcome.unwrap_or(untried)
    }
}

struct Rehearsal<'a> {
    interpreter: &'a Interpreter,
    stage: Stage<'a>,
    fuel: &'a mut Fuel,
    words: Box<[u64]>,
    life: Life,
    scratch: Scratch,
    now: u64,
    /// By transition.
    has_fired: Vec<bool>,
}

impl<'a> Rehearsal<'a> {
    fn new(interpreter: &'a Interpreter, prover: &'a Prover<'_>, fuel: &'a mut Fuel) -> Self {
        let Prover { conditions, expressions, .. } = prover;
        let passes = vec![false; conditions.texts.len()];
        Self {
            interpreter,
            stage: Stage {
                conditions,
                expressions,
                passes,
                has_guessed: false,
                meter: Meter::new(*fuel),
            },
            fuel,
            words: interpreter.unstarted(),
            life: Life::Proved,
            scratch: interpreter.scratch(),
            now: 0,
            has_fired: vec![false; interpreter.chart().template().transitions.len()],
        }
    }

    /// Nothing, if the fuel runs out.
    fn play(mut self, graph: &Graph, moves: &[(&Move, u64)]) -> Option<Result<(), FalseTrace>> {
        for &(step, count) in moves {
            for &(condition, answer) in &graph.conditions[step.conditions] {
                self.stage.passes[condition] = answer;
            }
            self.repeat(step.kind, count)?;
            if self.stage.has_guessed {
                return Some(Err(FalseTrace::Other));
            }
            if self.life.status().fault().is_some() != step.fault.is_some()
                || !graph.fired[step.fired].iter().all(|id| self.has_fired[id.index()])
            {
                return Some(Err(self.exit(graph).unwrap_or(FalseTrace::Other)));
            }
        }
        Some(self.exit(graph).map_or(Ok(()), Err))
    }

    fn exit(&self, graph: &Graph) -> Option<FalseTrace> {
        graph
            .slice
            .muted
            .iter()
            .copied()
            .find(|id| self.has_fired[id.index()])
            .map(FalseTrace::Exit)
    }

    fn repeat(&mut self, kind: Kind, mut count: u64) -> Option<()> {
        while count > 0 && self.life.is_running() {
            self.now += u64::from(kind.takes_time());
            let before = self.words.clone();
            self.call(kind).then_some(())?;
            let idle = if self.words == before { self.idle_ticks().min(count - 1) } else { 0 };
            (self.now, count) = (self.now + idle, count - idle - 1);
        }
        Some(())
    }

    /// Tells whether the fuel lasted.
    fn call(&mut self, kind: Kind) -> bool {
        let Self { stage, words, life, scratch, has_fired, .. } = self;
        stage.meter = Meter::new(*self.fuel);
        let observer = &mut |seen: Seen<'_>| {
            if let Seen::Taken(taken) = seen {
                has_fired[taken.transition.index()] = true;
            }
        };
        let listeners = Listeners { observer: Some(observer), trail: None };
        self.interpreter.run((words, life), scratch, kind.input(), self.now, stage, listeners);
        self.fuel.spend(price::CALL + stage.meter.work + words.len())
    }

    /// The ticks before the next delay falls due.
    fn idle_ticks(&self) -> u64 {
        let mut idle = u64::MAX;
        self.interpreter.waits(&self.words, |clock, wait| {
            let elapsed = Stamp::at(self.words[clock]).elapsed(self.now);
            idle = idle.min(wait.checked_sub(elapsed + 1).unwrap_or(u64::MAX));
        });
        idle
    }
}

/// Answers conditions as a script has set them.
struct Stage<'a> {
    conditions: &'a Conditions,
    expressions: &'a Expressions,
    passes: Vec<bool>,
    /// Whether it was asked for a value that it does not have.
    has_guessed: bool,
    meter: Meter,
}

impl Hooks for Stage<'_> {
    fn call(&mut self, hook: HookId, _: u64) -> bool {
        self.meter.work += price::INSTRUCTION;
        match self.expressions.verdict(hook) {
            Some(Verdict::Always(answer) | Verdict::InScript(answer)) => answer,
            Some(Verdict::Unknown) => {
                self.has_guessed = true;
                false
            }
            None => self.conditions.of(hook).is_some_and(|condition| self.passes[condition]),
        }
    }

    fn is_due(&mut self, elapsed: u64, wait: u64) -> bool {
        self.has_guessed |= self.expressions.may_compute(wait);
        elapsed >= wait
    }

    fn handle_raised(&mut self, _: Option<SignalId>) {
        self.meter.stop_if_spent();
    }

    fn raised(&mut self) -> &mut Queue<SignalId> {
        self.meter.raised()
    }
}
