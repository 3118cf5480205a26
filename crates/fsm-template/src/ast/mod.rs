//! A template after reading: names are resolved, shorthands are gone, and spans are kept.
//!
//! A broken template still has one, with its broken parts marked, so that the rules can find its
//! other problems and `fsm!` can still declare its types.

pub mod behavior;
mod hooks;
mod numbers;

use std::collections::BTreeMap;
use std::sync::Arc;

use fsm_core::{
    Deferral, Node, NodeId, NodeKind, Progress, Shape, SignalId, StateId, TransitionId,
};

use self::behavior::Behaviors;
use crate::{Rule, Span};

pub use self::hooks::{Action, Actions, Alternative, Condition, Delay, HookId};
pub use self::numbers::{Formula, PayloadField, Variable};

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
    /// The rules that `allow` names.
    pub allow: Vec<Rule>,
    /// The conditions that must not hold while the machine is at rest.
    pub never: Vec<Invariant>,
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

/// A state, or the template itself.
#[derive(Debug, Default)]
#[expect(clippy::struct_excessive_bools, reason = "they are independent facts")]
pub struct State {
    /// Its name. The template's is empty.
    pub name: Name,
    /// Its children in document order, without history states.
    pub children: Vec<StateId>,
    /// Its history states.
    pub histories: Vec<StateId>,
    /// The targets of its `initial`, in document order.
    pub initial: Vec<StateId>,
    /// Its transitions, in the order they are tried.
    pub transitions: Vec<TransitionId>,
    /// Its `tags`.
    pub tags: Vec<String>,
    /// Whether it is marked `final`.
    pub is_final: bool,
    /// For a history state, whether it restores leaves rather than children.
    pub is_deep: bool,
    /// Whether an error was reported about it, so that the graph rules give it the benefit of the
    /// doubt.
    pub is_broken: bool,
    /// Whether an error was reported about its `initial`.
    pub has_broken_initial: bool,
    /// Runs on entry.
    pub on_enter: Actions,
    /// Runs on every tick while it is active.
    pub on_tick: Actions,
    /// Runs on exit.
    pub on_exit: Actions,
    /// Runs when a `push` pauses it.
    pub on_pause: Actions,
    /// Runs when a `pop` resumes it.
    pub on_resume: Actions,
    /// The root of its behavior.
    pub behavior: Option<NodeId>,
    /// In `fsm!`, the number of its `data` declaration.
    pub data: Option<usize>,
    /// In `fsm!`, the number of the attributes for its variant.
    pub attributes: Option<usize>,
}

/// A transition.
#[derive(Clone, Debug)]
pub struct Transition {
    /// The state that it is listed on.
    pub source: StateId,
    /// Its `name`.
    pub name: Option<String>,
    /// What makes it fire.
    pub trigger: Trigger,
    /// What must hold as well. For [`Trigger::Tick`] this is the whole condition.
    pub guard: Option<Condition>,
    /// What it does to the active states.
    pub effect: Effect,
    /// The state whose history it forgets.
    pub reset: Option<StateId>,
    /// Runs between the exits and the entries.
    pub action: Actions,
    /// Higher goes first.
    pub priority: i64,
    /// Where its trigger was written.
    pub trigger_span: Span,
    /// Where its target was written.
    pub target_span: Span,
    /// Which option it is, if it was written with `choose`.
    pub alternative: Option<Alternative>,
}

/// What makes a transition fire.
#[derive(Clone, Debug)]
pub enum Trigger {
    /// A signal.
    Signal(SignalId),
    /// Its state completes.
    Done,
    /// Any step, and any tick.
    Always,
    /// Its state's behavior ends in this way.
    Outcome(Progress),
    /// Any tick.
    Tick,
    /// A delay from the entry.
    After(Delay),
    /// A delay from the entry or the last firing.
    Every(Delay),
    /// A condition turns true.
    Becomes(Condition),
    /// An error was reported.
    Broken,
}

/// What a transition does to the active states.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Effect {
    /// Nothing.
    Stay,
    /// It exits everything inside `domain`, and enters `targets`, which are in document order.
    Go {
        /// The innermost state that is neither exited nor entered.
        domain: StateId,
        /// The states that `to` names.
        targets: Vec<StateId>,
    },
    /// It pauses the active states and enters this one.
    Push(StateId),
    /// It exits the active states and resumes the paused ones.
    Pop,
    /// An error was reported.
    Broken,
}

/// A command, a predicate, an expression or a piece of Rust, at one place in a template.
#[derive(Debug)]
pub struct Hook {
    /// What is asked of it.
    pub kind: HookKind,
    /// What was written.
    pub body: HookBody,
    /// Where it was written.
    pub span: Span,
    /// The state that it, or its transition, is listed on.
    pub state: StateId,
    /// The signal of its transition.
    pub signal: Option<SignalId>,
    /// Whether it is a delay that gives seconds.
    pub in_seconds: bool,
    /// For a task in Rust, the macro's number for what takes its result.
    pub then: Option<usize>,
}

/// What is asked of a [`Hook`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum HookKind {
    /// To run, as a command.
    Action,
    /// Whether it holds, as a predicate.
    Predicate,
    /// Whether it succeeds, as a command.
    Command,
    /// A number of ticks, as a constant.
    Constant,
    /// A number of ticks, as a function.
    Delay,
    /// How far it has got, as a command that is a node of a behavior.
    Leaf,
    /// A number, for a score or an expression.
    Input,
    /// A future.
    Task,
}

/// What was written for a [`Hook`].
#[derive(Debug, PartialEq, Eq, Hash)]
pub enum HookBody {
    /// Text for the host.
    Text(String),
    /// The macro's number for a piece of Rust.
    Code(usize),
    /// An index into [`Template::formulas`].
    Expression(usize),
}

impl Template {
    /// Whether a state has something to do or to try on every tick.
    pub(crate) fn polls(&self, state: StateId) -> bool {
        self.state(state).works_on_ticks()
            || self.automatic_of(state).any(|(_, transition)| transition.delay().is_none())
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
        self.deferrals
            .iter()
            .for_each(|(it, _)| rooms[it.signal.index()] = it.room.max(rooms[it.signal.index()]));
        rooms.into_iter().fold(0, u32::saturating_add)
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

impl State {
    /// Whether it has an `on_tick` or a behavior.
    #[must_use]
    pub fn works_on_ticks(&self) -> bool {
        !self.on_tick.list.is_empty() || self.behavior.is_some()
    }
}

impl Transition {
    /// The state inside which it exits or pauses everything, unless it stays.
    #[must_use]
    pub fn domain(&self) -> Option<StateId> {
        match self.effect {
            Effect::Go { domain, .. } => Some(domain),
            Effect::Push(_) | Effect::Pop => Some(StateId::ROOT),
            Effect::Stay | Effect::Broken => None,
        }
    }

    /// The states that `to` or `push` names.
    #[must_use]
    pub fn targets(&self) -> &[StateId] {
        match &self.effect {
            Effect::Go { targets, .. } => targets,
            Effect::Push(target) => std::slice::from_ref(target),
            Effect::Stay | Effect::Pop | Effect::Broken => &[],
        }
    }

    /// Whether it is for its state's behavior ending in this way.
    #[must_use]
    pub fn waits_for(&self, ending: Progress) -> bool {
        matches!(self.trigger, Trigger::Outcome(awaited) if awaited == ending)
    }

    /// Whether it only runs its action, and exits nothing.
    #[must_use]
    pub fn stays(&self) -> bool {
        self.effect == Effect::Stay
    }

    /// Whether it exits its own state, and so cannot fire twice for one entry.
    #[must_use]
    pub fn exits_source(&self) -> bool {
        !matches!(self.effect, Effect::Push(_))
            && self.domain().is_some_and(|domain| domain != self.source)
    }

    /// Whether it is an option of a `choose` that an earlier one is tried for.
    #[must_use]
    pub fn is_follower(&self) -> bool {
        self.alternative.is_some_and(|it| it.place > 0)
    }

    /// Whether it is tried on ticks.
    #[must_use]
    pub fn is_automatic(&self) -> bool {
        !matches!(
            self.trigger,
            Trigger::Signal(_) | Trigger::Done | Trigger::Always | Trigger::Broken
        )
    }

    /// Whether it has `condition: always`.
    #[must_use]
    pub fn is_always(&self) -> bool {
        matches!(self.trigger, Trigger::Always)
    }

    /// Its delay, if it has one.
    #[must_use]
    pub fn delay(&self) -> Option<Delay> {
        match self.trigger {
            Trigger::After(delay) | Trigger::Every(delay) => Some(delay),
            _ => None,
        }
    }

    /// Its delay, if that is written as a number.
    #[must_use]
    pub fn fixed_delay(&self) -> Option<u64> {
        match self.delay()? {
            Delay::Fixed(ticks) => Some(ticks),
            Delay::Constant(_) | Delay::Computed(_) => None,
        }
    }

    /// Its `becomes` condition and its guard.
    pub fn conditions(&self) -> impl Iterator<Item = &Condition> {
        let becomes = match &self.trigger {
            Trigger::Becomes(condition) => Some(condition),
            _ => None,
        };
        becomes.into_iter().chain(&self.guard)
    }

    /// Tells of each state that those ask about with `in`.
    pub fn for_each_state_asked(&self, tell: &mut impl FnMut(StateId)) {
        self.conditions().for_each(|condition| condition.for_each_state_asked(tell));
    }
}
