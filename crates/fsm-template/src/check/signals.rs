//! Warnings about signals that nothing takes, or that are misspelt.

use fsm_core::SignalId;
use fsm_value::{Diagnostic, Diagnostics, Rule, Suggester};

use crate::ast::{Action, Template, Trigger};

pub(super) fn check(template: &Template, diagnostics: &mut Diagnostics) {
    let mut is_heard = vec![false; template.signals.len()];
    for transition in &template.transitions {
        match transition.trigger {
            Trigger::Signal(signal) => is_heard[signal.index()] = true,
            // What is broken might have taken any.
            Trigger::Broken => return,
            _ => {}
        }
    }
    if template.states.iter().any(|state| state.is_broken) {
        return;
    }
    let mut is_explained = is_heard.clone();
    misspelt(template, &is_heard, &mut is_explained, diagnostics);
    unheard(template, &is_heard, &mut is_explained, diagnostics);
    if !diagnostics.prevents_start() {
        let declared = template.signals.iter().zip(is_explained).take(template.payloads.len());
        diagnostics.extend(declared.filter(|(_, is_explained)| !is_explained).map(|(name, _)| {
            let message = format!("no transition takes the signal `{}`", name.text);
            Diagnostic::new(Rule::UnusedBinding, &name.span, message)
        }));
    }
}

/// A signal needs no declaring, so a misspelt `on` makes a new one, which is near one that is declared. But so is `Unlock`
/// near `Lock`. So that one must lack a transition, or else have the very same letters.
fn misspelt(
    template: &Template,
    is_heard: &[bool],
    is_explained: &mut [bool],
    diagnostics: &mut Diagnostics,
) {
    let (declared, others) = template.signals.split_at(template.payloads.len());
    let (names, mut suggester) = (declared.iter().map(|it| it.text.as_str()), Suggester::default());

    let heard = others.iter().zip(&is_heard[declared.len()..]);
    // A short name is near too many others.
    for (name, _) in heard.filter(|&(name, &is_heard)| is_heard && name.text.chars().count() > 2) {
        let Some(meant) = suggester.nearest(&name.text, names.clone()) else { continue };
        let index = names.clone().take_while(|&it| it != meant).count();
        if is_heard[index] && !have_same_letters(meant, &name.text) {
            continue;
        }
        is_explained[index] = true;
        let message = format!("`signals` does not declare `{}`", name.text);
        let help = format!("did you mean `{meant}`? If not, declare this too");
        diagnostics.push(Diagnostic::new(Rule::UnknownSignal, &name.span, message).with_help(help));
    }
}

fn have_same_letters(a: &str, b: &str) -> bool {
    let (a, b) = (a.to_lowercase(), b.to_lowercase());
    a.chars().all(|it| b.contains(it)) && b.chars().all(|it| a.contains(it))
}

/// One warning for each `raise`, `defer` or future with a signal that no transition takes.
fn unheard(
    template: &Template,
    is_heard: &[bool],
    is_explained: &mut [bool],
    diagnostics: &mut Diagnostics,
) {
    let heard = template.signals.iter().zip(is_heard).filter(|&(_, &is_heard)| is_heard);
    let heard: Vec<_> = heard.map(|(name, _)| name.text.as_str()).collect();
    let mut suggester = Suggester::default();
    let was_explained = is_explained.to_vec();
    let mut check = |signal: SignalId, span, verb: &str| {
        if was_explained[signal.index()] {
            return;
        }
        is_explained[signal.index()] = true;
        let name = &template.signals[signal.index()].text;
        let message = format!("no transition takes `{name}`, so {verb} it does nothing");
        let problem = Diagnostic::new(Rule::UnheardSignal, span, message)
            .with_help("add a transition for it, or remove this");
        diagnostics.push(problem.with_suggestion(suggester.nearest(name, heard.iter().copied())));
    };
    for action in template.actions() {
        if let Action::Raise(signal, span) = action {
            check(*signal, span, "raising");
        }
    }
    template.deferrals.iter().for_each(|(it, span)| check(it.signal, span, "keeping"));
    for future in template.states.iter().filter_map(|it| it.future.as_ref()) {
        future.signals.iter().for_each(|(signal, span)| check(*signal, span, "sending"));
    }
}
