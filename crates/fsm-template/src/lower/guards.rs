//! Whether a transition would be enabled, for asking without doing anything.

use fsm_core::TransitionId;

use super::lowerer::Lowerer;
use crate::ast::{Condition, HookKind, Trigger};
use crate::ir::Test;

impl Lowerer<'_> {
    pub(super) fn guards(&self) -> Vec<(TransitionId, Test)> {
        let guards = self.template.transition_ids().filter_map(|id| {
            let transition = self.template.transition(id);
            let is_asked = matches!(transition.trigger, Trigger::Signal(_) | Trigger::Always)
                && self.outline.is_none();
            let guard = transition.guard.as_ref().filter(|_| is_asked);
            let guard = guard.map_or(Test::TRUE, |it| self.without_effects(it, true));
            is_asked.then(|| (id, Test::all([self.is_possible(id), guard])))
        });
        guards.filter(|(_, test)| *test != Test::TRUE).collect()
    }

    /// Whatever would draw or run a command gives `assumed`.
    fn without_effects(&self, condition: &Condition, assumed: bool) -> Test {
        let each = |parts: &[Condition]| {
            parts.iter().map(|part| self.without_effects(part, assumed)).collect()
        };
        let has_effects = match condition {
            Condition::Not(inner) => return !self.without_effects(inner, !assumed),
            Condition::All(parts) => return Test::All(each(parts)),
            Condition::Any(parts) => return Test::Any(each(parts)),
            &Condition::Hook(hook) => {
                self.template.hooks[hook.0].kind == HookKind::Command
                    || self.template.formula(hook).is_some_and(|it| it.expression.draws())
            }
            other => matches!(other, Condition::Chance(_) | Condition::Chosen(_)),
        };
        match (has_effects, assumed) {
            (false, _) => self.test(condition),
            (true, true) => Test::TRUE,
            (true, false) => Test::FALSE,
        }
    }
}
