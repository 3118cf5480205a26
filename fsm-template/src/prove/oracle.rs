//! Stands in for the game, and gives every answer that it could.

use std::collections::HashMap;

use fsm_core::{Queue, SignalId, chance_threshold};

use super::Caveat;
use super::zone::{Bound, ZERO, Zone};
use crate::ast::{HookBody, HookId, HookKind, Template};
use crate::interpret::Hooks;

/// After this many raised signals in one call, conditions no longer change. A loop would otherwise
/// branch on each of its thousands of turns.
const LIVELY: u32 = 8;

/// The conditions of a template. Those with the same text are one.
pub(super) struct Conditions {
    /// By hook. An action has none.
    of_hooks: Vec<Option<usize>>,
    pub(super) texts: Vec<String>,
}

impl Conditions {
    pub(super) fn new(template: &Template, code: &[String]) -> Self {
        let (mut by_text, mut texts) = (HashMap::new(), Vec::new());
        let of_hooks = template.hooks.iter().map(|hook| {
            let text = match (hook.kind, &hook.body) {
                (HookKind::Predicate | HookKind::Command, HookBody::Text(text)) => text,
                (HookKind::Predicate | HookKind::Command, &HookBody::Code(id)) => code.get(id)?,
                _ => return None,
            };
            // Rust that looks at its own state may differ from the same Rust in another.
            let is_local = matches!(hook.body, HookBody::Code(_)) && text.contains("state");
            Some(*by_text.entry((text, is_local.then_some(hook.state))).or_insert_with(|| {
                texts.push(text.clone());
                texts.len() - 1
            }))
        });
        Self { of_hooks: of_hooks.collect(), texts }
    }

    pub(super) fn of(&self, HookId(hook): HookId) -> Option<usize> {
        self.of_hooks[hook]
    }
}

/// A way through the questions of one call. Running the call again after each
/// [`advance`](Self::advance) goes every way.
#[derive(Default)]
pub(super) struct Choices {
    made: Vec<bool>,
    asked: usize,
}

impl Choices {
    fn next(&mut self) -> bool {
        self.asked += 1;
        self.made.resize(self.made.len().max(self.asked), false);
        self.made[self.asked - 1]
    }

    /// Tells whether there is another way.
    pub(super) fn advance(&mut self) -> bool {
        self.asked = 0;
        while self.made.pop_if(|choice| *choice).is_some() {}
        self.made.last_mut().map(|choice| *choice = true).is_some()
    }
}

/// What one call was told.
#[derive(Debug, Default)]
pub(super) struct Answers {
    /// The first answer to each condition that was asked.
    pub(super) conditions: Vec<(usize, bool)>,
    pub(super) bounds: Vec<Bound>,
    pub(super) caveat: Option<Caveat>,
    /// Whether a way that the machine could have gone was passed over.
    pub(super) is_partial: bool,
}

/// The hooks of one call. A clock reads as its place in the zone, so that [`Hooks::is_due`] is told
/// which one is meant, through any pauses. One that has just been started reads as [`ZERO`].
pub(super) struct Oracle<'a> {
    conditions: &'a Conditions,
    choices: &'a mut Choices,
    /// The shortest delay that is taken to be due at any time.
    unknown: u64,
    pub(super) zone: Zone,
    pub(super) answers: Answers,
    /// Each condition's latest answer, and how many actions had run by then.
    latest: Vec<(bool, u32)>,
    actions: u32,
    signals: u32,
    raised: Queue<SignalId>,
}

impl<'a> Oracle<'a> {
    pub(super) fn new(
        conditions: &'a Conditions,
        choices: &'a mut Choices,
        unknown: u64,
        zone: Zone,
    ) -> Self {
        let (answers, latest, raised) = Default::default();
        Self { conditions, choices, unknown, zone, answers, latest, actions: 0, signals: 0, raised }
    }

    fn depends_on(&mut self, caveat: Caveat) {
        self.answers.caveat = self.answers.caveat.max(Some(caveat));
    }

    fn ask(&mut self, condition: usize) -> bool {
        let Some(place) = self.answers.conditions.iter().position(|it| it.0 == condition) else {
            let answer = self.choices.next();
            self.answers.conditions.push((condition, answer));
            self.latest.push((answer, self.actions));
            return answer;
        };
        let (answer, actions) = self.latest[place];
        let changes = actions != self.actions && self.signals <= LIVELY && self.choices.next();
        if changes {
            self.depends_on(Caveat::ChangingCondition);
        }
        self.latest[place] = (answer != changes, self.actions);
        answer != changes
    }
}

impl Hooks for Oracle<'_> {
    fn call(&mut self, hook: HookId, _: u64) -> bool {
        let Some(condition) = self.conditions.of(hook) else {
            self.actions += 1;
            return true;
        };
        self.ask(condition)
    }

    fn handle_raised(&mut self, _: Option<SignalId>) {
        self.signals += 1;
    }

    fn raised(&mut self) -> &mut Queue<SignalId> {
        &mut self.raised
    }

    fn is_due(&mut self, clock: u64, wait: u64) -> bool {
        if wait >= self.unknown {
            self.depends_on(Caveat::UnknownDelay);
            return self.choices.next();
        }
        let (clock, wait) = (usize::try_from(clock).unwrap_or(ZERO), wait.cast_signed());
        let (due, early) = (Bound::at_least(clock, wait), Bound::at_most(clock, wait - 1));
        let is_due = self.zone.admits(due) && (!self.zone.admits(early) || self.choices.next());
        let bound = if is_due { due } else { early };
        self.answers.bounds.extend(self.zone.restrict(bound).then_some(bound));
        is_due
    }

    fn chance(&mut self, _: &mut u64, threshold: u64) -> bool {
        if threshold == 0 || threshold >= chance_threshold(1.0) {
            return threshold != 0;
        }
        self.depends_on(Caveat::Chance);
        if self.signals <= LIVELY {
            return self.choices.next();
        }
        // A loop that any draw can break does settle.
        self.answers.is_partial = true;
        self.signals += 1;
        fsm_core::mix(0, self.signals.into()).is_multiple_of(2)
    }
}
