//! A template after reading: names are resolved, shorthands are gone, and spans are kept.
//!
//! A broken template still has one, with its broken parts marked, so that the rules can find its
//! other problems and `fsm!` can still declare its types.

pub mod behavior;
mod hooks;
mod numbers;
mod state;
mod transition;

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use fsm_core::{Deferral, Node, NodeKind, Shape, SignalId, StateId, TransitionId};
use fsm_value::{Rule, Span};

use self::behavior::Behaviors;

pub use self::hooks::{
    Action, Actions, Alternative, Condition, Delay, Hook, HookBody, HookId, HookKind,
};
pub use self::numbers::{Formula, PayloadField, Variable};
pub use self::state::{State, StateFuture};
pub use self::transition::{Effect, Handover, Transition, Trigger};

/// A template.
#[derive(Debug, Default)]
pub struct Template {
    /// The states by [`StateId`]. The first is the template itself.
    pub states: Vec<State>,
    /// The tree that the states form. Lowering fills in the rest of each node.
    pub nodes: Vec<Node>,
    /// The transitions by [`TransitionId`], in document order.
    pub transitions: Vec<Transition>,
    /// The signals by [`SignalId`]: the declared ones, then the others by first mention.
    pub signals: Vec<Name>,
    /// The fields of the declared signals.
    pub payloads: Vec<Vec<PayloadField>>,
    /// The signals that only the machine may raise, in order.
    pub private: Vec<SignalId>,
    /// What each state defers and where that was written, by state and then by signal.
    pub deferrals: Vec<(Deferral, Span)>,
    /// The states that have each tag, in document order.
    pub tags: BTreeMap<String, Arc<[StateId]>>,
    /// The variables, ordered by owner.
    pub variables: Vec<Variable>,
    /// The names in `reads`.
    pub inputs: Vec<Name>,
    /// Its `params` that are numbers or bools. Expressions have their values already.
    pub parameters: HashMap<String, fsm_core::Number>,
    /// What each [`HookBody::Expression`] is.
    pub formulas: Vec<Formula>,
    /// Everything that the host or Rust code gives meaning to, by [`HookId`].
    pub hooks: Vec<Hook>,
    /// In `fsm!`, the source of each piece of Rust, by its number.
    pub code: Vec<String>,
    /// What runs when the machine is cancelled.
    pub on_cancel: Actions,
    /// Whether the machine is meant to run for ever.
    pub endless: bool,
    /// The ticks in a second, for delays that are written in seconds.
    pub tick_rate: Option<f64>,
    /// Whether a key that the ways through the states depend on is misspelt.
    pub has_misspelt_structure: bool,
    /// Whether a part could not be written out, after which no other rule is applied.
    pub(crate) lacks_parts: bool,
    /// The parts that each state uses, by its name.
    pub(crate) parts: HashMap<String, Vec<String>>,
    /// The rules that `allow` names.
    pub allow: Vec<Rule>,
    /// The conditions that must not hold while the machine is at rest.
    pub never: Vec<Invariant>,
    /// The steps that proving those may take, if it asks for more than usual.
    pub budget: Option<u64>,
    /// Its trees, choices and planners.
    pub behaviors: Behaviors,
    /// What the graph rules have found, whether or not `allow` silences it.
    pub flagged: Flagged,
}

/// A condition in `never`.
#[derive(Debug)]
pub struct Invariant {
    /// What must not hold.
    pub condition: Condition,
    /// Its `name`.
    pub name: Option<String>,
    /// The ticks for which it may hold, if it is a bound in time.
    pub longer_than: Option<u64>,
    /// Where it was written.
    pub span: Span,
    /// Whether its own `allow` leaves it to be checked at run time, if it cannot be proved.
    pub may_be_unproven: bool,
}

/// What the graph rules have found, so that exploring does not report it again.
#[derive(Debug, Default)]
pub struct Flagged {
    /// The leaves that cannot reach a final state.
    pub trapped: Vec<StateId>,
    /// The outermost states that nothing leads to, or only shadowed transitions.
    pub unreachable: Vec<StateId>,
    /// The transitions that another always wins over.
    pub shadowed: Vec<TransitionId>,
    /// The states that keep entering their own descendants again.
    pub refiring: Vec<StateId>,
}

/// The name of a state or a signal.
#[derive(Clone, Debug, Default)]
pub struct Name {
    /// As written.
    pub text: String,
    /// Where it was first written.
    pub span: Span,
    /// The enum variant that an `ident` key asks for.
    pub ident: Option<(String, Span)>,
}

impl Template {
    /// The part that a state uses, and those that the part itself does in turn.
    #[must_use]
    pub fn parts_of(&self, state: &State) -> &[String] {
        self.parts.get(&state.name.text).map_or(&[], Vec::as_slice)
    }

    /// Whether a state has something to do or to try on every tick.
    pub(crate) fn polls(&self, state: StateId) -> bool {
        self.state(state).works_on_ticks() || self.tries_conditions(state)
    }

    /// Whether a state has a transition that no signal and no delay holds back.
    pub(crate) fn tries_conditions(&self, state: StateId) -> bool {
        self.automatic_of(state).any(|(_, transition)| transition.delay().is_none())
            || self.transitions_of(state).any(|(_, transition)| transition.is_always())
    }

    /// The tree of states.
    #[must_use]
    pub fn tree(&self) -> Shape<'_> {
        Shape { nodes: &self.nodes, ..Shape::EMPTY }
    }

    /// A state.
    #[must_use]
    pub fn state(&self, id: StateId) -> &State {
        &self.states[id.index()]
    }

    /// A transition.
    #[must_use]
    pub fn transition(&self, id: TransitionId) -> &Transition {
        &self.transitions[id.index()]
    }

    /// Every state in document order, the template itself first.
    pub fn state_ids(&self) -> impl DoubleEndedIterator<Item = StateId> + use<> {
        (0..self.states.len()).map(StateId::new)
    }

    /// Every transition in document order.
    pub fn transition_ids(&self) -> impl Iterator<Item = TransitionId> + use<> {
        (0..self.transitions.len()).map(TransitionId::new)
    }

    /// A state's transitions, in the order they are tried.
    pub fn transitions_of(&self, id: StateId) -> impl Iterator<Item = (TransitionId, &Transition)> {
        self.state(id).transitions.iter().map(|&id| (id, self.transition(id)))
    }

    /// Those of a state's transitions that are tried on ticks, in that order.
    pub fn automatic_of(&self, id: StateId) -> impl Iterator<Item = (TransitionId, &Transition)> {
        self.transitions_of(id).filter(|(_, it)| it.is_automatic())
    }

    /// What a state defers, each after its index.
    pub fn deferrals_of(&self, state: StateId) -> impl Iterator<Item = (usize, &Deferral)> {
        let first = self.deferrals.partition_point(|(it, _)| it.state < state);
        (first..)
            .zip(self.deferrals[first..].iter().map(|(it, _)| it))
            .take_while(move |(_, it)| it.state == state)
    }

    /// The most signals that a machine can keep: the greatest `room` of each.
    #[must_use]
    pub fn kept_places(&self) -> u32 {
        let mut rooms = vec![0; self.signals.len()];
        for (Deferral { signal, room, .. }, _) in &self.deferrals {
            rooms[signal.index()] = rooms[signal.index()].max(*room);
        }
        rooms.into_iter().fold(0, u32::saturating_add)
    }

    /// The conditions of every transition, behavior and invariant.
    pub(crate) fn conditions(&self) -> Vec<&Condition> {
        let mut all = Vec::new();
        self.transitions.iter().for_each(|it| all.extend(it.conditions()));
        for node in &self.behaviors.nodes {
            if let behavior::Kind::Condition(condition) = &node.kind {
                all.push(condition);
            }
        }
        for planner in &self.behaviors.planners {
            planner.facts.iter().for_each(|(_, condition)| all.push(condition));
        }
        self.never.iter().for_each(|it| all.push(&it.condition));
        all
    }

    /// Every action of every state and transition.
    pub fn actions(&self) -> impl Iterator<Item = &Action> {
        self.actions_by_state().into_iter().map(|(_, action)| action).chain(&self.on_cancel.list)
    }

    /// The same without `on_cancel`, each with the state that it is listed on.
    #[must_use]
    pub fn actions_by_state(&self) -> Vec<(StateId, &Action)> {
        let mut all = Vec::new();
        for (id, it) in self.state_ids().zip(&self.states) {
            for actions in [&it.on_enter, &it.on_tick, &it.on_exit, &it.on_pause, &it.on_resume] {
                all.extend(actions.list.iter().map(|action| (id, action)));
            }
        }
        for transition in &self.transitions {
            all.extend(transition.action.list.iter().map(|action| (transition.source, action)));
        }
        for node in &self.behaviors.nodes {
            for action in node.actions() {
                all.push((node.owner, action));
            }
        }
        all
    }

    /// A state's name.
    #[must_use]
    pub fn name(&self, id: StateId) -> &str {
        &self.state(id).name.text
    }

    /// How a state's children are active.
    #[must_use]
    pub fn kind(&self, id: StateId) -> NodeKind {
        self.nodes[id.index()].kind
    }

    /// The state that a state is a child of. The template is its own parent.
    #[must_use]
    pub fn parent(&self, id: StateId) -> StateId {
        self.nodes[id.index()].parent
    }

    /// Whether `inner` is a descendant of `outer`, and not `outer` itself.
    #[must_use]
    pub fn is_inside(&self, inner: StateId, outer: StateId) -> bool {
        inner != outer && self.tree().covers(outer, inner)
    }

    /// Whether a state is a child of a parallel state, and so active whenever that is.
    #[must_use]
    pub fn is_region(&self, id: StateId) -> bool {
        self.kind(self.parent(id)) == NodeKind::Parallel && self.kind(id) != NodeKind::History
    }

    /// The innermost state that is, or contains, both.
    #[must_use]
    pub fn common_ancestor(&self, a: StateId, b: StateId) -> StateId {
        self.tree().path(a).find(|&outer| self.tree().covers(outer, b)).unwrap_or(StateId::ROOT)
    }

    /// Whether two states can be active together.
    #[must_use]
    pub fn can_coexist(&self, a: StateId, b: StateId) -> bool {
        let common = self.common_ancestor(a, b);
        common == a || common == b || self.kind(common) == NodeKind::Parallel
    }

    /// Whether entering a state ends the machine.
    #[must_use]
    pub fn ends_machine(&self, id: StateId) -> bool {
        let state = self.state(id);
        self.kind(id) == NodeKind::Leaf
            && self.parent(id) == StateId::ROOT
            && state.transitions.is_empty()
            && (state.is_final
                || state.behavior.is_none() && self.state(StateId::ROOT).transitions.is_empty())
    }

    /// A transition, and the other options of its `choose` if it is the first.
    pub fn with_alternatives(
        &self,
        id: TransitionId,
    ) -> impl Iterator<Item = TransitionId> + use<> {
        let choice = self.transition(id).alternative.filter(|it| it.place == 0);
        let count = choice.map_or(1, |it| self.behaviors.choices[it.choice].scores.len());
        (id.index()..id.index() + count).map(TransitionId::new)
    }
}
