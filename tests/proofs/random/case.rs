//! A random chart that brute force can exhaust, with random conditions in `never`.

use std::fmt::{self, Display};

use fastrand::Rng;

use super::regions::{self, CONDITIONS};
use crate::chart::{Action, Chart, Condition, Id, ROOT, Trigger};
use crate::game::Game;
use crate::generate;

pub(crate) struct Case {
    pub(crate) chart: Chart,
    pub(crate) never: Vec<Never>,
    pub(crate) endless: bool,
}

pub(crate) enum Never {
    In(String),
    Not(Box<Never>),
    All([Box<Never>; 2]),
    Any([Box<Never>; 2]),
}

impl Case {
    pub(crate) fn new(seed: u64) -> Self {
        let rng = &mut Rng::with_seed(!seed);
        let chart =
            if seed.is_multiple_of(3) { tamed(generate::chart(seed)) } else { regions::chart(rng) };
        let is_real = |&id: &Id| !chart.is_history(id) && chart[id].children.is_empty();
        let leaves = chart.descendants(ROOT).filter(is_real);
        let names: Vec<_> = leaves.map(|id| chart[id].name.clone()).collect();
        let never = (0..3).map(|_| Never::new(rng, &names)).collect();
        let has_final = chart[ROOT].children.iter().any(|&top| chart[top].is_final);
        Self { never, endless: !has_final || rng.u8(..4) == 0, chart }
    }

    /// It allows nothing, and has the conditions in `never` from its second line on.
    pub(crate) fn text(&self) -> String {
        let text = self.chart.to_snbt();
        let (_, rest) = text.split_once(']').expect("`allow` comes first");
        let never: Vec<_> = self.never.iter().map(Never::to_string).collect();
        format!("{{ endless: {}, never: [\n{}]{rest}", self.endless, never.join(",\n"))
    }

    fn actions(&self) -> impl Iterator<Item = &Action> {
        self.chart.states.iter().flat_map(|state| {
            let hooks = &state.hooks;
            let own = [&hooks.enter, &hooks.tick, &hooks.exit, &hooks.pause, &hooks.resume];
            own.into_iter().chain(state.transitions.iter().map(|it| &it.action)).flatten()
        })
    }

    pub(crate) fn has_commands(&self) -> bool {
        self.actions().any(|action| matches!(action, Action::Command(_)))
    }

    pub(crate) fn raised(&self) -> impl Iterator<Item = &str> {
        self.actions().filter_map(|action| match action {
            Action::Raise(signal) => Some(signal.as_str()),
            Action::Command(_) | Action::Set { .. } => None,
        })
    }

    /// Whether it has a top-level final state that does not end the machine.
    pub(crate) fn lingers(&self) -> bool {
        let mut tops = self.chart[ROOT].children.iter().map(|&top| &self.chart[top]);
        tops.any(|top| top.is_final && !top.children.is_empty())
    }

    /// The longest delay of a state, past which its ticks make no difference.
    pub(crate) fn patience(&self, name: Option<&str>) -> u64 {
        let id = self.chart.states.iter().position(|it| Some(&*it.name) == name).unwrap_or(ROOT);
        let delays = self.chart[id].transitions.iter().map(|it| match it.trigger {
            Trigger::After(ticks) | Trigger::Every(ticks) => ticks,
            _ => 0,
        });
        delays.max().unwrap_or(0)
    }
}

/// The same chart with short delays, few conditions and no `chance`.
fn tamed(mut chart: Chart) -> Chart {
    for transition in chart.states.iter_mut().flat_map(|state| &mut state.transitions) {
        match &mut transition.trigger {
            Trigger::After(ticks) | Trigger::Every(ticks) => *ticks %= 5,
            Trigger::Becomes(condition) => tame(condition),
            _ => {}
        }
        transition.guard.iter_mut().for_each(tame);
    }
    chart
}

fn tame(condition: &mut Condition) {
    match condition {
        Condition::Predicate(text) | Condition::Command(text) => {
            *text = CONDITIONS[usize::from(text.starts_with(CONDITIONS[1]))].into();
        }
        Condition::Chance(probability) => *probability = probability.round(),
        Condition::Not(inner) => tame(inner),
        Condition::All(parts) | Condition::Any(parts) => parts.iter_mut().for_each(tame),
        Condition::In(_) | Condition::If(_) | Condition::Tag(_) => {}
    }
}

impl Never {
    fn new(rng: &mut Rng, names: &[String]) -> Self {
        let shape = rng.u8(..10);
        let mut atom = || Box::new(Self::In(names[rng.usize(..names.len())].clone()));
        match shape {
            0 => *atom(),
            1 => Self::All([atom(), Box::new(Self::Not(atom()))]),
            2 => Self::All([atom(), Box::new(Self::Any([atom(), atom()]))]),
            3 => Self::Not(Box::new(Self::Any([atom(), atom()]))),
            _ => Self::All([atom(), atom()]),
        }
    }

    pub(crate) fn holds(&self, game: &Game) -> bool {
        match self {
            Self::In(name) => game.machine.is_in(name),
            Self::Not(inner) => !inner.holds(game),
            Self::All(parts) => parts.iter().all(|part| part.holds(game)),
            Self::Any(parts) => parts.iter().any(|part| part.holds(game)),
        }
    }
}

impl Display for Never {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::In(name) => write!(f, "{{ in: {name} }}"),
            Self::Not(inner) => write!(f, "{{ not: {inner} }}"),
            Self::All([a, b]) => write!(f, "{{ all: [{a}, {b}] }}"),
            Self::Any([a, b]) => write!(f, "{{ any: [{a}, {b}] }}"),
        }
    }
}
