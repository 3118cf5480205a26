//! A template that has been checked, lowered and bound.

use std::any::Any;
use std::fmt;
use std::sync::Arc;

use fsm_core::{Input, Progress, Queue, Shape, SignalId, StateId, Witnesses, place};
use fsm_template::ast::HookId;
use fsm_template::interpret::{Hooks, Interpreter, Scratch};
use fsm_template::{Diagnostics, Dialect, Keys, Value, check, lower};

use super::bindings::Bound;
use super::bookshelf::Linker;
use super::{Bindings, Configuration, LoadedCx, LoadedFsm};
use crate::caller::Link;
use crate::labels::Labels;
use crate::machine::Outcome;
use crate::{Caller, Context, EntityKey, HookError, Lent, PlaceError, Signal};

/// A template that has been checked and bound, for running machines on their own. Clones are cheap.
///
/// A [`Runtime`](crate::Runtime) makes these for itself, from the values in its store.
pub struct LoadedTemplate<F: Context + ?Sized, E = ()>(Arc<Parts<F, E>>);

struct Parts<F: Context + ?Sized, E> {
    interpreter: Interpreter,
    /// By [`HookId`].
    hooks: Vec<Bound<F, E>>,
    diagnostics: Diagnostics,
    edition: u64,
}

fn next_edition() -> u64 {
    use std::sync::atomic::{AtomicU64, Ordering};
    static NEXT: AtomicU64 = AtomicU64::new(1);
    NEXT.fetch_add(1, Ordering::Relaxed)
}

/// A signal of one [`LoadedTemplate`], whose name has been looked up in advance. Sending it to a machine of
/// another template, or of another version, is an error.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct LoadedSignal {
    pub(super) signal: SignalId,
    pub(super) edition: u64,
}

/// A signal that the caller sends.
pub(crate) struct Sent<'a> {
    pub(super) signal: SignalId,
    pub(super) payload: Option<&'a dyn Any>,
}

impl<F: Context + ?Sized, E: EntityKey> LoadedTemplate<F, E> {
    /// Checks a template and binds its commands and predicates.
    ///
    /// # Errors
    ///
    /// Every problem, if one of them keeps the template from starting. Broken policy rules do not.
    pub fn new(template: &Value, bindings: &Bindings<F, E>) -> Result<Self, Diagnostics> {
        Self::named("the template", template, bindings, Keys::Open)
    }

    /// `name` is for the places of values that were built in Rust.
    pub(crate) fn named(
        name: &str,
        value: &Value,
        bindings: &Bindings<F, E>,
        keys: Keys,
    ) -> Result<Self, Diagnostics> {
        let loaded = Self::load(value, bindings, keys);
        let diagnostics = loaded.as_ref().map_or_else(|diagnostics| diagnostics, Self::diagnostics);
        let is_unplaced = |problem: &fsm_template::Diagnostic| {
            problem.span.source().is_none() && problem.rule != fsm_template::Rule::TooLarge
        };
        if diagnostics.iter().any(is_unplaced) {
            return Self::load(&value.clone().located_by_path(name), bindings, keys);
        }
        loaded
    }

    fn load(value: &Value, bindings: &Bindings<F, E>, keys: Keys) -> Result<Self, Diagnostics> {
        let mut diagnostics = Diagnostics::default();
        let template = check(value, Dialect { keys, ..Dialect::default() }, &mut diagnostics);
        let mut linker = Linker::new(bindings, &mut diagnostics);
        let hooks = template.hooks.iter().filter_map(|hook| linker.hook(hook)).collect();
        diagnostics.sort();
        match lower(template, &diagnostics) {
            Ok(chart) => Ok(Self(Arc::new(Parts {
                interpreter: Interpreter::telling(chart, cfg!(feature = "inspect")),
                hooks,
                diagnostics,
                edition: next_edition(),
            }))),
            Err(_) => Err(diagnostics),
        }
    }

    /// Its warnings, and the policy rules that it breaks.
    #[must_use]
    pub fn diagnostics(&self) -> &Diagnostics {
        &self.0.diagnostics
    }

    /// Its `tick_rate`: the ticks in a second that its delays were written for.
    #[must_use]
    pub fn tick_rate(&self) -> Option<f64> {
        self.interpreter().chart().template().tick_rate
    }

    /// Looks up a signal that the template mentions.
    #[must_use]
    pub fn signal(&self, name: &str) -> Option<LoadedSignal> {
        self.interpreter()
            .signal(name)
            .map(|signal| LoadedSignal { signal, edition: self.edition() })
    }

    #[inline]
    pub(crate) fn interpreter(&self) -> &Interpreter {
        &self.0.interpreter
    }

    /// What tells it from all others. A template that is bound later has a greater one.
    #[inline]
    #[doc(hidden)]
    #[must_use]
    pub fn edition(&self) -> u64 {
        self.0.edition
    }

    /// Whether both are clones of one template.
    #[doc(hidden)]
    #[must_use]
    pub fn is(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }

    pub(crate) fn resolve<'a>(&self, signal: &'a dyn Signal) -> Option<Sent<'a>> {
        Some(Sent { signal: self.interpreter().signal(signal.name())?, payload: signal.payload() })
    }

    pub(crate) fn place(
        &self,
        machine: &mut Configuration,
        now: u64,
        states: &[(StateId, u64)],
    ) -> Result<(), PlaceError<StateId>> {
        let interpreter = self.interpreter();
        place(
            interpreter.shape(),
            &mut interpreter.cells_mut(machine),
            now,
            states.iter().copied(),
        )
        .map_err(PlaceError::new)?;
        interpreter.broken_invariant(machine).map(PlaceError::InvariantViolated).map_or(Ok(()), Err)
    }

    #[inline(always)]
    #[expect(clippy::inline_always, reason = "callers know the input")]
    pub(crate) fn step(
        &self,
        machine: &mut Configuration,
        scratch: &mut Scratch,
        input: Input<'_, Sent<'_>>,
        context: &mut Lent<'_, '_, '_, F>,
        link: Link<'_, E>,
    ) -> Outcome<HookError> {
        let Link { now, entity, post, witnesses } = link;
        let mut host = self.dispatch(context, Caller { entity, ticks: 0, post });
        if let Input::Signal(sent) = input {
            (host.call.fsm.signal, host.call.fsm.payload) = (Some(sent.signal), sent.payload);
        }
        let input = input.map(|sent| &sent.signal);
        let acted = host.step(machine, scratch, input, now, witnesses);
        Outcome { acted, error: host.call.fsm.error }
    }

    /// A function that ticks one machine after another.
    #[inline]
    pub(crate) fn ticker<'x>(
        &'x self,
        scratch: &'x mut Scratch,
        context: &'x mut Lent<'_, '_, '_, F>,
        Link { now, entity, post, witnesses }: Link<'x, E>,
    ) -> impl FnMut(&mut Configuration, Option<&'x E>) -> Outcome<HookError> {
        let mut host = self.dispatch(context, Caller { entity, ticks: 0, post });
        move |machine, entity| {
            host.call.fsm.caller.entity = entity;
            let witnesses = Witnesses { observer: None, trail: witnesses.trail };
            let acted = host.step(machine, scratch, Input::Tick, now, witnesses);
            Outcome { acted, error: host.call.fsm.error.take() }
        }
    }

    #[inline]
    fn dispatch<'x, 'r, 'a, 'b>(
        &'x self,
        context: &'x mut Lent<'r, 'a, 'b, F>,
        caller: Caller<'x, E>,
    ) -> Dispatch<'x, 'r, 'a, 'b, F, E> {
        let Parts { interpreter, hooks, .. } = &*self.0;
        Dispatch { hooks, call: LoadedCx { fsm: LoadedFsm::new(context, caller, interpreter) } }
    }
}

/// Calls the bound functions, for the length of one call into a machine.
pub(crate) struct Dispatch<'x, 'r, 'a: 'r, 'b: 'r, F: Context + ?Sized, E> {
    hooks: &'x [Bound<F, E>],
    pub(crate) call: LoadedCx<'x, Lent<'r, 'a, 'b, F>, E>,
}

impl<F: Context + ?Sized, E> Dispatch<'_, '_, '_, '_, F, E> {
    #[inline(always)]
    #[expect(clippy::inline_always, reason = "callers know the input")]
    fn step(
        &mut self,
        machine: &mut Configuration,
        scratch: &mut Scratch,
        input: Input<'_, SignalId>,
        now: u64,
        witnesses: Witnesses<'_>,
    ) -> bool {
        std::mem::swap(&mut machine.belongings, &mut self.call.fsm.belongings);
        let acted = self.call.fsm.interpreter.step(
            machine,
            scratch,
            input,
            now,
            self,
            witnesses.shortened(),
        );
        std::mem::swap(&mut machine.belongings, &mut self.call.fsm.belongings);
        acted
    }

    #[inline]
    pub(crate) fn run(&mut self, hook: HookId, ticks: u64) -> Progress {
        self.call.fsm.caller.ticks = ticks;
        self.hooks[hook.0](&mut self.call)
    }
}

impl<F: Context + ?Sized, E> Hooks for Dispatch<'_, '_, '_, '_, F, E> {
    #[inline]
    fn call(&mut self, hook: HookId, ticks: u64) -> bool {
        self.run(hook, ticks) == Progress::Success
    }

    #[cfg(feature = "behavior")]
    #[inline]
    fn trees(&mut self) -> Option<&mut dyn fsm_template::interpret::TreeHooks> {
        Some(self)
    }

    #[inline]
    fn handle_raised(&mut self, signal: Option<SignalId>) {
        (self.call.fsm.signal, self.call.fsm.payload) = (signal, None);
    }

    #[inline]
    fn raised(&mut self) -> &mut Queue<SignalId> {
        &mut self.call.fsm.raised
    }
}

impl Labels for Interpreter {
    fn shape(&self) -> Shape<'_> {
        self.chart().shape()
    }

    fn state_name(&self, state: StateId) -> &str {
        self.chart().template().name(state)
    }

    fn signal_name(&self, signal: SignalId) -> &str {
        &self.chart().template().signals[signal.index()].text
    }

    fn invariant(&self, index: usize) -> &str {
        self.invariant(index)
    }

    #[cfg(feature = "behavior")]
    fn node_label(&self, node: fsm_core::NodeId) -> &str {
        self.node_label(node)
    }
}

impl<F: Context + ?Sized, E> Clone for LoadedTemplate<F, E> {
    fn clone(&self) -> Self {
        Self(Arc::clone(&self.0))
    }
}

impl<F: Context + ?Sized, E> fmt::Debug for LoadedTemplate<F, E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let states = self.0.interpreter.shape().nodes.len() - 1;
        f.debug_struct("LoadedTemplate").field("states", &states).finish_non_exhaustive()
    }
}
