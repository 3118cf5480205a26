//! `deadlock`.

use fsm_core::StateId;
use fsm_template::ast::{Effect, Template};
use fsm_template::{Diagnostic, Rule};

use super::explained::Explained;
use crate::prover::Prover;
use crate::search::graph::{Graph, Move};
use crate::search::plan::Plan;
use crate::slicing::slice::Slice;
use crate::witness::is_guess;

/// The most places that are tried as the example, since a paused delay can make one a mirage.
const TRIES: usize = 8;

/// A graph whose clocks have at most this many readings is cheap to explore a tick at a time.
const FEW_READINGS: i64 = 2_000;

/// The nearest deadlock. Others mostly follow from it.
pub(super) fn check(
    prover: &mut Prover<'_>,
    graphs: &[Graph],
    explained: &Explained,
) -> Option<Diagnostic> {
    let template = prover.template;
    let tops = &template.state(StateId::ROOT).children;
    let must_end = !template.endless && tops.iter().any(|&top| template.state(top).is_final);
    let question = Question { template, must_end, excuses: explained.excuses(template) };
    if must_end {
        // Whatever leads to the end is in every slice.
        return question.answer(prover, graphs.first()?);
    }
    if template.transitions.iter().all(|it| it.effect == Effect::Stay) {
        return None;
    }
    if let [only] = graphs
        && template.transitions.iter().all(|it| only.slice.moves(it.source))
    {
        return question.answer(prover, only);
    }
    if !graphs.iter().all(|graph| question.may_stick(prover, graph)) {
        return None;
    }
    let whole = prover.explore(&Slice::whole(template), Plan::Zones)?;
    question.answer(prover, &whole)
}

struct Question<'a> {
    template: &'a Template,
    /// Whether only the end is a way out, and not any transition that leaves a state.
    must_end: bool,
    /// By state, unless none has one.
    excuses: Option<Vec<bool>>,
}

impl Question<'_> {
    fn answer(&self, prover: &mut Prover<'_>, graph: &Graph) -> Option<Diagnostic> {
        self.report(prover, graph).or_else(|| {
            let ticks = by_ticks(prover, graph)?;
            self.report(prover, &ticks)
        })
    }

    fn may_stick(&self, prover: &mut Prover<'_>, graph: &Graph) -> bool {
        !graph.is_complete
            || !self.cut_off(graph).is_empty()
            || by_ticks(prover, graph).is_some_and(|ticks| !self.cut_off(&ticks).is_empty())
    }

    fn report(&self, prover: &mut Prover<'_>, graph: &Graph) -> Option<Diagnostic> {
        let (place, trace) = self.cut_off(graph).into_iter().take(TRIES).find_map(|place| {
            let trace = prover.witness_to(graph, graph.places[place].way_in)?;
            (!is_guess(&trace)).then_some((place, trace))
        })?;
        let states = prover.innermost(graph, place);
        let span = &self.template.state(*states.first()?).name.span;
        let lead = if self.must_end {
            "the machine can no longer end"
        } else {
            "nothing can move the machine on"
        };
        let message = format!("{lead} once it is in {},", prover.listing(&states));
        let help = "add a way out, or check the `in` conditions of those that there are";
        Some(Diagnostic::new(Rule::Deadlock, span, message).with_trace(trace).with_help(help))
    }

    /// The places that lead to no way out.
    fn cut_off(&self, graph: &Graph) -> Vec<usize> {
        let places = 0..graph.places.len();
        let mut gets_out: Vec<_> = places.clone().map(|place| self.is_out(graph, place)).collect();
        let mut sources = vec![Vec::new(); places.len()];
        for step in &graph.moves {
            if let (Some(from), Some(to)) = (step.from, step.to)
                && !gets_out[from]
            {
                sources[to].push(from);
            }
        }
        let mut open: Vec<_> = places.clone().filter(|&place| gets_out[place]).collect();
        while let Some(place) = open.pop() {
            gets_out[place] = true;
            open.append(&mut sources[place]);
        }
        places.filter(|&place| !gets_out[place]).collect()
    }

    /// What has not been explored, or has been reported already, gets the benefit of the doubt.
    fn is_out(&self, graph: &Graph, place: usize) -> bool {
        let Some(moves) = graph.places[place].moves.clone() else { return true };
        let is_excused =
            |excuses: &Vec<bool>| graph.active(place).iter().any(|it| excuses[it.index()]);
        !graph.configuration(place).status.is_running()
            || graph.moves[moves].iter().any(|step| self.is_way_out(graph, step))
            || self.excuses.as_ref().is_some_and(is_excused)
    }

    fn is_way_out(&self, graph: &Graph, step: &Move) -> bool {
        let leaves = |&id| !matches!(self.template.transition(id).effect, Effect::Stay);
        step.to.is_none()
            || step.is_partial
            || !self.must_end && graph.fired[step.fired].iter().any(leaves)
    }
}

/// A zone has a way out if any of its readings has, which can hide delays that are stuck out of step.
fn by_ticks(prover: &mut Prover<'_>, graph: &Graph) -> Option<Graph> {
    let readings = |limits: &[i64]| limits.iter().fold(1, |all, it| (it + 1).saturating_mul(all));
    let all = graph.configurations.iter().map(|it| readings(&it.limits));
    let is_cheap = graph.is_complete && all.fold(0, i64::saturating_add) <= FEW_READINGS;
    (is_cheap && graph.clocks() > 1).then(|| prover.explore(&graph.slice, Plan::Ticks))?
}
