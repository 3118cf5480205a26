//! Whether a machine has got somewhere new, by the facts that hold there.
//!
//! Few configurations make a pair of facts true for the first time, and those lead to nearly all pairs that can be. This is
//! Lipovetzky and Geffner's search by width.

use fsm_core::{CellKind, StateId};

use super::player::{Game, Player};
use crate::fuel::price;

/// The bits of the table. Two facts that share one are taken for the same, which can only cost a find.
const BITS: u64 = 1 << 22;

/// How new a configuration is. The least is the newest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Novelty {
    /// Two states meet for the first time, or a variable has a new value.
    Pair,
    /// A state meets a value, or the states that a goal asks about do together. Going on from there is what runs a counter down.
    Value,
    /// A state meets a delay that is new, nearly due or overdue.
    Detail,
    /// Its states have not all been active together.
    Whole,
}

/// Each is a hash.
#[derive(Clone, Default)]
pub(crate) struct Facts {
    states: Vec<u64>,
    /// For each group of lanes that a goal asks about, all of their states together.
    groups: Vec<u64>,
    values: Vec<u64>,
    timers: Vec<u64>,
}

impl Facts {
    pub(crate) fn of(player: &mut Player<'_>, game: &Game, groups: &[Vec<usize>]) -> Self {
        let (interpreter, generator, mut facts) =
            (&player.interpreter, player.generator(), Self::default());
        let (lanes, clocks) =
            (interpreter.chart().sizes().of(CellKind::Lane) as usize, interpreter.clocks());
        for (word, &value) in game.words.iter().enumerate() {
            if word < lanes {
                facts.states.extend(
                    (word == 0 || value != StateId::UNUSED.0.into())
                        .then(|| join(word as u64, value)),
                );
            } else if value != 0 && !clocks.contains(&word) && Some(word) != generator {
                facts.values.push(join(word as u64, value));
            }
        }
        let together = |lanes: &Vec<usize>| {
            lanes.iter().fold(3, |all, &it| join(all, join(it as u64, game.words[it])))
        };
        facts.groups.extend(groups.iter().map(together));
        player.fuel.spend(price::QUERY + 3 * game.words.len() + price::INSTRUCTION * groups.len());
        player.timers(game, |clock, elapsed, wait| {
            let phase = match wait.saturating_sub(elapsed) {
                _ if clock >= game.words.len() => {
                    3 + (elapsed * 16).checked_div(wait).unwrap_or(0).min(16)
                }
                _ if elapsed == 0 => 0,
                1 => 1,
                0 => 2,
                _ => return,
            };
            facts.timers.push(join(join(clock as u64, wait), phase));
        });
        facts
    }

    /// A hash of all but the timers.
    pub(crate) fn configuration(&self) -> u64 {
        self.states.iter().chain(&self.values).fold(1, |all, &fact| join(all, fact))
    }

    pub(crate) fn has_states_of(&self, other: &Self) -> bool {
        self.states == other.states
    }
}

/// What has been met.
pub(crate) struct SeenFacts(Vec<u64>);

impl SeenFacts {
    pub(crate) fn new() -> Self {
        Self(vec![0; (BITS / 64) as usize])
    }

    /// Tells whether it is new.
    pub(crate) fn insert(&mut self, hash: u64) -> bool {
        let bit = (hash >> 20) % BITS;
        let (word, mask) = (&mut self.0[(bit / 64) as usize], 1 << (bit % 64));
        let is_new = *word & mask == 0;
        *word |= mask;
        is_new
    }

    /// Notes some facts, of which those in `before` have been noted together. Also gives the work that it took.
    pub(crate) fn note(&mut self, facts: &Facts, before: &Facts) -> (Option<Novelty>, usize) {
        let (mut best, mut work) = (None, 0);
        let mut note = |hash, novelty| {
            work += 3;
            if self.insert(hash) {
                best = Some(best.map_or(novelty, |it: Novelty| it.min(novelty)));
            }
        };
        for &state in facts.states.iter().filter(|it| !before.states.contains(it)) {
            facts
                .states
                .iter()
                .for_each(|&other| note(join(state.min(other), state.max(other)), Novelty::Pair));
            facts.values.iter().for_each(|&it| note(join(state, it), Novelty::Value));
            facts.timers.iter().for_each(|&it| note(join(state, it), Novelty::Detail));
        }
        for &value in facts.values.iter().filter(|it| !before.values.contains(it)) {
            note(value, Novelty::Pair);
            facts
                .states
                .iter()
                .chain(&facts.groups)
                .for_each(|&state| note(join(state, value), Novelty::Value));
        }
        for (place, &group) in facts.groups.iter().enumerate() {
            if before.groups.get(place) != Some(&group) {
                facts.values.iter().for_each(|&it| note(join(group, it), Novelty::Value));
            }
        }
        for &timer in facts.timers.iter().filter(|it| !before.timers.contains(it)) {
            facts.states.iter().for_each(|&state| note(join(state, timer), Novelty::Detail));
        }
        note(facts.states.iter().fold(2, |all, &state| join(all, state)), Novelty::Whole);
        (best, work + facts.states.len().pow(2) / 2)
    }
}

fn join(a: u64, b: u64) -> u64 {
    let mixed = (a.rotate_left(29) ^ b).wrapping_add(a).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    mixed ^ mixed >> 31
}
