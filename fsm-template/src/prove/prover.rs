//! What every question about one chart shares.

use fsm_core::{NodeKind, StateId};

use super::Trace;
use super::explore::{Plan, Search};
use super::graph::{Graph, Place};
use super::oracle::Conditions;
use super::slice::{Influences, Slice};
use crate::ast::Template;
use crate::interpret::Interpreter;
use crate::wording::Wording;
use crate::{Chart, Diagnostic, Rule, Span, lower};

pub(super) struct Prover<'a> {
    pub(super) chart: &'a Chart,
    pub(super) template: &'a Template,
    pub(super) wording: Wording<'a>,
    pub(super) conditions: Conditions,
    pub(super) influences: Influences,
    /// The steps that are left of the budget.
    pub(super) fuel: u64,
}

impl<'a> Prover<'a> {
    pub(super) fn new(chart: &'a Chart, code: &'a [String], fuel: u64) -> Self {
        let template = chart.template();
        let (conditions, influences) = (Conditions::new(template, code), Influences::new(template));
        Self { chart, template, wording: Wording { template, code }, conditions, influences, fuel }
    }

    /// Slices that between them have every transition, the smallest first. None includes another.
    pub(super) fn slices(&self) -> Vec<Slice> {
        let mut slices = vec![self.influences.slice([])];
        for source in self.template.transitions.iter().map(|transition| transition.source) {
            if !slices.iter().any(|slice| slice.moves(source)) {
                let new = self.influences.slice([source]);
                slices.retain(|slice| !new.includes(slice));
                slices.push(new);
            }
        }
        slices.sort_by_cached_key(Slice::size);
        slices
    }

    /// Nothing, if the budget has run out.
    pub(super) fn explore(
        &mut self,
        slice: &Slice,
        plan: Plan,
        is_enough: &mut dyn FnMut(&Graph) -> bool,
    ) -> Option<Graph> {
        // Lowering costs about a step for each state.
        self.fuel = self.fuel.saturating_sub(self.template.states.len() as u64);
        (self.fuel > 0).then(|| {
            let sliced = || lower::slice(self.chart, &|state| slice.moves(state));
            let interpreter =
                Interpreter::new(if slice.is_whole() { self.chart.clone() } else { sliced() });
            let (slice, places, moves) = (slice.clone(), Vec::new(), Vec::new());
            let graph = Graph { slice, interpreter, places, moves, is_complete: false };
            Search::new(graph, plan, &self.conditions, &mut self.fuel).run(is_enough)
        })
    }

    /// The innermost active states of those that move in a graph's slice.
    pub(super) fn innermost(&self, graph: &Graph, place: &Place) -> Vec<StateId> {
        let mut active = graph.active(place);
        active.retain(|&state| graph.slice.moves(state));
        let next = active.iter().skip(1).map(Some).chain([None]);
        let is_innermost = |&(&state, next): &(&StateId, Option<&StateId>)| {
            self.template.kind(state) == NodeKind::Leaf
                || next.is_none_or(|&next| !self.template.is_inside(next, state))
        };
        active.iter().zip(next).filter(is_innermost).map(|(&state, _)| state).collect()
    }

    /// Such as "`a`, `b` and `c`".
    pub(super) fn listing(&self, states: &[StateId]) -> String {
        let mut names: Vec<_> =
            states.iter().take(8).map(|&it| format!("`{}`", self.wording.name(it))).collect();
        names.extend(
            (states.len() > names.len()).then(|| format!("{} more", states.len() - names.len())),
        );
        let last = names.pop().unwrap_or_default();
        if names.is_empty() { last } else { format!("{} and {last}", names.join(", ")) }
    }
}

/// A problem whose message ends with how to get there.
pub(super) fn traced(rule: Rule, span: &Span, message: &str, trace: Trace) -> Diagnostic {
    let problem = Diagnostic::new(rule, span, format!("{message} {trace}"));
    Diagnostic { trace: Some(Box::new(trace)), ..problem }
}
