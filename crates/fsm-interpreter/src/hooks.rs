//! What the interpreter asks of its owner.

use fsm_core::{Fields, Queue, SignalId, StateId};
use fsm_template::ast::HookId;

use crate::abstraction::Question;
use crate::tree_hooks::TreeHooks;

/// Who gives commands and predicates their meaning.
pub trait Hooks {
    /// Runs an action or evaluates a condition, in a state that has been active for `ticks`. An
    /// action's result is ignored.
    fn call(&mut self, hook: HookId, ticks: u64) -> bool;

    /// Reads an input.
    fn input(&mut self, _hook: HookId, _ticks: u64) -> f64 {
        0.0
    }

    /// The payload of the signal that is being handled. The prover has none.
    fn fields(&mut self) -> Option<&mut Fields> {
        None
    }

    /// Says that the caller's own signal is being handled from now on.
    fn handle_sent(&mut self, _signal: SignalId) {}

    /// Says which raised signal is being handled from now on, if any.
    fn handle_raised(&mut self, signal: Option<SignalId>);

    /// The signals that hooks have raised. The interpreter empties this.
    fn raised(&mut self) -> &mut Queue<SignalId>;

    /// Whether the machine may own others, and so has to be given [`Self::report_exits`].
    #[inline]
    fn has_children(&self) -> bool {
        false
    }

    /// Says that those of these states that are active or paused are about to be exited.
    fn report_exits(&mut self, _states: std::ops::Range<StateId>) {}

    /// Whether a delay is due. The prover answers for whole ranges of time.
    #[inline]
    fn is_due(&mut self, elapsed: u64, wait: u64) -> bool {
        elapsed >= wait
    }

    /// Whether a `chance` passes. The prover tries both.
    #[inline]
    fn chance(&mut self, generator: &mut u64, threshold: u64) -> bool {
        fsm_core::draw(generator, threshold)
    }

    /// Something that the code does not keep, with a number that tells it from all others. Only the prover is asked.
    fn ask(&mut self, _number: usize, _question: &Question) -> bool {
        false
    }

    /// Which way an outlined behavior goes. Only the prover is asked.
    #[inline]
    fn either(&mut self) -> bool {
        false
    }

    /// Who runs the leaves of behaviors. The prover has no need to.
    #[inline]
    fn trees(&mut self) -> Option<&mut dyn TreeHooks> {
        None
    }
}
