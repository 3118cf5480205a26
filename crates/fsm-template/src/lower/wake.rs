//! What a machine waits for. A state whose guards read only variables and `ticks` sleeps until they can change.

use fsm_core::StateId;

use super::blocks::{Order, join, when};
use super::lowerer::Lowerer;
use crate::ast::{Condition, HookId, Transition, Trigger};
use crate::ir::{Block, Op, Test};
use crate::outline::Fidelity;

impl<'a> Lowerer<'a> {
    pub(super) fn wake(&mut self) -> Block {
        let kept = self.layout.kept;
        let keeps = if kept.places > 0 { Test::Word(kept.word) } else { Test::FALSE };
        let is_waiting = Test::any([keeps, self.layout.unsettled.map_or(Test::FALSE, Test::Flag)]);
        let of_states = self.each_active(StateId::ROOT, Order::Document, |this, state| {
            if this.is_hidden(state) {
                return Vec::new();
            }
            let delays = this.template.state(state).transitions.iter().filter_map(|&id| {
                let timer = this.timer(id)?;
                let timers = this.extremes(id, timer).into_iter().flatten().chain([timer]);
                let is_timed = this.fidelity(state) == Fidelity::Timed;
                let wait = if is_timed { timers.map(Op::Await).collect() } else { vec![Op::Poll] };
                Some(when(this.is_unspent(id), wait))
            });
            let delays = if this.is_listed(state) { Vec::new() } else { join(delays) };
            let hooks = [this.watched(state), this.outline_watched(state)].concat();
            let watches = hooks.iter().map(|&hook| Op::Watch(hook)).collect();
            let of_children = Vec::from_iter(this.timetable(state).map(Op::Await));
            join([when(this.needs_next_tick(state), vec![Op::Poll]), watches, delays, of_children])
        });
        join([when(is_waiting, vec![Op::Poll]), of_states])
    }

    /// A tick that wakes a state for a threshold may fire nothing, and the state then sleeps until the next.
    pub(super) fn replan(&self, state: StateId) -> Block {
        Vec::from_iter((!self.watched(state).is_empty()).then_some(Op::Replan))
    }

    fn needs_next_tick(&self, state: StateId) -> Test {
        let Some(gates) = self.gates(state) else { return Test::TRUE };
        let gates =
            gates.into_iter().map(|gate| Test::all(gate.into_iter().map(|it| self.test(it))));
        Test::any(self.layout.of(state).owes_done.map(Test::Flag).into_iter().chain(gates))
    }

    /// The expressions in a state's gates that read `ticks`.
    fn watched(&self, state: StateId) -> Vec<HookId> {
        let mut hooks = Vec::new();
        for condition in self.gates(state).unwrap_or_default().concat() {
            condition.for_each_hook(&mut |hook| hooks.push(hook));
        }
        hooks.retain(|&hook| self.template.reads_ticks(hook));
        hooks
    }

    /// The gate of each transition that a state tries on every tick, unless it needs every tick whatever those say.
    fn gates(&self, state: StateId) -> Option<Vec<Vec<&'a Condition>>> {
        let template = self.template;
        let tried = template
            .transitions_of(state)
            .filter(|(_, it)| it.is_always() || it.is_automatic() && it.delay().is_none());
        if template.state(state).works_on_ticks() {
            None
        } else {
            tried.map(|(_, it)| self.gate(it)).collect()
        }
    }

    /// The conditions that a guard begins with, as far as they only change by a step or at a threshold. While one of them
    /// fails, trying the transition does nothing that anyone could see.
    fn gate(&self, transition: &'a Transition) -> Option<Vec<&'a Condition>> {
        let is_tried =
            self.outline.is_none() && matches!(transition.trigger, Trigger::Tick | Trigger::Always);
        let parts = match transition.guard.as_ref().filter(|_| is_tried)? {
            Condition::All(parts) => &parts[..],
            only => std::slice::from_ref(only),
        };
        let gate: Vec<_> = parts.iter().take_while(|part| self.is_foreseeable(part)).collect();
        // A bare `in` is as quick to try as to sleep on.
        let is_counted =
            gate.iter().any(|part| part.mentions(|it| matches!(it, Condition::Hook(_))));
        (is_counted || transition.is_always() && !gate.is_empty()).then_some(gate)
    }

    fn is_foreseeable(&self, condition: &Condition) -> bool {
        match condition {
            Condition::Not(inner) => self.is_foreseeable(inner),
            Condition::All(parts) | Condition::Any(parts) => {
                parts.iter().all(|part| self.is_foreseeable(part))
            }
            &Condition::Hook(hook) => self.template.formula(hook).is_some_and(|it| {
                it.expression.is_closed() && it.expression.thresholds().is_some()
            }),
            other => matches!(other, Condition::In(_) | Condition::Tag(..)),
        }
    }
}
