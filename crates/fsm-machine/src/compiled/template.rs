//! A compiled template, as a value.

use core::fmt;
use core::marker::PhantomData;

use fsm_core::{Shape, SignalId, StateId, TransitionId, Type};

use super::traits::Compiled;
use crate::chart::labels::Labels;
use crate::machine::variant::Variant;
use crate::machine::{Machine, State};

/// Names a compiled template to a runtime. Each generated machine has one, as `TEMPLATE`.
pub struct TemplateOf<M>(PhantomData<fn() -> M>);

impl<M> TemplateOf<M> {
    #[doc(hidden)]
    pub const NEW: Self = Self(PhantomData);
}

impl<M: Compiled> TemplateOf<M> {
    /// Its `tick_rate`: the ticks in a second that its delays were written for.
    #[must_use]
    pub fn tick_rate(self) -> Option<f64> {
        M::TICK_RATE
    }

    /// The signal with this name, unless it has a payload or is private.
    #[must_use]
    pub fn signal(self, name: &str) -> Option<M::Signal> {
        M::OwnSignal::from_name(name).filter(|signal| !Self::is_private::<M::OwnSignal>(signal))
    }

    #[inline]
    pub(crate) fn is_private<V: Variant>(signal: &V::Enum) -> bool {
        (const { !M::SHAPE.private.is_empty() }) && M::SHAPE.is_private(V::id(signal))
    }
}

impl<M> Default for TemplateOf<M> {
    fn default() -> Self {
        Self::NEW
    }
}

impl<M> Clone for TemplateOf<M> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<M> Copy for TemplateOf<M> {}

impl<M: Machine> fmt::Debug for TemplateOf<M> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}::TEMPLATE", M::NAME)
    }
}

/// A compiled template's [`Labels`]. As a value rather than a type, it adds no code for each machine.
pub(crate) struct Tables {
    #[cfg(feature = "load")]
    name_and_source: (&'static str, &'static str),
    shape: Shape<'static>,
    states: &'static [&'static str],
    signals: &'static [&'static str],
    never: &'static [&'static str],
    nodes: &'static [&'static str],
    variables: &'static [&'static str],
    tags: &'static [(&'static str, &'static [StateId])],
    fields: &'static [&'static [(&'static str, Type)]],
    constants: &'static [(TransitionId, u64)],
    needy_jumps: &'static [(StateId, StateId)],
    acts_on_cancel: bool,
}

impl<M: Compiled> TemplateOf<M> {
    pub(crate) const TABLES: &'static Tables = &Tables {
        #[cfg(feature = "load")]
        name_and_source: (M::NAME, M::SOURCE),
        shape: *M::SHAPE,
        states: M::State::NAMES,
        signals: M::OwnSignal::NAMES,
        never: M::NEVER,
        nodes: M::NODE_LABELS,
        variables: M::VARIABLE_NAMES,
        tags: M::TAGS,
        fields: M::OwnSignal::FIELDS,
        constants: M::CONSTANTS,
        needy_jumps: M::NEEDY_JUMPS,
        acts_on_cancel: M::ACTS_ON_CANCEL,
    };
}

impl Labels for Tables {
    fn shape(&self) -> Shape<'_> {
        self.shape
    }

    fn state_name(&self, state: StateId) -> &str {
        state.index().checked_sub(1).map_or("", |index| self.states[index])
    }

    fn signal_name(&self, signal: SignalId) -> &str {
        self.signals[signal.index()]
    }

    fn invariant(&self, index: usize) -> &str {
        self.never[index]
    }

    fn node_label(&self, node: fsm_core::NodeId) -> &str {
        self.nodes[node.index()]
    }

    fn variable_name(&self, index: usize) -> &str {
        self.variables[index]
    }

    fn tagged(&self, tag: &str) -> &[StateId] {
        self.tags.iter().find(|(name, _)| *name == tag).map_or(&[], |(_, states)| states)
    }

    fn field(&self, signal: SignalId, place: usize) -> Option<(&str, Type)> {
        self.fields.get(signal.index())?.get(place).copied()
    }

    fn acts_on_cancel(&self) -> bool {
        self.acts_on_cancel
    }

    fn constants(&self) -> &[(TransitionId, u64)] {
        self.constants
    }

    fn needy_jumps(&self) -> &[(StateId, StateId)] {
        self.needy_jumps
    }

    #[cfg(feature = "load")]
    fn sketch(&self) -> Option<fsm_template::Value> {
        let (name, source) = self.name_and_source;
        Some(fsm_formats::read_embedded(name, source))
    }
}
