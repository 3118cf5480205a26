//! The first argument of a compiled machine's hooks.

use core::fmt;
use core::ops::{Deref, DerefMut};

use fsm_core::{Cells, Number, Queue, SignalId, View};

use super::template::TemplateOf;
use super::traits::Compiled;
use crate::chart::labels::Labels;
use crate::hook::caller::Caller;
use crate::machine::variables::read_all;
use crate::machine::variant::Variant;
use crate::machine::{Machine, id_of, state_of};
use crate::vocabulary::cx::{Signals, VocabularyCx};

/// The first argument of a hook in `fsm!`. It dereferences to the context, and has everything else
/// in its one field, so that it hides none of the context's methods.
///
/// Dereferencing borrows all of it. To use the context and the machine in one call, go through the
/// field: `cx.fsm.context.hurt(*cx.fsm.data)`.
///
/// A function that needs more than the plain context takes `&mut Cx<'_, Door, World>` as an action,
/// and `&Cx<'_, Door, World>` as a condition. Where states have `data`, make it generic over `S`.
/// Where payloads borrow for one call, give `G` too, as in `ParserSignal<'_>`.
pub struct Cx<'a, M: Machine, C: ?Sized, S = (), G = <M as Machine>::Signal> {
    /// The machine's side of the call.
    pub fsm: Fsm<'a, M, C, S, G>,
}

/// What a hook can reach besides its context. It dereferences to a [`Caller`], which has the
/// entity, the ticks spent in the state, and the registry requests.
pub struct Fsm<'a, M: Machine, C: ?Sized, S = (), G = <M as Machine>::Signal> {
    /// The context, for using it and the machine's data in one expression.
    pub context: &'a mut C,
    /// The template's `data`.
    pub data: &'a mut M::Data,
    /// The `data` of the hook's state and of its ancestors: a `&mut` field for each, named after
    /// the state in `snake_case`.
    pub state: S,
    /// The signal that is being handled, if one is. A hook that owns its payload does not see it here, nor do any after a move.
    pub signal: Option<&'a G>,
    pub(super) queue: &'a mut Queue<G>,
    pub(super) caller: Caller<'a, M::Entity>,
    pub(super) cells: &'a dyn Cells,
}

/// Questions about the machine as it stands. The states that a step leaves are active until its action is over, and
/// those that it enters from their own `on_enter` on.
impl<'a, M: Compiled, C: ?Sized, S, G> Fsm<'a, M, C, S, G> {
    /// The template's `vars`. Only `set` changes them.
    #[inline]
    #[must_use]
    pub fn vars(&self) -> M::Vars {
        read_all(*M::SHAPE, self.cells)
    }

    /// A variable of the template or of an active state.
    #[must_use]
    pub fn var(&self, name: &str) -> Option<Number> {
        Self::LABELS.read_variable(self.cells, name)
    }

    /// Whether a state is active.
    #[inline]
    #[must_use]
    pub fn is_in(&self, state: M::State) -> bool {
        self.view().is_active(id_of(state))
    }

    /// Whether an active state has a tag.
    #[must_use]
    pub fn has_tag(&self, tag: &str) -> bool {
        Self::LABELS.has_tag(self.cells, tag)
    }

    /// The child of a state that is active, if that state is active and not parallel.
    #[must_use]
    pub fn active_child(&self, state: M::State) -> Option<M::State> {
        self.view().active_child(id_of(state)).map(state_of)
    }

    /// The leaves that a `push` has paused, in document order.
    pub fn paused(&self) -> impl Iterator<Item = M::State> + use<'a, M, C, S, G> {
        self.view().paused_leaves().map(state_of)
    }

    const LABELS: &'static dyn Labels = TemplateOf::<M>::TABLES;

    #[inline]
    fn view(&self) -> View<'a, dyn Cells + 'a> {
        View { shape: *M::SHAPE, cells: self.cells, now: 0 }
    }
}

impl<'a, M: Machine, C: ?Sized, S, G> Fsm<'a, M, C, S, G> {
    /// The context and the caller together, for a function that serves loaded machines too.
    #[inline]
    pub fn split(&mut self) -> (&mut C, &mut Caller<'a, M::Entity>) {
        (self.context, &mut self.caller)
    }

    /// Queues a signal for this machine, to be handled when the current step is complete.
    #[inline]
    pub fn raise(&mut self, signal: G) {
        self.queue.push_from_hook(signal);
    }
}

impl<M: Compiled, C: ?Sized, G> Cx<'_, M, C, (), G> {
    /// Runs a function of a vocabulary.
    #[inline]
    pub(crate) fn lend<V: Variant<Enum = G>, R>(
        self,
        run: impl FnOnce(&mut VocabularyCx<'_, C, M::Entity>) -> R,
    ) -> R {
        let Fsm { context, signal, queue, mut caller, cells, .. } = self.fsm;
        let signals = &mut CompiledSignals::<V> { handled: signal, queue };
        run(&mut VocabularyCx::new(context, &mut caller, (Fsm::<M, C>::LABELS, cells), signals))
    }
}

/// The compiler names this type when it refuses a future that borrows.
#[derive(Debug)]
pub struct CopyWhatTheFutureNeedsOutOfCx<F>(pub F);

/// Makes a future, which cannot borrow from `cx`. Said in this way, breaking that is one error and not several.
#[inline]
pub fn make_future<M: Compiled, C: ?Sized, S, G, F>(
    cx: &mut Cx<'_, M, C, S, G>,
    make: impl FnOnce(&mut Cx<'_, M, C, S, G>) -> CopyWhatTheFutureNeedsOutOfCx<F>,
) -> F {
    make(cx).0
}

struct CompiledSignals<'a, V: Variant> {
    handled: Option<&'a V::Enum>,
    queue: &'a mut Queue<V::Enum>,
}

impl<V: Variant> Signals for CompiledSignals<'_, V> {
    fn handled(&self) -> Option<SignalId> {
        self.handled.map(V::id)
    }

    fn field(&self, place: usize) -> Option<Number> {
        let mut found = None;
        V::each_field(self.handled?, &mut |at, value, _| {
            found = found.or((at == place).then_some(value));
        });
        found
    }

    fn raise(&mut self, name: &str) -> bool {
        V::from_name(name).map(|signal| self.queue.push_from_hook(signal)).is_some()
    }
}

impl<M: Machine, C: ?Sized, S, G> Deref for Cx<'_, M, C, S, G> {
    type Target = C;

    #[inline]
    fn deref(&self) -> &C {
        self.fsm.context
    }
}

impl<M: Machine, C: ?Sized, S, G> DerefMut for Cx<'_, M, C, S, G> {
    #[inline]
    fn deref_mut(&mut self) -> &mut C {
        self.fsm.context
    }
}

impl<'a, M: Machine, C: ?Sized, S, G> Deref for Fsm<'a, M, C, S, G> {
    type Target = Caller<'a, M::Entity>;

    #[inline]
    fn deref(&self) -> &Self::Target {
        &self.caller
    }
}

impl<M: Machine, C: ?Sized, S, G> DerefMut for Fsm<'_, M, C, S, G> {
    #[inline]
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.caller
    }
}

impl<M: Machine, C: ?Sized, S, G> fmt::Debug for Cx<'_, M, C, S, G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Cx").field("fsm", &self.fsm).finish()
    }
}

impl<M: Machine, C: ?Sized, S, G> fmt::Debug for Fsm<'_, M, C, S, G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Fsm").field("caller", &self.caller).finish_non_exhaustive()
    }
}
