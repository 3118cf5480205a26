//! The first argument of a vocabulary's functions.

use core::fmt;
use core::ops::{Deref, DerefMut};

use fsm_core::{Cells, Number, SignalId};

use crate::chart::labels::Labels;
use crate::hook::caller::Caller;

/// The first argument of a function in `fsm_vocabulary!`, whether its machine is compiled or loaded. It dereferences to
/// the context, and has everything else in its one field.
///
/// A function that needs more than the plain context takes `&mut VocabularyCx<'_, World>` as a command, and
/// `&VocabularyCx<'_, World>` as a predicate or an input. `E` is the vocabulary's `entity`.
pub struct VocabularyCx<'a, C: ?Sized, E = ()> {
    /// The machine's side of the call.
    pub fsm: VocabularyFsm<'a, C, E>,
}

/// What a vocabulary's function can reach besides its context. It serves any template, so states and signals go by
/// name. It dereferences to a [`Caller`], which has the entity, the ticks spent in the state, and the registry requests.
pub struct VocabularyFsm<'a, C: ?Sized, E = ()> {
    /// The context, for using it and the machine in one expression.
    pub context: &'a mut C,
    caller: Caller<'a, E>,
    labels: &'a dyn Labels,
    cells: &'a dyn Cells,
    signals: &'a mut dyn Signals,
}

/// The signals of one call, which each engine keeps in its own form.
pub(crate) trait Signals {
    /// The one that is being handled.
    fn handled(&self) -> Option<SignalId>;

    /// One of the fields that the template declares for it.
    fn field(&self, place: usize) -> Option<Number>;

    /// Queues a signal, if the template has it and it needs no more than its name.
    fn raise(&mut self, name: &str) -> bool;
}

impl<'a, C: ?Sized, E> VocabularyCx<'a, C, E> {
    #[inline]
    pub(crate) fn new(
        context: &'a mut C,
        caller: &'a mut Caller<'_, E>,
        (labels, cells): (&'a dyn Labels, &'a dyn Cells),
        signals: &'a mut dyn Signals,
    ) -> Self {
        let caller = Caller { sink: &mut *caller.sink, ..*caller };
        Self { fsm: VocabularyFsm { context, caller, labels, cells, signals } }
    }
}

impl<'a, C: ?Sized, E> VocabularyFsm<'a, C, E> {
    /// The context and the caller together.
    #[inline]
    pub fn split(&mut self) -> (&mut C, &mut Caller<'a, E>) {
        (self.context, &mut self.caller)
    }

    /// The name of the signal that is being handled, if one is.
    #[must_use]
    pub fn signal(&self) -> Option<&'a str> {
        self.signals.handled().map(|signal| self.labels.signal_name(signal))
    }

    /// One of the fields that `signals` declares for the signal that is being handled.
    #[must_use]
    pub fn field(&self, name: &str) -> Option<Number> {
        let signal = self.signals.handled()?;
        let mut declared = self.labels.fields(signal);
        self.signals.field(declared.position(|(field, _)| field == name)?)
    }

    /// Queues a signal for this machine, to be handled when the current step is complete. It gives `false`, and queues
    /// nothing, if the template never mentions the signal or the signal has fields.
    #[inline]
    pub fn raise(&mut self, name: &str) -> bool {
        self.signals.raise(name)
    }
}

/// Questions about the machine as it stands. The states that a step leaves are active until its action is over, and
/// those that it enters from their own `on_enter` on.
impl<'a, C: ?Sized, E> VocabularyFsm<'a, C, E> {
    /// A variable of the template or of an active state. Only `set` changes one.
    #[must_use]
    pub fn var(&self, name: &str) -> Option<Number> {
        self.labels.read_variable(self.cells, name)
    }

    /// Whether a state is active.
    #[must_use]
    pub fn is_in(&self, state: &str) -> bool {
        self.labels.find_active(self.cells, state).is_some()
    }

    /// Whether an active state has a tag.
    #[must_use]
    pub fn has_tag(&self, tag: &str) -> bool {
        self.labels.has_tag(self.cells, tag)
    }

    /// The child of a state that is active, if that state is active and not parallel.
    #[must_use]
    pub fn active_child(&self, state: &str) -> Option<&'a str> {
        self.labels.active_child(self.cells, state)
    }

    /// The leaves that a `push` has paused, in document order.
    pub fn paused(&self) -> impl Iterator<Item = &'a str> + use<'a, C, E> {
        let labels = self.labels;
        labels.view(self.cells).paused_leaves().map(|leaf| labels.state_name(leaf))
    }
}

impl<C: ?Sized, E> Deref for VocabularyCx<'_, C, E> {
    type Target = C;

    #[inline]
    fn deref(&self) -> &C {
        self.fsm.context
    }
}

impl<C: ?Sized, E> DerefMut for VocabularyCx<'_, C, E> {
    #[inline]
    fn deref_mut(&mut self) -> &mut C {
        self.fsm.context
    }
}

impl<'a, C: ?Sized, E> Deref for VocabularyFsm<'a, C, E> {
    type Target = Caller<'a, E>;

    #[inline]
    fn deref(&self) -> &Self::Target {
        &self.caller
    }
}

impl<C: ?Sized, E> DerefMut for VocabularyFsm<'_, C, E> {
    #[inline]
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.caller
    }
}

impl<C: ?Sized, E> fmt::Debug for VocabularyCx<'_, C, E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("VocabularyCx").field("fsm", &self.fsm).finish()
    }
}

impl<C: ?Sized, E> fmt::Debug for VocabularyFsm<'_, C, E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("VocabularyFsm").field("signal", &self.signal()).finish_non_exhaustive()
    }
}
