//! The tables of a chart's [`fsm_core::Shape`].

use fsm_core::{Cause, Edge, Extra, Goal, Node, NodeKind, Progress, Role, StateId};

use super::layout::{Layout, TransitionCells};
use crate::ast::{Delay, Effect, Template, Transition, Trigger};
use crate::chart::Tables;

pub(super) fn build(template: &Template, layout: &Layout) -> Tables {
    let mut defaults = Vec::new();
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
        extras: template.state_ids().flat_map(|id| extras(template, layout, id)).collect(),
        defaults,
        trees: layout.trees.clone(),
    }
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
        Trigger::Outcome(Progress::Success) => Cause::Success,
        Trigger::Outcome(_) => Cause::Failure,
        Trigger::Tick | Trigger::Becomes(_) | Trigger::Broken => Cause::Condition,
    };
    let goal = match (transition.targets().first(), layout.stack) {
        (Some(&target), _) => Goal::State(target),
        (None, Some(top)) if transition.effect == Effect::Pop => Goal::Paused(top),
        (None, _) => Goal::Stay,
    };
    let marks = transition.domain().filter(|_| !transition.is_automatic());
    let fresh = marks.and_then(|domain| layout.of(domain).fresh).unwrap_or(u32::MAX);
    Edge {
        cause,
        source: transition.source,
        goal,
        domain: transition.domain().unwrap_or_default(),
        fresh,
    }
}

fn extras(template: &Template, layout: &Layout, owner: StateId) -> impl Iterator<Item = Extra> {
    let cells = layout.of(owner);
    let of_root = [(Role::Random, layout.sizes.random), (Role::Stack, layout.stack)];
    let of_pause = [
        (Role::Paused, cells.pause.map(|pause| pause.flag)),
        (Role::Stack, cells.pause.map(|pause| pause.under)),
    ];
    let own = if owner == StateId::ROOT { of_root } else { of_pause };
    let completes =
        layout.of(template.parent(owner)).complete.filter(|_| template.state(owner).is_final);
    let memory = cells.memory.iter().map(|&(memo, lane)| (Role::Memory(lane), Some(memo)));
    let timers = template.transitions_of(owner).flat_map(|(transition, written)| {
        let TransitionCells { spent, repeat, computed, sample } =
            layout.transitions[transition.index()];
        let wait = match written.delay() {
            Some(Delay::Fixed(ticks)) => Some(ticks),
            Some(Delay::Constant(_)) => Some(Role::CONSTANT),
            _ => None,
        };
        [
            (Role::Spent { transition, wait: wait.filter(|_| written.guard.is_none()) }, spent),
            (Role::Repeat { transition, wait }, repeat),
            (Role::Computed(transition), computed),
            (Role::Sample(transition), sample),
        ]
    });
    let roles = own.into_iter().chain([(Role::Completes, completes)]).chain(memory).chain(timers);
    roles.filter_map(move |(role, cell)| Some(Extra { owner, role, cell: cell? }))
}
