//! The shortest scripts that between them fire every transition.

use std::fmt;

use fsm_core::{StateId, TransitionId};

use super::explore::Plan;
use super::graph::Graph;
use super::prover::Prover;
use super::slice::Slice;
use super::zone::LENGTH;
use super::{Budget, Trace};
use crate::ast::Template;
use crate::wording::Wording;
use crate::{Diagnostics, Dialect, Span, Value, check, lower};

/// Scripts that between them fire every transition that can fire.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Paths {
    /// Each is the shortest way to fire some transition, and the others do not fire all that it does.
    pub paths: Vec<Path>,
    /// Every transition. The numbers here are places in this list, as an observer's `index` is.
    pub transitions: Vec<TransitionInfo>,
    /// The transitions that can never fire.
    pub impossible: Vec<usize>,
    /// The transitions for which no way was found within the budget.
    pub undecided: Vec<usize>,
}

/// One script, and what it fires.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Path {
    /// The steps.
    pub trace: Trace,
    /// The transitions that they fire. Others may fire too, in regions that these do not depend on.
    pub covers: Vec<usize>,
}

/// A transition, in words. It displays as `Idle -> Alert: after 20 [near]`.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct TransitionInfo {
    /// The state that it is listed on, unless that is the template.
    pub from: Option<String>,
    /// The states that its `to` or `push` names.
    pub to: Vec<String>,
    /// Its trigger, guard and action.
    pub label: String,
    /// Where its trigger was written.
    pub span: Span,
    manner: Option<&'static str>,
}

impl TransitionInfo {
    /// The transitions of a template, in the order of an observer's `index`.
    ///
    /// # Errors
    ///
    /// The template's problems, if it cannot start.
    pub fn all(template: &Value) -> Result<Vec<Self>, Diagnostics> {
        let mut diagnostics = Diagnostics::default();
        let template = check(template, Dialect::default(), &mut diagnostics);
        if diagnostics.prevents_start() { Err(diagnostics) } else { Ok(Self::of(&template)) }
    }

    fn of(template: &Template) -> Vec<Self> {
        let (wording, name) =
            (Wording { template, code: &[] }, |state| template.name(state).to_owned());
        let all = template.transitions.iter().map(|transition| Self {
            from: Some(transition.source).filter(|&it| it != StateId::ROOT).map(name),
            to: transition.targets().iter().copied().map(name).collect(),
            label: wording.label(transition).join(" "),
            span: transition.trigger_span.clone(),
            manner: Wording::manner(transition),
        });
        all.collect()
    }
}

impl fmt::Display for TransitionInfo {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        use crate::wording::visible;
        f.write_str(&self.from.as_deref().map_or_else(|| "*".to_owned(), visible))?;
        if !self.to.is_empty() {
            write!(
                f,
                " -> {}",
                self.to.iter().map(|it| visible(it)).collect::<Vec<_>>().join(", ")
            )?;
        }
        self.manner.iter().try_for_each(|manner| write!(f, " ({manner})"))?;
        write!(f, ": {}", self.label)
    }
}

/// Finds the shortest way to fire each transition, and keeps those that are not part of another.
///
/// ```
/// use fsm_template::prove::{Budget, paths};
/// use fsm_template::{Diagnostics, snbt};
///
/// let text = "{ initial: off, states: [
///     { name: off, transitions: [{ on: flip, to: on }] },
///     { name: on, transitions: [{ after: 20, to: out }] },
///     { name: out, final: true },
/// ] }";
/// let lamp = snbt::parse("lamp.snbt", text, &mut Diagnostics::default())?;
/// let found = paths(&lamp, Budget::default())?;
/// assert_eq!(found.paths[0].trace.script().unwrap(), ["emit flip", "tick 20"]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
///
/// The template's problems, if it cannot start.
pub fn paths(template: &Value, budget: Budget) -> Result<Paths, Diagnostics> {
    let mut diagnostics = Diagnostics::default();
    let template = check(template, Dialect::default(), &mut diagnostics);
    let Ok(chart) = lower(template, &diagnostics) else { return Err(diagnostics) };
    let (mut prover, transitions) =
        (Prover::new(&chart, &[], budget.0), TransitionInfo::of(chart.template()));
    let mut fates: Vec<_> = transitions.iter().map(|_| Fate::Undecided).collect();
    for slice in prover.slices() {
        for plan in [Plan::ZONES, Plan::SHORTEST, Plan::TICKS] {
            if !cover(&mut prover, &slice, plan, &mut fates) {
                break;
            }
        }
    }
    let having = |has: fn(&Fate) -> bool| (0..fates.len()).filter(|&it| has(&fates[it])).collect();
    let impossible = having(|fate| matches!(fate, Fate::Impossible));
    let undecided = having(|fate| matches!(fate, Fate::Undecided));
    Ok(Paths { paths: fewest(fates), transitions, impossible, undecided })
}

enum Fate {
    Undecided,
    Impossible,
    Fired(Path),
}

/// Records what one search finds, and tells whether a more careful one could do better.
fn cover(prover: &mut Prover<'_>, slice: &Slice, plan: Plan, fates: &mut [Fate]) -> bool {
    let Some(graph) = prover.explore(slice, plan, &mut |_| false) else { return false };
    let (mut has_mirage, firsts) = (false, first_moves(&graph, fates.len()));
    for (id, first) in prover.template.transition_ids().zip(firsts) {
        let (fate, moves) =
            (&mut fates[id.index()], slice.moves(prover.template.transition(id).source));
        let rank = |path: &Path| (path.trace.caveat, path.trace.length());
        match first.map(|first| path(prover, &graph, first)) {
            Some(Some(new)) if !matches!(fate, Fate::Fired(old) if rank(old) <= rank(&new)) => {
                *fate = Fate::Fired(new);
            }
            Some(None) => has_mirage = true,
            None if moves && graph.is_complete => *fate = Fate::Impossible,
            _ => {}
        }
    }
    has_mirage
        || !plan.finds_shortest() && graph.places.iter().any(|it| it.zone.size() > LENGTH + 1)
}

/// For each transition, the move that fires it soonest.
fn first_moves(graph: &Graph, transitions: usize) -> Vec<Option<usize>> {
    let mut firsts = vec![None; transitions];
    let mut order: Vec<_> = (0..graph.moves.len()).collect();
    order.sort_by_key(|&step| graph.moves[step].rank);
    for step in order {
        graph.moves[step].fired.iter().for_each(|id| _ = firsts[id.index()].get_or_insert(step));
    }
    firsts
}

fn path(prover: &Prover<'_>, graph: &Graph, last: usize) -> Option<Path> {
    let way = graph.way_to(last);
    let fired = way.iter().flat_map(|&step| &graph.moves[step].fired);
    let mut covers: Vec<_> = fired.copied().map(TransitionId::index).collect();
    covers.sort_unstable();
    covers.dedup();
    Some(Path { trace: prover.witness(graph, &way)?, covers })
}

/// Takes the longest first, since it covers the transitions on its way. One that has a caveat is only
/// taken for what no script covers.
fn fewest(fates: Vec<Fate>) -> Vec<Path> {
    let mut is_covered = vec![false; fates.len()];
    let mut all: Vec<_> = (fates.into_iter().enumerate())
        .filter_map(|(id, fate)| if let Fate::Fired(path) = fate { Some((id, path)) } else { None })
        .collect();
    all.sort_by_key(|(_, it)| {
        (it.trace.caveat, std::cmp::Reverse((it.trace.length(), it.covers.len())))
    });
    all.retain(|(id, path)| {
        let is_needed = !is_covered[*id];
        path.covers.iter().for_each(|&id| is_covered[id] |= is_needed);
        is_needed
    });
    all.sort_by_key(|&(id, _)| id);
    all.into_iter().map(|(_, path)| path).collect()
}
