//! The warnings that take exploring to find.

mod dead;
mod deadlock;
mod explained;
mod flicker;
mod loops;

use fsm_template::ast::{Action, HookKind, Template};
use fsm_template::{Diagnostics, Rule};

use self::explained::Explained;
use crate::budget::Budget;
use crate::prover::Prover;
use crate::search::plan::Plan;
use crate::slicing::slice::Slice;

/// The most places of a chart in which the search for warnings also counts.
const FEW_PLACES: usize = 64;

/// Whether the template is small enough for them, and does not allow them all.
pub(super) fn are_sought(template: &Template, budget: Budget) -> bool {
    let rules = [Rule::Deadlock, Rule::DeadTransition, Rule::SignalLoop, Rule::Flicker];
    (template.states.len() + template.transitions.len()) as u64 <= budget.steps() / 40
        && !rules.iter().all(|rule| template.allow.contains(rule))
}

pub(super) fn check(prover: &mut Prover<'_>, found: &mut Diagnostics) {
    let (mut graphs, slices) = (Vec::new(), prover.slices());
    let may_count = prover.expressions.can_count();
    prover.sparing(u64::from(may_count && prover.queues), |prover| {
        prover.share(slices, |prover, slice| graphs.extend(prover.explore(&slice, Plan::Zones)));
    });
    // Variables multiply the configurations, so they are only counted where those are few, or may end a loop.
    let is_small = graphs.iter().all(|it| it.is_complete && it.places.len() <= FEW_PLACES);
    let counted = (may_count && (is_small || graphs.iter().any(loops::is_suspect))).then(|| {
        let slice = Slice::with_variables(prover.template, &prover.expressions.counted);
        let spared = if graphs.iter().any(loops::is_suspect) { 0 } else { 3 };
        prover.sparing(spared, |prover| prover.explore(&slice, Plan::Zones))
    });
    let counted = counted.flatten();
    let explained = Explained::new(prover.template);
    let has_all_ways = !leaves_signals_to_hooks(prover.template);
    if has_all_ways {
        found.extend(deadlock::check(prover, &graphs, &explained));
    }
    found.extend(loops::check(prover, counted.iter().chain(&graphs)));
    if has_all_ways {
        found.extend(dead::check(prover, &graphs, counted.as_ref(), &explained));
    }
    found.extend(flicker::check(prover, &graphs));
}

/// Whether a private signal can only be meant for a hook to raise, which no search sees.
fn leaves_signals_to_hooks(template: &Template) -> bool {
    let mut is_raised = vec![false; template.signals.len()];
    for action in template.actions() {
        if let Action::Raise(signal, _) = action {
            is_raised[signal.index()] = true;
        }
    }
    let mut hooks = template.hooks.iter().filter(|it| template.formula_of(it).is_none());
    template.private.iter().any(|signal| !is_raised[signal.index()])
        && hooks.any(|it| !matches!(it.kind, HookKind::Predicate | HookKind::Input))
}
