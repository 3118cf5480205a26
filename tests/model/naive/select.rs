//! Which transitions fire.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::{Edge, Model, States};
use crate::chart::{Condition, Effect, Id, Trigger};
use crate::recorder::Recorder;

impl Model<'_> {
    pub(super) fn select_for_signal(&mut self, signal: &str, host: &Recorder) -> Vec<Edge> {
        let hears = |trigger: &Trigger| matches!(trigger, Trigger::On(name) if name == signal);
        let (chart, mut answers, mut offered) = (self.chart, BTreeMap::new(), Vec::new());
        for leaf in self.leaves_among(&self.active) {
            let answer = |id| *answers.entry(id).or_insert_with(|| self.answer(id, hears, host));
            let edge = chart.lineage(leaf).find_map(answer);
            offered.extend(edge.filter(|edge| !offered.contains(edge)));
        }
        self.without_conflicts(offered)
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
        stack_allows && transition.guard.iter().all(|guard| self.holds(edge.0, guard, host))
    }

    fn holds(&mut self, id: Id, condition: &Condition, host: &Recorder) -> bool {
        match condition {
            Condition::Predicate(text) => host.call("predicate", text, self.ages[id]),
            Condition::Command(text) => host.call("command", text, self.ages[id]),
            Condition::Not(inner) => !self.holds(id, inner, host),
            Condition::All(all) => all.iter().all(|inner| self.holds(id, inner, host)),
            Condition::Any(any) => any.iter().any(|inner| self.holds(id, inner, host)),
            Condition::In(state) => self.active.contains(state),
            Condition::Chance(probability) => self.draw() < *probability,
        }
    }

    /// The next number of `SplitMix64`, as a fraction of 1.
    #[expect(clippy::cast_precision_loss, reason = "53 bits fit")]
    fn draw(&mut self) -> f64 {
        self.draws += 1;
        let mut bits = self.seed.wrapping_add(self.draws.wrapping_mul(0x9E37_79B9_7F4A_7C15));
        bits = (bits ^ bits >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        bits = (bits ^ bits >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
        ((bits ^ bits >> 31) >> 11) as f64 / (1_u64 << 53) as f64
    }
}
