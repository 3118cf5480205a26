//! What follows from the findings of the graph rules, and so is not reported again.

use fsm_core::{StateId, TransitionId};
use fsm_template::ast::{Effect, Template, Transition, Trigger};

/// For each transition, whether a graph rule has found why it may never fire.
pub(super) struct Explained(Vec<bool>);

impl Explained {
    pub(super) fn new(template: &Template) -> Self {
        let flagged = &template.flagged;
        let is_unreachable = at_or_inside(template, &flagged.unreachable);
        let lacks_way = at_or_around(template, &[&*flagged.unreachable, &flagged.trapped].concat());
        let is_shadowed = |id| flagged.shadowed.binary_search(&id).is_ok();
        let lacks_push = template.transition_ids().zip(&template.transitions).any(|(id, it)| {
            matches!(it.effect, Effect::Push(_))
                && (is_unreachable[it.source.index()] || is_shadowed(id))
        });
        let is_trapped = at_or_around(template, &flagged.trapped);
        let is_overridden = at_or_inside(template, &flagged.refiring);
        let is_explained = |it: &Transition| {
            let mut waits_in_vain = false;
            it.for_each_state_asked(&mut |state| waits_in_vain |= is_unreachable[state.index()]);
            let weight = it
                .alternative
                .map(|it| template.behaviors.choices[it.choice].scores[it.place].weight);
            waits_in_vain
                || weight == Some(0.0)
                || it.is_automatic() && is_overridden[it.source.index()]
                || template.state(it.source).is_final
                || matches!(it.trigger, Trigger::Done) && lacks_way[it.source.index()]
                || matches!(it.effect, Effect::Pop) && (lacks_push || is_trapped[it.source.index()])
        };
        let mut all: Vec<_> = template.transitions.iter().map(is_explained).collect();
        flagged.shadowed.iter().for_each(|id| all[id.index()] = true);
        Self(all)
    }

    pub(super) fn has(&self, transition: TransitionId) -> bool {
        self.0[transition.index()]
    }

    /// For each state, whether a graph rule has found why it may have no way out, unless none has.
    pub(super) fn excuses(&self, template: &Template) -> Option<Vec<bool>> {
        let mut states = template.flagged.trapped.clone();
        for (transition, &is_explained) in template.transitions.iter().zip(&self.0) {
            states.extend((is_explained && !transition.stays()).then_some(transition.source));
        }
        for (id, state) in template.state_ids().zip(&template.states) {
            let is_open_end = state.is_final
                && template.parent(id) == StateId::ROOT
                && !template.ends_machine(id);
            // A machine that need not end is not stuck while a behavior is at work.
            let is_busy = template.endless && state.behavior.is_some();
            states.extend((is_open_end || is_busy).then_some(id));
        }
        (!states.is_empty()).then(|| marked(template, &states))
    }
}

fn marked(template: &Template, states: &[StateId]) -> Vec<bool> {
    let mut marks = vec![false; template.states.len()];
    for state in states {
        marks[state.index()] = true;
    }
    marks
}

fn at_or_inside(template: &Template, states: &[StateId]) -> Vec<bool> {
    let mut marks = marked(template, states);
    if !states.is_empty() {
        template.state_ids().for_each(|it| marks[it.index()] |= marks[template.parent(it).index()]);
    }
    marks
}

fn at_or_around(template: &Template, states: &[StateId]) -> Vec<bool> {
    let mut marks = marked(template, states);
    if !states.is_empty() {
        for state in template.state_ids().rev() {
            marks[template.parent(state).index()] |= marks[state.index()];
        }
    }
    marks
}
