//! Children whose names clash, and transitions that wait for children in vain.

use std::collections::HashMap;

use fsm_core::{ChildEvent, StateId};
use fsm_value::sort::Arrange;
use fsm_value::{Diagnostic, Diagnostics, Rule};

use crate::ast::{Hook, HookBody, HookKind, Template, Trigger};

pub(super) fn check(template: &Template, diagnostics: &mut Diagnostics) {
    check_names(template, diagnostics);
    check_transitions(template, diagnostics);
}

/// Entries of `children` share their machine's entity, where a name can be in use only once.
fn check_names(template: &Template, diagnostics: &mut Diagnostics) {
    let mut hooks: Vec<_> = template.hooks.iter().filter(|it| is_child(it)).collect();
    hooks.arrange_by_key(|hook| hook.state);
    // In document order, if any two states can be active together, so can two that follow each other.
    let mut latest = HashMap::new();
    for (place, &hook) in hooks.iter().enumerate() {
        let HookBody::Child { name, .. } = &hook.body else { continue };
        let Some(first) = latest.insert(name.as_str(), place).map(|it| hooks[it]) else { continue };
        let message = if first.state == hook.state {
            format!("two children are named `{name}`")
        } else if template.can_coexist(first.state, hook.state) {
            let [one, other] = [first, hook].map(|it| template.name(it.state));
            format!("`{one}` and `{other}` are active together, and each has a child `{name}`")
        } else {
            continue;
        };
        let help = match hook.span.part_name() {
            Some(_) => "rename one, or make the name a parameter of the part",
            None => "rename one",
        };
        let problem = Diagnostic::new(Rule::InvalidField, &hook.span, message).with_help(help);
        diagnostics.push(problem.with_related(&first.span, "the first is here"));
    }
}

fn is_child(hook: &Hook) -> bool {
    matches!(hook.body, HookBody::Child { .. })
}

fn check_transitions(template: &Template, diagnostics: &mut Diagnostics) {
    let has_children = template.hooks.iter().any(is_child);
    for transition in &template.transitions {
        let (Trigger::Signal(signal), state) = (&transition.trigger, transition.source) else {
            continue;
        };
        let (signal, name) = (&template.signals[signal.index()].text, template.name(state));
        let waits =
            |it: &ChildEvent| signal.ends_with(it.word()) && *signal == it.signal(name).to_string();
        // The template's own have no dot, and may be ordinary signals.
        if state == StateId::ROOT {
            continue;
        }
        if has_children && ChildEvent::ALL.iter().any(|it| signal == it.word()) {
            let message = format!("`on: {signal}` does not hear of the children of `{name}`");
            let problem =
                Diagnostic::new(Rule::InvalidCondition, &transition.trigger_span, message);
            diagnostics.push(problem.with_help(format!("write `condition: {signal}`")));
        } else if let Some(event) = ChildEvent::ALL.into_iter().find(waits)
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
