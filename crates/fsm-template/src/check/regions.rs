//! `resets-sibling-region`.

use fsm_core::{NodeKind, StateId};
use fsm_value::sort::Arrange;
use fsm_value::{Diagnostic, Diagnostics, Rule};

use crate::ast::{Condition, Effect, Template, Transition};

pub(super) fn check(template: &Template, diagnostics: &mut Diagnostics) {
    let resets = template.transitions.iter().filter_map(|it| Reset::find(template, it));
    diagnostics.extend(resets.map(|reset| reset.report()));
}

/// A transition that restarts a parallel state, although it says nothing of one of its regions.
struct Reset<'a> {
    template: &'a Template,
    transition: &'a Transition,
    parallel: StateId,
    /// A target, the region that it is in, and a region that has none.
    target: StateId,
    named: StateId,
    unnamed: StateId,
}

impl<'a> Reset<'a> {
    /// That of the outermost such parallel state.
    fn find(template: &'a Template, transition: &'a Transition) -> Option<Self> {
        let Effect::Go { domain, ref targets } = transition.effect else { return None };
        let mut entered = Vec::new();
        for &target in targets {
            for state in template.tree().path(target).take_while(|&state| state != domain) {
                entered.extend(template.is_region(state).then_some((state, target)));
            }
        }
        entered.arrange_by_key(|&(region, _)| (template.parent(region), region));
        let same_parent =
            |a: &(StateId, _), b: &(StateId, _)| template.parent(a.0) == template.parent(b.0);
        entered.chunk_by(same_parent).find_map(|regions| {
            let (named, target) = regions[0];
            let parallel = template.parent(named);
            let has_no_target =
                |region: &StateId| regions.binary_search_by_key(region, |it| it.0).is_err();
            let unnamed = template.state(parallel).children.iter().copied().find(has_no_target)?;
            let may_be_active = template.can_coexist(transition.source, parallel)
                && transition.guard.iter().all(|guard| may_be(template, guard, true, parallel));
            may_be_active.then_some(Self { template, transition, parallel, target, named, unnamed })
        })
    }

    fn report(&self) -> Diagnostic {
        let [parallel, unnamed] = [self.parallel, self.unnamed].map(|it| self.template.name(it));
        let message = format!("this exits all of `{parallel}`, so `{unnamed}` starts again too");
        let help = format!(
            "{}; to restart every region, go to `{parallel}` or name a state in each",
            self.fix()
        );
        Diagnostic::new(Rule::ResetsSiblingRegion, &self.transition.target_span, message)
            .with_help(help)
    }

    /// How to move only the region that has the target.
    fn fix(&self) -> String {
        let Self { template, named, target, .. } = *self;
        let (source, region) = (self.transition.source, template.name(named));
        let is_compound = template.kind(named) == NodeKind::Compound;
        let child = if target == named { template.state(named).initial.first() } else { None };
        let child = child.map(|&child| format!("`to: {:?}`", template.name(child)));
        let internal =
            child.as_ref().map_or(String::new(), |to| format!("{to} and ")) + "`internal: true`";
        let is_elsewhere =
            !template.tree().covers(named, source) && !template.tree().covers(source, named);
        match child {
            _ if is_elsewhere || self.transition.targets().len() > 1 => {
                format!("`raise` a signal that `{region}` listens to")
            }
            _ if !is_compound => format!("give `{region}` children, and move between those"),
            _ if source == named => format!("write {internal} to move only `{region}`"),
            Some(to) if template.is_inside(source, named) => {
                format!("write {to} to restart only `{region}`")
            }
            _ => format!("list it on `{region}` with {internal} to move only that"),
        }
    }
}

/// Whether a condition can give an answer while a state is active.
fn may_be(template: &Template, condition: &Condition, answer: bool, active: StateId) -> bool {
    let of_part = |part| may_be(template, part, answer, active);
    match (condition, answer) {
        (Condition::Not(inner), _) => may_be(template, inner, !answer, active),
        (Condition::All(parts), true) | (Condition::Any(parts), false) => parts.iter().all(of_part),
        (Condition::All(parts) | Condition::Any(parts), _) => parts.iter().any(of_part),
        (&Condition::In(state), true) => template.can_coexist(state, active),
        (&Condition::In(state), false) => {
            let whole = template.tree().path(state).find(|&it| !template.is_region(it));
            !template.tree().covers(whole.unwrap_or(state), active)
        }
        _ => true,
    }
}
