//! A compiled template, as a value.

use core::fmt;
use core::marker::PhantomData;

use fsm_core::{Shape, SignalId, StateId};

use super::traits::Compiled;
use crate::labels::Labels;
use crate::machine::{Machine, State};
use crate::variant::Variant;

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

    /// The signal with this name, unless it has a payload.
    #[must_use]
    pub fn signal(self, name: &str) -> Option<M::Signal> {
        M::Signal::from_name(name)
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

impl<M: Compiled> Labels for TemplateOf<M> {
    fn shape(&self) -> Shape<'_> {
        M::SHAPE
    }

    fn state_name(&self, state: StateId) -> &str {
        M::State::NAMES[state.index() - 1]
    }

    fn signal_name(&self, signal: SignalId) -> &str {
        M::Signal::NAMES[signal.index()]
    }

    fn invariant(&self, index: usize) -> &str {
        M::NEVER[index]
    }

    fn node_label(&self, node: fsm_core::NodeId) -> &str {
        M::NODE_LABELS[node.index()]
    }

    fn constants(&self) -> &[(fsm_core::TransitionId, u64)] {
        M::CONSTANTS
    }

    #[cfg(feature = "load")]
    fn sketch(&self) -> Option<fsm_template::Value> {
        Some(self.to_sketch())
    }
}
