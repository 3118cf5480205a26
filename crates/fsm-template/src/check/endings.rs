//! The policy rules, which are about how a machine ends.

use fsm_core::{NodeKind, StateId};
use fsm_value::{Diagnostic, Diagnostics, Rule};

use super::flow::{Flow, Gap};
use super::graph::Vertex;
use crate::ast::{Effect, Template, Transition, Trigger};
use crate::entry::Entry;

/// Gives the leaves that cannot reach a final state.
pub(super) fn check(template: &Template, diagnostics: &mut Diagnostics) -> Vec<StateId> {
    let root = template.state(StateId::ROOT);
    diagnostics.extend(template.state_ids().filter_map(|id| final_has_transitions(template, id)));
    if root.is_broken || root.children.is_empty() {
        return Vec::new();
    }
    if template.endless {
        diagnostics.extend(root.children.iter().filter_map(|&id| dead_end(template, id)));
    } else if root.children.iter().any(|&id| template.state(id).is_final) {
        let Ways { flow, goal, .. } = Ways::new(template);
        let gaps = flow.gaps(goal, &|state, _| template.kind(state) == NodeKind::Leaf);
        diagnostics.extend(gaps.iter().map(|gap| trap(template, gap)));
        return Gap::states(&gaps);
    } else {
        let problem =
            Diagnostic::new(Rule::NoFinalState, &root.name.span, "no top-level state is final");
        let help = "mark one `final: true`, or add `endless: true` if the machine loops for ever";
        diagnostics.push(problem.with_help(help));
    }
    Vec::new()
}

fn final_has_transitions(template: &Template, id: StateId) -> Option<Diagnostic> {
    let state = template.state(id);
    (state.is_final && !state.is_broken && !state.transitions.is_empty()).then(|| {
        let message = format!("`{}` is final but has transitions", state.name.text);
        Diagnostic::new(Rule::FinalHasTransitions, &state.name.span, message)
            .with_help("remove `final` or the transitions")
    })
}

fn dead_end(template: &Template, id: StateId) -> Option<Diagnostic> {
    let state = template.state(id);
    (template.ends_machine(id) && !state.is_final && !state.is_broken).then(|| {
        let message = format!("`{}` has no transitions, so it ends the machine", state.name.text);
        Diagnostic::new(Rule::DeadEnd, &state.name.span, message)
            .with_help("give it a transition, or mark it `final: true`")
    })
}

fn trap(template: &Template, gap: &Gap) -> Diagnostic {
    let name = &template.state(gap.cause).name;
    let others = gap.and_others(", nor can", |state| template.name(state));
    let message = format!("`{}` cannot reach a final state{others}", name.text);
    let help = if template.ends_machine(gap.cause) {
        "give it a transition, or mark it `final: true`"
    } else {
        "add a way out, or `endless: true` if the machine may loop for ever"
    };
    Diagnostic::new(Rule::NoPathToFinal, &name.span, message).with_help(help)
}

// A node has the property if a final state can be reached…
/// …by a transition of this state, of an ancestor, or of a region beside either.
const OUTWARDS: usize = Flow::SUBJECT;
/// …from some leaf at or inside this state.
const INSIDE: usize = 1;
/// …after entering this state's defaults.
const DEFAULT: usize = 2;
/// …once this state completes.
const DONE: usize = 3;
/// …by a transition that leaves this region's parallel state.
const ESCAPE: usize = 4;
/// …after a `pop` from this top-level state, or from any if it is the root.
const RESUME: usize = 5;

/// The ways to a final state, walked backwards. Guards are taken to be able to pass.
struct Ways<'a> {
    template: &'a Template,
    flow: Flow,
    goal: Vertex,
}

impl<'a> Ways<'a> {
    fn new(template: &'a Template) -> Self {
        let mut flow = Flow::new(template.states.len(), 6);
        let mut ways = Self { template, goal: flow.add_node(), flow };
        template.state_ids().for_each(|id| ways.add_state(id));
        template.transitions.iter().for_each(|transition| ways.add_transition(transition));
        ways
    }

    fn link(&mut self, from: (usize, StateId), to: (usize, StateId)) {
        self.flow.implies(self.flow.node(from.0, from.1), self.flow.node(to.0, to.1));
    }

    fn add_state(&mut self, id: StateId) {
        let (template, state) = (self.template, self.template.state(id));
        let parent = template.parent(id);
        if state.is_broken || state.is_final && parent == StateId::ROOT {
            self.flow.implies(self.goal, self.flow.node(OUTWARDS, id));
        }
        if state.is_broken || state.has_broken_initial {
            self.flow.implies(self.goal, self.flow.node(DEFAULT, id));
        }
        self.add_entries(&template.default_entries(id), self.flow.node(DEFAULT, id));
        self.link((OUTWARDS, parent), (OUTWARDS, id));
        self.link((INSIDE, id), (INSIDE, parent));
        if state.is_final {
            self.link((DONE, parent), (OUTWARDS, id));
        } else if template.is_region(id) {
            self.link((DONE, parent), (DONE, id));
        }
        match template.kind(id) {
            NodeKind::Leaf => self.link((OUTWARDS, id), (INSIDE, id)),
            NodeKind::History => self.link((INSIDE, parent), (DEFAULT, id)),
            NodeKind::Parallel => {
                self.share_escapes(state.children.iter());
                self.share_escapes(state.children.iter().rev());
            }
            NodeKind::Compound => {}
        }
    }

    /// Lets each region leave by those before it, with a chain instead of an edge for each pair.
    fn share_escapes(&mut self, regions: impl Iterator<Item = &'a StateId>) {
        let mut earlier = self.flow.add_node();
        for &region in regions {
            let including = self.flow.add_node();
            self.flow.implies(earlier, self.flow.node(OUTWARDS, region));
            self.flow.implies(earlier, including);
            self.flow.implies(self.flow.node(ESCAPE, region), including);
            earlier = including;
        }
    }

    fn add_transition(&mut self, transition: &Transition) {
        let (template, source) = (self.template, transition.source);
        let outcome = self.flow.add_node();
        self.add_entries(&template.entries(transition), outcome);
        match transition.effect {
            Effect::Broken => self.flow.implies(self.goal, outcome),
            Effect::Push(target) => {
                self.link((INSIDE, source), (RESUME, target));
                self.link((INSIDE, source), (RESUME, StateId::ROOT));
            }
            Effect::Pop => {
                let top = template.tree().path(source).last().unwrap_or(StateId::ROOT);
                self.flow.implies(self.flow.node(RESUME, top), outcome);
            }
            Effect::Stay => return,
            Effect::Go { .. } => {}
        }
        let layer = if matches!(transition.trigger, Trigger::Done) { DONE } else { OUTWARDS };
        self.flow.implies(outcome, self.flow.node(layer, source));
        let left = template.tree().path(source).take_while(|&id| Some(id) != transition.domain());
        for region in left.filter(|&id| template.is_region(id)) {
            self.flow.implies(outcome, self.flow.node(ESCAPE, region));
        }
    }

    fn add_entries(&mut self, entries: &[Entry], outcome: Vertex) {
        for &entry in entries {
            let from = match entry {
                Entry::State(state) if self.template.kind(state) != NodeKind::Leaf => continue,
                Entry::State(leaf) => self.flow.node(OUTWARDS, leaf),
                Entry::Default(state) | Entry::History(state) => self.flow.node(DEFAULT, state),
            };
            self.flow.implies(from, outcome);
        }
    }
}
