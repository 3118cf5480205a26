//! Transitions, with their triggers and their effects.

use fsm_core::{Progress, SignalId, StateId};
use fsm_value::Span;

use super::{Actions, Alternative, Condition, Delay, HookId};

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
    /// In `fsm!`, its `data`.
    pub handover: Option<Handover>,
    /// Higher goes first.
    pub priority: i64,
    /// Where its trigger was written.
    pub trigger_span: Span,
    /// Where its target was written.
    pub target_span: Span,
    /// Which option it is, if it was written with `choose`.
    pub alternative: Option<Alternative>,
}

/// Rust that builds the `data` of a state which a transition enters, and may take that of the states which it leaves.
#[derive(Clone, Copy, Debug)]
pub struct Handover {
    /// Runs once the actions of the step are over.
    pub hook: HookId,
    /// The state whose `data` it builds.
    pub to: StateId,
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

    /// Tells of the hooks of those, and of its delay if that is computed.
    pub fn for_each_hook(&self, tell: &mut dyn FnMut(HookId)) {
        self.conditions().for_each(|condition| condition.for_each_hook(tell));
        if let Some(Delay::Computed(hook)) = self.delay() {
            tell(hook);
        }
    }

    /// Tells of each state that its conditions ask about with `in`.
    pub fn for_each_state_asked(&self, tell: &mut dyn FnMut(StateId)) {
        self.conditions().for_each(|condition| condition.for_each_state_asked(tell));
    }
}
