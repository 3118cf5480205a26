//! The first argument of the functions that loaded templates are bound to.

use std::any::Any;
use std::fmt;
use std::ops::{Deref, DerefMut};

use fsm_core::{Event, Progress, Queue, SignalId};
use fsm_template::interpret::Interpreter;

use super::configuration::LoadedData;
use super::result::CommandResult;
use crate::caller::Caller;
use crate::hook_error::HookError;
use crate::labels::Labels;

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
    /// Those of the machine, which lends them for the call.
    pub(crate) data: LoadedData,
    /// The hook of the action or the task that is being ticked.
    #[cfg(feature = "behavior")]
    pub(crate) leaf: usize,
    /// What the last input gave.
    #[cfg(feature = "behavior")]
    pub(crate) reading: f32,
}

impl<'a, C: ?Sized, E> LoadedFsm<'a, C, E> {
    #[inline]
    pub(super) fn new(
        context: &'a mut C,
        caller: Caller<'a, E>,
        interpreter: &'a Interpreter,
    ) -> Self {
        Self {
            context,
            caller,
            signal: None,
            raised: Queue::default(),
            interpreter,
            payload: None,
            error: None,
            data: LoadedData::default(),
            #[cfg(feature = "behavior")]
            leaf: 0,
            #[cfg(feature = "behavior")]
            reading: 0.0,
        }
    }

    /// What a command has said. An error counts as failing, and the first is kept.
    #[inline]
    pub(crate) fn settle(&mut self, result: impl CommandResult) -> Progress {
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

    /// Queues a signal for this machine, to be handled when the current step is complete. Nothing
    /// hears one that the template never mentions.
    pub fn raise(&mut self, signal: &str) {
        if let Some(signal) = self.interpreter.signal(signal) {
            self.raised.push(Event::Signal(signal));
        }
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
