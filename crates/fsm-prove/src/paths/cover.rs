//! Finding ways to fire every transition.

use std::cmp::Reverse;

use fsm_core::TransitionId;
use fsm_template::sort::Arrange;

use super::path::{Path, Paths, TransitionInfo};
use crate::play::hunt::Hunt;
use crate::play::novelty::Novelty;
use crate::play::player::Goal;
use crate::play::script::Stimulus;
use crate::prover::Prover;
use crate::search::graph::Graph;
use crate::search::plan::Plan;
use crate::slicing::slice::Slice;
use crate::witness::is_guess;

/// The most random walks.
const WALKS: usize = 2_000;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Fate {
    Undecided,
    Impossible,
    Covered,
}

pub(super) struct Cover {
    /// By transition.
    fates: Vec<Fate>,
    /// Each with the transition that it is the way to.
    paths: Vec<(TransitionId, Path)>,
    /// Ways that may not be real, for where nothing better is found.
    guesses: Vec<(TransitionId, Path)>,
}

impl Cover {
    pub(super) fn find(prover: &mut Prover<'_>) -> Self {
        let fates = vec![Fate::Undecided; prover.template.transitions.len()];
        let mut cover = Self { fates, paths: Vec::new(), guesses: Vec::new() };
        let spared = prover.reserve.split_off(2);
        prover.sparing(2, |prover| cover.add_slices(prover));
        prover.reserve.add(spared);
        cover.hunt(prover);
        for (id, path) in std::mem::take(&mut cover.guesses) {
            if cover.fates[id.index()] == Fate::Undecided {
                cover.add(id, path);
            }
        }
        cover
    }

    fn add(&mut self, id: TransitionId, path: Path) {
        path.covers.iter().for_each(|&id| self.fates[id] = Fate::Covered);
        self.paths.push((id, path));
    }

    /// Plays the machine, for what the searches have left.
    fn hunt(&mut self, prover: &mut Prover<'_>) {
        let open = self.open(prover, &Slice::whole(prover.template)).collect::<Vec<_>>();
        let firsts = open.into_iter().map(Goal::Fired).collect::<Vec<_>>();
        if firsts.is_empty() {
            return;
        }
        let found = prover.play(|player| {
            let mut hunt = Hunt::new(player, firsts)?;
            let spared = player.fuel.split_off(2);
            hunt.spread(player, Novelty::Detail);
            player.fuel.add(spared);
            hunt.wander(player, WALKS);
            Some(hunt.found)
        });
        // The longest cover others on their way.
        for (goal, script) in found.unwrap_or_default().into_iter().rev() {
            if let Goal::Fired(id) = goal
                && self.fates[id.index()] == Fate::Undecided
                && let Some(path) = played(prover, &script, goal)
            {
                self.add(id, path);
            }
        }
    }

    fn add_slices(&mut self, prover: &mut Prover<'_>) {
        let slices = prover.slices();
        let is_divided = slices.iter().any(|slice| !slice.is_whole());
        prover.share(slices, |prover, slice| self.add_slice(prover, &slice));
        // A loop in one slice can cut short the ways of another.
        if is_divided && self.fates.contains(&Fate::Undecided) {
            self.add_slice(prover, &Slice::whole(prover.template));
        }
    }

    /// The first search is the likeliest to finish, but with clocks its ways are a last resort.
    fn add_slice(&mut self, prover: &mut Prover<'_>, slice: &Slice) {
        let Some(first) = prover.explore(slice, Plan::Zones) else { return };
        self.rule_out(prover, &first);
        for plan in [Plan::Shortest, Plan::Ticks].into_iter().filter(|_| first.clocks() > 0) {
            if self.open(prover, slice).next().is_some()
                && let Some(graph) = prover.explore(slice, plan)
            {
                self.rule_out(prover, &graph);
                self.add_ways(prover, &graph, true);
            }
        }
        self.add_ways(prover, &first, false);
    }

    fn open(&self, prover: &Prover<'_>, slice: &Slice) -> impl Iterator<Item = TransitionId> {
        let template = prover.template;
        template.transition_ids().filter(move |&id| {
            self.fates[id.index()] == Fate::Undecided && slice.moves(template.transition(id).source)
        })
    }

    fn rule_out(&mut self, prover: &Prover<'_>, graph: &Graph) {
        if graph.is_complete {
            let firsts = first_moves(graph, self.fates.len());
            let open = self.open(prover, &graph.slice);
            for id in open.filter(|id| firsts[id.index()].is_none()).collect::<Vec<_>>() {
                self.fates[id.index()] = Fate::Impossible;
            }
        }
    }

    /// Takes the longest first, since it covers the transitions on its way. One that has a caveat is
    /// only taken for what no script covers.
    fn add_ways(&mut self, prover: &mut Prover<'_>, graph: &Graph, only_best: bool) {
        let firsts = first_moves(graph, self.fates.len());
        let open = self.open(prover, &graph.slice);
        let mut lasts: Vec<_> = open.filter_map(|id| Some((id, firsts[id.index()]?))).collect();
        lasts.arrange_by_key(|&(_, last)| {
            let step = &graph.moves[last];
            (step.rank.0, Reverse((step.rank.1, graph.fired[step.fired].len())))
        });
        for (id, last) in lasts {
            let (caveat, length) = graph.moves[last].rank;
            let is_best =
                |it: &Path| it.trace.length() == length && (caveat.is_none() || graph.is_complete);
            if self.fates[id.index()] == Fate::Undecided
                && let Some(path) = path(prover, graph, last).filter(|it| !only_best || is_best(it))
            {
                if !is_guess(&path.trace) {
                    self.add(id, path);
                } else if prover.expressions.leaves_out_behaviors() {
                    self.guesses.push((id, path));
                }
            }
        }
    }

    pub(super) fn into_paths(mut self, transitions: Vec<TransitionInfo>) -> Paths {
        let having = |fate| (0..self.fates.len()).filter(|&it| self.fates[it] == fate).collect();
        let (impossible, undecided) = (having(Fate::Impossible), having(Fate::Undecided));
        self.drop_needless();
        self.paths.arrange_by_key(|&(id, _)| id);
        let paths = self.paths.into_iter().map(|(_, path)| path).collect();
        Paths { paths, transitions, impossible, undecided }
    }

    /// Drops each path that fires nothing but what others do, unless it is a script and they are not.
    fn drop_needless(&mut self) {
        let (mut by_any, mut by_scripts) = (vec![0; self.fates.len()], vec![0; self.fates.len()]);
        let count = |path: &Path, by_any: &mut [isize], by_scripts: &mut [isize], change| {
            for &id in &path.covers {
                by_any[id] += change;
                by_scripts[id] += if path.trace.caveat.is_none() { change } else { 0 };
            }
        };
        self.paths.iter().for_each(|(_, path)| count(path, &mut by_any, &mut by_scripts, 1));
        self.paths.retain(|(_, path)| {
            let counts = if path.trace.caveat.is_none() { &by_scripts } else { &by_any };
            let is_needed = path.covers.iter().any(|&id| counts[id] == 1);
            if !is_needed {
                count(path, &mut by_any, &mut by_scripts, -1);
            }
            is_needed
        });
    }
}

/// For each transition, the move that fires it soonest.
fn first_moves(graph: &Graph, transitions: usize) -> Vec<Option<usize>> {
    let mut firsts: Vec<Option<usize>> = vec![None; transitions];
    for (index, step) in graph.moves.iter().enumerate() {
        for id in &graph.fired[step.fired] {
            if firsts[id.index()].is_none_or(|first| step.rank < graph.moves[first].rank) {
                firsts[id.index()] = Some(index);
            }
        }
    }
    firsts
}

fn path(prover: &mut Prover<'_>, graph: &Graph, last: usize) -> Option<Path> {
    let trace = prover.witness_to(graph, last)?;
    let mut covers = Vec::new();
    for step in graph.way_to(last) {
        covers.extend(graph.fired[graph.moves[step].fired].iter().map(|id| id.index()));
    }
    covers.arrange();
    covers.dedup();
    Some(Path { trace, covers })
}

fn played(prover: &mut Prover<'_>, script: &[Stimulus], goal: Goal) -> Option<Path> {
    let (script, caveat, mut covers) = prover.play_from_reserve(|player| {
        let reached = player.reach(script, goal)?;
        let spared = player.fuel.split_off(2);
        let (script, _) = player.shrink(reached, goal);
        player.fuel.add(spared);
        let mut game = player.start()?;
        let mut covers = player.fired.clone();
        for &action in &script {
            covers.extend(player.fired_by(&mut game, action)?);
        }
        Some((script, game.caveat, covers))
    })?;
    covers.arrange();
    covers.dedup();
    Some(Path {
        trace: prover.trace(&script, caveat)?,
        covers: covers.into_iter().map(TransitionId::index).collect(),
    })
}
