//! A template that has been checked, lowered and bound.

use std::any::Any;
use std::fmt;
use std::sync::Arc;

use fsm_core::{Input, Listeners, Progress, Queue, Shape, SignalId, StateId};
use fsm_template::ast::HookId;
use fsm_template::interpret::{Hooks, Interpreter, Scratch};
use fsm_template::{Diagnostics, Dialect, Keys, Value, check, lower};

use super::bindings::{Bindings, Bound};
use super::bookshelf::Linker;
use super::configuration::Configuration;
use super::cx::{LoadedCx, LoadedFsm};
use crate::caller::Caller;
use crate::context::{Context, Lent};
use crate::entity::EntityKey;
use crate::labels::Labels;

/// A template that has been checked and bound, for running machines on their own. Clones are cheap.
///
/// A `Runtime` makes these for itself, from the values in its store.
pub struct LoadedTemplate<F: Context + ?Sized, E = ()>(Arc<Parts<F, E>>);

struct Parts<F: Context + ?Sized, E> {
    interpreter: Interpreter,
    /// By [`HookId`].
    hooks: Vec<Bound<F, E>>,
    diagnostics: Diagnostics,
    version_id: u64,
}

fn next_version_id() -> u64 {
    use std::sync::atomic::{AtomicU64, Ordering};
    static NEXT: AtomicU64 = AtomicU64::new(1);
    NEXT.fetch_add(1, Ordering::Relaxed)
}

/// A signal of one [`LoadedTemplate`], whose name has been looked up in advance. Sending it to a machine of
/// another template, or of another version, is an error.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct LoadedSignal {
    pub(super) signal: SignalId,
    pub(super) version_id: u64,
}

/// A signal that the caller sends.
#[doc(hidden)]
#[expect(missing_debug_implementations, reason = "users never hold one")]
pub struct Sent<'a> {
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
    #[doc(hidden)]
    pub fn named(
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
                interpreter: Interpreter::for_game(chart, cfg!(feature = "inspect")),
                hooks,
                diagnostics,
                version_id: next_version_id(),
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
            .map(|signal| LoadedSignal { signal, version_id: self.version_id() })
    }

    #[inline]
    #[doc(hidden)]
    #[must_use]
    pub fn interpreter(&self) -> &Interpreter {
        &self.0.interpreter
    }

    /// What tells it and its clones from all other templates. One that is bound later has a greater one.
    #[inline]
    #[must_use]
    pub fn version_id(&self) -> u64 {
        self.0.version_id
    }

    #[inline]
    pub(crate) fn dispatch<'x, 'r, 'a, 'b>(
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
    pub(crate) fn step(
        &mut self,
        machine: &mut Configuration,
        scratch: &mut Scratch,
        input: Input<'_, SignalId>,
        now: u64,
        listeners: Listeners<'_>,
    ) -> bool {
        std::mem::swap(&mut machine.data, &mut self.call.fsm.data);
        let acted = self.call.fsm.interpreter.step(
            machine,
            scratch,
            input,
            now,
            self,
            listeners.shortened(),
        );
        std::mem::swap(&mut machine.data, &mut self.call.fsm.data);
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
