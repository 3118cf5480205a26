//! Entering states.

use fsm_runtime::Status;

use super::{Event, Model, States};
use crate::chart::{Id, Kind, ROOT, Trigger, Value};
use crate::recorder::Recorder;

impl Model<'_> {
    pub(super) fn entry_set(&self, domain: Id, targets: &[Id]) -> States {
        let mut states = States::new();
        self.add_paths(&mut states, domain, targets);
        for id in self.chart.descendants(domain) {
            if states.contains(&id) {
                self.add_defaults(&mut states, id);
            }
        }
        states
    }

    fn add_paths(&self, states: &mut States, outer: Id, targets: &[Id]) {
        for &target in targets {
            let path = self.chart.lineage(target).take_while(|&id| id != outer);
            states.extend(path.filter(|&id| !self.chart.is_history(id)));
            if self.chart.is_history(target) {
                self.add_paths(states, outer, self.recall(target));
            }
        }
    }

    fn add_defaults(&self, states: &mut States, id: Id) {
        if self.chart[id].kind == Kind::Parallel {
            states.extend(self.chart.substates(id));
        } else if !self.chart.substates(id).any(|child| states.contains(&child)) {
            self.add_paths(states, id, &self.chart[id].initial);
        }
    }

    fn recall(&self, history: Id) -> &[Id] {
        let state = &self.chart[history];
        match (self.memories.get(&history), state.parent) {
            (Some(remembered), _) => remembered,
            (None, Some(parent)) if state.initial.is_empty() => &self.chart[parent].initial,
            (None, _) => &state.initial,
        }
    }

    pub(super) fn enter(&mut self, states: &States, host: &Recorder) {
        for &id in states {
            self.active.insert(id);
            self.entered_this_tick.insert(id);
            self.ages[id] = 0;
            self.fired_at.retain(|edge, _| edge.0 != id);
            self.start_variables(id);
            self.run(id, &self.chart[id].hooks.enter, host);
            self.read_delays(id, host);
            if self.ends_machine(id) {
                self.status = Status::Ended;
            } else if self.chart[id].is_final {
                self.queue_done(id);
            }
        }
    }

    pub(super) fn start_variables(&mut self, id: Id) {
        self.values.extend(self.chart[id].variables.iter().map(|it| (&*it.name, it.start)));
    }

    pub(super) fn read_delays(&mut self, id: Id, host: &Recorder) {
        for edge in self.edges(id) {
            if let Trigger::Computed { ticks, .. } = &self.transition(edge).trigger {
                let Value::Int(ticks) = self.evaluate(id, ticks, host) else {
                    panic!("a delay is an int")
                };
                self.delays.insert(edge, ticks.max(1).cast_unsigned());
            }
        }
    }

    fn ends_machine(&self, id: Id) -> bool {
        let state = &self.chart[id];
        (state.parent, state.kind) == (Some(ROOT), Kind::Leaf)
            && state.transitions.is_empty()
            && (state.is_final || self.chart[ROOT].transitions.is_empty())
    }

    fn queue_done(&mut self, final_state: Id) {
        let chart = self.chart;
        let is_told =
            |&id: &Id| chart[final_state].parent == Some(id) || chart[id].kind == Kind::Parallel;
        for id in chart.lineage(final_state).skip(1).take_while(is_told) {
            let listens = chart[id].transitions.iter().any(|t| matches!(t.trigger, Trigger::Done));
            if listens && self.is_complete(id) {
                self.enqueue(Event::Done(id));
            }
        }
    }
}
