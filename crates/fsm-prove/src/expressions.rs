//! How much can be known of each variable.

use std::rc::Rc;

use fsm_expression::Kind;
use fsm_interpreter::{Tracking, settled};
use fsm_template::Caveat;
use fsm_template::ast::{Action, Formula, HookId, HookKind, Template};

pub(super) struct Expressions {
    /// By variable, the most that a search can keep of it.
    pub(super) most: Vec<Tracking>,
    /// By variable, those that its assignments read.
    pub(super) sources: Vec<Vec<usize>>,
    /// What a real machine needs: each variable that a condition or a delay depends on. A score that only goes up would
    /// otherwise make every tick a new one.
    pub(super) needed: Rc<[Tracking]>,
    /// Those of them that can be followed exactly, and that the machine sets itself.
    pub(super) counted: Rc<[Tracking]>,
    /// Whether no behavior sets one that is needed. An outline leaves that out.
    pub(super) is_faithful: bool,
    /// Whether any delay is an expression.
    has_delays: bool,
    /// Whether any has a say in a behavior or a `choose`, whose outlines leave it out.
    has_outlined: bool,
}

impl Expressions {
    pub(super) fn new(template: &Template) -> Self {
        let count = template.variables.len();
        let (mut has_delays, mut has_outlined) = (false, false);
        let (mut tests, mut sets, mut is_hidden) = (Vec::new(), Vec::new(), vec![false; count]);
        for (hook, is_plain) in template.hooks.iter().zip(plain_hooks(template)) {
            let Some(formula) = template.formula_of(hook) else { continue };
            has_delays |= is_plain && hook.kind == HookKind::Delay;
            match formula.target {
                Some(_) if is_plain => sets.push(formula),
                Some(variable) => is_hidden[variable] = true,
                None if !is_plain => has_outlined = true,
                None if hook.kind == HookKind::Predicate
                    && settled(&formula.expression, &template.variables).is_some() => {}
                None => tests.push(formula),
            }
        }
        let (mut sources, mut is_foreign) = (vec![Vec::new(); count], vec![true; count]);
        for (set, target) in sets.iter().filter_map(|it| Some((it, it.target?))) {
            set.expression.for_each_variable(&mut |read| sources[target].push(read));
            // One that the machine only puts back to its start is moved by the host.
            let start = template.variables[target].start;
            let resets = matches!(set.expression.kind, Kind::Constant(it) if it.to_type(start.ty()) == Some(start));
            is_foreign[target] &= is_hidden[target] || resets;
        }
        let (is_knowable, is_own) = (knowable(&sets, &is_hidden), knowable(&sets, &is_foreign));
        let most = is_knowable.iter().zip(&is_hidden).map(|it| match it {
            (true, _) => Tracking::Exact,
            (_, true) => Tracking::Free,
            _ => Tracking::Classes,
        });
        let (mut read, mut read_exactly) = (Vec::new(), Vec::new());
        for test in tests {
            test.expression.for_each_variable(&mut |variable| read.push(variable));
            test.expression.for_each_atom(&mut |atom| {
                let mut variables = Vec::new();
                atom.for_each_variable(&mut |variable| variables.push(variable));
                if atom.is_closed() && !atom.reads_ticks() && variables.iter().all(|&it| is_own[it])
                {
                    read_exactly.append(&mut variables);
                }
            });
        }
        let [needed, counted] = [read, read_exactly].map(|roots| {
            let mut tracking = vec![Tracking::Free; count];
            follow(&sources, roots, &mut tracking);
            Rc::<[_]>::from(tracking)
        });
        let is_faithful = needed
            .iter()
            .zip(&is_hidden)
            .all(|(&it, &is_hidden)| it == Tracking::Free || !is_hidden);
        Self {
            most: most.collect(),
            sources,
            needed,
            counted,
            is_faithful,
            has_delays,
            has_outlined,
        }
    }

    /// Whether counting would spare any guess.
    pub(super) fn can_count(&self) -> bool {
        self.counted.contains(&Tracking::Exact)
    }

    /// Whether playing the machine cannot work out every expression.
    pub(super) fn leaves_out_behaviors(&self) -> bool {
        self.has_outlined || !self.is_faithful
    }

    /// Why a delay of this length can be due at any time.
    pub(super) fn caveat_of_delay(&self, wait: u64) -> Caveat {
        if self.has_delays && wait == u64::MAX { Caveat::Expression } else { Caveat::UnknownDelay }
    }

    /// Why a behavior can go either way.
    pub(super) fn caveat_of_behavior(&self) -> Caveat {
        if self.has_outlined { Caveat::Expression } else { Caveat::Behavior }
    }
}

/// Makes some variables exact, and all that they get their values from.
pub(super) fn follow(sources: &[Vec<usize>], mut open: Vec<usize>, tracking: &mut [Tracking]) {
    while let Some(variable) = open.pop() {
        if std::mem::replace(&mut tracking[variable], Tracking::Exact) != Tracking::Exact {
            open.extend(&sources[variable]);
        }
    }
}

/// By hook, whether it belongs to a state, a transition or `never`, rather than to a behavior or a score.
fn plain_hooks(template: &Template) -> Vec<bool> {
    let mut is_plain = vec![false; template.hooks.len()];
    for transition in &template.transitions {
        transition.for_each_hook(&mut |HookId(hook)| is_plain[hook] = true);
    }
    for invariant in &template.never {
        invariant.condition.for_each_hook(&mut |HookId(hook)| is_plain[hook] = true);
    }
    let mut mark = |action: &Action, value| {
        if let Action::Set(HookId(hook)) = *action {
            is_plain[hook] = value;
        }
    };
    for action in template.actions() {
        mark(action, true);
    }
    for node in &template.behaviors.nodes {
        node.actions().for_each(|action| mark(action, false));
    }
    is_plain
}

/// By variable, whether all its values come from constants and from others of which that is true.
fn knowable(sets: &[&Formula], is_hidden: &[bool]) -> Vec<bool> {
    let mut readers = vec![Vec::new(); is_hidden.len()];
    let mut open: Vec<_> = (0..is_hidden.len()).filter(|&it| is_hidden[it]).collect();
    let mut is_known = vec![true; is_hidden.len()];
    for set in sets {
        open.extend(set.target.filter(|_| !set.is_exact(&is_known)));
        set.expression.for_each_variable(&mut |read| readers[read].extend(set.target));
    }
    while let Some(variable) = open.pop() {
        is_known[variable] = false;
        open.append(&mut readers[variable]);
    }
    is_known
}
