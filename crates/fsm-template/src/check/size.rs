//! The bound on how much work a template's entries and exits amount to.

use fsm_core::{NodeKind, StateId};
use fsm_value::{Diagnostic, Diagnostics, Rule};

use crate::ast::{Condition, Template};
use crate::limits::MAX_PATH_STEPS;

/// Tells whether the template is small enough for the graph rules and for lowering.
pub(super) fn check(template: &Template, diagnostics: &mut Diagnostics) -> bool {
    let costs = entry_costs(template);
    let between = |outer: StateId, inner: &StateId| costs[inner.index()] - costs[outer.index()];
    let path = |outer, inner: &[StateId]| {
        let depths = inner.iter().map(|state| between(outer, state).depth).sum::<usize>();
        let regions = inner.iter().map(|state| between(outer, state).regions).sum::<usize>();
        depths + regions.min(template.states.len())
    };
    let transitions = template.transitions.iter().filter_map(|transition| {
        let domain = transition.domain()?;
        Some(between(domain, &transition.source).depth + path(domain, transition.targets()))
    });
    let defaults = template.state_ids().map(|id| {
        let state = template.state(id);
        let memory = state.histories.len() * (template.nodes[id.index()].end.index() - id.index());
        path(template.parent(id), &state.initial) + memory
    });
    let mut tagged = 0;
    for condition in template.conditions() {
        condition.for_each_atom(&mut |atom| {
            tagged += if let Condition::Tag(_, states) = atom { states.len() } else { 0 }
        });
    }
    let fits = transitions.chain(defaults).sum::<usize>() + tagged <= MAX_PATH_STEPS;
    if !fits {
        let message =
            format!("the template enters and exits more than {MAX_PATH_STEPS} states in all");
        let problem =
            Diagnostic::new(Rule::TooLarge, &template.state(StateId::ROOT).name.span, message);
        diagnostics.push(problem.with_help("nest less deeply, or split it into several templates"));
    }
    fits
}

/// What lies on the way from the root to a state.
#[derive(Clone, Copy, Default)]
struct Cost {
    depth: usize,
    regions: usize,
}

impl std::ops::Sub for Cost {
    type Output = Self;

    fn sub(self, outer: Self) -> Self {
        Self { depth: self.depth - outer.depth, regions: self.regions - outer.regions }
    }
}

fn entry_costs(template: &Template) -> Vec<Cost> {
    let mut costs = vec![Cost::default()];
    for parent in template.state_ids().skip(1).map(|id| template.parent(id)) {
        let Cost { depth, mut regions } = costs[parent.index()];
        if template.kind(parent) == NodeKind::Parallel {
            regions += template.state(parent).children.len();
        }
        costs.push(Cost { depth: depth + 1, regions });
    }
    costs
}
