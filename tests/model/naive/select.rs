//! Which transitions fire.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::{Edge, Model, States};
use crate::chart::{Condition, Deferral, Effect, Expression, Id, Trigger, Value};
use crate::recorder::Recorder;
use crate::script::Sent;

impl<'a> Model<'a> {
    /// The transitions, and the terms of the first state that stopped a climb.
    pub(super) fn select_for_signal(
        &mut self,
        signal: Sent<'_>,
        host: &Recorder,
    ) -> (Vec<Edge>, Option<&'a Deferral>) {
        self.damage = signal.damage;
        let hears = |trigger: &Trigger| matches!(trigger, Trigger::On(name) if name == signal.name);
        self.climb(hears, Some(signal.name), host)
    }

    pub(super) fn climb(
        &mut self,
        hears: impl Fn(&Trigger) -> bool,
        signal: Option<&str>,
        host: &Recorder,
    ) -> (Vec<Edge>, Option<&'a Deferral>) {
        let (chart, mut answers, mut offered, mut stop) =
            (self.chart, BTreeMap::new(), Vec::new(), None);
        for leaf in self.leaves_among(&self.active) {
            for id in chart.lineage(leaf) {
                if let Some(edge) =
                    *answers.entry(id).or_insert_with(|| self.answer(id, &hears, host))
                {
                    offered.extend(Some(edge).filter(|edge| !offered.contains(edge)));
                    break;
                }
                if let Some(terms) = signal.and_then(|signal| self.deferral(id, signal)) {
                    stop.get_or_insert(terms);
                    break;
                }
            }
        }
        (self.without_conflicts(offered), stop)
    }

    fn without_conflicts(&self, offered: Vec<Edge>) -> Vec<Edge> {
        let mut chosen = Vec::new();
        for edge in offered {
            let clashes = |other: &Edge| !self.leaving(edge).is_disjoint(&self.leaving(*other));
            let beats = |other: &Edge| self.chart.is_inside(edge.0, other.0);
            if chosen.iter().all(|other| !clashes(other) || beats(other)) {
                chosen.retain(|other| !clashes(other));
                chosen.push(edge);
            }
        }
        chosen
    }

    pub(super) fn select_for_done(&mut self, id: Id, host: &Recorder) -> Vec<Edge> {
        if !self.active.contains(&id) || !self.is_complete(id) {
            return Vec::new();
        }
        Vec::from_iter(self.answer(id, |trigger| matches!(trigger, Trigger::Done), host))
    }

    fn answer(
        &mut self,
        id: Id,
        hears: impl Fn(&Trigger) -> bool,
        host: &Recorder,
    ) -> Option<Edge> {
        let mut edges = self.edges(id).into_iter();
        edges.find(|&edge| hears(&self.transition(edge).trigger) && self.is_allowed(edge, host))
    }

    pub(super) fn select_for_tick(&mut self, host: &Recorder) -> Vec<Edge> {
        let (mut chosen, mut leaving) = (Vec::new(), States::new());
        for id in &self.active - &self.entered_this_tick {
            let offers = if leaving.contains(&id) { Vec::new() } else { self.offers(id, host) };
            for edge in offers {
                if self.leaving(edge).is_disjoint(&leaving) {
                    leaving.extend(self.leaving(edge));
                    chosen.push(edge);
                }
            }
        }
        chosen
    }

    fn offers(&mut self, id: Id, host: &Recorder) -> Vec<Edge> {
        let edges = self.edges(id);
        let risen: Vec<_> = edges.iter().copied().filter(|&edge| self.sample(edge, host)).collect();
        let mut offers = Vec::new();
        for edge in edges {
            let is_polled = matches!(self.transition(edge).trigger, Trigger::When);
            let is_due = is_polled || risen.contains(&edge) || self.ticks_left(edge) == Some(0);
            if is_due && self.is_allowed(edge, host) {
                offers.push(edge);
                if !matches!(self.transition(edge).effect, Effect::Stay) {
                    break;
                }
            }
        }
        offers
    }

    /// Whether this is a `becomes` whose condition has turned true.
    fn sample(&mut self, edge: Edge, host: &Recorder) -> bool {
        let Trigger::Becomes(condition) = &self.transition(edge).trigger else { return false };
        if self.holds(edge.0, condition, host) {
            return self.held.insert(edge);
        }
        self.held.remove(&edge);
        false
    }

    pub(super) fn ticks_left(&self, edge: Edge) -> Option<u64> {
        let due = match (&self.transition(edge).trigger, self.fired_at.get(&edge)) {
            (Trigger::After(wait) | Trigger::Every(wait), None) => *wait.max(&1),
            (Trigger::Every(wait), Some(fired_at)) => fired_at + wait.max(&1),
            (Trigger::Computed { .. }, None) => self.delays[&edge],
            (Trigger::Computed { repeats: true, .. }, Some(fired_at)) => {
                fired_at + self.delays[&edge]
            }
            _ => return None,
        };
        Some(due.saturating_sub(self.ages[edge.0]))
    }

    /// A state's transitions, in the order they are tried.
    pub(super) fn edges(&self, id: Id) -> Vec<Edge> {
        let mut edges: Vec<_> = (0..self.chart[id].transitions.len()).map(|n| (id, n)).collect();
        edges.sort_by_key(|&edge| Reverse(self.transition(edge).priority));
        edges
    }

    fn is_allowed(&mut self, edge: Edge, host: &Recorder) -> bool {
        let transition = self.transition(edge);
        let mut frames = self.stack.iter().chain(std::iter::once(&self.active));
        let stack_allows = match transition.effect {
            Effect::Push(target) => !frames.any(|states| states.contains(&target)),
            Effect::Pop => !self.stack.is_empty(),
            _ => true,
        };
        let passes = |guard| {
            if self.is_asking {
                self.foresee(edge.0, guard, host) != Some(false)
            } else {
                self.holds(edge.0, guard, host)
            }
        };
        stack_allows && transition.guard.iter().all(passes)
    }

    /// Whether a condition holds, unless that depends on a part that draws or runs a command.
    fn foresee(&mut self, id: Id, condition: &Condition, host: &Recorder) -> Option<bool> {
        match condition {
            Condition::Command(_) | Condition::Chance(_) => None,
            Condition::If(test) if draws(test) => None,
            Condition::Not(inner) => self.foresee(id, inner, host).map(|it| !it),
            Condition::All(parts) | Condition::Any(parts) => {
                let decisive = matches!(condition, Condition::Any(_));
                let answers: Vec<_> =
                    parts.iter().map(|part| self.foresee(id, part, host)).collect();
                [Some(decisive), None]
                    .into_iter()
                    .find(|it| answers.contains(it))
                    .unwrap_or(Some(!decisive))
            }
            _ => Some(self.holds(id, condition, host)),
        }
    }

    fn holds(&mut self, id: Id, condition: &Condition, host: &Recorder) -> bool {
        match condition {
            Condition::Predicate(text) => host.call("predicate", text, self.ages[id]),
            Condition::Command(text) => host.call("command", text, self.ages[id]),
            Condition::Not(inner) => !self.holds(id, inner, host),
            Condition::All(all) => all.iter().all(|inner| self.holds(id, inner, host)),
            Condition::Any(any) => any.iter().any(|inner| self.holds(id, inner, host)),
            Condition::In(state) => self.active.contains(state),
            Condition::If(test) => self.evaluate(id, test, host) == Value::Bool(true),
            Condition::Tag(tag) => self.has_tag(tag),
            Condition::Chance(probability) => self.draw() < *probability,
        }
    }

    /// The next draw, as a fraction of 1.
    #[expect(clippy::cast_precision_loss, reason = "53 bits fit")]
    fn draw(&mut self) -> f64 {
        (self.next_bits() >> 11) as f64 / (1_u64 << 53) as f64
    }

    /// The next number of `SplitMix64`.
    pub(super) fn next_bits(&mut self) -> u64 {
        self.draws += 1;
        let mut bits = self.seed.wrapping_add(self.draws.wrapping_mul(0x9E37_79B9_7F4A_7C15));
        bits = (bits ^ bits >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        bits = (bits ^ bits >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
        bits ^ bits >> 31
    }
}

fn draws(expression: &Expression) -> bool {
    match expression {
        Expression::Literal(_) | Expression::Name(_) => false,
        Expression::Prefix(_, operand) => draws(operand),
        Expression::Infix(_, both) => both.iter().any(draws),
        Expression::Call(function, arguments) => {
            *function == "random" || arguments.iter().any(draws)
        }
    }
}
