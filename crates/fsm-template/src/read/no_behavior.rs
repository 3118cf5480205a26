//! What stands in for `behavior` while that feature is off.

use fsm_core::{NodeId, StateId};
use fsm_value::{Compound, Diagnostic, Field, Rule, Span, Value};

use super::reader::{Reader, Site};
use crate::ast::Transition;

impl Reader<'_> {
    pub(super) fn behavior(&mut self, state: StateId, value: &Value) {
        self.needs_feature("behavior", &value.span);
        self.state_mut(state).behavior = Some(NodeId(0));
    }

    pub(super) fn declare_subtrees(&mut self, list: &Value) {
        self.needs_feature("subtrees", &list.span);
    }

    #[expect(clippy::unused_self, reason = "it is the signature that the feature has")]
    pub(super) fn check_unused_subtrees(&mut self) {}

    pub(super) fn alternatives(
        &mut self,
        _: &Transition,
        field: &Field,
        _: &Compound,
        _: Site,
    ) -> Option<Vec<Transition>> {
        self.needs_feature("choose", &field.key_span);
        None
    }

    fn needs_feature(&mut self, key: &str, span: &Span) {
        let message = format!("`{key}` needs the feature `behavior`");
        let problem = Diagnostic::new(Rule::InvalidField, span, message);
        self.report(problem.with_help("turn it on for `fsm-runtime`, in `Cargo.toml`"));
    }
}
