//! What to add to a slice whose way to a violation is not real.

use fsm_core::{Number, StateId, TransitionId};
use fsm_interpreter::Tracking;
use fsm_template::Fidelity;
use fsm_template::ast::{Condition, HookId, Transition, Variable};

use crate::expressions::follow;
use crate::holds::holds;
use crate::prover::Prover;
use crate::slicing::hiding::Wanted;
use crate::slicing::slice::Slice;
use crate::witness::Divergence;

/// A slice that is getting more, and what it is for.
pub(super) struct Refinement<'a, 'p> {
    prover: &'a Prover<'p>,
    slice: &'a Slice,
    condition: &'a Condition,
    wanted: Wanted,
    has_more: bool,
}

impl<'a, 'p> Refinement<'a, 'p> {
    pub(super) fn new(prover: &'a Prover<'p>, slice: &'a Slice, condition: &'a Condition) -> Self {
        let (states, variables) = (slice.states.to_vec(), slice.variables.to_vec());
        let wanted = Wanted { states, variables, keeps_signals: slice.links.keeps_signals };
        Self { prover, slice, condition, wanted, has_more: false }
    }

    /// Adds what most likely has led the slice astray, or else the next thing that it lacks. Nothing, if it lacks nothing.
    pub(super) fn after(mut self, divergence: Option<&Divergence>) -> Option<Wanted> {
        if let Some(divergence) = divergence {
            self.add_causes(divergence);
        }
        self.first_of(&[
            Self::add_own_variables,
            Self::add_clocks,
            Self::add_variables,
            Self::add_kept_signals,
            Self::add_neighbours,
        ])
    }

    /// Takes steps until it has more.
    fn first_of(mut self, steps: &[fn(&mut Self)]) -> Option<Wanted> {
        for step in steps {
            if !self.has_more {
                step(&mut self);
            }
        }
        self.has_more.then(|| self.without_outdated())
    }

    /// New clocks may settle what other regions were shown for, and would multiply with those. So those are hidden again.
    fn without_outdated(self) -> Wanted {
        let timed =
            |states: &[Fidelity]| states.iter().filter(|&&it| it == Fidelity::Timed).count();
        if timed(&self.wanted.states) == timed(&self.slice.states) {
            return self.wanted;
        }
        let (template, influences) = (self.prover.template, &self.prover.influences);
        let mut fewer =
            Wanted { keeps_signals: self.wanted.keeps_signals, ..Wanted::least(influences) };
        for state in
            template.state_ids().filter(|it| self.wanted.states[it.index()] == Fidelity::Timed)
        {
            fewer.raise(influences, state, Fidelity::Timed);
        }
        fewer
    }

    /// Adds what a slice guesses most, for a search in which a call had too many ways.
    pub(super) fn with_fewer_guesses(mut self) -> Option<Wanted> {
        let mut counts = vec![0; self.slice.states.len()];
        for transition in self.tried().filter(|it| !self.slice.moves(it.source)) {
            counts[self.prover.influences.part(transition.source).index()] += 1;
        }
        let busiest = self.prover.template.state_ids().max_by_key(|it| counts[it.index()]);
        busiest.filter(|it| counts[it.index()] > 0).into_iter().for_each(|it| self.show(it));
        self.first_of(&[Self::add_variables, Self::add_clocks])
    }

    /// Whether each way through the slice is one that the states of the whole can go.
    pub(super) fn lacks_nothing(mut self) -> bool {
        self.add_clocks();
        self.add_kept_signals();
        self.add_neighbours();
        !self.has_more
    }

    /// The cheaper of them come first.
    fn add_causes(&mut self, Divergence { imagined, overlooked, active }: &Divergence) {
        let template = self.prover.template;
        let all = |ids: &[TransitionId]| {
            ids.iter().map(|&id| template.transition(id)).collect::<Vec<_>>()
        };
        let both = [all(imagined), all(overlooked)].concat();
        for transition in both.iter().filter(|it| self.slice.moves(it.source)) {
            self.add_clock_of(transition);
        }
        for transition in &both {
            if !self.has_more {
                self.add_variables_of(transition);
            }
        }
        for transition in &both {
            if !self.has_more {
                self.show(transition.source);
            }
        }
        for (transitions, has_fired) in [(all(imagined), true), (all(overlooked), false)] {
            for transition in transitions {
                self.add_objector(transition, has_fired, active);
            }
        }
        for transition in &both {
            transition.for_each_state_asked(&mut |state| {
                if !self.has_more {
                    self.show(state);
                }
            });
        }
    }

    /// Shows a region whose real state is enough to keep a guard from saying what it did in the slice.
    fn add_objector(&mut self, transition: &Transition, has_fired: bool, active: &[bool]) {
        let influences = &self.prover.influences;
        transition.for_each_state_asked(&mut |asked| {
            let is_active = |it: StateId| {
                (influences.part(it) == influences.part(asked)).then(|| active[it.index()])
            };
            let objects = |guard| holds(guard, &is_active, &|_| None) == Some(!has_fired);
            if !self.has_more && transition.conditions().any(objects) {
                self.show(asked);
            }
        });
    }

    fn show(&mut self, state: StateId) {
        self.has_more |= self.wanted.raise(&self.prover.influences, state, Fidelity::Untimed);
    }

    /// Time matters, and then it mostly does for the invariant's own states too.
    fn add_clock_of(&mut self, transition: &Transition) {
        let (influences, mut is_timed) = (&self.prover.influences, transition.delay().is_some());
        transition.for_each_hook(&mut |hook| is_timed |= self.prover.template.reads_ticks(hook));
        if is_timed && self.wanted.raise(influences, transition.source, Fidelity::Timed) {
            self.has_more = true;
            self.condition.for_each_state_asked(&mut |it| {
                _ = self.wanted.raise(influences, it, Fidelity::Timed);
            });
        }
    }

    fn tried(&self) -> impl Iterator<Item = &'p Transition> + use<'a, 'p> {
        let all = self.prover.template.transitions.iter().zip(&self.slice.links.tried);
        all.filter(|&(_, &is_tried)| is_tried).map(|(it, _)| it)
    }

    fn add_clocks(&mut self) {
        let slice = self.slice;
        self.tried().filter(|it| slice.moves(it.source)).for_each(|it| self.add_clock_of(it));
    }

    fn add_variables(&mut self) {
        self.tried().for_each(|it| self.add_variables_of(it));
    }

    fn add_kept_signals(&mut self) {
        if self.slice.forgets_signals() {
            (self.wanted.keeps_signals, self.has_more) = (true, true);
        }
    }

    /// Shows the hidden regions that have any say.
    fn add_neighbours(&mut self) {
        let (template, links) = (self.prover.template, &self.slice.links);
        for transition in self.tried() {
            self.show(transition.source);
            transition.for_each_state_asked(&mut |state| self.show(state));
        }
        for (state, action) in template.actions_by_state() {
            if crate::slicing::hiding::has_effect(
                template,
                action,
                &links.is_heard,
                &self.slice.variables,
            ) {
                self.show(state);
            }
        }
        // One that is left out may win over one that is there, leave first, or complete a state.
        let awaits_done =
            self.tried().any(|it| matches!(it.trigger, fsm_template::ast::Trigger::Done));
        for transition in &template.transitions {
            if transition.domain().is_some_and(|it| self.slice.moves(it)) {
                self.show(transition.source);
            }
        }
        if !self.has_more
            && (awaits_done || links.stand_in.is_some() || links.contested.contains(&true))
        {
            template.state_ids().for_each(|state| self.show(state));
        }
    }

    fn add_own_variables(&mut self) {
        self.condition.for_each_hook(&mut |hook| self.add_variables_in(hook));
    }

    fn add_variables_of(&mut self, transition: &Transition) {
        transition.for_each_hook(&mut |hook| self.add_variables_in(hook));
    }

    /// Keeps more of each variable that an expression reads.
    fn add_variables_in(&mut self, hook: HookId) {
        let (template, expressions) = (self.prover.template, &self.prover.expressions);
        let Some(formula) = template.formula(hook) else { return };
        formula.expression.for_each_atom(&mut |atom| {
            atom.for_each_variable(&mut |variable| {
                let (had, most) = (self.slice.variables[variable], expressions.most[variable]);
                let is_small = has_few_values(&template.variables[variable]);
                let is_rough = atom.as_probe().is_some()
                    && (had == Tracking::Free && !is_small || most == Tracking::Classes);
                let before = self.wanted.variables[variable];
                if is_rough && most >= Tracking::Classes {
                    self.wanted.variables[variable] = before.max(Tracking::Classes);
                } else if most == Tracking::Exact {
                    follow(&expressions.sources, vec![variable], &mut self.wanted.variables);
                }
                self.has_more |= self.wanted.variables[variable] != before;
            });
        });
        // A variable of a state is only kept while that is shown.
        for (variable, &tracking) in template.variables.iter().zip(&self.wanted.variables.clone()) {
            if tracking > Tracking::Free {
                self.show(variable.owner);
            }
        }
    }
}

/// Whether keeping its value costs no more than keeping how it compares.
fn has_few_values(variable: &Variable) -> bool {
    match (variable.start, variable.range) {
        (Number::Bool(_), _) => true,
        (_, Some((Number::Int(low), Number::Int(high)))) => high.abs_diff(low) < 8,
        _ => false,
    }
}
