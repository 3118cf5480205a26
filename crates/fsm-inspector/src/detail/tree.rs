//! What each node of a behavior has said, and why.

use fsm_core::{CellKind, NodeId, StateId, Subject};
use fsm_machine::__private::Intent;
use fsm_template::ast::behavior::{Kind, Node, Planner};
use fsm_template::ast::{Delay, Template};
use fsm_template::wording::Wording;
use serde::Serialize;

use super::Log;
use super::line::{Line, Verdict, ticks};
use super::replay::{Replay, score_text};
use crate::Machine;

#[derive(Debug, Serialize)]
pub(super) struct Tree {
    state: u32,
    is_active: bool,
    /// Its last tick, if that is known.
    tick: Option<u64>,
    root: Line,
}

/// Those of the active states, and those that were ticked as the machine last moved, since they may be why it did.
pub(super) fn trees(machine: &Machine<'_>, template: &Template, log: &Log) -> Vec<Tree> {
    let tree = |state: StateId| {
        let root = template.state(state).behavior?;
        let tick = log.said.get(&root).map(|&(_, tick)| tick);
        let is_active = machine.view.is_active(state);
        let was_left = tick.is_some() && tick == log.fired.front().map(|it| it.tick);
        // What a state's tree said on an earlier visit is no reason for anything now.
        let tick =
            tick.filter(|_| was_left || machine.view.ticks_in(state).is_some_and(|it| it > 0));
        let reader = Reader { machine, wording: Wording::whole(template), log, tick };
        (is_active || was_left).then(|| Tree {
            state: state.0,
            is_active,
            tick,
            root: reader.node(root),
        })
    };
    template.state_ids().filter_map(tree).collect()
}

struct Reader<'a> {
    machine: &'a Machine<'a>,
    wording: Wording<'a>,
    log: &'a Log,
    /// The tree's last tick.
    tick: Option<u64>,
}

impl<'a> Reader<'a> {
    fn node(&self, id: NodeId) -> Line {
        let node = self.wording.template.behaviors.node(id);
        let mut line = self.status(id);
        line.parts = node.children.iter().map(|&child| self.node(child)).collect();
        match &node.kind {
            Kind::Condition(condition) if let Some(mut replay) = self.replay(id) => {
                let Line { remarks, parts, .. } = replay.condition(condition);
                line.remarks.splice(..0, remarks);
                line.parts = parts;
            }
            &Kind::Utility(choice) => self.add_scores(&mut line, id, choice),
            &Kind::Plan(planner) => {
                self.add_plan(&mut line, id, &self.wording.template.behaviors.planners[planner]);
            }
            &Kind::Repeat(Some(times)) if self.machine.view.is_running(id) => {
                line.figure = Some(format!("{} of {times} done", self.word(id)));
            }
            _ => line.figure = self.time_left(id, node),
        }
        line
    }

    fn status(&self, id: NodeId) -> Line {
        let mut line = Line { node: Some(id.index()), ..Line::new(self.wording.node(id)) };
        if self.machine.view.is_running(id) {
            line.verdict = Some(Verdict::Running);
        } else if let Some(&(said, tick)) = self.log.said.get(&id) {
            let said = Verdict::from(said);
            line.verdict = (said != Verdict::Running).then_some(said);
            line.is_old = Some(tick) != self.tick;
            line.remarks.extend(match said {
                Verdict::Running => Some(format!("ran until tick {tick}, and was interrupted")),
                _ => line.is_old.then(|| format!("at tick {tick}")),
            });
        }
        line
    }

    fn replay(&self, id: NodeId) -> Option<Replay<'a>> {
        let trial = self.log.trials.get(&Subject::Node(id))?;
        Some(Replay::new(self.wording.template, &trial.notes))
    }

    fn add_scores(&self, line: &mut Line, id: NodeId, choice: usize) {
        let Some(mut replay) = self.replay(id) else { return };
        let scored = self.log.trials[&Subject::Node(id)].tick;
        let is_held = self.log.said.get(&id).is_some_and(|&(_, tick)| tick > scored);
        line.remarks.extend(is_held.then(|| format!("as scored at tick {scored}")));
        line.remarks.extend(replay.manner_of(choice));
        for (child, mut option) in line.parts.iter_mut().zip(replay.options(choice)) {
            child.remarks.extend(child.figure.replace(score_text(option.score)));
            option.factors.append(&mut child.parts);
            child.parts = option.factors;
        }
    }

    fn add_plan(&self, line: &mut Line, id: NodeId, planner: &Planner) {
        let names: Vec<_> = line.parts.iter().map(|it| it.text.clone()).collect();
        for (place, child) in line.parts.iter_mut().enumerate() {
            child.remarks.insert(0, self.wording.step(planner, place));
        }
        let (view, word) = (self.machine.view, self.machine.view.shape.trees.get(id).words.0);
        let intent = view.is_running(id).then(|| Intent::read(planner.domain(), view.cells, word));
        if let Some(Intent { goal, steps, barred }) = intent.flatten() {
            let cost: u64 = steps.iter().map(|&it| u64::from(planner.steps[it].cost)).sum();
            let plan: Vec<_> = steps.iter().map(|&it| &*names[it]).collect();
            line.figure = Some(format!("cost {cost}"));
            line.remarks.push(format!("for {}", self.wording.facts(planner, goal)));
            line.remarks.extend((!plan.is_empty()).then(|| plan.join(", then ")));
            for (turn, &step) in steps.iter().enumerate().rev() {
                let child = &mut line.parts[step];
                let own = child.figure.replace(format!("step {}", turn + 1));
                child.remarks.extend(own.filter(|it| !it.starts_with("step ")));
            }
            let failed = line.parts.iter_mut().zip(0..).filter(|(_, bit)| barred >> bit & 1 != 0);
            failed.for_each(|(child, _)| {
                child.remarks.push("has failed, so plans do without it".into());
            });
        }
        if let Some(mut replay) = self.replay(id) {
            let facts = planner.facts.iter().map(|(name, condition)| {
                let sensed = replay.condition(condition);
                Line { text: format!("{name}: {}", sensed.text), ..sensed }
            });
            line.parts.insert(0, Line { parts: facts.collect(), ..Line::new("facts") });
        }
    }

    fn time_left(&self, id: NodeId, node: &Node) -> Option<String> {
        let view = self.machine.view;
        let (flag, clock) = view.shape.trees.get(id).timer?;
        if !view.is_active(node.owner) || view.cells.get(CellKind::Flag, flag) == 0 {
            return None;
        }
        let elapsed = view.cells.clock(clock).elapsed(view.now);
        let wait = match node.delay()? {
            Delay::Fixed(wait) => wait,
            Delay::Computed(_) => self.word(id),
            Delay::Constant(_) => return Some(format!("{} so far", ticks(elapsed))),
        };
        (wait > elapsed).then(|| format!("{} left", ticks(wait - elapsed)))
    }

    fn word(&self, id: NodeId) -> u64 {
        let view = self.machine.view;
        view.cells.get(CellKind::Word, view.shape.trees.get(id).words.0)
    }
}
