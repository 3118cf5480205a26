//! Which Rust gets a signal's payload, and whether it is still there by then.

use fsm_core::{NodeKind, SignalId, StateId};
use fsm_expression::{Kind, Source};
use fsm_template::ast::{Action, Hook, HookId, HookKind, Transition, Trigger};
use fsm_template::{Diagnostic, Rule, Span};

use super::Analysis;
use crate::parse::{Closure, Expression, Passing};
use crate::payloads::is_primitive;

/// Something that needs the payload of a step's signal.
struct Use<'a> {
    span: &'a Span,
    passing: Passing,
    stage: Stage,
}

/// In a step, each stage is over for all regions before the next begins.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Stage {
    Actions,
    Handover,
    Entries,
}

impl Analysis {
    /// The transitions that can enter a state. A template with errors has none, since its defaults may form a cycle.
    fn ways_into(&self, state: StateId) -> impl Iterator<Item = &Transition> {
        self.lowered.iter().flat_map(move |chart| chart.template().ways_into(state))
    }

    /// The signal of all these ways into a state, if they have one and the machine does not start there.
    fn only_signal<'a>(
        &self,
        state: StateId,
        mut ways: impl Iterator<Item = &'a Transition>,
    ) -> Option<SignalId> {
        let first = signal_of(ways.next()?)?;
        (ways.all(|way| signal_of(way) == Some(first)) && !self.template().may_start_in(state))
            .then_some(first)
    }

    /// The signal whose payload a state's own closure for its `data` can take.
    pub(crate) fn signal_for_data(&self, state: StateId) -> Option<SignalId> {
        self.only_signal(state, self.ways_into(state).filter(|way| !hands_over(way, state)))
    }

    /// The signal whose payload a hook can take.
    pub(crate) fn signal_for(&self, id: HookId) -> Option<SignalId> {
        let Hook { state, signal, .. } = self.template().hooks[id.0];
        match &self.template().state(state).future {
            Some(future) if future.start == id => self.only_signal(state, self.ways_into(state)),
            _ => signal,
        }
    }

    /// Whether some transition builds a state's `data`.
    pub(crate) fn is_handed_data(&self, state: StateId) -> bool {
        self.template().transitions.iter().any(|way| hands_over(way, state))
    }

    /// Whether a state has no way to build its own `data`, and needs none.
    pub(crate) fn is_only_handed_data(&self, state: StateId) -> bool {
        self.is_handed_data(state)
            && self.data_of(state).is_some_and(|it| it.value.is_none())
            && self.ways_into(state).all(|way| hands_over(way, state))
            && !(self.lowered.is_ok() && self.template().may_start_in(state))
    }

    /// Whether only a transition can bring what a state's `data` is made of.
    pub(crate) fn data_needs_transition(&self, state: StateId) -> bool {
        let value = self.data_of(state).and_then(|it| it.value.as_ref());
        value.is_some_and(|it| it.payloads() > 0) || self.is_only_handed_data(state)
    }

    /// The same for its `future`.
    pub(crate) fn future_needs_transition(&self, state: StateId) -> bool {
        self.template()
            .state(state)
            .future
            .as_ref()
            .is_some_and(|it| self.hook_use(it.start, Stage::Entries).is_some())
    }

    /// How each parameter after a closure's first gets its field. A number or a bool is copied, and so is anything that a
    /// condition takes by value.
    pub(crate) fn passings(
        &self,
        rust: &Expression,
        signal: SignalId,
        may_own: bool,
    ) -> Vec<(Passing, bool)> {
        let each = rust.closure.iter().flat_map(Closure::passings).zip(self.fields(signal));
        each.map(|(passing, field)| match passing {
            Passing::Value if !may_own || is_primitive(&field.ty) => (Passing::Shared, true),
            _ if !may_own => (Passing::Shared, false),
            passing => (passing, false),
        })
        .collect()
    }

    /// The most that a piece of Rust needs of a payload. A function that is named may take any field.
    pub(crate) fn passing(&self, rust: &Expression, signal: Option<SignalId>) -> Option<Passing> {
        let signal = signal.filter(|&it| !self.fields(it).is_empty())?;
        let most = self.passings(rust, signal, true).into_iter().map(|(passing, _)| passing).max();
        most.or(rust.closure.is_none().then_some(Passing::Shared))
    }

    fn hook_use(&self, id: HookId, stage: Stage) -> Option<Use<'_>> {
        let (template, hook) = (self.template(), &self.template().hooks[id.0]);
        let is_field = |it: &Kind| matches!(it, Kind::Read(Source::Field(_)));
        let passing = match template.formula(id) {
            Some(formula) => formula.expression.mentions(is_field).then_some(Passing::Shared),
            None => self.passing(
                self.rust_of(id).filter(|_| hook.kind == HookKind::Action)?,
                self.signal_for(id),
            ),
        };
        Some(Use { span: &hook.span, passing: passing?, stage })
    }

    /// What needs the payload once a transition fires, in order.
    fn uses(&self, transition: &Transition) -> Vec<Use<'_>> {
        let template = self.template();
        let actions = transition.action.list.iter().filter_map(|action| match *action {
            Action::Run(hook) | Action::Set(hook) => Some(hook),
            Action::Raise(..) => None,
        });
        let handover = transition.handover.and_then(|it| self.hook_use(it.hook, Stage::Handover));
        let own = actions.filter_map(|it| self.hook_use(it, Stage::Actions)).chain(handover);
        let holders = template
            .state_ids()
            .filter(|&it| self.lowered.is_ok() && template.state(it).holds_rust());
        let entered = holders
            .filter(|&it| template.may_enter(&template.entries(transition), it))
            .flat_map(|state| {
                let data = self.data_of(state).filter(|_| !hands_over(transition, state)).and_then(
                    |data| {
                        let closure = data.value.as_ref().filter(|it| it.payloads() > 0)?;
                        Some(Use {
                            span: &data.span,
                            passing: self.passing(closure, signal_of(transition))?,
                            stage: Stage::Entries,
                        })
                    },
                );
                [
                    data,
                    template
                        .state(state)
                        .future
                        .as_ref()
                        .and_then(|it| self.hook_use(it.start, Stage::Entries)),
                ]
            });
        own.chain(entered.flatten()).collect()
    }

    /// The transitions that take each signal which has a payload, with their uses of it.
    fn uses_by_signal(&self) -> impl Iterator<Item = (SignalId, Vec<(&Transition, Vec<Use<'_>>)>)> {
        let signals =
            (0..self.signals.len()).map(SignalId::new).filter(|&it| !self.fields(it).is_empty());
        signals.map(|signal| {
            let taking =
                self.template().transitions.iter().filter(|it| signal_of(it) == Some(signal));
            (signal, taking.map(|it| (it, self.uses(it))).collect())
        })
    }

    /// The signals that the machine has to own, because a hook moves or changes their payload.
    pub(crate) fn owned_signals(&self) -> Vec<SignalId> {
        let owns =
            |(_, uses): &(_, Vec<Use<'_>>)| uses.iter().any(|it| it.passing > Passing::Shared);
        self.uses_by_signal()
            .filter(|(_, taking)| taking.iter().any(owns))
            .map(|(signal, _)| signal)
            .collect()
    }

    pub(crate) fn uses_after_move(&self) -> Vec<Diagnostic> {
        let mut problems = Vec::new();
        for (signal, taking) in self.uses_by_signal() {
            let name = &self.template().signals[signal.index()].text;
            for (transition, uses) in &taking {
                let Some(moved) = uses.iter().position(|it| it.passing == Passing::Value) else {
                    continue;
                };
                let beside =
                    taking.iter().filter(|(other, _)| self.may_fire_together(transition, other));
                let (span, message, help) = match (
                    uses.get(moved + 1),
                    beside.flat_map(|it| &it.1).find(|it| it.stage >= uses[moved].stage),
                ) {
                    (Some(later), _) => (
                        later.span,
                        format!(
                            "this needs the payload of `{name}`, which an earlier hook has moved"
                        ),
                        "only the last hook of a step to use a payload can take it by value; give the others `&` or `&mut`",
                    ),
                    (None, Some(_)) => (
                        uses[moved].span,
                        format!(
                            "this moves the payload of `{name}`, which another region needs too"
                        ),
                        "move it in a transition's `data`, which comes after every region's actions, and borrow it in those",
                    ),
                    (None, None) => continue,
                };
                problems.push(Diagnostic::new(Rule::InvalidField, span, message).with_help(help));
            }
        }
        problems.dedup_by_key(|it| it.span.range());
        problems
    }

    /// Each region climbs on its own, so one may find a transition of a state around them while another finds its own.
    /// Two that both move are in conflict if either would exit the other's state. One that stays is in conflict with none.
    fn may_fire_together(&self, first: &Transition, second: &Transition) -> bool {
        let template = self.template();
        let meeting = template.common_ancestor(first.source, second.source);
        let climbs_past = |outer: &Transition, inner: &Transition| {
            template
                .tree()
                .path(inner.source)
                .any(|it| template.is_region(it) && template.is_inside(it, outer.source))
        };
        let are_apart = template.kind(meeting) == NodeKind::Parallel
            && meeting != first.source
            && meeting != second.source;
        let exits = |a: &Transition, b: &Transition| {
            a.domain().is_some_and(|it| template.is_inside(b.source, it))
        };
        let are_in_conflict =
            !first.stays() && !second.stays() && (exits(first, second) || exits(second, first));
        (are_apart || climbs_past(first, second) || climbs_past(second, first)) && !are_in_conflict
    }
}

fn signal_of(transition: &Transition) -> Option<SignalId> {
    if let Trigger::Signal(signal) = transition.trigger { Some(signal) } else { None }
}

fn hands_over(transition: &Transition, state: StateId) -> bool {
    transition.handover.is_some_and(|it| it.to == state)
}
