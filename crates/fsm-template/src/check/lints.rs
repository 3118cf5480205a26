//! Warnings about one state or one transition.

use fsm_core::{NodeKind, StateId};

use crate::ast::{Action, Condition, Effect, Template, Transition, Trigger};
use crate::{Diagnostic, Diagnostics, Rule, Suggester};

/// Gives the states that have a refiring transition.
pub(super) fn check(template: &Template, diagnostics: &mut Diagnostics) -> Vec<StateId> {
    for id in template.state_ids() {
        unused_hooks(template, id, diagnostics);
    }
    if !template.states.iter().any(|state| state.is_broken) {
        unheard_signals(template, diagnostics);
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
    (!when
        .mentions(|part| matches!(part, Condition::In(_) | Condition::Tag(..) | Condition::Broken))
        && !is_counted(template, when))
    .then(|| {
        let message =
            format!("this enters `{target}` again on every tick while its condition holds");
        Diagnostic::new(Rule::RefiringTransition, &transition.trigger_span, message)
            .with_help("write `becomes` to fire only when it turns true")
    })
}

/// Whether it has an expression, which the transition itself may well make false.
fn is_counted(template: &Template, condition: &Condition) -> bool {
    let mut is_counted = false;
    condition.for_each_atom(&mut |atom| {
        is_counted |= matches!(atom, &Condition::Hook(hook) if template.formula(hook).is_some());
    });
    is_counted
}

/// One warning for each `raise` or `defer` of a signal that no transition takes.
fn unheard_signals(template: &Template, diagnostics: &mut Diagnostics) {
    let mut is_heard = vec![false; template.signals.len()];
    for transition in &template.transitions {
        match transition.trigger {
            Trigger::Signal(signal) => is_heard[signal.index()] = true,
            // What is broken might have taken any.
            Trigger::Broken => return,
            _ => {}
        }
    }
    let heard = template.signals.iter().zip(&is_heard).filter(|&(_, &is_heard)| is_heard);
    let heard: Vec<_> = heard.map(|(name, _)| name.text.as_str()).collect();
    let mut suggester = Suggester::default();
    let raised = template.actions().filter_map(|action| match action {
        Action::Raise(signal, span) => Some((*signal, span, "raising")),
        _ => None,
    });
    let deferred = template.deferrals.iter().map(|(it, span)| (it.signal, span, "keeping"));
    for (signal, span, verb) in
        raised.chain(deferred).filter(|(signal, ..)| !is_heard[signal.index()])
    {
        let name = &template.signals[signal.index()].text;
        let message = format!("no transition takes `{name}`, so {verb} it does nothing");
        let problem = Diagnostic::new(Rule::UnheardSignal, span, message)
            .with_help("add a transition for it, or remove this");
        diagnostics.push(problem.with_suggestion(suggester.nearest(name, heard.iter().copied())));
    }
}
