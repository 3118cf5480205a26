//! What the interpreter calls during a step.

use std::any::Any;
use std::cell::Cell;

use fsm_core::{Fields, Progress, Queue, SignalId, StateId};
use fsm_interpreter::Hooks;
use fsm_template::ast::HookId;

use super::bindings::Bound;
use super::cx::{LoadedCx, LoadedFsm};
use crate::chart::labels::Labels;
use crate::hook::caller::HookState;
use crate::hook::context::{Context, Lent};

/// Calls the bound functions, for the length of one call into a machine.
pub(super) struct Dispatch<'x, 'r, 'a: 'r, 'b: 'r, F: Context + ?Sized, E> {
    pub(super) hooks: &'x [(Bound<F, E>, StateId)],
    pub(super) has_children: &'x Cell<bool>,
    /// That of the caller's signal.
    pub(super) payload: Option<&'x dyn Any>,
    pub(super) call: LoadedCx<'x, Lent<'r, 'a, 'b, F>, E>,
}

impl<F: Context + ?Sized, E> Dispatch<'_, '_, '_, '_, F, E> {
    #[inline]
    pub(super) fn run(&mut self, hook: HookId, ticks: u64) -> Progress {
        let ((run, state), caller) = (&self.hooks[hook.0], &mut self.call.fsm.caller);
        (caller.ticks, caller.state) = (ticks, HookState::Known(*state));
        run(&mut self.call)
    }
}

impl<F: Context + ?Sized, E> Hooks for Dispatch<'_, '_, '_, '_, F, E> {
    #[inline]
    fn call(&mut self, hook: HookId, ticks: u64) -> bool {
        self.run(hook, ticks) == Progress::Success
    }

    #[cfg(feature = "behavior")]
    #[inline]
    fn trees(&mut self) -> Option<&mut dyn fsm_interpreter::TreeHooks> {
        Some(self)
    }

    fn input(&mut self, hook: HookId, ticks: u64) -> f64 {
        self.run(hook, ticks);
        self.call.fsm.reading
    }

    #[inline]
    fn fields(&mut self) -> Option<&mut Fields> {
        Some(self.call.fsm.fields.get_or_insert_default())
    }

    #[inline]
    fn handle_sent(&mut self, signal: SignalId) {
        (self.call.fsm.signal, self.call.fsm.payload) = (Some(signal), self.payload);
    }

    #[inline]
    fn handle_raised(&mut self, signal: Option<SignalId>) {
        (self.call.fsm.signal, self.call.fsm.payload) = (signal, None);
    }

    #[inline]
    fn raised(&mut self) -> &mut Queue<SignalId> {
        &mut self.call.fsm.raised
    }

    #[inline]
    fn has_children(&self) -> bool {
        self.has_children.get()
    }

    #[cold]
    fn report_exits(&mut self, states: std::ops::Range<StateId>) {
        let LoadedFsm { interpreter, words, caller, .. } = &mut self.call.fsm;
        let cells = &interpreter.read(*words);
        caller
            .sink
            .report_exits(states, fsm_core::View { shape: interpreter.shape(), cells, now: 0 });
    }
}
