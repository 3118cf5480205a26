//! What is left out or guessed when a chart is lowered for the prover.

use fsm_core::{StateId, TransitionId};

use super::blocks::{first, when};
use super::lowerer::Lowerer;
use crate::ast::{Delay, HookId};
use crate::ir::{Block, Op, Test, Timer, Wait};
use crate::limits::UNCOUNTED;
use crate::outline::Fidelity;

impl Lowerer<'_> {
    pub(super) fn fidelity(&self, state: StateId) -> Fidelity {
        self.outline.map_or(Fidelity::Timed, |it| it.states[state.index()])
    }

    pub(super) fn is_hidden(&self, state: StateId) -> bool {
        self.fidelity(state) == Fidelity::Hidden
    }

    /// Whether its transitions are lowered as they are written.
    pub(super) fn moves(&self, state: StateId) -> bool {
        self.fidelity(state) >= Fidelity::Untimed
    }

    pub(super) fn tries(&self, id: TransitionId) -> bool {
        self.outline.is_none_or(|it| it.tried[id.index()])
            && !self.template.transition(id).is_follower()
    }

    /// What a transition does when its turn comes, unless it loses to one that is not there.
    pub(super) fn unless_beaten(&self, id: TransitionId, block: Block) -> Block {
        let is_contested = self.outline.is_some_and(|it| it.contested[id.index()]);
        if is_contested { when(!Test::Unknown, block) } else { block }
    }

    /// What handles a signal, unless that stands for a step of what has been left out.
    pub(super) fn unless_stand_in(&self, block: Block) -> Block {
        match self.outline.and_then(|it| it.stand_in) {
            Some(id) => first(vec![(Test::IsStandIn, vec![Op::Take(id)])], block),
            None => block,
        }
    }

    /// The least and the greatest that a transition's delay can be, if it is an expression, as far as those say anything.
    pub(super) fn extremes(
        &self,
        id: TransitionId,
        Timer { clock, .. }: Timer,
    ) -> [Option<Timer>; 2] {
        let bounds = match self.template.transition(id).delay().filter(|_| self.outline.is_some()) {
            Some(Delay::Computed(hook)) if !self.template.hooks[hook.0].in_seconds => {
                self.template.formula(hook).map(|it| it.expression.bounds)
            }
            _ => None,
        };
        let timer = |ticks: i64, least| {
            let ticks = ticks.max(1).cast_unsigned();
            (least..UNCOUNTED).contains(&ticks).then_some(Timer { clock, wait: Wait::Fixed(ticks) })
        };
        bounds.map_or([None; 2], |it| [timer(it.0, 2), timer(it.1, 1)])
    }

    /// Whether a delay is due. The prover may know no more of a computed one than its extremes.
    pub(super) fn delay_is_due(&self, id: TransitionId, timer: Timer) -> Test {
        if self.fidelity(self.template.transition(id).source) < Fidelity::Timed {
            return Test::Unknown;
        }
        let [least, most] = self.extremes(id, timer).map(|it| it.map(Test::Due));
        Test::any(most.into_iter().chain([Test::all(least.into_iter().chain([Test::Due(timer)]))]))
    }

    /// The expressions of a state that read `ticks`, if it is timed.
    pub(super) fn outline_watched(&self, state: StateId) -> Vec<HookId> {
        let hooks = self.tick_readers.iter().copied();
        let is_timed = self.fidelity(state) == Fidelity::Timed;
        hooks.filter(|it| is_timed && self.template.hooks[it.0].state == state).collect()
    }
}
