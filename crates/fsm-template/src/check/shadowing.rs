//! `shadowed-transition`.

use std::collections::HashMap;

use fsm_core::{Progress, StateId, TransitionId};
use fsm_value::sort::Arrange;
use fsm_value::{Diagnostic, Diagnostics, Rule};

use crate::ast::{Effect, State, Template, Transition, Trigger};

type Found = Vec<(TransitionId, Diagnostic)>;

/// Gives the transitions that were reported, in order.
pub(super) fn check(template: &Template, diagnostics: &mut Diagnostics) -> Vec<TransitionId> {
    let has_rivals = |state: &State| state.transitions.len() > 1 && !state.is_broken;
    let mut found = Found::new();
    for state in template.state_ids().filter(|&id| has_rivals(template.state(id))) {
        by_signal(template, state, &mut found);
        by_delay(template, state, &mut found);
    }
    found.arrange_by_key(|&(id, _)| id);
    found.dedup_by_key(|&mut (id, _)| id);
    let shadowed = found.iter().map(|&(id, _)| id).collect();
    diagnostics.extend(found.into_iter().map(|(_, problem)| problem));
    shadowed
}

/// `push` and `pop` are not always enabled, so they count as guarded.
fn is_unguarded(transition: &Transition) -> bool {
    transition.guard.is_none() && matches!(transition.effect, Effect::Stay | Effect::Go { .. })
}

fn shadowed(loser: &Transition, winner: &Transition, reason: &str, help: &str) -> Diagnostic {
    let message = format!("this transition never fires, because {reason}");
    Diagnostic::new(Rule::ShadowedTransition, &loser.trigger_span, message)
        .with_related(&winner.trigger_span, "this one always wins")
        .with_help(help)
}

fn by_signal(template: &Template, state: StateId, found: &mut Found) {
    let mut winners = HashMap::new();
    for (id, transition) in template.transitions_of(state) {
        let (signal, name) = match transition.trigger {
            Trigger::Signal(signal) => (Some(signal), &*template.signals[signal.index()].text),
            Trigger::Done => (None, "done"),
            Trigger::Always => (None, "always"),
            Trigger::Outcome(Progress::Success) => (None, "success"),
            Trigger::Outcome(_) => (None, "failure"),
            _ => continue,
        };
        if let Some(&winner) = winners.get(&(signal, name)) {
            let reason = format!("an earlier one always takes `{name}`");
            let help = "guard the earlier one with `when`, or put this one first";
            found.push((id, shadowed(transition, winner, &reason, help)));
        } else if is_unguarded(transition) && !(transition.is_automatic() && transition.stays()) {
            winners.insert((signal, name), transition);
        }
    }
}

fn by_delay(template: &Template, state: StateId, found: &mut Found) {
    let automatic: Vec<_> = template.automatic_of(state).map(|(_, it)| it).collect();
    let certain_exits = automatic.iter().enumerate().filter_map(|(place, transition)| {
        let is_certain = is_unguarded(transition) && transition.exits_source();
        Some((transition.fixed_delay().filter(|_| is_certain)?, place))
    });
    let Some((deadline, winner)) = certain_exits.min() else { return };
    // A move that keeps the state can take the winner's turn, which lets those before the winner come due.
    let takes_turn = |it: &&Transition| {
        !it.stays() && !it.exits_source() && it.fixed_delay().is_none_or(|ticks| ticks <= deadline)
    };
    let is_on_time = !automatic[..winner].iter().any(takes_turn);
    let mut places = 0..;
    for (id, transition) in template.transitions_of(state) {
        let is_later = transition.is_automatic() && places.next() > Some(winner);
        let opens = template.first_tick(transition).unwrap_or(0);
        let earliest = transition.fixed_delay().unwrap_or(1).max(opens);
        if is_later && earliest >= deadline || is_on_time && earliest > deadline {
            let ticks = if deadline == 1 { "tick" } else { "ticks" };
            let reason = format!("another always leaves the state after {deadline} {ticks}");
            let help = if opens > deadline {
                "let this one's `if` pass sooner, or lengthen that delay"
            } else {
                "guard the other one with `when`, or make this one come first"
            };
            found.push((id, shadowed(transition, automatic[winner], &reason, help)));
        }
    }
}
