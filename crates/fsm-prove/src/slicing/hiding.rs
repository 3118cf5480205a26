//! Which transitions of hidden regions can still matter to the rest.
//!
//! Nothing is kept of a hidden region. Its transitions that touch the rest may fire whenever their event comes, and the
//! others are left out. So a search of two regions costs the same however many more there are.
//!
//! A signal that `defer` keeps is only ever offered to a machine that has come to rest, where the host could send it as well. So
//! a slice can forget it, and still reaches all that the whole does.

use fsm_core::{Deferral, NodeKind, SignalId, StateId, TransitionId};
use fsm_interpreter::Tracking;
use fsm_template::ast::behavior::Node;
use fsm_template::ast::{Action, Condition, Template, Transition, Trigger};
use fsm_template::sort::Arrange;
use fsm_template::{Entry, Fidelity};

use super::influences::{Event, Influences};
use super::slice::{Links, Slice};

/// What a slice is asked to have. It may get more regions.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Wanted {
    /// By state.
    pub(crate) states: Vec<Fidelity>,
    /// By variable. One that is kept has its state shown.
    pub(crate) variables: Vec<Tracking>,
    /// Whether it keeps the deferred signals that the host could send, too.
    pub(crate) keeps_signals: bool,
}

impl Wanted {
    /// Nothing but the states that are in no region, untimed.
    pub(crate) fn least(influences: &Influences<'_>) -> Self {
        let template = influences.template;
        let states = vec![Fidelity::Hidden; template.states.len()];
        let variables = vec![Tracking::Free; template.variables.len()];
        let mut least = Self { states, variables, keeps_signals: false };
        least.raise(influences, StateId::ROOT, Fidelity::Untimed);
        least
    }

    /// Gives the part of a state at least that much, and shows the parts around it. Tells whether that is more than it had.
    pub(crate) fn raise(
        &mut self,
        influences: &Influences<'_>,
        state: StateId,
        fidelity: Fidelity,
    ) -> bool {
        let (template, part) = (influences.template, influences.part(state));
        if self.states[part.index()] >= fidelity {
            return false;
        }
        let inside = (part.0..template.nodes[part.index()].end.0).map(StateId);
        inside
            .filter(|&it| influences.part(it) == part)
            .for_each(|it| self.states[it.index()] = fidelity);
        self.raise(influences, template.parent(part), Fidelity::Untimed);
        true
    }

    /// `ignored` are the transitions after which nothing matters. `may_go_on` is asked before each pass over the template.
    pub(crate) fn slice(
        mut self,
        influences: &Influences<'_>,
        ignored: &[TransitionId],
        mut may_go_on: impl FnMut() -> bool,
    ) -> Option<Slice> {
        let template = influences.template;
        let mut tried = vec![false; template.transitions.len()];
        while may_go_on() {
            let pass = Pass::new(template, &self, &tried);
            let is_tried = |(id, it): (TransitionId, &Transition)| {
                !self.is_hidden(it.source)
                    || tried[id.index()]
                    || ignored.binary_search(&id).is_err()
                        && template
                            .with_alternatives(id)
                            .any(|it| pass.matters(template.transition(it), influences))
            };
            let now: Vec<_> =
                template.transition_ids().zip(&template.transitions).map(is_tried).collect();
            let needed = pass.unhidable(&now);
            if now == tried && needed.is_empty() {
                let links = Links {
                    contested: pass.contested(&tried, influences),
                    stand_in: pass.stand_in(&tried),
                    keeps_signals: self.keeps_signals,
                    forgets_signals: template.deferrals.iter().any(|(it, _)| {
                        pass.is_heard[it.signal.index()] && !pass.is_kept[it.signal.index()]
                    }),
                    is_heard: pass.is_heard,
                    is_kept: pass.is_kept,
                    tried,
                };
                return Some(Slice::new(self.states.into(), self.variables.into(), links));
            }
            for state in needed {
                self.raise(influences, state, Fidelity::Untimed);
            }
            tried = now;
        }
        None
    }

    pub(crate) fn is_hidden(&self, state: StateId) -> bool {
        self.states[state.index()] == Fidelity::Hidden
    }
}

/// What is known to matter so far.
struct Pass<'a> {
    template: &'a Template,
    wanted: &'a Wanted,
    /// By signal.
    is_heard: Vec<bool>,
    is_kept: Vec<bool>,
    /// By signal, whether it counts that some hidden state has taken it, whatever that then does.
    is_claimed: Vec<bool>,
    /// Whether a step anywhere can move a state that is shown, since `always` and kept signals are tried after each.
    is_restless: bool,
    /// Whether an `always` that is shown can conflict with that of a region.
    has_wide_always: bool,
    /// For each state, how many before it do something that matters on exit, and how many on entry.
    exits: Vec<u32>,
    entries: Vec<u32>,
}

impl<'a> Pass<'a> {
    fn new(template: &'a Template, wanted: &'a Wanted, tried: &[bool]) -> Self {
        let (none, exits, entries) = (vec![false; template.signals.len()], vec![0], vec![0]);
        let (is_heard, mut is_deferred) = (none.clone(), none.clone());
        let mut pass = Self {
            template,
            wanted,
            is_heard,
            is_kept: Vec::new(),
            is_claimed: none,
            is_restless: false,
            has_wide_always: false,
            exits,
            entries,
        };
        let tried = || {
            template
                .transitions
                .iter()
                .zip(tried)
                .filter(|&(_, &is_tried)| is_tried)
                .map(|(it, _)| it)
        };
        for transition in tried() {
            if let Trigger::Signal(signal) = transition.trigger {
                pass.is_heard[signal.index()] = true;
            }
        }
        let is_kept = |(signal, &is_heard): (usize, &bool)| {
            is_heard && (wanted.keeps_signals || template.private.contains(&SignalId::new(signal)))
        };
        pass.is_kept = pass.is_heard.iter().enumerate().map(is_kept).collect();
        for (deferral, _) in template.deferrals.iter().filter(|(it, _)| !wanted.is_hidden(it.state))
        {
            is_deferred[deferral.signal.index()] = pass.is_kept[deferral.signal.index()];
        }
        for transition in tried().filter(|it| !wanted.is_hidden(it.source)) {
            let is_retried = match transition.trigger {
                // Its action comes before or after those of the regions, as one of them lets the signal climb.
                Trigger::Signal(signal)
                    if has_regions(template, transition.source)
                        && pass.has_effect(&transition.action.list) =>
                {
                    pass.is_claimed[signal.index()] = true;
                    is_deferred[signal.index()]
                }
                Trigger::Signal(signal) => is_deferred[signal.index()],
                _ => transition.is_always(),
            };
            pass.is_restless |= is_retried && !pass.is_steady(transition);
            pass.has_wide_always |= transition.is_always()
                && transition
                    .domain()
                    .into_iter()
                    .chain([transition.source])
                    .any(|it| has_regions(template, it));
        }
        for (is_claimed, is_deferred) in pass.is_claimed.iter_mut().zip(is_deferred) {
            *is_claimed |= is_deferred;
        }
        let awaits_done = tried().any(|it| matches!(it.trigger, Trigger::Done));
        for (id, state) in template.state_ids().zip(&template.states) {
            let interrupts = |(_, node): (_, &Node)| pass.has_effect(node.on_interrupt());
            let exit =
                pass.has_effect(&state.on_exit.list) || template.behaviors.of(id).any(interrupts);
            let entry = pass.has_effect(&state.on_enter.list) || state.is_final && awaits_done;
            pass.exits.push(pass.exits[id.index()] + u32::from(exit));
            pass.entries.push(pass.entries[id.index()] + u32::from(entry));
        }
        pass
    }

    fn has_effect(&self, actions: &[Action]) -> bool {
        actions
            .iter()
            .any(|action| has_effect(self.template, action, &self.is_heard, &self.wanted.variables))
    }

    /// Whether a transition's guard can only change by a step that is seen.
    fn is_steady(&self, transition: &Transition) -> bool {
        let mut is_steady = transition.alternative.is_none();
        transition.for_each_state_asked(&mut |state| is_steady &= !self.wanted.is_hidden(state));
        for condition in transition.conditions() {
            condition.for_each_atom(&mut |atom| match *atom {
                Condition::Hook(hook) if let Some(formula) = self.template.formula(hook) => {
                    formula.expression.for_each_atom(&mut |it| {
                        is_steady &= Tracking::knows(&self.wanted.variables, it);
                    });
                }
                Condition::In(_) | Condition::Tag(..) => {}
                _ => is_steady = false,
            });
        }
        is_steady
    }

    /// Whether a hidden transition does anything that the rest could notice.
    fn matters(&self, transition: &Transition, influences: &Influences<'_>) -> bool {
        let template = self.template;
        let is_noticed = match transition.trigger {
            Trigger::Signal(signal) => self.is_claimed[signal.index()],
            Trigger::Always => self.has_wide_always,
            _ => false,
        };
        let mut reach = transition.domain().into_iter().chain(transition.reset);
        let within = |counts: &[u32], first: StateId, outer: StateId| {
            counts[template.nodes[outer.index()].end.index()] > counts[first.index()]
        };
        let exits = transition.domain().is_some_and(|domain| {
            match template.tree().child_towards(domain, transition.source) {
                Some(child) if influences.part(child) == influences.part(domain) => {
                    within(&self.exits, child, child)
                }
                _ => within(&self.exits, domain.next(), domain),
            }
        });
        let enters = |entry| match entry {
            Entry::State(state) => self.entries[state.index() + 1] > self.entries[state.index()],
            Entry::Default(state) => within(&self.entries, state.next(), state),
            Entry::History(it) => {
                within(&self.entries, template.parent(it).next(), template.parent(it))
            }
        };
        is_noticed
            || reach.any(|state| !self.wanted.is_hidden(state))
            || self.has_effect(&transition.action.list)
            || exits
            || template.entries(transition).into_iter().any(enters)
    }

    /// The hidden states that keep or stop a signal which matters, or whose `always` would fire for ever if it were guessed.
    fn unhidable(&self, tried: &[bool]) -> Vec<StateId> {
        let mut states = Vec::new();
        for (transition, &is_tried) in self.template.transitions.iter().zip(tried) {
            states.extend((is_tried && transition.is_always()).then_some(transition.source));
        }
        for (it, _) in &self.template.deferrals {
            states
                .extend((self.is_kept[it.signal.index()] || self.shields(it)).then_some(it.state));
        }
        states.retain(|&state| self.wanted.is_hidden(state));
        states
    }

    /// Whether a state that is shown listens to a signal above one that stops it.
    fn shields(&self, &Deferral { state, signal, .. }: &Deferral) -> bool {
        let is_for_it =
            |(_, it): (_, &Transition)| matches!(it.trigger, Trigger::Signal(own) if own == signal);
        let mut above = self.template.tree().path(state).chain([StateId::ROOT]);
        above
            .any(|it| !self.wanted.is_hidden(it) && self.template.transitions_of(it).any(is_for_it))
    }

    /// One to stand for the signals that are left out, if it matters that they are steps. Within a call it does not, since a
    /// guard that a later try would pass can be guessed to pass at once.
    fn stand_in(&self, tried: &[bool]) -> Option<TransitionId> {
        let is_signal =
            |&id: &TransitionId| matches!(self.template.transition(id).trigger, Trigger::Signal(_));
        self.template
            .transition_ids()
            .filter(|id| self.is_restless && !tried[id.index()])
            .find(is_signal)
    }

    /// By transition, whether one that is left out could be chosen in its place, or ahead of it.
    fn contested(&self, tried: &[bool], influences: &Influences<'_>) -> Vec<bool> {
        let all = self.template.transitions.iter().zip(tried);
        let left_out = all.filter(|&(it, &is_tried)| !is_tried && !it.is_follower());
        let mut events: Vec<_> = left_out.filter_map(|(it, _)| Event::of(it)).collect();
        events.arrange();
        let is_contested = |it: &Transition| {
            let leaves = it
                .domain()
                .is_some_and(|domain| influences.part(domain) != influences.part(it.source));
            let is_outer = !it.is_automatic() && has_regions(self.template, it.source);
            let has_rival = Event::of(it).is_some_and(|it| events.binary_search(&it).is_ok());
            !self.wanted.is_hidden(it.source) && has_rival && (leaves || is_outer)
        };
        self.template.transitions.iter().map(is_contested).collect()
    }
}

/// Whether an action raises a signal that is heard, or sets a variable that is kept.
pub(crate) fn has_effect(
    template: &Template,
    action: &Action,
    is_heard: &[bool],
    variables: &[Tracking],
) -> bool {
    match *action {
        Action::Raise(signal, _) => is_heard[signal.index()],
        Action::Set(hook) => {
            let target = template.formula(hook).and_then(|it| it.target);
            target.is_some_and(|it| variables[it] > Tracking::Free)
        }
        Action::Run(_) => false,
    }
}

/// O(descendants), unless it has some.
fn has_regions(template: &Template, state: StateId) -> bool {
    let inside = &template.nodes[state.index()..template.nodes[state.index()].end.index()];
    inside.iter().any(|node| node.kind == NodeKind::Parallel)
}
