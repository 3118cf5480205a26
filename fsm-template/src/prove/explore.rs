//! Dijkstra's search over configurations and zones, by the number of signals and ticks.

use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;

use fsm_core::{Stamp, Status, Taken, Trail, Witnesses};

use super::Caveat;
use super::graph::{Graph, Kind, Move, Place};
use super::oracle::{Choices, Conditions, Oracle};
use super::zone::{LENGTH, ZERO, Zone};
use crate::ast::Trigger;
use crate::interpret::Scratch;

/// The tick at which every call is made. A running clock holds this less its place in the zone, and
/// so a paused one holds that place itself.
const NOW: u64 = Stamp::MAX_ELAPSED;

/// How time is treated.
#[derive(Clone, Copy, Debug)]
pub(super) struct Plan {
    /// The shortest delay that is taken to be due at any time.
    unknown: u64,
    /// Whether a wait is one move.
    skips: bool,
    /// Whether a shorter way to the same readings is explored too.
    minds_length: bool,
}

impl Plan {
    /// It finds all that can happen, and with paused delays perhaps more.
    pub(super) const ZONES: Self = Self { unknown: 1 << 32, skips: true, minds_length: false };
    /// The same, by the shortest ways.
    pub(super) const SHORTEST: Self = Self { minds_length: true, ..Self::ZONES };
    /// It finds all that could happen with any delays, and has no clocks to multiply its places.
    pub(super) const UNTIMED: Self = Self { unknown: 0, ..Self::ZONES };
    /// It finds exactly what can happen, a tick at a time.
    pub(super) const TICKS: Self = Self { skips: false, ..Self::ZONES };

    pub(super) fn finds_shortest(self) -> bool {
        self.minds_length || !self.skips
    }
}

pub(super) struct Search<'a> {
    graph: Graph,
    plan: Plan,
    conditions: &'a Conditions,
    fuel: &'a mut u64,
    scratch: Scratch,
    /// The places that moves have led to, by the order in which they are taken up.
    waiting: BTreeMap<(Option<Caveat>, i64, usize), Place>,
    by_words: HashMap<(Rc<[u64]>, Status), Vec<usize>>,
}

impl<'a> Search<'a> {
    pub(super) fn new(
        graph: Graph,
        plan: Plan,
        conditions: &'a Conditions,
        fuel: &'a mut u64,
    ) -> Self {
        let (scratch, waiting, by_words) =
            (graph.interpreter.scratch(), BTreeMap::new(), HashMap::new());
        Self { graph, plan, conditions, fuel, scratch, waiting, by_words }
    }

    /// `is_enough` sees the graph after each new place, and may end the search.
    pub(super) fn run(mut self, is_enough: &mut dyn FnMut(&Graph) -> bool) -> Graph {
        let mut goes_on = self.try_all(None, Kind::Start);
        while goes_on && let Some((_, place)) = self.waiting.pop_first() {
            goes_on = match self.settle(place) {
                Some(new) => !is_enough(&self.graph) && self.expand(new),
                None => *self.fuel > 0,
            };
        }
        self.graph.is_complete =
            goes_on && self.graph.moves.iter().all(|it| !it.answers.is_partial);
        self.graph
    }

    /// Adds a place, unless a known one includes it.
    fn settle(&mut self, place: Place) -> Option<usize> {
        let Graph { places, moves, .. } = &mut self.graph;
        let alike = self.by_words.entry((Rc::clone(&place.words), place.status)).or_default();
        *self.fuel = self.fuel.saturating_sub(alike.len() as u64 / 16);
        let includes = |known: &Place| {
            known.zone.includes(&place.zone, self.plan.minds_length && known.caveat == place.caveat)
        };
        let known = alike.iter().copied().rfind(|&known| includes(&places[known]));
        moves[place.way_in].to = known.or(Some(places.len()));
        known.is_none().then(|| {
            alike.push(places.len());
            places.push(place);
            places.len() - 1
        })
    }

    /// Tells whether the fuel lasted.
    fn expand(&mut self, index: usize) -> bool {
        let (graph, first) = (&self.graph, self.graph.moves.len());
        let (place, template) = (&graph.places[index], graph.interpreter.chart().template());
        let mut kinds = Vec::new();
        if place.status.is_running() {
            let states = graph.active(place).into_iter().filter(|&it| graph.slice.moves(it));
            let mut signals: Vec<_> = states
                .flat_map(|state| template.transitions_of(state))
                .filter_map(
                    |(_, it)| if let Trigger::Signal(id) = it.trigger { Some(id) } else { None },
                )
                .collect();
            signals.sort_unstable();
            signals.dedup();
            kinds.extend(signals.into_iter().map(Kind::Signal));
            let mut has_delay = false;
            let polls = graph.interpreter.waits(&place.words, |_, _| has_delay = true);
            kinds.extend((polls || has_delay).then_some(Kind::Tick));
        }
        let lasted = kinds.into_iter().all(|kind| self.try_all(Some(index), kind));
        self.graph.places[index].moves = lasted.then_some(first..self.graph.moves.len());
        lasted
    }

    /// Makes a call in every way that it can go. Tells whether the fuel lasted.
    fn try_all(&mut self, from: Option<usize>, kind: Kind) -> bool {
        let mut zone = from.map_or_else(Zone::start, |from| self.graph.places[from].zone.clone());
        zone.advance(&self.graph.clocks_in(from, kind));
        let mut choices = Choices::default();
        while *self.fuel > 0 {
            self.try_one(from, kind, &mut choices, zone.clone());
            if !choices.advance() {
                return true;
            }
        }
        false
    }

    fn try_one(&mut self, from: Option<usize>, kind: Kind, choices: &mut Choices, zone: Zone) {
        let (interpreter, before) =
            (&self.graph.interpreter, from.map(|it| &self.graph.places[it]));
        let mut words: Vec<_> =
            before.map_or_else(|| interpreter.blank(0).collect(), |it| it.words.to_vec());
        let (mut status, mut fired, trail) = (Status::Running, Vec::new(), Trail::default());
        let mut oracle = Oracle::new(self.conditions, choices, self.plan.unknown, zone);
        let observer = &mut |taken: Taken| fired.push(taken.transition);
        let witnesses = Witnesses { observer: Some(observer), trail: Some(&trail) };
        interpreter.run(
            (&mut words, &mut status),
            &mut self.scratch,
            kind.input(),
            NOW,
            &mut oracle,
            witnesses,
        );
        let Oracle { zone, mut answers, .. } = oracle;
        let work = fired.len() / 4 + words.len() / 64 + zone.size().pow(3) / 128;
        *self.fuel = self.fuel.saturating_sub(1 + work as u64);
        if from.is_none() && answers.conditions.iter().any(|&(_, answer)| answer) {
            answers.caveat = answers.caveat.max(Some(Caveat::AtStart));
        }
        fired.sort_unstable();
        fired.dedup();
        let cycle = status.fault().map(|_| trail.distinct().collect());
        let step = Move {
            from,
            to: None,
            kind,
            answers,
            fired,
            cycle,
            origins: vec![ZERO, LENGTH],
            rank: (None, 0),
        };
        self.arrive(step, words, status, zone);
    }

    fn arrive(&mut self, mut step: Move, mut words: Vec<u64>, status: Status, mut zone: Zone) {
        let before = step.from.map(|from| &self.graph.places[from]);
        let (runs, limits) = self.number_clocks(&mut words, before, &mut step.origins);
        let stays = status.is_running()
            && before.is_some_and(|before| *before.words == words)
            && step.origins.iter().copied().eq(0..step.origins.len());
        if stays && step.fired.is_empty() && step.kind != Kind::Tick {
            return;
        }
        if stays && step.kind == Kind::Tick && self.plan.skips {
            step.kind = Kind::Wait;
            zone.let_run(&runs);
            step.answers.bounds.iter().for_each(|&bound| _ = zone.restrict(bound));
        }
        let mut zone = zone.select(&step.origins);
        zone.widen(&limits);
        let caveat = before.and_then(|before| before.caveat).max(step.answers.caveat);
        let (way_in, length, words) = (self.graph.moves.len(), zone.least(LENGTH), words.into());
        let place = Place { words, status, zone, runs, limits, way_in, caveat, moves: None };
        self.waiting.insert((caveat, length, way_in), place);
        self.graph.moves.push(Move { rank: (caveat, length), ..step });
    }

    /// Gives a place in the new zone to each clock that a delay still depends on, and makes the
    /// others read as nothing. Returns what [`Place`] keeps of them.
    fn number_clocks(
        &self,
        words: &mut [u64],
        before: Option<&Place>,
        origins: &mut Vec<usize>,
    ) -> (Vec<bool>, Vec<i64>) {
        let (interpreter, mut waits) = (&self.graph.interpreter, Vec::new());
        interpreter.waits(words, |word, wait| {
            waits.extend((wait < self.plan.unknown).then_some((word, wait)));
        });
        let (mut runs, mut limits) = (vec![false, true], vec![0, 0]);
        for word in interpreter.clocks().filter(|&word| words[word] != 0).collect::<Vec<_>>() {
            let is_running = words[word] > NOW / 2;
            let origin = usize::try_from(words[word].min(NOW - words[word])).unwrap_or(ZERO);
            let limit = if is_running {
                waits.iter().filter(|it| it.0 == word).map(|it| it.1.cast_signed()).max()
            } else {
                before.map(|before| before.limits[origin])
            };
            let number = limit.map_or(ZERO, |limit| {
                origins.push(origin);
                runs.push(is_running);
                limits.push(limit);
                origins.len() - 1
            });
            words[word] = if is_running { NOW - number as u64 } else { number as u64 };
        }
        (runs, limits)
    }
}
