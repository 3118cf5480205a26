//! The names in a loaded template.

use fsm_core::{Shape, SignalId, StateId, Type};
use fsm_interpreter::Interpreter;

use crate::chart::labels::Labels;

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

    fn variable_name(&self, index: usize) -> &str {
        &self.chart().template().variables[index].name.text
    }

    fn tagged(&self, tag: &str) -> &[StateId] {
        self.chart().template().tags.get(tag).map_or(&[], |states| states)
    }

    fn field(&self, signal: SignalId, place: usize) -> Option<(&str, Type)> {
        self.chart()
            .template()
            .payload(signal)
            .get(place)
            .map(|field| (field.name.text.as_str(), field.ty))
    }

    fn acts_on_cancel(&self) -> bool {
        !self.chart().routines().cancel.is_empty()
    }

    fn node_label(&self, node: fsm_core::NodeId) -> &str {
        self.node_label(node)
    }
}
