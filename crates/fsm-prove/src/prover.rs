//! What every question about one chart shares.

use std::rc::Rc;

use fsm_core::StateId;
use fsm_interpreter::Interpreter;
use fsm_template::Chart;
use fsm_template::ast::{Action, Template, Transition, Trigger};
use fsm_template::sort::Arrange;
use fsm_template::wording::{Wording, visible};

use crate::conditions::Conditions;
use crate::expressions::Expressions;
use crate::fuel::{Fuel, price};
use crate::play::player::Player;
use crate::search::call::Call;
use crate::search::explore::{IsEnough, Search};
use crate::search::graph::Graph;
use crate::search::oracle::Oracle;
use crate::search::plan::Plan;
use crate::slicing::influences::Influences;
use crate::slicing::slice::Slice;

pub(super) struct Prover<'a> {
    pub(super) chart: &'a Chart,
    pub(super) template: &'a Template,
    pub(super) wording: Wording<'a>,
    pub(super) conditions: Rc<Conditions>,
    pub(super) expressions: Rc<Expressions>,
    pub(super) influences: Influences<'a>,
    /// Whether anything is ever queued or follows at once, without which a machine cannot fault.
    pub(super) queues: bool,
    /// What is left for searching.
    pub(super) fuel: Fuel,
    /// What is left for making traces and reports of what was found, even by a search that ran dry.
    pub(super) reserve: Fuel,
    /// The work of going over the whole template once.
    pub(super) bulk: usize,
    player: Option<Player<'a>>,
    latest: Option<(Slice, Rc<Interpreter>)>,
}

impl<'a> Prover<'a> {
    /// It has no fuel yet.
    pub(super) fn new(chart: &'a Chart) -> Self {
        let template = chart.template();
        let mut items = template.states.len() + template.transitions.len();
        for condition in template.transitions.iter().flat_map(Transition::conditions) {
            condition.for_each_atom(&mut |_| items += 1);
        }
        let actions = template.actions_by_state().into_iter().map(|(_, action)| action);
        let raises = actions.inspect(|_| items += 1).filter(|it| matches!(it, Action::Raise(..)));
        Self {
            chart,
            template,
            wording: Wording::brief(template),
            conditions: Rc::new(Conditions::new(template)),
            expressions: Rc::new(Expressions::new(template)),
            influences: Influences::new(template),
            queues: raises.count() > 0
                || template
                    .transitions
                    .iter()
                    .any(|it| matches!(it.trigger, Trigger::Done | Trigger::Always)),
            fuel: Fuel::new(0),
            reserve: Fuel::new(0),
            bulk: items * price::INSTRUCTION,
            player: None,
            latest: None,
        }
    }

    pub(super) fn refuel(&mut self, steps: u64) {
        (self.fuel, self.reserve) = (Fuel::new(steps), Fuel::new(steps.div_ceil(4)));
    }

    /// Does something while this many quarters of the fuel are kept for later.
    pub(super) fn sparing<T>(&mut self, quarters: u64, work: impl FnOnce(&mut Self) -> T) -> T {
        let spared = self.fuel.split_off(quarters);
        let result = work(self);
        self.fuel.add(spared);
        result
    }

    /// Does something for each item, so that a hard one leaves some of the fuel to the others.
    pub(super) fn share<T>(&mut self, items: Vec<T>, mut work: impl FnMut(&mut Self, T)) {
        for (later, item) in (0..items.len()).rev().zip(items) {
            self.sparing(if later == 0 { 0 } else { 2 }, |prover| work(prover, item));
        }
    }

    /// Nothing, if the fuel has run out.
    pub(super) fn slice(&mut self, states: &[StateId]) -> Option<Slice> {
        let price = if self.influences.divides() { 4 * self.bulk } else { self.bulk / 4 };
        self.fuel.spend(price).then(|| self.influences.slice(states))
    }

    /// Slices that between them have every transition, as far as a quarter of the fuel goes. The
    /// smallest come first, and none includes another.
    pub(super) fn slices(&mut self) -> Vec<Slice> {
        let (template, mut slices) = (self.template, Vec::<(StateId, Slice)>::new());
        let mut is_covered = vec![false; template.states.len()];
        let sources = template.transitions.iter().map(|transition| transition.source);
        self.sparing(3, |prover| {
            for seed in [StateId::ROOT].into_iter().chain(sources) {
                if !is_covered[seed.index()] {
                    let Some(new) = prover.slice(&[seed]) else { break };
                    template.state_ids().for_each(|it| is_covered[it.index()] |= new.moves(it));
                    slices.retain(|&(earlier, _)| !new.moves(earlier));
                    slices.push((seed, new));
                }
            }
        });
        slices.arrange_by_key(|(_, slice)| slice.size());
        slices.into_iter().map(|(_, slice)| slice).collect()
    }

    /// Nothing, if the fuel has run out.
    pub(super) fn explore(&mut self, slice: &Slice, plan: Plan) -> Option<Graph> {
        self.explore_until(slice, plan, &mut |_, _, _| false)
    }

    pub(super) fn explore_until(
        &mut self,
        slice: &Slice,
        plan: Plan,
        is_enough: IsEnough<'_>,
    ) -> Option<Graph> {
        let interpreter = self.fuel.spend(self.bulk).then(|| self.interpreter(slice))??;
        let hides_actions = slice.hides_actions(self.template);
        let oracle = Oracle::new(&self.conditions, &self.expressions, hides_actions);
        let graph = Graph::new(slice.clone(), Rc::clone(&interpreter));
        Some(
            Search::new(graph, plan, Call::new(&interpreter, slice, oracle), &mut self.fuel)
                .run(is_enough),
        )
    }

    fn interpreter(&mut self, slice: &Slice) -> Option<Rc<Interpreter>> {
        if self.latest.as_ref().is_none_or(|(latest, _)| latest != slice) {
            // The whole has been lowered once already, so that is paid for.
            let is_whole = slice.states.iter().all(|&it| it == fsm_template::Fidelity::Timed);
            let price = if is_whole { price::ASSEMBLY } else { price::LOWERING };
            self.fuel
                .spend(usize::from(!is_whole) * self.bulk / price::INSTRUCTION * price)
                .then_some(())?;
            let interpreter = slice.assemble(self.chart, false);
            self.fuel.spend(interpreter.size() * price);
            self.latest = Some((slice.clone(), Rc::new(interpreter)));
        }
        self.latest.as_ref().map(|(_, interpreter)| Rc::clone(interpreter))
    }

    /// Lends the fuel to the real machine.
    pub(super) fn play<T>(&mut self, play: impl FnOnce(&mut Player<'a>) -> Option<T>) -> Option<T> {
        self.fuel.is_left().then_some(())?;
        let player = self.player();
        let outcome = play(player);
        self.fuel = player.fuel;
        outcome
    }

    /// The real machine, with all the fuel.
    fn player(&mut self) -> &mut Player<'a> {
        let player = self.player.get_or_insert_with(|| {
            let slice = Slice::with_variables(self.template, &self.expressions.needed);
            let interpreter = slice.assemble(self.chart, true);
            self.fuel.spend(interpreter.size() * price::ASSEMBLY);
            let shared = (Rc::clone(&self.conditions), Rc::clone(&self.expressions));
            Player::new(self.template, interpreter, shared)
        });
        player.fuel = self.fuel;
        player
    }

    /// As [`Self::play`], with half of the reserve.
    pub(super) fn play_from_reserve<T>(
        &mut self,
        play: impl FnOnce(&mut Player<'a>) -> Option<T>,
    ) -> Option<T> {
        let fuel = std::mem::replace(&mut self.fuel, self.reserve.split_off(2));
        let outcome = self.play(play);
        self.reserve.add(std::mem::replace(&mut self.fuel, fuel));
        outcome
    }

    /// The innermost active states of those that move in a graph's slice.
    pub(super) fn innermost(&self, graph: &Graph, place: usize) -> Vec<StateId> {
        let mut active = graph.active(place);
        active.retain(|&state| graph.slice.moves(state));
        // A state's descendants follow it.
        active.dedup_by(|next, state| {
            let is_inside = self.template.is_inside(*next, *state);
            if is_inside {
                *state = *next;
            }
            is_inside
        });
        active
    }

    pub(super) fn listing(&self, states: &[StateId]) -> String {
        listing(&states.iter().map(|&it| self.template.name(it)).collect::<Vec<_>>())
    }
}

/// Such as "`a`, `b` and `c`".
pub(super) fn listing(all: &[&str]) -> String {
    let count = all.len();
    let mut names: Vec<_> = all.iter().take(8).map(|it| format!("`{}`", visible(it))).collect();
    names.extend((count > names.len()).then(|| format!("{} more", count - names.len())));
    let last = names.pop().unwrap_or_default();
    if names.is_empty() { last } else { format!("{} and {last}", names.join(", ")) }
}
