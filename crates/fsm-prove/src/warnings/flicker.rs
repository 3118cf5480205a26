//! `flicker`.

use std::collections::HashSet;

use fsm_core::TransitionId;
use fsm_template::ast::{Action, Actions, Delay, Effect, Template, Transition, Trigger};
use fsm_template::sort::Arrange;
use fsm_template::{Diagnostic, Entry, Rule, Trace};

use crate::fuel::price;
use crate::prover::Prover;
use crate::search::graph::{Graph, Move, MoveKind};
use crate::witness::is_guess;

/// The swaps in a row that show it.
const SWAPS: usize = 4;

type Pair = [TransitionId; 2];

pub(super) fn check(prover: &mut Prover<'_>, graphs: &[Graph]) -> Vec<Diagnostic> {
    let reasons: Vec<_> = prover.template.transitions.iter().map(|it| reason(prover, it)).collect();
    let mut hunt =
        FlickerSearch { prover, reasons: &reasons, reported: HashSet::new(), found: Vec::new() };
    if reasons.iter().flatten().any(|conditions| !conditions.is_empty()) {
        for graph in graphs {
            (0..graph.moves.len()).for_each(|first| hunt.begin_with(graph, first));
        }
    }
    hunt.found
}

/// The conditions that a transition rests on, if it can leave its state on the tick after entering.
fn reason(prover: &Prover<'_>, transition: &Transition) -> Option<Vec<usize>> {
    let is_prompt =
        matches!(transition.trigger, Trigger::Tick) || transition.delay() == Some(Delay::Fixed(1));
    let leaves = transition.exits_source() || matches!(transition.effect, Effect::Push(_));
    (is_prompt && leaves && !may_change_world(prover.template, transition)).then(|| {
        let mut conditions = Vec::new();
        for guard in transition.conditions() {
            guard.for_each_hook(&mut |hook| conditions.extend(prover.conditions.of(hook)));
        }
        conditions.arrange();
        conditions.dedup();
        conditions
    })
}

/// Whether a transition, or the state that it leaves, runs anything that could change what a condition says.
fn may_change_world(template: &Template, transition: &Transition) -> bool {
    let acts = |actions: &Actions| actions.list.iter().any(|it| !matches!(it, Action::Raise(..)));
    let domain = transition.domain().unwrap_or_default();
    let mut left = template
        .tree()
        .path(transition.source)
        .take_while(|&it| it != domain)
        .map(|it| template.state(it));
    let enters = |entry| matches!(entry, Entry::State(it) if acts(&template.state(it).on_enter));
    acts(&transition.action)
        || left.any(|it| {
            it.behavior.is_some()
                || [&it.on_tick, &it.on_exit, &it.on_pause, &it.on_resume].into_iter().any(acts)
        })
        || template.entries(transition).into_iter().any(enters)
}

struct FlickerSearch<'a, 'p> {
    prover: &'a mut Prover<'p>,
    /// By transition.
    reasons: &'a [Option<Vec<usize>>],
    reported: HashSet<Pair>,
    found: Vec<Diagnostic>,
}

impl FlickerSearch<'_, '_> {
    fn begin_with(&mut self, graph: &Graph, first: usize) {
        let step = &graph.moves[first];
        if !is_plain_tick(step) || !self.prover.reserve.is_left() {
            return;
        }
        for &there in graph.fired[step.fired].iter().filter(|it| self.reasons[it.index()].is_some())
        {
            for back in self.ways_back(graph, first, there) {
                let pair = [there, back];
                if !self.reported.contains(&pair)
                    && let Some(trace) = self.follow(graph, pair, &mut vec![first])
                {
                    self.reported.extend([pair, [back, there]]);
                    self.found.push(report(self.prover, pair, trace));
                }
            }
        }
    }

    /// The transitions that can fire on the next tick, for the same reason.
    fn ways_back(&mut self, graph: &Graph, first: usize, there: TransitionId) -> Vec<TransitionId> {
        let mut backs = Vec::new();
        for step in next_moves(graph, first).map(|step| &graph.moves[step]) {
            let fired = if is_plain_tick(step) { &graph.fired[step.fired] } else { &[] };
            if !self.prover.reserve.spend(price::INSTRUCTION * (1 + fired.len())) {
                break;
            }
            backs.extend(fired.iter().filter(|&&back| self.share_reason([there, back])));
        }
        backs.arrange();
        backs.dedup();
        backs
    }

    fn share_reason(&self, [there, back]: Pair) -> bool {
        match (self.reasons[there.index()].as_deref(), self.reasons[back.index()].as_deref()) {
            _ if there == back => false,
            (Some([]), Some(only)) | (Some(only), Some([])) => only.len() == 1,
            (ours, theirs) => ours == theirs,
        }
    }

    /// Extends a run of ticks, if its last is a swap, to one that shows the flicker.
    fn follow(&mut self, graph: &Graph, pair: Pair, run: &mut Vec<usize>) -> Option<Trace> {
        let &last = run.last()?;
        if !self.swaps(graph, last, pair) || !self.is_steady(graph, run) {
            return None;
        }
        if run.len() == SWAPS {
            return self
                .prover
                .witness(graph, &[&graph.way_to(run[0]), &run[1..]].concat())
                .filter(|it| !is_guess(it));
        }
        next_moves(graph, last).find_map(|next| {
            run.push(next);
            let trace = self.follow(graph, [pair[1], pair[0]], run);
            run.pop();
            trace
        })
    }

    /// Whether a move fires the first transition, from its state to that of the second.
    fn swaps(&mut self, graph: &Graph, step: usize, pair: Pair) -> bool {
        let (step, reserve) = (&graph.moves[step], &mut self.prover.reserve);
        let fired = &graph.fired[step.fired];
        reserve.spend(2 * price::INSTRUCTION + fired.len())
            && is_plain_tick(step)
            && fired.contains(&pair[0])
            && reserve.spend(2 * price::QUERY)
            && step.to.is_some_and(|to| {
                let [left, entered] = pair.map(|it| self.prover.template.transition(it).source);
                graph.view(to, |view| view.is_active(entered) && !view.is_active(left))
            })
    }

    /// Whether the last move of a run was told the same as the others.
    fn is_steady(&mut self, graph: &Graph, run: &[usize]) -> bool {
        let told = |step: usize| &graph.conditions[graph.moves[step].conditions];
        let Some((&last, earlier)) = run.split_last() else { return true };
        earlier.iter().all(|&step| {
            self.prover.reserve.spend(2 * told(step).len() * told(last).len())
                && told(last).iter().all(|&(it, answer)| !told(step).contains(&(it, !answer)))
        })
    }
}

fn is_plain_tick(step: &Move) -> bool {
    matches!((step.kind, step.caveat), (MoveKind::Tick, None))
}

fn next_moves(graph: &Graph, step: usize) -> impl Iterator<Item = usize> + use<> {
    graph.moves[step].to.and_then(|to| graph.places[to].moves.clone()).unwrap_or_default()
}

fn report(prover: &Prover<'_>, pair: Pair, trace: Trace) -> Diagnostic {
    let [there, back] = pair.map(|it| prover.template.transition(it));
    let states = prover.listing(&[there.source, back.source]);
    let message = format!("{states} swap on every tick while no condition changes,");
    let problem = Diagnostic::new(Rule::Flicker, &there.trigger_span, message).with_trace(trace);
    let help = "make the way back need the opposite, or give it a minimum stay with `after`";
    problem.with_related(&back.trigger_span, "this leads back").with_help(help)
}
