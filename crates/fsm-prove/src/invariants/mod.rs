//! `invariant-violated` and `unproven`.
//!
//! Each condition is first sought among its own regions, with all others hidden. If it cannot hold there, it is proved. If
//! it can, the way there is played on the whole machine, and where that goes astray the slice gets what it lacked. Between
//! those searches a hunt looks for violations, which is far cheaper than covering everything.

mod exits;
mod inquiry;
mod refine;

use std::collections::BTreeMap;

use fsm_core::{NodeKind, TransitionId};
use fsm_template::sort::Arrange;
use fsm_template::{Caveat, Diagnostics, Fidelity};

use self::inquiry::{Inquiry, Status};
use self::refine::Refinement;
use crate::budget::Budget;
use crate::fuel::{Fuel, price};
use crate::holds::{holds, holds_in, is_ruled_out};
use crate::play::hunt::Hunt;
use crate::play::novelty::Novelty;
use crate::play::player::{Game, Goal};
use crate::play::script::Stimulus;
use crate::prover::Prover;
use crate::search::call::has_overrun;
use crate::search::graph::Graph;
use crate::search::plan::Plan;
use crate::slicing::hiding::Wanted;
use crate::slicing::slice::Slice;
use crate::witness::script;

/// The random walks that come before the larger searches, and after them.
const FIRST_WALKS: usize = 150;
const LAST_WALKS: usize = 20_000;

/// Tells whether all were proved, whatever each use of a condition says.
pub(super) fn check(prover: &mut Prover<'_>, budget: Budget, found: &mut Diagnostics) -> bool {
    if prover.template.never.is_empty() {
        return true;
    }
    let least = Wanted::least(&prover.influences);
    let all = (0..prover.template.never.len()).map(|place| begin(prover, place, &least)).collect();
    let mut inquiries = Inquiries { prover, all, hunt: None };
    inquiries.decide();
    inquiries.prover.fuel = inquiries.prover.fuel.min(Fuel::new(budget.steps() / 16));
    inquiries.shorten();
    let Inquiries { prover, all, .. } = inquiries;
    let needs_no_check = |it: &Inquiry<'_>| {
        it.status == Status::Proved { assumes: false } || it.written.longer_than.is_some()
    };
    let all_stand = all.iter().all(needs_no_check);
    found.extend(all.into_iter().filter_map(|inquiry| inquiry.report(prover, budget)));
    all_stand
}

fn begin<'p>(prover: &mut Prover<'p>, place: usize, least: &Wanted) -> Inquiry<'p> {
    let (written, mut states, mut wanted) =
        (&prover.template.never[place], Vec::new(), least.clone());
    written.condition.for_each_state_asked(&mut |state| states.push(state));
    let fidelity = if written.longer_than.is_some() { Fidelity::Timed } else { Fidelity::Untimed };
    for &state in &states {
        wanted.raise(&prover.influences, state, fidelity);
    }
    let is_ruled_out = is_ruled_out(prover.template, &written.condition);
    Inquiry {
        place,
        written,
        states,
        wanted,
        plan: Plan::Zones,
        status: if is_ruled_out { Status::Proved { assumes: false } } else { Status::Near },
        violation: None,
        guess: None,
        meets_loop: false,
    }
}

struct Inquiries<'a, 'p> {
    prover: &'a mut Prover<'p>,
    all: Vec<Inquiry<'p>>,
    hunt: Option<Hunt>,
}

/// The places in `never` that wait for each search. The smallest comes first.
type Agenda = BTreeMap<(Slice, Plan), Vec<usize>>;

impl Inquiries<'_, '_> {
    fn decide(&mut self) {
        self.sparing(2, |it| it.search_all(|it| it.status == Status::Near && it.is_undecided()));
        self.sparing(3, |it| it.hunt(Novelty::Value, FIRST_WALKS));
        self.sparing(3, |it| it.hunt(Novelty::Detail, FIRST_WALKS));
        for inquiry in
            self.all.iter_mut().filter(|it| it.status == Status::Stuck && it.guess.is_none())
        {
            inquiry.status = Status::Far;
        }
        self.sparing(1, |it| it.search_all(|it| it.status != Status::Stuck && it.is_undecided()));
        self.hunt(Novelty::Pair, LAST_WALKS);
    }

    /// The same searches, by the shortest ways, for as long as they are cheap.
    fn shorten(&mut self) {
        for inquiry in
            self.all.iter_mut().filter(|it| it.violation.is_some() && it.status != Status::Broken)
        {
            (inquiry.status, inquiry.plan) = (Status::Far, inquiry.plan.max(Plan::Shortest));
        }
        self.search_all(|it| it.violation.is_some() && it.status == Status::Far);
    }

    fn sparing(&mut self, quarters: u64, work: impl FnOnce(&mut Self)) {
        let spared = self.prover.fuel.split_off(quarters);
        work(self);
        self.prover.fuel.add(spared);
    }

    /// Searches for as long as any is open. Those that want the same slice share a search.
    fn search_all(&mut self, is_open: fn(&Inquiry<'_>) -> bool) {
        let (mut agenda, mut places) = (Agenda::new(), (0..self.all.len()).collect::<Vec<_>>());
        loop {
            places.retain(|&place| is_open(&self.all[place]));
            self.sparing(2, |it| it.enter(&places, &mut agenda));
            let Some(((slice, plan), alike)) = agenda.pop_first() else { return };
            self.sparing(if agenda.is_empty() { 0 } else { 2 }, |it| {
                it.search(&slice, plan, &alike);
            });
            places = alike;
        }
    }

    fn enter(&mut self, places: &[usize], agenda: &mut Agenda) {
        let mut wishes = Vec::new();
        for &place in places {
            let Inquiry { wanted, plan, written, .. } = &self.all[place];
            self.prover.fuel.spend(wanted.states.len() / 8);
            wishes.push(((wanted, *plan, written.longer_than.map(|_| place)), place));
        }
        wishes.arrange_by(|a, b| b.0.cmp(&a.0));
        let mut alike = Vec::new();
        for same in wishes.chunk_by(|a, b| a.0 == b.0) {
            let (wanted, plan, bound) = same[0].0;
            alike.push((
                wanted.clone(),
                plan,
                bound,
                same.iter().map(|it| it.1).collect::<Vec<_>>(),
            ));
        }
        for (wanted, plan, bound, places) in alike {
            let (ignored, Prover { influences, fuel, bulk, .. }) =
                (self.ignored(&places), &mut *self.prover);
            match wanted.slice(influences, &ignored, || fuel.spend(2 * *bulk)) {
                Some(mut slice) => {
                    let refinement = Refinement::new(
                        self.prover,
                        &slice,
                        &self.all[places[0]].written.condition,
                    );
                    (slice.is_tentative, slice.bound) =
                        (refinement.with_fewer_guesses().is_some(), bound);
                    agenda.entry((slice, plan)).or_default().extend(places);
                }
                None => places.into_iter().for_each(|place| self.all[place].status = Status::Stuck),
            }
        }
    }

    /// What follows a way out cannot matter if it never comes back, and the conditions need states that it has left.
    fn ignored(&self, places: &[usize]) -> Vec<TransitionId> {
        let alike = || places.iter().map(|&place| &self.all[place]);
        let needs_states = |it: &Inquiry<'_>| {
            holds(&it.written.condition, &|_| Some(false), &|_| None) == Some(false)
        };
        if !self.prover.fuel.is_left()
            || !self.prover.influences.divides()
            || !alike().all(needs_states)
        {
            return Vec::new();
        }
        let mut states = Vec::new();
        alike().for_each(|it| states.extend_from_slice(&it.states));
        exits::one_way(self.prover.template, &states)
    }

    fn search(&mut self, slice: &Slice, plan: Plan, places: &[usize]) {
        let (all, mut hits) = (&self.all, vec![None; places.len()]);
        let mut sought: Vec<_> = (0..places.len()).collect();
        let graph = self.prover.explore_until(slice, plan, &mut |graph, at, fuel| {
            let active = graph.is_active(at);
            fuel.spend(8 * price::QUERY + sought.len() * 3 * price::INSTRUCTION);
            sought.retain(|&it| {
                hits[it] =
                    (holds_at(&all[places[it]], graph, at, &active) != Some(false)).then_some(at);
                hits[it].is_none()
            });
            sought.is_empty()
        });
        for (&place, &hit) in places.iter().zip(&hits) {
            let inquiry = &mut self.all[place];
            (inquiry.guess, inquiry.wanted.states) = (None, slice.states.to_vec());
            inquiry.meets_loop =
                graph.as_ref().is_some_and(|it| it.moves.iter().any(|it| it.cycle.is_some()));
            match (&graph, hit) {
                (Some(graph), Some(at)) => self.examine(place, graph, at),
                (Some(graph), None) if graph.is_complete => {
                    let proved = Status::Proved { assumes: graph.assumes };
                    inquiry.status =
                        if inquiry.violation.is_some() { Status::Broken } else { proved };
                }
                // A call went on for too long to try every way, which less guessing may cure.
                (Some(_), None) if self.prover.fuel.is_left() => self.refine(place, slice, &|it| {
                    if slice.is_tentative { it.with_fewer_guesses() } else { it.after(None) }
                }),
                _ => inquiry.status = Status::Stuck,
            }
        }
    }

    /// Finds out whether the way to a place where a condition seems to hold is real.
    fn examine(&mut self, place: usize, graph: &Graph, at: usize) {
        let (way_in, slice) = (graph.places[at].way_in, &graph.slice);
        let ((caveat, length), plan) = (graph.moves[way_in].rank, self.all[place].plan);
        let is_nearest = plan.finds_shortest() || graph.clocks() == 0;
        let timed = self
            .prover
            .reserve
            .is_left()
            .then(|| self.prover.time(graph, &graph.way_to(way_in)))
            .flatten();
        let is_real =
            timed.as_ref().is_some_and(|it| self.confirm(place, &script(it), !is_nearest));
        let condition = &self.all[place].written.condition;
        let is_exact = Refinement::new(self.prover, slice, condition).lacks_nothing();
        self.prover.reserve.spend(self.prover.bulk);
        let is_sure =
            is_exact && holds_at(&self.all[place], graph, at, &graph.is_active(at)) == Some(true);
        let trace = timed
            .as_ref()
            .filter(|_| !is_real)
            .and_then(|it| self.prover.trace(&script(it), caveat));
        // What no script can bring about is taken on the slice's word.
        let is_lucky = is_sure && caveat.is_some_and(|it| it != Caveat::Expression);
        if let Some(trace) = trace.clone().filter(|_| is_lucky) {
            let states = self.prover.listing(&self.prover.innermost(graph, at));
            self.all[place].note(trace, states);
        }
        let inquiry = &mut self.all[place];
        if let Some((best, _)) = &inquiry.violation {
            let is_best = is_nearest
                && (best.caveat.filter(|&it| it != Caveat::Unwritable), best.length())
                    <= (caveat, length);
            if is_best || (is_real || is_lucky) && plan != Plan::Shortest {
                inquiry.status =
                    if is_best || plan == Plan::Ticks { Status::Broken } else { Status::Far };
                return;
            }
        }
        let is_expected = |it: TransitionId| {
            let transition = graph.interpreter.chart().template().transition(it);
            slice.links.tried[it.index()] || transition.domain().is_some_and(|it| slice.moves(it))
        };
        let divergence =
            timed.as_ref().and_then(|it| self.prover.divergence(graph, it, &is_expected));
        self.refine(place, slice, &|it| it.after(divergence.as_ref()));
        let inquiry = &mut self.all[place];
        if inquiry.status == Status::Stuck && (caveat == Some(Caveat::Expression) || !is_sure) {
            inquiry.guess = trace.map(|mut trace| {
                trace.caveat = Some(Caveat::Expression);
                trace
            });
        } else if inquiry.status == Status::Stuck && plan != Plan::Ticks {
            // A paused delay can make a zone too wide.
            (inquiry.status, inquiry.plan) = (Status::Far, Plan::Ticks);
        }
    }

    fn refine(
        &mut self,
        place: usize,
        slice: &Slice,
        how: &dyn Fn(Refinement<'_, '_>) -> Option<Wanted>,
    ) {
        let inquiry = &mut self.all[place];
        self.prover.fuel.spend(self.prover.bulk);
        let Some(wanted) = how(Refinement::new(self.prover, slice, &inquiry.written.condition))
        else {
            inquiry.status = Status::Stuck;
            return;
        };
        let hidden = |it: &Wanted| it.states.iter().filter(|&&it| it == Fidelity::Hidden).count();
        if hidden(&wanted) < hidden(&inquiry.wanted) {
            inquiry.status = Status::Far;
        }
        inquiry.wanted = wanted;
    }

    /// Plays a script, and notes the violation if it leads to one.
    fn confirm(&mut self, place: usize, script: &[Stimulus], may_shrink: bool) -> bool {
        let (template, goal) = (self.prover.template, Goal::Broken(place));
        let outcome = self.prover.play_from_reserve(|player| {
            let reached = player.reach(script, goal)?;
            let (script, game) = if may_shrink { player.shrink(reached, goal) } else { reached };
            Some((script, player.active(&game), game))
        });
        let Some((script, active, Game { caveat, .. })) = outcome else { return false };
        let Some(trace) = self.prover.trace(&script, caveat) else { return false };
        let is_shown = |it: &fsm_core::StateId| {
            active[it.index()]
                && template.kind(*it) == NodeKind::Leaf
                && !self.all[place].wanted.is_hidden(*it)
        };
        let mut leaves: Vec<_> = template.state_ids().filter(is_shown).collect();
        if leaves.is_empty() {
            leaves.extend(
                template
                    .state_ids()
                    .filter(|&it| active[it.index()] && template.kind(it) == NodeKind::Leaf),
            );
        }
        self.prover.reserve.spend(template.states.len());
        self.all[place].note(trace, self.prover.listing(&leaves));
        true
    }

    fn hunt(&mut self, least: Novelty, walks: usize) {
        let goals: Vec<_> = self
            .all
            .iter()
            .filter(|it| it.is_undecided())
            .map(|it| Goal::Broken(it.place))
            .collect();
        if goals.is_empty() {
            return;
        }
        let hunt = &mut self.hunt;
        self.prover.play(|player| {
            match hunt {
                Some(hunt) => hunt.goals.retain(|it| goals.contains(it)),
                None => *hunt = Hunt::new(player, goals),
            }
            let hunt = hunt.as_mut()?;
            hunt.spread(player, least).and_then(|()| hunt.wander(player, walks))
        });
        for (goal, script) in
            self.hunt.as_mut().map(|it| std::mem::take(&mut it.found)).unwrap_or_default()
        {
            if let Goal::Broken(place) = goal {
                self.confirm(place, &script, true);
            }
        }
    }
}

/// Nothing, if that depends on a variable that the graph does not have. A machine that has faulted is not at rest.
fn holds_at(inquiry: &Inquiry<'_>, graph: &Graph, at: usize, active: &[bool]) -> Option<bool> {
    let (configuration, template) = (graph.configuration(at), graph.interpreter.chart().template());
    if configuration.status.fault().is_some()
        || graph.slice.bound.is_some() && !has_overrun(&configuration.words)
    {
        return Some(false);
    }
    let (condition, variables) = (&inquiry.written.condition, &graph.slice.variables);
    graph
        .view(at, |view| holds_in(template, condition, (view, variables), &|it| active[it.index()]))
}
