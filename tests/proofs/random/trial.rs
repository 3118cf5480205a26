//! Holds what exploring says of one case to what brute force finds.

use std::collections::{BTreeMap, BTreeSet};

use fsm_runtime::Status;
use fsm_runtime::template::prove::{Budget, Paths, Step, Trace, paths, validate_within};
use fsm_runtime::template::{Diagnostic, Diagnostics, Rule, Span};

use super::brute::{Brute, Node};
use super::case::Case;
use crate::game::Game;
use crate::text::parse;

const PLENTY: Budget = Budget::new(5_000_000);

/// Gives the kinds of verdict that were compared.
pub(crate) fn compare(seed: u64) -> BTreeSet<&'static str> {
    let case = Case::new(seed);
    let (text, template) = (case.text(), parse(&case.text()));
    let start = Game::start(&template);
    let Some(brute) = Brute::explore(&case, &start) else { return BTreeSet::new() };
    let (found, paths) = (validate_within(&template, PLENTY), paths(&template, PLENTY).unwrap());
    let about = format!("seed {seed}:\n{text}\n{found}");
    let trial = Trial { case: &case, start, brute, found, paths, about };
    trial.check_paths();
    trial.check_loops();
    trial.check_dead_transitions();
    trial.check_deadlock();
    trial.check_flicker();
    let warnings = trial.found.iter().filter(|it| it.trace.is_some()).map(|it| it.rule.id());
    let invariants = (0..case.never.len()).flat_map(|index| trial.check_invariant(index));
    let clean = trial.is_plain().then_some("plain");
    warnings.chain(invariants.copied()).chain(clean).chain(["compared"]).collect()
}

struct Trial<'a> {
    case: &'a Case,
    start: Game,
    brute: Brute<'a>,
    found: Diagnostics,
    paths: Paths,
    about: String,
}

impl Trial<'_> {
    #[track_caller]
    fn require(&self, is_met: bool, what: &str) {
        assert!(is_met, "{what}, in {}", self.about);
    }

    fn reports(&self, rule: Rule) -> impl Iterator<Item = &Diagnostic> {
        self.found.iter().filter(move |it| it.rule == rule)
    }

    /// The reports that have a script, each with the game after it.
    fn replays(&self, rule: Rule) -> impl Iterator<Item = (&Diagnostic, Game)> {
        let scripted = self.reports(rule).filter(|it| trace(it).caveat.is_none());
        scripted.map(|it| (it, self.start.after(trace(it))))
    }

    /// Whether nothing could excuse a missing warning: no other finding, and no action that could
    /// change a condition.
    fn is_plain(&self) -> bool {
        let excuses = [
            Rule::UnreachableState,
            Rule::ShadowedTransition,
            Rule::NoPathToFinal,
            Rule::FinalHasTransitions,
            Rule::RefiringTransition,
            Rule::SignalLoop,
        ];
        let has_caveat = self.paths.paths.iter().any(|path| path.trace.caveat.is_some());
        !self.found.iter().any(|it| excuses.contains(&it.rule))
            && !has_caveat
            && !self.case.has_commands()
    }

    fn transition_at(&self, span: &Span) -> usize {
        self.paths.transitions.iter().position(|it| it.span.location() == span.location()).unwrap()
    }

    /// For each transition that fires after the start, the fewest calls that it takes.
    fn fired(&self) -> BTreeMap<usize, u64> {
        let mut fired = BTreeMap::new();
        for node in &self.brute.nodes {
            for &transition in node.edges.iter().flat_map(|edge| &edge.fired) {
                fired.entry(transition).or_insert(node.distance + 1);
            }
        }
        fired
    }

    fn check_invariant(&self, index: usize) -> &'static [&'static str] {
        let never = &self.case.never[index];
        let is_here = |it: &&Diagnostic| {
            it.location().is_some_and(|at| at.to_string().contains(&format!(":{}:", index + 2)))
        };
        let holds = |game: &Game| game.machine.fault().is_none() && never.holds(game);
        let nearest = self.brute.nodes.iter().find(|node| holds(&node.game));
        let reported = self.reports(Rule::InvariantViolated).find(is_here).map(trace);
        let script = reported.filter(|trace| trace.caveat.is_none());
        self.require(self.reports(Rule::Unproven).next().is_none(), "undecided");
        let (length, shortest) = (script.map(Trace::length), nearest.map(|node| node.distance));
        self.require(length == shortest, &format!("{never} takes {shortest:?}, not {length:?}"));
        self.require(script.is_none_or(|it| holds(&self.start.after(it))), "a script goes astray");
        match (reported, shortest) {
            (None, _) => &["holds"],
            (_, None) => &["violated with a caveat"],
            (_, Some(0..4)) => &["violated"],
            _ => &["violated", "violated later"],
        }
    }

    fn check_paths(&self) {
        let (fired, Paths { paths, impossible, undecided, .. }) = (self.fired(), &self.paths);
        let scripts = || paths.iter().filter(|path| path.trace.caveat.is_none());
        let mut covered = BTreeSet::new();
        for path in scripts() {
            let seen = self.start.clone().play(&path.trace.steps);
            let mut unseen = path.covers.iter().filter(|it| !seen.contains(it));
            self.require(unseen.all(|it| self.fires_at_start(*it)), "a path falls short");
            let is_shortest = |it| fired.get(it) == Some(&path.trace.length());
            let is_shortest = path.trace.length() == 0 || path.covers.iter().any(is_shortest);
            self.require(is_shortest, &format!("{path:?} is not the shortest"));
            covered.extend(path.covers.iter().copied());
        }
        self.require(undecided.is_empty(), &format!("{undecided:?} are undecided"));
        self.require(fired.keys().all(|it| covered.contains(it)), "a transition has no script");
        self.require(!impossible.iter().any(|it| fired.contains_key(it)), "the impossible fires");
    }

    /// Whether it could, since no observer is there to see.
    fn fires_at_start(&self, transition: usize) -> bool {
        let label = &self.paths.transitions[transition].label;
        label.starts_with("done") || self.case.raised().any(|signal| label.contains(signal))
    }

    fn check_loops(&self) {
        for (_, game) in self.replays(Rule::SignalLoop) {
            self.require(game.machine.fault().is_some(), "a loop settles");
        }
        let faults = self.brute.nodes.iter().any(|node| node.game.machine.fault().is_some());
        self.require(!faults || self.replays(Rule::SignalLoop).count() > 0, "a loop was missed");
    }

    fn check_dead_transitions(&self) {
        let reported = self.reports(Rule::DeadTransition).map(|it| self.transition_at(&it.span));
        let (reported, fired): (BTreeSet<_>, _) = (reported.collect(), self.fired());
        self.require(!reported.iter().any(|it| fired.contains_key(it)), "a dead transition fires");
        for (index, info) in self.paths.transitions.iter().enumerate().filter(|_| self.is_plain()) {
            let is_tried =
                |node: &Node| info.from.as_ref().is_none_or(|it| node.game.machine.is_in(it));
            let is_dead =
                self.paths.impossible.contains(&index) && self.brute.nodes.iter().any(is_tried);
            self.require(!is_dead || reported.contains(&index), &format!("{info} is dead"));
        }
    }

    fn check_deadlock(&self) {
        let must_end = !self.case.endless;
        let leaves = |&it: &usize| {
            let info = &self.paths.transitions[it];
            !info.to.is_empty() || info.to_string().contains("(pop)")
        };
        let gets_out = self.brute.leading_to(|node| {
            node.game.machine.status() != Status::Running
                || !must_end && node.edges.iter().flat_map(|edge| &edge.fired).any(leaves)
        });
        for (_, game) in self.replays(Rule::Deadlock) {
            self.require(!gets_out[self.brute.find(&game)], "a deadlock has a way out");
        }
        let can_move = (0..self.paths.transitions.len()).any(|it| leaves(&it));
        let is_due =
            self.is_plain() && can_move && gets_out.contains(&false) && !self.case.lingers();
        self.require(!is_due || self.reports(Rule::Deadlock).count() == 1, "a deadlock was missed");
    }

    fn check_flicker(&self) {
        let mut reported = BTreeSet::new();
        for flicker in self.reports(Rule::Flicker) {
            let spans = [&flicker.span, flicker.related().next().unwrap().0];
            let [there, back] = spans.map(|span| self.transition_at(span));
            reported.extend([[there, back], [back, there]]);
            let is_real = trace(flicker).caveat.is_some()
                || self.ends_in_swaps(trace(flicker), [there, back]);
            self.require(is_real, "a flicker does not swap");
        }
        for pair in self
            .flickers()
            .into_iter()
            .filter(|_| self.reports(Rule::SignalLoop).count() == 0 && !self.case.has_commands())
        {
            self.require(reported.contains(&pair), &format!("the flicker of {pair:?} was missed"));
        }
    }

    fn ends_in_swaps(&self, trace: &Trace, pair: [usize; 2]) -> bool {
        let singly = |step: &Step| match *step {
            Step::Tick(count) => (0..count).map(|_| Step::Tick(1)).collect(),
            _ => vec![step.clone()],
        };
        let (mut game, mut fired) = (self.start.clone(), Vec::new());
        for step in trace.steps.iter().flat_map(singly) {
            let now = game.play(std::slice::from_ref(&step));
            fired.extend(matches!(step, Step::Tick(_) | Step::Emit(_)).then_some(now));
        }
        let mut lasts = fired.iter().rev().zip(pair.into_iter().rev().cycle()).take(4);
        fired.len() >= 4 && lasts.all(|(fired, transition)| fired.contains(&transition))
    }

    /// The pairs with the same guard that swap their states on four ticks in a row.
    fn flickers(&self) -> BTreeSet<[usize; 2]> {
        let infos = &self.paths.transitions;
        let is_guarded =
            |&it: &usize| infos[it].label.contains("test:") && infos[it].label.starts_with('[');
        let guarded: Vec<_> = (0..infos.len()).filter(is_guarded).collect();
        let pairs =
            guarded.iter().flat_map(|&there| guarded.iter().map(move |&back| [there, back]));
        let alike = pairs.filter(|&[there, back]| infos[there].label == infos[back].label);
        let starts =
            || (0..self.brute.nodes.len()).flat_map(|node| (0..4).map(move |bits| (node, bits)));
        alike
            .filter(|&pair| starts().any(|(node, bits)| self.swaps(node, bits, pair).is_some()))
            .collect()
    }

    fn swaps(&self, node: usize, bits: usize, [a, b]: [usize; 2]) -> Option<usize> {
        [[a, b], [b, a], [a, b], [b, a]].into_iter().try_fold(node, |node, pair| {
            let edge = self.brute.nodes[node].edges.iter().find(|it| it.tick == Some(bits))?;
            let machine = &self.brute.nodes[edge.to].game.machine;
            let is_in = |it: usize| {
                self.paths.transitions[it].from.as_ref().is_none_or(|it| machine.is_in(it))
            };
            (edge.fired.contains(&pair[0]) && !is_in(pair[0]) && is_in(pair[1])).then_some(edge.to)
        })
    }
}

fn trace(diagnostic: &Diagnostic) -> &Trace {
    diagnostic.trace.as_ref().unwrap()
}
