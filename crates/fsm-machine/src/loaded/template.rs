//! A template that has been checked, lowered and bound.

use std::any::Any;
use std::fmt;
use std::sync::Arc;

use fsm_core::{Fields, Input, SignalId, StateId};
use fsm_interpreter::{Hooks, Interpreter, Scratch};
use fsm_template::{Diagnostics, Dialect, Keys, Value, check, lower};

use super::bindings::{Bindings, Bound};
use super::configuration::Configuration;
use super::cx::{LoadedCx, LoadedFsm};
use super::dispatch::Dispatch;
use super::linker::Linker;
use crate::call::{CallEnv, Outcome};
use crate::chart::labels::Labels;
use crate::hook::caller::{Caller, HookState};
use crate::hook::context::{Context, Lent};
use crate::hook::entity::EntityKey;
use crate::hook::error::HookError;

/// A template that has been checked and bound, for running machines on their own. Clones are cheap.
///
/// A `Runtime` makes these for itself, from the values in its store.
///
/// ```
/// use fsm_runtime::template::snbt;
/// use fsm_runtime::{Bindings, LoadedTemplate};
///
/// let text = "{ initial: taken, states: [{ name: taken, on_enter: score, final: true }] }";
/// let mut bindings = Bindings::<u32>::new();
/// bindings.command("score", |cx| **cx += 1);
/// let coin = LoadedTemplate::new(&snbt::parse("coin.snbt", text)?, &bindings)?;
///
/// let mut score = 0;
/// assert_eq!(coin.start(&mut score)?.state(), "taken");
/// assert_eq!(score, 1);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct LoadedTemplate<F: Context + ?Sized, E = ()>(Arc<Parts<F, E>>);

struct Parts<F: Context + ?Sized, E> {
    interpreter: Interpreter,
    /// By `HookId`, each with the state that it is listed on.
    hooks: Vec<(Bound<F, E>, StateId)>,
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
    pub(super) fields: Option<Fields>,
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
        let hooks = template
            .hooks
            .iter()
            .filter_map(|hook| Some((linker.hook(hook)?, hook.state)))
            .collect();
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

    /// Whether it has a state of this name.
    #[must_use]
    pub fn has_state(&self, name: &str) -> bool {
        (self.interpreter() as &dyn Labels).find_state(name).is_some()
    }

    /// Its `tick_rate`: the ticks in a second that its delays were written for.
    #[must_use]
    pub fn tick_rate(&self) -> Option<f64> {
        self.interpreter().chart().template().tick_rate
    }

    /// Looks up a signal that the template mentions, unless it has fields or is private.
    #[must_use]
    pub fn signal(&self, name: &str) -> Option<LoadedSignal> {
        self.interpreter()
            .signal(name)
            .filter(|&signal| {
                !self.interpreter().shape().is_private(signal)
                    && self.interpreter().field(signal, 0).is_none()
            })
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

    #[inline(always)]
    #[expect(clippy::inline_always, reason = "callers know the input")]
    pub(super) fn run(
        &self,
        Configuration { cells, data }: &mut Configuration,
        scratch: &mut Scratch,
        input: Input<'_, Sent<'_>>,
        context: &mut Lent<'_, '_, '_, F>,
        CallEnv { time, entity, sink, has_children, listeners }: CallEnv<'_, E>,
    ) -> Outcome<HookError> {
        let (Parts { interpreter, hooks, .. }, by_id) = (&*self.0, input.map(|sent| &sent.signal));
        let Some(begun) = interpreter.begin(cells, by_id, time, &listeners) else {
            return Outcome::refused(None);
        };
        let fsm = LoadedFsm::new(
            context,
            Caller { entity, ticks: 0, state: HookState::Known(StateId::ROOT), sink },
            interpreter,
            (begun.words, data),
        );
        let mut dispatch =
            Dispatch::<F, E> { hooks, has_children, payload: None, call: LoadedCx { fsm } };
        if let Some(sent) = input.signal() {
            dispatch.payload = sent.payload;
            dispatch.handle_sent(sent.signal);
            if let Some(fields) = &sent.fields {
                dispatch.call.fsm.fields = Some(*fields);
            }
        }
        let effect =
            interpreter.finish(begun, scratch, by_id, &mut dispatch, listeners.shortened());
        Outcome {
            acted: effect.acted,
            has_changed: effect.has_changed,
            error: dispatch.call.fsm.error,
        }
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
