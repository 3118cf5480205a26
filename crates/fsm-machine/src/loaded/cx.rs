//! The first argument of the functions that loaded templates are bound to.

use std::any::Any;
use std::cell::Cell;
use std::fmt;
use std::ops::{Deref, DerefMut};

use fsm_core::{Event, Fields, Number, Progress, Queue, SignalId, StateId};
use fsm_interpreter::Interpreter;

use super::configuration::LoadedData;
use super::result::CommandResult;
use crate::chart::labels::Labels;
use crate::hook::caller::Caller;
use crate::hook::error::HookError;
use crate::vocabulary::cx::{Signals, VocabularyCx};

/// The first argument of a bound function, as [`Cx`](crate::compiled::cx::Cx) is of a hook in `fsm!`. It
/// dereferences to the context, and has everything else in its one field.
pub struct LoadedCx<'a, C: ?Sized, E = ()> {
    /// The machine's side of the call.
    pub fsm: LoadedFsm<'a, C, E>,
}

/// What a bound function can reach besides its context. It dereferences to a [`Caller`], which has
/// the entity, the ticks spent in the state, and the registry requests.
pub struct LoadedFsm<'a, C: ?Sized, E = ()> {
    /// The context, for using it and the payload in one expression.
    pub context: &'a mut C,
    pub(super) caller: Caller<'a, E>,
    pub(super) signal: Option<SignalId>,
    pub(super) raised: Queue<SignalId>,
    pub(super) interpreter: &'a Interpreter,
    pub(super) payload: Option<&'a dyn Any>,
    pub(super) error: Option<HookError>,
    /// Those of the latest signal that had any.
    pub(super) fields: Option<Fields>,
    pub(super) words: &'a [Cell<u64>],
    #[cfg_attr(not(feature = "behavior"), expect(dead_code))]
    pub(crate) data: &'a mut LoadedData,
    /// The hook of the action or the task that is being ticked.
    #[cfg(feature = "behavior")]
    pub(crate) node_hook: usize,
    /// What the last input gave.
    pub(crate) reading: f64,
}

impl<'a, C: ?Sized, E> LoadedFsm<'a, C, E> {
    #[inline]
    pub(super) fn new(
        context: &'a mut C,
        caller: Caller<'a, E>,
        interpreter: &'a Interpreter,
        (words, data): (&'a [Cell<u64>], &'a mut LoadedData),
    ) -> Self {
        Self {
            context,
            caller,
            signal: None,
            raised: Queue::default(),
            interpreter,
            payload: None,
            error: None,
            fields: None,
            words,
            data,
            #[cfg(feature = "behavior")]
            node_hook: 0,
            reading: 0.0,
        }
    }

    /// What a command has said. An error counts as failing, and the first is kept.
    #[inline]
    pub(crate) fn progress_of(&mut self, result: impl CommandResult) -> Progress {
        result.into_result().unwrap_or_else(|error| {
            self.error.get_or_insert(error);
            Progress::Failure
        })
    }

    /// The context and the caller together, for a function that serves compiled machines too.
    #[inline]
    pub fn split(&mut self) -> (&mut C, &mut Caller<'a, E>) {
        (self.context, &mut self.caller)
    }

    /// The name of the signal that is being handled, if one is.
    #[must_use]
    pub fn signal(&self) -> Option<&'a str> {
        self.signal.map(|signal| self.interpreter.signal_name(signal))
    }

    /// The payload of the signal that is being handled, if it is a `T`.
    #[must_use]
    pub fn payload<T: Any>(&self) -> Option<&'a T> {
        self.payload?.downcast_ref()
    }

    /// One of the fields that `signals` declares for the signal that is being handled.
    #[must_use]
    pub fn field(&self, name: &str) -> Option<Number> {
        let mut declared =
            self.interpreter.chart().template().payload(self.signal?).iter().zip(self.fields?);
        declared
            .find(|(field, _)| field.name.text == name)
            .map(|(field, bits)| Number::from_bits(field.ty, bits))
    }

    /// Queues a signal for this machine, to be handled when the current step is complete. Nothing
    /// hears one that the template never mentions. One that has fields cannot be raised by name, and is the call's error.
    pub fn raise(&mut self, name: &str) {
        let Some(signal) = self.interpreter.signal(name) else { return };
        if self.interpreter.field(signal, 0).is_none() {
            self.raised.push(Event::Signal(signal));
        } else {
            self.error.get_or_insert_with(|| {
                HookError::displayed(format!("`{name}` has fields, which `raise` cannot give"))
            });
        }
    }
}

/// Questions about the machine as it stands. The states that a step leaves are active until its action is over, and
/// those that it enters from their own `on_enter` on.
impl<'a, C: ?Sized, E> LoadedFsm<'a, C, E> {
    /// A variable of the template or of an active state. Only `set` changes one.
    #[must_use]
    pub fn var(&self, name: &str) -> Option<Number> {
        self.labels().read_variable(&self.interpreter.read(self.words), name)
    }

    /// Whether a state is active.
    #[must_use]
    pub fn is_in(&self, state: &str) -> bool {
        self.labels().find_active(&self.interpreter.read(self.words), state).is_some()
    }

    /// Whether an active state has a tag.
    #[must_use]
    pub fn has_tag(&self, tag: &str) -> bool {
        self.labels().has_tag(&self.interpreter.read(self.words), tag)
    }

    /// The child of a state that is active, if that state is active and not parallel.
    #[must_use]
    pub fn active_child(&self, state: &str) -> Option<&'a str> {
        self.labels().active_child(&self.interpreter.read(self.words), state)
    }

    /// The leaves that a `push` has paused, in document order.
    pub fn paused(&self) -> impl Iterator<Item = &'a str> {
        let next = |after: StateId| {
            let cells = self.interpreter.read(self.words);
            self.labels().view(&cells).paused_leaves().find(|&id| id > after)
        };
        std::iter::successors(next(StateId::ROOT), move |&id| next(id))
            .map(|id| self.interpreter.state_name(id))
    }

    fn labels(&self) -> &'a dyn Labels {
        self.interpreter
    }
}

impl<C: ?Sized, E> LoadedCx<'_, C, E> {
    /// Runs a function of a vocabulary.
    #[inline]
    pub(crate) fn lend<R>(&mut self, run: impl FnOnce(&mut VocabularyCx<'_, C, E>) -> R) -> R {
        let LoadedFsm { context, caller, signal, raised, interpreter, fields, words, .. } =
            &mut self.fsm;
        let cells = interpreter.read(*words);
        let signals = &mut LoadedSignals { interpreter, handled: *signal, fields, raised };
        run(&mut VocabularyCx::new(context, caller, (*interpreter, &cells), signals))
    }
}

struct LoadedSignals<'a> {
    interpreter: &'a Interpreter,
    handled: Option<SignalId>,
    fields: &'a Option<Fields>,
    raised: &'a mut Queue<SignalId>,
}

impl Signals for LoadedSignals<'_> {
    fn handled(&self) -> Option<SignalId> {
        self.handled
    }

    fn field(&self, place: usize) -> Option<Number> {
        let (_, ty) = self.interpreter.field(self.handled?, place)?;
        Some(Number::from_bits(ty, self.fields.as_ref()?[place]))
    }

    fn raise(&mut self, name: &str) -> bool {
        let signal = self.interpreter.signal(name);
        let bare = signal.filter(|&signal| self.interpreter.field(signal, 0).is_none());
        bare.map(|signal| self.raised.push(Event::Signal(signal))).is_some()
    }
}

impl<C: ?Sized, E> Deref for LoadedCx<'_, C, E> {
    type Target = C;

    #[inline]
    fn deref(&self) -> &C {
        self.fsm.context
    }
}

impl<C: ?Sized, E> DerefMut for LoadedCx<'_, C, E> {
    #[inline]
    fn deref_mut(&mut self) -> &mut C {
        self.fsm.context
    }
}

impl<'a, C: ?Sized, E> Deref for LoadedFsm<'a, C, E> {
    type Target = Caller<'a, E>;

    #[inline]
    fn deref(&self) -> &Self::Target {
        &self.caller
    }
}

impl<C: ?Sized, E> DerefMut for LoadedFsm<'_, C, E> {
    #[inline]
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.caller
    }
}

impl<C: ?Sized, E> fmt::Debug for LoadedCx<'_, C, E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("LoadedCx").field("fsm", &self.fsm).finish()
    }
}

impl<C: ?Sized, E> fmt::Debug for LoadedFsm<'_, C, E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("LoadedFsm").field("signal", &self.signal()).finish_non_exhaustive()
    }
}
