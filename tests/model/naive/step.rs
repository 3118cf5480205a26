//! Firing a set of transitions.

use super::{Edge, Model, States};
use crate::chart::{Effect, Id, Kind, ROOT, Trigger};
use crate::recorder::Recorder;

impl Model<'_> {
    pub(super) fn step(&mut self, chosen: &[Edge], host: &Recorder) {
        self.is_unsettled |= !chosen.is_empty();
        for &edge in chosen {
            host.observe(self.describe(edge));
            self.fired_at.insert(edge, self.ages[edge.0]);
        }
        let stays = |edge: &Edge| self.domain(*edge).is_none();
        let is_early =
            |edge: &Edge| stays(edge) && chosen.iter().any(|it| it.0 == edge.0 && !stays(it));
        let early: Vec<_> = chosen.iter().copied().filter(is_early).collect();
        for &edge in &early {
            self.run(edge.0, &self.transition(edge).action, host);
        }
        self.leave(chosen, host);
        for &edge in chosen {
            if let Some(outer) = self.transition(edge).reset {
                self.memories.retain(|&history, _| !self.chart.is_inside(history, outer));
            }
            if !early.contains(&edge) {
                self.run(edge.0, &self.transition(edge).action, host);
            }
        }
        self.arrive(chosen, host);
    }

    pub(super) fn jump(&mut self, target: Id, host: &Recorder) {
        let stays = |id: &Id| self.active.contains(id) && self.chart[*id].kind != Kind::Parallel;
        let outer = self.chart.lineage(target).nth(1);
        let is_region = outer.is_some_and(|it| self.chart[it].kind == Kind::Parallel);
        let restarts = is_region && self.chart[target].kind == Kind::Compound && stays(&target);
        let around = self.chart.lineage(target).skip(1).find(stays).unwrap_or(ROOT);
        let domain = if restarts { target } else { around };
        let leaving = self.active_inside(domain);
        self.active = &self.active - &leaving;
        self.exit(&leaving, host);
        while let Some(paused) = self.stack.pop_if(|_| domain == ROOT) {
            self.exit(&paused, host);
        }
        self.enter(
            &(&self.entry_set(around, &[target]) & &self.chart.descendants(domain).collect()),
            host,
        );
        self.is_unsettled = true;
    }

    fn domain(&self, edge: Edge) -> Option<Id> {
        match &self.transition(edge).effect {
            Effect::Stay => None,
            Effect::Push(_) | Effect::Pop => Some(ROOT),
            Effect::Internal(_) => Some(edge.0),
            Effect::To(targets) => {
                let fits = |&outer: &Id| {
                    self.chart[outer].kind != Kind::Parallel
                        && targets.iter().all(|&target| self.chart.is_inside(target, outer))
                };
                self.chart.lineage(edge.0).skip(1).find(fits).or(Some(ROOT))
            }
        }
    }

    /// The active states that a transition exits or pauses.
    pub(super) fn leaving(&self, edge: Edge) -> States {
        self.domain(edge).map(|domain| self.active_inside(domain)).unwrap_or_default()
    }

    fn leave(&mut self, chosen: &[Edge], host: &Recorder) {
        let leaving = chosen.iter().flat_map(|&edge| self.leaving(edge)).collect();
        self.active = &self.active - &leaving;
        let outermost = chosen.iter().find(|&&edge| self.domain(edge) == Some(ROOT));
        match outermost.map(|&edge| &self.transition(edge).effect) {
            Some(Effect::Push(_)) => self.pause(leaving, host),
            Some(Effect::Pop) | None => self.exit(&leaving, host),
            Some(_) => {
                self.exit(&leaving, host);
                while let Some(paused) = self.stack.pop() {
                    self.exit(&paused, host);
                }
            }
        }
    }

    fn exit(&mut self, states: &States, host: &Recorder) {
        for &id in states.iter().rev() {
            self.record_history(id, states);
            self.run(id, &self.chart[id].hooks.exit, host);
        }
    }

    fn record_history(&mut self, parent: Id, exited: &States) {
        let chart = self.chart;
        for &history in chart[parent].children.iter().filter(|&&child| chart.is_history(child)) {
            let is_kept = |&id: &Id| match chart[history].kind {
                Kind::DeepHistory => chart[id].kind == Kind::Leaf && chart.is_inside(id, parent),
                _ => chart[id].parent == Some(parent),
            };
            self.memories.insert(history, exited.iter().copied().filter(is_kept).collect());
        }
    }

    fn pause(&mut self, states: States, host: &Recorder) {
        for &id in states.iter().rev() {
            self.run(id, &self.chart[id].hooks.pause, host);
        }
        self.stack.push(states);
    }

    fn arrive(&mut self, chosen: &[Edge], host: &Recorder) {
        let mut entering = States::new();
        for &edge in chosen {
            let Some(domain) = self.domain(edge) else { continue };
            match &self.transition(edge).effect {
                Effect::To(targets) | Effect::Internal(targets) => {
                    entering.extend(self.entry_set(domain, targets));
                }
                Effect::Push(target) => entering.extend(self.entry_set(domain, &[*target])),
                Effect::Pop | Effect::Stay => self.resume(host),
            }
        }
        self.enter(&entering, host);
    }

    fn resume(&mut self, host: &Recorder) {
        for id in self.stack.pop().expect("`pop` needs paused states") {
            self.active.insert(id);
            self.entered_this_tick.insert(id);
            self.run(id, &self.chart[id].hooks.resume, host);
        }
    }

    /// What an observer is told.
    fn describe(&self, edge: Edge) -> String {
        let is_within = |&leaf: &Id| self.chart.lineage(leaf).any(|id| id == edge.0);
        let from = self.leaves_among(&self.active).into_iter().find(is_within);
        let from = &self.chart[from.expect("an active state has a leaf")].name;
        let cause = cause(&self.transition(edge).trigger);
        let to = match &self.transition(edge).effect {
            Effect::Stay => return format!("{from} stays ({cause})"),
            Effect::To(targets) | Effect::Internal(targets) => targets.iter().copied().min(),
            Effect::Push(target) => Some(*target),
            Effect::Pop => self.stack.last().map(|paused| self.leaves_among(paused)[0]),
        };
        format!("{from} -> {} ({cause})", self.chart[to.expect("it has a target")].name)
    }
}

fn cause(trigger: &Trigger) -> String {
    match trigger {
        Trigger::On(signal) => format!("signal {signal}"),
        Trigger::Done => "done".into(),
        Trigger::After(_) | Trigger::Every(_) | Trigger::Computed { .. } => "delay".into(),
        Trigger::Always => "always".into(),
        Trigger::Becomes(_) | Trigger::When => "condition".into(),
    }
}
