//! Dijkstra's search over configurations and zones, by the number of signals and ticks.

use std::collections::BTreeMap;

use fsm_core::SignalId;
use fsm_template::ast::Trigger;
use fsm_template::{Caveat, Fidelity};

use super::call::{Call, is_timing};
use super::graph::{Graph, Move, MoveKind, Place, Rank};
use super::plan::Plan;
use super::zone::{LENGTH, Zone};
use crate::fuel::{Fuel, price};
use crate::signals::heard;

/// With more ways through one call than this, it is cheaper to keep what is being guessed.
const MOST_GUESSED_WAYS: usize = 256;
/// One that does not settle takes far longer, and counts as this many.
const WAYS_IN_A_LOOP: usize = 64;
/// So many of those are not worth trying, even if whole regions have to be added instead.
const MOST_GUESSED_LOOPS: usize = 32;

/// Is told of the first place of each configuration, and may end the search.
pub(crate) type IsEnough<'a> = &'a mut dyn FnMut(&Graph, usize, &mut Fuel) -> bool;

pub(crate) struct Search<'a> {
    graph: Graph,
    plan: Plan,
    call: Call<'a>,
    fuel: &'a mut Fuel,
    /// Where the latest move leads.
    zone: Zone,
    /// The places that moves have led to. A move always leads to a later rank.
    waiting: BTreeMap<Rank, Vec<Place>>,
    /// The signals that hidden states may take.
    hidden_signals: Vec<SignalId>,
    has_hidden: bool,
    is_partial: bool,
}

impl<'a> Search<'a> {
    pub(crate) fn new(graph: Graph, plan: Plan, call: Call<'a>, fuel: &'a mut Fuel) -> Self {
        let (zone, waiting) = (Zone::start(), BTreeMap::new());
        let transitions = graph.interpreter.chart().template().transitions.iter();
        let hidden = transitions
            .zip(&graph.slice.links.tried)
            .filter(|&(it, &is_tried)| is_tried && !graph.slice.moves(it.source));
        let hidden_signals = hidden
            .filter_map(
                |(it, _)| if let Trigger::Signal(it) = it.trigger { Some(it) } else { None },
            )
            .collect();
        let has_hidden = graph.slice.states.contains(&Fidelity::Hidden);
        Self {
            graph,
            plan,
            call,
            fuel,
            zone,
            waiting,
            hidden_signals,
            has_hidden,
            is_partial: false,
        }
    }

    pub(crate) fn run(mut self, is_enough: IsEnough<'_>) -> Graph {
        let mut goes_on = self.try_all(None, MoveKind::Start);
        while goes_on && let Some((_, places)) = self.waiting.pop_first() {
            goes_on = places.into_iter().all(|place| self.take_up(place, is_enough));
        }
        self.graph.is_complete = goes_on && !self.is_partial;
        self.graph
    }

    /// Adds a place and its moves, unless a known one includes it. Tells whether to go on.
    fn take_up(&mut self, place: Place, is_enough: IsEnough<'_>) -> bool {
        let (graph, index) = (&self.graph, self.graph.places.len());
        let known = including(
            graph,
            self.plan,
            (place.configuration, &place.zone),
            place.caveat,
            self.fuel,
        );
        self.graph.moves[place.way_in].to = known.or(Some(index));
        if known.is_some() {
            return self.fuel.is_left();
        }
        let alike = &mut self.graph.configurations[place.configuration].places;
        let is_first = alike.is_empty();
        alike.push(index);
        self.graph.places.push(place);
        !(is_first && is_enough(&self.graph, index, self.fuel)) && self.expand(index)
    }

    /// Tells whether the fuel lasted.
    fn expand(&mut self, place: usize) -> bool {
        let first = self.graph.moves.len();
        let lasted = self.calls(place).into_iter().all(|kind| self.try_all(Some(place), kind));
        self.graph.places[place].moves = lasted.then_some(first..self.graph.moves.len());
        lasted
    }

    /// The calls that could do anything.
    fn calls(&mut self, place: usize) -> Vec<MoveKind> {
        let (graph, configuration) = (&self.graph, self.graph.configuration(place));
        if !configuration.status.is_running() {
            return Vec::new();
        }
        let (template, active) = (graph.interpreter.chart().template(), graph.active(place));
        let moving = active.into_iter().filter(|&state| graph.slice.moves(state));
        let signals = heard(template, moving, self.hidden_signals.clone(), self.fuel);
        let mut has_delay = graph.slice.bound.is_some() && is_timing(&configuration.words);
        let polls = graph.interpreter.waits(&configuration.words, |_, _| has_delay = true);
        // Nothing is known of what a hidden region waits for.
        let tick = (polls || has_delay || self.has_hidden).then_some(MoveKind::Tick);
        let stand_in = graph.slice.links.stand_in.map(|_| MoveKind::StandIn);
        let mut calls: Vec<_> = signals.iter().map(|&it| MoveKind::Signal(it)).collect();
        calls.extend(tick);
        calls.extend(stand_in);
        calls
    }

    /// Makes a call in every way that it can go. Tells whether that was finished.
    fn try_all(&mut self, from: Option<usize>, kind: MoveKind) -> bool {
        let (mut ways, mut loops) = (0, 0);
        while !self.guesses_too_much(ways, loops) {
            let graph = &self.graph;
            let before = from.map(|from| (graph.configuration(from), &graph.places[from].zone));
            if !self.call.make(before, kind, self.fuel) || !self.arrive(from, kind) {
                return false;
            }
            if !self.call.oracle.choices.advance() {
                return true;
            }
            ways += 1;
            loops += usize::from(self.call.status.fault().is_some());
        }
        false
    }

    /// Whether a slice that keeps more would be cheaper, going by the ways of one call and those of them that do not settle.
    fn guesses_too_much(&self, ways: usize, loops: usize) -> bool {
        if self.graph.slice.is_tentative {
            self.is_partial || ways + loops * WAYS_IN_A_LOOP >= MOST_GUESSED_WAYS
        } else {
            self.has_hidden && loops >= MOST_GUESSED_LOOPS
        }
    }

    /// Files the outcome of a call. Tells whether the fuel lasted.
    fn arrive(&mut self, from: Option<usize>, mut kind: MoveKind) -> bool {
        self.graph.assumes |= self.call.oracle.answers.assumes;
        let (call, before) = (&mut self.call, from.map(|from| self.graph.configuration(from)));
        self.is_partial |= call.oracle.answers.is_partial;
        // A signal that is kept fires nothing, but changes the words.
        if matches!(kind, MoveKind::Signal(_))
            && call.fired.is_empty()
            && before.is_some_and(|before| before.words == call.words)
        {
            return true;
        }
        self.fuel.spend(call.number_clocks(before));
        // One tick can take this much, with a delay on each clock.
        if !self.fuel.covers(call.origins.len().saturating_pow(3)) {
            return false;
        }
        if let Some(before) = before
            && matches!(kind, MoveKind::Tick)
            && self.plan != Plan::Ticks
            && call.status.is_running()
            && before.words == call.words
            && call.keeps_clocks()
        {
            kind = MoveKind::Wait;
            let (zone, bounds) = (&mut call.oracle.zone, &call.oracle.answers.bounds);
            zone.let_run(&before.runs);
            for &bound in bounds {
                _ = zone.restrict(bound);
            }
            self.fuel.spend(zone.area() * (1 + bounds.len()));
        }
        let configuration = self.configuration();
        self.enter_zone(configuration);
        self.add_move(from, kind, configuration);
        self.fuel.is_left()
    }

    /// The one that the call ended in.
    fn configuration(&mut self) -> usize {
        let (known, call) = (&mut self.graph.configurations, &self.call);
        known.find(&call.words, call.status).unwrap_or_else(|| {
            self.fuel.spend(price::PLACE + call.words.len());
            known.add(call.configuration())
        })
    }

    fn enter_zone(&mut self, configuration: usize) {
        let (zone, origins) = (&mut self.zone, &self.call.origins[..]);
        zone.select(&self.call.oracle.zone, origins);
        self.fuel.spend(3 * zone.area());
        if zone.widen(&self.graph.configurations[configuration].limits) {
            zone.close();
            self.fuel.spend(zone.area() * origins.len());
        }
    }

    fn add_move(&mut self, from: Option<usize>, kind: MoveKind, configuration: usize) {
        let (graph, call, answers) = (&mut self.graph, &self.call, &self.call.oracle.answers);
        let caveat = from.and_then(|from| graph.places[from].caveat).max(answers.caveat);
        let (way_in, rank) = (graph.moves.len(), (caveat, self.zone.least(LENGTH).cast_unsigned()));
        let to = including(graph, self.plan, (configuration, &self.zone), caveat, self.fuel);
        if to.is_none() {
            self.fuel.spend(price::PLACE);
            let place =
                Place { configuration, zone: self.zone.trimmed(), way_in, caveat, moves: None };
            self.waiting.entry(rank).or_default().push(place);
        }
        graph.moves.push(Move {
            from,
            to,
            kind,
            rank,
            caveat: answers.caveat,
            is_partial: answers.is_partial,
            conditions: graph.conditions.add(&answers.conditions),
            probes: graph.probes.add(&answers.probes),
            bounds: graph.bounds.add(&answers.bounds),
            fired: graph.fired.add(&call.fired),
            fault: call.status.fault(),
            cycle: call.cycle(),
            origins: graph.origins.add(&call.origins),
        });
    }
}

/// The newest known place that leaves nothing to be found from this one.
fn including(
    graph: &Graph,
    plan: Plan,
    (configuration, zone): (usize, &Zone),
    caveat: Option<Caveat>,
    fuel: &mut Fuel,
) -> Option<usize> {
    let (places, mut work) = (&*graph.places, 0);
    let found = graph.configurations[configuration].places.iter().rfind(|&&known| {
        let minds_length = matches!(plan, Plan::Shortest) && places[known].caveat == caveat;
        let (includes, compared) = places[known].zone.includes(zone, minds_length);
        work += 3 + compared / 2;
        includes
    });
    fuel.spend(work);
    found.copied()
}
