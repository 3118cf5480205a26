//! Transitions that wait for the children of a state that cannot have any.

use fsm_core::{ChildEvent, StateId};

use crate::ast::{Hook, HookBody, HookKind, Template, Trigger};
use crate::{Diagnostic, Diagnostics, Rule};

pub(super) fn check(template: &Template, diagnostics: &mut Diagnostics) {
    for transition in &template.transitions {
        let (Trigger::Signal(signal), state) = (&transition.trigger, transition.source) else {
            continue;
        };
        let (signal, name) = (&template.signals[signal.index()].text, template.name(state));
        let waits =
            |it: &ChildEvent| signal.ends_with(it.word()) && *signal == it.signal(name).to_string();
        // The template's own have no dot, and may be ordinary signals.
        if state != StateId::ROOT
            && let Some(event) = ChildEvent::ALL.into_iter().find(waits)
            && !template.hooks.iter().any(|hook| may_give_child(template, hook, state))
        {
            let message = format!("`{name}` starts no children, so `{}` never fires", event.word());
            let problem =
                Diagnostic::new(Rule::InvalidStructure, &transition.trigger_span, message);
            diagnostics
                .push(problem.with_help("list this transition on the state that starts them"));
        }
    }
}

/// Any command may start one. It belongs to a state further out if its own is being exited.
fn may_give_child(template: &Template, hook: &Hook, state: StateId) -> bool {
    match hook.body {
        HookBody::Child { .. } => hook.state == state,
        HookBody::Text(_) | HookBody::Code(_) => {
            use HookKind::{Action, Command, Leaf, Task};
            matches!(hook.kind, Action | Command | Leaf | Task)
                && template.tree().covers(state, hook.state)
        }
        HookBody::Expression(_) | HookBody::EmitOwner(_) => false,
    }
}
