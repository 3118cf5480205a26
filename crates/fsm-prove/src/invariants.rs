//! `invariant-violated` and `unproven`.

use std::rc::Rc;

use fsm_core::{Cells, NodeKind, StateId, TransitionId, View};
use fsm_expression::Source;
use fsm_interpreter::Interpreter;
use fsm_template::ast::{Condition, Formula, HookId};
use fsm_template::sort::Arrange;
use fsm_template::{Caveat, Diagnostic, Diagnostics, Rule, Trace, ast};

use crate::expressions::{self, Expressions, Verdict};
use crate::fuel::{Fuel, price};
use crate::graph::Graph;
use crate::plan::Plan;
use crate::prover::Prover;
use crate::slice::Slice;
use crate::trial::can_try;
use crate::witness::{FalseTrace, is_guess};
use crate::{Budget, exits};

/// One condition of `never`.
struct Invariant<'a> {
    written: &'a ast::Invariant,
    /// The states that it asks about.
    states: Vec<StateId>,
    /// The best way to where it holds, and the states there.
    violation: Option<(Trace, String)>,
    /// A way to where it may hold, if the latest search found one by guessing.
    guess: Option<Trace>,
    /// Whether there is nothing more to find out.
    is_settled: bool,
    /// Whether the latest search took two uses of one condition to agree.
    is_assumed: bool,
    /// Whether the latest search seemed to find a way to where it holds.
    is_suspect: bool,
}

/// Tells whether all were proved, whatever each use of a condition says.
pub(super) fn check(prover: &mut Prover<'_>, budget: Budget, found: &mut Diagnostics) -> bool {
    let never = &prover.template.never;
    let mut invariants: Vec<_> = never.iter().map(Invariant::new).collect();
    let can_follow = prover.expressions.can_follow();
    prover.sparing(if can_follow { 2 } else { 0 }, |prover| {
        let groups = prover.sparing(2, |prover| by_slice(prover, &mut invariants));
        prover.share(groups, |prover, (slice, alike)| decide(prover, slice, alike));
    });
    if can_follow {
        let open = invariants.iter_mut().filter(|it| !it.is_settled && it.violation.is_none());
        decide(prover, Slice::with_variables(prover.template), open.collect());
    }
    for open in invariants.iter_mut().filter(|it| !it.is_settled) {
        if is_ruled_out(prover.template, &open.written.condition) {
            (open.is_settled, open.is_assumed) = (true, false);
        }
    }
    try_guesses(prover, &mut invariants, budget);
    let is_proved = |it: &Invariant<'_>| it.is_settled && it.violation.is_none() && !it.is_assumed;
    let are_proved = invariants.iter().all(is_proved);
    found.extend(invariants.into_iter().filter_map(|invariant| invariant.report(budget)));
    are_proved
}

/// A guess whose steps do lead there is a violation.
fn try_guesses(prover: &Prover<'_>, invariants: &mut [Invariant<'_>], Budget(steps): Budget) {
    let (Prover { chart, template, .. }, mut interpreter) = (prover, None);
    let (shape, mut fuel) = (chart.shape(), Fuel::new(steps.div_ceil(4)));
    for open in invariants.iter_mut().filter(|it| !it.is_settled && it.violation.is_none()) {
        let Some(guess) = open.guess.as_ref().filter(|_| can_try(template)) else { continue };
        let game =
            interpreter.get_or_insert_with(|| Interpreter::for_game((*chart).clone(), false));
        open.violation = prover.confirm(game, guess, &mut fuel, |cells| {
            let view = View { shape, cells, now: 0 };
            let value = |hook| Some(holds_for(template.formula(hook)?, view));
            holds(&open.written.condition, &|state| view.is_active(state), &value) == Some(true)
        });
    }
}

/// Whether an `if` in `never` holds, which reads nothing but variables.
fn holds_for<C: Cells + ?Sized>(formula: &Formula, view: View<'_, C>) -> bool {
    expressions::holds(&formula.expression, |source| match source {
        Source::Variable(index) => view.shape.variables[index].get(view.cells).bits(),
        _ => 0,
    })
}

/// Whether a condition needs two states at once that the hierarchy keeps apart. That holds however little was searched.
fn is_ruled_out(template: &ast::Template, condition: &Condition) -> bool {
    let path = |state| template.tree().path(state).chain([StateId::ROOT]);
    let are_apart = |a: StateId, b: StateId| {
        let common = path(a).find(|&outer| path(b).any(|it| it == outer));
        common.is_some_and(|it| it != a && it != b && template.kind(it) != NodeKind::Parallel)
    };
    let Condition::All(parts) = condition else { return false };
    let needed = parts.iter().filter_map(|part| match part {
        Condition::In(state) => Some(std::slice::from_ref(state)),
        Condition::Tag(_, states) => Some(&states[..]),
        _ => None,
    });
    let all_apart = |these: &[StateId], those: &[StateId]| {
        these.iter().all(|&a| those.iter().all(|&b| are_apart(a, b)))
    };
    needed.clone().any(|these| needed.clone().any(|those| all_apart(these, those)))
}

type Group<'a, 'b> = Vec<&'a mut Invariant<'b>>;

/// Those that have the same slice share their searches. The smallest come first.
fn by_slice<'a, 'b>(
    prover: &mut Prover<'_>,
    invariants: &'a mut [Invariant<'b>],
) -> Vec<(Slice, Group<'a, 'b>)> {
    let mut by_parts = Vec::new();
    for invariant in invariants {
        let mut parts: Vec<_> =
            invariant.states.iter().map(|&it| prover.influences.part(it)).collect();
        parts.arrange();
        parts.dedup();
        by_parts.push((parts, vec![invariant]));
    }
    let mut groups = Vec::new();
    for (_, alike) in merged(by_parts) {
        let Some(slice) = first_slice(prover, &alike) else { break };
        groups.push((slice, alike));
    }
    merged(groups)
}

/// One group for each key, in the order of those.
fn merged<'a, 'b, K: Ord>(mut groups: Vec<(K, Group<'a, 'b>)>) -> Vec<(K, Group<'a, 'b>)> {
    groups.arrange_by(|a, b| a.0.cmp(&b.0));
    groups.dedup_by(|(key, group), (earlier_key, earlier)| {
        let is_same = key == earlier_key;
        if is_same {
            earlier.append(group);
        }
        is_same
    });
    groups
}

/// What follows a way out cannot matter if it never comes back, and muting those frees the regions
/// that have one, or compete with one.
fn first_slice(prover: &mut Prover<'_>, alike: &Group<'_, '_>) -> Option<Slice> {
    let states = states(alike);
    let exact = prover.slice(&states, Rc::new([]))?;
    if !prover.influences.divides()
        || alike.iter().any(|it| holds(&it.written.condition, &|_| false, &|_| None) != Some(false))
    {
        return Some(exact);
    }
    let loose = prover.slice(&states, exits::one_way(prover.template, &states));
    loose.filter(|loose| loose.size() < exact.size()).or(Some(exact))
}

fn states(alike: &Group<'_, '_>) -> Vec<StateId> {
    alike.iter().flat_map(|invariant| &invariant.states).copied().collect()
}

/// Searches a slice, and then larger ones while the ways that it finds are not real.
fn decide(prover: &mut Prover<'_>, mut slice: Slice, mut open: Group<'_, '_>) {
    loop {
        let exits = search_slice(prover, &slice, &mut open);
        if open.is_empty() || slice.is_whole() {
            return;
        }
        let kept =
            slice.muted.iter().copied().filter(|it| !exits.is_empty() && !exits.contains(it));
        let next = if slice.muted.is_empty() {
            Some(Slice::whole(prover.template))
        } else {
            prover.slice(&states(&open), kept.collect())
        };
        let Some(next) = next else { return };
        slice = next;
    }
}

/// Searches ever more carefully, and leaves those that are still suspect. Gives the muted
/// transitions that stood in the way.
fn search_slice(
    prover: &mut Prover<'_>,
    slice: &Slice,
    open: &mut Group<'_, '_>,
) -> Vec<TransitionId> {
    let mut timed = prover.template.transitions.iter().filter(|it| it.delay().is_some());
    // Most invariants hold whatever the delays are.
    if timed.any(|it| slice.moves(it.source)) {
        prover.sparing(2, |prover| search(prover, slice, Plan::Untimed, open));
        open.retain(|invariant| !invariant.is_settled);
    }
    for plan in [Plan::Zones, Plan::Shortest, Plan::Ticks] {
        let spared = u64::from(plan == Plan::Zones && open.len() > 1);
        let exits = prover.sparing(spared, |prover| search(prover, slice, plan, open));
        open.retain(|invariant| !invariant.is_settled && invariant.is_suspect);
        if !exits.is_empty() {
            return exits;
        }
    }
    Vec::new()
}

/// Gives the muted transitions that stood in the way.
fn search(
    prover: &mut Prover<'_>,
    slice: &Slice,
    plan: Plan,
    open: &mut Group<'_, '_>,
) -> Vec<TransitionId> {
    if open.is_empty() {
        return Vec::new();
    }
    let (mut places, mut sought) = (vec![None; open.len()], (0..open.len()).collect::<Vec<_>>());
    let expressions = Rc::clone(&prover.expressions);
    let graph = prover.explore_until(slice, plan, &mut |graph, place, fuel| {
        let held = sought.extract_if(.., |&mut it| {
            open[it].holds_in(&expressions, graph, place, fuel) != Some(false)
        });
        held.for_each(|it| places[it] = Some(place));
        sought.is_empty()
    });
    let is_complete = graph.as_ref().is_some_and(|graph| graph.is_complete);
    let is_nearest = plan.finds_shortest() || graph.as_ref().is_some_and(|it| it.clocks() == 0);
    let mut exits = Vec::new();
    for (invariant, place) in open.iter_mut().zip(places) {
        (invariant.is_suspect, invariant.is_settled) =
            (place.is_some(), place.is_none() && is_complete);
        invariant.guess = None;
        invariant.is_assumed = graph.as_ref().is_some_and(|graph| graph.assumes);
        if let Some((graph, place)) = graph.as_ref().zip(place).filter(|_| plan != Plan::Untimed) {
            match invariant.note_way(prover, graph, place) {
                Ok(is_as_short) => invariant.is_settled = is_as_short && is_nearest,
                Err(FalseTrace::Exit(transition)) => exits.push(transition),
                Err(FalseTrace::Timing | FalseTrace::Other) => {}
            }
        }
    }
    exits
}

impl<'a> Invariant<'a> {
    fn new(written: &'a ast::Invariant) -> Self {
        let mut states = Vec::new();
        written.condition.for_each_state_asked(&mut |state| states.push(state));
        Self {
            written,
            states,
            violation: None,
            guess: None,
            is_settled: false,
            is_assumed: false,
            is_suspect: false,
        }
    }

    /// Nothing, if that depends on variables that the graph does not have. A machine that has faulted is not at rest.
    fn holds_in(
        &self,
        expressions: &Expressions,
        graph: &Graph,
        place: usize,
        fuel: &mut Fuel,
    ) -> Option<bool> {
        fuel.spend(price::INSTRUCTION + price::QUERY * self.states.len());
        if graph.configuration(place).status.fault().is_some() {
            return Some(false);
        }
        let template = graph.interpreter.chart().template();
        graph.view(place, |view| {
            let value = |hook| match expressions.verdict(hook)? {
                Verdict::Always(answer) => Some(answer),
                _ => (template.formula(hook))
                    .filter(|it| graph.slice.has_variables && it.is_exact(&expressions.followed))
                    .map(|it| holds_for(it, view)),
            };
            holds(&self.written.condition, &|state| view.is_active(state), &value)
        })
    }

    /// Keeps the way to a place if it is the best yet. Tells whether it is as short as it seemed.
    fn note_way(
        &mut self,
        prover: &mut Prover<'_>,
        graph: &Graph,
        place: usize,
    ) -> Result<bool, FalseTrace> {
        let way_in = graph.places[place].way_in;
        let mut trace = prover.witness_to(graph, way_in)?;
        if is_guess(&trace)
            || self.holds_in(&prover.expressions, graph, place, &mut prover.reserve).is_none()
        {
            trace.caveat = Some(Caveat::Expression);
            // A more careful search would only guess again.
            (self.guess, self.is_suspect) = (Some(trace), false);
            return Err(FalseTrace::Other);
        }
        let is_as_short = trace.length() == graph.moves[way_in].rank.1;
        let rank = |trace: &Trace| (trace.caveat, trace.length());
        if self.violation.as_ref().is_none_or(|(known, _)| rank(&trace) < rank(known)) {
            let states = prover.innermost(graph, place);
            prover.reserve.spend(price::QUERY * states.len());
            self.violation = Some((trace, prover.listing(&states)));
        }
        Ok(is_as_short)
    }

    fn report(self, Budget(steps): Budget) -> Option<Diagnostic> {
        if let Some((trace, states)) = self.violation {
            let message = format!("this must never hold, but the machine is in {states}");
            return Some(
                Diagnostic::new(Rule::InvariantViolated, &self.written.span, message)
                    .with_trace(trace),
            );
        }
        (!self.is_settled && !self.written.may_be_unproven).then(|| {
            if let Some(trace) = self.guess {
                let message = "whether this can hold was not decided, as it may";
                let help = "try these steps with other values in `fsm run`; if none lead there, add `allow: [unproven]` inside its \
                            braces to have it checked at run time";
                return Diagnostic::new(Rule::Unproven, &self.written.span, message).with_trace(trace).with_help(help);
            }
            let message = format!("whether this can hold was not decided in {steps} steps");
            let help = "add `allow: [unproven]` inside its braces to have it checked at run time, or try a \
                        larger budget with `fsm check --budget` or `validate_within`";
            Diagnostic::new(Rule::Unproven, &self.written.span, message).with_help(help)
        })
    }
}

/// Nothing, if that depends on an expression for which `value` has no answer.
fn holds(
    condition: &Condition,
    is_active: &impl Fn(StateId) -> bool,
    value: &impl Fn(HookId) -> Option<bool>,
) -> Option<bool> {
    let joined = |parts: &[Condition], decisive: bool| {
        let mut result = Some(!decisive);
        for part in parts {
            match holds(part, is_active, value) {
                Some(it) if it == decisive => return Some(decisive),
                Some(_) => {}
                None => result = None,
            }
        }
        result
    };
    match condition {
        Condition::In(state) => Some(is_active(*state)),
        Condition::Tag(_, states) => Some(states.iter().any(|&state| is_active(state))),
        Condition::Hook(hook) => value(*hook),
        Condition::Not(inner) => holds(inner, is_active, value).map(|it| !it),
        Condition::All(parts) => joined(parts, false),
        Condition::Any(parts) => joined(parts, true),
        Condition::Chance(_) | Condition::Chosen(_) | Condition::Broken => Some(false),
    }
}
