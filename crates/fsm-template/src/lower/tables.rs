//! The tables of a chart's [`fsm_core::Shape`].

use fsm_core::{
    Cause, Edge, Extra, Goal, Identity, Node, NodeKind, Progress, Role, StateId, TreeNode, Variable,
};

use super::cells::{Layout, TransitionCells};
use super::{grouping, identity};
use crate::ast::{Delay, Effect, Template, Transition, Trigger};
use crate::chart::Tables;

pub(super) fn build(template: &Template, layout: &Layout) -> Tables {
    let (mut defaults, mut extras) = (Vec::new(), Vec::new());
    template.state_ids().for_each(|id| add_extras(template, layout, id, &mut extras));
    let nodes = template.state_ids().map(|id| {
        let first = StateId::new(defaults.len()).0;
        if template.kind(id) != NodeKind::History {
            add_defaults(template, id, &mut defaults);
        }
        let (cells, last) = (layout.of(id), StateId::new(defaults.len()).0);
        Node {
            lane: cells.lane,
            clock: cells.clock,
            defaults: (first, last),
            ends: template.ends_machine(id),
            ..template.nodes[id.index()]
        }
    });
    Tables {
        nodes: nodes.collect(),
        edges: template.transitions.iter().map(|transition| edge(transition, layout)).collect(),
        extras,
        defaults,
        trees: trees(template, layout),
        grouping: grouping::build(template, layout),
        variables: (template.variables.iter().zip(&layout.variables))
            .map(|(it, &cell)| Variable { owner: it.owner, cell, start: it.start, range: it.range })
            .collect(),
        unsettled: layout.unsettled,
        deferrals: template.deferrals.iter().map(|&(deferral, _)| deferral).collect(),
        kept: layout.kept,
        private: template.private.clone(),
    }
}

fn trees(template: &Template, layout: &Layout) -> Vec<TreeNode> {
    let mut trees = layout.trees.clone();
    for nodes in trees.chunk_by_mut(|a, b| a.owner == b.owner) {
        for (place, identity) in
            identity::of_nodes(template, nodes[0].owner).into_iter().enumerate()
        {
            nodes[place].identity = identity;
        }
    }
    trees
}

fn add_defaults(template: &Template, id: StateId, defaults: &mut Vec<StateId>) {
    let mut open = template.state(id).initial.clone();
    while let Some(target) = open.pop() {
        match &template.state(target).initial[..] {
            _ if template.kind(target) != NodeKind::History => defaults.push(target),
            [] => defaults.push(template.parent(target)),
            initial => open.extend(initial),
        }
    }
}

fn edge(transition: &Transition, layout: &Layout) -> Edge {
    let cause = match transition.trigger {
        Trigger::Signal(signal) => Cause::Signal(signal),
        Trigger::After(_) | Trigger::Every(_) => Cause::Delay,
        Trigger::Done => Cause::Done,
        Trigger::Always => Cause::Always,
        Trigger::Outcome(Progress::Success) => Cause::Success,
        Trigger::Outcome(_) => Cause::Failure,
        Trigger::Tick | Trigger::Becomes(_) | Trigger::Broken => Cause::Condition,
    };
    let goal = match (transition.targets().first(), layout.stack) {
        (Some(&target), _) if transition.effect == Effect::Push(target) => Goal::Pushed(target),
        (Some(&target), _) => Goal::State(target),
        (None, Some(top)) if transition.effect == Effect::Pop => Goal::Paused(top),
        (None, _) => Goal::Stay,
    };
    let marks = transition.domain().filter(|_| !transition.is_automatic());
    let fresh = marks.and_then(|domain| layout.of(domain).fresh).unwrap_or(Edge::NO_MARK);
    Edge {
        cause,
        source: transition.source,
        goal,
        domain: transition.domain().unwrap_or_default(),
        fresh,
    }
}

fn add_extras(template: &Template, layout: &Layout, owner: StateId, extras: &mut Vec<Extra>) {
    let (cells, identity) = (layout.of(owner), Identity::UNKNOWN);
    let mut add = |role, cell: Option<u32>| {
        extras.extend(cell.map(|cell| Extra { owner, role, cell, identity }));
    };
    if owner == StateId::ROOT {
        add(Role::Random, layout.sizes.random);
        add(Role::Stack, layout.stack);
    } else if let Some(pause) = cells.pause {
        add(Role::Paused, Some(pause.flag));
        add(Role::Stack, Some(pause.under));
    }
    if template.state(owner).is_final {
        add(Role::Completes, layout.of(template.parent(owner)).complete);
    }
    cells.endings().for_each(|(said, flag)| add(Role::Ending(said), Some(flag)));
    cells.memory.iter().for_each(|&(memo, lane)| add(Role::Memory(lane), Some(memo)));
    extras.extend(cells.owes_done.map(|cell| done(template, owner, cell)));
    add_timers(template, layout, owner, extras);
}

fn done(template: &Template, owner: StateId, cell: u32) -> Extra {
    let first = template.transitions_of(owner).find(|(_, it)| matches!(it.trigger, Trigger::Done));
    let always_leaves = first
        .is_some_and(|(_, it)| it.guard.is_none() && it.exits_source() && it.effect != Effect::Pop);
    Extra {
        owner,
        role: Role::OwesDone { always_leaves },
        cell,
        identity: identity::of_done(template, owner),
    }
}

/// The cells of a state's transitions, in the order those are tried.
fn add_timers(template: &Template, layout: &Layout, owner: StateId, extras: &mut Vec<Extra>) {
    let mut identities = None;
    let first = template.state(owner).transitions.iter().min().map_or(0, |id| id.index());
    for (transition, written) in template.transitions_of(owner) {
        let TransitionCells { spent, repeat, computed, sample } =
            layout.transitions[transition.index()];
        let wait = match written.delay() {
            Some(Delay::Fixed(ticks)) => Some(ticks),
            Some(Delay::Constant(_)) => Some(Role::CONSTANT),
            _ => None,
        };
        for (role, cell) in [
            (Role::Spent { transition, wait: wait.filter(|_| written.guard.is_none()) }, spent),
            (Role::Repeat { transition, wait }, repeat),
            (Role::Computed(transition), computed),
            (Role::Sample(transition), sample),
        ] {
            let Some(cell) = cell else { continue };
            let identities =
                identities.get_or_insert_with(|| identity::of_transitions(template, owner));
            let identity = identities[transition.index() - first];
            extras.push(Extra { owner, role, cell, identity });
        }
    }
}
