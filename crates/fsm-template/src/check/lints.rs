//! Warnings about one state or one transition.

use fsm_core::{NodeKind, StateId};
use fsm_value::{Diagnostic, Diagnostics, Rule};

use crate::ast::{Condition, Effect, Template, Transition, Trigger};

/// Gives the states that have a refiring transition.
pub(super) fn check(template: &Template, diagnostics: &mut Diagnostics) -> Vec<StateId> {
    for id in template.state_ids() {
        unused_hooks(template, id, diagnostics);
    }
    let mut states = Vec::new();
    for transition in &template.transitions {
        diagnostics
            .extend(refiring(template, transition).inspect(|_| states.push(transition.source)));
    }
    states
}

fn unused_hooks(template: &Template, id: StateId, diagnostics: &mut Diagnostics) {
    let state = template.state(id);
    let hooks = [
        ("on_tick", &state.on_tick),
        ("on_exit", &state.on_exit),
        ("on_enter", &state.on_enter),
        ("on_pause", &state.on_pause),
        ("on_resume", &state.on_resume),
    ];
    let (unused, reason, help) = match template.kind(id) {
        _ if state.is_broken || template.state(StateId::ROOT).is_broken => return,
        NodeKind::History => {
            (&hooks[..], "is a history state", "move it to the parent or a sibling")
        }
        _ if template.ends_machine(id) => {
            (&hooks[..2], "ends the machine", "move it to `on_enter`")
        }
        _ => return,
    };
    let written = unused.iter().filter(|(_, actions)| !actions.list.is_empty());
    let tree = template.behaviors.of(id).next().map(|(_, root)| &root.span);
    let tree_help =
        if template.ends_machine(id) { "give it to a state that is not `final`" } else { help };
    let tree = tree.map(|span| ("behavior", span, tree_help));
    for (key, span, help) in written.map(|&(key, actions)| (key, &actions.span, help)).chain(tree) {
        let message = format!("`{key}` never runs, because `{}` {reason}", state.name.text);
        diagnostics.push(Diagnostic::new(Rule::UnusedHook, span, message).with_help(help));
    }
}

fn refiring(template: &Template, transition: &Transition) -> Option<Diagnostic> {
    let Transition {
        trigger: Trigger::Tick,
        guard: Some(when),
        effect: Effect::Go { targets, .. },
        ..
    } = transition
    else {
        return None;
    };
    let keeps_running = |&&target: &&StateId| {
        template.is_inside(target, transition.source) && !template.ends_machine(target)
    };
    let target = template.name(*targets.iter().find(keeps_running)?);
    let asks_states =
        |part: &_| matches!(part, Condition::In(_) | Condition::Tag(..) | Condition::Broken);
    // The transition itself may well make an expression false.
    (!when.mentions(asks_states) && !template.has_formula(when)).then(|| {
        let message =
            format!("this enters `{target}` again on every tick while its condition holds");
        Diagnostic::new(Rule::RefiringTransition, &transition.trigger_span, message)
            .with_help("write `becomes` to fire only when it turns true")
    })
}
