//! Entering states: by name, by default and from history.

use fsm_core::{NodeKind, StateId};

use super::blocks::{Order, actions, first, join, when};
use super::clocks::measure_if_missing;
use super::layout::listens_to_done;
use super::lowerer::Lowerer;
use crate::ast::{Action, Delay, HookId, State};
use crate::entry::Entry;
use crate::ir::{Block, Op, Routine, Test};

impl Lowerer<'_> {
    pub(super) fn start(&mut self) -> Block {
        let root = StateId::ROOT;
        join([self.start_clocks(root), self.measure_delays(root), self.enter_default(root)])
    }

    /// A delay that has been carried over a reload runs on.
    pub(super) fn placed(&mut self) -> Block {
        self.each_active(StateId::ROOT, Order::Document, |this, state| {
            let delays = this.computed_delays(state);
            let delays = join(delays.map(|(word, hook)| measure_if_missing(word, hook)));
            join([this.build_data(state), this.start_future(state), delays, this.end_at(state)])
        })
    }

    /// For a state that a reload has newly put a machine in. Its `on_enter` may set what its delays read.
    pub(super) fn entry_hook(&self, state: StateId) -> Block {
        let hook = actions(&self.template.state(state).on_enter);
        if hook.is_empty() { hook } else { join([hook, self.measure_delays(state)]) }
    }

    pub(super) fn entries(&mut self, entries: Vec<Entry>) -> Block {
        join(entries.into_iter().map(|entry| match entry {
            Entry::State(state) => join([self.announce(state), self.enter(state)]),
            Entry::Default(state) => self.enter_default(state),
            Entry::History(history) => self.restore(history),
        }))
    }

    /// A compound state's `on_enter` may ask which states are active, before any child has filled the lane.
    fn announce(&self, state: StateId) -> Block {
        let template = self.template;
        let State { on_enter, future, .. } = template.state(state);
        let may_ask =
            future.is_some() || on_enter.list.iter().any(|it| matches!(it, Action::Run(_)));
        let is_needed =
            may_ask && template.kind(state) == NodeKind::Compound && !template.is_region(state);
        Vec::from_iter(is_needed.then(|| Op::Go { lane: self.layout.of(state).lane, state }))
    }

    fn enter_default(&mut self, state: StateId) -> Block {
        self.share(Routine::Default(state), |this| {
            this.entries(this.template.default_entries(state))
        })
    }

    /// Enters a state itself, and none of its children.
    fn enter(&mut self, state: StateId) -> Block {
        self.share(Routine::Enter(state), |this| {
            let template = this.template;
            let fills_lane =
                template.kind(state) != NodeKind::Compound && !template.is_region(state);
            let go = fills_lane.then(|| Op::Go { lane: this.layout.of(state).lane, state });
            join([
                Vec::from_iter(go),
                this.start_clocks(state),
                template.variables_of(state).map(|(variable, _)| Op::Start(variable)).collect(),
                this.build_data(state),
                actions(&template.state(state).on_enter),
                this.start_future(state),
                this.measure_delays(state),
                this.arrive(state),
                if template.state(state).is_final {
                    this.complete(template.parent(state))
                } else {
                    vec![]
                },
            ])
        })
    }

    fn build_data(&self, state: StateId) -> Block {
        Vec::from_iter(self.template.state(state).data.map(|_| Op::Build(state)))
    }

    fn start_future(&self, state: StateId) -> Block {
        Vec::from_iter(self.template.state(state).future.as_ref().map(|it| Op::Run(it.start)))
    }

    fn measure_delays(&self, state: StateId) -> Block {
        self.computed_delays(state).map(|(word, hook)| Op::Measure { word, hook }).collect()
    }

    /// Each with the word that holds it.
    fn computed_delays(&self, state: StateId) -> impl Iterator<Item = (u32, HookId)> {
        let transitions =
            self.template.transitions_of(state).filter(move |_| !self.is_hidden(state));
        transitions.filter_map(|(id, transition)| {
            let Delay::Computed(hook) = transition.delay()? else { return None };
            Some((self.layout.transitions[id.index()].computed?, hook))
        })
    }

    /// Records that the state ends the machine or completes its parent, if it does.
    fn arrive(&self, state: StateId) -> Block {
        let flag = self.layout.of(self.template.parent(state)).complete;
        match flag.filter(|_| self.template.state(state).is_final && !self.is_hidden(state)) {
            Some(flag) => vec![Op::Flag { flag, value: Test::TRUE }],
            None => self.end_at(state),
        }
    }

    fn end_at(&self, state: StateId) -> Block {
        Vec::from_iter(self.template.ends_machine(state).then_some(Op::End))
    }

    /// Queues `done` for a state that has completed, and for the parallel states that this completes.
    fn complete(&mut self, state: StateId) -> Block {
        self.share(Routine::Complete(state), |this| {
            let (template, parent) = (this.template, this.template.parent(state));
            let listens = state != StateId::ROOT && listens_to_done(template, state);
            let own = Vec::from_iter(listens.then_some(Op::Done(state)));
            let done =
                join([own, if template.is_region(state) { this.complete(parent) } else { vec![] }]);
            match template.kind(state) {
                NodeKind::Parallel if !done.is_empty() => when(this.is_complete(state), done),
                _ => done,
            }
        })
    }

    /// Flags, not lanes, tell this: in the middle of a step, some lanes are still to be entered.
    pub(super) fn is_complete(&self, state: StateId) -> Test {
        if self.template.kind(state) != NodeKind::Parallel {
            let test = |flag| if self.is_hidden(state) { Test::Unknown } else { Test::Flag(flag) };
            return self.layout.of(state).complete.map_or(Test::FALSE, test);
        }
        Test::all(
            self.template.state(state).children.iter().map(|&region| self.is_complete(region)),
        )
    }

    fn restore(&mut self, history: StateId) -> Block {
        let (template, parent) = (self.template, self.template.parent(history));
        let memory = &self.layout.of(parent).memory;
        // A default that names a sibling history state leads on, as that remembers nothing either.
        let is_history = |state: &StateId| template.kind(*state) == NodeKind::History;
        let next = |&state: &StateId| match template.state(state).initial[..] {
            [next] if template.parent(next) == parent => Some(next).filter(is_history),
            _ => None,
        };
        self.share(Routine::Restore(history), |this| {
            let is_deep = template.state(history).is_deep;
            let recalled = if is_deep { &memory[..] } else { &memory[..1] };
            let recall = recalled.iter().map(|&(memo, lane)| Op::Recall { lane, memo }).collect();
            let remembered = join([
                recall,
                if is_deep { this.reenter(parent) } else { this.reenter_children(parent) },
            ]);
            let last = std::iter::successors(Some(history), next).last().unwrap_or(history);
            let default = this.entries(template.default_entries(last));
            let remembers =
                if this.is_hidden(parent) { Test::Unknown } else { Test::Remembers(memory[0].0) };
            first(vec![(remembers, remembered)], default)
        })
    }

    /// Enters everything inside a state that its lanes already name.
    fn reenter(&mut self, state: StateId) -> Block {
        self.share(Routine::Reenter(state), |this| {
            this.each_child(state, Order::Document, &|this, child| {
                join([this.enter(child), this.reenter(child)])
            })
        })
    }

    fn reenter_children(&mut self, state: StateId) -> Block {
        self.each_child(state, Order::Document, &|this, child| {
            join([this.enter(child), this.enter_default(child)])
        })
    }
}
